//! TOML, with the place of each value.

use ::toml::Spanned;
use ::toml::de::{DeTable, DeValue};
use toml_parser::lexer::TokenKind;

use super::{Error, Excess, Node, Value};
use crate::limits;
use crate::text::{Span, shift};

/// Parses TOML that starts at `offset` in its file.
pub fn toml(source: &str, offset: usize) -> Result<Node, Error> {
    Error::if_excessive(source, offset, limits::TEXT_MARKS)?;
    let table = DeTable::parse(source).map_err(|error| Error {
        offset: offset + error.span().map_or(0, |span| span.start),
        reason: error.message().to_owned(),
        excess: error.message().contains("recurs").then_some(Excess::Depth),
    })?;
    node(Spanned::new(0..source.len(), DeValue::Table(table.into_inner())), source, offset, 0)
}

/// Where each comment stands, with its `#`.
pub fn toml_comments(source: &str) -> impl Iterator<Item = Span> {
    let comments = toml_parser::Source::new(source).lex().filter(|token| token.kind() == TokenKind::Comment);
    comments.map(|token| token.span().start()..token.span().end())
}

fn node(parsed: Spanned<DeValue<'_>>, source: &str, offset: usize, depth: usize) -> Result<Node, Error> {
    let span = parsed.span();
    if depth > limits::NESTING {
        return Err(Error {
            offset: offset + span.start,
            reason: "it is nested too deeply".to_owned(),
            excess: Some(Excess::Depth),
        });
    }
    let child = |child| node(child, source, offset, depth + 1);
    let value = match parsed.into_inner() {
        DeValue::String(text) => Value::Text { text: text.into_owned(), bare: false },
        DeValue::Array(items) => Value::List(items.into_iter().map(child).collect::<Result<_, _>>()?),
        DeValue::Table(table) => {
            let mut entries = Vec::with_capacity(table.len());
            for (key, value) in table {
                entries.push((Node::text(key.get_ref().as_ref(), shift(&key.span(), offset)), child(value)?));
            }
            entries.sort_by_key(|(key, _)| key.span.start);
            Value::Map(entries)
        }
        _ => Value::Text { text: source[span.clone()].to_owned(), bare: true },
    };
    Ok(Node { value, span: shift(&span, offset) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_and_comments_are_placed() {
        let source = "[z]\nb = '#é' # note\na = true\n";
        let root = toml(source, 0).unwrap();
        let values =
            root.get("z").unwrap().entries().iter().map(|(_, value)| (value.as_str(), &source[value.span.clone()]));
        assert_eq!(values.collect::<Vec<_>>(), [(Some("#é"), "'#é'"), (Some("true"), "true")]);
        assert_eq!(toml_comments(source).map(|span| &source[span]).collect::<Vec<_>>(), ["# note"]);
    }

    #[test]
    fn deep_nesting_is_an_error() {
        let key = ["a"; 70].join(".");
        let dotted = format!("{key} = {}1{}", format!("{{{key} = ").repeat(70), "}".repeat(70));
        for source in [format!("a = {}", "[".repeat(100_000)), format!("{}b = 1", "a.".repeat(100_000)), dotted] {
            // The parser allows some 6,000 levels, and freeing those takes more stack than a test's thread has.
            let thread = std::thread::Builder::new().stack_size(16 << 20);
            assert!(thread.spawn(move || toml(&source, 0).is_err()).unwrap().join().unwrap());
        }
    }
}
