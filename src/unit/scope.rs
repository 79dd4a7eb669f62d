//! What one client sees under one namespace.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{Layout, Location};
use crate::catalog::clients::Client;
use crate::text::paths;

/// A set of skills that are seen together under one namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope<'a> {
    /// One `skills` folder, or failing that one parent folder.
    Folder(&'a str),
    /// All the folders that one client reads in one project, or under one namespace on this machine.
    Client(&'a str, crate::policy::config::ClientId),
}

impl Layout {
    /// The indices among `skills` of those in each load scope.
    pub fn by_scope<'a>(&'a self, skills: impl Iterator<Item = &'a Location>) -> BTreeMap<Scope<'a>, Vec<usize>> {
        // Links can show every skill in a thousand scopes, which are then put in order only once.
        let mut members: FxHashMap<Scope<'a>, Vec<usize>> = FxHashMap::default();
        for (index, skill) in skills.enumerate() {
            for scope in self.scopes(skill) {
                members.entry(scope).or_default().push(index);
            }
        }
        members.into_iter().collect()
    }

    /// Every load scope that a skill is in.
    fn scopes<'a>(&'a self, location: &'a Location) -> BTreeSet<Scope<'a>> {
        if let Some(reach) = self
            .visibility
            .as_ref()
            .and_then(|reach| reach.get(&location.dir))
            .filter(|reach| !reach.clients.is_empty())
        {
            return reach.scopes.iter().map(|(namespace, client)| Scope::Client(namespace, *client)).collect();
        }
        let mut scopes = BTreeSet::new();
        for location in location.folders().filter(|location| !location.is_empty()) {
            let mut above = paths::ancestors(location).skip(1);
            let boundary = above.find(|folder| {
                paths::name(folder) == "skills" || !folder.is_empty() && self.manifests.plugins.contains_key(*folder)
            });
            scopes.insert(Scope::Folder(boundary.unwrap_or(paths::parent(location))));
            for &client in &self.clients {
                // A plain `skills` folder is usually what is published, and the hidden ones its copies.
                let hidden = Client::of(client).project_folders.iter().filter(|folder| folder.starts_with('.'));
                let projects = hidden.filter_map(|folder| paths::strip_tail(boundary?, folder));
                scopes.extend(projects.map(|project| Scope::Client(project, client)));
            }
        }
        scopes
    }
}
