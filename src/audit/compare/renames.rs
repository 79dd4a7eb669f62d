//! Tells from the two trees of a comparison what a file or a folder is now called, much as git does.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use git2::Oid;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::limits;
use crate::rules::History;
use crate::source::{Entry, EntryKind, Need, Tree};
use crate::text::paths;

/// How much of a file must stay for it to have been renamed. Git's default is the same.
const LEAST_KEPT_PERCENT: usize = 50;

pub struct Renames<'a> {
    base: &'a Tree,
    head: &'a Tree,
    /// The files that only the head has.
    added: OnceLock<Vec<(&'a Entry, Option<Oid>)>>,
    /// Many units may name one path.
    known: Mutex<FxHashMap<String, Option<String>>>,
}

impl<'a> Renames<'a> {
    pub fn new(base: &'a Tree, head: &'a Tree) -> Self {
        Self { base, head, added: OnceLock::new(), known: Mutex::default() }
    }

    fn added(&self) -> &[(&'a Entry, Option<Oid>)] {
        self.added.get_or_init(|| {
            let is_new =
                |entry: &&Entry| entry.kind == EntryKind::File && self.base.listed_entry(&entry.path).is_none();
            self.head.entries().iter().filter(is_new).map(|entry| (entry, self.head.stored_id(entry))).collect()
        })
    }

    fn file(&self, old: &Entry) -> Option<&'a str> {
        let content = self.base.stored_id(old)?;
        let has_its_name = |new: &&Entry| paths::name(&new.path) == paths::name(&old.path);
        let same: Vec<&Entry> = self.added().iter().filter(|(_, id)| *id == Some(content)).map(|it| it.0).collect();
        match same[..] {
            [] => self.most_alike(old),
            // All empty files are alike.
            [only] if has_its_name(&only) || self.base.size(old) > Some(1) => Some(&only.path),
            _ => only(same.into_iter().filter(has_its_name)).map(|new| new.path.as_str()),
        }
    }

    fn most_alike(&self, old: &Entry) -> Option<&'a str> {
        let text = |tree: &Tree, entry: &Entry| String::from_utf8(tree.read_for(entry, Need::Listed).ok()?).ok();
        let before = text(self.base, old)?;
        let lines: FxHashSet<&str> = before.lines().collect();
        let mut candidates: Vec<&Entry> = self.added().iter().map(|(entry, _)| *entry).collect();
        candidates.sort_by_cached_key(|new| {
            let differs = |part: fn(&str) -> &str| part(&new.path) != part(&old.path);
            (differs(paths::stem), differs(paths::parent))
        });
        let (mut most, mut best) = (LEAST_KEPT_PERCENT - 1, None);
        for new in candidates.into_iter().take(limits::RENAME_CANDIDATES) {
            // A clone may lack a large file, which is no damage unless it is read.
            let is_near = self.head.size(new).is_some_and(|size| size <= 2 * before.len() as u64);
            let Some(after) = is_near.then(|| text(self.head, new)).flatten() else { continue };
            let kept: usize = after.lines().filter(|line| lines.contains(line)).map(|line| line.len() + 1).sum();
            let percent = 100 * kept / before.len().max(after.len()).max(1);
            if percent > most {
                (most, best) = (percent, Some(new.path.as_str()));
            }
        }
        best
    }

    /// The new folder to which most of its files went, under the names that they had.
    fn folder(&self, old: &str) -> Option<&'a str> {
        let files = self.base.under(old);
        let asked = &files[..files.len().min(limits::RENAME_CANDIDATES)];
        let mut votes: BTreeMap<&str, usize> = BTreeMap::new();
        for file in asked {
            let inner = paths::below(old, &file.path)?;
            let moved = self.added().iter().filter_map(|(new, _)| paths::strip_tail(&new.path, inner));
            for folder in moved.filter(|folder| !self.base.is_folder(folder)) {
                *votes.entry(folder).or_default() += 1;
            }
        }
        let new = only(votes.into_iter().filter(|(_, votes)| 2 * votes > asked.len()))?.0;
        // Names such as `index.ts` are everywhere, so one of the files must have kept its content too.
        let went_there = |file: &Entry| self.file(file).is_some_and(|now| paths::within(new, now));
        asked.iter().take(limits::RENAME_WITNESSES).any(went_there).then_some(new)
    }

    fn of(&self, old: &str) -> Option<String> {
        let Some(entry) = self.base.get(old) else { return self.folder(old).map(str::to_owned) };
        let with_its_folder = || {
            let new = paths::join(self.folder(paths::parent(old))?, paths::name(old));
            (!self.head.is_folder(paths::parent(old)) && self.head.get(&new).is_some()).then_some(new)
        };
        self.file(&entry).map(str::to_owned).or_else(with_its_folder)
    }
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}

impl History for Renames<'_> {
    fn renamed_to(&self, dir: &str, missing: &str) -> Option<String> {
        let old = paths::resolve(dir, missing)?;
        let known = self.known.lock().get(&old).filter(|_| *crate::text::SHORTCUTS).cloned();
        let new = known.unwrap_or_else(|| self.of(&old));
        self.known.lock().insert(old, new.clone());
        paths::below(dir, &new?).map(str::to_owned)
    }
}
