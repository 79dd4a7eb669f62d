//! The one masker: which parts of a text are secrets, and so are in no output.
//!
//! A secret is told first by where it stands (in a `.env` file, a header, an address's user part or a key block, or
//! after a name such as `--api-key`), and then by its shape and its randomness. Variables, commands, hosts and paths
//! are never taken for one, since an author could otherwise hide them by calling them a password.

mod addresses;
mod blocks;
mod files;
mod named;
mod names;
mod random;
mod slices;
mod tables;
mod values;

use std::borrow::Cow;
use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

pub use files::FileKind;
pub use values::is_key_like;

use super::{Span, secrets, span_in};
use crate::limits;

pub const MASK: &str = "****";

/// A secret is known again by this many bytes at its start. A shorter one would match ordinary words.
const PREFIX_BYTES: usize = 6;

/// The secrets of one file.
#[derive(Default, Serialize, Deserialize)]
pub struct Secrets {
    /// In order. None touches another, or holds a line end.
    spans: Vec<Span>,
    by_prefix: FxHashMap<[u8; PREFIX_BYTES], Vec<Box<str>>>,
    /// Each word of a `.env` value in lower case, which a shell may take for a program. It counts only by itself.
    words: FxHashSet<Box<str>>,
}

impl Secrets {
    pub(super) fn of(text: &str, kind: FileKind) -> Self {
        let mut secrets = Self { spans: private_spans(text, kind), ..Self::default() };
        let is_dotenv = matches!(kind, FileKind::Dotenv | FileKind::SourcedDotenv);
        // There, a password may well hold a `$` or a backtick.
        let is_private = |part: &&str| !values::is_public(part) || is_dotenv && values::is_reference(part);
        for span in secrets.spans.iter().take(limits::SECRETS_REMEMBERED) {
            let value = values::without_host(&text[span.clone()]);
            if is_dotenv {
                let words = value.split([' ', ';', '&', '|', '(', ')', '<', '>', '`']);
                secrets
                    .words
                    .extend(words.filter(|word| !values::is_public(word)).map(|word| word.to_lowercase().into()));
            }
            // A message quotes a string as its parser gave it.
            let parsed =
                value.contains('\\').then(|| serde_json::from_str::<String>(&format!("\"{value}\"")).ok()).flatten();
            let parts = value.split(' ').filter(|word| word.len() < value.len() && values::is_mixed(word));
            for part in parts.chain([value]).chain(parsed.as_deref()).filter(is_private) {
                let Some(prefix) = prefix(part) else { continue };
                let known = secrets.by_prefix.entry(prefix).or_default();
                if known.len() < limits::SECRETS_ALIKE && !known.iter().any(|it| **it == *part) {
                    known.push(part.into());
                }
            }
        }
        secrets
    }

    /// The secrets that lie wholly or partly in `range` of the file.
    pub fn within(&self, range: &Span) -> &[Span] {
        let first = self.spans.partition_point(|span| span.end <= range.start);
        let count = self.spans[first..].partition_point(|span| span.start < range.end);
        &self.spans[first..first + count]
    }

    /// Words that were made from the file, without its secrets, even where one was cut short by `…`.
    pub fn remove_from<'a>(&self, words: &'a str) -> Cow<'a, str> {
        let (mut found, mut at) = (Vec::new(), 0);
        while !self.by_prefix.is_empty() && at < words.len() {
            let length = words.get(at..).and_then(|rest| self.length_at_start(rest));
            let length = length.filter(|length| !is_label_of_host(&words[at + length..]));
            found.extend(length.map(|length| at..at + length));
            at += length.unwrap_or(1);
        }
        let alone =
            words.split('`').filter(|part| !self.words.is_empty() && self.words.contains(&*part.to_lowercase()));
        found.extend(alone.map(|part| span_in(words, part)));
        replaced(words, &merged(found))
    }

    fn length_at_start(&self, text: &str) -> Option<usize> {
        let length = |secret: &str| {
            let same = secret.bytes().zip(text.bytes()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
            let same = text.floor_char_boundary(same);
            (same == secret.len() || same > 0 && text[same..].starts_with('…')).then_some(same)
        };
        self.by_prefix.get(&prefix(text)?)?.iter().filter_map(|secret| length(secret)).max()
    }
}

/// Letter case is ignored, since some names are shown in lower case.
fn prefix(text: &str) -> Option<[u8; PREFIX_BYTES]> {
    text.as_bytes().first_chunk().map(|start| start.map(|byte| byte.to_ascii_lowercase()))
}

/// Whether the word before `rest` is a part of a host, which no claim that it is a password may hide.
fn is_label_of_host(rest: &str) -> bool {
    rest.strip_prefix('.').is_some_and(|next| next.starts_with(|c: char| c.is_ascii_alphanumeric()))
}

/// They say nothing of which place is meant, so all are equal.
impl PartialEq for Secrets {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Secrets {}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MASK)
    }
}

/// The spans of `text` to mask, in order and apart.
pub(super) fn private_spans(text: &str, kind: FileKind) -> Vec<Span> {
    let mut spans = Vec::new();
    files::find(text, kind, &mut spans);
    tables::find(text, kind, &mut spans);
    blocks::find(text, &mut spans);
    addresses::find(text, &mut spans);
    named::find(text, kind, &mut spans);
    // A key block's lines have been told from whatever else stands in it.
    spans.extend(secrets::find(text).filter(|secret| !secret.is_key_block()).map(|secret| secret.private));
    random::find(text, &mut spans);
    merged(spans)
}

fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| !span.is_empty());
    spans.sort_unstable_by_key(|span| span.start);
    let mut apart: Vec<Span> = Vec::with_capacity(spans.len());
    for span in spans {
        match apart.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => apart.push(span),
        }
    }
    apart
}

/// `text` with a mask in place of each of `spans`.
pub(super) fn replaced<'a>(text: &'a str, spans: &[Span]) -> Cow<'a, str> {
    if spans.is_empty() {
        return text.into();
    }
    let (mut shown, mut done) = (String::with_capacity(text.len()), 0);
    for span in spans {
        shown += &text[done..span.start];
        shown += MASK;
        done = span.end;
    }
    (shown + &text[done..]).into()
}

/// Each longest run of `wanted` bytes, which must all be ASCII.
fn runs(text: &str, wanted: impl Fn(u8) -> bool) -> impl Iterator<Item = Span> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        while !wanted(*bytes.get(at)?) {
            at += 1;
        }
        let start = at;
        while at < bytes.len() && wanted(bytes[at]) {
            at += 1;
        }
        Some(start..at)
    })
}

/// At most `most` bytes of the start of `text`.
fn head(text: &str, most: usize) -> &str {
    &text[..text.floor_char_boundary(most)]
}

/// `text` up to the first of `ends`.
fn until<'a>(text: &'a str, ends: &[char]) -> &'a str {
    &text[..text.find(ends).unwrap_or(text.len())]
}

fn first_line(text: &str) -> &str {
    &text[..memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())]
}
