//! HTML, SVG and the XML inside documents, as scripts, comments and paragraphs.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{State, Tokenizer};

use crate::text::Span;

#[derive(Debug, PartialEq, Eq)]
pub enum Element {
    /// The code between the tags.
    Script(Span),
    /// From `<!--` up to `-->`, which is left out.
    Comment(Span),
    /// `text` is what `span` holds, without its tags.
    Paragraph { span: Span, text: String },
}

/// Word splits a sentence over many runs, so only the end of one of these ends the text.
const BLOCKS: &[&str] =
    &["p", "w:p", "a:p", "div", "li", "td", "si", "text", "title", "desc", "h1", "h2", "h3", "description"];

enum Token {
    Text,
    Comment,
    /// The start tag of an element that holds no markup.
    Opens(Raw),
    Closes {
        is_block: bool,
    },
}

#[derive(Clone, Copy)]
enum Raw {
    Script,
    Style,
}

/// The parts of `source`, in the order in which they end.
pub fn parts(source: &str) -> Vec<Element> {
    let mut tokens = Tokenizer::new_with_emitter(source, CallbackEmitter::new(classifier()));
    let (mut parts, mut inside, mut text, mut start) = (Vec::new(), None, String::new(), 0);
    let mut done = 0;
    while let Some(Ok((token, span))) = tokens.next() {
        // After a switch of state, the tokenizer counts the start tag into the text.
        let from = source.floor_char_boundary(span.start).max(done);
        done = source.ceil_char_boundary(span.end).max(from);
        let (span, written) = (from..done, &source[from..done]);
        match (token, inside) {
            // The tokenizer's own switch would also hide the scripts that follow XML's `<title/>`.
            (Token::Opens(raw), _) => {
                inside = Some(raw);
                tokens.set_state(match raw {
                    Raw::Script => State::ScriptData,
                    Raw::Style => State::RawText,
                });
            }
            (Token::Text, Some(Raw::Script)) => parts.push(Element::Script(span)),
            (Token::Text, Some(Raw::Style)) => {}
            (Token::Text, None) if text.is_empty() => {
                text.push_str(written.trim_start());
                start = span.end - text.len();
            }
            (Token::Text, None) => text.push_str(written),
            (Token::Comment, _) if written.starts_with("<!--") => {
                parts.push(Element::Comment(
                    span.start..span.start + written.strip_suffix("-->").unwrap_or(written).len(),
                ));
            }
            // To HTML, XML's declarations are comments too.
            (Token::Comment, _) => {}
            (Token::Closes { is_block }, _) => {
                inside = None;
                if is_block && !text.is_empty() {
                    parts.push(Element::Paragraph { span: start..span.start, text: std::mem::take(&mut text) });
                }
            }
        }
    }
    if !text.is_empty() {
        parts.push(Element::Paragraph { span: start..source.len(), text });
    }
    parts
}

fn classifier() -> impl FnMut(CallbackEvent<'_>, html5gum::Span<usize>) -> Option<(Token, Span)> {
    let mut opening = None;
    move |event, span| {
        let token = match event {
            CallbackEvent::OpenStartTag { name } => {
                opening = match name {
                    b"script" => Some(Raw::Script),
                    b"style" => Some(Raw::Style),
                    _ => None,
                };
                return None;
            }
            CallbackEvent::CloseStartTag { .. } => Token::Opens(opening.take()?),
            CallbackEvent::EndTag { name } => {
                Token::Closes { is_block: str::from_utf8(name).is_ok_and(|name| BLOCKS.contains(&name)) }
            }
            CallbackEvent::String { .. } => Token::Text,
            CallbackEvent::Comment { .. } => Token::Comment,
            _ => return None,
        };
        Some((token, span.start..span.end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(source: &str) -> Vec<String> {
        let show = |part| match part {
            Element::Script(span) => format!("script {}", &source[span]),
            Element::Comment(span) => format!("comment {}", &source[span]),
            Element::Paragraph { span, text } => format!("{text} from {}", &source[span]),
        };
        parts(source).into_iter().map(show).collect()
    }

    #[test]
    fn runs_are_joined_into_paragraphs() {
        assert_eq!(
            shown("<?xml version='1.0'?><w:p> <w:t a='>'>Café &amp; </w:t><w:t>1 < 2</w:t></w:p><!-- é -->&lt;last"),
            ["Café &amp; 1 < 2 from Café &amp; </w:t><w:t>1 < 2</w:t>", "comment <!-- é ", "&lt;last from &lt;last"]
        );
    }

    #[test]
    fn a_script_is_whole_whatever_it_holds() {
        assert_eq!(
            shown("<title/><style>a b</style><SCRIPT a='>'>if (a<b) f('</p><!--é')</SCRIPT><script>g(</a"),
            ["script if (a<b) f('</p><!--é')", "script g(</a"]
        );
        assert_eq!(shown("<script><!--<script></script>\nf()</script>"), ["script <!--<script></script>\nf()"]);
    }
}
