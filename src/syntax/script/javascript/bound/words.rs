//! What a name, a number or a keyword means for the height, and for the token after it.

use super::{Last, Opener, Scanner};
use crate::syntax::script::height::weight;

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'\\' | 0x80..)
}

/// Whether a statement follows the parentheses that follow `word`.
pub fn has_header(word: &str) -> bool {
    matches!(word, "if" | "for" | "while" | "with")
}

/// Whether `word` may go on with the statement before it, across a line end or a closing brace.
fn continues(word: &str) -> bool {
    matches!(word, "else" | "while" | "catch" | "finally" | "in" | "instanceof")
        || matches!(word, "as" | "satisfies" | "of" | "extends" | "implements" | "is" | "from")
}

/// The parser takes more than Unicode does for white space.
fn is_wide_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}')
}

impl Scanner<'_> {
    fn is_at_wide_space(&self) -> bool {
        self.code.get(self.at..).is_some_and(|rest| rest.starts_with(is_wide_space))
    }

    pub fn skip_wide_space(&mut self) -> bool {
        let is_space = self.is_at_wide_space();
        if is_space {
            self.is_after_line_end |= self.is_line_end(self.at);
            self.at = self.code.ceil_char_boundary(self.at + 1);
        }
        is_space
    }

    pub fn word(&mut self) {
        let start = self.at;
        self.at += 1;
        while is_word(self.peek(0)) && (self.peek(0).is_ascii() || !self.is_at_wide_space()) {
            self.at += 1;
        }
        let word = self.code.get(start..self.at).unwrap_or_default();
        if self.last == Last::Dot {
            // As a member it is no keyword. Any name will do.
            (self.last, self.word) = (Last::Operand, "member");
            return;
        }
        self.end_statement_before(word);
        let is_for_await = word == "await" && self.word == "for";
        self.last = self.keyword(word);
        self.word = if is_for_await { "for" } else { word };
    }

    fn end_statement_before(&mut self, word: &str) {
        let may_end = match self.last {
            Last::Semicolon | Last::Block => true,
            Last::Operand => self.is_after_line_end,
            _ => word == "case",
        };
        if !may_end {
            return;
        }
        if word == "else" || word == "while" {
            self.height.end_expression();
        } else if self.last == Last::Semicolon || !continues(word) && !self.height.bracket().is_in_class_head {
            self.end_statement();
        }
    }

    fn keyword(&mut self, word: &str) -> Last {
        let last = match word {
            "if" | "else" | "for" | "while" | "do" | "with" => {
                self.height.nest_statement();
                return Last::Operator;
            }
            "implements" => {
                self.height.bracket().is_in_class_head = true;
                Last::Contextual
            }
            "of" if self.last == Last::Operand && self.height.bracket().opener == Opener::Header => Last::Operator,
            "await" | "yield" | "return" | "throw" | "case" | "default" | "typeof" | "void" | "delete" | "new"
            | "in" | "instanceof" | "extends" | "break" | "continue" | "export" => Last::Operator,
            "function" | "class" | "async" | "as" | "satisfies" | "is" | "of" | "keyof" | "readonly" | "infer"
            | "unique" | "asserts" | "abstract" | "declare" => Last::Contextual,
            // Any keyword can be spelled with escapes.
            _ if word.as_bytes().contains(&b'\\') => Last::Contextual,
            _ => return Last::Operand,
        };
        self.height.add(weight::TOKEN);
        last
    }

    /// The word that stands next, and what follows it, each without the blanks before it.
    fn word_ahead(&self, from: usize) -> (&[u8], &[u8]) {
        let rest = self.bytes[from..].trim_ascii_start();
        let (word, after) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii() && is_word(**byte)).count());
        (word, after.trim_ascii_start())
    }

    /// Whether the parser may read far into the parentheses that were just opened, as the parameters of an arrow.
    pub fn may_start_parameters(&self) -> bool {
        match self.word_ahead(self.at) {
            (_, [b'/' | 0x0B | 0x80.., ..]) | (b"", [b'[' | b'{' | b'.', ..]) => true,
            (b"", _) | (_, [b'=', b'=' | b'>', ..]) => false,
            ([first, ..], after) => !first.is_ascii_digit() && matches!(after, [b'=' | b',', ..]),
        }
    }

    /// `<T,` or `<T extends U`, which in TSX starts an arrow function and no element.
    pub fn is_at_type_parameters(&mut self) -> bool {
        match self.word_ahead(self.at + 1) {
            (b"", _) => false,
            (_, [b',', ..]) => true,
            (_, after) if after.starts_with(b"extends ") => {
                // The parser could yet try that as an attribute. As a default, it must be a type.
                let keyword = self.bytes.len() - after.len();
                self.masked[keyword..keyword + "extends".len()].copy_from_slice(b"=      ");
                true
            }
            _ => false,
        }
    }
}
