//! Sorts functions by whether they decode, only rearrange what they are given, or may look at the world.

use crate::catalog::library::words::PURE;
use crate::catalog::library::{self, Conversion, Encoding, Function};
use crate::syntax::script::{Node, NodeKind, Tree};

/// A function's kind is the greatest of those of what it holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// What it gives is made of what it is given.
    Pure,
    Decoder,
    /// It may look at the world.
    Other,
}

/// The name of the function or the method that `callee` is.
pub fn last_name<'t>(tree: &'t Tree<'t>, callee: &Node) -> &'t str {
    let name = if matches!(callee.kind, NodeKind::Member | NodeKind::Index) { tree.child(callee, 1) } else { callee };
    if matches!(name.kind, NodeKind::Name | NodeKind::Key | NodeKind::Fragment) { tree.text(name) } else { "" }
}

/// The kind of the library function that `call` calls, going by its last name.
pub fn library_kind(tree: &Tree<'_>, call: &Node) -> Kind {
    let name = last_name(tree, tree.child(call, 0));
    let is_text = |index: usize| matches!(tree.child(call, index).kind, NodeKind::Fragment | NodeKind::Absent);
    let names_encoding = |index: usize| {
        let encoding = tree.text(tree.child(call, index));
        ["base64", "hex", "rot"].iter().any(|start| encoding.starts_with(start))
    };
    let mut kind = if PURE.contains(&name) { Kind::Pure } else { Kind::Other };
    for function in library::lookup(name) {
        match function {
            Function::Convert(Conversion::Decode(Encoding::Percent)) => kind = Kind::Pure,
            Function::Convert(Conversion::Decode(_) | Conversion::Reverse) => return Kind::Decoder,
            Function::Convert(Conversion::DecodeAs) if names_encoding(2) => return Kind::Decoder,
            Function::Convert(Conversion::CharacterCodes) if !is_text(1) => return Kind::Decoder,
            Function::Convert(Conversion::Test | Conversion::Path) => {}
            Function::Convert(_) => kind = Kind::Pure,
            _ => {}
        }
    }
    if name == "translate" { Kind::Decoder } else { kind }
}
