//! Walks a unit's references, to mark which of its files are live, which run unasked and which are only described.

use std::cell::LazyCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::File;
use super::load::Loader;
use crate::extract::prose::{self, Framing};
use crate::facts::{Act, Trigger};
use crate::finding::Liveness;
use crate::syntax::Format;
use crate::syntax::markdown::BlockKind;

/// A place in a file that leads to other files.
pub struct Edge {
    pub at: usize,
    /// Shared, since a thousand files can each name a thousand.
    pub to: Rc<[String]>,
    pub liveness: Liveness,
    /// What it leads to is to be run or followed, and not only read.
    pub is_obeyed: bool,
}

/// `edges` has those that leave each of the unit's files.
pub fn mark(loader: &mut Loader<'_>, edges: &[Vec<Edge>]) {
    mark_reached(loader, edges);
    mark_unasked(loader, edges);
    mark_described(loader, edges);
}

fn mark_reached(loader: &mut Loader<'_>, edges: &[Vec<Edge>]) {
    let mut liveness: FxHashMap<String, Liveness> = FxHashMap::default();
    let roots = Edge { at: 0, to: loader.roots.as_slice().into(), liveness: Liveness::Live, is_obeyed: true };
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

/// To read a document is not to do all that it tells of. Its orders still count, since an agent may take them up.
fn mark_described(loader: &mut Loader<'_>, edges: &[Vec<Edge>]) {
    let files = &loader.unit.files;
    if !files.iter().any(is_outside_document) {
        return;
    }
    // For each file that the unit's own words lead to, whether all of it is to be acted on.
    let mut in_full: Vec<_> = files.iter().map(|file| (file.ships() || file.instructs).then_some(true)).collect();
    let mut pending: Vec<usize> = (0..files.len()).filter(|&index| in_full[index].is_some()).collect();
    let mut seen = FxHashSet::default();
    while let Some(from) = pending.pop() {
        // What a file from outside only names, it does not bring in.
        for edge in edges[from].iter().filter(|edge| files[from].ships() || edge.liveness == Liveness::Live) {
            let framing = LazyCell::new(|| framing_at(&files[from], edge.at));
            let open = || edge.to.iter().filter_map(|path| loader.index_of(path));
            if seen.contains(&Rc::as_ptr(&edge.to)) || open().all(|index| in_full[index] == Some(true)) {
                seen.insert(Rc::as_ptr(&edge.to));
            } else if in_full[from] == Some(true) || !framing.is_remark {
                for index in open() {
                    let is_followed = || in_full[from] == Some(true) && (edge.is_obeyed || framing.follows);
                    let found = Some(!is_outside_document(&files[index]) || is_followed());
                    if in_full[index] < found {
                        in_full[index] = found;
                        pending.push(index);
                    }
                }
            }
        }
    }
    for (file, in_full) in loader.unit.files.iter_mut().zip(in_full) {
        file.is_only_described = in_full.is_none();
    }
}

fn is_outside_document(file: &File) -> bool {
    file.format == Format::Markdown && !file.ships() && !file.instructs && !file.is_script()
}

fn framing_at(file: &File, offset: usize) -> Framing {
    let block = file.document.as_ref().and_then(|document| document.block_at(offset));
    let prose = block.filter(|block| !matches!(block.kind, BlockKind::Fence(_)));
    prose.map(|block| prose::framing(file.source(), &block.span, &block.codes, offset)).unwrap_or_default()
}
