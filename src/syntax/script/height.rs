//! Works out from tokens alone a bound on the height of a syntax tree.
//!
//! A parser recurses that deep, and so does whatever walks or drops its tree. Brackets are not the only way down:
//! each operator or keyword can be the parent of all the rest of its expression, before it or after it.

use crate::limits;

/// What a token adds to the height, in proportion to the stack that it can take.
pub mod weight {
    /// An operator such as `+`, whose chains are parsed by a loop.
    pub const CHAIN: usize = 1;
    pub const TOKEN: usize = 4;
    pub const BRACKET: usize = 40;
}

/// What lies between one pair of brackets.
#[derive(Default)]
struct Level<T> {
    bracket: T,
    /// The height of all that encloses it.
    above: usize,
    /// That of the statements without braces that enclose the current expression.
    statement: usize,
    /// That of the current expression's own tokens, and of the tallest bracket among them.
    expression: usize,
    inner: usize,
    /// The greatest height of the expressions that have ended.
    tallest: usize,
}

impl<T> Level<T> {
    fn height(&self) -> usize {
        self.statement + self.expression + self.inner
    }
}

/// `T` is what a language remembers of each open bracket.
#[derive(Default)]
pub struct Height<T> {
    level: Level<T>,
    outer: Vec<Level<T>>,
}

impl<T: Default> Height<T> {
    pub fn is_past_limit(&self) -> bool {
        self.level.above + self.level.height() > limits::SCRIPT_HEIGHT
    }

    /// The innermost open bracket.
    pub fn bracket(&mut self) -> &mut T {
        &mut self.level.bracket
    }

    pub fn add(&mut self, weight: usize) {
        self.level.expression += weight;
    }

    pub fn open(&mut self, bracket: T) {
        let above = self.level.above + self.level.statement + self.level.expression + weight::BRACKET;
        self.outer.push(std::mem::replace(&mut self.level, Level { bracket, above, ..Level::default() }));
    }

    pub fn close(&mut self) {
        if let Some(outer) = self.outer.pop() {
            let closed = std::mem::replace(&mut self.level, outer);
            self.level.inner = self.level.inner.max(closed.tallest.max(closed.height()) + weight::BRACKET);
        }
    }

    /// What follows is a sibling of the expression so far.
    pub fn end_expression(&mut self) {
        self.level.tallest = self.level.tallest.max(self.level.height());
        (self.level.expression, self.level.inner) = (0, 0);
    }

    /// All that is open stays so until the statement ends, whatever commas come.
    pub fn nest_statement(&mut self) {
        self.level.statement += std::mem::take(&mut self.level.expression) + weight::TOKEN;
    }

    pub fn end_statement(&mut self) {
        self.end_expression();
        self.level.statement = 0;
    }
}
