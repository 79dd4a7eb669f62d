//! The servers in a file such as `~/.claude.json`. The rest of it is its client's history and login, and is never
//! stored or changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{excerpt, files};
use crate::disk::RealPath;
use crate::syntax::data;
use crate::text::Span;

/// Claude Code's key, and OpenClaw's.
const KEYS: &[&str] = &["mcpServers", "mcp"];
const PROJECTS: &str = "projects";
/// What [`read`] gives for a file that has no servers.
pub const NONE: &[u8] = b"{\n}\n";

/// Each group of servers as it is written, under the keys that lead to it.
type Groups<'a> = BTreeMap<Vec<String>, &'a str>;

/// The user's servers and each project's, as JSON of the file's own shape.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let source = source_of(path)?;
    let (mut own, mut projects) = (Vec::new(), Vec::new());
    for (keys, written) in groups(&source).with_context(|| refusal(path))? {
        match &keys[..] {
            [_] => own.push(member(&keys, written)),
            _ => projects.push(member(&keys[1..], written)),
        }
    }
    own.extend((!projects.is_empty()).then(|| format!("\"{PROJECTS}\": {{\n{}\n}}", projects.join(",\n"))));
    Ok(if own.is_empty() { NONE.to_vec() } else { format!("{{\n{}\n}}\n", own.join(",\n")).into_bytes() })
}

/// What [`read`] gave, in a form that stays the same when the client writes its file in another way.
pub fn steady(servers: &[u8]) -> Vec<u8> {
    excerpt::steady(servers).unwrap_or_else(|| servers.to_vec())
}

/// Gives the file the `wanted` servers, and leaves each other byte as it is.
pub fn write(path: &Path, wanted: &[u8]) -> Result<()> {
    let source = source_of(path)?;
    let (present, wanted) = (groups(&source), std::str::from_utf8(wanted).ok().and_then(groups));
    let (present, mut wanted) = present.zip(wanted).with_context(|| refusal(path))?;
    for keys in present.keys() {
        wanted.entry(keys.clone()).or_insert("{}");
    }
    let mut edited = source.clone();
    for (keys, written) in wanted.iter().filter(|(keys, written)| present.get(*keys) != Some(written)) {
        let (span, new) = edit(&edited, &whole(&edited), keys, written).with_context(|| refusal(path))?;
        edited.replace_range(span, &new);
    }
    // Many people keep the file among their dotfiles, and link to it.
    files::replace(&path.real_path().with_context(|| refusal(path))?, edited.as_bytes())
}

/// An empty file has no servers, and no history to lose.
fn source_of(path: &Path) -> Result<String> {
    let source = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(if source.trim().is_empty() { "{}\n".to_owned() } else { source })
}

fn refusal(path: &Path) -> String {
    format!("{} is not a JSON object, and was left as it is", path.display())
}

fn whole(source: &str) -> Span {
    source.len() - source.trim_start_matches('\u{FEFF}').len()..source.len()
}

/// The key and the value of each member of the JSON or JSON5 at `object`. `None` if that is no object.
fn members(source: &str, object: &Span) -> Option<Vec<(String, Span)>> {
    let text = &source[object.clone()];
    if serde_json::from_str::<IgnoredAny>(text).is_ok() {
        let members = excerpt::members(source, object).into_iter().map(|member| (member.key, member.value));
        return text.trim_start().starts_with('{').then(|| members.collect());
    }
    let data::Value::Map(entries) = data::json(text, object.start).ok()?.value else { return None };
    // That parser leaves a string's quotation marks out of its span.
    let with_quotes =
        |Span { start, end }| if source[..start].ends_with(['"', '\'']) { start - 1..end + 1 } else { start..end };
    entries.into_iter().map(|(key, value)| Some((key.as_str()?.to_owned(), with_quotes(value.span)))).collect()
}

/// Of a key that is there twice, the client takes the last.
fn groups(source: &str) -> Option<Groups<'_>> {
    let mut groups = Groups::new();
    let mut add = |above: &[&str], members_there: &[(String, Span)]| {
        for key in KEYS {
            let Some((_, value)) = members_there.iter().rfind(|(name, _)| name == key) else { continue };
            if members(source, value).is_some_and(|servers| !servers.is_empty()) {
                groups.insert(above.iter().chain([key]).map(|key| (*key).to_owned()).collect(), &source[value.clone()]);
            }
        }
    };
    let top = members(source, &whole(source))?;
    add(&[], &top);
    let projects = top.iter().rfind(|(key, _)| key == PROJECTS).and_then(|(_, projects)| members(source, projects));
    for (name, project) in BTreeMap::from_iter(projects.unwrap_or_default()) {
        add(&[PROJECTS, &name], &members(source, &project).unwrap_or_default());
    }
    Some(groups)
}

/// `"a": {"b": VALUE}`.
fn member(keys: &[String], written: &str) -> String {
    format!("{}: {}", Value::from(keys[0].as_str()), nested(&keys[1..], written))
}

fn nested(keys: &[String], written: &str) -> String {
    if keys.is_empty() { written.to_owned() } else { format!("{{{}}}", member(keys, written)) }
}

/// The edit after which `keys` lead from `object` to what is `written`.
fn edit(source: &str, object: &Span, keys: &[String], written: &str) -> Option<(Span, String)> {
    let present = members(source, object)?;
    let Some((_, value)) = present.iter().rfind(|(key, _)| *key == keys[0]) else {
        // A comment may stand before the brace.
        let parsed = data::json(&source[object.clone()], object.start).ok().map(|node| node.span.start);
        let at = parsed.or_else(|| Some(object.start + source[object.clone()].find('{')?))? + 1;
        return Some((at..at, member(keys, written) + if present.is_empty() { "" } else { "," }));
    };
    let inside = (keys.len() > 1).then(|| edit(source, value, &keys[1..], written)).flatten();
    inside.or_else(|| Some((value.clone(), nested(&keys[1..], written))))
}
