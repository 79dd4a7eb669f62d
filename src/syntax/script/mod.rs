//! Parses Python, JavaScript and TypeScript into one small kind of tree, as far as following values needs.
//!
//! It takes linear time and bounded stack on any input, and reads on after an error, since much of a
//! skill's code is fragments in Markdown.

mod expression;
mod javascript;
mod members;
mod python;
mod strings;
mod tokens;
mod types;

use tokens::Token;

use super::Language;
use crate::limits;
use crate::text::Span;

/// Each comment lists the node's children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// Stands for an optional child that is not there.
    Absent,
    Name,
    /// A number, or JavaScript's `true` and `false`.
    Scalar,
    /// A value of no interest, such as a regular expression.
    Opaque,
    /// Fragments, and the expressions between them.
    Text,
    Fragment,
    /// A fragment whose backslashes are plain.
    RawFragment,
    /// Object, name.
    Member,
    /// Object, index.
    Index,
    /// Function, arguments.
    Call,
    /// Left, right.
    Binary(Operator),
    /// The test and both values, in the order of the source.
    Choice,
    /// Target, value.
    Assign,
    /// Target, value. The target belongs to the current scope.
    Declare,
    /// Target, value, as in `+=`.
    Augment,
    /// Value, target, as in `with … as`.
    Alias,
    /// Target, sequence, body.
    Each,
    /// Item, clauses.
    Comprehension,
    /// Items.
    List,
    /// Pairs, and JavaScript's other members.
    Map,
    /// Key, value. Also an argument that is given by name.
    Pair,
    /// Name, parameters, body. A parameter with a default is an assignment.
    Definition,
    /// The same, as a value.
    Function,
    /// Name, whatever it holds.
    Class,
    /// The value, if any.
    Return,
    /// Module, member, target.
    Import,
    /// Statements that may not run.
    Branch,
    /// Statements, or operands that leave no trace in the result.
    Block,
    /// Parts that all go into the result.
    Group,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Plus,
    Slash,
    Percent,
    /// The result is made from both sides.
    Blend,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub kind: NodeKind,
    start: u32,
    end: u32,
    first: u32,
    count: u32,
}

impl Node {
    pub fn span(&self) -> Span {
        self.start as usize..self.end as usize
    }
}

pub struct Syntax {
    /// Each node's children stand together. The last is the root.
    nodes: Vec<Node>,
    /// Whether all of the code was understood, beyond doubt.
    pub is_whole: bool,
}

impl Syntax {
    pub fn root(&self) -> &Node {
        &self.nodes[self.nodes.len() - 1]
    }

    pub fn children(&self, node: &Node) -> &[Node] {
        &self.nodes[node.first as usize..][..node.count as usize]
    }

    /// The child at `index`, which is [`Kind::Absent`] if there is none.
    pub fn child(&self, node: &Node, index: usize) -> &Node {
        static ABSENT: Node = Node { kind: NodeKind::Absent, start: 0, end: 0, first: 0, count: 0 };
        self.children(node).get(index).unwrap_or(&ABSENT)
    }
}

pub fn parse(code: &str, language: Language) -> Syntax {
    let mut parser = Parser {
        code,
        language,
        token: Token::default(),
        end: 0,
        brackets: 0,
        depth: 0,
        open: Vec::new(),
        nodes: Vec::with_capacity(code.len() / 8),
        strays: Vec::new(),
        is_whole: true,
    };
    let root = parser.mark();
    parser.resume_at(if code.starts_with("#!") { code.find('\n').unwrap_or(code.len()) } else { 0 });
    parser.until("", if language == Language::Python { Parser::python_line } else { Parser::statement });
    parser.open.append(&mut parser.strays);
    parser.close(root, NodeKind::Block);
    parser.nodes.append(&mut parser.open);
    Syntax { nodes: parser.nodes, is_whole: parser.is_whole }
}

/// Each method that reads an expression leaves exactly one node open.
struct Parser<'a> {
    code: &'a str,
    language: Language,
    token: Token<'a>,
    /// Where the token before ended.
    end: usize,
    brackets: usize,
    depth: usize,
    /// The nodes that have no parent yet.
    open: Vec<Node>,
    nodes: Vec<Node>,
    /// Code from places that the tree has no room for, such as a call in an annotation.
    strays: Vec<Node>,
    is_whole: bool,
}

/// Where a node starts, in the code and among the open nodes.
#[derive(Clone, Copy)]
struct Mark {
    start: usize,
    open: usize,
}

impl Parser<'_> {
    fn is_python(&self) -> bool {
        self.language == Language::Python
    }

    fn mark(&self) -> Mark {
        Mark { start: self.token.start, open: self.open.len() }
    }

    /// Makes a node of all that was read since `mark`.
    fn close(&mut self, mark: Mark, kind: NodeKind) {
        let (first, count) = (self.nodes.len() as u32, (self.open.len() - mark.open) as u32);
        self.nodes.extend(self.open.drain(mark.open..));
        self.open.push(Node { kind, start: mark.start as u32, end: self.end.max(mark.start) as u32, first, count });
    }

    /// Like [`Self::close`], but one node by itself needs no parent.
    fn close_many(&mut self, mark: Mark, kind: NodeKind) {
        if self.open.len() != mark.open + 1 {
            self.close(mark, kind);
        }
    }

    fn leaf(&mut self, kind: NodeKind, span: Span) {
        self.open.push(Node { kind, start: span.start as u32, end: span.end as u32, first: 0, count: 0 });
    }

    fn absent(&mut self) {
        self.leaf(NodeKind::Absent, self.end..self.end);
    }

    /// Makes a node of the current token.
    fn take(&mut self, kind: NodeKind) {
        self.leaf(kind, self.token.start..self.token.start + self.token.text.len());
        self.advance();
    }

    fn name(&mut self) {
        if self.token.is_word() { self.take(NodeKind::Name) } else { self.missing() }
    }

    fn missing(&mut self) {
        self.is_whole = false;
        self.absent();
    }

    fn is(&self, text: &str) -> bool {
        self.token.text == text
    }

    fn eat(&mut self, text: &str) -> bool {
        self.is(text) && {
            self.advance();
            true
        }
    }

    fn expect(&mut self, text: &str) {
        self.is_whole &= self.eat(text);
    }

    /// Reads one level deeper. Past the limit nothing is read, so the callers' loops pass over the tokens.
    fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        if self.depth >= limits::NESTING {
            return self.missing();
        }
        self.depth += 1;
        read(self);
        self.depth -= 1;
    }

    /// Calls `read`, and passes over a token if it took none.
    fn step(&mut self, read: impl FnOnce(&mut Self)) {
        let before = self.mark();
        read(self);
        if self.token.start == before.start {
            self.open.truncate(before.open);
            self.is_whole = false;
            self.advance();
        }
    }

    /// Reads up to `closer`, or the end of the code.
    fn until(&mut self, closer: &str, mut read: impl FnMut(&mut Self)) {
        while !self.is(closer) && !self.is("") {
            self.step(&mut read);
        }
    }

    /// Reads from an opening bracket to `closer`, with commas between the items.
    fn items(&mut self, closer: &str, mut read: impl FnMut(&mut Self)) {
        self.brackets += 1;
        self.advance();
        while !matches!(self.token.text, "" | ")" | "]" | "}") {
            if !self.eat(",") {
                self.step(&mut read);
                self.is_whole &= self.is(",") || self.is(closer);
            }
        }
        self.brackets -= 1;
        self.expect(closer);
    }

    /// Reads something that has no place in the tree. If it calls anything, it is kept as a stray.
    fn aside(&mut self, read: impl FnOnce(&mut Self)) {
        let mark = self.mark();
        read(self);
        self.close(mark, NodeKind::Block);
        let may_call = self.code[mark.start..self.end.max(mark.start)].contains('(');
        self.strays.extend(self.open.pop().filter(|_| may_call));
    }
}

#[cfg(test)]
mod tests;
