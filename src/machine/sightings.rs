//! Holds a skill's installed dependencies to what they were when they were recorded, or else first seen.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::baseline::Snapshot;
use super::dependencies::{self, Installation};
use super::files::{self, Lock};
use super::{FileChange, Library};
use crate::audit::Change;
use crate::policy::state::{self, State};
use crate::text::paths;
use crate::unit::Location;

#[derive(Clone, Serialize, Deserialize)]
struct Sighting {
    installation: Installation,
    /// Whether nothing was known to be installed there before.
    is_first: bool,
}

/// The installations that have appeared since the baseline, by their real folders. To appear is no drift, so without
/// this note no later change to them would be either.
#[derive(Serialize, Deserialize)]
pub struct Sightings {
    version: u32,
    seen: BTreeMap<String, Sighting>,
    #[serde(skip)]
    unsaved: BTreeSet<String>,
}

impl Sightings {
    fn file(state: &State) -> PathBuf {
        state.folder().join("dependencies.json")
    }

    pub fn none() -> Self {
        Self { version: state::VERSION, seen: BTreeMap::new(), unsaved: BTreeSet::new() }
    }

    pub fn read(state: &State) -> Result<Self> {
        Ok(state::read_versioned(&Self::file(state))?.unwrap_or_else(Self::none))
    }

    pub fn save(mut self, state: &State) -> Result<()> {
        if self.unsaved.is_empty() {
            return Ok(());
        }
        self.seen.retain(|folder, _| self.unsaved.contains(folder));
        Self::edit(&Lock::take(state)?, |seen| seen.append(&mut self.seen))
    }

    /// A new baseline of `roots` takes the place of what was seen in them.
    pub fn forget(lock: &Lock, roots: &[String]) -> Result<()> {
        if !Self::file(&lock.state).exists() {
            return Ok(());
        }
        Self::edit(lock, |seen| seen.retain(|folder, _| !roots.iter().any(|root| paths::within(root, folder))))
    }

    fn edit(lock: &Lock, change: impl FnOnce(&mut BTreeMap<String, Sighting>)) -> Result<()> {
        let mut stored = Self::read(&lock.state)?;
        change(&mut stored.seen);
        files::replace(&Self::file(&lock.state), &serde_json::to_vec(&stored)?)
    }

    /// What `folder` should hold under the present lock. If it was never seen, that is what is there now.
    fn under_lock(&mut self, folder: String, now: &Installation, recorded: Option<&Installation>) -> &Sighting {
        let known = self.seen.get(&folder);
        if known.is_none_or(|known| known.installation.lock != now.lock) {
            let earlier = known.map(|known| &known.installation).or(recorded);
            let installation = earlier.map_or_else(|| now.clone(), |earlier| earlier.relocked(now));
            let sighting = Sighting { installation, is_first: earlier.is_none() };
            self.seen.insert(folder.clone(), sighting);
            self.unsaved.insert(folder.clone());
        }
        &self.seen[&folder]
    }

    /// One change for each of the unit's folders whose packages differ though their lock asks for no others.
    /// What an installer made is taken out of the files of both snapshots.
    pub fn changes(
        &mut self,
        library: &Library,
        unit: &Location,
        was: &mut Snapshot,
        now: &mut Snapshot,
    ) -> Vec<FileChange> {
        let (mut changes, inner) = (Vec::new(), |path: &str| paths::relative(&unit.dir, path));
        for found in dependencies::of_unit(library, unit) {
            let path = inner(&found.folder);
            let Some(installed) = now.installations.get(&path) else { continue };
            let recorded = was.installations.get(&path).cloned();
            let id_then = |path: &str| Some(was.files.get(&inner(path))?.id.clone());
            let recorded = recorded.or_else(|| Installation::as_recorded(library, found, id_then));
            let diff = match &recorded {
                Some(recorded) if recorded.lock == installed.lock => recorded.differences(installed),
                _ => {
                    let seen = self.under_lock(library.absolute(&found.folder), installed, recorded.as_ref());
                    // The first installation writes a lock file, if the skill came with none.
                    for lock in found.written_locks().map(inner).filter(|_| seen.is_first) {
                        if !was.files.contains_key(&lock) {
                            now.files.remove(&lock);
                        }
                    }
                    seen.installation.differences(installed)
                }
            };
            if !diff.is_empty() {
                changes.push(FileChange { path, change: Change::Modified, runs: true, diff });
            }
        }
        let is_generated = |path: String| library.tree.generated().entry(&path).is_some();
        was.files.retain(|path, _| {
            now.files.contains_key(path) || !paths::resolve(&unit.dir, path).is_some_and(is_generated)
        });
        changes
    }
}
