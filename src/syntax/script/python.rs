//! Python's statements, and the expressions that only it has.

use super::expression::ABOVE_COMPARISON;
use super::{Mark, NodeKind, Parser};

impl Parser<'_> {
    /// A statement that starts a line, with all that is indented under it.
    pub(super) fn python_line(&mut self) {
        self.is_whole &= self.token.indent.is_some();
        let (mark, indent) = (self.mark(), self.token.indent.take().unwrap_or(usize::MAX));
        self.eat("async");
        let kind = match self.token.text {
            "def" | "class" => self.python_definition(),
            "for" => self.loop_head(Self::tuple),
            "with" => self.clause(NodeKind::Group),
            "if" | "elif" | "else" | "while" | "try" | "except" | "finally" => self.clause(NodeKind::Branch),
            "match" | "case" if self.starts_clause() => self.clause(NodeKind::Branch),
            _ => {
                self.simple_statements();
                if !self.is(":") {
                    return;
                }
                NodeKind::Branch
            }
        };
        self.expect(":");
        let body = self.mark();
        if self.is_past_line() {
            while self.token.indent.is_none_or(|deeper| deeper > indent) && !self.is("") {
                self.step(|parser| parser.nested(Self::python_line));
            }
        } else {
            self.simple_statements();
        }
        self.close(body, NodeKind::Block);
        self.close(mark, kind);
    }

    /// Whether a word that may be a name is a keyword here.
    fn starts_clause(&self) -> bool {
        let next = self.peek();
        next.indent.is_none() && (next.is_word() || next.is_number() || next.is_quote() || next.text == "{")
    }

    fn python_definition(&mut self) -> NodeKind {
        let kind = if self.is("def") { NodeKind::Definition } else { NodeKind::Class };
        self.advance();
        self.name();
        if self.is("[") {
            self.aside(|parser| parser.items("]", Self::slice));
        }
        let parameters = self.mark();
        if self.is("(") {
            self.items(
                ")",
                if kind == NodeKind::Class {
                    Self::python_argument
                } else {
                    |parser: &mut Self| parser.parameter(true)
                },
            );
        }
        self.close(parameters, NodeKind::List);
        if self.eat("->") {
            self.aside(Self::expression);
        }
        kind
    }

    fn parameter(&mut self, is_typed: bool) {
        let is_marker = self.eat("*") || self.eat("**") || self.eat("/");
        if is_marker && !self.token.is_word() {
            return;
        }
        let mark = self.mark();
        self.name();
        if is_typed && self.eat(":") {
            self.aside(Self::expression);
        }
        if self.eat("=") {
            self.expression();
            self.close(mark, NodeKind::Assign);
        }
    }

    /// From `for` to the end of its sequence.
    fn loop_head(&mut self, sequence: fn(&mut Self)) -> NodeKind {
        self.advance();
        self.list(|parser| parser.binary(ABOVE_COMPARISON));
        self.expect("in");
        sequence(self);
        NodeKind::Each
    }

    /// From a keyword to its colon.
    fn clause(&mut self, kind: NodeKind) -> NodeKind {
        self.advance();
        while !self.is(":") && !self.is_past_line() {
            self.step(|parser| {
                if !parser.eat(",") && !parser.eat("if") {
                    parser.aliased()
                }
            });
        }
        kind
    }

    fn aliased(&mut self) {
        let mark = self.mark();
        self.expression();
        if self.eat("as") {
            self.operand();
            self.close(mark, NodeKind::Alias);
        }
    }

    fn simple_statements(&mut self) {
        self.simple_statement();
        while self.eat(";") && !self.is_past_line() {
            self.simple_statement();
        }
    }

    fn simple_statement(&mut self) {
        let mark = self.mark();
        match self.token.text {
            "import" | "from" => return self.python_import(),
            "return" => return self.result(),
            "@" | "raise" | "assert" | "del" | "global" | "nonlocal" => self.advance(),
            "print" | "type" if self.starts_clause() => self.advance(),
            _ => {}
        }
        if self.is_past_line() {
            return;
        }
        self.assignments(mark);
        if !self.is_past_line() && self.eat("from") {
            self.expression();
        }
        // A string that stands alone is documentation.
        let is_written = |kind: NodeKind| matches!(kind, NodeKind::Fragment | NodeKind::RawFragment);
        self.open.pop_if(|last| {
            last.kind == NodeKind::Text && self.nodes[last.first as usize..].iter().all(|part| is_written(part.kind))
        });
    }

    fn assignments(&mut self, mark: Mark) {
        self.tuple();
        if self.is(":") && self.peek().indent.is_none() {
            self.advance();
            self.aside(Self::expression);
        }
        if let Some(kind) = self.assignment().filter(|_| !self.is_past_line()) {
            self.advance();
            self.nested(|parser| parser.assignments(parser.mark()));
            self.close(mark, kind);
        }
    }

    fn python_import(&mut self) {
        let module = self.eat("from").then(|| {
            self.dotted();
            self.open.pop()
        });
        self.expect("import");
        let one = |parser: &mut Self| {
            let mark = parser.mark();
            if parser.eat("*") {
                return;
            }
            parser.open.extend(module.flatten());
            parser.dotted();
            if module.is_none() {
                parser.absent();
            }
            if parser.eat("as") {
                parser.name();
            }
            parser.close(mark, NodeKind::Import);
        };
        if self.is("(") { self.items(")", one) } else { self.list(one) }
    }

    fn dotted(&mut self) {
        let (mark, mut wants_name) = (self.mark(), true);
        while !self.is_past_line()
            && (matches!(self.token.text, "." | "...") || wants_name && self.token.is_word() && !self.is("import"))
        {
            wants_name = !self.token.is_word();
            self.advance();
        }
        self.close(mark, NodeKind::Name);
    }

    /// Expressions with commas between them and no brackets around.
    pub(super) fn tuple(&mut self) {
        self.list(Self::expression);
    }

    fn list(&mut self, item: impl Fn(&mut Self)) {
        let mark = self.mark();
        item(self);
        if self.is(",") {
            while self.eat(",")
                && !self.is_past_line()
                && !matches!(self.token.text, "=" | ":" | ";" | ")" | "}" | "in")
            {
                item(self);
            }
            self.close(mark, NodeKind::List);
        }
    }

    /// What may follow the operators of an expression that starts at `mark`.
    pub(super) fn python_tail(&mut self, mark: Mark) {
        if self.is_past_line() {
        } else if self.eat("if") {
            self.binary(0);
            if self.eat("else") {
                self.expression();
            }
            self.close(mark, NodeKind::Choice);
        } else if self.eat(":=") {
            self.expression();
            self.close(mark, NodeKind::Assign);
        }
    }

    pub(super) fn python_operand(&mut self) {
        let mark = self.mark();
        match self.token.text {
            _ if self.is_past_line() => self.missing(),
            _ if self.is_string() => self.string(),
            "True" | "False" => self.take(NodeKind::Scalar),
            "None" | "..." => self.take(NodeKind::Opaque),
            "lambda" => {
                self.advance();
                self.absent();
                let parameters = self.mark();
                while !self.is(":") && !self.is_past_line() {
                    self.step(|parser| {
                        if !parser.eat(",") {
                            parser.parameter(false)
                        }
                    });
                }
                self.close(parameters, NodeKind::List);
                self.expect(":");
                self.expression();
                self.close(mark, NodeKind::Function);
            }
            "(" | "[" | "{" => self.display(),
            _ if self.token.is_number() => self.take(NodeKind::Scalar),
            _ => self.name(),
        }
    }

    /// A tuple, list, set or dictionary, or an expression in parentheses.
    fn display(&mut self) {
        let (mark, mut has_comma) = (self.mark(), false);
        let (closer, kind) = match self.token.text {
            "(" => (")", NodeKind::List),
            "[" => ("]", NodeKind::List),
            _ => ("}", NodeKind::Map),
        };
        self.items(closer, |parser| {
            let item = parser.mark();
            parser.aliased();
            if kind == NodeKind::Map && parser.eat(":") {
                parser.expression();
                parser.close(item, NodeKind::Pair);
            }
            parser.clauses(item);
            has_comma |= parser.is(",");
        });
        let is_comprehension =
            self.open[mark.open..].first().is_some_and(|first| first.kind == NodeKind::Comprehension);
        if !has_comma && (closer == ")" || is_comprehension) {
            self.close_many(mark, kind)
        } else {
            self.close(mark, kind)
        }
    }

    /// Makes a comprehension of the item at `mark`, if it is one.
    fn clauses(&mut self, mark: Mark) {
        if !self.is("for") && !self.is("async") {
            return;
        }
        while matches!(self.token.text, "async" | "for" | "if") {
            let clause = self.mark();
            if self.eat("if") {
                self.binary(0);
            } else if !self.eat("async") {
                let kind = self.loop_head(|parser| parser.binary(0));
                self.close(clause, kind);
            }
        }
        self.close(mark, NodeKind::Comprehension);
    }

    pub(super) fn python_argument(&mut self) {
        let mark = self.mark();
        self.expression();
        if self.eat("=") {
            self.expression();
            self.close(mark, NodeKind::Pair);
        }
        self.clauses(mark);
    }

    /// An index, or a slice's bounds.
    pub(super) fn slice(&mut self) {
        while !matches!(self.token.text, "" | "," | "]" | ")" | "}") {
            self.step(|parser| {
                if !parser.eat(":") {
                    parser.expression()
                }
            });
        }
    }
}
