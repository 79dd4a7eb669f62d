//! Tells whether a tree on disk has changed, without reading its files.

use rayon::prelude::*;

use super::{Entry, Tree};

impl Tree {
    /// For each entry that `is_wanted`: its path, and what git calls its content or else its size and time.
    pub fn stamps(&self, is_wanted: impl Fn(&str) -> bool + Sync) -> Vec<Vec<u8>> {
        let on_disk = |entry: &Entry| {
            let found = self.folder.as_ref()?.join(&entry.path).symlink_metadata().ok()?;
            let age = found.modified().ok()?.duration_since(std::time::UNIX_EPOCH).ok()?;
            Some([u128::from(found.len()), age.as_nanos()].map(u128::to_le_bytes).concat())
        };
        let stamp = |entry: &Entry| {
            let content = entry.oid().map(|oid| oid.as_bytes().to_vec()).or_else(|| on_disk(entry));
            [entry.path.as_bytes(), &content.unwrap_or_default()].concat()
        };
        self.entries.par_iter().filter(|entry| is_wanted(&entry.path)).map(stamp).collect()
    }
}
