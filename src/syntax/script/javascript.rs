//! The statements and operands of JavaScript and TypeScript.

use super::{Mark, NodeKind, Parser};
use crate::syntax::Language;

impl Parser<'_> {
    pub(super) fn statement(&mut self) {
        self.nested(Self::any_statement);
    }

    fn any_statement(&mut self) {
        let (mark, word) = (self.mark(), self.token.text);
        let names_next = || self.peek().is_word() && self.peek().indent.is_none();
        match word {
            ";" => self.advance(),
            "{" => self.block(),
            "export" | "default" if matches!(self.peek().text, "{" | "*") => {
                self.advance();
                if self.is("{") && word == "default" { self.expression() } else { self.clause_of_names() }
            }
            "export" | "default" | "throw" | "case" | "@" => {
                self.advance();
                if self.is("type") && self.peek().text == "{" {
                    self.clause_of_names();
                } else if word == "case" || word == "@" {
                    self.expression();
                }
                self.eat(":");
            }
            "if" | "while" | "switch" | "catch" | "with" | "else" | "try" | "finally" | "do" => {
                self.advance();
                if self.is("(") && matches!(word, "if" | "while" | "switch" | "catch" | "with") {
                    self.items(")", Self::typed_item);
                }
                if !self.is("}") && !self.is("") {
                    self.statement();
                }
                self.close(mark, NodeKind::Branch);
            }
            "for" => self.for_loop(),
            "return" => self.result(),
            "import" if !matches!(self.peek().text, "(" | ".") => self.clause_of_names(),
            "const" if self.peek().text == "enum" => self.advance(),
            "var" | "const" | "let"
                if word != "let" || self.peek().is_word() || matches!(self.peek().text, "[" | "{") =>
            {
                self.advance();
                self.declarations();
            }
            "function" => self.function(NodeKind::Definition),
            "class" => self.class(),
            "async" | "abstract" | "declare" | "break" | "continue" | "using" if names_next() => self.advance(),
            "interface" | "type" | "enum" | "namespace" | "module"
                if names_next() && self.peek().text != "in" && self.peek().text != "instanceof" =>
            {
                self.type_declaration();
            }
            _ => {
                self.sequence();
                let is_label = self.eat(":");
                self.is_whole &= is_label || matches!(self.token.text, "" | ";" | "}") || self.token.indent.is_some();
            }
        }
    }

    pub(super) fn block(&mut self) {
        let mark = self.mark();
        self.expect("{");
        self.until("}", Self::statement);
        self.expect("}");
        self.close(mark, NodeKind::Block);
    }

    fn type_declaration(&mut self) {
        let keyword = self.token.text;
        self.advance();
        self.advance();
        self.skip_parameters();
        while matches!(self.token.text, "=" | "extends" | "," | ".") {
            self.annotation();
        }
        match keyword {
            "interface" if self.is("{") => self.skip_part(),
            "enum" => self.expression(),
            _ => {}
        }
    }

    fn declarations(&mut self) {
        loop {
            let mark = self.mark();
            self.pattern();
            self.eat("!");
            if self.is(":") {
                self.annotation();
            }
            if self.eat("=") {
                self.expression();
                self.close(mark, NodeKind::Declare);
            }
            if !self.eat(",") {
                break;
            }
        }
    }

    fn pattern(&mut self) {
        if self.is("[") || self.is("{") { self.nested(Self::javascript_operand) } else { self.name() }
    }

    fn for_loop(&mut self) {
        let mark = self.mark();
        self.advance();
        self.eat("await");
        self.expect("(");
        if self.eat("var") || self.eat("let") || self.eat("const") {
            self.declarations();
        } else if matches!(self.peek().text, "of" | "in") {
            self.name();
        }
        let is_each = self.open.len() == mark.open + 1 && (self.eat("of") || self.eat("in"));
        let head = self.mark();
        self.until(")", |parser| {
            if !parser.eat(";") && !parser.eat("of") {
                parser.sequence()
            }
        });
        self.close_many(head, NodeKind::Group);
        self.expect(")");
        let body = self.mark();
        self.statement();
        self.close(body, NodeKind::Block);
        self.close(mark, if is_each { NodeKind::Each } else { NodeKind::Block });
    }

    /// An import, or an export of names, from its keyword to its module.
    fn clause_of_names(&mut self) {
        let (mark, is_import) = (self.mark(), self.eat("import"));
        // Each is a member or nothing, and its target.
        let mut names = Vec::new();
        let mut name = |parser: &mut Self, is_member: bool| {
            if parser.is("type") && !matches!(parser.peek().text, "," | "}" | "from" | "as") {
                return parser.advance();
            }
            parser.take(NodeKind::Name);
            let first = parser.open.pop();
            let alias = parser.eat("as").then(|| parser.take(NodeKind::Name)).and_then(|()| parser.open.pop());
            names.push((first.filter(|_| is_member), alias.or(first)));
        };
        while !self.is("from") && (self.token.is_word() || matches!(self.token.text, "*" | "," | "{")) {
            if self.is("{") {
                self.items("}", |parser| {
                    let _ = parser.is("type")
                        && parser.peek().is_word()
                        && parser.peek().text != "as"
                        && parser.eat("type");
                    name(parser, true);
                });
                break;
            } else if !self.eat(",") {
                name(self, false);
            }
        }
        if self.eat("=") {
            // TypeScript's `import fs = require("fs")`.
            self.open.extend(names.pop().and_then(|(_, target)| target));
            self.expression();
            return self.close(mark, NodeKind::Declare);
        }
        self.eat("from");
        if self.token.is_quote() {
            self.string();
            let module = self.open.pop();
            for (member, target) in names.into_iter().filter(|_| is_import) {
                let import = Mark { open: self.open.len(), ..mark };
                self.open.extend(module);
                match member {
                    Some(member) => self.open.push(member),
                    None => self.absent(),
                }
                self.open.extend(target);
                self.close(import, NodeKind::Import);
            }
        } else {
            self.is_whole &= !is_import;
        }
    }

    /// Expressions with commas between them.
    pub(super) fn sequence(&mut self) {
        let mark = self.mark();
        self.expression();
        while self.eat(",") {
            self.expression();
        }
        self.close_many(mark, NodeKind::Group);
    }

    /// What may follow the operators of an expression that starts at `mark`.
    pub(super) fn javascript_tail(&mut self, mark: Mark) {
        // `name?: T` is a parameter.
        if self.is("?") && !matches!(self.peek().text, ":" | "," | ")") {
            self.advance();
            self.expression();
            self.expect(":");
            self.expression();
            self.close(mark, NodeKind::Choice);
        } else if let Some(kind) = self.assignment() {
            self.advance();
            self.expression();
            self.close(mark, kind);
        }
    }

    pub(super) fn javascript_operand(&mut self) {
        let mark = self.mark();
        if self.is("async") && (self.peek().is_word() || matches!(self.peek().text, "(" | "<")) {
            self.advance();
        }
        if self.is("<") && self.language == Language::TypeScript {
            self.skip_type_arguments();
        }
        match self.token.text {
            "\"" | "'" | "`" => self.string(),
            "/" | "/=" => self.regex(),
            "<" => self.element(),
            "true" | "false" => self.take(NodeKind::Scalar),
            "null" | "undefined" | "super" => self.take(NodeKind::Opaque),
            "function" => self.function(NodeKind::Function),
            "class" => self.class(),
            "{" => self.object(),
            "[" => {
                self.items("]", Self::expression);
                self.close(mark, NodeKind::List);
            }
            "(" => {
                self.items(")", Self::typed_item);
                let is_arrow = self.is("=>") || self.language == Language::TypeScript && self.skip_arrow_type();
                if is_arrow { self.arrow(mark) } else { self.close_many(mark, NodeKind::Group) }
            }
            _ if self.token.is_number() => self.take(NodeKind::Scalar),
            _ => {
                self.name();
                if self.is("=>") {
                    self.arrow(mark);
                }
            }
        }
    }
}
