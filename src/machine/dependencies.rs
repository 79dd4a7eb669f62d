//! What a skill's folders of installed dependencies hold, package by package.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Library;
use super::pins::Pins;
use crate::finding::Id;
use crate::source::{Dependencies, Entry, EntryKind, is_cache_file};
use crate::text::{paths, visible};
use crate::unit::{Location, installed};

/// What one folder of dependencies holds.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Installation {
    /// Of the lock files, as they were when the packages were so.
    pub lock: String,
    /// The id of each package's files.
    packages: BTreeMap<String, String>,
    /// What the lock files and manifests asked for. Earlier releases did not record it.
    #[serde(default)]
    pins: Pins,
}

impl Installation {
    pub fn of(library: &Library, found: &Dependencies) -> Self {
        let mut installation = Self::with(library, found, |entry| Some(id_now(library, entry)));
        for text in found.locks.iter().chain(&found.manifests).filter_map(|path| library.tree.text(path)) {
            installation.pins.read(text.as_str());
        }
        installation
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
        Self { lock: digest(&found.locks), packages, pins: Pins::default() }
    }

    /// What is to be expected under the lock of `now`: each package as it was, unless that lock asks for another.
    pub fn relocked(&self, now: &Self) -> Self {
        let mut packages = BTreeMap::new();
        for name in now.packages.keys() {
            let expected = if self.pins.is_moved_by(&now.pins, name) { now } else { self };
            packages.extend(expected.packages.get(name).map(|id| (name.clone(), id.clone())));
        }
        Self { lock: now.lock.clone(), packages, pins: self.pins.followed_by(&now.pins) }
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

pub fn of_unit<'a>(library: &'a Library, unit: &'a Location) -> impl Iterator<Item = &'a Dependencies> {
    installed::folders(&library.tree, &library.layout, unit)
}
