//! The tree that every script language is lowered to. It keeps only what following values needs.

use compact_str::CompactString;

use crate::text::Span;

pub type SymbolId = usize;
pub type FunctionId = usize;
/// Classes are counted from 1. Outside any class, `this` belongs to class 0.
pub type ClassId = usize;

/// The code outside any function.
pub const MODULE: FunctionId = 0;

/// Each comment lists the node's children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// Stands for an optional child that is not there.
    Absent,
    /// A variable. Its id is that of its [`Symbol`].
    Name,
    /// `this` or `self`. Its id is that of its class.
    This,
    /// The same, as its base class sees it.
    Super,
    /// The name of a member or of an argument.
    Key,
    Number,
    /// `true` or `false`.
    Boolean,
    /// A value of no interest, such as a regular expression.
    Unknown,
    /// Fragments, and the expressions between them.
    Text,
    /// A string, or a part of one, without its quotation marks.
    Fragment,
    /// A fragment whose backslashes are plain.
    RawFragment,
    /// Object, key.
    Member,
    /// Object, index.
    Index,
    /// A sequence, back to front.
    Reversed,
    /// Function, arguments.
    Call,
    /// A list or map whose parts are put in its place.
    Spread,
    /// Left, right.
    Binary(Operator),
    /// Each test and its value, and then the value that is left.
    Choice,
    /// Target, value.
    Assign,
    /// Target, value, as in `+=`.
    Augment(Operator),
    /// Target, and the value that it gets for want of another.
    Default,
    /// Target, sequence, body. Its value is made of those of the body.
    Each,
    /// Items.
    List,
    /// Pairs and spreads. If it has methods, its id is that of the class that their `this` belongs to.
    Map,
    /// Key, value. Also an argument that is given by name.
    Pair,
    /// Parameters, body. Its id is that of its [`Function`].
    Function,
    /// A list of its bases, statements, and a pair for each member. Its id is that of the class.
    Class,
    /// The value, if any.
    Return,
    /// Module, the key of a member, target. Only the module must be there.
    Import,
    /// Statements that may not run. Its value is that of the last.
    Branch,
    /// Statements, or operands that leave no trace in the result.
    Block,
    /// Expressions, of which the last is the result.
    Sequence,
    /// Parts that all go into the result.
    Group,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Plus,
    /// Python's `/`, which joins paths.
    Slash,
    /// Python's `%`, which fills in a string.
    Percent,
    Xor,
    /// Any other whose result is made from both sides.
    Blend,
    /// A comparison or arithmetic, whose result holds neither side.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) first: u32,
    pub(super) count: u32,
    pub(super) id: u32,
}

impl Node {
    pub(super) const ABSENT: Self = Self { kind: NodeKind::Absent, start: 0, end: 0, first: 0, count: 0, id: 0 };

    pub fn span(&self) -> Span {
        self.start as usize..self.end as usize
    }

    pub fn id(&self) -> usize {
        self.id as usize
    }
}

/// One variable. Two of the same name in different scopes are two symbols.
#[derive(Clone, Default)]
pub struct Symbol {
    pub name: CompactString,
    /// The function whose local it is.
    pub owner: FunctionId,
    /// Whether the file binds it anywhere.
    pub is_declared: bool,
    /// The function that it stands for from the start of its scope.
    pub hoisted: Option<FunctionId>,
}

pub struct Function {
    /// What it is declared as or assigned to. Empty if it is neither.
    pub name: CompactString,
    pub parent: FunctionId,
    pub node: Node,
}

pub struct Tree<'a> {
    pub code: &'a str,
    /// Each node's children stand together.
    pub(super) nodes: Vec<Node>,
    /// Keys that are not spelled in the code as they are meant.
    pub(super) keys: Vec<CompactString>,
    pub symbols: Vec<Symbol>,
    pub functions: Vec<Function>,
    pub classes: usize,
}

impl Tree<'_> {
    pub fn root(&self) -> &Node {
        &self.functions[MODULE].node
    }

    /// All nodes below the root, in no particular order.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn children(&self, node: &Node) -> &[Node] {
        &self.nodes[node.first as usize..][..node.count as usize]
    }

    /// The child at `index`, which is [`NodeKind::Absent`] if there is none.
    pub fn child(&self, node: &Node, index: usize) -> &Node {
        self.children(node).get(index).unwrap_or(&Node::ABSENT)
    }

    /// What a name or a key is called, and how anything else is written.
    pub fn text(&self, node: &Node) -> &str {
        match node.kind {
            NodeKind::Name => &self.symbols[node.id()].name,
            NodeKind::Key if node.id > 0 => &self.keys[node.id() - 1],
            _ => self.code.get(node.span()).unwrap_or_default(),
        }
    }
}
