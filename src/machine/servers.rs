//! The servers in `~/.claude.json`. The rest of that file is the client's history and login, and is never stored or
//! changed.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::{Map, Value, json};

use super::files;
use crate::text::{Span, paths};
use crate::unit::Location;

const FILE: &str = ".claude.json";
const SERVERS: &str = "mcpServers";
const PROJECTS: &str = "projects";

/// Whether `path` is that file, even where a link gives it the name.
pub fn is_their_file(unit: &Location, path: &str) -> bool {
    let is_named = |path: &str| paths::name(path) == FILE;
    is_named(path) || unit.part(path).is_some_and(|part| part.paths().any(is_named))
}

/// What [`read`] gives for a file that has no servers.
pub fn none() -> Vec<u8> {
    of(&Value::Null)
}

/// The user's servers and each project's, as JSON of the file's own shape.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let whole = serde_json::from_str(text_of(path)?.trim_start_matches('\u{FEFF}'));
    Ok(of(&whole.with_context(|| format!("{} is not JSON, and was left as it is", path.display()))?))
}

fn text_of(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn of(whole: &Value) -> Vec<u8> {
    let mut projects = Map::new();
    for (name, project) in whole[PROJECTS].as_object().into_iter().flatten() {
        if servers_in(project) != json!({}) {
            projects.insert(name.clone(), json!({SERVERS: project[SERVERS]}));
        }
    }
    projects.sort_keys();
    format!("{:#}\n", json!({SERVERS: servers_in(whole), PROJECTS: projects})).into_bytes()
}

fn servers_in(holder: &Value) -> Value {
    holder.get(SERVERS).filter(|servers| !servers.is_null()).cloned().unwrap_or_else(|| json!({}))
}

/// Gives the file the `wanted` servers, and leaves each other byte as it is.
pub fn write(path: &Path, wanted: &[u8]) -> Result<()> {
    let (wanted, mut text): (Value, _) = (serde_json::from_slice(wanted)?, text_of(path)?);
    let start = text.len() - text.trim_start_matches('\u{FEFF}').len();
    let parsed = jsonc_parser::parse_to_ast(&text[start..], &Default::default(), &Default::default()).ok();
    let Some(ast::Value::Object(whole)) = parsed.and_then(|parsed| parsed.value) else {
        return Err(anyhow!("{} is not a JSON object, and was left as it is", path.display()));
    };
    let mut edits = edits(&whole, &wanted);
    edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    for (span, new) in edits {
        text.replace_range(start + span.start..start + span.end, &new);
    }
    files::replace(path, text.as_bytes())
}

fn edits(whole: &ast::Object<'_>, wanted: &Value) -> Vec<(Span, String)> {
    let (mut edits, mut lacking) = (Vec::new(), Map::new());
    let mut absent = wanted[PROJECTS].as_object().cloned().unwrap_or_default();
    edits.extend(replacement(whole, wanted, &mut lacking));
    if let Some(ast::Value::Object(projects)) = last(whole, PROJECTS) {
        for project in &projects.properties {
            let (name, mut lacking) = (project.name.as_str(), Map::new());
            if let ast::Value::Object(holder) = &project.value {
                absent.remove(name);
                edits.extend(replacement(holder, &wanted[PROJECTS][name], &mut lacking));
                edits.extend(insertion(holder, lacking));
            }
        }
        edits.extend(insertion(projects, absent));
    } else if !absent.is_empty() {
        lacking.insert(PROJECTS.to_owned(), absent.into());
    }
    edits.extend(insertion(whole, lacking));
    edits
}

/// Of a key that is there twice, the client takes the last.
fn last<'a, 'b>(holder: &'a ast::Object<'b>, key: &str) -> Option<&'a ast::Value<'b>> {
    holder.properties.iter().rfind(|entry| entry.name.as_str() == key).map(|entry| &entry.value)
}

/// The edit that gives `holder` the servers of `wanted`. If it has no such key, they go into `lacking`.
fn replacement(holder: &ast::Object<'_>, wanted: &Value, lacking: &mut Map<String, Value>) -> Option<(Span, String)> {
    let servers = servers_in(wanted);
    let Some(present) = last(holder, SERVERS) else {
        lacking.extend((servers != json!({})).then(|| (SERVERS.to_owned(), servers)));
        return None;
    };
    (Value::from(present.clone()) != servers).then(|| (present.start()..present.end(), servers.to_string()))
}

/// The edit that adds `entries` at the end of `holder`.
fn insertion(holder: &ast::Object<'_>, entries: Map<String, Value>) -> Option<(Span, String)> {
    let written = (!entries.is_empty()).then(|| Value::from(entries).to_string())?;
    let (at, comma) = holder.properties.last().map_or((holder.start() + 1, ""), |last| (last.end(), ","));
    Some((at..at, format!("{comma}{}", &written[1..written.len() - 1])))
}
