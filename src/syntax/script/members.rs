//! JavaScript's functions, classes and objects.

use super::{Mark, NodeKind, Parser};

impl Parser<'_> {
    /// From `function` to the end of its body.
    pub(super) fn function(&mut self, kind: NodeKind) {
        let mark = self.mark();
        self.advance();
        self.eat("*");
        let is_named = self.token.is_word();
        if is_named {
            self.name()
        } else {
            self.absent()
        }
        self.method(mark, if is_named { kind } else { NodeKind::Function });
    }

    /// From the parameters to the end of the body.
    fn method(&mut self, mark: Mark, kind: NodeKind) {
        self.skip_parameters();
        let parameters = self.mark();
        if self.is("(") {
            self.items(")", Self::typed_item);
        }
        self.close(parameters, NodeKind::List);
        if self.is(":") {
            self.annotation();
        }
        if self.is("{") {
            self.block();
        }
        self.close(mark, kind);
    }

    /// From `=>`, with the parameters open since `mark`.
    pub(super) fn arrow(&mut self, mark: Mark) {
        self.close(mark, NodeKind::List);
        self.absent();
        self.open.swap(mark.open, mark.open + 1);
        self.advance();
        if self.is("{") {
            self.block()
        } else {
            self.expression()
        }
        self.close(mark, NodeKind::Function);
    }

    /// An expression in parentheses, or a parameter, which cannot be told apart until they close.
    pub(super) fn typed_item(&mut self) {
        while matches!(self.token.text, "public" | "private" | "protected" | "readonly") && self.peek().is_word() {
            self.advance();
        }
        let mark = self.mark();
        self.expression();
        self.eat("?");
        if self.is(":") {
            self.annotation();
            if self.eat("=") {
                self.expression();
                self.close(mark, NodeKind::Assign);
            }
        }
    }

    pub(super) fn class(&mut self) {
        let mark = self.mark();
        self.advance();
        if self.token.is_word() && !self.is("extends") {
            self.name()
        } else {
            self.absent()
        }
        self.skip_parameters();
        if self.eat("extends") {
            self.operand();
        }
        while self.is("implements") || self.is(",") {
            self.annotation();
        }
        self.expect("{");
        self.until("}", |parser| {
            if !parser.eat(";") {
                parser.nested(|parser| parser.member(true))
            }
        });
        self.expect("}");
        self.close(mark, NodeKind::Class);
    }

    pub(super) fn object(&mut self) {
        let mark = self.mark();
        self.items("}", |parser| if parser.is("...") { parser.expression() } else { parser.member(false) });
        self.close(mark, NodeKind::Map);
    }

    fn member(&mut self, in_class: bool) {
        if self.eat("@") {
            return self.operand();
        }
        // `static`, `async`, `get` and the like are words that stand before another key.
        while self.is("*")
            || self.token.is_word() && {
                let next = self.peek();
                next.indent.is_none() && (next.is_word() || next.is_quote() || matches!(next.text, "*" | "[" | "{"))
            }
        {
            self.advance();
        }
        let mark = self.mark();
        match self.token.text {
            "{" if in_class => return self.block(),
            "[" => {
                self.items("]", Self::typed_item);
                self.close(mark, NodeKind::Group);
            }
            _ if self.token.is_quote() => self.string(),
            _ if self.token.is_number() => self.take(NodeKind::Scalar),
            _ => self.name(),
        }
        let _ = self.eat("?") || self.eat("!");
        if self.is("(") || self.is("<") {
            return self.method(mark, NodeKind::Definition);
        }
        if in_class && self.is(":") {
            self.annotation();
        }
        let kind = if self.is(":") { NodeKind::Pair } else { NodeKind::Assign };
        if self.eat(":") || self.eat("=") {
            self.expression();
            self.close(mark, kind);
        }
    }
}
