//! Words, numbers and operators. A quotation mark or a slash is a token by itself: the parser knows what it starts.

use super::Parser;

#[derive(Clone, Copy, Default)]
pub struct Token<'a> {
    /// Empty at the end of the code.
    pub text: &'a str,
    pub start: usize,
    /// How far it is indented, if it is the first on its line.
    pub indent: Option<usize>,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| is_letter(c) || c == '#')
    }

    pub fn is_number(&self) -> bool {
        matches!(self.text.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..])
    }

    pub fn is_quote(&self) -> bool {
        matches!(self.text, "\"" | "'" | "`")
    }
}

fn is_letter(c: char) -> bool {
    c.is_ascii_alphabetic() || c == '_' || c == '$' || !c.is_ascii() && !is_blank(c)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{FEFF}'
}

impl<'a> Parser<'a> {
    pub(super) fn advance(&mut self) {
        self.resume_at(self.token.start + self.token.text.len());
    }

    pub(super) fn resume_at(&mut self, offset: usize) {
        (self.end, self.token) = (offset, self.token_at(offset));
    }

    pub(super) fn peek(&self) -> Token<'a> {
        self.token_at(self.token.start + self.token.text.len())
    }

    /// Whether a Python statement ends before the current token.
    pub(super) fn is_past_line(&self) -> bool {
        self.is_python() && self.brackets == 0 && self.token.indent.is_some() || self.is("")
    }

    pub(super) fn token_at(&self, mut at: usize) -> Token<'a> {
        let (code, is_python) = (self.code, self.is_python());
        let mut indent = (at == 0).then_some(0);
        loop {
            let (length, next) = match code.as_bytes()[at..] {
                [b' ', ..] => (1, indent.map(|column| column + 1)),
                [b'\n' | b'\r', ..] => (1, Some(0)),
                [b'\t', ..] => (1, indent.map(|column| column / 8 * 8 + 8)),
                [b'\\', b'\n' | b'\r', ..] if is_python => (2, indent),
                [b'#', ..] if is_python => (self.line_length(at), indent),
                [b'/', b'/', ..] if !is_python => (self.line_length(at), indent),
                [b'/', b'*', ..] if !is_python => {
                    let end = memchr::memmem::find(&code.as_bytes()[at + 2..], b"*/");
                    let length = end.map_or(code.len() - at, |end| end + 4);
                    (length, indent.or(code[at..at + length].contains('\n').then_some(0)))
                }
                [0x0B | 0x0C | 0x80.., ..] => match code[at..].chars().next().filter(|&c| is_blank(c)) {
                    Some(c @ ('\u{2028}' | '\u{2029}')) => (c.len_utf8(), Some(0)),
                    Some(c) => (c.len_utf8(), indent),
                    None => break,
                },
                _ => break,
            };
            (at, indent) = (at + length, next);
        }
        Token { text: &code[at..at + token_length(&code[at..], is_python)], start: at, indent }
    }

    /// JavaScript also ends a comment at Unicode's two separators.
    fn line_length(&self, from: usize) -> usize {
        let rest = &self.code.as_bytes()[from..];
        let ends =
            |&at: &usize| rest[at] != 0xE2 || !self.is_python() && matches!(rest[at + 1..], [0x80, 0xA8 | 0xA9, ..]);
        memchr::memchr3_iter(b'\n', b'\r', 0xE2, rest).find(ends).unwrap_or(rest.len())
    }
}

fn token_length(text: &str, is_python: bool) -> usize {
    let run = |from: usize, also: u8| {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || [b'_', also].contains(byte);
        let plain = from + text.as_bytes()[from..].iter().take_while(|byte| is_plain(byte)).count();
        match text.as_bytes().get(plain) {
            Some(0x80..) => {
                text.len() - text[plain..].trim_start_matches(|c: char| is_letter(c) || c.is_ascii_digit()).len()
            }
            _ => plain,
        }
    };
    match *text.as_bytes() {
        [] => 0,
        [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | 0x80.., ..] => run(0, b'$'),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => run(1, b'.'),
        [b'#', ..] => run(1, b'$'),
        [b'>', b'>', b'>', b'=', ..] => 4,
        [b'.', b'.', b'.', ..] | [b'>', b'>', b'>', ..] | [b'=' | b'!', b'=', b'=', ..] => 3,
        [first @ (b'*' | b'/' | b'<' | b'>' | b'&' | b'|' | b'?'), second, ..] if first == second => {
            2 + usize::from(text.as_bytes().get(2) == Some(&b'='))
        }
        [b'?', b'.', b'0'..=b'9', ..] => 1,
        [b'+', b'+', ..] | [b'-', b'-', ..] | [b'=', b'>', ..] | [b'?', b'.', ..] if !is_python => 2,
        [b':', b'=', ..] | [b'-', b'>', ..] if is_python => 2,
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'=' | b'!' | b'&' | b'|' | b'^' | b'@', b'=', ..] => 2,
        _ => 1,
    }
}
