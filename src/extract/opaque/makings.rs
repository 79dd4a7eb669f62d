//! Works out whether an expression is a constant, and how that constant is made.

use rustc_hash::FxHashMap;

use super::kinds::{self, Kind};
use crate::limits;
use crate::syntax::encoded;
use crate::syntax::script::{FunctionId, Node, NodeKind, Operator, SymbolId, Tree};

/// From the plainest to the best hidden.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Making {
    Written,
    /// It is some item of a table, as in a loop over names.
    Chosen,
    /// Words are glued from pieces.
    Pieced,
    /// It is known by a number.
    LookedUp,
    Computed,
}

pub struct Makings<'t> {
    pub tree: &'t Tree<'t>,
    /// Whatever is assigned or added to each variable, in the order of the symbols. `None` for a parameter.
    values: Vec<(SymbolId, Option<&'t Node>)>,
    variables: FxHashMap<SymbolId, Option<Making>>,
    pub functions: FxHashMap<FunctionId, Kind>,
}

impl<'t> Makings<'t> {
    pub fn new(tree: &'t Tree<'t>) -> Self {
        let mut values = Vec::new();
        let mut bind = |target: &'t Node, value: Option<&'t Node>| {
            let parts =
                if target.kind == NodeKind::List { tree.children(target) } else { std::slice::from_ref(target) };
            let is_wrapped = |part: &Node| matches!(part.kind, NodeKind::Default | NodeKind::Spread);
            let names = parts.iter().map(|part| if is_wrapped(part) { tree.child(part, 0) } else { part });
            values.extend(names.filter(|name| name.kind == NodeKind::Name).map(|name| (name.id(), value)));
        };
        for node in tree.nodes() {
            match node.kind {
                NodeKind::Assign | NodeKind::Each | NodeKind::Augment(_) => {
                    bind(tree.child(node, 0), Some(tree.child(node, 1)))
                }
                NodeKind::Call if is_append(tree, tree.child(node, 0)) => {
                    bind(tree.child(tree.child(node, 0), 0), Some(tree.child(node, 1)))
                }
                _ => {}
            }
        }
        for function in &tree.functions[1..] {
            bind(tree.child(&function.node, 0), None);
        }
        values.sort_unstable_by_key(|(symbol, value)| (*symbol, value.map(|value| value.span().start)));
        Self { tree, values, variables: FxHashMap::default(), functions: FxHashMap::default() }
    }

    fn values_of(&self, name: &Node) -> std::ops::Range<usize> {
        let first = self.values.partition_point(|(symbol, _)| *symbol < name.id());
        first..self.values.partition_point(|(symbol, _)| *symbol <= name.id())
    }

    /// The value of a variable that is set just once.
    pub fn sole_value(&self, name: &Node) -> Option<&'t Node> {
        match self.values[self.values_of(name)] {
            [(_, value)] => value,
            _ => None,
        }
    }

    /// The script's own function that `callee` is, under any alias.
    pub fn function(&self, mut callee: &'t Node) -> Option<FunctionId> {
        for _ in 0..limits::EXPRESSION_LEVELS {
            match callee.kind {
                NodeKind::Function => return Some(callee.id()),
                NodeKind::Name => match self.tree.symbols[callee.id()].hoisted {
                    Some(function) => return Some(function),
                    None => callee = self.sole_value(callee)?,
                },
                _ => break,
            }
        }
        None
    }

    /// Whether a name means a builtin or a module, and nothing that the script makes.
    pub fn is_foreign(&self, name: &Node) -> bool {
        self.tree.symbols[name.id()].hoisted.is_none() && self.values_of(name).is_empty()
    }

    /// `None` if it may depend on any input.
    pub fn of(&mut self, node: &'t Node, level: usize) -> Option<Making> {
        let (tree, level) = (self.tree, level + 1);
        match node.kind {
            _ if level > limits::EXPRESSION_LEVELS => None,
            NodeKind::Fragment if tree.text(node).contains('\\') && encoded::unescape(tree.text(node)).1 => {
                Some(Making::Computed)
            }
            NodeKind::Name => self.variable(node, level),
            NodeKind::This | NodeKind::Super | NodeKind::Class => None,
            NodeKind::Function if self.kind(node.id(), level) == Kind::Decoder => Some(Making::Computed),
            NodeKind::Function => Some(Making::Written),
            NodeKind::Call => self.call(node, level),
            NodeKind::Reversed => self.all(tree.children(node), level).map(|_| Making::Computed),
            NodeKind::Index => self.index(node, level),
            NodeKind::Binary(Operator::Plus) => self.sum(node, level),
            _ => self.all(tree.children(node), level),
        }
    }

    fn all(&mut self, nodes: &'t [Node], level: usize) -> Option<Making> {
        nodes.iter().try_fold(Making::Written, |most, node| Some(most.max(self.of(node, level)?)))
    }

    fn variable(&mut self, name: &Node, level: usize) -> Option<Making> {
        if let Some(known) = self.variables.get(&name.id()) {
            return *known;
        }
        // As far as it is made from itself, it adds nothing.
        self.variables.insert(name.id(), Some(Making::Written));
        let mut values = self.values_of(name);
        let start = (!values.is_empty()).then_some(Making::Written);
        let making = start
            .and_then(|start| values.try_fold(start, |most, at| Some(most.max(self.of(self.values[at].1?, level)?))));
        self.variables.insert(name.id(), making);
        making
    }

    fn index(&mut self, node: &'t Node, level: usize) -> Option<Making> {
        let (table, index) = (self.tree.child(node, 0), self.tree.child(node, 1));
        let least = match index.kind {
            NodeKind::Number | NodeKind::Binary(_) if !self.has_variable(index, level) => Making::LookedUp,
            NodeKind::Fragment | NodeKind::RawFragment => Making::Written,
            _ => Making::Chosen,
        };
        // Arithmetic on the index is no piecing together of words.
        let by_index = self.of(index, level).map(|making| if making == Making::Computed { making } else { least })?;
        Some(self.of(table, level)?.max(by_index))
    }

    fn has_variable(&self, node: &Node, level: usize) -> bool {
        let mut children = self.tree.children(node).iter();
        node.kind == NodeKind::Name
            || level > limits::EXPRESSION_LEVELS
            || children.any(|child| self.has_variable(child, level + 1))
    }

    /// A sum of several items of tables spells something letter by letter.
    fn sum(&mut self, mut node: &'t Node, level: usize) -> Option<Making> {
        let (mut most, mut looked_up, mut is_words) = (Making::Written, 0, true);
        loop {
            let is_last = node.kind != NodeKind::Binary(Operator::Plus);
            let operand = if is_last { node } else { self.tree.child(node, 1) };
            let making = self.of(operand, level)?;
            (most, looked_up) = (most.max(making), looked_up + usize::from(making == Making::LookedUp));
            is_words &= self.is_piece_of_word(operand);
            if is_last {
                break;
            }
            node = self.tree.child(node, 0);
        }
        Some(if looked_up > 2 {
            Making::Computed
        } else if is_words {
            most.max(Making::Pieced)
        } else {
            most
        })
    }

    fn is_piece_of_word(&self, node: &'t Node) -> bool {
        let node = if node.kind == NodeKind::Name { self.sole_value(node).unwrap_or(node) } else { node };
        node.kind == NodeKind::Fragment && self.tree.text(node).chars().all(|c| c.is_alphanumeric() || c == '_')
    }

    fn call(&mut self, node: &'t Node, level: usize) -> Option<Making> {
        let tree = self.tree;
        let (callee, args) = tree.children(node).split_first()?;
        let given = self.all(args, level)?;
        let is_by_number = !args.is_empty() && args.iter().any(|arg| self.is_number(arg));
        if let Some(function) = self.function(callee) {
            return match self.kind(function, level) {
                Kind::Decoder => Some(Making::Computed),
                _ => is_by_number.then_some(given.max(Making::LookedUp)),
            };
        }
        let receiver = (callee.kind == NodeKind::Member).then(|| self.of(tree.child(callee, 0), level)).flatten();
        let is_on_input = callee.kind == NodeKind::Member && receiver.is_none() && args.is_empty();
        match kinds::library_kind(tree, node) {
            Kind::Decoder if !is_on_input => Some(Making::Computed),
            Kind::Pure if receiver.is_some() || callee.kind == NodeKind::Name => {
                let most = given.max(receiver.unwrap_or(Making::Written));
                let spells = kinds::last_name(tree, callee) == "join" && self.has_chosen_letters(node, most);
                Some(if spells { Making::Computed } else { most })
            }
            // A decoder of another file, or one that is kept in an object.
            Kind::Other if is_by_number && args.len() <= 2 => Some(given.max(Making::LookedUp)),
            _ => None,
        }
    }

    /// Whether a `join` of items that come from a table puts nothing between them.
    fn has_chosen_letters(&self, join: &Node, items: Making) -> bool {
        let glues = [self.tree.child(self.tree.child(join, 0), 0), self.tree.child(join, 1)];
        matches!(items, Making::Chosen | Making::LookedUp)
            && glues.iter().any(|glue| glue.kind == NodeKind::Fragment && glue.span().is_empty())
    }

    fn is_number(&self, node: &Node) -> bool {
        let is_arithmetic = matches!(node.kind, NodeKind::Binary(_) | NodeKind::Block);
        node.kind == NodeKind::Number
            || is_arithmetic && self.tree.children(node).iter().any(|part| part.kind == NodeKind::Number)
    }
}

fn is_append(tree: &Tree<'_>, callee: &Node) -> bool {
    callee.kind == NodeKind::Member && matches!(kinds::last_name(tree, callee), "append" | "push")
}
