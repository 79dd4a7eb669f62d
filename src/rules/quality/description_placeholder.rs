use indoc::indoc;

use crate::finding::{Category, Tier};
use crate::limits;
use crate::rules::{Check, Drafts, Rule, Subject};
use crate::text::contains_any;

pub const RULE: Rule = Rule {
    id: "description-placeholder",
    category: Category::Quality,
    tier: Tier::Should,
    summary: "The description is a placeholder.",
    why: "The agent has nothing to choose the skill by. In a folder that is itself a template, it is a COULD.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some((
        indoc! {"
            ---
            name: notes
            description: TODO
            ---
            List the changes."},
        indoc! {"
            ---
            name: notes
            description: Turns TODO comments into tickets. Use when the user asks to file leftover work.
            ---
            List the changes."},
    )),
};

const FILLERS: &[&str] = &["todo", "tbd", "fixme", "xxx", "wip", "placeholder", "description", "none", "n/a", "test"];

/// How a scaffold's description starts.
#[rustfmt::skip]
const OPENINGS: &[&str] = &[
    "todo:", "todo -", "tbd:", "fixme:", "replace with", "replace this", "describe what this skill",
    "a description of what this skill", "a clear description of", "lorem ipsum",
];

/// A short description that holds one of these only names its own field.
#[rustfmt::skip]
const FIELD_NAMES: &[&str] = &[
    "description here", "description goes here", "your description", "skill description", "placeholder description",
];

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    if skill.front().description().is_some_and(is_placeholder) {
        let tier = if contains_any(&skill.location.dir, &["template", "example"]) { Tier::Could } else { Tier::Should };
        out.push(skill.at_field(
            "description",
            tier,
            "has a placeholder for a description",
            "Say what the skill does, and when to use it.",
        ));
    }
}

pub(super) fn is_placeholder(description: &str) -> bool {
    let lower = description.to_lowercase();
    let bare = lower.trim_matches(|c: char| !c.is_alphanumeric());
    let is_blank_form = lower.starts_with('<') && lower.find('>') == Some(lower.len() - 1)
        || lower.starts_with("{{") && lower.ends_with("}}");
    let is_filler = bare.is_empty() || FILLERS.contains(&bare);
    let names_the_field = bare.len() < limits::PLACEHOLDER_BYTES && contains_any(bare, FIELD_NAMES);
    is_filler || is_blank_form || names_the_field || OPENINGS.iter().any(|start| bare.starts_with(start))
}
