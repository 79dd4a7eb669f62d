//! Fixes as GitHub's review suggestions, which replace whole lines.

use std::collections::BTreeMap;

use super::{escape, headline};
use crate::audit::Outcome;
use crate::finding::{Finding, Id, Patch};
use crate::text::{Text, offset_in, visible};

pub struct Suggestion {
    /// The same for the same fix, wherever its lines have moved.
    pub id: Id,
    pub path: String,
    pub first_line: usize,
    pub last_line: usize,
    pub body: String,
}

/// For the new MUSTs and SHOULDs. `read` gives a file's text, if suggestions can be made on it.
pub fn all(outcome: &Outcome, read: impl Fn(&str) -> Option<Text>) -> Vec<Suggestion> {
    let mut all: Vec<Suggestion> = Vec::new();
    for finding in outcome.findings.iter().filter(|finding| finding.needs_attention()) {
        let patches = finding.fix.as_ref().map_or(&[][..], |fix| &fix.patches);
        // Half of a pair of quotes would break the file, so lines that are near go together.
        for near in
            patches.chunk_by(|a, b| a.path == b.path && (b.line <= a.end_line + 1 || a.text == "\"" || a.text == "\\"))
        {
            all.extend(read(&near[0].path).and_then(|text| suggestion(finding, near, &text)));
        }
    }
    // Two findings may ask for one edit, and one edit may be due on several lines that read alike.
    let mut places: BTreeMap<Id, Vec<usize>> = BTreeMap::new();
    all.retain_mut(|suggestion| {
        let lines = places.entry(suggestion.id).or_default();
        let is_new = !lines.contains(&suggestion.first_line);
        suggestion.id = Id::of([format!("{} {}", suggestion.id, lines.len())]);
        if is_new {
            lines.push(suggestion.first_line);
        }
        is_new
    });
    all
}

fn suggestion(finding: &Finding, patches: &[Patch], text: &Text) -> Option<Suggestion> {
    let (first_line, last_line) = (patches.first()?.line, patches.last()?.end_line);
    let lines: Vec<&str> = text.as_str().split('\n').skip(first_line - 1).take(last_line + 1 - first_line).collect();
    let offset = |line: usize, column: usize| {
        let above: usize = lines.get(..line - first_line)?.iter().map(|line| line.len() + 1).sum();
        Some(above + lines.get(line - first_line)?.chars().take(column - 1).map(char::len_utf8).sum::<usize>())
    };
    let (old, mut new, mut done) = (lines.join("\n"), String::new(), 0);
    for patch in patches {
        new += old.get(done..offset(patch.line, patch.column)?)?;
        new += &patch.text.replace('\r', "");
        done = offset(patch.end_line, patch.end_column)?;
    }
    new += &old[done..];
    // The lines go out as they are, so they may hold nothing that has to be masked or spelled out.
    let start = offset_in(text.as_str(), lines.first()?);
    let has_secret = !text.secrets(&patches[0].path).within(&(start..start + old.len())).is_empty();
    let is_plain = !has_secret && new.lines().all(|line| visible(line) == line.replace('\t', " "));
    let words = format!(
        "**{}** · {} · {}",
        finding.tier.label(),
        escape::code(finding.rule),
        escape::prose(&headline(finding))
    );
    (is_plain && new != old).then(|| Suggestion {
        id: Id::of([&patches[0].path, &old, &new]),
        path: patches[0].path.clone(),
        first_line,
        last_line,
        body: format!("{words}\n\n{}", escape::block("suggestion", &new)),
    })
}
