//! Lock files that are there and cannot be read. Nothing is then known of where their units came from.

use std::collections::BTreeSet;

use super::{LOCKS, Locks, apm};
use crate::finding::Id;
use crate::limits;
use crate::syntax::data::{self, Node, Value};
use crate::text::{Text, paths};
use crate::unit::Location;

pub struct BrokenLock {
    pub path: String,
    pub reason: String,
    /// Of its text.
    pub digest: Id,
}

impl Locks<'_> {
    /// The broken ones among the locks that could list any of `units`.
    pub fn broken<'u>(&self, units: impl Iterator<Item = &'u Location>) -> Vec<BrokenLock> {
        let mut folders = BTreeSet::new();
        for unit in units {
            let above = unit.folders().flat_map(|dir| paths::ancestors(dir).skip(1).take(limits::LOCK_LEVELS));
            folders.extend(above.map(|folder| (folder, unit.is_skill())));
        }
        let mut candidates = BTreeSet::new();
        for (folder, has_skill) in folders {
            let names = LOCKS.iter().filter(|_| has_skill).chain(&apm::LOCKS);
            candidates.extend(names.map(|name| paths::join(folder, name)));
        }
        candidates.into_iter().filter_map(|path| self.if_broken(path)).collect()
    }

    fn if_broken(&self, path: String) -> Option<BrokenLock> {
        let text = self.tree.text(&path);
        let reason = match &text {
            Some(text) => fault(&path, text)?,
            None if self.tree.get(&path).is_some() => "it cannot be opened as text".to_owned(),
            None => return None,
        };
        Some(BrokenLock { path, reason, digest: Id::of([text.unwrap_or_default().as_str()]) })
    }
}

fn fault(path: &str, text: &Text) -> Option<String> {
    let is_apms = apm::LOCKS.contains(&paths::name(path));
    let parsed = if is_apms { data::yaml(text.as_str(), 0) } else { data::json(text.as_str(), 0) };
    match parsed {
        Ok(root) => (!has_shape(&root, is_apms)).then(|| "it does not have the shape of a lock file".to_owned()),
        Err(error) => Some(format!("it cannot be parsed at line {}", text.line_at(error.offset).0)),
    }
}

/// A lock with no entries may leave their key out.
fn has_shape(root: &Node, is_apms: bool) -> bool {
    let entries = if is_apms { root.get("dependencies") } else { root.get("skills").or(root.get("installed")) };
    match entries.map(|entries| &entries.value) {
        None | Some(Value::Null) => matches!(root.value, Value::Map(_)),
        Some(Value::List(items)) => is_apms || items.is_empty(),
        Some(Value::Map(entries)) => !is_apms || entries.is_empty(),
        Some(Value::Text { .. }) => false,
    }
}
