//! The difference between two files, as lines that are safe to show.

use std::collections::{BTreeMap, BTreeSet};

use similar::ChangeTag;

use super::{Encoding, Text, clip, visible};
use crate::limits;

const CONTEXT: usize = 2;

/// The hunks of a unified diff of the file at `path`. There are none if either side is not text.
///
/// The real lines are compared and the masked ones shown, so a secret that changed is still seen to have.
pub fn unified(path: &str, before: Vec<u8>, after: Vec<u8>) -> Vec<String> {
    let (Ok(before), Ok(after)) = (Text::decode(before), Text::decode(after)) else { return Vec::new() };
    let [old, new] = [&before, &after].map(|text| with_mark(text, text.as_str()));
    let [old_masked, new_masked] = [&before, &after].map(|text| with_mark(text, &text.masked(path)));
    let [old, new, old_masked, new_masked] =
        [&old, &new, &old_masked, &new_masked].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let diff = similar::TextDiff::configure().timeout(limits::DIFF_TIME).diff_slices(&old, &new);
    let mut lines = Vec::new();
    for hunk in diff.unified_diff().context_radius(CONTEXT).iter_hunks() {
        lines.push(hunk.header().to_string());
        for change in hunk.iter_changes() {
            let line = match change.tag() {
                ChangeTag::Delete => change.old_index().map(|index| old_masked[index]),
                _ => change.new_index().map(|index| new_masked[index]),
            };
            let line = line.unwrap_or_default().trim_end_matches('\n');
            lines.push(format!("{}{}", change.tag(), visible(&clip(line, limits::DIFF_LINE_CHARS))));
        }
    }
    lines
}

/// Whether a line of one text differs from a line of the other only in what is masked.
pub fn changes_a_secret(path: &str, before: Vec<u8>, after: Vec<u8>) -> bool {
    let (Ok(before), Ok(after)) = (Text::decode(before), Text::decode(after)) else { return false };
    let [old, new] = [before, after].map(|text| {
        let bare = |line: &str| line.trim_matches([' ', '\t', ',']).to_owned();
        let mut by_masked: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (masked, real) in text.masked(path).lines().zip(text.as_str().lines()) {
            by_masked.entry(bare(masked)).or_default().insert(bare(real));
        }
        by_masked
    });
    old.iter().any(|(masked, reals)| {
        new.get(masked).is_some_and(|others| !reals.is_subset(others) && !others.is_subset(reals))
    })
}

fn with_mark(text: &Text, content: &str) -> String {
    format!("{}{content}", if text.encoding == Encoding::Utf8WithMark { "\u{FEFF}" } else { "" })
}
