//! The files in a client's folder that no row of the clients' table names.

use std::collections::BTreeSet;

use super::manifest::Manifests;
use crate::catalog::clients::CLIENTS;
use crate::source::{EntryKind, Tree};
use crate::text::paths;

/// Git and file managers leave these anywhere.
const HOUSEKEEPING: &[&str] = &[".gitignore", ".gitattributes", ".gitkeep", ".keep", ".DS_Store"];

/// `known` holds the agent files. A unit may still run or read one of those that are given.
pub fn find(tree: &Tree, manifests: &Manifests, skills: &BTreeSet<String>, known: &BTreeSet<&str>) -> Vec<String> {
    let hidden = tree.entries().iter().filter(|entry| entry.path.starts_with('.') || entry.path.contains("/."));
    let mut unknown = Vec::new();
    for entry in hidden.filter(|entry| entry.kind == EntryKind::File) {
        let path = entry.path.as_str();
        let is_shipped = || {
            let in_plugin = manifests.plugin_of(path).is_some_and(|plugin| client_folder(plugin).is_some());
            in_plugin || paths::ancestors(path).any(|folder| skills.contains(folder))
        };
        if !known.contains(path)
            && !HOUSEKEEPING.contains(&paths::name(path))
            && !is_shipped()
            && client_folder(path).is_some_and(|folder| !manifests.is_test_data(folder))
        {
            unknown.push(path.to_owned());
        }
    }
    unknown
}

fn client_folder(path: &str) -> Option<&str> {
    let own = || CLIENTS.iter().flat_map(|client| client.own_folders);
    paths::ancestors(path).skip(1).find(|folder| own().any(|own| paths::strip_tail(folder, own).is_some()))
}
