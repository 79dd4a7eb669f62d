use std::collections::BTreeSet;

use indoc::indoc;

use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::{Node, Value};

pub const RULE: Rule = Rule {
    id: "field-invalid",
    category: Category::Spec,
    tier: Tier::Should,
    summary: "A frontmatter field is repeated, or has a value of the wrong kind.",
    why: "Strict parsers refuse a repeated key, and a switch that is not true or false is ignored: those are SHOULDs. \
        Departures from the specification that clients tolerate are COULDs.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some((
        indoc! {"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            disable-model-invocation: ture
            ---
            List the changes."},
        indoc! {"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            disable-model-invocation: yes
            ---
            List the changes."},
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let mut seen = BTreeSet::new();
    for (name, value) in skill.front().fields.entries() {
        let key = name.as_str().unwrap_or_default();
        let fault = if seen.insert(key) {
            fault(key, value)
        } else {
            Some((Tier::Should, "is there twice, which strict YAML parsers refuse", "Keep one."))
        };
        if let Some((tier, what, advice)) = fault {
            out.push(
                Draft::new(tier, skill.main(), name.span.clone(), format!("has a `{key}` that {what}"), advice)
                    .key(key),
            );
        }
    }
}

fn fault(key: &str, value: &Node) -> Option<(Tier, &'static str, &'static str)> {
    let is_text = |node: &Node| node.as_str().is_some();
    let is_map = matches!(value.value, Value::Map(_));
    Some(match key {
        "disable-model-invocation" | "user-invocable" if value.as_bool().is_none() => {
            (Tier::Should, "is neither true nor false", "Write `true` or `false`.")
        }
        "allowed-tools" if !value.items().iter().all(is_text) => {
            (Tier::Should, "is neither text nor a list of tools", "Write the tools with spaces between them.")
        }
        "compatibility" if !is_text(value) || !(1..=500).contains(&value.as_str()?.trim().chars().count()) => (
            Tier::Could,
            "is not text of 1 to 500 characters",
            "Say in a sentence what the skill needs, or remove the field.",
        ),
        "license" if !is_text(value) => (Tier::Could, "is not text", "Name the licence, or its file."),
        "metadata" if !is_map && !value.items().is_empty() => {
            (Tier::Could, "is not a map", "Write it as indented `key: value` lines.")
        }
        "metadata"
            if value.entries().iter().any(|(name, value)| {
                !is_text(value) && !matches!(value.value, Value::Null) && !is_client_block(name)
            }) =>
        {
            (
                Tier::Could,
                "holds a list or a map, where the specification allows only text",
                "Write each value as one string.",
            )
        }
        _ => return None,
    })
}

fn is_client_block(name: &Node) -> bool {
    name.as_str().is_some_and(|name| matches!(name, "openclaw" | "clawdbot" | "clawdis" | "hermes"))
}
