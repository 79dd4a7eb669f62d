//! Holds parsed fields against the shape that a client wants.

use crate::catalog::shapes::{Field, Presence, Shape};
use crate::catalog::strictness::Loss;
use crate::catalog::vocabulary::{self, BESIDE_EVENTS};
use crate::policy::config::ClientId;
use crate::rules::names::{folded, is_remark, meant};
use crate::syntax::data::{Node, Value};
use crate::syntax::yaml_readers::{self, Scalar};
use crate::text::Span;

/// A shorter key that is one letter from a known one is likely to be another key.
const SHORTEST_KEY_SLIP: usize = 8;

pub struct Misfit<'a> {
    /// The keys that lead to it, with dots between them.
    pub at: String,
    pub span: Span,
    pub kind: Kind<'a>,
    pub loss: Loss,
}

pub enum Kind<'a> {
    Type(Shape),
    Missing(&'static Field),
    Stray(&'static Field),
    /// The key that was written, and the one that was meant.
    Key(&'a str, &'static str),
    /// The word that was written, and those that are known.
    Word(&'a str, Vec<&'static str>),
    /// The text or number that was written, and what is wanted.
    Unlike(&'a str, &'static str),
    /// A key where the client takes only those that it knows.
    Unknown,
}

/// `loss` is what a fault costs where the shape does not say.
pub fn find(fields: &Node, shape: Shape, client: ClientId, loss: Loss, is_yaml: bool) -> Vec<Misfit<'_>> {
    let mut walk = Walk { client, is_yaml, found: Vec::new() };
    // Frontmatter with no field in it is no value of the wrong type.
    if !matches!(fields.value, Value::Null) {
        walk.value(fields, shape, Spot { at: "", label: &(fields.span.start..fields.span.start + 1), loss });
    }
    walk.found
}

struct Walk<'a> {
    client: ClientId,
    is_yaml: bool,
    found: Vec<Misfit<'a>>,
}

/// Where a value stands, and what a fault there costs.
#[derive(Clone, Copy)]
struct Spot<'s> {
    at: &'s str,
    /// The key that the value stands under, or else its own place.
    label: &'s Span,
    loss: Loss,
}

impl Spot<'_> {
    /// Nothing costs more than the marketplace's entry that it is in, or is surer than the file that it is in.
    fn costing(self, loss: Loss) -> Self {
        let is_ceiling = matches!(self.loss, Loss::Unconfirmed | Loss::Entry);
        Self { loss: if is_ceiling { loss.min(self.loss) } else { loss }, ..self }
    }

    /// Whether the client is known to check types exactly. Otherwise it may convert a value, or pass over a null.
    fn is_strict(self) -> bool {
        self.loss > Loss::Value
    }

    fn below(self, key: &str) -> String {
        if self.at.is_empty() { key.to_owned() } else { format!("{}.{key}", self.at) }
    }
}

fn entries(node: &Node) -> impl Iterator<Item = (&str, &Span, &Node)> {
    node.entries().iter().filter_map(|(key, value)| Some((key.as_str()?, &key.span, value)))
}

fn number(text: &str) -> Option<f64> {
    text.replace('_', "").parse().ok()
}

fn is_slip(key: &str, meant: &str) -> bool {
    strsim::osa_distance(&folded(meant), &folded(key)) <= usize::from(meant.len() >= SHORTEST_KEY_SLIP)
}

impl<'a> Walk<'a> {
    fn note(&mut self, spot: Spot<'_>, kind: Kind<'a>) {
        self.found.push(Misfit { at: spot.at.to_owned(), span: spot.label.clone(), kind, loss: spot.loss });
    }

    fn is_of_type(&self, node: &Node, shape: Shape, is_strict: bool) -> bool {
        match (shape, &node.value) {
            (Shape::Any | Shape::Each(_), _) => true,
            (Shape::Either(all), _) => all.iter().any(|shape| self.is_of_type(node, *shape, is_strict)),
            (Shape::Costs(_, inner), _) => self.is_of_type(node, *inner, is_strict),
            (_, Value::Null) => !is_strict || matches!(shape, Shape::Null),
            (_, Value::List(_)) => matches!(shape, Shape::List(_)),
            (_, Value::Text { text, .. }) if self.is_yaml && !is_strict => match shape {
                Shape::Flag => node.as_bool().is_some(),
                Shape::Number | Shape::Amount(..) => number(text).is_some(),
                _ => matches!(shape, Shape::Text | Shape::Word(_) | Shape::Like(..)),
            },
            (_, Value::Text { text, bare }) => match self.scalar(text, *bare) {
                Scalar::Text => matches!(shape, Shape::Text | Shape::Word(_) | Shape::Like(..)),
                Scalar::Flag => matches!(shape, Shape::Flag),
                Scalar::Number => matches!(shape, Shape::Number | Shape::Amount(..)),
                Scalar::Date => false,
            },
            (_, Value::Map(_)) => matches!(
                shape,
                Shape::Map(_)
                    | Shape::Events(..)
                    | Shape::Object(_)
                    | Shape::Closed(_)
                    | Shape::Wrapped(..)
                    | Shape::Tagged(..)
                    | Shape::Having(..)
            ),
        }
    }

    fn scalar(&self, text: &str, is_bare: bool) -> Scalar {
        match (is_bare, self.is_yaml) {
            (false, _) => Scalar::Text,
            (true, true) => yaml_readers::scalar(self.client, text),
            (true, false) if matches!(text, "true" | "false") => Scalar::Flag,
            (true, false) => Scalar::Number,
        }
    }

    fn value(&mut self, node: &'a Node, shape: Shape, spot: Spot<'_>) {
        if let Shape::Costs(loss, inner) = shape {
            return self.value(node, *inner, spot.costing(loss));
        }
        if !self.is_of_type(node, shape, spot.is_strict()) {
            return self.note(spot, Kind::Type(shape));
        }
        let (text, on_value) = (node.as_str().unwrap_or_default(), Spot { label: &node.span, ..spot });
        match shape {
            Shape::Each(all) => self.each(node, all, spot),
            _ if matches!(node.value, Value::Null) => {}
            Shape::Word(words) if !words.contains(&text) => self.note(on_value, Kind::Word(text, words.to_vec())),
            Shape::Like(fits, wanted) if !fits(text) => self.note(on_value, Kind::Unlike(text, wanted)),
            Shape::Amount(fits, wanted) if !number(text).is_none_or(fits) => {
                self.note(on_value, Kind::Unlike(text, wanted));
            }
            Shape::List(inner) => self.list(node, *inner, spot),
            Shape::Map(inner) => self.map(node, *inner, spot),
            Shape::Events(loss_at, inner) => self.events(node, loss_at, inner, spot),
            Shape::Object(groups) => self.object(node, groups, false, spot),
            Shape::Closed(groups) => self.object(node, groups, true, spot),
            Shape::Either(all) => {
                let fitting = all.iter().find(|shape| self.is_of_type(node, **shape, spot.is_strict()));
                self.value(node, *fitting.unwrap_or(&Shape::Any), spot);
            }
            Shape::Wrapped(keys, inner) => match entries(node).find(|(key, ..)| keys.contains(key)) {
                Some((key, label, value)) => self.value(value, *inner, Spot { at: &spot.below(key), label, ..spot }),
                None => self.value(node, *inner, spot),
            },
            Shape::Tagged(key, variants) => self.tagged(node, key, variants, spot),
            Shape::Having(keys, with, without) => {
                self.value(node, if keys.iter().any(|key| node.get(key).is_some()) { *with } else { *without }, spot);
            }
            _ => {}
        }
    }

    fn each(&mut self, node: &'a Node, all: &[Shape], spot: Spot<'_>) {
        let before = self.found.len();
        for &shape in all {
            self.value(node, shape, spot);
            // A slight fault must not hide a grave one.
            if self.found[before..]
                .iter()
                .any(|misfit| matches!(misfit.kind, Kind::Type(_)) || misfit.loss > Loss::Value)
            {
                break;
            }
        }
    }

    fn list(&mut self, node: &'a Node, inner: Shape, spot: Spot<'_>) {
        for item in node.items() {
            let at = format!("{}[{}]", spot.at, item.str_at("name").unwrap_or_default());
            self.value(item, inner, Spot { at: &at, label: &item.span, ..spot });
        }
    }

    /// A client passes over an event that it does not have, whatever that holds.
    fn events(&mut self, node: &'a Node, loss_at: fn(&str) -> Loss, inner: &'static Shape, spot: Spot<'_>) {
        for (key, label, value) in entries(node).filter(|(key, ..)| !is_remark(key) && !BESIDE_EVENTS.contains(key)) {
            let is_known = vocabulary::events(self.client).any(|event| event == key);
            let loss = if is_known { loss_at(key) } else { Loss::Unconfirmed };
            self.value(value, Shape::List(inner), Spot { at: &spot.below(key), label, ..spot }.costing(loss));
        }
    }

    /// A remark does no harm where the client would drop only the remark.
    fn map(&mut self, node: &'a Node, inner: Shape, spot: Spot<'_>) {
        let loss = if let Shape::Costs(loss, _) = inner { loss } else { spot.loss };
        for (key, label, value) in entries(node).filter(|(key, ..)| loss >= Loss::File || !is_remark(key)) {
            self.value(value, inner, Spot { at: &spot.below(key), label, ..spot });
        }
    }

    fn tagged(&mut self, node: &'a Node, key: &str, variants: &[(&[&'static str], &'static [Field])], spot: Spot<'_>) {
        let tag = node.str_at(key).unwrap_or_default();
        if let Some((_, fields)) = variants.iter().find(|(tags, _)| tags.contains(&tag)) {
            return self.object(node, &[fields], false, spot);
        }
        let known = variants.iter().flat_map(|(tags, _)| *tags).copied().filter(|tag| !tag.is_empty()).collect();
        let label = node.get(key).map_or(spot.label, |written| &written.span);
        self.note(Spot { at: &spot.below(key), label, ..spot }, Kind::Word(tag, known));
    }

    fn object(&mut self, node: &'a Node, groups: &[&'static [Field]], is_closed: bool, spot: Spot<'_>) {
        let fields = || groups.iter().copied().flatten();
        let is_given = |key: &&str| node.get(key).is_some_and(|value| !matches!(value.value, Value::Null));
        let mut missing: Vec<&'static Field> =
            fields().filter(|field| field.presence == Presence::Required && !field.keys.iter().any(is_given)).collect();
        let absent = std::cell::LazyCell::new(|| {
            let wanted = fields().filter(|field| !matches!(field.presence, Presence::Stray(_)));
            wanted.flat_map(|field| field.keys).copied().filter(|key| node.get(key).is_none()).collect::<Vec<_>>()
        });
        for (key, label, value) in entries(node) {
            let at = spot.below(key);
            let here = Spot { at: &at, label, ..spot };
            let mut known = fields().filter(|field| field.keys.contains(&key)).peekable();
            if known.peek().is_none() {
                if let Some(meant) = meant(key, &absent).filter(|meant| !is_remark(key) && is_slip(key, meant)) {
                    // The slip is the cause of what is missing, and costs as much.
                    let needed =
                        missing.iter().position(|field| field.keys.contains(&meant)).map(|at| missing.remove(at));
                    let here = match needed {
                        Some(field) => costing_absence(here, field),
                        None if is_closed => here,
                        None => here.costing(Loss::Value),
                    };
                    self.note(here, Kind::Key(key, meant));
                } else if is_closed {
                    self.note(here, Kind::Unknown);
                }
            }
            for field in known {
                match field.presence {
                    Presence::Required if !is_given(&key) => {}
                    Presence::Stray(_) if missing.iter().any(|other| other.advice == field.advice) => {}
                    Presence::Stray(loss) => self.note(here.costing(loss), Kind::Stray(field)),
                    _ => self.value(value, field.shape, here),
                }
            }
        }
        for field in missing {
            self.note(costing_absence(spot, field), Kind::Missing(field));
        }
    }
}

fn costing_absence<'s>(spot: Spot<'s>, field: &Field) -> Spot<'s> {
    if let Shape::Costs(loss, _) = field.shape { spot.costing(loss) } else { spot }
}

/// The type that `shape` wants, in words.
pub fn described(shape: Shape) -> String {
    match shape {
        Shape::Either(all) => {
            let mut types: Vec<_> =
                all.iter().filter(|it| !matches!(it, Shape::Null)).map(|it| described(*it)).collect();
            types.dedup();
            types.join(" or ")
        }
        Shape::Costs(_, inner) => described(*inner),
        Shape::Text | Shape::Word(_) | Shape::Like(..) => "a string".to_owned(),
        Shape::Flag => "a boolean".to_owned(),
        Shape::Number | Shape::Amount(..) => "a number".to_owned(),
        Shape::List(_) => "a list".to_owned(),
        _ => "an object".to_owned(),
    }
}
