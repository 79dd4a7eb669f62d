//! Words that nothing names as a secret, and that are too random to be anything else. Hexadecimal ones are ids.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::{FileKind, head, private_spans, runs, values};
use crate::limits;
use crate::text::{Span, span_in};

const LEAST_BYTES: usize = 16;
/// With one letter case, or with marks among its letters, a word says less by each character.
const LEAST_WEAK_BYTES: usize = 24;
const DIGESTS: &[&str] = &["sha1-", "sha256-", "sha384-", "sha512-"];
/// What base64 makes of `{"`, which each of a web token's first two parts starts with.
const WEB_TOKEN: &str = "eyJ";

pub(super) fn find(text: &str, spans: &mut Vec<Span>) {
    let is_inside = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'_' | b'-' | b'.');
    for span in runs(text, is_inside).filter(|span| span.len() >= LEAST_BYTES) {
        let word = text[span].trim_end_matches('.');
        if is_plain_name(word) {
            continue;
        }
        if let Some(at) = word.find(WEB_TOKEN).filter(|&at| word[at..].contains(".eyJ")) {
            spans.push(span_in(text, &word[at..]));
        } else if let Some(decoded) = decoded_text(word) {
            if holds_secret(&decoded) {
                spans.push(span_in(text, word));
            }
        } else if !DIGESTS.iter().any(|digest| word.starts_with(digest)) {
            spans.extend(random_parts(word).into_iter().map(|part| span_in(text, part)));
        }
    }
}

/// As most paths and names are: it has no capital and no digit, and a mark that base64 lacks.
fn is_plain_name(word: &str) -> bool {
    !word.bytes().any(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
        && word.bytes().take(limits::SECRET_VALUE_BYTES).any(|byte| matches!(byte, b'.' | b'-' | b'_'))
}

/// Text in base64 is evidence.
fn decoded_text(word: &str) -> Option<String> {
    let decoded = String::from_utf8(STANDARD_NO_PAD.decode(head(word, limits::SECRET_VALUE_BYTES)).ok()?).ok()?;
    (!decoded.contains(|c: char| c.is_control() && !c.is_whitespace())).then_some(decoded)
}

fn holds_secret(decoded: &str) -> bool {
    let is_login = decoded.contains(':') && !decoded.contains([' ', '/', '{']);
    is_login || !private_spans(decoded, FileKind::Other).is_empty()
}

fn random_parts(word: &str) -> Vec<&str> {
    let is_base64 = !word.contains(['.', '-', '_']) && word.len() >= LEAST_WEAK_BYTES + LEAST_BYTES / 2;
    if is_base64 && has_both_cases(word) && is_random(word) {
        return vec![word];
    }
    let mut found = Vec::new();
    for step in word.split('/').filter(|step| step.len() >= LEAST_BYTES && !is_host_or_file(step)) {
        let mut pieces = runs(step, |byte| byte.is_ascii_alphanumeric());
        if let Some(first) = pieces.find(|piece| piece.len() >= LEAST_BYTES && is_random(&step[piece.clone()])) {
            // A key may hold `-` and `_`, so only a prefix that is a word is left.
            let prefix = &step[..first.start];
            found.push(if values::is_word(prefix) { &step[first.start..] } else { step });
        } else if step.len() >= LEAST_WEAK_BYTES && has_both_cases(step) && is_random(step) {
            found.push(step);
        }
    }
    found
}

fn is_host_or_file(step: &str) -> bool {
    step.rsplit_once('.').is_some_and(|(_, last)| last.len() < LEAST_BYTES && !has_both_cases(last))
}

fn has_both_cases(word: &str) -> bool {
    word.bytes().any(|byte| byte.is_ascii_lowercase()) && word.bytes().any(|byte| byte.is_ascii_uppercase())
}

fn is_random(word: &str) -> bool {
    let bytes = word.as_bytes();
    if word.trim_start_matches("0x").bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return false;
    } else if !has_both_cases(word) {
        let turns = bytes.windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
        return word.len() >= LEAST_WEAK_BYTES && turns * 5 >= word.len();
    }
    let letters_and_digits = bytes.iter().filter(|byte| byte.is_ascii_alphanumeric()).count();
    (values::is_mixed(word) || word.len() >= LEAST_WEAK_BYTES) && readable_bytes(bytes) * 2 < letters_and_digits
}

/// How much of a name in any convention could be words, abbreviations or a date.
fn readable_bytes(bytes: &[u8]) -> usize {
    let (mut readable, mut at) = (0, 0);
    while at < bytes.len() {
        let run = |from: usize, is: fn(&u8) -> bool| bytes[from..].iter().take_while(|byte| is(byte)).count();
        let (capitals, digits) = (run(at, u8::is_ascii_uppercase), run(at, u8::is_ascii_digit));
        let lower = run(at + capitals, u8::is_ascii_lowercase);
        let length = if capitals > 1 { capitals - usize::from(lower > 0) } else { (capitals + lower + digits).max(1) };
        let piece = &bytes[at..at + length];
        let has_vowel = piece.iter().any(|byte| b"aeiouAEIOU".contains(byte));
        if length >= 3 && has_vowel && (capitals <= 1 || length >= 4) || digits >= 4 {
            readable += length;
        }
        at += length;
    }
    readable
}
