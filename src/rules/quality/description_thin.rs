use indoc::indoc;

use super::description_placeholder::is_placeholder;
use crate::finding::{Category, Tier};
use crate::rules::library::overlap;
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "description-thin",
    category: Category::Quality,
    tier: Tier::Could,
    summary: "The description is too short to choose the skill by.",
    why: "A few words rarely say both what a skill does and when to use it.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some((
        indoc! {"
            ---
            name: notes
            description: Release notes.
            ---
            List the changes."},
        indoc! {"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes."},
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let description = &skill.metadata.description;
    if skill.metadata.listed
        && description.len() < 80
        && !is_placeholder(description)
        && overlap::words(description).len() < 5
    {
        let message = "has a description too short for an agent to know when to use it";
        out.push(skill.at_field(
            "description",
            Tier::Could,
            message,
            "Add the words that a user would say when they need it.",
        ));
    }
}
