//! Tells a slip for a known name from a name that is merely new.

use crate::catalog::vocabulary::COUNTERPARTS;
use crate::finding::{Change, Fix};
use crate::text::Span;
use crate::unit::File;

/// A shorter name is one letter from too many other words.
const SHORTEST_SLIP: usize = 4;
/// From this length, a name may be two letters out.
const LONG_NAME: usize = 10;

/// Without the letter case and separators in which clients differ.
pub fn folded(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '-' | '_')).map(|c| c.to_ascii_lowercase()).collect()
}

/// The one of `known` that `name` is a slip for, or another client's word for. The first wins a tie.
pub fn meant(name: &str, known: &[&'static str]) -> Option<&'static str> {
    let plain = folded(name);
    let slack = usize::from(plain.len() >= SHORTEST_SLIP) + usize::from(plain.len() >= LONG_NAME);
    let alike = known.iter().map(|it| (folded(it), *it)).filter(|(it, _)| it.len().abs_diff(plain.len()) <= slack);
    let near = alike.map(|(other, it)| (strsim::osa_distance(&plain, &other), it));
    let nearest = near.filter(|(distance, _)| *distance <= slack).min_by_key(|(distance, _)| *distance);
    nearest.map(|(_, it)| it).or_else(|| {
        let row = COUNTERPARTS.iter().find(|row| row.contains(&name))?;
        known.iter().copied().find(|it| row.contains(it))
    })
}

/// JSON has no comments, so people write them as keys.
pub fn is_remark(key: &str) -> bool {
    key.starts_with(['_', '$', '#', '/']) || matches!(key, "comment" | "comments")
}

/// Where `name` stands as a whole word within `span`. It does not if it was written with escapes.
pub fn find(file: &File, span: &Span, name: &str) -> Option<Span> {
    let text = file.source().get(span.clone())?;
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let is_whole = |at: &usize| !text[..*at].ends_with(is_letter) && !text[at + name.len()..].starts_with(is_letter);
    let at = span.start + text.match_indices(name).map(|(at, _)| at).find(is_whole)?;
    Some(at..at + name.len())
}

pub fn respell(file: &File, span: &Span, name: &str, meant: &str) -> Option<Fix> {
    let change = Change::Replace(find(file, span, name).filter(|_| file.is_editable())?, meant.to_owned());
    Some(Fix::new(format!("Write `{meant}`"), &file.path, [change]))
}
