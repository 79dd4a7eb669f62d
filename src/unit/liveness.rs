//! Walks a unit's references, to mark which of its files are live and which run unasked.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::File;
use super::load::Loader;
use crate::facts::{Act, Trigger};
use crate::finding::Liveness;
use crate::syntax::Format;

/// A place in a file that leads to other files.
pub struct Edge {
    pub at: usize,
    /// Shared, since a thousand files can each name a thousand.
    pub to: Rc<[String]>,
    pub liveness: Liveness,
}

/// `edges` has those that leave each of the unit's files.
pub fn mark(loader: &mut Loader<'_>, edges: &[Vec<Edge>]) {
    mark_reached(loader, edges);
    mark_unasked(loader, edges);
}

fn mark_reached(loader: &mut Loader<'_>, edges: &[Vec<Edge>]) {
    let mut liveness: FxHashMap<String, Liveness> = FxHashMap::default();
    let roots = Edge { at: 0, to: loader.roots.as_slice().into(), liveness: Liveness::Live };
    let (mut pending, mut seen) = (vec![&roots], FxHashSet::default());
    while let Some(edge) = pending.pop() {
        if !seen.insert((Rc::as_ptr(&edge.to), edge.liveness)) {
            continue;
        }
        let twins = edge.to.iter().flat_map(|path| loader.tree.in_other_case(path)).map(|entry| &entry.path);
        for path in edge.to.iter().chain(twins) {
            if let Some(known) = liveness.get_mut(path) {
                *known = edge.liveness.max(*known);
                continue;
            }
            liveness.insert(path.clone(), edge.liveness);
            if let Some(index) = loader.index_of(path) {
                loader.unit.files[index].reached = true;
                pending.extend(&edges[index]);
            }
        }
    }
    loader.unit.liveness = liveness;
}

/// A script runs unasked if a hook or the like names it, or a script that does runs it.
fn mark_unasked(loader: &mut Loader<'_>, edges: &[Vec<Edge>]) {
    let mut pending: Vec<(&Edge, Trigger)> = Vec::new();
    for (file, edges) in loader.unit.files.iter().zip(edges) {
        pending.extend(started_unasked(file, edges));
    }
    let mut seen = FxHashSet::default();
    while let Some((edge, trigger)) = pending.pop() {
        if !seen.insert(Rc::as_ptr(&edge.to)) {
            continue;
        }
        for path in edge.to.iter() {
            let Some(index) = loader.index_of(path) else { continue };
            let file = &mut loader.unit.files[index];
            if file.is_script() && file.unasked.replace(trigger).is_none() {
                pending.extend(edges[index].iter().map(|edge| (edge, trigger)));
            }
        }
    }
}

/// The edges by which `file` starts something unasked: all that it runs if it runs so itself, or else its hooks'.
fn started_unasked<'a>(file: &File, edges: &'a [Edge]) -> Vec<(&'a Edge, Trigger)> {
    if let Some(trigger) = file.unasked {
        return edges.iter().filter(|edge| edge.liveness == Liveness::Live).map(|edge| (edge, trigger)).collect();
    }
    if edges.is_empty() || file.readings().all(|content| matches!(content.format, Format::Code(_))) {
        return Vec::new();
    }
    let triggers: Vec<_> = file.facts().iter().filter(|fact| matches!(fact.act, Act::Trigger { .. })).collect();
    let trigger_of = |edge: &Edge| triggers.iter().find(|fact| fact.span.contains(&edge.at))?.context.unasked;
    let definite = edges.iter().filter(|edge| edge.liveness == Liveness::Live || edge.to.len() == 1);
    definite.filter_map(|edge| Some((edge, trigger_of(edge)?))).collect()
}
