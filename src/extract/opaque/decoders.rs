//! Tells which of a script's functions turn numbers or scrambled text into text, and depend on nothing else.

use super::kinds::{Kind, library_kind};
use super::makings::Makings;
use crate::limits;
use crate::syntax::script::{FunctionId, Node, NodeKind, Operator};

impl Makings<'_> {
    /// The kind of one of the script's own functions.
    pub fn kind(&mut self, function: FunctionId, level: usize) -> Kind {
        if let Some(known) = self.functions.get(&function) {
            return *known;
        }
        if level > limits::EXPRESSION_LEVELS {
            return Kind::Other;
        }
        self.functions.insert(function, Kind::Pure);
        let tree = self.tree;
        let (mut found, mut pending) = (Kind::Pure, vec![tree.child(&tree.functions[function].node, 1)]);
        while let Some(node) = pending.pop().filter(|_| found != Kind::Other) {
            found = found.max(match node.kind {
                NodeKind::Binary(Operator::Xor) | NodeKind::Augment(Operator::Xor) | NodeKind::Reversed => {
                    Kind::Decoder
                }
                NodeKind::Call => called(self, node, level),
                NodeKind::This => Kind::Other,
                NodeKind::Member if is_input(self, node) => Kind::Other,
                NodeKind::Function => self.kind(node.id(), level + 1),
                _ => Kind::Pure,
            });
            if node.kind != NodeKind::Function {
                pending.extend(tree.children(node));
            }
        }
        self.functions.insert(function, found);
        found
    }
}

fn called<'t>(makings: &mut Makings<'t>, call: &'t Node, level: usize) -> Kind {
    match makings.function(makings.tree.child(call, 0)) {
        Some(function) => makings.kind(function, level + 1),
        None => library_kind(makings.tree, call),
    }
}

/// `process.argv`, `os.environ` and the like.
fn is_input(makings: &Makings<'_>, member: &Node) -> bool {
    let holder = makings.tree.child(member, 0);
    holder.kind == NodeKind::Name
        && makings.is_foreign(holder)
        && matches!(makings.tree.text(holder), "process" | "os" | "sys" | "window" | "location" | "Deno")
}
