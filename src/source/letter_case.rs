//! Finds what a disk that ignores letter case would also have at a path.

use super::{Entry, Tree};
use crate::text::paths;

impl Tree {
    /// The entries whose paths start with `start` in lower case, with those paths.
    fn folded_from(&self, start: &str) -> &[(String, usize)] {
        let folded = self.folded.get_or_init(|| {
            let mut all: Vec<_> = self.entries.iter().map(|entry| entry.path.to_lowercase()).zip(0..).collect();
            all.sort_unstable();
            all
        });
        let rest = &folded[folded.partition_point(|(path, _)| path.as_str() < start)..];
        &rest[..rest.partition_point(|(path, _)| path.starts_with(start))]
    }

    /// The other entries that are at `path` on a disk that ignores letter case.
    pub fn in_other_case(&self, path: &str) -> Vec<&Entry> {
        if self.look_up(path).is_some() {
            return Vec::new();
        }
        let lower = path.to_lowercase();
        let alike = self.folded_from(&lower).iter().take_while(|(folded, _)| *folded == lower);
        alike.map(|(_, index)| &self.entries[*index]).filter(|entry| entry.path != path).collect()
    }

    /// The other entries that are below the folder `path` on such a disk.
    pub fn under_other_case(&self, path: &str) -> Vec<&Entry> {
        if self.look_up(path).is_some() {
            return Vec::new();
        }
        let alike = self.folded_from(&format!("{}/", path.to_lowercase())).iter();
        alike.map(|(_, index)| &self.entries[*index]).filter(|entry| !paths::within(path, &entry.path)).collect()
    }
}
