//! Finds every address, repository and package in a text, in any language and with no parser.
//!
//! The evaluators say what is done with a party where they understand it. This makes sure that a party is seen where
//! they do not.

mod addresses;
mod commands;
mod host_values;
mod links;
mod manifests;
mod names;

pub use commands::in_command;
use rustc_hash::FxHashSet;

use crate::catalog::installers::Registry;
use crate::facts::{Entry, Party, Usage};
use crate::syntax::{Format, Parsed};
use crate::text::Span;

/// In the order of the text, and once for each name, usage and variant, unless a unit may have only some tasks of
/// the file.
pub fn sweep(file: &Parsed<'_>, has_tasks: bool) -> Vec<Entry> {
    let mut entries = commands::find(file.text);
    manifests::find(file.text, &mut entries);
    entries.sort_by_key(|entry| entry.span.start);
    // The host in the name of an image or a Go module is no second party.
    let mut addresses = addresses::find(file);
    addresses.retain(|address| {
        let before = entries.partition_point(|package| package.span.start <= address.span.start);
        entries[..before].last().is_none_or(|package| package.span.end <= address.span.start)
    });
    entries.append(&mut addresses);
    entries.sort_by_key(|entry| entry.span.start);
    let mut seen = FxHashSet::default();
    entries.retain(|entry| has_tasks || seen.insert((entry.name.clone(), entry.usage, variant(entry))));
    entries
}

/// The repository that a plugin's source stands for, if that is written as `owner/name`.
pub fn repository(source: &str, span: &Span) -> Option<Entry> {
    names::entry(Registry::GitHub, source, Usage::Named, span.clone())
}

/// What tells two entries of one name apart. A list may allow one path of a host and not another.
fn variant(entry: &Entry) -> Option<String> {
    match &entry.party {
        Party::Package(version) => version.clone(),
        Party::Address(address) => Some(address.path.to_string()),
    }
}

/// Whether `offset` lies in running text, and not in code or data.
fn is_prose(file: &Parsed<'_>, offset: usize) -> bool {
    let Some(block) = file.document.and_then(|document| document.block_at(offset)) else {
        return file.format == Format::Markdown;
    };
    !block.is_code_at(offset)
}

/// What stands before `offset` on its line, as far back as could bear on it.
fn line_before(text: &str, offset: usize) -> &str {
    let window = &text[text.ceil_char_boundary(offset.saturating_sub(crate::limits::SWEEP_CONTEXT_BYTES))..offset];
    &window[memchr::memrchr(b'\n', window.as_bytes()).map_or(0, |end| end + 1)..]
}
