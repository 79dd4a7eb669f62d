//! Works out which entry of a new list took the place of which entry of an old one.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::limits;

/// An entry that was removed, replaced or added.
pub type Pair<'a, T> = (Option<&'a T>, Option<&'a T>);

/// The entries of two lists that are still without a partner, and the pairs so far.
pub struct Pairing<'a, T> {
    old: Vec<&'a T>,
    new: Vec<&'a T>,
    pairs: Vec<Pair<'a, T>>,
}

impl<'a, T> Pairing<'a, T> {
    /// Leaves out the entries whose `identity` is on both sides.
    pub fn new<K: Hash + Eq>(old: &'a [T], new: &'a [T], identity: impl Fn(&'a T) -> K) -> Self {
        let only_in = |own: &'a [T], other: &'a [T]| {
            let mut seen: FxHashSet<K> = other.iter().map(&identity).collect();
            own.iter().filter(|entry| seen.insert(identity(entry))).collect()
        };
        Self { old: only_in(old, new), new: only_in(new, old), pairs: Vec::new() }
    }

    /// Pairs the entries that have one `key`, in order.
    pub fn by<K: Hash + Eq>(mut self, key: impl Fn(&'a T) -> Option<K>) -> Self {
        let mut waiting: FxHashMap<K, Vec<usize>> = FxHashMap::default();
        for (index, key) in self.old.iter().enumerate().rev().filter_map(|(index, old)| Some((index, key(old)?))) {
            waiting.entry(key).or_default().push(index);
        }
        let mut old: Vec<Option<&T>> = self.old.into_iter().map(Some).collect();
        for new in std::mem::take(&mut self.new) {
            match key(new).and_then(|key| waiting.get_mut(&key)?.pop()) {
                Some(index) => self.pairs.push((old[index].take(), Some(new))),
                None => self.new.push(new),
            }
        }
        Self { old: old.into_iter().flatten().collect(), ..self }
    }

    /// Pairs the entries that share at least half of their words. It tries every pair, so only for short lists.
    pub fn by_likeness(mut self, text: impl Fn(&'a T) -> &'a str) -> Self {
        if self.old.len().max(self.new.len()) > limits::PAIRED_EDITS {
            return self;
        }
        let words = |entry: &'a T| -> FxHashSet<&str> {
            text(entry).split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
        };
        let mut old: Vec<_> = self.old.into_iter().map(|old| (old, words(old))).collect();
        for new in std::mem::take(&mut self.new) {
            let own = words(new);
            let percent =
                |other: &FxHashSet<&str>| 200 * own.intersection(other).count() / (own.len() + other.len()).max(1);
            match old.iter().map(|(_, words)| percent(words)).enumerate().max_by_key(|(_, percent)| *percent) {
                Some((index, 50..)) => self.pairs.push((Some(old.remove(index).0), Some(new))),
                _ => self.new.push(new),
            }
        }
        Self { old: old.into_iter().map(|(old, _)| old).collect(), ..self }
    }

    pub fn finish(mut self) -> Vec<Pair<'a, T>> {
        self.pairs.extend(self.old.into_iter().map(|old| (Some(old), None)));
        self.pairs.extend(self.new.into_iter().map(|new| (None, Some(new))));
        self.pairs
    }
}
