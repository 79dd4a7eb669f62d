//! Opaque Python, JavaScript and TypeScript.

use super::makings::{Making, Makings};
use super::{Place, record};
use crate::extract::scan::Scan;
use crate::facts::Obscured;
use crate::syntax::script::{Node, NodeKind, Tree};

/// An expression that names what a library function loads, runs, opens or calls.
pub struct Naming<'t> {
    pub node: &'t Node,
    pub what: Obscured,
}

/// `namings` come from the evaluator, which knows what each call calls.
pub fn measure<'t>(scan: &mut Scan, tree: &'t Tree<'t>, mut namings: Vec<Naming<'t>>) {
    let (mut makings, mut calls) = (Makings::new(tree), 0);
    for call in tree.nodes().iter().filter(|node| node.kind == NodeKind::Call) {
        calls += 1;
        let callee = tree.child(call, 0);
        let callee = if callee.kind == NodeKind::Name { makings.sole_value(callee).unwrap_or(callee) } else { callee };
        if callee.kind == NodeKind::Index {
            namings.push(Naming { node: tree.child(callee, 1), what: Obscured::Callee });
        }
    }
    namings.sort_by_key(|naming| naming.node.span().start);
    namings.dedup_by_key(|naming| naming.node.span());
    let mut places = Vec::new();
    for Naming { node, what } in namings {
        let is_name = matches!(what, Obscured::Module | Obscured::Callee);
        match makings.of(node, 0) {
            Some(Making::Computed) => places.push(Place { span: node.span(), what, is_computed: true }),
            Some(Making::LookedUp) => places.push(Place { span: node.span(), what, is_computed: false }),
            // Commands, paths and addresses are pieced together all the time.
            Some(Making::Pieced) if is_name => places.push(Place { span: node.span(), what, is_computed: false }),
            _ => {}
        }
    }
    record(scan, places, calls);
}
