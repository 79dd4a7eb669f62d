//! What a skill's folders of installed dependencies hold, package by package.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Library;
use crate::finding::Id;
use crate::source::{Dependencies, Entry, EntryKind, is_cache_file};
use crate::text::{paths, visible};
use crate::unit::Location;

/// What one folder of dependencies holds.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Installation {
    /// Of the lock files, as they were when the packages were so.
    pub lock: String,
    /// The id of each package's files.
    packages: BTreeMap<String, String>,
}

impl Installation {
    pub fn of(library: &Library, found: &Dependencies) -> Self {
        Self::with(library, found, |entry| Some(id_now(library, entry)))
    }

    /// Earlier releases recorded each installed file as one of the skill's own, and a link with its target's bytes.
    pub fn as_recorded(
        library: &Library,
        found: &Dependencies,
        recorded: impl Fn(&str) -> Option<String> + Sync,
    ) -> Option<Self> {
        let id = |entry: &Entry| {
            let then = recorded(&entry.path)?;
            Some(if entry.kind == EntryKind::File { then } else { id_now(library, entry) })
        };
        found.files().any(|path| recorded(path).is_some()).then(|| Self::with(library, found, id))
    }

    fn with(library: &Library, found: &Dependencies, id: impl Fn(&Entry) -> Option<String> + Sync) -> Self {
        let digest = |files: &[String]| {
            let entries = files
                .iter()
                .filter(|path| !is_cache_file(path))
                .filter_map(|path| library.tree.generated().entry(path).or_else(|| library.tree.listed_entry(path)));
            let home = paths::parent(&found.folder);
            let lines =
                entries.filter_map(|entry| Some(format!("{} {}", paths::relative(home, &entry.path), id(entry)?)));
            Id::of(lines).to_string()
        };
        let packages = found.packages.par_iter().map(|(name, files)| (name.clone(), digest(files))).collect();
        Self { lock: digest(&found.locks), packages }
    }

    pub fn id(&self) -> String {
        Id::of(self.packages.values()).to_string()
    }

    /// A line for each package that differs, as in a diff.
    pub fn differences(&self, now: &Self) -> Vec<String> {
        let names: BTreeSet<&String> = self.packages.keys().chain(now.packages.keys()).collect();
        let line = |name: &String| match (self.packages.get(name), now.packages.get(name)) {
            (None, _) => Some(format!("+{name}")),
            (_, None) => Some(format!("-{name}")),
            (old, new) => (old != new).then(|| format!(" {name} has changed")),
        };
        names.into_iter().filter_map(line).map(|line| visible(&line)).collect()
    }
}

fn id_now(library: &Library, entry: &Entry) -> String {
    Id::of([library.content(entry)]).to_string()
}

/// The folders of dependencies that are a skill's own, or a plugin's and none of its skills'.
pub fn of_unit<'a>(library: &'a Library, unit: &'a Location) -> impl Iterator<Item = &'a Dependencies> {
    library.tree.generated().dependencies.iter().filter(|found| match library.layout.owner(&found.folder) {
        Some(skill) => skill.dir == unit.dir,
        None => paths::within(&unit.dir, &found.folder),
    })
}
