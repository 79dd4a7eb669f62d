//! Makes the planned changes, and only to files that are still as the plan saw them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashSet;

use super::undo::Undo;
use crate::catalog::files::is_skill_file;
use crate::disk::RealPath;
use crate::machine::Run;
use crate::machine::amendment::{After, Amendment};
use crate::machine::files::{self, Lock};
use crate::machine::reviewed::id_of;
use crate::policy::Decision;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::{Span, Text, diff, paths, visible};

/// One fix, in one file.
pub struct Step {
    pub rule: &'static str,
    /// The skill's name.
    pub skill: String,
    /// Its folder.
    pub dir: String,
    /// What is done, as an order.
    pub summary: String,
    /// In the library's tree.
    pub path: String,
    pub kind: StepKind,
    /// What must be recorded with it, so that the decisions on its skill still hold.
    pub decisions: Vec<Decision>,
}

type Edits = Vec<(Span, String)>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum StepKind {
    /// Each range of the file as it was when the plan was made, and what replaces it.
    Edit(Edits),
    /// The file's new name.
    Rename(&'static str),
    MakeExecutable,
}

/// The files as the plan saw them, and the edits that have been made to each since.
pub struct Editor {
    root: PathBuf,
    files: BTreeMap<String, (Vec<u8>, Edits)>,
    planned: FxHashSet<(String, StepKind)>,
    /// By each skill's folder.
    pub undos: BTreeMap<String, Undo>,
}

fn edited(original: &[u8], edits: &[(Span, String)]) -> Vec<u8> {
    let mut sorted: Vec<_> = edits.iter().collect();
    sorted.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut bytes, mut done) = (Vec::new(), 0);
    // An edit inside what another has replaced has nothing left to do.
    for (span, text) in sorted {
        if span.start >= done {
            bytes.extend([&original[done..span.start], text.as_bytes()].concat());
            done = span.end;
        }
    }
    [&bytes, &original[done..]].concat()
}

fn before_and_after((original, made): &(Vec<u8>, Edits), edits: &[(Span, String)]) -> [Vec<u8>; 2] {
    [edited(original, made), edited(original, &[made, edits].concat())]
}

impl Editor {
    pub(super) fn new(root: PathBuf) -> Self {
        Self { root, files: BTreeMap::new(), planned: FxHashSet::default(), undos: BTreeMap::new() }
    }

    /// Keeps a file as the plan saw it. Gives whether this change to it is one that was not planned before.
    pub(super) fn remember(&mut self, path: &str, bytes: Vec<u8>, change: &StepKind) -> bool {
        self.files.entry(path.to_owned()).or_insert((bytes, Vec::new()));
        self.planned.insert((path.to_owned(), change.clone()))
    }

    /// The skill's name before the step and after it, if the step gives it another.
    pub(super) fn renaming(&self, step: &Step) -> Option<(String, String)> {
        let StepKind::Edit(edits) = &step.kind else { return None };
        let name = |bytes: Vec<u8>| Some(Frontmatter::parse(Text::decode(bytes).ok()?.as_str()).name()?.to_owned());
        let [before, after] =
            before_and_after(self.files.get(&step.path).filter(|_| is_skill_file(&step.path))?, edits).map(name);
        before.zip(after).filter(|(before, after)| before != after)
    }

    pub fn diff(&self, step: &Step) -> Vec<String> {
        match &step.kind {
            StepKind::Edit(edits) => {
                let [before, after] = before_and_after(&self.files[&step.path], edits);
                diff::unified(&step.path, before, after)
            }
            StepKind::MakeExecutable => vec!["-mode 644".to_owned(), "+mode 755".to_owned()],
            StepKind::Rename(name) => {
                vec![format!("-{}", visible(paths::name(&step.path))), format!("+{name}")]
            }
        }
    }

    /// Gives what the baseline is to follow.
    pub fn apply(&mut self, lock: &Lock, step: &Step, run: &Run) -> Result<Amendment> {
        let path = self.root.join(&step.path);
        let mut note = |path: &Path, contents: [&[u8]; 2], to: Option<PathBuf>| {
            let undo = self.undos.entry(step.dir.clone()).or_insert_with(|| Undo::new(lock, &step.skill, run));
            undo.note(&step.summary, path, contents, to, step.kind == StepKind::MakeExecutable)
        };
        match &step.kind {
            StepKind::MakeExecutable => {
                let now = files::read(&path)?;
                note(&path, [&now, &now], None)?;
                super::undo::set_executable(&path, true)?;
                Ok(Amendment { path, before: id_of(&now), after: After::IsExecutable(true) })
            }
            StepKind::Edit(edits) => {
                let [before, after] = before_and_after(&self.files[&step.path], edits);
                let path = path.real_path().with_context(|| format!("cannot find {}", path.display()))?;
                let now = files::read(&path)?;
                ensure!(
                    now == before || now == after,
                    "{} has changed meanwhile, and was left as it is; run this again",
                    path.display()
                );
                note(&path, [&now, &after], None)?;
                files::replace_in_unit(lock, &path, &after)?;
                if let Some((_, made)) = self.files.get_mut(&step.path) {
                    made.extend_from_slice(edits);
                }
                Ok(Amendment { path, before: id_of(&before), after: After::Holds(after) })
            }
            StepKind::Rename(name) => {
                let [now, _] = before_and_after(&self.files[&step.path], &[]);
                let to = free_name(&path, name).with_context(|| format!("cannot rename {}", path.display()))?;
                note(&path, [&now, &now], Some(to.clone()))?;
                std::fs::rename(&path, &to).with_context(|| format!("cannot rename {}", path.display()))?;
                Ok(Amendment { path, before: id_of(&now), after: After::IsAt(to) })
            }
        }
    }
}

/// Where names ignore letter case the new one seems to exist already, so the folder's own list is asked.
fn free_name(path: &Path, name: &str) -> Result<PathBuf> {
    let mut names = path.parent().unwrap_or(path).read_dir()?.flatten();
    ensure!(!names.any(|entry| entry.file_name() == name), "{name} is there already");
    Ok(path.with_file_name(name))
}
