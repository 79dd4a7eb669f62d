//! Finds files and folders by the end of their paths, as an agent does when a name comes without its folder.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Tree;
use crate::text::paths;

/// For each file and folder, sorted: the hash of its name, an entry that is it or lies in it, and its path's length.
pub(super) struct Tails(Vec<(u64, usize, usize)>);

impl Tails {
    fn of(tree: &Tree) -> Self {
        let (mut all, mut previous) = (Vec::with_capacity(tree.entries.len()), "");
        for (index, entry) in tree.entries.iter().enumerate() {
            // The listing is sorted, so each folder is new just once.
            let new = paths::ancestors(&entry.path).take_while(|path| !paths::within(path, previous));
            all.extend(new.map(|path| (FxBuildHasher.hash_one(paths::name(path)), index, path.len())));
            previous = &entry.path;
        }
        all.sort_unstable();
        Self(all)
    }
}

impl Tree {
    /// The listed files and folders whose paths end with the whole names in `tail`, in order.
    pub fn ending_with<'a>(&'a self, tail: &str) -> impl Iterator<Item = &'a str> {
        let (all, hash) = (&self.tails.get_or_init(|| Tails::of(self)).0, FxBuildHasher.hash_one(paths::name(tail)));
        let named = all[all.partition_point(|named| named.0 < hash)..].iter().take_while(move |named| named.0 == hash);
        let named = named.map(|&(_, index, length)| &self.entries[index].path[..length]);
        named.filter(move |path| paths::strip_tail(path, tail).is_some())
    }
}
