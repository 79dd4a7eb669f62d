//! The parties that any unit of a comparison's base has.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use crate::catalog::files::is_test_data;
use crate::extract::sweep::sweep;
use crate::source::Tree;
use crate::syntax::{Format, Parsed};
use crate::unit::Layout;

/// Few edits bring in a stranger, so the base is swept only once one does.
pub struct BaseParties<'a> {
    tree: &'a Tree,
    layout: &'a Layout,
    keys: OnceLock<FxHashSet<String>>,
}

impl<'a> BaseParties<'a> {
    pub fn new(tree: &'a Tree, layout: &'a Layout) -> Self {
        Self { tree, layout, keys: OnceLock::new() }
    }

    /// `key` is an entry's `party_key`.
    pub fn contains(&self, key: &str) -> bool {
        self.keys.get_or_init(|| self.gather()).contains(key)
    }

    fn gather(&self) -> FxHashSet<String> {
        let mut paths = FxHashSet::default();
        for location in self.layout.locations.iter().filter(|location| !location.fixture) {
            paths.extend(location.parts.iter().map(|part| part.path.clone()));
            if location.is_skill() {
                paths.extend(self.tree.under(&location.dir).iter().map(|entry| entry.path.clone()));
            }
        }
        let mut keys = FxHashSet::default();
        // The attacks that a unit keeps among its tests are no precedent.
        for path in paths.iter().filter(|path| !is_test_data(path)) {
            let Some(text) = self.tree.text(path) else { continue };
            let file = Parsed { text: text.as_str(), format: Format::Markdown, front: None, document: None };
            keys.extend(sweep(&file, false).iter().map(|entry| entry.party_key()));
        }
        keys
    }
}
