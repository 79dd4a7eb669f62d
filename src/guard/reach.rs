//! Tells the paths that bear on an audit from the ordinary files of a project, without listing it.
//!
//! A hook's script or an imported page can be anywhere, so the project's graph is asked. It is kept in the cache, and
//! is trusted for a short while after it was last linked.

use std::collections::BTreeMap;
use std::path::Path;

use super::Host;
use crate::audit;
use crate::cache::Cache;
use crate::limits;
use crate::machine::project::Project;
use crate::unit::Graph;

/// In the cache: when the graph was last known to be true of the disk.
const LINKED_AT: &str = "linked";

pub struct Reach<'a> {
    host: Host<'a>,
    graphs: BTreeMap<Project, Option<Graph>>,
}

impl<'a> Reach<'a> {
    pub fn new(host: Host<'a>) -> Self {
        Self { host, graphs: BTreeMap::new() }
    }

    /// A path that a command merely names is not worth linking a project for.
    pub fn minds(&mut self, project: &Project, path: &Path, is_written: bool) -> bool {
        if path == project.root {
            return false;
        }
        if project.is_agent_path(path) {
            return is_written || path.exists() || path.extension().is_some();
        }
        let Some(inner) = project.inside(path).filter(|_| project.is_whole() && (is_written || path.exists())) else {
            return false;
        };
        let graph = self.graphs.entry(project.clone()).or_insert_with(|| {
            let cache = cache_of(project);
            let stored = cache.as_ref().filter(|cache| !is_written || is_fresh(cache)).and_then(Graph::stored);
            stored.or_else(|| is_written.then(|| link(project, self.host)).flatten())
        });
        graph.as_ref().is_some_and(|graph| graph.reaches(&inner))
    }
}

pub fn cache_of(project: &Project) -> Option<Cache> {
    Cache::of(&[project.folder()])
}

fn is_fresh(cache: &Cache) -> bool {
    let linked = cache.read(LINKED_AT).and_then(|bytes| Some(i64::from_le_bytes(bytes.try_into().ok()?)));
    let age = linked.map(|then| jiff::Timestamp::now().as_second() - then);
    age.is_some_and(|age| (0..limits::GUARD_GRAPH_SECONDS).contains(&age))
}

/// To be called once a unit has changed.
pub fn distrust(cache: &Cache) {
    if is_fresh(cache) {
        cache.write(LINKED_AT, &[]);
    }
}

/// `None` for a plain folder with no agent file at its top, which may be a vast one of downloads.
pub fn link(project: &Project, host: Host<'_>) -> Option<Graph> {
    let mut top = project.root.read_dir().into_iter().flatten().flatten();
    if !project.is_whole() || !project.is_repository && !top.any(|entry| project.is_agent_path(&entry.path())) {
        return None;
    }
    let (tree, cache) = (project.tree(std::iter::empty()).ok()?, cache_of(project));
    let policy = audit::read_policy(&tree, host.org).unwrap_or_default();
    let graph = audit::link(&tree, &policy.config, cache.as_ref());
    if let Some(cache) = &cache {
        cache.write(LINKED_AT, &[&jiff::Timestamp::now().as_second().to_le_bytes()]);
    }
    Some(graph)
}
