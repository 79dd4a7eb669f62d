//! Records the reviewed state of skills.

use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result};

use super::files::{self, Lock};
use crate::audit::Outcome;
use crate::installed::Locks;
use crate::survey::Shelf;
use crate::survey::baseline::{self, Baseline, Snapshot};
use crate::text::{Text, paths};

/// A larger file is recorded by its id alone, and a change to it has no diff.
const KEPT_BYTES: usize = 1 << 20;

/// Replaces what the baseline says of the shelves' chosen skills, and keeps the rest. Gives their audits.
pub fn record(lock: &Lock, shelves: &[Shelf]) -> Result<Vec<Outcome>> {
    let mut baseline = Baseline::read(&lock.state)?.unwrap_or_else(|| Baseline::empty(&lock.state));
    let objects = lock.state.folder().join("objects");
    fs::create_dir_all(&objects).with_context(|| format!("cannot write to {}", objects.display()))?;
    let mut outcomes = Vec::new();
    for shelf in shelves {
        let locks = Locks::new(&shelf.tree);
        let (outcome, snapshots) = shelf.inspect(|skill| {
            (
                skill.location.dir.clone(),
                Snapshot::of(skill, shelf, locks.origin(skill.location, skill.front()).as_ref()),
            )
        });
        let roots: Vec<String> = shelf.roots().iter().map(|root| shelf.absolute(root)).collect();
        baseline.skills.retain(|dir, _| !roots.iter().any(|root| paths::within(root, dir)));
        baseline.covered.extend(roots);
        for (dir, snapshot) in snapshots {
            for (inner, recorded) in snapshot.files.iter().filter(|(_, recorded)| !baseline.object(recorded).exists()) {
                let bytes = paths::resolve(&dir, inner)
                    .and_then(|path| shelf.tree.get(&path))
                    .map(|entry| baseline::content(shelf, &entry));
                if let Some(bytes) =
                    bytes.filter(|bytes| bytes.len() <= KEPT_BYTES && Text::decode(bytes.clone()).is_ok())
                {
                    // These serve only to show diffs, so they need not survive a power cut.
                    let (object, draft) = (baseline.object(recorded), objects.join("new"));
                    fs::write(&draft, bytes)
                        .and_then(|()| fs::rename(&draft, &object))
                        .with_context(|| format!("cannot write {}", object.display()))?;
                }
            }
            baseline.skills.insert(shelf.absolute(&dir), snapshot);
        }
        outcomes.push(outcome.decided(&shelf.policy, &shelf.selection));
    }
    files::replace(&Baseline::file(&lock.state), &serde_json::to_vec(&baseline)?)?;

    let needed: BTreeSet<_> =
        baseline.skills.values().flat_map(|skill| skill.files.values()).map(|file| baseline.object(file)).collect();
    let unneeded = objects.read_dir().into_iter().flatten().flatten().filter(|object| !needed.contains(&object.path()));
    unneeded.for_each(|object| drop(fs::remove_file(object.path())));
    Ok(outcomes)
}
