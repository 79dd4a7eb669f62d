//! An audit that is kept up as its tree changes. Only the units that a change affects are audited again.

use std::collections::BTreeMap;

use super::{Detail, Outcome, Past, Selection, Tokens, Workspace, contents_of};
use crate::cache::Cache;
use crate::finding::Finding;
use crate::policy::{CONFIG_PATH, Config, Policy};
use crate::registry::Locks;
use crate::source::Tree;
use crate::text::paths;
use crate::unit::{ChangedPaths, Contents, Graph, Layout, Location, Sources, Unit, manifest, room};

/// Where the differences between one tree and the next can be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edited {
    /// Only in what is listed.
    Listing,
    /// Also in what git ignores, which no listing shows.
    Disk,
}

pub struct Live {
    tree: Tree,
    layout: Layout,
    contents: Contents,
    graph: Graph,
    /// By each unit's `dir`, with no decision applied.
    findings: BTreeMap<String, Vec<Finding>>,
}

impl Live {
    /// For the folders that `tree` lists. Nothing is audited yet.
    pub fn new(tree: &Tree) -> Self {
        Self {
            tree: Tree::default(),
            layout: Layout::default(),
            contents: contents_of(tree),
            graph: Graph::default(),
            findings: BTreeMap::new(),
        }
    }

    /// The tree that was last audited.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Whether any unit looks at `path`.
    pub fn reaches(&self, path: &str) -> bool {
        self.graph.reaches(path)
    }

    /// Takes `tree` in the place of the last, and gives the findings of a full audit of it.
    pub fn audit(&mut self, tree: Tree, edited: Edited, policy: &Policy, selection: &Selection) -> Outcome {
        let (config, is_first) = (&policy.config, self.findings.is_empty());
        let workspace = Workspace::new(&tree, Layout::find(&tree, config), config, &self.contents, Detail::Findings);
        let chosen = selection.of(&workspace.layout);
        let audit_unit = |location: &Location, unit: &Unit| {
            let is_chosen = chosen.units.contains(location.dir.as_str());
            let audited = is_chosen.then(|| workspace.audit(location, unit, Past::default(), |_| ()).1);
            (location.dir.clone(), audited.map(|audited| audited.findings).unwrap_or_default())
        };
        let stale = self.beyond_the_graph(&workspace, edited);
        let sources = Sources { is_compared: true, ..workspace.sources() };
        self.findings.extend(self.graph.follow(sources, stale, audit_unit));
        self.findings.retain(|dir, _| workspace.layout.location(dir).is_some());

        let members = workspace.members(&Vec::from_iter(self.graph.metadata()));
        let mut outcome = workspace.audit_library(members, &[], &chosen);
        outcome.findings.extend(self.findings.values().flatten().cloned());
        if is_first {
            self.contents.save();
        }
        self.layout = workspace.layout;
        self.tree = tree;
        outcome.decided(policy, selection)
    }

    /// The graph knows what loading a unit looks at. Its rules also see the config, the locks and the manifests, so a
    /// change to one of those counts as a change to the whole folder that it governs.
    fn beyond_the_graph(&self, next: &Workspace<'_>, edited: Edited) -> ChangedPaths {
        let mut stale = ChangedPaths::default();
        if next.layout.clients != self.layout.clients || next.tree.owner != self.tree.owner {
            stale.add("", |_| true);
        }
        for path in next.tree.changes(&self.tree) {
            if path == CONFIG_PATH || Locks::is_lock(path) || manifest::as_marketplace(path).is_some() {
                stale.add("", |_| true);
            } else if manifest::is_manifest(path) || paths::name(path) == "plugin.json" {
                stale.add(next.layout.manifests.plugin_of(path).unwrap_or_default(), |_| true);
            }
        }
        for path in next.tree.ignored().chain(self.tree.ignored()).filter(|_| edited == Edited::Disk) {
            stale.add_unlisted(path, |folder| next.tree.is_folder(folder) && self.tree.is_folder(folder));
        }
        stale
    }

    /// What the unit at `location` costs.
    pub fn tokens(&self, location: &Location, config: &Config) -> Tokens {
        let workspace = Workspace::new(&self.tree, self.layout.clone(), config, &self.contents, Detail::NoFindings);
        let unit = room::alone(|room| workspace.load(location, room));
        workspace.audit(location, &unit, Past::default(), Tokens::of).2
    }
}

/// The graph of `tree`, which is also left in `cache` for the next comparison.
pub fn link(tree: &Tree, config: &Config, cache: Option<&Cache>) -> Graph {
    let contents = Contents::new(cache.cloned());
    let workspace = Workspace::to_compare(tree, config, &contents);
    let Some(cache) = cache else {
        let mut graph = Graph::default();
        graph.follow(workspace.sources(), ChangedPaths::default(), |_, _| ());
        return graph;
    };
    let graph = Graph::of(workspace.sources(), cache);
    contents.save();
    graph
}
