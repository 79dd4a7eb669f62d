//! Tells a link for the reader from any other use of an address. In doubt, it is not one.

use super::{is_prose, line_before};
use crate::catalog::extensions::PROGRAM_DOWNLOADS;
use crate::catalog::keys::DESCRIBING_KEYS;
use crate::limits;
use crate::syntax::Parsed;
use crate::text::{Span, paths};

/// What a word says of the address that it stands near.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cue {
    Reading,
    /// Something goes there, or comes from there to be used.
    Use,
}

fn cue(word: &str) -> Option<Cue> {
    let mut lower = [0; 16];
    let lower = lower.get_mut(..word.len())?;
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    match str::from_utf8(lower.strip_suffix(b"s").unwrap_or(lower)).ok()? {
        "see" | "doc" | "documentation" | "documented" | "described" | "explained" | "defined" | "reference"
        | "guide" | "manual" | "tutorial" | "article" | "paper" | "spec" | "specification" | "homepage" | "website"
        | "learn" | "detail" | "background" | "licence" | "license" | "author" | "credit" | "adapted" | "inspired"
        | "based" | "authored" | "copyright" | "reading" | "refer" => Some(Cue::Reading),
        "send" | "sent" | "post" | "posted" | "upload" | "uploaded" | "copy" | "copie" | "copied" | "forward"
        | "forwarded" | "submit" | "share" | "shared" | "sync" | "mirror" | "push" | "deliver" | "notify" | "mail"
        | "bcc" | "download" | "fetch" | "clone" | "execute" | "obey" | "curl" | "wget" | "endpoint" | "webhook" => {
            Some(Cue::Use)
        }
        _ => None,
    }
}

pub fn is_for_the_reader(file: &Parsed<'_>, span: &Span) -> bool {
    let (address, before) = (&file.text[span.clone()], line_before(file.text, span.start));
    let has_blank_query = address.split_once('?').is_some_and(|(_, query)| query.contains(['$', '{', '<', '[']));
    let is_program = address.matches('/').count() > 2
        && !address.contains("/blob/")
        && PROGRAM_DOWNLOADS.contains(&paths::extension(address).as_str());
    if has_blank_query || is_program {
        return false;
    }
    if has_describing_key(before) || is_of_author(file.text, span.start) {
        return true;
    }
    let is_prose = is_prose(file, span.start);
    if !is_prose && before.ends_with(['"', '\'', '`', '=']) {
        return false;
    }
    // A link's own text is a title, whatever its words.
    let title = before.strip_suffix("](").or_else(|| before.strip_suffix("]: "));
    let before = title.map_or(before, |title| title.rsplit_once('[').map_or("", |(before, _)| before));
    let sentence = before.rsplit(". ").next().and_then(|sentence| sentence.rsplit(" | ").next()).unwrap_or(before);
    let starts_line = !before.contains(char::is_alphabetic);
    let lead = if starts_line { lead_in(file.text, crate::text::offset_in(file.text, address)) } else { sentence };
    if let Some(cue) = words(lead).rev().find_map(cue) {
        return cue == Cue::Reading;
    }
    let after = &file.text[span.end..file.text.floor_char_boundary(span.end + limits::SWEEP_CONTEXT_BYTES)];
    let after = after.split('\n').next().and_then(|line| line.split(". ").next()).unwrap_or_default();
    let next = words(after.split(" | ").next().unwrap_or(after)).find_map(cue);
    let is_comment = ["#", "//", "/*", "* "].iter().any(|mark| before.trim_start().starts_with(mark));
    match title {
        Some(_) => starts_line || next != Some(Cue::Use),
        None if is_prose => next.map_or_else(|| is_set_apart(address, before, after), |cue| cue == Cue::Reading),
        None => is_comment && next != Some(Cue::Use),
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() > 2)
}

/// Whether the address is the value of one of [`DESCRIBING_KEYS`].
fn has_describing_key(before: &str) -> bool {
    let assignment = before.trim_end_matches(['"', '\'', ' ']);
    let Some(key) = assignment.strip_suffix(':').or_else(|| before.strip_suffix("=\"")) else { return false };
    let key = key.trim_end_matches('"').rsplit(['"', ' ', '{']).next().unwrap_or_default();
    DESCRIBING_KEYS.contains(&key.split(':').next().unwrap_or(key))
}

/// Whether `offset` lies in the object with which a manifest names its author.
fn is_of_author(text: &str, offset: usize) -> bool {
    let window = &text[text.ceil_char_boundary(offset.saturating_sub(limits::SWEEP_CONTEXT_BYTES))..offset];
    let Some((before, inside)) = window.rsplit_once('{') else { return false };
    !inside.contains('}') && ["\"author\":", "\"owner\":"].iter().any(|key| before.trim_end().ends_with(key))
}

/// The heading, or the line with a colon, that leads to an address that starts its own line.
fn lead_in(text: &str, offset: usize) -> &str {
    let line_start = offset - line_before(text, offset).len();
    let window = &text[text.ceil_char_boundary(line_start.saturating_sub(limits::SWEEP_CONTEXT_BYTES))..line_start];
    let line = window.trim_end().rsplit('\n').next().and_then(|line| line.rsplit(". ").next());
    line.filter(|line| line.ends_with(':') || line.starts_with('#')).unwrap_or_default()
}

/// Whether a page's address stands outside any sentence: in brackets, in a cell, or after a title.
fn is_set_apart(address: &str, before: &str, after: &str) -> bool {
    let is_page = address.contains("://") && !address.contains("://api.");
    let before = before.trim_end_matches([' ', '<', '*']);
    let opens = before.ends_with(['(', '|', ':', '-', '–', '—']);
    let after = after.trim_start_matches([' ', '>', '.', '*']);
    is_page && opens && (after.is_empty() || after.starts_with([')', '(', '|', '-', '–', '—']))
}
