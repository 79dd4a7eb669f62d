//! Tells the files and folders that a file makes from those that were there before, so that it may delete its own.

use rustc_hash::FxHashSet;

use super::scan::Scan;
use crate::catalog::places;
use crate::facts::{Act, Fact, Value};
use crate::text::{TEMPORARY, paths};

/// Normalised paths, and `$NAME` for a variable that holds one.
#[derive(Default)]
pub struct Made(FxHashSet<String>);

impl Scan {
    /// Records that the file or folder at `path` is made here.
    pub fn makes(&mut self, path: &Value) {
        let path = places::normalise(&path.text);
        if can_be_new(&path) {
            self.memory::<Made>().0.insert(path);
        }
    }

    /// The path of a new temporary file or folder, which is made at `offset`.
    pub fn makes_temporary(&mut self, offset: usize) -> Value {
        let path = Value::known(format!("{TEMPORARY}{}", self.locate(&(offset..offset)).start));
        self.makes(&path);
        path
    }

    /// A function or a trap that cleans up may be read before its variable has a value.
    pub fn holds_path(&mut self, variable: &str, path: &Value) {
        let made = self.memory::<Made>();
        if !made.0.is_empty() && made.0.contains(path.text.as_str()) {
            made.0.insert(format!("${variable}"));
        }
    }
}

impl Made {
    /// Order does not matter, since a script often clears its output before it makes it afresh.
    pub fn mark_deletions(&self, facts: &mut [Fact]) {
        for fact in facts {
            if let Act::Delete { path, is_own, .. } = &mut fact.act {
                *is_own = !climbs(path) && paths::ancestors(path).any(|folder| self.0.contains(folder));
            }
        }
    }
}

/// `mkdir -p` and `>>` succeed on what is there already, so they prove nothing of a place that surely is.
fn can_be_new(path: &str) -> bool {
    let is_named = paths::name(path).contains(char::is_alphanumeric) && !path.contains('*');
    let is_top_level = matches!(paths::parent(path), "" | "~") && path.starts_with(['/', '~']);
    is_named
        && !(is_top_level || climbs(path))
        && !places::is_system(path)
        && paths::ancestors(path)
            .all(|folder| folder == "~" || folder == "~/.config" || places::private(folder).is_none())
}

fn climbs(path: &str) -> bool {
    path.split('/').any(|component| component == "..")
}
