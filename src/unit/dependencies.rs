//! What loading a unit looked at, and whether a change touches any of that.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Layout, Location};
use crate::text::paths;

/// The paths whose state shaped a unit, failed look-ups included. Only a comparison has them noted.
#[derive(Clone, Default)]
pub struct Dependencies {
    is_noting: bool,
    /// A skill's own folder, which is noted whole.
    own: Option<String>,
    /// It matters what is at each: which file, a folder, or nothing.
    pub(super) paths: FxHashSet<String>,
    pub(super) patterns: FxHashSet<Pattern>,
}

/// Any path that starts and ends so, in lower case. It covers a folder that was listed, or a glob.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Pattern {
    start: String,
    end: String,
}

const WILDCARDS: &[char] = &['*', '?', '[', ']', '{', '}', '\\'];

impl Dependencies {
    pub(super) fn new(location: &Location, is_noting: bool) -> Self {
        let mut dependencies = Self { is_noting, ..Self::default() };
        if location.is_skill() {
            dependencies.note_folder(&location.dir);
            dependencies.own = Some(location.dir.clone());
        }
        dependencies
    }

    fn lacks(&self, path: &str) -> bool {
        self.is_noting && !self.own.as_ref().is_some_and(|own| paths::within(own, path))
    }

    pub(super) fn note(&mut self, path: &str) {
        if self.lacks(path) && !self.paths.contains(path) {
            self.paths.insert(path.to_owned());
        }
    }

    /// Notes everything in `folder`, at any depth.
    pub(super) fn note_folder(&mut self, folder: &str) {
        self.note_glob(folder, "*");
    }

    pub(super) fn note_glob(&mut self, folder: &str, glob: &str) {
        if self.lacks(folder) {
            self.note(folder);
            let start = glob.split(WILDCARDS).next().unwrap_or_default();
            let start = if folder.is_empty() { start.to_owned() } else { format!("{folder}/{start}") };
            // `**/` also matches no folder at all.
            let end = glob.rsplit(WILDCARDS).next().unwrap_or_default().trim_start_matches('/');
            self.patterns.insert(Pattern { start: start.to_lowercase(), end: end.to_lowercase() });
        }
    }

    pub(super) fn append(&mut self, other: Self) {
        self.paths.extend(other.paths);
        self.patterns.extend(other.patterns);
    }

    pub fn may_be_touched_by(&self, changed: &ChangedPaths) -> bool {
        !self.is_noting
            || self.paths.iter().any(|path| changed.touch(path))
            || self.patterns.iter().any(|pattern| changed.fit(pattern))
    }
}

/// The folders that are skills, and the files that are entries of other units. A reference leads into neither.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Roles(BTreeSet<(String, bool)>);

impl Roles {
    pub fn of(layout: &Layout) -> Self {
        let skills = layout.skills().map(|skill| (skill.dir.clone(), skill.fixture));
        Self(skills.chain(layout.entries().map(|path| (path.to_owned(), false))).collect())
    }
}

/// The paths at which two trees differ, in lower case, since a file can stand in for one whose name differs only so.
#[derive(Default)]
pub struct ChangedPaths {
    pub(super) paths: BTreeSet<String>,
    /// Those of them that may be folders with anything in them.
    unlisted: BTreeSet<String>,
}

impl ChangedPaths {
    /// Adds a file, and the folders above it that came or went with it.
    pub fn add(&mut self, path: &str, is_folder_in_both: impl Fn(&str) -> bool) {
        let folders = paths::ancestors(path).skip(1).take_while(|folder| !is_folder_in_both(folder));
        self.paths.extend(folders.chain([path]).map(str::to_lowercase));
    }

    /// Adds something that only one tree has, and that was not listed.
    pub fn add_unlisted(&mut self, path: &str, is_folder_in_both: impl Fn(&str) -> bool) {
        self.add(path, is_folder_in_both);
        self.unlisted.insert(path.to_lowercase());
    }

    /// A path whose role differs has changed too, whatever its content.
    pub fn add_roles(&mut self, before: &Roles, after: &Roles) {
        self.paths.extend(before.0.symmetric_difference(&after.0).map(|(path, _)| path.to_lowercase()));
    }

    /// Whether anything changed at `path`, or on the way to it.
    pub fn touch(&self, path: &str) -> bool {
        paths::ancestors(&path.to_lowercase()).any(|above| self.paths.contains(above))
    }

    pub(super) fn fit(&self, Pattern { start, end }: &Pattern) -> bool {
        let has_start = |path: &&String| path.starts_with(start);
        self.paths.range(start.clone()..).take_while(has_start).any(|path| path.ends_with(end))
            || self.unlisted.range(start.clone()..).next().filter(has_start).is_some()
    }
}
