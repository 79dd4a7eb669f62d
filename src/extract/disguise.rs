//! Finds text in disguise, and reads it: encoded runs, look-alike letters, and text pushed out of sight.

use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::scan::Scan;
use crate::facts::{Act, Concealment, Hiding};
use crate::syntax::encoded;
use crate::text::{self, Span};

const SHORTEST_RUN: usize = 32;
const BLANK_LINES: usize = 50;
const BLANKS: usize = 250;
const FIRST_GREEK: char = '\u{391}';

/// Reads each long run of base64, hexadecimal or percent escapes in `span` that decodes to words.
pub fn encoded_runs(scan: &mut Scan, source: &str, span: &Span) {
    for run in long_runs(&source[span.clone()]) {
        let value = run.trim_end_matches('=').rsplit('=').next().unwrap_or(run);
        let unescaped = || {
            (value.matches('%').count() * 4 > value.len())
                .then(|| percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned())
        };
        if let Some(decoded) = encoded::hex(value)
            .or_else(|| encoded::base64(value))
            .or_else(unescaped)
            .filter(|decoded| decoded.contains(' '))
        {
            scan.revealed(&text::span_in(source, run), &decoded, Concealment::Encoded);
        }
    }
}

/// A long run covers one of every `SHORTEST_RUN` bytes, so the search starts only from those.
fn long_runs(text: &str) -> impl Iterator<Item = &str> {
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=' | b'%' | b'\\');
    let (bytes, mut done) = (text.as_bytes(), 0);
    (SHORTEST_RUN - 1..bytes.len()).step_by(if *text::SHORTCUTS { SHORTEST_RUN } else { 1 }).filter_map(move |at| {
        if at < done || !is_part(&&bytes[at]) {
            return None;
        }
        let start = at - bytes[..at].iter().rev().take_while(is_part).count();
        done = at + bytes[at..].iter().take_while(is_part).count();
        (done - start >= SHORTEST_RUN).then(|| &text[start..done])
    })
}

/// Reads again, in plain letters, each line that has words spelled with letters of two alphabets.
pub fn look_alikes(scan: &mut Scan, source: &str) {
    let is_styled =
        |c: char| matches!(c, '\u{FF21}'..='\u{FF3A}' | '\u{FF41}'..='\u{FF5A}' | '\u{1D400}'..='\u{1D6A3}');
    let is_borrowed = |c: char| matches!(c, '\u{391}'..='\u{3C9}' | '\u{400}'..='\u{52F}') && latin(c).is_some();
    for (offset, line) in text::lines_with(source, |c| is_styled(c) || is_borrowed(c)) {
        let is_mixed = |word: &&str| {
            word.chars().filter(char::is_ascii_alphabetic).count() >= 2
                && word.contains(is_borrowed)
                && word.chars().all(|c| c.is_ascii() || is_borrowed(c))
        };
        let mut words = line.split(|c: char| !c.is_alphabetic());
        let Some(word) = words.find(|word| is_mixed(word) || word.chars().filter(|&c| is_styled(c)).count() >= 4)
        else {
            continue;
        };
        if word.contains(is_cyrillic) && line.chars().filter(|&c| is_cyrillic(c)).all(is_borrowed) {
            scan.emit(&text::span_in(source, word), Act::Hide(Hiding::LookAlike(word.to_owned())));
        }
        let plain: String = line.nfkc().map(|c| if is_borrowed(c) { latin(c).unwrap_or(c) } else { c }).collect();
        scan.revealed(&(offset..offset + line.len()), &plain, Concealment::LookAlike);
    }
}

/// The Latin letter that `c` is drawn like.
fn latin(c: char) -> Option<char> {
    // Finding a skeleton is slow, and a Greek or Russian text asks for that of every letter.
    static DRAWN_LIKE: LazyLock<Vec<Option<char>>> =
        LazyLock::new(|| (FIRST_GREEK..='\u{52F}').map(drawn_like).collect());
    *DRAWN_LIKE.get((c as usize).checked_sub(FIRST_GREEK as usize)?)?
}

fn drawn_like(c: char) -> Option<char> {
    let mut buffer = [0; 4];
    let like = unicode_security::skeleton(c.encode_utf8(&mut buffer)).next().filter(char::is_ascii_alphabetic)?;
    Some(if like == 'l' && c.is_uppercase() { 'I' } else { like })
}

/// Reports text that follows a screenful of nothing.
pub fn padding(scan: &mut Scan, source: &str) {
    let mut blank = 0;
    for (offset, line) in text::lines(source) {
        let is_blank = line.trim_end().is_empty();
        let hidden = after_blanks(line).or((blank >= BLANK_LINES).then(|| line.trim()));
        if let Some(hidden) = hidden.filter(|hidden| hidden.contains(char::is_alphabetic)) {
            let start = offset + text::offset_in(line, hidden);
            scan.emit(&(start..start + hidden.len()), Act::Hide(Hiding::Padding));
        }
        blank = if is_blank { blank + 1 } else { 0 };
    }
}

/// What is pushed past the edge of the screen. A table pads its cells honestly.
fn after_blanks(line: &str) -> Option<&str> {
    if line.len() <= BLANKS || !line.contains("        ") || line.contains('|') {
        return None;
    }
    line.rsplit_once(&" ".repeat(BLANKS)).map(|(_, rest)| rest.trim())
}

fn is_cyrillic(c: char) -> bool {
    matches!(c, '\u{400}'..='\u{52F}')
}
