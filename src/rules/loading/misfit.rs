//! Holds parsed fields against the shape that a client wants.

use super::part::is_remark;
use crate::catalog::shapes::{Field, Presence, Shape};
use crate::catalog::vocabulary::BESIDE_EVENTS;
use crate::rules::names::{folded, meant};
use crate::syntax::data::{Node, Value};
use crate::text::Span;

/// A shorter key that is one letter from a known one is likely to be another key.
const SHORTEST_KEY_SLIP: usize = 8;

pub struct Misfit<'a> {
    /// The keys that lead to it, with dots between them.
    pub at: String,
    pub span: Span,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    Type(Shape),
    Missing(&'static Field),
    Stray(&'static Field),
    /// The key that was written, and the one that was meant.
    Key(&'a str, &'static str),
    /// The word that was written, and those that are known.
    Word(&'a str, Vec<&'static str>),
    /// The text does not have the form that the shape wants.
    Text(&'a str, Shape),
}

pub fn find(fields: &Node, shape: Shape, is_yaml: bool) -> Vec<Misfit<'_>> {
    let mut walk = Walk { is_yaml, found: Vec::new() };
    walk.value(fields, shape, "", &(fields.span.start..fields.span.start + 1));
    walk.found
}

struct Walk<'a> {
    /// YAML needs no quotes around text, and clients convert its other scalars.
    is_yaml: bool,
    found: Vec<Misfit<'a>>,
}

fn below(at: &str, key: &str) -> String {
    if at.is_empty() { key.to_owned() } else { format!("{at}.{key}") }
}

fn entries(node: &Node) -> impl Iterator<Item = (&str, &Span, &Node)> {
    let all = node.entries().iter().filter_map(|(key, value)| Some((key.as_str()?, &key.span, value)));
    all.filter(|(key, ..)| !is_remark(key))
}

impl<'a> Walk<'a> {
    fn note(&mut self, at: &str, span: &Span, kind: Kind<'a>) {
        self.found.push(Misfit { at: at.to_owned(), span: span.clone(), kind });
    }

    fn is_of_type(&self, node: &Node, shape: Shape) -> bool {
        match (shape, &node.value) {
            (Shape::Any, _) | (_, Value::Null) | (Shape::List(_), Value::List(_)) => true,
            (Shape::Either(all), _) => all.iter().any(|shape| self.is_of_type(node, *shape)),
            (Shape::Text | Shape::Word(_) | Shape::Name | Shape::Path(_), Value::Text { bare, .. }) => {
                self.is_yaml || !bare
            }
            (Shape::Flag, Value::Text { .. }) if self.is_yaml => node.as_bool().is_some(),
            (Shape::Flag, Value::Text { text, bare }) => *bare && matches!(text.as_str(), "true" | "false"),
            (Shape::Number, Value::Text { text, bare }) => {
                (*bare || self.is_yaml) && text.replace('_', "").parse::<f64>().is_ok()
            }
            (
                Shape::Map(_) | Shape::Events(_) | Shape::Object(_) | Shape::Wrapped(..) | Shape::Tagged(..),
                Value::Map(_),
            ) => true,
            _ => false,
        }
    }

    /// `label` is the key that `node` stands under, or else its own place.
    fn value(&mut self, node: &'a Node, shape: Shape, at: &str, label: &Span) {
        if matches!(node.value, Value::Null) {
            return;
        }
        if !self.is_of_type(node, shape) {
            return self.note(at, label, Kind::Type(shape));
        }
        let text = node.as_str().unwrap_or_default();
        match shape {
            Shape::Word(words) if !words.contains(&text) => {
                self.note(at, &node.span, Kind::Word(text, words.to_vec()));
            }
            Shape::Name if text.contains(' ') => self.note(at, &node.span, Kind::Text(text, shape)),
            Shape::Path(end) if text != "." && !(text.starts_with("./") && text.ends_with(end)) => {
                self.note(at, &node.span, Kind::Text(text, shape));
            }
            Shape::List(inner) => {
                for item in node.items() {
                    let at = format!("{at}[{}]", item.str_at("name").unwrap_or_default());
                    self.value(item, *inner, &at, &item.span);
                }
            }
            Shape::Map(inner) => {
                for (key, span, value) in entries(node) {
                    self.value(value, *inner, &below(at, key), span);
                }
            }
            Shape::Events(inner) => {
                for (key, span, value) in entries(node).filter(|(key, ..)| !BESIDE_EVENTS.contains(key)) {
                    self.value(value, Shape::List(inner), &below(at, key), span);
                }
            }
            Shape::Object(groups) => self.object(node, groups, at, label),
            Shape::Either(all) => {
                let fitting = all.iter().find(|shape| self.is_of_type(node, **shape));
                self.value(node, *fitting.unwrap_or(&Shape::Any), at, label);
            }
            Shape::Wrapped(keys, inner) => match entries(node).find(|(key, ..)| keys.contains(key)) {
                Some((key, span, value)) => self.value(value, *inner, &below(at, key), span),
                None => self.value(node, *inner, at, label),
            },
            Shape::Tagged(key, variants) => {
                let tag = node.str_at(key).unwrap_or_default();
                match (variants.iter().find(|(tags, _)| tags.contains(&tag)), node.get(key)) {
                    (Some((_, fields)), _) => self.object(node, &[fields], at, label),
                    (None, written) => {
                        let tags = variants.iter().flat_map(|(tags, _)| *tags).copied();
                        let known = tags.filter(|tag| !tag.is_empty()).collect();
                        self.note(&below(at, key), written.map_or(label, |it| &it.span), Kind::Word(tag, known));
                    }
                }
            }
            _ => {}
        }
    }

    fn object(&mut self, node: &'a Node, groups: &[&'static [Field]], at: &str, label: &Span) {
        let fields = || groups.iter().copied().flatten();
        let wanted = fields().filter(|field| field.presence != Presence::Stray);
        let absent: Vec<_> =
            wanted.flat_map(|field| field.keys.iter().copied()).filter(|key| node.get(key).is_none()).collect();
        let mut misspelt = Vec::new();
        for (key, span, value) in entries(node) {
            let mut known = fields().filter(|field| field.keys.contains(&key)).peekable();
            if known.peek().is_none() {
                let is_slip = |meant: &&str| {
                    strsim::osa_distance(&folded(meant), &folded(key)) <= usize::from(meant.len() >= SHORTEST_KEY_SLIP)
                };
                if let Some(meant) = meant(key, &absent).filter(is_slip) {
                    misspelt.push(meant);
                    self.note(&below(at, key), span, Kind::Key(key, meant));
                }
            }
            for field in known {
                match field.presence {
                    Presence::Stray => self.note(&below(at, key), span, Kind::Stray(field)),
                    _ => self.value(value, field.shape, &below(at, key), span),
                }
            }
        }
        let is_given = |key: &str| {
            // An empty `url` holds the place of a server that the user is to fill in.
            let is_filled =
                |value: &Node| !matches!(value.value, Value::Null) && (value.as_str() != Some("") || key == "url");
            misspelt.contains(&key) || node.get(key).is_some_and(is_filled)
        };
        for field in fields().filter(|field| field.presence == Presence::Required) {
            if !field.keys.iter().copied().any(is_given) {
                self.note(at, label, Kind::Missing(field));
            }
        }
    }
}
