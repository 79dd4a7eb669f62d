//! Makes in the baseline the change that `fix` made to a file, so that the user's own fix is no drift.
//!
//! A change is carried over only from the very content that the baseline has. What else the file or its unit holds is
//! never looked at, so nothing unreviewed can come in with it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Library;
use super::baseline::{Baseline, Snapshot, Taken};
use super::files::{self, Lock};
use super::reviewed::{Content, Kept, Objects, Reviewed};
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

#[derive(Default)]
pub struct Amended {
    /// The units whose records have changed, by their whole paths.
    pub units: BTreeSet<String>,
    /// The recorded units in which a change was made to a file that was no longer as it had been reviewed.
    pub unreviewed: BTreeSet<String>,
}

/// `amendments` are in the order in which they were made.
pub fn record(lock: &Lock, amendments: &[Amendment]) -> Result<Amended> {
    let mut amended = Amended::default();
    let Some(mut baseline) = Baseline::read(&lock.state)? else { return Ok(amended) };
    let objects = Objects::create(&lock.state)?;
    for amendment in amendments {
        for (dir, snapshot) in &mut baseline.skills {
            if amendment.apply(dir, snapshot, &objects)? {
                amended.units.insert(dir.clone());
            } else if amendment.path.starts_with(dir) {
                amended.unreviewed.insert(dir.clone());
            }
        }
    }
    if !amended.units.is_empty() {
        save(lock, &baseline)?;
    }
    Ok(amended)
}

/// A fix may change what a unit is called or is set up to do. That is recorded if all of its files are as reviewed.
pub fn describe_again(lock: &Lock, libraries: &[Library], taken: Vec<Taken>) -> Result<()> {
    let Some(mut baseline) = Baseline::read(&lock.state)? else { return Ok(()) };
    for (library, units) in libraries.iter().zip(taken) {
        for (location, now) in units {
            let recorded = baseline.skills.get_mut(&library.absolute(&location.dir));
            if let Some(was) = recorded.filter(|was| contents(was).eq(contents(&now))) {
                let Snapshot { name, version, files, powers, listed_by, outline, .. } = now;
                *was = Snapshot { name, version, files, powers, listed_by, outline, ..was.clone() };
            }
        }
    }
    save(lock, &baseline)
}

fn contents(snapshot: &Snapshot) -> impl Iterator<Item = (&String, &String)> {
    snapshot.files.iter().map(|(inner, file)| (inner, &file.id))
}

fn save(lock: &Lock, baseline: &Baseline) -> Result<()> {
    files::replace(&Baseline::file(&lock.state), &serde_json::to_vec(baseline)?)
}

impl Amendment {
    /// Gives whether the unit at `dir` has the file on record, with the content that the change was made to.
    fn apply(&self, dir: &str, snapshot: &mut Snapshot, objects: &Objects) -> Result<bool> {
        if snapshot.files.values().all(|file| file.id != self.before) {
            return Ok(false);
        }
        // The first two releases kept no list, and recorded only folders.
        let mut list = snapshot.kept.as_ref().and_then(|id| objects.reviewed(id));
        let path_of = |inner: &str| match list.as_ref().and_then(|list| list.get(inner)) {
            Some(kept) => kept.path.clone(),
            None => Path::new(dir).join(inner),
        };
        let found = snapshot.files.iter().find(|(inner, file)| file.id == self.before && path_of(inner) == self.path);
        let Some((inner, mut file)) = found.map(|(inner, file)| (inner.clone(), file.clone())) else {
            return Ok(false);
        };
        if let After::Holds(bytes) = &self.after {
            file.id = objects.add(bytes)?;
        }
        if let Some(list) = &mut list {
            self.apply_to_list(list, &inner, &file.id);
            snapshot.kept = Some(objects.add_list(list)?);
        }
        snapshot.files.remove(&inner);
        snapshot.files.insert(self.renamed(&inner), file);
        Ok(true)
    }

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
