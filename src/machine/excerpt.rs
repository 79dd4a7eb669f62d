//! Reads the servers in a file that also holds history or secrets, such as `~/.claude.json`.
//!
//! The excerpt takes the file's place in the tree, so nothing else of it can reach a report, the baseline, the cache or
//! the judge. Each server stays on its own line, so that a finding points to where it really is.

use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};

use crate::policy::config::ClientId;
use crate::syntax::data;
use crate::text::{Span, Text};

const SERVERS: &str = "mcpServers";

#[derive(Clone, Debug)]
pub struct Excerpt {
    pub client: ClientId,
    pub file: PathBuf,
    /// Or why the file cannot be read, in words that quote none of it.
    pub text: Result<String, String>,
    /// The projects that the file lists.
    pub projects: Vec<PathBuf>,
}

impl Excerpt {
    /// `None` if there is no such file.
    pub fn read(client: ClientId, file: &Path) -> Option<Self> {
        let mut projects = Vec::new();
        let text = source_of(file.is_file().then_some(file)?).and_then(|source| match client {
            _ if source.as_str().trim().is_empty() => Ok(format!("{{\"{SERVERS}\": {{}}}}")),
            ClientId::Openclaw => of_openclaw(source.as_str()),
            _ => of_claude_code(source.as_str(), &mut projects),
        });
        Some(Self { client, file: file.to_owned(), text, projects })
    }
}

/// An excerpt in a form that stays the same while the rest of its file grows, shrinks or is put in another order.
pub fn steady(excerpt: &[u8]) -> Option<Vec<u8>> {
    let mut value = data::json_value(std::str::from_utf8(excerpt).ok()?).ok()?;
    value.sort_all_objects();
    serde_json::to_vec_pretty(&value).ok()
}

fn source_of(file: &Path) -> Result<Text, String> {
    let bytes = std::fs::read(file).map_err(|error| error.kind().to_string())?;
    Text::decode(bytes).map_err(|_| "it is not text".to_owned())
}

fn of_openclaw(source: &str) -> Result<String, String> {
    let root = data::json(source, 0).map_err(|_| "it is not valid JSON5".to_owned())?;
    let mut writer = Writer::new(source);
    if let Some((key, servers)) = root.entry("mcp").filter(|(_, servers)| !servers.entries().is_empty()) {
        writer.copy(&Member { key: "mcp".to_owned(), start: key.span.start, value: servers.span.clone() });
    }
    Ok(writer.finish())
}

/// Our own parser would build a tree of the whole history, and refuses some of what people paste into one.
fn of_claude_code(source: &str, projects: &mut Vec<PathBuf>) -> Result<String, String> {
    serde_json::from_str::<IgnoredAny>(source).map_err(|error| format!("line {} is not valid JSON", error.line()))?;
    let has_servers = |member: &Member| member.key == SERVERS && !members(source, &member.value).is_empty();
    let (top, mut writer) = (members(source, &(0..source.len())), Writer::new(source));
    if !top.iter().any(has_servers) {
        writer.out += &format!("\"{SERVERS}\": {{}}");
    }
    for member in &top {
        if has_servers(member) {
            writer.copy(member);
        } else if member.key == "projects" {
            writer.open(member);
            for project in members(source, &member.value) {
                projects.push(PathBuf::from(&project.key));
                if let Some(servers) = members(source, &project.value).into_iter().rfind(has_servers) {
                    writer.open(&project);
                    writer.copy(&servers);
                    writer.out.push('}');
                }
            }
            writer.close_or_drop();
        }
    }
    Ok(writer.finish())
}

/// One key of an object, with its value.
pub(super) struct Member {
    pub key: String,
    start: usize,
    pub value: Span,
}

/// The members of the valid JSON at `object`. There are none if it is no object.
pub(super) fn members(source: &str, object: &Span) -> Vec<Member> {
    let skip_blanks = |at: usize| source.len() - source[at..].trim_start().len();
    let (mut at, mut members) = (skip_blanks(object.start), Vec::new());
    let mut separator = '{';
    while source[at..].starts_with(separator) {
        let start = skip_blanks(at + 1);
        let Some((_, key_end)) = first_value::<IgnoredAny>(source, start) else { break };
        let value_start = skip_blanks(skip_blanks(key_end) + 1);
        let Some((_, end)) = first_value::<IgnoredAny>(source, value_start) else { break };
        // A key with half of a surrogate pair is valid JSON, and no string of Rust's.
        let key = first_value(source, start).map_or_else(|| source[start..key_end].to_owned(), |(key, _)| key);
        members.push(Member { key, start, value: value_start..end });
        (at, separator) = (skip_blanks(end), ',');
    }
    members
}

/// The value that starts at `start`, and where it ends.
fn first_value<T: DeserializeOwned>(source: &str, start: usize) -> Option<(T, usize)> {
    let mut values = serde_json::Deserializer::from_str(&source[start..]).into_iter();
    Some((values.next()?.ok()?, start + values.byte_offset()))
}

/// Writes some members of `source`, in their order, each on the line that it has there.
struct Writer<'a> {
    source: &'a str,
    out: String,
    /// How far into the source the lines of `out` go.
    reached: usize,
    /// How long `out` was, and how far it reached, before the outermost member that is open.
    before_open: Option<(usize, usize)>,
}

impl<'a> Writer<'a> {
    fn new(source: &'a str) -> Self {
        Self { source, out: "{".to_owned(), reached: 0, before_open: None }
    }

    fn key(&mut self, member: &Member) {
        if !self.out.ends_with('{') {
            self.out.push(',');
        }
        let skipped = &self.source[self.reached..member.start];
        self.out.extend(skipped.matches('\n'));
        let indent = skipped.rsplit_once('\n').map_or("", |(_, line)| &line[..line.len() - line.trim_start().len()]);
        self.out += &format!("{indent}{}: ", serde_json::Value::from(member.key.as_str()));
        self.reached = member.start;
    }

    fn copy(&mut self, member: &Member) {
        self.key(member);
        self.out.extend(self.source[member.start..member.value.start].matches('\n'));
        self.out += &self.source[member.value.clone()];
        self.reached = member.value.end;
    }

    fn open(&mut self, member: &Member) {
        self.before_open.get_or_insert((self.out.len(), self.reached));
        self.key(member);
        self.out.push('{');
    }

    /// Ends the outermost member that is open, or takes it back if nothing was put into it.
    fn close_or_drop(&mut self) {
        match self.before_open.take() {
            Some((length, reached)) if self.out.ends_with('{') => {
                self.out.truncate(length);
                self.reached = reached;
            }
            _ => self.out.push('}'),
        }
    }

    fn finish(self) -> String {
        self.out + "}\n"
    }
}
