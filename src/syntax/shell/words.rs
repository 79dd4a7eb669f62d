//! Reads one word of a command, with its quotes, variables and substitutions.

use super::{Command, Parser, Pipeline, Word, WordPart};
use crate::limits;
use crate::syntax::encoded;

impl Parser<'_> {
    pub(super) fn word(&mut self, closer: u8) -> Word {
        let mut word = Word { parts: Vec::new(), span: self.at..self.at };
        while let Some(byte) = self.peek() {
            let (rest, first) = (self.rest(), self.at == word.span.start);
            match byte {
                b'<' if placeholder(rest).is_some() => {
                    let name = placeholder(rest).unwrap_or_default();
                    self.at += name.len();
                    word.push(name);
                }
                b'<' | b'>' if first && rest[1..].starts_with('(') => {
                    self.at += 2;
                    word.parts.push(WordPart::Output(self.list(b')')));
                }
                b'(' if self.powershell || self.source[..self.at].ends_with('=') => {
                    self.at += 1;
                    let inner = self.list(b')');
                    self.bracketed(&mut word, inner);
                }
                b'{' if self.powershell && self.source[..self.at].ends_with('@') => {
                    self.at += 1;
                    word.parts.push(WordPart::Output(self.list(b'}')));
                }
                _ if !first
                    && (b" \t\r\n;|&<>()".contains(&byte) || byte == closer && (byte != b'}' || self.powershell)) =>
                {
                    break;
                }
                b'\'' | b'"' if self.opens_quote(byte) => {
                    self.at += 1;
                    word.push("");
                    if byte == b'"' {
                        self.expanding(&mut word, b'"');
                    } else {
                        word.push(self.take_while(|byte| byte != b'\''));
                        self.eat("'");
                    }
                }
                b'$' if rest.starts_with("$'") => {
                    self.at += 2;
                    let (text, spelled) = encoded::unescape(self.take_while(|byte| byte != b'\''));
                    self.eat("'");
                    if spelled { word.parts.push(WordPart::Spelled(text)) } else { word.push(&text) }
                }
                _ if self.expansion(&mut word, false) => {}
                _ => {
                    let start = self.at;
                    self.take_char();
                    self.take_while(|byte| byte.is_ascii_alphanumeric() || b"-_./:=".contains(&byte) || byte >= 0x80);
                    word.push(&self.source[start..self.at]);
                }
            }
        }
        word.span.end = self.at;
        word
    }

    /// In PowerShell, brackets hold an expression. In a shell they hold an array's words.
    fn bracketed(&self, word: &mut Word, inner: Vec<Pipeline>) {
        if self.powershell {
            return word.parts.push(WordPart::Output(inner));
        }
        for item in inner.into_iter().flatten().flat_map(|command| command.words) {
            word.parts.extend(item.parts);
            word.push(" ");
        }
    }

    /// An apostrophe in a sentence must not swallow the commands after it.
    fn opens_quote(&self, quote: u8) -> bool {
        let after = &self.rest().as_bytes()[1..];
        let Some(end) = memchr::memchr(quote, after) else { return false };
        let in_word = self.source[..self.at].ends_with(char::is_alphabetic) && after[0].is_ascii_alphabetic();
        !(in_word && after[..end].contains(&b'\n'))
    }

    /// Text in which only `$`, backticks and escapes count, up to `closer`.
    pub(super) fn expanding(&mut self, word: &mut Word, closer: u8) {
        while let Some(byte) = self.peek() {
            if byte == closer && closer != 0 {
                self.at += 1;
                break;
            } else if !self.expansion(word, true) {
                word.push(self.take_char());
                word.push(self.take_while(|byte| !b"\"$`\\".contains(&byte)));
            }
        }
    }

    /// The same, of all that `word` spans. The parser stays where it is.
    pub(super) fn expanding_within(&mut self, word: &mut Word) {
        let outer = (self.source, self.at, self.resume.take());
        (self.source, self.at) = (&self.source[..word.span.end], word.span.start);
        self.expanding(word, 0);
        (self.source, self.at, self.resume) = outer;
    }

    /// The commands of the `$( … )` or `$(( … ))` that starts here.
    fn substitution(&mut self) -> Vec<Pipeline> {
        let start = self.at;
        self.at += 1;
        if let Some(words) = self.arithmetic() {
            return vec![vec![Command { words, span: start..self.at, ..Command::default() }]];
        }
        self.at += 1;
        self.list(b')')
    }

    /// What follows the name in `${name…}`, with the closing brace.
    fn modifier(&mut self) -> Word {
        let mut word = Word { parts: Vec::new(), span: self.at..self.at };
        self.depth += 1;
        while let Some(byte) = self.peek().filter(|byte| !b"}\n".contains(byte)) {
            if self.depth >= limits::NESTING {
                self.too_deep.get_or_insert(self.at);
                self.at = self.source.len();
            } else if byte == b'"' || byte == b'\'' {
                self.at += 1;
            } else if !self.expansion(&mut word, true) {
                word.push(self.take_char());
            }
        }
        self.depth -= 1;
        word.span.end = self.at;
        self.eat("}");
        word
    }

    fn expansion(&mut self, word: &mut Word, quoted: bool) -> bool {
        let rest = self.rest();
        let is_name = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        if rest.starts_with(if self.powershell { '`' } else { '\\' }) {
            if quoted && !self.powershell && !rest[1..].starts_with(['"', '$', '`', '\\', '\n']) {
                return false;
            }
            self.at += 1;
            word.push(self.take_char().trim_end_matches('\n'));
        } else if rest.starts_with("$(") {
            word.parts.push(WordPart::Output(self.substitution()));
        } else if rest.starts_with('`')
            && rest[1..].bytes().take_while(|&byte| byte != b'\n').any(|byte| byte == b'`')
            && !rest.starts_with("``")
        {
            self.at += 1;
            word.parts.push(WordPart::Output(self.list(b'`')));
        } else if self.eat("${") {
            self.take_while(|byte| byte == b'{' || byte == b' ');
            let _ = self.eat("env:") || self.eat("secrets.");
            let name = if self.eat("@") || self.eat("*") { self.slice() } else { self.take_while(is_name).to_owned() };
            let has_default = self.eat(":-") || self.eat(":=") || self.eat("-") || self.eat("=");
            let mut modifier = self.modifier();
            // Any other modifier gives no text, and still runs its commands.
            modifier.parts.retain(|part| {
                has_default || matches!(part, WordPart::Output(_) | WordPart::Variable { default: Some(_), .. })
            });
            word.parts.push(WordPart::Variable { name, default: (!modifier.parts.is_empty()).then_some(modifier) });
        } else if rest.starts_with('$')
            && rest.as_bytes().get(1).is_some_and(|&byte| is_name(byte) || b"@*".contains(&byte))
        {
            self.at += 1;
            let _ = self.eat("env:") || self.eat("Env:") || self.eat("ENV:");
            let name = if self.eat("@") || self.eat("*") { "@" } else { self.take_while(is_name) };
            word.parts.push(WordPart::Variable { name: name.to_owned(), default: None });
        } else {
            return false;
        }
        true
    }

    /// The name of the parameters after `${@`: `@` for all, or `@:2` for those from the second on.
    fn slice(&mut self) -> String {
        let has_offset =
            self.rest().strip_prefix(':').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        if has_offset && self.eat(":") {
            return format!("@:{}", self.take_while(|byte| byte.is_ascii_digit()));
        }
        "@".to_owned()
    }
}

/// The `<name>` that `text` starts with, which is a blank to fill in and not two redirections.
pub(super) fn placeholder(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('<')?;
    let length = inside
        .bytes()
        .take(80)
        .take_while(|&byte| byte.is_ascii_alphanumeric() || b"-_ ./:,|".contains(&byte) || byte >= 0x80)
        .count();
    let is_name = inside.starts_with(char::is_alphabetic)
        && inside.as_bytes().get(length) == Some(&b'>')
        && !inside[..length].ends_with(' ');
    is_name.then(|| &text[..length + 2])
}
