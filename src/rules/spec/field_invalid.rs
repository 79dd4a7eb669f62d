use indoc::indoc;

use super::verdict::Verdict;
use crate::catalog::refusals::{Flaw, Reaction};
use crate::catalog::shapes::{self, Shape};
use crate::catalog::strictness::Loss;
use crate::finding::{Category, Tier};
use crate::policy::config::ClientId;
use crate::rules::misfit::{self, Kind, Misfit, described};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::{Node, Value};
use crate::syntax::yaml_readers;

pub const RULE: Rule = Rule {
    id: "field-invalid",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "A frontmatter field is repeated, or has a value of the wrong kind.",
    why: "Some clients skip the skill for it, which is a MUST if every target does. A repeated key, or a switch that \
        is not true or false, is otherwise a SHOULD. Departures from the specification that clients tolerate are \
        COULDs.",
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
    let fields = &skill.front().fields;
    for (key, span) in yaml_readers::repeated_keys(fields) {
        let is_at_top = fields.entries().iter().any(|(name, _)| name.span == span);
        let is_field = is_at_top && matches!(key, "name" | "description" | "metadata");
        let (tier, refused) =
            skill.refusal(if is_field { Flaw::RepeatedField } else { Flaw::RepeatedKey }, Tier::Should);
        let consequence = if refused.is_empty() { ", which strict YAML parsers refuse" } else { &refused };
        let message = format!("has {} that is there twice{consequence}", a_field(key));
        out.push(Draft::new(tier, skill.main(), span, message, "Keep one.").key(key));
    }
    let found = |&client: &ClientId| {
        let all = misfit::find(fields, shapes::of_skill(client), client, Loss::File, true);
        // A slip in a key is `field-unknown`'s.
        all.into_iter().filter(|misfit| matches!(misfit.kind, Kind::Type(_))).map(move |misfit| (client, misfit))
    };
    let refused: Vec<_> = skill.clients().iter().flat_map(found).collect();
    for (name, value) in fields.entries() {
        let key = name.as_str().unwrap_or_default();
        let here = || refused.iter().filter(|(_, misfit)| misfit.at.split(['.', '[']).next() == Some(key));
        let draft = |tier, message: String, advice: String| {
            Draft::new(tier, skill.main(), name.span.clone(), message, advice).key(key)
        };
        if let Some((_, Misfit { at, kind: Kind::Type(shape), .. })) = here().next() {
            let refuses = |client| here().any(|(refusing, _)| *refusing == client).then_some(Reaction::Refuses);
            let (verdict, wanted) = (Verdict::new(skill.clients(), refuses), described(*shape));
            let message = format!("has {} that is not {wanted}{}", a_field(at), verdict.consequence());
            out.push(draft(verdict.tier(Tier::Should), message, remedy(*shape).to_owned()));
        } else if let Some((tier, what, advice)) = fault(key, value) {
            out.push(draft(tier, format!("has {} that {what}", a_field(key)), advice.to_owned()));
        }
    }
}

fn remedy(wanted: Shape) -> &'static str {
    match wanted {
        Shape::Flag => "Write `true` or `false`, without quotes.",
        Shape::Object(_) => "Write it as indented `key: value` lines.",
        _ => "Write it as text, in double quotes.",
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

fn a_field(key: &str) -> String {
    let article = if key.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" };
    format!("{article} `{key}`")
}
