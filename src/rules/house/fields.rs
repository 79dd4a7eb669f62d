//! Finds the fields that a config names.

use crate::catalog::agent_files::Form;
use crate::policy::house::FieldType;
use crate::rules::Subject;
use crate::syntax::data::{Node, Value};
use crate::text::{Span, regex};
use crate::unit::{File, UnitKind};

/// A dotted name's end: the value there, or the nearest one that lacks the rest.
pub enum Found<'a> {
    Value(&'a Node),
    Absent(Span),
}

/// `*` stands for each key or item. A key may hold dots itself.
pub fn find<'a>(fields: &'a Node, name: &str) -> Vec<Found<'a>> {
    let below = |node: &'a Node, rest: &str| match rest.strip_prefix('.') {
        Some(rest) => find(node, rest),
        None => vec![Found::Value(node)],
    };
    let after = |key: &str| name.strip_prefix(key).filter(|rest| rest.is_empty() || rest.starts_with('.'));
    if let Some(rest) = after("*") {
        return match &fields.value {
            Value::List(items) => items.iter().flat_map(|item| below(item, rest)).collect(),
            _ => fields.entries().iter().flat_map(|(_, value)| below(value, rest)).collect(),
        };
    }
    match fields.entries().iter().rev().find_map(|(key, value)| Some((value, after(key.as_str()?)?))) {
        Some((value, rest)) => below(value, rest),
        None if name.ends_with('*') => Vec::new(),
        None => vec![Found::Absent(fields.span.clone())],
    }
}

/// As YAML 1.1 reads it, which takes the most for something other than a string. A date is none of these.
pub fn type_of(node: &Node) -> Option<FieldType> {
    match &node.value {
        Value::Null => None,
        Value::List(_) => Some(FieldType::List),
        Value::Map(_) => Some(FieldType::Map),
        Value::Text { bare: false, .. } => Some(FieldType::String),
        Value::Text { text, .. }
            if matches!(text.to_lowercase().as_str(), "true" | "false" | "yes" | "no" | "on" | "off") =>
        {
            Some(FieldType::Boolean)
        }
        Value::Text { text, .. } if text.contains(char::is_numeric) && text.parse::<f64>().is_ok() => {
            Some(FieldType::Number)
        }
        Value::Text { text, .. } => {
            (!regex!(r"\A[0-9]{4}-[0-9]{2}-[0-9]{2}\z").is_match(text)).then_some(FieldType::String)
        }
    }
}

/// The files whose fields describe a unit: a plugin's manifests, or else the entry. Broken ones have rules of their
/// own.
pub fn holders<'a>(subject: &Subject<'a>) -> impl Iterator<Item = &'a File> + use<'a> {
    let (is_plugin, main) = (subject.location.kind == UnitKind::Plugin, subject.main());
    let describes =
        move |file: &&File| if is_plugin { file.form == Some(Form::Manifest) } else { file.path == main.path };
    subject.unit.files.iter().filter(describes).filter(|file| is_readable(file))
}

pub fn is_readable(file: &File) -> bool {
    let is_data = file.form.is_some_and(|form| form.is_data(&file.path));
    let is_plain = matches!(file.front.problem, Some(crate::syntax::frontmatter::Problem::Absent));
    if is_data { matches!(file.front.fields.value, Value::Map(_)) } else { is_plain || file.front.is_usable() }
}
