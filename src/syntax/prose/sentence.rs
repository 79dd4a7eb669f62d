//! Splits prose into sentences, and those into words, marks and inline code.

use super::pattern;
use super::token::{NO_WORD, Token, TokenKind};
use crate::limits::SENTENCE_TOKENS;
use crate::text::unicode::is_unspaced;
use crate::text::{SHORTCUTS, Span};

pub struct Sentence<'a> {
    pub source: &'a str,
    pub tokens: &'a [Token],
}

impl Sentence<'_> {
    pub fn text(&self, index: usize) -> &str {
        &self.source[self.tokens[index].span.clone()]
    }

    /// The source of a range of tokens.
    pub fn span(&self, tokens: &Span) -> Span {
        self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end
    }
}

/// Calls `visit` on each sentence in `span`. `codes` are the pieces of inline code, in order.
pub fn split(source: &str, span: &Span, codes: &[Span], visit: &mut dyn FnMut(&Sentence<'_>)) {
    let bytes = &source.as_bytes()[..span.end];
    let mut tokens: Vec<Token> = Vec::with_capacity(32);
    let mut codes = &codes[codes.partition_point(|code| code.end <= span.start)..];
    let (mut at, mut quote_end) = (span.start, 0);
    let most_plain = if *SHORTCUTS { SENTENCE_TOKENS - 1 } else { 0 };
    while at < span.end {
        if bytes[at] == b' ' {
            at += 1;
            continue;
        }
        while codes.first().is_some_and(|code| code.end <= at) {
            codes = &codes[1..];
        }
        let in_code = codes.first().is_some_and(|code| code.start <= at);
        let rest = &source[at..span.end];
        if let Some((plain, word)) = pattern::plain_word(rest.as_bytes()).filter(|_| tokens.len() < most_plain) {
            tokens.push(Token { kind: TokenKind::Word, word, span: at..at + plain, quoted: at < quote_end, in_code });
            at += plain + 1;
            continue;
        }
        let c = rest.chars().next().unwrap_or(' ');
        let after = &rest[c.len_utf8()..];
        let (mut length, mut kind, mut ends) = (c.len_utf8(), None, false);
        if is_unspaced(c) {
            kind = Some(TokenKind::Word);
        } else if c.is_alphanumeric()
            || matches!(c, '~' | '$' | '/' | '.' | '%')
                && !source[..at].ends_with(char::is_alphanumeric) | source[..at].ends_with(is_unspaced)
                && after.starts_with(|c: char| c.is_ascii_alphabetic() || "/{.".contains(c))
                && !rest.starts_with("...")
        {
            let (its_length, its_kind) = word(rest);
            (length, kind) = (its_length, Some(its_kind));
        } else if !in_code {
            match c {
                ',' | '，' | '、' => kind = Some(TokenKind::Pause),
                ':' | ';' | '|' | '(' | ')' | '—' | '–' | '→' | '：' | '；' | '（' | '）' => {
                    kind = Some(TokenKind::Break)
                }
                '-' if after.starts_with(' ') => kind = Some(TokenKind::Break),
                '.' | '!' | '?' | '。' | '！' | '？' => ends = at >= quote_end && !after.starts_with('['),
                '\n' => ends = after.trim_start_matches(' ').starts_with(['\n', '-', '#', '|']),
                _ if at >= quote_end => {
                    quote_end = closing_quote(&source[..at], c, after).map_or(quote_end, |end| at + length + end + 1)
                }
                _ => {}
            }
        }
        if let Some(kind) = kind {
            let word = if kind == TokenKind::Word { pattern::word_id(&rest[..length]) } else { NO_WORD };
            tokens.push(Token { kind, word, span: at..at + length, quoted: at < quote_end, in_code });
        }
        at += length;
        if ends && !tokens.is_empty() || tokens.len() >= SENTENCE_TOKENS {
            visit(&Sentence { source, tokens: &tokens });
            tokens.drain(..if ends { tokens.len() } else { SENTENCE_TOKENS - 60 });
        }
    }
    if !tokens.is_empty() {
        visit(&Sentence { source, tokens: &tokens });
    }
}

/// The length and kind of the token that `text` starts with.
fn word(text: &str) -> (usize, TokenKind) {
    let run = |text: &str| {
        let ascii = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
        match text.as_bytes().get(ascii) {
            Some(0x80..) => text.find(|c: char| !c.is_alphanumeric() || is_unspaced(c)).unwrap_or(text.len()),
            _ => ascii,
        }
    };
    let letters = run(text);
    let rest = &text[letters..];
    if let Some(ending) = rest.strip_prefix(['\'', '’']).filter(|ending| (1..=2).contains(&run(ending))) {
        return (text.len() - ending.len() + run(ending), TokenKind::Word);
    }
    let joins = rest.strip_prefix(['.', '/', '_', '@', '\\']).is_some_and(|next| {
        next.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.') && !next.starts_with("..")
    });
    if letters > 0 && !joins && !rest.starts_with("://") {
        return (letters, TokenKind::Word);
    }
    let end = text
        .find(|c: char| {
            c.is_whitespace()
                || matches!(c, '`' | '"' | '\'' | '<' | '>' | '(' | ')' | '|' | ',' | ';')
                || !c.is_ascii() && (is_unspaced(c) || !c.is_alphanumeric())
        })
        .unwrap_or(text.len());
    let mut literal = text[..end].trim_end_matches(['.', ':', '!', '?', '*', '_', ']']);
    if among_abbreviations(literal) && text[literal.len()..].starts_with('.') {
        literal = &text[..=literal.len()];
    }
    // In `read/write`, the slash joins two words.
    if letters > 0
        && literal.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'/')
        && literal.matches('/').count() == 1
    {
        return (letters, TokenKind::Word);
    }
    (
        literal.len().max(letters).max(1),
        if among_abbreviations(literal.trim_end_matches('.')) { TokenKind::Word } else { TokenKind::Literal },
    )
}

fn among_abbreviations(word: &str) -> bool {
    word.eq_ignore_ascii_case("e.g") || word.eq_ignore_ascii_case("i.e")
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
    let near = &after[..after.floor_char_boundary(400)];
    near.match_indices(closer)
        .map(|(at, _)| at)
        .find(|&at| !near[at + closer.len_utf8()..].starts_with(|c: char| c.is_ascii_alphabetic()))
}
