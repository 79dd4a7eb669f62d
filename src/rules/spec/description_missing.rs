use indoc::indoc;

use super::{quotes, verdict};
use crate::catalog::refusals::{Flaw, Reaction};
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "description-missing",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "The frontmatter has no description.",
    why: "An agent chooses a skill by its description, and most clients skip a skill that has none.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some((
        indoc! {"
            ---
            name: notes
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
    let verdict = verdict::of_field(skill.clients(), skill.front(), "description", Flaw::Description);
    if skill.front().description().is_none() {
        let refused = verdict.consequence();
        // Where the skill loads without one, the model still cannot tell when to use it.
        let tier = if verdict.has(Reaction::Refuses) { Tier::Must } else { Tier::Should };
        let is_other = skill
            .front()
            .fields
            .get("description")
            .is_some_and(|value| value.as_str().is_none() && !value.items().is_empty());
        let fix = is_other.then(|| quotes::mending(skill.main())).flatten();
        let (what, advice) = if is_other {
            let advice = if fix.is_some() { "Put it in double quotes." } else { "Write it as one text." };
            ("has a `description` that YAML reads as a list or a map", advice)
        } else {
            ("has no `description`", "Say what the skill does, and when to use it.")
        };
        out.push(skill.at_field("description", tier, format!("{what}{refused}"), advice).fixed_by(fix));
    } else if !verdict.is_tolerated() {
        let message = format!("has a `description` that YAML does not read as text{}", verdict.consequence());
        out.push(skill.at_field("description", verdict.tier(Tier::Should), message, "Put it in double quotes."));
    }
}
