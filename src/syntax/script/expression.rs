//! Operators, calls and members, which the languages write alike.

use super::{Mark, NodeKind, Operator, Parser};
use crate::syntax::Language;

/// How tightly an operator binds. An operand with no operators at all is tightest.
pub const ABOVE_COMPARISON: u8 = 5;
const NEGATION: u8 = 3;
const TIGHTEST: u8 = 10;

impl Parser<'_> {
    /// An expression with no comma at its top.
    pub(super) fn expression(&mut self) {
        self.nested(|parser| {
            let mark = parser.mark();
            parser.binary(0);
            if parser.is_python() { parser.python_tail(mark) } else { parser.javascript_tail(mark) }
        });
    }

    /// The kind of assignment that the current token makes.
    pub(super) fn assignment(&self) -> Option<NodeKind> {
        match self.token.text {
            "=" => Some(NodeKind::Assign),
            "==" | "===" | "!=" | "!==" | "<=" | ">=" | ":=" => None,
            operator => operator.ends_with('=').then_some(NodeKind::Augment),
        }
    }

    fn operator(&self) -> Option<(u8, Operator)> {
        let is_python = self.is_python();
        Some(match self.token.text {
            _ if self.is_past_line() => return None,
            "||" | "??" => (1, Operator::Or),
            "&&" => (2, Operator::And),
            "or" if is_python => (1, Operator::Or),
            "and" if is_python => (2, Operator::And),
            "is" | "not" if is_python => (4, Operator::Other),
            "==" | "===" | "!=" | "!==" | "<" | ">" | "<=" | ">=" | "in" | "instanceof" => (4, Operator::Other),
            "|" | "^" => (5, Operator::Blend),
            "&" | "<<" | ">>" | ">>>" => (6, Operator::Other),
            "+" => (7, Operator::Plus),
            "-" => (7, Operator::Other),
            "/" => (8, Operator::Slash),
            "%" => (8, Operator::Percent),
            "*" | "//" => (8, Operator::Other),
            "@" if is_python => (8, Operator::Other),
            "**" => (9, Operator::Other),
            _ => return None,
        })
    }

    /// Operands joined by operators that bind at least as tightly as `least`.
    pub(super) fn binary(&mut self, least: u8) {
        let mark = self.mark();
        self.unary();
        while let Some((power, operator)) = self.operator().filter(|&(power, _)| power >= least) {
            if self.eat("not") {
                self.expect("in")
            } else {
                self.advance()
            }
            self.nested(|parser| parser.binary(power + 1));
            self.close(mark, NodeKind::Binary(operator));
        }
    }

    /// Most prefixes leave a value's origins as they are, and so need no node.
    fn unary(&mut self) {
        let (mark, is_python) = (self.mark(), self.is_python());
        loop {
            match self.token.text {
                "-" | "+" | "~" | "await" => {}
                "*" | "**" if is_python => {}
                "!" | "++" | "--" | "..." | "new" | "typeof" | "void" | "delete" if !is_python => {}
                "not" if is_python => {
                    self.advance();
                    self.nested(|parser| parser.binary(NEGATION));
                    return self.close(mark, NodeKind::Block);
                }
                "yield" => return self.result(),
                _ => break,
            }
            self.advance();
            // A bare `*` among parameters.
            if is_python && self.is(",") {
                return self.absent();
            }
        }
        let mark = self.mark();
        if is_python {
            self.python_operand()
        } else {
            self.javascript_operand()
        }
        self.postfix(mark);
    }

    /// `return` or `yield`, with its value.
    pub(super) fn result(&mut self) {
        let mark = self.mark();
        self.advance();
        let is_bare = matches!(self.token.text, "" | ";" | ")" | "}") || self.token.indent.is_some();
        if !is_bare && self.is_python() {
            self.eat("from");
            self.nested(Self::tuple);
        } else if !is_bare {
            self.eat("*");
            self.sequence();
        }
        self.close(mark, NodeKind::Return);
    }

    fn postfix(&mut self, mark: Mark) {
        let (is_python, is_typed) = (self.is_python(), self.language == Language::TypeScript);
        while !self.is_past_line() {
            let (text, is_on_line) = (self.token.text, self.token.indent.is_none());
            match text {
                "?." if matches!(self.peek().text, "(" | "[") => self.advance(),
                "." | "?." => {
                    self.advance();
                    self.name();
                    self.close(mark, NodeKind::Member);
                }
                "(" => {
                    self.items(")", if is_python { Self::python_argument } else { Self::expression });
                    self.close(mark, NodeKind::Call);
                }
                "[" => {
                    let index = self.mark();
                    self.items("]", if is_python { Self::slice } else { Self::expression });
                    self.close_many(index, NodeKind::Group);
                    self.close(mark, NodeKind::Index);
                }
                "`" if !is_python => {
                    self.string();
                    self.close(mark, NodeKind::Call);
                }
                "++" | "--" | "!" if !is_python && is_on_line => self.advance(),
                "as" | "satisfies" if !is_python && is_on_line => self.annotation(),
                "<" if is_typed && self.skip_type_arguments() => {}
                _ => break,
            }
        }
    }

    /// An operand with its calls and members, and no operators.
    pub(super) fn operand(&mut self) {
        self.nested(|parser| parser.binary(TIGHTEST));
    }
}
