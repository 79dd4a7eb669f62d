//! Measures JSX.

use super::{Last, Opener, Scanner};
use crate::syntax::script::height::weight;

impl Scanner<'_> {
    /// Passes over the `<` of an opening tag.
    pub fn open_tag(&mut self) {
        self.at += 1;
        self.open(Opener::Tag, 0);
    }

    fn open_container(&mut self) {
        self.at += 1;
        self.open(Opener::Container, 0);
        (self.last, self.word) = (Last::Operator, "");
    }

    fn close_element(&mut self) {
        self.height.close();
        (self.last, self.word, self.is_after_line_end) = (Last::Operand, "", false);
    }

    /// Reads one token of an opening tag.
    pub fn tag(&mut self) {
        match self.peek(0) {
            b'/' if self.skip_comment() => {}
            b'/' => self.end_tag(),
            b'>' => {
                self.at += 1;
                self.height.bracket().opener = Opener::Element;
            }
            b'{' => self.open_container(),
            b'<' if self.bytes[..self.at].trim_ascii_end().ends_with(b"=") => self.open_tag(),
            b'<' if self.dialect.has_types => {
                self.at += 1;
                self.open(Opener::TypeArguments, 0);
                self.last = Last::Operator;
            }
            quote @ (b'"' | b'\'') => {
                let start = self.at + 1;
                let end = memchr::memchr(quote, &self.bytes[start..]).map_or(self.bytes.len(), |length| start + length);
                self.masked[start..end].fill(b' ');
                self.at = (end + 1).min(self.bytes.len());
            }
            b'(' | b'[' | b'`' | b'<' | b'!' | b'~' | b'+' | b'*' | b'?' | b'&' | b'|' | b'^' | b'%' | b',' | b';' => {
                self.refuse()
            }
            byte => {
                self.height.add(if matches!(byte, b'.' | b'-' | b'=') { weight::TOKEN } else { 0 });
                self.at += 1;
            }
        }
    }

    /// Passes over `/>` or `/name>`.
    fn end_tag(&mut self) {
        self.at += 1;
        while matches!(self.peek(0), b'.' | b':' | b'-' | b' ' | b'\t' | b'\n' | b'\r')
            || super::words::is_word(self.peek(0))
        {
            self.height.add(if self.peek(0) == b'.' { weight::TOKEN } else { 0 });
            self.at += 1;
        }
        match self.peek(0) {
            b'>' => self.at += 1,
            _ if self.at < self.bytes.len() => self.refuse(),
            _ => {}
        }
        if !self.height.is_past_limit() {
            self.close_element();
        }
    }

    /// Reads an element's text, and the start of what follows that.
    pub fn children(&mut self) {
        let end =
            memchr::memchr2(b'<', b'{', &self.bytes[self.at..]).map_or(self.bytes.len(), |length| self.at + length);
        self.masked[self.at..end].fill(b')');
        self.at = end;
        self.height.end_expression();
        match self.peek(0) {
            b'{' => self.open_container(),
            b'<' => {
                let rest = self.bytes[self.at + 1..].trim_ascii_start();
                if matches!(rest, [b'/', next, ..] if !matches!(next, b'/' | b'*')) {
                    self.at = self.bytes.len() - rest.len();
                    self.end_tag();
                } else {
                    self.open_tag();
                }
            }
            _ => {}
        }
    }
}
