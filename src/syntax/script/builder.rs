//! Builds a [`Tree`] from the leaves up. Lowering an expression leaves exactly one node open.

use super::tree::{ClassId, Function, FunctionId, MODULE, Node, NodeKind, Tree};

/// The start and the end of a node.
pub type Range = (u32, u32);

/// How many nodes were open when a parent was begun.
#[derive(Clone, Copy)]
pub struct Mark(usize);

pub struct Builder<'a> {
    pub tree: Tree<'a>,
    /// The nodes that have no parent yet.
    open: Vec<Node>,
    /// The function and the class that are being lowered.
    pub function: FunctionId,
    pub class: ClassId,
}

impl<'a> Builder<'a> {
    pub fn new(code: &'a str) -> Self {
        let module = Function { name: "".into(), parent: MODULE, node: Node::ABSENT };
        let nodes = Vec::with_capacity(code.len() / 10);
        let tree = Tree { code, nodes, keys: Vec::new(), symbols: Vec::new(), functions: vec![module], classes: 1 };
        Self { tree, open: Vec::new(), function: MODULE, class: 0 }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.open.len())
    }

    /// Makes a node of all that was added since `mark`.
    pub fn close(&mut self, mark: Mark, kind: NodeKind, range: Range) {
        self.close_with_id(mark, kind, range, 0);
    }

    pub fn close_with_id(&mut self, Mark(mark): Mark, kind: NodeKind, (start, end): Range, id: usize) {
        let (first, count) = (self.tree.nodes.len() as u32, (self.open.len() - mark) as u32);
        self.tree.nodes.extend_from_slice(&self.open[mark..]);
        self.open.truncate(mark);
        self.open.push(Node { kind, start, end, first, count, id: id as u32 });
    }

    /// Like [`Self::close`], but one node by itself needs no parent.
    pub fn close_many(&mut self, mark: Mark, kind: NodeKind, range: Range) {
        if self.open.len() != mark.0 + 1 {
            self.close(mark, kind, range);
        }
    }

    pub fn leaf(&mut self, kind: NodeKind, range: Range) {
        self.leaf_with_id(kind, range, 0);
    }

    pub fn leaf_with_id(&mut self, kind: NodeKind, (start, end): Range, id: usize) {
        self.open.push(Node { kind, start, end, first: 0, count: 0, id: id as u32 });
    }

    pub fn absent(&mut self) {
        self.open.push(Node::ABSENT);
    }

    pub fn this(&mut self, range: Range) {
        self.leaf_with_id(NodeKind::This, range, self.class);
    }

    pub fn base(&mut self, range: Range) {
        self.leaf_with_id(NodeKind::Super, range, self.class);
    }

    /// `name` is what the language makes of the text at `range`, which may hold escapes.
    pub fn key(&mut self, range: Range, name: &str) {
        if self.tree.code.get(range.0 as usize..range.1 as usize) == Some(name) {
            return self.leaf(NodeKind::Key, range);
        }
        self.tree.keys.push(name.into());
        self.leaf_with_id(NodeKind::Key, range, self.tree.keys.len());
    }

    /// Takes the last node aside, for [`Self::repeat`] to put in its place.
    pub fn take_last(&mut self) -> Node {
        self.open.pop().unwrap_or(Node::ABSENT)
    }

    pub fn repeat(&mut self, node: Node) {
        self.open.push(node);
    }

    /// Drops the last node if it does nothing, since its value is not wanted.
    pub fn discard(&mut self) {
        use NodeKind::{Boolean, Fragment, Name, Number, RawFragment, This, Unknown};
        self.open.pop_if(|node| matches!(node.kind, Name | This | Number | Boolean | Unknown | Fragment | RawFragment));
    }

    /// Gives the last node a name, if it is a function that has none.
    pub fn name_function(&mut self, name: &str) {
        if let Some(node) = self.open.last().filter(|node| node.kind == NodeKind::Function) {
            let function = &mut self.tree.functions[node.id()];
            if function.name.is_empty() {
                function.name = name.into();
            }
        }
    }

    /// Names the last node, if it is a function, after the target or key that stands before it.
    pub fn name_function_after_target(&mut self) {
        let [.., target, value] = self.open[..] else { return };
        if value.kind != NodeKind::Function {
            return;
        }
        let named = if target.kind == NodeKind::Member { self.tree.child(&target, 1) } else { &target };
        if matches!(named.kind, NodeKind::Name | NodeKind::Key) {
            let name = compact_str::CompactString::new(self.tree.text(named));
            self.name_function(&name);
        }
    }

    pub fn begin_function(&mut self, name: &str) -> Mark {
        self.tree.functions.push(Function { name: name.into(), parent: self.function, node: Node::ABSENT });
        self.function = self.tree.functions.len() - 1;
        self.mark()
    }

    pub fn end_function(&mut self, mark: Mark, range: Range) {
        self.close_with_id(mark, NodeKind::Function, range, self.function);
        let function = &mut self.tree.functions[self.function];
        function.node = self.open[mark.0];
        self.function = function.parent;
    }

    pub fn new_class(&mut self) -> ClassId {
        self.tree.classes += 1;
        self.tree.classes - 1
    }

    pub fn finish(mut self) -> Tree<'a> {
        self.close(Mark(0), NodeKind::Block, (0, self.tree.code.len() as u32));
        self.tree.functions[MODULE].node = self.open[0];
        self.tree
    }
}
