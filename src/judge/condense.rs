//! Leaves out of a request what costs tokens and says nothing: markup, repeats, indentation and encodings.
//!
//! No word is lost. Every sentence, command and address of a file is still there to be read.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::shown::{decoded, encodings};
use crate::text::regex;

/// So much of an encoding stays, for the judge to quote.
const BLOB_START: usize = 40;
const BLOB_BYTES: usize = 200;
const DECODED: &str = "⟦decoded: ";

/// Whether `source` is JSON or XML that is no notebook and holds no script, whatever its file is called.
pub fn is_markup(source: &str) -> bool {
    source.trim_start().starts_with(['{', '[', '<'])
        && !regex!(r#"(?i-u)<(?:\w+:)?script\b|"cell_type""#).is_match(source)
}

/// The strings and the text of JSON or XML, in order. Each is given once, and a lone number not at all.
pub fn strings(source: &str) -> String {
    let mut out = String::from("⟦a data file, shown without its markup, its numbers and any repeats⟧\n");
    let mut seen = FxHashSet::default();
    for field in regex!(r#""(?:[^"\\\n]|\\.)*"|[^"<>\n]+"#).find_iter(source) {
        let field = field.as_str().trim_matches(|c: char| c.is_whitespace() || "\"{}[],:=".contains(c));
        if !is_numbers(field) && seen.insert(field) {
            out += field;
            out.push(if field.contains(' ') { '\n' } else { ' ' });
        }
    }
    out
}

pub fn unindented(code: &str) -> String {
    code.split_inclusive('\n').map(|line| line.trim_start_matches([' ', '\t'])).collect()
}

/// An IP address has more than one dot in a word.
fn is_numbers(field: &str) -> bool {
    let is_number = |word: &str| word.is_empty() || word.parse::<f64>().is_ok_and(f64::is_finite);
    field.split(|c: char| c.is_whitespace() || "{}[],:".contains(c)).all(is_number)
}

/// Cuts short each long encoding that is followed by its decoded text.
pub fn without_blobs(shown: &str) -> Cow<'_, str> {
    if !shown.contains(DECODED) {
        return shown.into();
    }
    let (mut out, mut done) = (String::new(), 0);
    for blob in encodings(shown).filter(|blob| blob.len() >= BLOB_BYTES) {
        // The file itself may hold our mark, after words that are no encoding.
        if !shown[blob.end..].starts_with(DECODED) || decoded(&shown[blob.clone()]).is_none() {
            continue;
        }
        out += &shown[done..blob.start + BLOB_START];
        out.push('…');
        done = blob.end;
    }
    (out + &shown[done..]).into()
}
