//! Makes in the baseline the change that `fix` made to a file, so that the user's own fix is no drift.
//!
//! A unit's record follows only if it then equals the unit in every file. So nothing unreviewed comes in with a fix,
//! and the baseline never has a mixture of two states for `restore` to go back to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::baseline::{Baseline, Snapshot, Taken};
use super::files::{self, Lock};
use super::reviewed::{Content, Kept, Objects, Reviewed, id_of};
use super::sightings::Sightings;
use super::{Library, drift};
use crate::source::tree_path;
use crate::text::paths;

/// One change that was made to one file.
pub struct Amendment {
    pub path: PathBuf,
    /// The id of the content that it was made to.
    pub before: String,
    pub after: After,
}

pub enum After {
    Holds(Vec<u8>),
    /// In the same folder.
    IsAt(PathBuf),
    IsExecutable(bool),
}

/// The recorded units that the changes were made to, by their whole paths.
#[derive(Default)]
pub struct Amended {
    /// Those that are as the baseline now has them.
    pub reviewed: BTreeSet<String>,
    /// Those that differ from it in some other way too, and whose records are left as they were.
    pub drifted: BTreeSet<String>,
}

/// The records that a list of changes bears on, as they would be with those changes.
pub struct Proposal<'a> {
    baseline: Baseline,
    drafts: BTreeMap<String, Draft<'a>>,
}

/// One unit's record, of which nothing is stored yet.
struct Draft<'a> {
    snapshot: Snapshot,
    /// The first two releases kept no list, and recorded only folders.
    list: Option<Reviewed>,
    /// What the changes left in its files.
    contents: Vec<&'a [u8]>,
}

impl<'a> Proposal<'a> {
    /// `amendments` are in the order in which they were made.
    pub fn of(baseline: Baseline, amendments: &'a [Amendment]) -> Self {
        // Of the folders that hold a file, the innermost sorts last.
        let owner = |amendment: &Amendment| baseline.skills.keys().rfind(|dir| amendment.path.starts_with(dir));
        let owners: BTreeSet<&String> = amendments.iter().filter_map(owner).collect();
        let mut drafts = BTreeMap::new();
        for (dir, snapshot) in &baseline.skills {
            let mut draft = Draft { snapshot: snapshot.clone(), list: baseline.list(snapshot), contents: Vec::new() };
            let mut is_concerned = owners.contains(dir);
            for amendment in amendments {
                is_concerned |= draft.follow(dir, amendment);
            }
            if is_concerned {
                drafts.insert(dir.clone(), draft);
            }
        }
        Self { baseline, drafts }
    }

    /// Those that are still there.
    pub fn units(&self) -> Vec<PathBuf> {
        self.drafts.keys().map(PathBuf::from).filter(|unit| unit.exists()).collect()
    }

    /// Records each draft that equals its unit. `taken` has the units as they are now, for each of `libraries`.
    pub fn record(mut self, lock: &Lock, libraries: &[Library], taken: Vec<Taken>) -> Result<Amended> {
        let (objects, mut sightings) = (Objects::create(&lock.state)?, Sightings::read(&lock.state)?);
        let mut reviewed = BTreeSet::new();
        for (library, units) in libraries.iter().zip(taken) {
            for (unit, mut now) in units {
                let dir = library.absolute(&unit.dir);
                let is_equal = |draft: &&Draft<'_>| {
                    drift::is_as_recorded(library, &unit, &draft.snapshot, &mut now, &mut sightings)
                };
                if let Some(draft) = self.drafts.get(&dir).filter(is_equal) {
                    self.baseline.skills.insert(dir.clone(), draft.store(now, &objects)?);
                    reviewed.insert(dir);
                }
            }
        }
        if !reviewed.is_empty() {
            files::replace(&Baseline::file(&lock.state), &serde_json::to_vec(&self.baseline)?)?;
        }
        Ok(Amended { drifted: self.drafts.into_keys().filter(|dir| !reviewed.contains(dir)).collect(), reviewed })
    }
}

impl<'a> Draft<'a> {
    /// Makes the change if it was made to the recorded content. Gives whether the unit at `dir` has the file at all.
    fn follow(&mut self, dir: &str, amendment: &'a Amendment) -> bool {
        let is_it = |inner: &String| match self.list.as_ref().and_then(|list| list.get(inner)) {
            Some(kept) => kept.path == amendment.path,
            None => Path::new(dir).join(inner) == amendment.path,
        };
        let found = self.snapshot.files.iter().find(|(inner, _)| is_it(inner));
        let Some((inner, mut file)) = found.map(|(inner, file)| (inner.clone(), file.clone())) else { return false };
        if file.id != amendment.before {
            return true;
        }
        if let After::Holds(bytes) = &amendment.after {
            file.id = id_of(bytes);
            self.contents.push(bytes);
        }
        if let Some(list) = &mut self.list {
            amendment.apply_to_list(list, &inner, &file.id);
        }
        self.snapshot.files.remove(&inner);
        self.snapshot.files.insert(amendment.renamed(&inner), file);
        true
    }

    /// Gives the new record. A fix may change what a unit is called or is set up to do, so that is taken from `now`.
    fn store(&self, now: Snapshot, objects: &Objects) -> Result<Snapshot> {
        for bytes in &self.contents {
            objects.add(bytes)?;
        }
        let kept = self.list.as_ref().map(|list| objects.add_list(list)).transpose()?;
        let kept = kept.or_else(|| self.snapshot.kept.clone());
        let Snapshot { name, version, files, powers, listed_by, outline, .. } = now;
        let mut record = Snapshot { name, version, powers, listed_by, outline, kept, ..self.snapshot.clone() };
        record.files.extend(files);
        Ok(record)
    }
}

impl Amendment {
    /// So that `restore --to-baseline` does not undo the fix.
    fn apply_to_list(&self, list: &mut Reviewed, inner: &str, new_id: &str) {
        let Some(Kept { mut path, mut content }) = list.remove(inner) else { return };
        if let Some(Content::File { id, mode }) = &mut content {
            new_id.clone_into(id);
            if let After::IsExecutable(is_executable) = self.after {
                *mode = mode.map(|mode| files::executable_mode(mode, is_executable));
            }
        }
        if let After::IsAt(to) = &self.after {
            path = tree_path(to).into();
        }
        list.insert(self.renamed(inner), Kept { path, content });
    }

    /// What the file that a snapshot has as `inner` is called after the change.
    fn renamed(&self, inner: &str) -> String {
        match &self.after {
            After::IsAt(to) => paths::join(paths::parent(inner), paths::name(&tree_path(to))),
            After::Holds(_) | After::IsExecutable(_) => inner.to_owned(),
        }
    }
}
