//! Which units depend on which paths, for a whole tree.
//!
//! The graph is the reverse index of all units' dependencies, so it says which units a change can affect without
//! reading any file.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::dependencies::{ChangedPaths, Dependencies, Pattern, Roles};
use super::{Layout, Location, Metadata, Sources, Unit, room};
use crate::cache::Cache;
use crate::finding::Id;
use crate::source::Tree;
use crate::text::paths;

const KIND: &str = "graph";

/// A unit's place among its layout's locations.
pub type UnitId = usize;

/// Each path or pattern once, in order, with the units that depend on it.
type Dependents<K> = Vec<(K, Vec<UnitId>)>;

/// Each path of a tree in order, with the id of its content, and whether it is executable if it is a plain file.
type Listing = Vec<(String, Option<[u8; 20]>, Option<bool>)>;

/// Is shown a unit while that is loaded.
pub trait Look<T>: Fn(&Location, &Unit) -> T + Sync {}

impl<T, F: Fn(&Location, &Unit) -> T + Sync> Look<T> for F {}

#[derive(Default, Serialize, Deserialize)]
pub struct Graph {
    /// Of the tree that it is true of.
    listing: Listing,
    roles: Roles,
    /// One for each unit.
    nodes: Vec<Node>,
    /// In lower case.
    paths: Dependents<String>,
    patterns: Dependents<Pattern>,
}

#[derive(Serialize, Deserialize)]
struct Node {
    /// Of all that the layout says of the unit. `None` if a file could not be read, so that it is linked again.
    key: Option<Id>,
    metadata: Metadata,
}

impl Graph {
    /// The graph of a commit. Only the units that differ from the last commit in `cache` are loaded.
    pub fn of(sources: Sources<'_>, cache: &Cache) -> Self {
        let (stored, listing) = rayon::join(|| Self::stored(cache), || listing(sources.tree));
        let mut graph = stored.unwrap_or_default();
        if graph.update(sources, listing, ChangedPaths::default(), |_, _| ()).is_some()
            && let Ok(bytes) = postcard::to_stdvec(&graph)
        {
            cache.write(KIND, &[&bytes]);
        }
        graph
    }

    /// The graph that was last left in `cache`.
    pub fn stored(cache: &Cache) -> Option<Self> {
        postcard::from_bytes(&cache.read(KIND)?).ok()
    }

    /// Makes it true of another tree, and takes a `look` at each unit that is affected by that or by `stale`.
    pub fn follow<T: Send>(&mut self, sources: Sources<'_>, stale: ChangedPaths, look: impl Look<T>) -> Vec<T> {
        self.update(sources, listing(sources.tree), stale, look).unwrap_or_default()
    }

    /// Whether writing or removing `path` can affect any unit.
    pub fn reaches(&self, path: &str) -> bool {
        let mut changed = ChangedPaths::default();
        changed.add(path, |folder| has_folder(&self.listing, folder));
        !self.affected(&changed).is_empty()
    }

    pub fn metadata(&self) -> impl Iterator<Item = &Metadata> {
        self.nodes.iter().map(|node| &node.metadata)
    }

    /// The units that depend on a changed path, or on anything that is reached through one.
    pub fn affected(&self, changed: &ChangedPaths) -> BTreeSet<UnitId> {
        let mut units = BTreeSet::new();
        for path in &changed.paths {
            let later = &self.paths[self.paths.partition_point(|(known, _)| known < path)..];
            for (known, dependents) in later.iter().take_while(|(known, _)| known.starts_with(path)) {
                if paths::within(path, known) {
                    units.extend(dependents);
                }
            }
        }
        for (pattern, dependents) in &self.patterns {
            if changed.fit(pattern) {
                units.extend(dependents);
            }
        }
        units
    }

    /// `None` if nothing was different.
    fn update<T: Send>(
        &mut self,
        sources: Sources<'_>,
        listing: Listing,
        mut changed: ChangedPaths,
        look: impl Look<T>,
    ) -> Option<Vec<T>> {
        let roles = Roles::of(sources.layout);
        let keys: Vec<Id> = sources.layout.locations.iter().map(|location| key(sources.layout, location)).collect();
        changed.add_roles(&self.roles, &roles);
        for path in differences(&self.listing, &listing) {
            changed.add(path, |folder| has_folder(&self.listing, folder) && has_folder(&listing, folder));
        }
        if changed.paths.is_empty() && self.nodes.iter().map(|node| node.key).eq(keys.iter().copied().map(Some)) {
            return None;
        }
        let seen = self.relink(sources, &keys, &self.affected(&changed), look);
        (self.listing, self.roles) = (listing, roles);
        Some(seen)
    }

    /// Loads each unit that is new or `stale`, and keeps what is known of the others under their new ids.
    fn relink<T: Send>(
        &mut self,
        sources: Sources<'_>,
        keys: &[Id],
        stale: &BTreeSet<UnitId>,
        look: impl Look<T>,
    ) -> Vec<T> {
        let old_nodes = std::mem::take(&mut self.nodes).into_iter().enumerate();
        let mut reusable: BTreeMap<Id, (UnitId, Node)> =
            old_nodes.filter(|(id, _)| !stale.contains(id)).filter_map(|old| Some((old.1.key?, old))).collect();
        let unlinked: Vec<UnitId> = (0..keys.len()).filter(|&id| !reusable.contains_key(&keys[id])).collect();
        let linked = room::for_each(&unlinked, |&id, room| {
            let location = &sources.layout.locations[id];
            let unit = Unit::load(sources, location, room)?;
            Ok((look(location, &unit), link(sources.tree, location, keys[id], unit)))
        });
        let (seen, linked): (Vec<T>, Vec<_>) = linked.into_iter().unzip();

        let (mut linked, mut new_ids) = (linked.into_iter(), BTreeMap::new());
        let (mut paths, mut patterns) = (Vec::new(), Vec::new());
        for (id, key) in keys.iter().enumerate() {
            if let Some((old_id, node)) = reusable.remove(key) {
                new_ids.insert(old_id, id);
                self.nodes.push(node);
            } else if let Some((node, dependencies)) = linked.next() {
                self.nodes.push(node);
                paths.extend(dependencies.paths.into_iter().map(|path| (path.to_lowercase(), id)));
                patterns.extend(dependencies.patterns.into_iter().map(|pattern| (pattern, id)));
            }
        }
        self.paths = merged(std::mem::take(&mut self.paths), &new_ids, paths);
        self.patterns = merged(std::mem::take(&mut self.patterns), &new_ids, patterns);
        seen
    }
}

/// The `old` dependents that have a new id, and the `added` ones.
fn merged<K: Ord>(old: Dependents<K>, new_ids: &BTreeMap<UnitId, UnitId>, added: Vec<(K, UnitId)>) -> Dependents<K> {
    let renumbered = |ids: Vec<UnitId>| ids.iter().filter_map(|id| new_ids.get(id).copied()).collect::<Vec<_>>();
    let kept = old.into_iter().map(|(key, ids)| (key, renumbered(ids))).filter(|(_, ids)| !ids.is_empty());
    let mut all: BTreeMap<K, Vec<UnitId>> = kept.collect();
    for (key, id) in added {
        all.entry(key).or_default().push(id);
    }
    all.into_iter().collect()
}

fn link(tree: &Tree, location: &Location, key: Id, unit: Unit) -> (Node, Dependencies) {
    let node = if unit.had_read_error {
        Node { key: None, metadata: Metadata::read(tree, location) }
    } else {
        Node { key: Some(key), metadata: Metadata::of(location, &unit) }
    };
    (node, unit.dependencies)
}

fn key(layout: &Layout, location: &Location) -> Id {
    let plugins: Vec<&str> = layout.manifests.plugins_above(&location.dir).collect();
    Id::of([format!("{location:?} {plugins:?}")])
}

fn listing(tree: &Tree) -> Listing {
    let id = |entry| tree.stored_id(entry)?.as_bytes().try_into().ok();
    tree.entries().iter().map(|entry| (entry.path.clone(), id(entry), tree.is_executable(entry))).collect()
}

fn has_folder(listing: &Listing, folder: &str) -> bool {
    let start = format!("{folder}/");
    let first = listing.get(listing.partition_point(|(path, ..)| *path < start));
    folder.is_empty() || first.is_some_and(|(path, ..)| path.starts_with(&start))
}

/// The paths that are in only one of two listings, or differ in them.
fn differences<'a>(old: &'a Listing, new: &'a Listing) -> Vec<&'a str> {
    let (mut old, mut new, mut changed) = (old.as_slice(), new.as_slice(), Vec::new());
    while let ([before, old_rest @ ..], [after, new_rest @ ..]) = (old, new) {
        let order = before.0.cmp(&after.0);
        if before != after {
            changed.push(if order == Ordering::Less { before.0.as_str() } else { after.0.as_str() });
        }
        if order != Ordering::Greater {
            old = old_rest;
        }
        if order != Ordering::Less {
            new = new_rest;
        }
    }
    changed.extend(old.iter().chain(new).map(|(path, ..)| path.as_str()));
    changed
}
