//! What a comparison remembers of the claims that held at the base.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Subject;
use crate::extract::citations::Setting;
use crate::finding::Id;
use crate::text::paths;
use crate::unit::claims::{Answer, PathClaim, TaskClaim, TaskFile};

#[derive(Clone, Debug, Default)]
pub struct Held {
    /// How each path was found, and where.
    paths: FxHashMap<String, (Answer, String)>,
    tasks: FxHashMap<String, (Answer, Arc<TaskFile>)>,
    /// The lines that hold them.
    lines: FxHashSet<Id>,
    /// The files that were started by their paths, and could be.
    executables: FxHashSet<String>,
}

impl Held {
    pub fn of(subject: &Subject<'_>) -> Self {
        let (claims, mut held) = (&subject.unit.claims, Self::default());
        for claim in claims.paths.iter().filter(|claim| matches!(claim.answer, Answer::There | Answer::Elsewhere)) {
            held.paths.insert(subject.path_identity(claim), (claim.answer, claim.path.clone()));
            held.lines.insert(subject.line_id(claim.file, claim.citation.span.start));
        }
        for claim in &claims.tasks {
            if let Some(file) = &claim.defined_in {
                held.tasks.insert(subject.task_identity(claim), (claim.answer, Arc::clone(file)));
                held.lines.insert(subject.line_id(claim.file, claim.call.span.start));
            }
        }
        let started = claims.starts.iter().filter(|start| start.is_executable);
        held.executables.extend(started.map(|start| paths::relative(&subject.location.home, &start.path)));
        held
    }
}

/// Whether the answer to a claim is worse than it was.
fn is_worse(before: Answer, now: Answer) -> bool {
    now == Answer::Missing || now == Answer::Elsewhere && before == Answer::There
}

impl<'a> Subject<'a> {
    fn held(&self) -> Option<&'a Held> {
        self.before.map(|before| &before.held)
    }

    /// Where a cited path led at the base, if it no longer does.
    pub fn former_path(&self, claim: &PathClaim) -> Option<&'a str> {
        let (before, path) =
            self.held().filter(|_| claim.answer != Answer::There)?.paths.get(&self.path_identity(claim))?;
        is_worse(*before, claim.answer).then_some(path)
    }

    /// The file that defined a task at the base, if it no longer does.
    pub fn former_task_file(&self, claim: &TaskClaim) -> Option<&'a TaskFile> {
        let (before, file) = self.held()?.tasks.get(&self.task_identity(claim))?;
        // The change may have moved the task to where it cannot be seen.
        (is_worse(*before, claim.answer) && (!claim.may_be_defined || file.is_open)).then_some(file)
    }

    /// Whether the line at `offset`, which holds a claim, is as it was at the base.
    pub fn is_line_unchanged(&self, file: usize, offset: usize) -> bool {
        self.held().is_some_and(|held| held.lines.contains(&self.line_id(file, offset)))
    }

    pub fn was_executable(&self, path: &str) -> bool {
        self.held().is_some_and(|held| held.executables.contains(&paths::relative(&self.location.home, path)))
    }

    fn line_id(&self, file: usize, offset: usize) -> Id {
        let file = &self.unit.files[file];
        let line = file.text.line_at(offset).1;
        // A line may be a whole file long.
        Id::of([&file.source().as_bytes()[line.start..line.end.min(line.start + crate::limits::FRAMING_BYTES)]])
    }

    fn path_identity(&self, claim: &PathClaim) -> String {
        let file = paths::relative(&self.location.dir, &self.unit.files[claim.file].path);
        format!("{file}\n{}\n{}", claim.citation.path, claim.citation.setting == Setting::Link)
    }

    fn task_identity(&self, TaskClaim { file, call, .. }: &TaskClaim) -> String {
        let file = paths::relative(&self.location.dir, &self.unit.files[*file].path);
        format!("{file}\n{:?} {} {:?} {:?} {:?}", call.runner, call.name, call.scope, call.folders, call.file)
    }
}
