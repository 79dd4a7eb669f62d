//! The fix that puts a value of the frontmatter in double quotes.

use crate::catalog::clients::CLIENTS;
use crate::finding::{Change, Fix};
use crate::syntax::frontmatter::Frontmatter;
use crate::text::{self, Span};
use crate::unit::File;

pub const ADVICE: &str = "Put the value in double quotes.";

/// The fields that hold sentences, which may go on over several lines.
const PROSE_FIELDS: &[&str] = &["description", "when_to_use", "compatibility"];

/// Each place at which something is inserted, in order. Lines are folded between quotes as they are without, but those
/// of JSON are kept, since a comment ends with its line.
fn insertions(source: &str, value: &Span) -> Vec<(usize, &'static str)> {
    let (text, mut all) = (&source[value.clone()], vec![(value.start, "\"")]);
    for (at, mark) in text.match_indices(['"', '\\', '\n']) {
        if mark != "\n" {
            all.push((value.start + at, "\\"));
        } else if text.starts_with('{') {
            all.push((value.start + at, "\\n"));
        }
    }
    all.push((value.end, "\""));
    all
}

pub fn around(file: &File, summary: &str, values: &[Span]) -> Fix {
    let all = values.iter().flat_map(|value| insertions(file.source(), value));
    Fix::new(summary, &file.path, all.map(|(at, text)| Change::Replace(at..at, text.to_owned())))
}

/// `None` unless quotes alone make the frontmatter valid, with any description as text.
pub fn mending(file: &File) -> Option<Fix> {
    let (source, front) = (file.source(), &file.front);
    let mut values = front.unquoted_values(source);
    if let Some(whole) = description_as_written(source, front).filter(|_| front.description().is_none()) {
        values.retain(|value| value.end <= whole.start || whole.end <= value.start);
        values.push(whole);
        values.sort_by_key(|value| value.start);
    }
    let (mut mended, mut done) = (String::new(), 0);
    for (at, text) in values.iter().flat_map(|value| insertions(source, value)) {
        mended.extend([source.get(done..at)?, text]);
        done = at;
    }
    mended += source.get(done..front.body)?;
    let is_mended = !values.is_empty() && Frontmatter::parse(&mended).problem.is_none();
    let is_prose = |value: &Span| PROSE_FIELDS.iter().any(|key| front.span_of(key).contains(&value.start));
    let is_faithful = values.iter().all(|value| is_only_text(&source[value.clone()], is_prose(value)));
    (is_mended && is_faithful).then(|| around(file, "Quote the value", &values))
}

/// All that stands between `description:` and the next field.
fn description_as_written(source: &str, front: &Frontmatter) -> Option<Span> {
    let start = front.fields.entry("description")?.0.span.end;
    let rest = source.get(start..front.span.end)?.split_once(':')?.1;
    let is_next = |(at, line): &(usize, &str)| *at > 0 && line.starts_with(|c: char| !c.is_whitespace() && c != '-');
    let value = rest[..text::lines(rest).find(is_next).map_or(rest.len(), |(at, _)| at)].trim();
    (!value.is_empty() && !value.starts_with('#')).then(|| text::span_in(source, value))
}

/// Not if it is a block whose indentation is wrong, or would swallow a field that is indented by mistake.
fn is_only_text(value: &str, is_prose: bool) -> bool {
    let is_json = value.starts_with('{') && value.ends_with('}');
    !value.contains('\n')
        || is_json
        || is_prose && !value.starts_with(['|', '>', '"', '\'']) && !value.lines().skip(1).any(may_be_field)
}

/// A sentence may have a colon too, but not after a first word that is written as keys are.
fn may_be_field(line: &str) -> bool {
    let Some((key, rest)) = line.trim_start().split_once(':') else { return false };
    let is_like_key = !key.is_empty() && key.chars().all(|c| c.is_ascii_lowercase() || "-_".contains(c));
    is_like_key && !rest.starts_with("//") || CLIENTS.iter().any(|client| client.knows_field(key))
}
