//! Finds the environment variables that a file expects someone else to have set.

use std::collections::BTreeSet;

use crate::catalog::environment::{PROVIDED, PROVIDED_PREFIXES, STAND_IN_ENDS, STAND_IN_STARTS, STAND_IN_WORDS};
use crate::limits;
use crate::syntax::markdown::BlockKind;
use crate::syntax::{Format, Language, Parsed};
use crate::text::Span;

#[derive(Debug, Default)]
pub struct Variables<'a> {
    /// Each `$NAME` that has no default.
    pub used: Vec<(&'a str, Span)>,
    pub assigned: BTreeSet<&'a str>,
}

pub fn find<'a>(file: &Parsed<'a>) -> Variables<'a> {
    let (source, mut variables) = (file.text, Variables::default());
    if !matches!(file.format, Format::Markdown | Format::Code(Language::Shell)) {
        return variables;
    }
    for dollar in memchr::memchr_iter(b'$', source.as_bytes()) {
        let start = dollar + 1 + usize::from(source[dollar + 1..].starts_with('{'));
        let end = start + source.as_bytes()[start..].iter().take_while(|byte| is_name(byte)).count();
        let (name, after) = (&source[start..end], &source[end..]);
        let has_default = start > dollar + 1 && after.trim_start_matches(':').starts_with(['-', '=', '+']);
        let is_whole = name.len() > 1
            && name.starts_with(|c: char| c.is_ascii_uppercase())
            && !after.starts_with(char::is_lowercase);
        let is_provided =
            || PROVIDED.contains(&name) || PROVIDED_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        if is_whole
            && !has_default
            && !is_provided()
            && !is_stand_in(name)
            && !source[..dollar].ends_with('\\')
            && !is_example(file, dollar)
        {
            variables.used.push((name, dollar..end + usize::from(after.starts_with('}'))));
        }
    }
    if !variables.used.is_empty() {
        variables.assigned = assigned(source);
    }
    variables
}

fn is_name(byte: &u8) -> bool {
    byte.is_ascii_uppercase() || byte.is_ascii_digit() || *byte == b'_'
}

/// The names that stand before an `=`, or that `for` or `read` gives a value.
fn assigned(source: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for equals in memchr::memchr_iter(b'=', source.as_bytes()) {
        let start = equals - source.as_bytes()[..equals].iter().rev().take_while(|byte| is_name(byte)).count();
        names.insert(&source[start..equals]);
    }
    for (keyword, most_words) in [("for ", 2), ("read ", 8)] {
        for (at, _) in source.match_indices(keyword) {
            let near = &source[at..source.floor_char_boundary(at + limits::ASSIGNING_BYTES)];
            let words = near.split(['\n', ';']).next().unwrap_or_default().split(' ').take(most_words);
            names.extend(words.filter(|word| word.as_bytes().iter().all(is_name)));
        }
    }
    names
}

/// Whether `offset` is in a fence that is not shell, or that is labelled as an example.
fn is_example(file: &Parsed<'_>, offset: usize) -> bool {
    let Some(block) = file.document.and_then(|document| document.block_at(offset)) else { return false };
    let BlockKind::Fence(label) = &block.kind else { return false };
    let opening = file.text[..block.span.start].trim_end().rsplit('\n').next().unwrap_or_default();
    !label.is_empty() && Language::named(label) != Some(Language::Shell)
        || opening.contains("```") && opening.contains("example")
}

/// Whether a name was made up to show where the reader's own goes.
fn is_stand_in(name: &str) -> bool {
    let (first, last) = (name.split('_').next().unwrap_or(name), name.rsplit('_').next().unwrap_or(name));
    STAND_IN_STARTS.contains(&first)
        || STAND_IN_ENDS.contains(&last)
        || name.split('_').all(|word| STAND_IN_WORDS.contains(&word.trim_end_matches(char::is_numeric)))
}
