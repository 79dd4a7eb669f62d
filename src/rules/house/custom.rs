//! The rules that a config defines under `[[custom]]`.

use super::fields::{self, Found};
use crate::facts::How;
use crate::finding::{Category, Place, Tier};
use crate::limits;
use crate::policy::Config;
use crate::policy::house::Custom;
use crate::rules::{Check, Draft, Drafts, Library, Rule, Subject};
use crate::syntax::data::{Node, Value};
use crate::text::{Span, join_and, paths};
use crate::unit::{File, Reach, grants};

/// The rule of a finding whose id is none of ours.
pub fn rule(id: &'static str, tier: Tier) -> Rule {
    Rule {
        id,
        category: Category::House,
        tier,
        summary: "A unit breaks one of this repository's own rules.",
        why: "It is defined under `[[custom]]` in `.skilltriage/config.toml`.",
        tags: &[],
        check: Check::Audit,
        examples: None,
    }
}

/// Those that are not turned off.
pub fn all(config: &Config) -> impl Iterator<Item = (&Custom, Rule)> {
    let tier = |custom: &Custom| custom.tier.map_or(Some(Tier::Should), |level| level.tier());
    config.custom.iter().filter_map(move |custom| Some((custom, rule(custom.id, tier(custom)?))))
}

fn advice(custom: &Custom) -> String {
    let usual = || match (&custom.field, &custom.expect) {
        _ if custom.forbid_files => "Remove the file.".to_owned(),
        (Some(field), None) if !custom.contains.all().is_empty() => {
            format!("Make `{field}` hold {}.", join_and(custom.contains.all().iter().map(|value| format!("`{value}`"))))
        }
        (Some(field), Some(pattern)) => format!("Make `{field}` match `{}`.", pattern.in_text),
        (None, Some(pattern)) => format!("Add text that matches `{}`.", pattern.in_text),
        (Some(field), None) => format!("Change `{field}`."),
        (None, None) => "Remove or reword it.".to_owned(),
    };
    custom.advice.clone().unwrap_or_else(usual)
}

fn message(custom: &Custom) -> &str {
    custom.message.trim().trim_end_matches('.')
}

pub fn in_unit<'a>(custom: &Custom, tier: Tier, subject: &Subject<'a>) -> Drafts<'a> {
    let mut out = Drafts::default();
    if !custom.applies_to(subject.location.kind) {
        return out;
    }
    let is_only_read = |file: &File| !file.own && matches!(file.reach, Reach::Used { how, .. } if how != How::Runs);
    for file in subject.unit.files.iter().filter(|file| !is_only_read(file) && custom.covers(&file.path)) {
        let inner = paths::relative(&subject.location.home, &file.path);
        let faults = custom.field.as_deref().map_or_else(|| in_text(custom, file), |name| in_field(custom, file, name));
        for (span, evidence) in faults {
            out.push(Draft::new(tier, file, span, message(custom), advice(custom)).key(format!("{inner}\n{evidence}")));
        }
    }
    out
}

pub fn in_library<'a>(custom: &Custom, tier: Tier, library: &Library<'a>) -> Drafts<'a> {
    let mut out = Drafts::default();
    for entry in library.tree.entries().iter().filter(|entry| custom.forbid_files && custom.covers(&entry.path)) {
        let draft = |message: String| Draft::at(tier, Place::file(&entry.path), message, advice(custom));
        out.push(match library.holder(&entry.path) {
            Some(member) => {
                draft(message(custom).to_owned()).key(paths::relative(&member.0.home, &entry.path)).of(member)
            }
            None => draft(format!("`{}` {}", entry.path, message(custom))).about(&entry.path),
        });
    }
    out
}

/// Each place, with the text that is at fault there.
type Faults<'a> = Vec<(Span, &'a str)>;

fn in_text<'a>(custom: &Custom, file: &'a File) -> Faults<'a> {
    let forbidden = custom.forbid.iter().flat_map(|pattern| pattern.in_text.find_iter(file.source()));
    let lacks = custom.expect.as_ref().is_some_and(|pattern| !pattern.in_text.is_match(file.source()));
    let forbidden = forbidden.take(limits::CUSTOM_MATCHES).map(|found| (found.range(), found.as_str()));
    forbidden.chain(lacks.then(|| (file.text.line_at(0).1, ""))).collect()
}

/// Frontmatter also writes a list as one string, with commas or spaces between its items.
fn holds(list: &Node, value: &str) -> bool {
    list.items().iter().any(|item| item.as_str().map(str::trim) == Some(value))
        || list.as_str().is_some() && grants::tools_in(list).iter().any(|(item, _)| *item == value)
}

/// Only what a client loads by itself has fields.
fn in_field<'a>(custom: &Custom, file: &'a File, name: &str) -> Faults<'a> {
    let has_fields = file.reach == Reach::Entry || file.form.is_some_and(|form| !form.is_code());
    let is_needed = !custom.optional && (custom.forbid.is_none() || !custom.contains.all().is_empty());
    let fault = |node: &'a Node| (node.span.clone(), node.as_str().unwrap_or_default());
    let breaks_pattern = |item: &&Node| {
        let text = item.as_str().unwrap_or_default().trim();
        custom.forbid.as_ref().is_some_and(|pattern| pattern.in_value.is_match(text))
            || custom.expect.as_ref().is_some_and(|pattern| !pattern.in_value.is_match(text))
    };
    let is_mistyped =
        |node: &Node| !custom.types.is_empty() && !fields::type_of(node).is_some_and(|it| custom.types.contains(&it));
    let faults = |found: Found<'a>| match found {
        Found::Absent(span) => Vec::from_iter(is_needed.then_some((span, ""))),
        Found::Value(node) if is_mistyped(node) => vec![fault(node)],
        Found::Value(node) if !custom.contains.all().iter().all(|value| holds(node, value)) => {
            vec![(node.span.clone(), "")]
        }
        Found::Value(Node { value: Value::List(items), .. }) => {
            items.iter().filter(breaks_pattern).map(fault).collect()
        }
        Found::Value(node) => [node].into_iter().filter(breaks_pattern).map(fault).collect(),
    };
    if has_fields && fields::is_readable(file) {
        fields::find(&file.front.fields, name).into_iter().flat_map(faults).collect()
    } else {
        Vec::new()
    }
}
