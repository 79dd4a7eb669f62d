//! YAML, JSON and TOML as one kind of value that knows where it stands in its file.

mod json;
mod toml;

use granit_parser::{Event, Parser, ScalarStyle, ScanError};
use rustc_hash::FxHashMap;

pub use self::toml::{toml, toml_comments};
pub use json::{json, json_fault, json_value};

use crate::limits;
use crate::text::{Span, contains_any, excess, regex, shift};

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    /// Any scalar, as written. `bare` if it had no quotes and was no block.
    Text {
        text: String,
        bare: bool,
    },
    List(Vec<Node>),
    /// In order, with repeated keys kept.
    Map(Vec<(Node, Node)>),
}

#[derive(Clone, Debug)]
pub struct Error {
    pub offset: usize,
    pub reason: String,
    /// The input may be valid, but it is past a limit.
    pub excess: Option<Excess>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    Size,
    Depth,
}

impl Error {
    fn if_excessive(source: &str, offset: usize, most_marks: usize) -> Result<(), Self> {
        excess(source, most_marks).map_or(Ok(()), |reason| Err(Self { offset, reason, excess: Some(Excess::Size) }))
    }

    pub fn is_too_deep(&self) -> bool {
        self.excess == Some(Excess::Depth)
    }
}

impl Node {
    pub fn text(text: impl Into<String>, span: Span) -> Self {
        Self { value: Value::Text { text: text.into(), bare: false }, span }
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Text { text, .. } => Some(text),
            _ => None,
        }
    }

    /// The spellings that Claude Code takes.
    pub fn as_bool(&self) -> Option<bool> {
        match self.as_str()?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    pub fn entries(&self) -> &[(Self, Self)] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The items of a list. Anything else counts as a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The key and its value. Of a repeated key, the last.
    pub fn entry(&self, key: &str) -> Option<&(Self, Self)> {
        self.entries().iter().rfind(|(name, _)| name.as_str() == Some(key))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|(_, value)| value)
    }

    /// The text under `key`, trimmed, unless it is empty.
    pub fn str_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str().map(str::trim).filter(|text| !text.is_empty())
    }

    fn weight(&self) -> usize {
        1 + match &self.value {
            Value::List(items) => items.iter().map(Self::weight).sum(),
            Value::Map(entries) => entries.iter().map(|(key, value)| key.weight() + value.weight()).sum(),
            Value::Text { text, .. } => text.len() / 64,
            Value::Null => 0,
        }
    }
}

/// Whether settings are in YAML. A line of TOML or JSON can be YAML too, but none starts with a bare key and a colon.
pub fn starts_as_yaml(source: &str) -> bool {
    let mut lines = source.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.next().is_some_and(|line| regex!(r#"^(---|%YAML|["']?[\w$.-]+["']?\s*:(\s|$))"#).is_match(line))
}

/// Parses one YAML document that starts at `offset` in its file.
pub fn yaml(source: &str, offset: usize) -> Result<Node, Error> {
    Ok(documents(source, offset)?.into_iter().next().unwrap_or_default())
}

/// Parses a file of YAML. Several documents make a list.
pub fn yaml_documents(source: &str) -> Result<Node, Error> {
    let mut all = documents(source, 0)?;
    Ok(if all.len() > 1 {
        Node { value: Value::List(all), span: 0..source.len() }
    } else {
        all.pop().unwrap_or_default()
    })
}

fn yaml_error(error: &ScanError, source: &str, offset: usize) -> Error {
    // The parser tells which limit was passed only in its own words.
    let reason = error.info();
    let excess = if contains_any(&reason, &["nest", "recurs"]) { Excess::Depth } else { Excess::Size };
    let offset = offset + error.marker().byte_offset().unwrap_or(0).min(source.len());
    Error { offset, excess: reason.contains("limit").then_some(excess), reason }
}

fn yaml_scalar(text: String, bare: bool) -> Value {
    let is_null = bare && matches!(text.as_str(), "" | "~" | "null" | "Null" | "NULL");
    if is_null { Value::Null } else { Value::Text { text, bare } }
}

/// Keys and values take turns in `children`.
fn yaml_map(children: Vec<Node>) -> Value {
    let mut children = children.into_iter();
    Value::Map(std::iter::from_fn(|| children.next().zip(children.next())).collect())
}

fn documents(source: &str, offset: usize) -> Result<Vec<Node>, Error> {
    let mut open: Vec<(Vec<Node>, usize, usize)> = Vec::new();
    let mut anchors: FxHashMap<usize, (Node, usize)> = FxHashMap::default();
    let (mut roots, mut weight) = (Vec::new(), 0);
    for event in Parser::new_from_str(source) {
        let (event, span) = event.map_err(|error| yaml_error(&error, source, offset))?;
        let span = shift(&span.byte_range().unwrap_or(0..0), offset);
        let past_limit =
            |excess, reason: &str| Error { offset: span.start, reason: reason.to_owned(), excess: Some(excess) };
        let (node, anchor) = match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let value = yaml_scalar(value.into_owned(), matches!(style, ScalarStyle::Plain { .. }));
                (Node { value, span: span.clone() }, anchor_id)
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                open.push((Vec::new(), span.start, anchor_id));
                if open.len() > limits::NESTING {
                    return Err(past_limit(Excess::Depth, "it is nested too deeply"));
                }
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some((children, start, anchor)) = open.pop() else { continue };
                let is_list = matches!(event, Event::SequenceEnd { .. });
                let value = if is_list { Value::List(children) } else { yaml_map(children) };
                (Node { value, span: start..span.end.max(start) }, anchor)
            }
            Event::Alias { anchor_id, .. } => {
                let (node, its_weight) = anchors.get(&anchor_id).cloned().unwrap_or_default();
                weight += its_weight;
                (node, 0)
            }
            _ => continue,
        };
        weight += 1;
        if anchor != 0 {
            weight += node.weight();
            anchors.insert(anchor, (node.clone(), node.weight()));
        }
        if weight > limits::YAML_NODES {
            return Err(past_limit(Excess::Size, "it expands to too many values"));
        }
        match open.last_mut() {
            Some((children, ..)) => children.push(node),
            None => roots.push(node),
        }
    }
    Ok(roots)
}
