//! The paths that a tree's own `.gitignore` files keep out of it, and that a build or a user is therefore to make.

use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Need, Tree};
use crate::limits;
use crate::text::{SHORTCUTS, paths};

/// Each `.gitignore` that has been asked for, by its path.
#[derive(Default)]
pub(super) struct IgnoreFiles(Mutex<FxHashMap<String, Option<Arc<Gitignore>>>>);

impl Tree {
    /// Whether a `.gitignore` covers `path`, or all that lies in it. `probe` is told each one that was looked for.
    ///
    /// Unlike [`Self::is_ignored`], this is the same for a commit and its checkout, and needs nothing at `path`.
    pub fn is_output(&self, path: &str, probe: &mut dyn FnMut(&str)) -> bool {
        for folder in paths::ancestors(path).skip(1) {
            let file = paths::join(folder, ".gitignore");
            probe(&file);
            let Some(patterns) = self.ignore_file(file) else { continue };
            let inside = paths::join(paths::below(folder, path).unwrap_or(path), "_");
            let matched = patterns.matched_path_or_any_parents(inside.trim_start_matches('/'), false);
            if !matched.is_none() {
                return matched.is_ignore();
            }
        }
        false
    }

    fn ignore_file(&self, path: String) -> Option<Arc<Gitignore>> {
        let entry = self.get(&path)?;
        let read = || {
            let (bytes, mut builder) = (self.read_for(&entry, Need::Listed).ok()?, GitignoreBuilder::new("."));
            for line in String::from_utf8_lossy(&bytes).lines().take(limits::IGNORE_LINES) {
                // Git passes over a line that is no pattern too.
                let _ = builder.add_line(None, line.trim_start_matches('\u{FEFF}'));
            }
            builder.build().ok().map(Arc::new)
        };
        if *SHORTCUTS { self.ignore_files.0.lock().entry(path).or_insert_with(read).clone() } else { read() }
    }
}
