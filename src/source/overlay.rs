//! A tree with some files other than they are on disk: unsaved buffers, or files as they were before an edit.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use git2::Oid;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Content, Entry, EntryKind, Tree};
use crate::text::paths;

/// What each path holds in place of its file. `None` is no file at all.
pub type Overlay = BTreeMap<String, Option<Arc<Vec<u8>>>>;

/// The ids of files that git does not know, each with the size and the time of change at which it was worked out.
#[derive(Default)]
pub struct KnownIds(FxHashMap<String, (Stamp, Oid)>);

type Stamp = (u64, SystemTime);

impl Tree {
    /// The same tree with `overlay` laid over it. A file that was not listed stays so, and is found as it was.
    pub fn overlaid(&self, overlay: &Overlay) -> Self {
        let is_listed = |path: &str| {
            self.unlisted(path).is_none() && !self.is_ignored(path) && self.generated.entry(path).is_none()
        };
        let (listed, unlisted): (Overlay, Overlay) = overlay.clone().into_iter().partition(|(path, _)| is_listed(path));
        let mut entries = self.entries.clone();
        for (path, bytes) in listed {
            let is_executable = self.listed_entry(&path).and_then(|entry| self.is_executable(entry));
            // What the listing has in the place of one of the file's folders must give way too.
            for gone in paths::ancestors(&path).filter(|above| bytes.is_some() || *above == path) {
                if let Ok(index) = entries.binary_search_by(|entry| entry.path.as_str().cmp(gone)) {
                    entries.remove(index);
                }
            }
            if let Some(bytes) = bytes {
                entries
                    .insert(entries.partition_point(|entry| entry.path < path), in_memory(path, bytes, is_executable));
            }
        }
        Self {
            entries,
            unlisted_overlay: unlisted,
            folder: self.folder.clone(),
            objects: self.objects.clone(),
            checkout: self.checkout.clone(),
            listed: self.listed.clone(),
            ignored: self.ignored.clone(),
            generated: self.generated.clone(),
            name: self.name.clone(),
            owner: self.owner.clone(),
            distrusts_disk_modes: self.distrusts_disk_modes,
            ..Self::default()
        }
    }

    /// What the overlay makes of an entry that was found outside the listing.
    pub(super) fn as_overlaid(&self, found: Entry) -> Option<Entry> {
        match self.unlisted_overlay.get(&found.path) {
            Some(bytes) => Some(in_memory(found.path.clone(), bytes.clone()?, self.is_executable(&found))),
            None => Some(found),
        }
    }

    /// Gives every file on disk its id and its mode, so that trees can then be compared without reading any.
    pub fn identify_files(&mut self, known: &mut KnownIds) {
        let identify = |(index, entry): (usize, &Entry)| {
            let Content::Disk { real, oid: None } = &entry.content else { return None };
            let found = real.clone().unwrap_or(self.folder.as_ref()?.join(&entry.path)).metadata().ok()?;
            let stamp = (found.len(), found.modified().ok()?);
            let unchanged = known.0.get(&entry.path).filter(|(then, _)| *then == stamp);
            Some((index, stamp, unchanged.map(|(_, id)| *id).or_else(|| self.stored_id(entry))?))
        };
        let identified: Vec<_> = self.entries.par_iter().enumerate().filter_map(identify).collect();
        known.0.clear();
        for (index, stamp, id) in identified {
            let is_executable = self.is_executable(&self.entries[index]);
            let entry = &mut self.entries[index];
            entry.is_executable = is_executable;
            if let Content::Disk { oid, .. } = &mut entry.content {
                *oid = Some(id);
            }
            known.0.insert(entry.path.clone(), (stamp, id));
        }
    }
}

fn in_memory(path: String, bytes: Arc<Vec<u8>>, is_executable: Option<bool>) -> Entry {
    Entry { is_executable, ..Entry::new(path, EntryKind::File, Content::Memory(bytes)) }
}
