//! What has rules of its own for where it ends: strings, regular expressions and JSX.

use super::{NodeKind, Parser};
use crate::syntax::Language;

impl Parser<'_> {
    /// Whether a string starts here, perhaps with one of Python's prefixes.
    pub(super) fn is_string(&self) -> bool {
        let text = self.token.text;
        self.token.is_quote()
            || self.is_python()
                && (1..=2).contains(&text.len())
                && self.code[self.token.start + text.len()..].starts_with(['"', '\''])
                && text.bytes().all(|letter| b"rbfut".contains(&letter.to_ascii_lowercase()))
    }

    /// A string, and in Python those that follow it.
    pub(super) fn string(&mut self) {
        let mark = self.mark();
        self.quoted();
        while self.is_python() && self.is_string() && !self.is_past_line() {
            self.quoted();
        }
        self.close(mark, NodeKind::Text);
    }

    fn quoted(&mut self) {
        let prefix = if self.token.is_quote() { "" } else { self.token.text };
        let (bytes, opening) = (self.code.as_bytes(), self.token.start + prefix.len());
        let quote = bytes[opening];
        let is_long = self.is_python() && bytes[opening..].starts_with(&[quote; 3]);
        let closer = &bytes[opening..opening + if is_long { 3 } else { 1 }];
        let is_format = prefix.contains(['f', 'F', 't', 'T']);
        let kind = if prefix.contains(['r', 'R']) { NodeKind::RawFragment } else { NodeKind::Fragment };
        let (mut from, mut at) = (opening + closer.len(), opening + closer.len());
        while let Some(&byte) = bytes.get(at) {
            let next = bytes.get(at + 1).copied();
            match byte {
                _ if byte == quote && bytes[at..].starts_with(closer) => {
                    self.leaf(kind, from..at);
                    return self.resume_at(at + closer.len());
                }
                b'\n' if !is_long && quote != b'`' => break,
                b'\\' if is_format && next == Some(b'{') => at += 1,
                b'\\' => at += 2,
                b'{' if is_format && next == Some(b'{') => at += 2,
                b'{' | b'$' if if byte == b'{' { is_format } else { quote == b'`' && next == Some(b'{') } => {
                    self.leaf(kind, from..at);
                    from = self.hole(at + 1 + usize::from(byte == b'$'));
                    at = from;
                }
                _ => at += 1,
            }
        }
        let end = at.min(bytes.len());
        self.is_whole = false;
        self.leaf(kind, from..end);
        self.resume_at(end);
    }

    /// Reads the code in a string or in JSX from `at`, just past its brace, and gives where the text goes on.
    fn hole(&mut self, at: usize) -> usize {
        self.resume_at(at);
        self.brackets += 1;
        if !self.is("}") {
            self.nested(if self.is_python() { Self::tuple } else { Self::sequence });
        }
        self.brackets -= 1;
        let mut at = self.token.start;
        // Python's `!r` and `:>{width}`.
        while self.is_python() && self.depth < crate::limits::NESTING {
            at += self.code[at..].find(['{', '}', '"', '\'', '\n']).unwrap_or(self.code.len() - at);
            if !self.code[at..].starts_with('{') {
                break;
            }
            self.aside(|parser| parser.nested(|parser| at = parser.hole(at + 1)));
        }
        let is_closed = self.code[at..].starts_with('}');
        self.is_whole &= is_closed;
        at + usize::from(is_closed)
    }

    pub(super) fn regex(&mut self) {
        let (bytes, start) = (self.code.as_bytes(), self.token.start);
        let (mut at, mut in_class) = (start + 1, false);
        while let Some(&byte) = bytes.get(at).filter(|&&byte| byte != b'\n' && (in_class || byte != b'/')) {
            in_class = byte == b'[' || in_class && byte != b']';
            at += if byte == b'\\' { 2 } else { 1 };
        }
        if bytes.get(at) == Some(&b'/') {
            at += 1 + bytes[at + 1..].iter().take_while(|flag| flag.is_ascii_lowercase()).count();
        } else {
            self.is_whole = false;
        }
        let end = at.min(bytes.len());
        self.leaf(NodeKind::Opaque, start..end);
        self.resume_at(end);
    }

    /// A JSX element, of which only the code in braces is kept.
    pub(super) fn element(&mut self) {
        // In TypeScript it could also be a cast, with code after it.
        self.is_whole &= self.language != Language::TypeScript;
        let (mark, bytes) = (self.mark(), self.code.as_bytes());
        let (mut at, mut elements, mut in_tag, mut closes) = (mark.start, 0, false, false);
        while at < bytes.len() && (at == mark.start || in_tag || elements > 0) {
            at += 1;
            match bytes[at - 1] {
                b'{' => at = self.hole(at),
                b'<' if !in_tag => (in_tag, closes) = (true, bytes.get(at) == Some(&b'/')),
                b'>' if in_tag && bytes[at - 2] != b'=' => {
                    in_tag = false;
                    elements += if closes { -1 } else { i32::from(bytes[at - 2] != b'/') };
                }
                quote @ (b'"' | b'\'') if in_tag => {
                    at = memchr::memchr(quote, &bytes[at..]).map_or(bytes.len(), |end| at + end + 1);
                }
                _ => {}
            }
        }
        self.is_whole &= elements == 0 && !in_tag && !self.code[mark.start..].starts_with("<!");
        self.resume_at(at);
        self.close(mark, NodeKind::Group);
    }
}
