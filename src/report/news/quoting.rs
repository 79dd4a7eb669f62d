//! Quotes a unit's text in a line, and shows where two texts differ.

use similar::{DiffTag, TextDiff};

use crate::limits;
use crate::text::{clip, count};

/// Words and blanks that are kept on each side of a difference.
const CONTEXT: usize = 6;
/// With less than this share in common, a text was written anew.
const LEAST_LIKENESS: f32 = 0.6;

/// `text` has been made safe to show already.
pub fn quote(text: &str) -> String {
    quote_up_to(text, limits::VALUE_CHARS)
}

pub fn quote_up_to(text: &str, most: usize) -> String {
    let text = text.trim();
    if text.is_empty() { "nothing".to_owned() } else { format!("`{}`", clip(text, most).replace('`', "'")) }
}

/// Every one of `items`, quoted.
pub fn list<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| quote_up_to(item.as_ref(), usize::MAX)).collect();
    match items.pop() {
        Some(last) if items.is_empty() => last,
        Some(last) => format!("{} and {last}", items.join(", ")),
        None => String::new(),
    }
}

/// The first few of `items`, and a count of the rest.
pub fn some<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    crate::text::join_and(items.into_iter().map(|item| quote_up_to(item.as_ref(), limits::PHRASE_CHARS)))
}

/// Both texts, from a little before the first word that differs.
fn rewritten(old: &[&str], new: &[&str]) -> String {
    let shared = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let (cut, start) = if shared > CONTEXT { ("…", shared - CONTEXT / 2) } else { ("", 0) };
    let [old, new] = [old, new].map(|words| format!("{cut}{}", words[start..].concat()));
    format!("{} → {}", quote_up_to(&old, limits::INLINE_CHARS), quote_up_to(&new, limits::DESCRIPTION_CHARS))
}

/// `` `old` → `new` ``. Of long texts, only the parts that differ.
pub fn difference(old: &str, new: &str) -> String {
    if old == new {
        return format!("{}, in a part that is not shown", quote(new));
    }
    if old.len().max(new.len()) <= limits::PHRASE_CHARS {
        return format!("{} → {}", quote(old), quote(new));
    }
    let [old_words, new_words] = [old, new].map(|text| text.split_inclusive(' ').collect::<Vec<_>>());
    let [old_keys, new_keys] = [&old_words, &new_words]
        .map(|words| words.iter().map(|word| word.trim_end_matches([' ', '.', ','])).collect::<Vec<_>>());
    let diff = TextDiff::from_slices(&old_keys, &new_keys);
    let groups = diff.grouped_ops(CONTEXT / 2);
    let is_only = |tag| diff.ops().iter().all(|op| op.tag() == DiffTag::Equal || op.tag() == tag);
    let is_rewritten = diff.ratio() < LEAST_LIKENESS && !is_only(DiffTag::Insert) && !is_only(DiffTag::Delete);
    if is_rewritten || groups.is_empty() {
        return rewritten(&old_words, &new_words);
    }
    let mut parts = Vec::new();
    for group in groups.iter().take(limits::DIFFERENCES_SHOWN) {
        let mut edits = group.iter().filter(|op| op.tag() != DiffTag::Equal);
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let around = |words: &[&str], start: usize, end: usize| {
            let (open, close) = (if start > 0 { "…" } else { "" }, if end < words.len() { "…" } else { "" });
            quote(&format!("{open}{}{close}", words[start..end].concat().trim()))
        };
        // A few words mean little without those around them.
        parts.push(match edits.next().filter(|_| edits.next().is_none()).map(similar::DiffOp::as_tag_tuple) {
            Some((DiffTag::Insert, _, added)) if added.len() > CONTEXT / 2 => {
                format!("adds {}", quote_up_to(&new_words[added].concat(), limits::DESCRIPTION_CHARS))
            }
            Some((DiffTag::Delete, lost, _)) if lost.len() > CONTEXT / 2 => {
                format!("drops {}", quote(&old_words[lost].concat()))
            }
            _ => format!(
                "{} → {}",
                around(&old_words, first.old_range().start, last.old_range().end),
                around(&new_words, first.new_range().start, last.new_range().end)
            ),
        });
    }
    let rest = groups.len().saturating_sub(limits::DIFFERENCES_SHOWN);
    if rest > 0 {
        parts.push(format!("and {}", count(rest, "more edit")));
    }
    parts.join("; ")
}
