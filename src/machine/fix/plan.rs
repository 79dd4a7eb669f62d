//! Collects the fixes that findings carry, as edits of the files as they are saved.

use std::collections::BTreeMap;

use super::editor::{Editor, Step, StepKind};
use super::guard::Guard;
use crate::finding::{Change, Id, Tier};
use crate::machine::Library;
use crate::machine::baseline::{self, Baseline};
use crate::rules::History;
use crate::text::{Span, Text, paths, saved_offsets};

pub struct Plan {
    /// One for each file of each fix.
    pub steps: Vec<Step>,
    pub editor: Editor,
    /// The folder of each unit that has a fix and is left as it is, and why. A command may follow on a line of its own.
    pub left: BTreeMap<String, String>,
}

/// The fixes of the MUST and SHOULD findings that no decision accepts.
pub fn plan(library: &Library, installed: Option<&Library>, baseline: Option<&Baseline>) -> Plan {
    let outcome = library.audit_with(&Remembered { library, baseline }).decided(&library.policy, &library.selection);
    let (mut steps, mut editor, mut left) = (Vec::new(), Editor::new(library.root.clone()), BTreeMap::new());
    let guard = Guard::new(library, installed, &outcome);
    for finding in outcome.findings.iter().filter(|finding| finding.counts() && finding.tier > Tier::Could) {
        let Some(fix) = &finding.fix else { continue };
        let (dir, name) =
            finding.skill.as_ref().map_or((&finding.place.path, &finding.place.path), |unit| (&unit.dir, &unit.name));
        let mut by_file: BTreeMap<&str, Vec<&Change>> = BTreeMap::new();
        fix.edits.iter().for_each(|edit| by_file.entry(&edit.path).or_default().push(&edit.change));
        if let Some(why) = by_file.keys().find_map(|path| guard.objection(finding, dir, path)) {
            left.insert(dir.clone(), why);
            continue;
        }
        for (path, changes) in by_file {
            let Some(Ok(bytes)) = library.tree.read_path(path) else { continue };
            let Some(kind) = as_saved(&changes, &bytes) else { continue };
            editor.remember(path, bytes);
            let step = Step {
                rule: finding.rule,
                skill: name.clone(),
                dir: dir.clone(),
                summary: fix.summary.clone(),
                path: path.to_owned(),
                kind,
            };
            steps.push(step);
        }
    }
    // A file is edited under the name that it has now.
    steps.sort_by_key(|step| (step.dir.clone(), matches!(step.kind, StepKind::Rename(_))));
    Plan { steps, editor, left }
}

/// `None` if a range of the decoded text cannot be found again in `bytes`.
fn as_saved(changes: &[&Change], bytes: &[u8]) -> Option<StepKind> {
    let offsets = saved_offsets(bytes);
    let as_read = Text::decode(bytes.to_vec()).ok();
    let as_read = as_read.filter(|text| !text.encoding.is_wide() && text.as_str().len() + 1 == offsets.len());
    let mut edits: Vec<(Span, String)> = Vec::new();
    for change in changes {
        match change {
            Change::Rename(name) => return Some(StepKind::Rename(name)),
            Change::RemoveMark => edits.push((0..'\u{FEFF}'.len_utf8(), String::new())),
            Change::Replace(span, text) => edits.push((
                *offsets.get(span.start)?..*offsets.get(span.end)?,
                Change::written(span, text, as_read.as_ref()?),
            )),
        }
    }
    Some(StepKind::Edit(edits))
}

/// What the baseline and git know of a library's files.
struct Remembered<'a> {
    library: &'a Library,
    baseline: Option<&'a Baseline>,
}

impl History for Remembered<'_> {
    fn renamed_to(&self, dir: &str, key: &str) -> Option<String> {
        let Self { library, baseline } = *self;
        let snapshot = baseline.and_then(|baseline| baseline.skills.get(&library.absolute(dir)));
        let recorded = snapshot.and_then(|snapshot| Some((&snapshot.files, snapshot.files.get(key)?)));
        let repository = baseline::repository_of(library, dir).filter(|_| key.contains('/'));
        let committed = repository.as_ref().and_then(|(repo, inside)| repo.last_content(&paths::resolve(inside, key)?));
        let entries = (recorded.is_some() || committed.is_some()).then(|| library.tree.under(dir))?;
        // A twin that was there all along is another file.
        let mut same = entries.iter().filter(|entry| {
            let inner = paths::relative(dir, &entry.path);
            let by_baseline = recorded.is_some_and(|(files, old)| {
                !files.contains_key(&inner) && Id::of([baseline::content(library, entry)]).to_string() == old.id
            });
            by_baseline
                || repository.as_ref().zip(committed).is_some_and(|((repo, inside), (commit, content))| {
                    library.tree.content_id(entry) == Some(content) && !repo.had(commit, &paths::join(inside, &inner))
                })
        });
        same.next().filter(|_| same.next().is_none()).map(|entry| paths::relative(dir, &entry.path))
    }
}
