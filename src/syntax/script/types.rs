//! Passes over TypeScript's types. Where code could stand in their place, nothing that could call is passed over.

use super::Parser;
use super::tokens::Token;

/// How far a guess may look ahead, which keeps the time linear.
const MOST_GUESSED_BYTES: usize = 300;

impl<'a> Parser<'a> {
    /// Passes over the current token, such as `:` or `as`, and the type after it.
    pub(super) fn annotation(&mut self) {
        let mut conditions = 0;
        loop {
            self.advance();
            while matches!(
                self.token.text,
                "|" | "&" | "-" | "typeof" | "keyof" | "readonly" | "infer" | "new" | "asserts" | "unique"
            ) {
                self.advance();
            }
            self.skip_parameters();
            let is_function = self.is("(");
            self.skip_part();
            while self.token.indent.is_none() && matches!(self.token.text, "[" | "<") || self.is(".") {
                self.eat(".");
                self.skip_part();
            }
            match self.token.text {
                "=>" if is_function => {}
                "|" | "&" => {}
                "is" if self.token.indent.is_none() => {}
                "extends" => conditions += 2,
                "?" | ":" if conditions > 0 => conditions -= 1,
                _ => return,
            }
        }
    }

    /// The `<T>` of a declaration.
    pub(super) fn skip_parameters(&mut self) {
        if self.is("<") {
            self.skip_part();
        }
    }

    /// One token or string, or all that is in one pair of brackets.
    pub(super) fn skip_part(&mut self) {
        let mut depth = 0;
        while !self.is("") && depth + change(self.token.text) >= 0 {
            depth += change(self.token.text);
            if self.token.is_quote() {
                self.aside(Self::string)
            } else {
                self.advance()
            }
            if depth == 0 {
                return;
            }
        }
        self.is_whole = false;
    }

    /// Passes over `<T>` if a call follows. Otherwise it is a comparison.
    pub(super) fn skip_type_arguments(&mut self) -> bool {
        self.guess(|token| matches!(token.text, "(" | "`" | "{" | "implements"), |last| last.starts_with('>'))
    }

    /// Passes over `: T` if an arrow follows. Otherwise the colon belongs to something else.
    pub(super) fn skip_arrow_type(&mut self) -> bool {
        self.is(":") && self.guess(|token| token.text == "=>", |_| true)
    }

    /// Passes over a type, up to a token outside its brackets that `ends` it after one that `may_be_last`.
    fn guess(&mut self, ends: impl Fn(&Token<'a>) -> bool, may_be_last: impl Fn(&str) -> bool) -> bool {
        let (mut last, mut depth) = (self.token, change(self.token.text));
        let limit = self.code.floor_char_boundary(last.start + MOST_GUESSED_BYTES);
        let (whole, mut end) = (self.code, last.start + last.text.len());
        self.code = &whole[..limit];
        let found = loop {
            let token = self.token_at(end);
            end = token.start + token.text.len();
            if depth == 0 && may_be_last(last.text) && ends(&token) {
                break Some(token.start);
            }
            let is_fit = match token.text {
                _ if depth == 0 && self.is("<") => false,
                "\"" | "'" => self.code[end..].find(token.text).map(|at| end += at + 1).is_some(),
                "(" => matches!(last.text, "<" | "," | ":" | "|" | "&"),
                "," | ";" | ":" | "?" | "=>" => depth > 0,
                "." | "|" | "&" => true,
                text => change(text) != 0 || token.is_word() || token.is_number(),
            };
            (last, depth) = (token, depth + change(token.text));
            if !is_fit || !(0..8).contains(&depth) {
                break None;
            }
        };
        self.code = whole;
        found.map(|start| self.resume_at(start)).is_some()
    }
}

/// How many brackets a token opens.
fn change(token: &str) -> i32 {
    match token {
        "(" | "[" | "{" | "<" => 1,
        ")" | "]" | "}" | ">" => -1,
        ">>" => -2,
        ">>>" => -3,
        _ => 0,
    }
}
