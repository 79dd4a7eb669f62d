//! JSON and JSON5, with the place of each string.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Error, Node, Value};
use crate::limits;
use crate::text::{Span, shift};

/// Parses JSON or JSON5 that starts at `offset` in its file.
pub fn json(source: &str, offset: usize) -> Result<Node, Error> {
    let mut parser = serde_json::Deserializer::from_str(source);
    let strict = Locator { source, offset, cursor: 0, is_strict: true }.deserialize(&mut parser);
    strict.and_then(|node| parser.end().map(|()| node)).or_else(|error| {
        let lenient = json5_value(source)
            .and_then(|value| Locator { source, offset, cursor: 0, is_strict: false }.deserialize(value).ok());
        let line = crate::text::lines(source).nth(error.line().saturating_sub(1)).map_or(0, |(start, _)| start);
        lenient.ok_or_else(|| Error { offset: offset + line, reason: error.to_string(), too_complex: false })
    })
}

/// Parses JSON, or failing that JSON5.
pub fn json_value(source: &str) -> Result<serde_json::Value, serde_json::Error> {
    serde_json::from_str(source).or_else(|strict| json5_value(source).ok_or(strict))
}

fn json5_value(source: &str) -> Option<serde_json::Value> {
    // The JSON5 parser has no depth limit, and closing brackets could lie in strings.
    let shallow = memchr::memchr2_iter(b'[', b'{', source.as_bytes()).nth(10 * limits::NESTING).is_none();
    shallow.then(|| json5::from_str(source).ok()).flatten()
}

/// Finds each string that the parser gives again in the source, in order.
struct Locator<'a> {
    source: &'a str,
    offset: usize,
    cursor: usize,
    is_strict: bool,
}

impl Locator<'_> {
    /// What stands between the next pair of quotation marks.
    fn next_string(&self) -> Option<Span> {
        let bytes = self.source.as_bytes();
        let start = self.cursor + memchr::memchr(b'"', &bytes[self.cursor..])? + 1;
        let mut end = start;
        loop {
            end += memchr::memchr2(b'"', b'\\', bytes.get(end..)?)?;
            if bytes[end] == b'"' {
                return Some(start..end);
            }
            end += 2;
        }
    }

    /// JSON5 has comments, and strings with other marks or none.
    fn search(&self, text: &str) -> Option<Span> {
        let quoted = serde_json::Value::from(text).to_string();
        let written = &quoted[1..quoted.len() - 1];
        let ahead = &self.source[self.cursor..self.source.floor_char_boundary(self.cursor + written.len() + 4096)];
        let start = self.cursor + ahead.find(&quoted).map(|at| at + 1).or_else(|| ahead.find(written))?;
        Some(start..start + written.len())
    }

    fn node<E>(&self, start: usize, value: Value) -> Result<Node, E> {
        Ok(Node { value, span: shift(&(start..self.cursor), self.offset) })
    }

    fn scalar<E>(&self, value: impl ToString) -> Result<Node, E> {
        self.node(self.cursor, Value::Text { text: value.to_string(), bare: true })
    }
}

impl<'de> DeserializeSeed<'de> for &mut Locator<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Locator<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.node(self.cursor, Value::Null)
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Node, E> {
        self.scalar(value)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Node, E> {
        self.scalar(value)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Node, E> {
        self.scalar(value)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Node, E> {
        self.scalar(serde_json::Value::from(value))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        let found = if self.is_strict { self.next_string() } else { self.search(text) };
        let span = found.clone().unwrap_or(self.cursor..self.cursor);
        self.cursor = span.end + usize::from(self.is_strict && found.is_some());
        Ok(Node::text(text, shift(&span, self.offset)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let (start, mut items) = (self.cursor, Vec::new());
        while let Some(item) = list.next_element_seed(&mut *self)? {
            items.push(item);
        }
        self.node(start, Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let (start, mut entries) = (self.cursor, Vec::new());
        while let Some(key) = map.next_key_seed(&mut *self)? {
            entries.push((key, map.next_value_seed(&mut *self)?));
        }
        self.node(start, Value::Map(entries))
    }
}
