//! What a unit's files say of the tree around them, and what the tree says back.
//!
//! A claim is a path that instructions cite, a task that a command names, a file that a script imports, or one that is
//! started by its path. Each is looked up once as the unit is loaded, so a comparison knows what it depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::extract::citations::Citation;
use crate::facts::{Runner, TaskCall};
use crate::finding::Id;
use crate::text::Span;
use crate::text::words::fits;

#[derive(Default)]
pub struct Claims {
    /// The folder of the project that the unit is loaded for. `None` if it is made to be installed in any.
    pub project: Option<String>,
    pub paths: Vec<PathClaim>,
    pub tasks: Vec<TaskClaim>,
    pub starts: Vec<StartClaim>,
    /// In a comparison, whether each of the unit's scripts is executable.
    pub modes: BTreeMap<String, bool>,
}

/// Whether the tree has what a claim names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// It is where the text says.
    There,
    /// It is in some other folder, where an agent that searches finds it.
    Elsewhere,
    /// The tree cannot tell, as of what a build makes.
    Unknown,
    Missing,
}

impl Claims {
    /// Differs between two trees if the rules may find something else in them.
    pub(super) fn digest(&self) -> String {
        let paths: Vec<_> = self.paths.iter().map(|it| (it.answer, it.names_found, it.is_firm)).collect();
        let tasks: Vec<_> =
            self.tasks.iter().map(|it| (it.answer, it.is_firm, it.may_be_defined, it.nearest())).collect();
        let starts: Vec<_> = self.starts.iter().map(|it| (&it.path, it.is_executable)).collect();
        format!("{paths:?} {tasks:?} {starts:?} {:?}", self.modes)
    }
}

#[derive(Clone)]
pub struct PathClaim {
    pub file: usize,
    pub citation: Citation,
    pub answer: Answer,
    /// Where it is, or else where it would most likely be.
    pub path: String,
    /// Of a path that is missing, how many of the names that are written lead to a folder.
    pub names_found: usize,
    /// Of a script's import, whether the script cannot do without it and can find it nowhere else. Of a script that is
    /// run, whether the tree is a whole project that should have it. Of a file whose folder is missing too, whether
    /// it seems to have moved.
    pub is_firm: bool,
}

pub struct TaskClaim {
    pub file: usize,
    pub call: TaskCall,
    pub answer: Answer,
    /// The files that the runner may read, the likeliest first.
    pub searched: Vec<Arc<TaskFile>>,
    pub defined_in: Option<Arc<TaskFile>>,
    /// One of those files may define it where that cannot be seen.
    pub may_be_defined: bool,
    /// The tree has a file that the runner would read, or is plainly a project that has none.
    pub is_firm: bool,
}

impl TaskClaim {
    pub fn nearest(&self) -> Option<&str> {
        self.searched.first().map(|file| file.path.as_str())
    }
}

pub struct StartClaim {
    pub file: usize,
    pub span: Span,
    /// Of the file that is started.
    pub path: String,
    pub is_executable: bool,
    /// The tree is a plain folder in which nothing is executable.
    pub may_be_a_copy: bool,
    /// The mode is read from the disk, so `chmod` mends it.
    pub is_on_disk: bool,
}

#[derive(Debug, Default)]
pub struct TaskFile {
    pub path: String,
    /// Each task, with the digest of its commands if it has any.
    pub tasks: BTreeMap<String, Option<Id>>,
    /// It may define tasks that cannot be seen: by a rule for any name, or in a file that is not here.
    pub is_open: bool,
    /// The scripts that start a program of their own name, as `"tsc": "tsc -b"` does.
    pub programs: BTreeSet<String>,
    /// Rules for all names of one shape.
    pub(super) patterns: Vec<String>,
    /// A package's name, and those of the packages that it depends on.
    pub(super) package: Option<String>,
    pub(super) dependencies: BTreeSet<String>,
    /// Each path that was looked at to read it.
    pub(super) looked_at: Vec<String>,
}

impl TaskFile {
    pub(super) fn has_pattern_for(&self, name: &str) -> bool {
        self.patterns.iter().any(|pattern| fits(name, pattern))
    }

    pub fn keeps_dependencies_of(&self, before: &Self) -> bool {
        self.path == before.path && self.dependencies.is_superset(&before.dependencies)
    }

    /// The one task that is new since `before`, and has the commands that `name` had there.
    pub fn successor(&self, before: &Self, name: &str) -> Option<&str> {
        let commands = (*before.tasks.get(name)?)?;
        let mut same =
            self.tasks.iter().filter(|(new, its)| **its == Some(commands) && !before.tasks.contains_key(*new));
        same.next().filter(|_| same.next().is_none()).map(|(new, _)| new.as_str())
    }
}

/// Those of one tree that have been read.
#[derive(Default)]
pub struct TaskFiles(pub(super) Mutex<FxHashMap<(String, Runner), Arc<TaskFile>>>);
