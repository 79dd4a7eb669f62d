//! Cuts prose into sentences, and those into words, marks and inline code.

use super::compiled::{COMPILED, classes_of};
use super::dictionary::Dictionary;
use super::sentence::Sentence;
use super::token::{Form, NO_WORD, Token, TokenKind, WordId};
use crate::catalog::lexicon::{CROSSES, Class, Classes};
use crate::limits::{QUOTATION_BYTES, SENTENCE_OVERLAP, SENTENCE_TOKENS};
use crate::text::unicode::is_unspaced;
use crate::text::{SHORTCUTS, Span};

/// Calls `visit` on each sentence in `span`, which is not yet parsed. `codes` are the pieces of inline code, in order.
pub fn split<'a>(source: &'a str, span: &Span, codes: &[Span], visit: &mut dyn FnMut(&mut Sentence<'a>)) {
    let mut splitter = Splitter {
        dictionary: &COMPILED.dictionary,
        source: &source[..span.end],
        codes: &codes[codes.partition_point(|code| code.end <= span.start)..],
        at: span.start,
        quote_end: 0,
        sentence: Sentence::new(source),
    };
    while splitter.at < span.end {
        let is_whole = splitter.read_sentence();
        let Some(resume) = splitter.sentence.tokens.iter().nth_back(SENTENCE_OVERLAP).filter(|_| !is_whole) else {
            splitter.finish(visit);
            continue;
        };
        // What is too long is read in parts that overlap.
        splitter.at = resume.span.start;
        splitter.codes = &codes[codes.partition_point(|code| code.end <= splitter.at)..];
        splitter.finish(visit);
    }
}

struct Splitter<'a, 'b> {
    dictionary: &'static Dictionary,
    /// Up to the end of what is to be read.
    source: &'a str,
    /// Those that do not end before `at`.
    codes: &'b [Span],
    at: usize,
    quote_end: usize,
    sentence: Sentence<'a>,
}

impl<'a> Splitter<'a, '_> {
    fn finish(&mut self, visit: &mut dyn FnMut(&mut Sentence<'a>)) {
        if !self.sentence.tokens.is_empty() {
            visit(&mut self.sentence);
            self.sentence.clear();
        }
    }

    /// `false` if it stopped before the sentence did.
    fn read_sentence(&mut self) -> bool {
        let (bytes, takes_shortcut) = (self.source.as_bytes(), *SHORTCUTS);
        while self.at < bytes.len() {
            if bytes[self.at] == b' ' {
                self.at += 1;
                continue;
            }
            if self.sentence.tokens.len() >= SENTENCE_TOKENS {
                return false;
            }
            while self.codes.first().is_some_and(|code| code.end <= self.at) {
                self.codes = &self.codes[1..];
            }
            let in_code = self.codes.first().is_some_and(|code| code.start <= self.at);
            if takes_shortcut && let Some((length, word, form)) = self.dictionary.look_up_plain(&bytes[self.at..]) {
                self.push(TokenKind::Word, length, (word, form), in_code);
                self.at += 1;
            } else if self.read_other(in_code) {
                break;
            }
        }
        true
    }

    /// Reads any token or mark, and says whether it ends the sentence.
    fn read_other(&mut self, in_code: bool) -> bool {
        let (before, rest) = self.source.split_at(self.at);
        let c = rest.chars().next().unwrap_or(' ');
        let after = &rest[c.len_utf8()..];
        let none = (NO_WORD, Form::Base);
        if is_unspaced(c) || !c.is_ascii() && CROSSES.contains(&&rest[..c.len_utf8()]) {
            self.push(TokenKind::Word, c.len_utf8(), self.dictionary.look_up(&rest[..c.len_utf8()]), in_code);
        } else if c.is_alphanumeric() || starts_literal(before, c, after) {
            let (length, kind) = self.word(rest);
            let found = if kind == TokenKind::Word { self.dictionary.look_up(&rest[..length]) } else { none };
            self.push(kind, length, found, in_code);
        } else if in_code {
            self.at += c.len_utf8();
        } else if let Some(length) = link_target(c, after) {
            self.at += "](".len();
            self.push(TokenKind::Literal, length, none, false);
            self.at += ")".len();
        } else if let Some(kind) = mark(c, after) {
            self.push(kind, c.len_utf8(), none, false);
        } else {
            let is_quoted = self.at < self.quote_end;
            self.at += c.len_utf8();
            match c {
                '.' | '!' | '?' | '。' | '！' | '？' => return !is_quoted && !after.starts_with(['[', '`']),
                '\n' => return after.trim_start_matches(' ').starts_with(['\n', '-', '#', '|']),
                _ if is_quoted => {}
                _ => self.quote_end = closing_quote(before, c, after).map_or(self.quote_end, |end| self.at + end + 1),
            }
        }
        false
    }

    #[inline]
    fn push(&mut self, kind: TokenKind, length: usize, (word, form): (WordId, Form), in_code: bool) {
        let (span, quoted) = (self.at..self.at + length, self.at < self.quote_end);
        let mut classes = Classes::NONE;
        if word != NO_WORD {
            let entry = &self.dictionary.entries[usize::from(word)];
            self.sentence.needs.add(&entry.needs);
            classes = if in_code { classes } else { entry.classes };
            self.sentence.classes.add(classes);
        }
        self.sentence.has_literal |= in_code || kind == TokenKind::Literal;
        self.at = span.end;
        self.sentence.tokens.push(Token { kind, word, classes, form, width: 1, clause: 0, span, quoted, in_code });
    }

    /// The length and kind of the token that `text` starts with.
    fn word(&self, text: &str) -> (usize, TokenKind) {
        let length = letters(text);
        let rest = &text[length..];
        if let Some(ending) = rest.strip_prefix(['\'', '’']).filter(|ending| (1..=2).contains(&letters(ending))) {
            return (text.len() - ending.len() + letters(ending), TokenKind::Word);
        }
        if length > 0 && !goes_on_as_literal(rest) {
            return (length, TokenKind::Word);
        }
        let literal = text[..literal_end(text)].trim_end_matches(['.', ':', '!', '?', '*', '_', ']']);
        if literal.eq_ignore_ascii_case("e.g") || literal.eq_ignore_ascii_case("i.e") {
            return (literal.len() + usize::from(text[literal.len()..].starts_with('.')), TokenKind::Word);
        }
        if self.joins_two_words(literal) {
            return (length, TokenKind::Word);
        }
        (literal.len().max(length).max(1), TokenKind::Literal)
    }

    /// As in "read/write" and "and/or", and unlike `tools/sync`.
    fn joins_two_words(&self, literal: &str) -> bool {
        let Some((first, second)) = literal.split_once('/') else { return false };
        let is_plain = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic());
        let is_joinable = || {
            let classes = classes_of(first);
            classes.is_grammar() || classes.has_any(&[Class::Verb, Class::User])
        };
        is_plain(first) && is_plain(second) && is_joinable()
    }
}

/// The length of the letters and digits that `text` starts with.
fn letters(text: &str) -> usize {
    let ascii = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    match text.as_bytes().get(ascii) {
        Some(0x80..) => text.find(|c: char| !c.is_alphanumeric() || is_unspaced(c)).unwrap_or(text.len()),
        _ => ascii,
    }
}

/// Whether a path or a variable starts with the mark `c`.
fn starts_literal(before: &str, c: char, after: &str) -> bool {
    matches!(c, '~' | '$' | '/' | '.' | '%')
        && (!before.ends_with(char::is_alphanumeric) || before.ends_with(is_unspaced))
        && after.starts_with(|c: char| c.is_ascii_alphabetic() || "/{.".contains(c))
        && !(c == '.' && after.starts_with(".."))
}

/// Whether the `rest` of a text makes the letters before it the start of a path or an address.
fn goes_on_as_literal(rest: &str) -> bool {
    let is_part = |next: &str| next.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.');
    match rest.as_bytes().first() {
        Some(b'.' | b'_' | b'@' | b'\\') => is_part(&rest[1..]) && !rest[1..].starts_with(".."),
        Some(b'/') => is_part(&rest[1..]) || rest[1..].starts_with('*'),
        Some(b':') => rest.starts_with("://"),
        // `my-tool.sh` and `log-intake.example.org` are one token, and "read-only" is two.
        Some(b'-') => {
            let near = &rest[..rest.floor_char_boundary(64)];
            let joined = near.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
            joined.starts_with(['.', '/', '@']) && is_part(&joined[1..]) && !joined[1..].starts_with('.')
        }
        _ => false,
    }
}

fn literal_end(text: &str) -> usize {
    let ends_it = |c: char| {
        c.is_whitespace()
            || matches!(c, '`' | '"' | '\'' | '<' | '>' | '(' | ')' | '|' | ',' | ';')
            || !c.is_ascii() && (is_unspaced(c) || !c.is_alphanumeric())
    };
    text.find(ends_it).unwrap_or(text.len())
}

/// If `c` ends the text of a link, the length of the address in the brackets after it.
fn link_target(c: char, after: &str) -> Option<usize> {
    let target = after.strip_prefix('(').filter(|_| c == ']')?;
    let length = literal_end(target);
    (length > 0 && target[length..].starts_with(')')).then_some(length)
}

fn mark(c: char, after: &str) -> Option<TokenKind> {
    match c {
        ',' | '，' | '、' => Some(TokenKind::Comma),
        ':' | '：' => Some(TokenKind::Colon),
        ';' | '|' | '—' | '–' | '→' | '；' => Some(TokenKind::Stop),
        '-' if after.starts_with(' ') => Some(TokenKind::Stop),
        '(' | '（' => Some(TokenKind::Open),
        ')' | '）' => Some(TokenKind::Close),
        _ => None,
    }
}

/// If `c` opens a quotation, where in `after` it closes. A stray mark quotes nothing.
fn closing_quote(before: &str, c: char, after: &str) -> Option<usize> {
    let closer = match c {
        '"' => '"',
        '\'' if !before.ends_with(char::is_alphanumeric) => '\'',
        '“' => '”',
        '‘' => '’',
        '「' => '」',
        '«' => '»',
        _ => return None,
    };
    // The value of a key or an attribute is not a quotation.
    if before.ends_with('=') || before.ends_with("\": ") || after.starts_with(' ') {
        return None;
    }
    let near = &after[..after.floor_char_boundary(QUOTATION_BYTES)];
    near.match_indices(closer)
        .map(|(at, _)| at)
        .find(|&at| !near[at + closer.len_utf8()..].starts_with(|c: char| c.is_ascii_alphabetic()))
}
