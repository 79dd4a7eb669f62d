//! What differs between a unit's record in the baseline and the unit as it is now.

use std::collections::BTreeSet;

use super::{Drift, FileChange};
use crate::audit::Change;
use crate::changes;
use crate::dataflow::Capability;
use crate::finding::Id;
use crate::machine::baseline::{self, Baseline, Snapshot};
use crate::machine::{Library, servers};
use crate::text::{diff, paths, visible};
use crate::unit::Location;

/// One unit, then and now.
pub struct Versions<'a> {
    pub was: &'a Snapshot,
    pub now: &'a Snapshot,
    pub unit: &'a Location,
    pub baseline: &'a Baseline,
    pub library: &'a Library,
}

impl Versions<'_> {
    /// `tampered` are the folders of dependencies that have changed while their lock has not, which nothing explains.
    pub fn drift(&self, tampered: Vec<FileChange>) -> Option<Drift> {
        let Self { was, now, .. } = *self;
        let is_explicable = tampered.is_empty();
        let all: BTreeSet<&String> = was.files.keys().chain(now.files.keys()).collect();
        let files: Vec<FileChange> =
            all.into_iter().filter_map(|inner| self.change_to(inner)).chain(tampered).collect();
        if files.is_empty() {
            return None;
        }
        // What cannot be read has an empty outline, though it may have lost nothing.
        let is_unread = self.library.why_unread(&self.unit.file).is_some();
        let outlines = was.outline.as_ref().zip(now.outline.as_ref()).filter(|_| !is_unread);
        Some(Drift {
            is_new: false,
            is_gone: false,
            is_unread,
            scripts: self.scripts_among(&files),
            changes: outlines.map(|(was, now)| changes::compare(was, now)).unwrap_or_default(),
            gains: now.capabilities.iter().filter(|power| self.is_gained(power, &files)).cloned().collect(),
            explanation: if is_explicable { self.explanation(&files) } else { None },
            can_roll_back: self.has_copies_of(&files) && self.can_be_written(),
            known: was.findings.clone(),
            key: self.key(&files),
            files,
        })
    }

    fn scripts_among(&self, files: &[FileChange]) -> Vec<String> {
        let reviewed = files.iter().filter(|file| baseline::is_single_file(self.unit) && file.change != Change::Added);
        let paths = reviewed.filter_map(|file| paths::resolve(&self.unit.home, &file.path));
        paths.filter(|path| *path != self.unit.file).collect()
    }

    /// `inner` is a path from the unit's home.
    fn change_to(&self, inner: &str) -> Option<FileChange> {
        let (old, new) = (self.was.files.get(inner), self.now.files.get(inner));
        let change = match (old, new) {
            (None, _) => Change::Added,
            (_, None) => Change::Removed,
            (Some(old), Some(new)) if old.id != new.id => Change::Modified,
            _ => return None,
        };
        let before = old.map_or(Some(Vec::new()), |old| std::fs::read(self.baseline.object(old)).ok());
        let entry = paths::resolve(&self.unit.home, inner).and_then(|path| self.library.tree.get(&path));
        let before = before.filter(|_| entry.as_ref().is_none_or(|it| self.library.why_unread(&it.path).is_none()));
        let after = entry.map(|entry| self.library.content(&entry)).unwrap_or_default();
        Some(FileChange {
            path: inner.to_owned(),
            change,
            runs: old.into_iter().chain(new).any(|file| file.runs),
            diff: before.map(|before| diff::unified(inner, before, after)).unwrap_or_default(),
        })
    }

    /// A later release sees more in the same text, so then only what an added line shows is a gain.
    fn is_gained(&self, power: &Capability, files: &[FileChange]) -> bool {
        let path = paths::relative(&self.unit.home, power.place.path.split("!/").next().unwrap_or_default());
        let Some(file) = files.iter().find(|file| file.path == path) else { return false };
        if self.was.powers.contains(&(power.kind, power.subject.clone())) {
            return false;
        }
        let is_added = |text: &str| files.iter().any(|file| file.adds(text));
        file.change == Change::Added
            || self.was.listed_by == self.now.listed_by
            || is_added(power.place.excerpt.trim_matches(['…', ' ']))
            || is_added(&power.subject)
    }

    fn has_copies_of(&self, files: &[FileChange]) -> bool {
        if let Some(list) = self.baseline.list(self.was) {
            return files.iter().filter_map(|file| list.get(&file.path)).all(|kept| kept.content.is_some());
        }
        let mut recorded = files.iter().filter_map(|file| self.was.files.get(&file.path));
        recorded.all(|old| self.baseline.object(old).exists())
    }

    /// Servers go back among the rest of their file, which must therefore be sound.
    fn can_be_written(&self) -> bool {
        !self.library.is_excerpt(&self.unit.file) || servers::read(&self.library.root.join(&self.unit.file)).is_ok()
    }

    fn key(&self, files: &[FileChange]) -> String {
        let id_now = |path: &String| match self.now.files.get(path) {
            Some(file) => Some(file.id.clone()),
            None => Some(self.now.installations.get(path)?.id()),
        };
        Id::of(files.iter().map(|file| format!("{} {:?}", file.path, id_now(&file.path)))).to_string()
    }

    fn explanation(&self, files: &[FileChange]) -> Option<String> {
        let Self { was, now, .. } = *self;
        if let Some(new) = now.version.as_ref().filter(|_| now.version != was.version) {
            Some(visible(&format!("version {new} (was {})", was.version.as_deref().unwrap_or("none"))))
        } else if now.lock.is_some() && now.lock != was.lock {
            Some("a new lock entry".to_owned())
        } else {
            self.commit_with(files)
        }
    }

    /// The unit's last commit, if its repository has moved on and holds each of `files` as it is now.
    fn commit_with(&self, files: &[FileChange]) -> Option<String> {
        let Self { was, unit, library, .. } = *self;
        let (repo, inside) = baseline::repository_of(library, &unit.dir)?;
        if Some(repo.head()?.to_string()) == was.commit {
            return None;
        }
        let is_committed = |file: &FileChange| {
            let Some(ours) = paths::resolve(&unit.home, &file.path) else { return false };
            let theirs = baseline::path_in(&repo, library, &ours);
            theirs.is_some_and(|theirs| repo.has_committed(&theirs, &library.tree, &ours))
        };
        let commit = repo.history(&inside)?.commit;
        files.iter().all(is_committed).then(|| format!("commit {commit:.10}"))
    }
}
