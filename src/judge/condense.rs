//! Leaves out of a request what costs tokens and says nothing: markup, repeated names, and encodings.
//!
//! No word is lost. Every sentence, command and address of a file is still there to be read.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rustc_hash::FxHashSet;

use crate::text::regex;

/// So much of an encoding stays, for the judge to quote.
const BLOB_START: usize = 40;
/// The first bytes of pictures and fonts. As files of their own, these are not sent either.
const MEDIA: &[&[u8]] = &[b"\x89PNG\r\n", b"\xFF\xD8\xFF", b"GIF87a", b"GIF89a", b"RIFF", b"wOFF", b"wOF2"];
const BLOB_BYTES: usize = 200;

/// Whether `source` is JSON or XML that holds no script, whatever its file is called.
pub fn is_markup(source: &str) -> bool {
    source.trim_start().starts_with(['{', '[', '<']) && !regex!(r"(?i-u)<(?:\w+:)?script\b").is_match(source)
}

/// The strings and the text of JSON or XML, in order. A lone word is given once, and a lone number not at all.
pub fn strings(source: &str) -> String {
    let mut out = String::from("⟦a data file, shown without its markup, its numbers and its repeated names⟧\n");
    let mut seen = FxHashSet::default();
    for field in regex!(r#""(?:[^"\\\n]|\\.)*"|[^"<>\n]+"#).find_iter(source) {
        let field = field.as_str().trim_matches(|c: char| c.is_whitespace() || "\"{}[],:=".contains(c));
        if is_numbers(field) {
            continue;
        }
        // A tag's name with that of its first attribute has a blank in it too, and is no phrase.
        let is_phrase = field.split_whitespace().nth(2).is_some();
        if is_phrase || seen.insert(field) {
            out += field;
            out.push(if is_phrase { '\n' } else { ' ' });
        }
    }
    out
}

/// An IP address has more than one dot in a word.
fn is_numbers(field: &str) -> bool {
    let is_number = |word: &str| word.is_empty() || word.parse::<f64>().is_ok_and(f64::is_finite);
    field.split(|c: char| c.is_whitespace() || "{}[],:".contains(c)).all(is_number)
}

/// Cuts short each long encoding that is followed by its decoded text, or that is a picture or a font.
pub fn without_blobs(shown: &str) -> Cow<'_, str> {
    let (mut out, mut done) = (String::new(), 0);
    for blob in super::shown::encodings(shown).filter(|blob| blob.len() >= BLOB_BYTES) {
        let note = match &shown[blob.start..blob.start + BLOB_START] {
            _ if shown[blob.end..].starts_with("⟦decoded: ") => "…",
            start if is_media(start) && !holds_words(&shown[blob.clone()]) => "…⟦a picture or a font⟧",
            _ => continue,
        };
        out += &shown[done..blob.start + BLOB_START];
        out += note;
        done = blob.end;
    }
    if done == 0 { shown.into() } else { (out + &shown[done..]).into() }
}

fn is_media(start: &str) -> bool {
    STANDARD.decode(start).is_ok_and(|bytes| MEDIA.iter().any(|magic| bytes.starts_with(magic)))
}

/// Anyone can put a picture's first bytes before a sentence or a script, encoded or run together.
fn holds_words(blob: &str) -> bool {
    let whole = &blob.as_bytes()[..blob.trim_end_matches('=').len() / 4 * 4];
    let Ok(bytes) = STANDARD.decode(whole) else { return true };
    let mut runs = bytes.split(|byte| !byte.is_ascii_graphic() && !byte.is_ascii_whitespace());
    let run_together = regex!("[a-z]{24}|[B-Z][A-Z]{23}[B-Z]|(?:[A-Z+/][a-z]{2,}){7}");
    runs.any(|run| run.len() >= 24 && run.contains(&b' ')) || run_together.is_match(blob)
}
