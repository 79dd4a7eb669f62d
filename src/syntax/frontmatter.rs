//! The YAML at the top of a SKILL.md, read as far as it can be even when it is broken.

use super::data::{self, Node, Value};
use crate::limits;
use crate::text::{self, Span, shift};

#[derive(Clone, Debug, Default)]
pub struct Frontmatter {
    pub fields: Node,
    /// The YAML between the two `---` lines.
    pub span: Span,
    /// Where the Markdown starts.
    pub body: usize,
    pub problem: Option<Problem>,
}

#[derive(Clone, Debug)]
pub enum Problem {
    Absent,
    /// Something stands before the first `---`.
    NotFirst,
    Unclosed,
    NotAMap,
    /// Invalid, until these one-line values are quoted, which lenient clients do for themselves.
    Unquoted(Vec<Span>),
    Invalid(data::Error),
    TooLarge(String),
}

impl Frontmatter {
    pub fn parse(source: &str) -> Self {
        let is_marker = |line: &str| line.trim_end() == "---";
        let mut lines = text::lines(source).take_while(|(start, _)| *start <= 2 * limits::FRONTMATTER_BYTES);
        let failed = |problem: Problem| Self { problem: Some(problem), ..Self::default() };
        let Some((first, marker)) =
            lines.by_ref().take(limits::FRONTMATTER_LEAD_LINES).find(|(_, line)| is_marker(line.trim_start()))
        else {
            return failed(Problem::Absent);
        };
        let is_first = first == 0 && is_marker(marker);
        let start = (first + marker.len() + 1).min(source.len());
        let Some((end, closing)) =
            lines.find(|(_, line)| is_marker(line)).filter(|(end, _)| end - start <= limits::FRONTMATTER_BYTES)
        else {
            return failed(if !is_first {
                Problem::Absent
            } else if text::lines(&source[start..]).any(|(_, line)| is_marker(line)) {
                Problem::TooLarge(format!("it is over {} KiB", limits::FRONTMATTER_BYTES / 1024))
            } else {
                Problem::Unclosed
            });
        };

        let (fields, problem) = fields(&source[start..end], start);
        if is_first {
            Self { fields, span: start..end, body: (end + closing.len() + 1).min(source.len()), problem }
        } else if fields.get("name").or(fields.get("description")).is_some() {
            Self { fields, span: start..end, body: 0, problem: Some(Problem::NotFirst) }
        } else {
            failed(Problem::Absent)
        }
    }

    /// The fields of a file that is JSON, TOML or YAML throughout, read as leniently as any client does.
    pub fn of_data(source: &str) -> Self {
        let other = |_| if data::starts_as_yaml(source) { data::yaml(source, 0) } else { data::toml(source, 0) };
        Self { fields: data::json(source, 0).or_else(other).unwrap_or_default(), ..Self::default() }
    }

    pub fn name(&self) -> Option<&str> {
        self.fields.str_at("name")
    }

    pub fn description(&self) -> Option<&str> {
        self.fields.str_at("description")
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.fields.get(key)?.as_bool()
    }

    /// From a key to the end of its value. The first line, if there is no such key.
    pub fn span_of(&self, key: &str) -> Span {
        self.fields.entry(key).map_or(0..3, |(key, value)| key.span.start..value.span.end.max(key.span.end))
    }

    /// The values that are not valid as they are written, whatever else is wrong. `source` is the whole file.
    pub fn unquoted_values(&self, source: &str) -> Vec<Span> {
        let mut salvage = Salvage::default();
        salvage.map(&source[self.span.clone()], self.span.start, 0);
        salvage.unquoted
    }

    /// Whether clients find any fields at all.
    pub fn is_usable(&self) -> bool {
        matches!(self.problem, None | Some(Problem::Unquoted(_)))
    }

    /// OpenClaw's block of `metadata`, under any of its names.
    pub fn openclaw(&self) -> Option<&Node> {
        let metadata = self.fields.get("metadata")?;
        ["openclaw", "clawdbot", "clawdis"].iter().find_map(|name| metadata.get(name))
    }
}

fn fields(source: &str, offset: usize) -> (Node, Option<Problem>) {
    let (mut fields, problem) = match data::yaml(source, offset) {
        Ok(node) if matches!(node.value, Value::Map(_) | Value::Null) => (node, None),
        Ok(_) => (Node::default(), Some(Problem::NotAMap)),
        Err(error) if error.excess.is_some() => (Node::default(), Some(Problem::TooLarge(error.reason))),
        Err(error) => {
            let mut salvage = Salvage::default();
            let fields = salvage.map(source, offset, 0);
            let quoting_mends_it = !salvage.hopeless && !salvage.unquoted.is_empty();
            (fields, Some(if quoting_mends_it { Problem::Unquoted(salvage.unquoted) } else { Problem::Invalid(error) }))
        }
    };
    // OpenClaw also takes `metadata` as a string of JSON5.
    if let Value::Map(entries) = &mut fields.value
        && let Some((_, metadata)) = entries.iter_mut().rfind(|(key, _)| key.as_str() == Some("metadata"))
        && let Some(json) = metadata.as_str().filter(|text| text.starts_with('{'))
    {
        let written = source.get(metadata.span.start - offset..metadata.span.end - offset).unwrap_or_default();
        // Spans are exact if the string is written as it is, and with its quotes it would parse as a string.
        let parsed = [written, json].map(|text| data::json(text, metadata.span.start));
        if let Some(parsed) = parsed.into_iter().flatten().find(|parsed| parsed.as_str().is_none()) {
            *metadata = parsed;
        }
    }
    (fields, problem)
}

/// Reads broken YAML one key at a time, so that one bad line costs only its own field.
#[derive(Default)]
struct Salvage {
    unquoted: Vec<Span>,
    hopeless: bool,
}

impl Salvage {
    fn map(&mut self, source: &str, offset: usize, depth: usize) -> Node {
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let mut content = text::lines(source)
            .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
            .peekable();
        let margin = content.peek().map_or(0, |(_, line)| indent(line));
        let is_key = |line: &str| {
            indent(line) <= margin && line.trim_start().starts_with(|c: char| c.is_alphanumeric() || "_\"'".contains(c))
        };
        let mut starts: Vec<usize> = content
            .enumerate()
            .filter(|(index, (_, line))| *index == 0 || is_key(line))
            .map(|(_, (start, _))| start)
            .collect();
        starts.push(source.len());

        let mut entries = Vec::new();
        for bounds in starts.windows(2) {
            let (chunk, at) = (&source[bounds[0]..bounds[1]], offset + bounds[0]);
            match data::yaml(chunk, at) {
                Ok(Node { value: Value::Map(parsed), .. }) => entries.extend(parsed),
                _ => entries.extend(self.entry(chunk, at, depth)),
            }
        }
        Node { value: Value::Map(entries), span: offset..offset + source.len() }
    }

    fn entry(&mut self, chunk: &str, offset: usize, depth: usize) -> Option<(Node, Node)> {
        let place = |part: &str| shift(&text::span_in(chunk, part), offset);
        let Some((key, rest)) =
            chunk.split_once(':').filter(|(key, rest)| !key.contains('\n') && rest.starts_with([' ', '\t', '\n']))
        else {
            self.hopeless = true;
            return None;
        };
        let (key, value) = (key.trim().trim_start_matches("- "), rest.trim());
        let is_nested = rest.trim_start_matches(' ').starts_with('\n') && !value.starts_with('{');
        self.hopeless |= chunk.starts_with('\t');
        let node = if is_nested && depth < limits::LOOSE_YAML_DEPTH {
            self.map(rest, place(rest).start, depth + 1)
        } else {
            let one_line =
                value.lines().skip(1).all(|line| line.trim().is_empty() || line.trim_start().starts_with('#'));
            let value = if one_line { value.lines().next().unwrap_or(value).trim_end() } else { value };
            let is_json5 = value.starts_with('{') && data::json_value(value).is_ok();
            self.hopeless |= !one_line && !is_json5;
            self.unquoted.push(place(value));
            let joined = value.lines().map(str::trim).collect::<Vec<_>>().join(if is_json5 { "\n" } else { " " });
            Node::text(joined.trim_matches(['"', '\'']), place(value))
        };
        Some((Node::text(key, place(key)), node))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_bad_line_leaves_the_other_fields() {
        let source = "---\nname: a\ndescription: Does this: that\nmetadata:\n  note: x: y\n  n: 1\n---\nBody";
        let front = Frontmatter::parse(source);
        assert_eq!((front.name(), front.description()), (Some("a"), Some("Does this: that")));
        assert_eq!(front.fields.get("metadata").unwrap().str_at("n"), Some("1"));
        let Some(Problem::Unquoted(spans)) = &front.problem else { panic!("{:?}", front.problem) };
        assert_eq!(spans.iter().map(|span| &source[span.clone()]).collect::<Vec<_>>(), ["Does this: that", "x: y"]);
        assert_eq!(&source[front.body..], "Body");
    }

    #[test]
    fn metadata_is_read_in_each_of_its_forms() {
        for metadata in [
            "metadata:\n  openclaw:\n    primaryEnv: K",
            r#"metadata: {"openclaw":{"primaryEnv":"K"}}"#,
            r#"metadata: '{"clawdbot":{"primaryEnv":"K"}}'"#,
            "metadata:\n  {\n    // note: JSON5\n    openclaw: { primaryEnv: 'K', },\n  }",
        ] {
            let front = Frontmatter::parse(&format!("---\nname: a\n{metadata}\n---\n"));
            assert_eq!(front.openclaw().and_then(|block| block.str_at("primaryEnv")), Some("K"), "{metadata}");
        }
    }
}
