//! Which units depend on which paths, for a whole tree.
//!
//! Loading a unit notes each path outside it whose state mattered, failed look-ups and the folders of globs included.
//! The graph is the reverse index of those, so it says which units a change can affect without reading any file.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Layout, Location, Metadata, Sources, Unit, room};
use crate::cache::Cache;
use crate::finding::Id;
use crate::source::{EntryKind, Tree};
use crate::text::paths;

const KIND: &str = "graph";

/// A unit's place among its layout's locations.
pub type UnitId = usize;

#[derive(Default, Serialize, Deserialize)]
pub struct Graph {
    /// The tree that it is true of: each path, with an id of what is there.
    listing: Vec<(String, Id)>,
    roles: Roles,
    /// One for each unit.
    nodes: Vec<Node>,
    /// Each path that some unit depends on, once, in lower case and in order, with those units.
    dependents: Vec<(String, Vec<UnitId>)>,
}

#[derive(Serialize, Deserialize)]
struct Node {
    /// Of all that the layout says of the unit. `None` if a file could not be read, so that it is linked again.
    key: Option<Id>,
    metadata: Metadata,
}

/// The folders that are skills, and the files that are entries of other units. A reference leads into neither.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Roles(BTreeSet<(String, bool)>);

impl Roles {
    pub fn of(layout: &Layout) -> Self {
        let skills = layout.skills().map(|skill| (skill.dir.clone(), skill.fixture));
        Self(skills.chain(layout.entries().map(|path| (path.to_owned(), false))).collect())
    }
}

/// The paths at which two trees differ, in lower case, since a file can stand in for one whose name differs only so.
pub struct ChangedPaths(BTreeSet<String>);

impl ChangedPaths {
    /// A path whose role differs has changed too, whatever its content.
    pub fn new<'a>(paths: impl Iterator<Item = &'a str>, before: &'a Roles, after: &'a Roles) -> Self {
        let recast = before.0.symmetric_difference(&after.0).map(|(path, _)| path.as_str());
        Self(paths.chain(recast).map(str::to_lowercase).collect())
    }

    /// Whether anything changed at, under or on the way to `path`.
    pub fn touch(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        let mut from_here = self.0.range(path.clone()..).take_while(|changed| changed.starts_with(&path));
        from_here.any(|changed| paths::within(&path, changed))
            || paths::ancestors(&path).any(|above| self.0.contains(above))
    }
}

impl Graph {
    /// The graph of a commit. Only the units that differ from the last commit in `cache` are loaded.
    pub fn of(sources: Sources<'_>, cache: &Cache) -> Self {
        let stored = cache.read(KIND).and_then(|bytes| postcard::from_bytes::<Self>(&bytes).ok());
        let mut graph = stored.unwrap_or_default();
        if graph.update(sources)
            && let Ok(bytes) = postcard::to_stdvec(&graph)
        {
            cache.write(KIND, &[&bytes]);
        }
        graph
    }

    pub fn metadata(&self) -> impl Iterator<Item = &Metadata> {
        self.nodes.iter().map(|node| &node.metadata)
    }

    /// The units that depend on anything at, under or above a changed path.
    pub fn affected(&self, changed: &ChangedPaths) -> BTreeSet<UnitId> {
        let mut units = BTreeSet::new();
        for path in &changed.0 {
            for above in paths::ancestors(path) {
                units.extend(self.from(above).first().filter(|(known, _)| known == above).into_iter().flat_map(ids));
            }
            let folder = if path.is_empty() { String::new() } else { format!("{path}/") };
            units.extend(self.from(&folder).iter().take_while(|(known, _)| known.starts_with(&folder)).flat_map(ids));
        }
        units
    }

    fn from(&self, path: &str) -> &[(String, Vec<UnitId>)] {
        &self.dependents[self.dependents.partition_point(|(known, _)| known.as_str() < path)..]
    }

    /// Makes it true of another tree. Gives whether anything was different.
    fn update(&mut self, sources: Sources<'_>) -> bool {
        let (listing, roles) = (listing(sources.tree), Roles::of(sources.layout));
        let keys: Vec<Id> = sources.layout.locations.iter().map(|location| key(sources.layout, location)).collect();
        let changed = ChangedPaths::new(differences(&self.listing, &listing).into_iter(), &self.roles, &roles);
        if changed.0.is_empty() && self.nodes.iter().map(|node| node.key).eq(keys.iter().copied().map(Some)) {
            return false;
        }
        let stale = self.affected(&changed);
        let old_nodes = std::mem::take(&mut self.nodes).into_iter().enumerate();
        let mut reusable: BTreeMap<Id, (UnitId, Node)> =
            old_nodes.filter(|(id, _)| !stale.contains(id)).filter_map(|old| Some((old.1.key?, old))).collect();
        let unlinked: Vec<UnitId> = (0..keys.len()).filter(|&id| !reusable.contains_key(&keys[id])).collect();
        let mut linked = room::for_each(&unlinked, |&id, room| {
            let location = &sources.layout.locations[id];
            Ok(link(sources.tree, location, keys[id], &Unit::load(sources, location, room)?))
        })
        .into_iter();

        let mut new_ids: BTreeMap<UnitId, UnitId> = BTreeMap::new();
        let mut dependents: BTreeMap<String, Vec<UnitId>> = BTreeMap::new();
        for (id, key) in keys.iter().enumerate() {
            if let Some((old_id, node)) = reusable.remove(key) {
                new_ids.insert(old_id, id);
                self.nodes.push(node);
            } else if let Some((node, paths)) = linked.next() {
                self.nodes.push(node);
                for path in paths {
                    dependents.entry(path).or_default().push(id);
                }
            }
        }
        for (path, old_ids) in std::mem::take(&mut self.dependents) {
            let mut kept = old_ids.iter().filter_map(|old_id| new_ids.get(old_id)).peekable();
            if kept.peek().is_some() {
                dependents.entry(path).or_default().extend(kept);
            }
        }
        (self.listing, self.roles, self.dependents) = (listing, roles, dependents.into_iter().collect());
        true
    }
}

fn ids((_, units): &(String, Vec<UnitId>)) -> &[UnitId] {
    units
}

/// A unit's node, and the paths that it depends on.
fn link(tree: &Tree, location: &Location, key: Id, unit: &Unit) -> (Node, BTreeSet<String>) {
    let paths = unit.dependencies(location).map(str::to_lowercase).collect();
    let node = if unit.had_read_error {
        Node { key: None, metadata: Metadata::read(tree, location) }
    } else {
        Node { key: Some(key), metadata: Metadata::of(location, unit) }
    };
    (node, paths)
}

fn key(layout: &Layout, location: &Location) -> Id {
    let plugins: Vec<&str> = layout.manifests.plugins_above(&location.dir).collect();
    Id::of([format!("{location:?} {plugins:?}")])
}

fn listing(tree: &Tree) -> Vec<(String, Id)> {
    let state = |entry| tree.content_id(entry).map(|id| id.as_bytes().to_vec()).unwrap_or_default();
    let entries = tree.entries().iter();
    entries.map(|entry| (entry.path.clone(), Id::of([state(entry), vec![kind_tag(&entry.kind)]]))).collect()
}

fn kind_tag(kind: &EntryKind) -> u8 {
    match kind {
        EntryKind::File => 0,
        EntryKind::Link(_) => 1,
        _ => 2,
    }
}

/// The paths that are in only one of two sorted listings, or differ in them.
fn differences<'a>(mut old: &'a [(String, Id)], mut new: &'a [(String, Id)]) -> Vec<&'a str> {
    let mut changed = Vec::new();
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
    changed.extend(old.iter().chain(new).map(|(path, _)| path.as_str()));
    changed
}
