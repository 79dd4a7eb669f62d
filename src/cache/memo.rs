//! Values that depend only on some content, kept under that content's id.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Cache;
use crate::finding::Id;
use crate::limits;

const KIND: &str = "files";
/// The file is written again once one value in so many is new. Fewer are quicker to make again.
const REWRITE_RATIO: usize = 50;

/// All of a tree's values share one file, since a file for each would cost a first audit more than it saves later.
#[derive(Default)]
pub struct Memo {
    cache: Option<Cache>,
    stored: OnceLock<Stored>,
    fresh: Mutex<Fresh>,
}

/// A table of ids and lengths, and then the values.
#[derive(Default)]
struct Stored {
    bytes: Vec<u8>,
    slots: FxHashMap<Id, Slot>,
}

struct Slot {
    range: Range<usize>,
    is_used: AtomicBool,
}

#[derive(Default)]
struct Fresh {
    values: FxHashMap<Id, Vec<u8>>,
    bytes: usize,
}

impl Memo {
    pub fn new(cache: Option<Cache>) -> Self {
        Self { cache, ..Self::default() }
    }

    /// The value for `key`, which must cover all that `make` depends on.
    pub fn get_or<T: Serialize + DeserializeOwned>(&self, key: Id, make: impl FnOnce() -> T) -> T {
        let Some(cache) = &self.cache else { return make() };
        let stored = self.stored.get_or_init(|| Stored::read(cache).unwrap_or_default());
        if let Some(known) = stored.get(key) {
            return known;
        }
        let value = make();
        if let Ok(bytes) = postcard::to_stdvec(&value) {
            let mut fresh = self.fresh.lock();
            if fresh.bytes + bytes.len() <= limits::MEMO_BYTES {
                fresh.bytes += bytes.len();
                fresh.values.insert(key, bytes);
            }
        }
        value
    }

    /// Writes what is new, what was used, and as much of the rest as keeps the file from growing for nothing.
    pub fn save(&self) {
        let fresh = std::mem::take(&mut *self.fresh.lock());
        let (Some(cache), Some(stored)) = (&self.cache, self.stored.get()) else { return };
        if fresh.values.len() * REWRITE_RATIO <= stored.slots.len() {
            return;
        }
        let new = fresh.values.iter().map(|(key, bytes)| (*key, bytes.as_slice()));
        let mut values: Vec<(Id, &[u8])> = new.chain(stored.values(true)).collect();
        let needed: usize = values.iter().map(|(_, bytes)| bytes.len()).sum();
        values.extend(stored.values(false));

        let mut room = (2 * needed).max(needed + stored.bytes.len() * 9 / 10).min(limits::MEMO_BYTES);
        let (mut table, mut parts) = (Vec::new(), Vec::new());
        for (key, bytes) in values {
            let Some(left) = room.checked_sub(bytes.len()) else { continue };
            room = left;
            table.push((key, bytes.len()));
            parts.push(bytes);
        }
        if let Ok(table) = postcard::to_stdvec(&table) {
            cache.write(KIND, &[&[table.as_slice()], parts.as_slice()].concat());
        }
    }
}

impl Stored {
    fn read(cache: &Cache) -> Option<Self> {
        let bytes = cache.read(KIND)?;
        let (table, values): (Vec<(Id, usize)>, _) = postcard::take_from_bytes(&bytes).ok()?;
        let mut start = bytes.len() - values.len();
        let mut slots = FxHashMap::default();
        for (key, length) in table {
            let end = start.checked_add(length).filter(|end| *end <= bytes.len())?;
            slots.insert(key, Slot { range: start..end, is_used: AtomicBool::new(false) });
            start = end;
        }
        Some(Self { bytes, slots })
    }

    fn get<T: DeserializeOwned>(&self, key: Id) -> Option<T> {
        let slot = self.slots.get(&key)?;
        let value = postcard::from_bytes(&self.bytes[slot.range.clone()]).ok()?;
        slot.is_used.store(true, Ordering::Relaxed);
        Some(value)
    }

    fn values(&self, is_used: bool) -> impl Iterator<Item = (Id, &[u8])> {
        let slots = self.slots.iter().filter(move |(_, slot)| slot.is_used.load(Ordering::Relaxed) == is_used);
        slots.map(|(key, slot)| (*key, &self.bytes[slot.range.clone()]))
    }
}
