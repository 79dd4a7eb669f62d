//! JSON and JSON5, with the place of each value.

use jsonc_parser::ast::{self, ObjectPropName};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::{Error, Excess, Node, Value};
use crate::limits;

/// Parses JSON or JSON5 that starts at `offset` in its file. A string's span leaves out its quotation marks.
pub fn json(source: &str, offset: usize) -> Result<Node, Error> {
    node(parse(source, offset)?, source, offset)
}

/// Parses JSON or JSON5 for a reader that needs no places.
pub fn json_value(source: &str) -> Result<serde_json::Value, Error> {
    parse(source, 0).map(Into::into)
}

/// Why a reader that takes only these extensions of JSON refuses `source`.
pub fn json_fault(source: &str, allow_comments: bool, allow_trailing_commas: bool) -> Option<Error> {
    let options = ParseOptions {
        allow_comments,
        allow_trailing_commas,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        ..ParseOptions::default()
    };
    let fault = |offset, reason: &str| Error {
        offset: source.floor_char_boundary(offset),
        reason: reason.to_lowercase(),
        excess: None,
    };
    if let Err(error) = jsonc_parser::parse_to_ast(source, &CollectOptions::default(), &options) {
        return Some(fault(error.range().start, &error.kind().to_string()));
    }
    // That parser lets control characters and some escapes pass.
    let error = serde_json::from_str::<serde::de::IgnoredAny>(source).err().filter(|_| !allow_comments)?;
    let line = crate::text::lines(source).nth(error.line().saturating_sub(1)).map_or(0, |(start, _)| start);
    Some(fault(
        line + error.column().saturating_sub(1),
        error.to_string().split(" at line ").next().unwrap_or_default(),
    ))
}

/// The parser bounds its own depth, and with it that of [`node`].
fn parse(source: &str, offset: usize) -> Result<ast::Value<'_>, Error> {
    Error::if_excessive(source, offset, limits::TEXT_MARKS * limits::DATA_MARKS_AS_ONE)?;
    let json5 = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = jsonc_parser::parse_to_ast(source, &CollectOptions::default(), &json5).map_err(|error| Error {
        offset: offset + source.floor_char_boundary(error.range().start),
        reason: error.kind().to_string().to_lowercase(),
        excess: matches!(error.kind(), ParseErrorKind::NestingDepthExceeded).then_some(Excess::Depth),
    })?;
    parsed.value.ok_or_else(|| Error { offset, reason: "it holds no value".to_owned(), excess: None })
}

fn node(parsed: ast::Value<'_>, source: &str, offset: usize) -> Result<Node, Error> {
    let (written, span) = (parsed.text(source), offset + parsed.start()..offset + parsed.end());
    let value = match parsed {
        // The parser lets this pass, and no client does.
        ast::Value::StringLit(_) if has_bare_line_end(written) => {
            let reason = "a string runs past the end of its line".to_owned();
            return Err(Error { offset: span.start, reason, excess: None });
        }
        ast::Value::StringLit(string) => return Ok(Node::text(string.value, span.start + 1..span.end - 1)),
        ast::Value::NumberLit(_) | ast::Value::BooleanLit(_) => Value::Text { text: written.to_owned(), bare: true },
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::Array(array) => {
            Value::List(array.elements.into_iter().map(|item| node(item, source, offset)).collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let mut entries = Vec::with_capacity(object.properties.len());
            for property in object.properties {
                let key = match property.name {
                    ObjectPropName::String(name) => node(ast::Value::StringLit(name), source, offset)?,
                    ObjectPropName::Word(name) => Node::text(name.value, offset + name.start()..offset + name.end()),
                };
                entries.push((key, node(property.value, source, offset)?));
            }
            Value::Map(entries)
        }
    };
    Ok(Node { value, span })
}

fn has_bare_line_end(written: &str) -> bool {
    written.match_indices('\n').any(|(at, _)| !written[..at].ends_with('\\'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_placed_past_comments_that_repeat_it() {
        let source = "// \"é\"\n{a: ['é', true,],}";
        let root = json(source, 10).unwrap();
        let spans: Vec<_> = root.get("a").unwrap().items().iter().map(|item| item.span.clone()).collect();
        assert_eq!(spans, [24..26, 29..33]);
    }

    #[test]
    fn what_no_client_reads_is_an_error() {
        for source in ["", "{\"a\": 1 \"b\": 2}", "{\"a\": \"b\nc\"}", "{} {}"] {
            assert!(json(source, 0).is_err(), "{source}");
        }
        for opener in ["[", "{\"a\":"] {
            assert!(json(&opener.repeat(1_000_000), 0).unwrap_err().is_too_deep());
        }
    }
}
