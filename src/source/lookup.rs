//! Answers most look-ups of a path in one step. An audit makes hundreds of thousands, and nearly all of them miss.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Entry, EntryKind, Tree};
use crate::text::{SHORTCUTS, paths};

/// Every file and folder of a tree, by its path in lower case.
pub(super) struct Names(FxHashMap<String, Slot>);

#[derive(Clone, Copy)]
enum Slot {
    /// The index of its entry.
    File(usize),
    /// The index of an entry that lies in it.
    Folder(usize),
    /// A link, something that is not listed, or a name that several have in different letter case.
    Unusual,
}

/// What is at a path, with nothing else there in another letter case.
pub(super) enum Plainly<'t, 'p> {
    File(&'t Entry),
    Folder,
    /// The outermost part of the path that is not there.
    Absent(&'p str),
}

impl Names {
    fn of(tree: &Tree) -> Self {
        let mut names = Self(FxHashMap::default());
        names.0.insert(String::new(), Slot::Folder(0));
        let mut previous = "";
        for (index, entry) in tree.entries.iter().enumerate() {
            // The listing is sorted, so each folder is new just once.
            let folders = paths::ancestors(&entry.path).skip(1);
            for folder in folders.take_while(|folder| !paths::within(folder, paths::parent(previous))) {
                names.add(folder, Slot::Folder(index));
            }
            names.add(&entry.path, if entry.kind == EntryKind::File { Slot::File(index) } else { Slot::Unusual });
            previous = &entry.path;
        }
        for path in tree.ignored().chain(tree.generated.paths()) {
            names.0.insert(path.to_lowercase(), Slot::Unusual);
            for folder in paths::ancestors(path) {
                names.0.entry(folder.to_lowercase()).or_insert(Slot::Unusual);
            }
        }
        names.spread_unusual();
        names
    }

    fn spread_unusual(&mut self) {
        let unusual = self.0.iter().filter(|(_, slot)| matches!(slot, Slot::Unusual));
        let unusual: FxHashSet<String> = unusual.map(|(path, _)| path.clone()).collect();
        if unusual.is_empty() {
            return;
        }
        for (path, slot) in &mut self.0 {
            if paths::ancestors(path).any(|above| unusual.contains(above)) {
                *slot = Slot::Unusual;
            }
        }
    }

    fn add(&mut self, path: &str, slot: Slot) {
        self.0.entry(path.to_lowercase()).and_modify(|known| *known = Slot::Unusual).or_insert(slot);
    }
}

impl Tree {
    /// `None` if the answer needs a closer look.
    pub(super) fn look_up<'p>(&self, path: &'p str) -> Option<Plainly<'_, 'p>> {
        if !*SHORTCUTS || path.is_empty() || self.listed.is_some() && self.unlisted(path).is_some() {
            return None;
        }
        let (names, lower) = (&self.names.get_or_init(|| Names::of(self)).0, path.to_lowercase());
        // The nearest part that is there decides, since whatever lies under an unusual name is unusual too.
        let (mut slot, mut absent) = (Slot::Unusual, None);
        for (part, lower) in paths::ancestors(path).zip(paths::ancestors(&lower)) {
            if let Some(known) = names.get(lower) {
                slot = *known;
                break;
            }
            absent = Some(part);
        }
        match (slot, absent) {
            (Slot::Folder(_), Some(outermost)) => paths::is_normal(path).then_some(Plainly::Absent(outermost)),
            (Slot::File(index), None) if self.entries[index].path == path => Some(Plainly::File(&self.entries[index])),
            (Slot::Folder(index), None) if paths::within(path, &self.entries[index].path) => Some(Plainly::Folder),
            _ => None,
        }
    }
}
