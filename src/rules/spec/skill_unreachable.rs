use indoc::indoc;

use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "skill-unreachable",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "Neither the model nor the user may invoke the skill.",
    why: "With both switches off, nothing can ever start it.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some((
        indoc! {"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            user-invocable: false
            disable-model-invocation: true
            ---
            List the changes."},
        indoc! {"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            disable-model-invocation: true
            ---
            List the changes."},
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    if skill.front().flag("user-invocable") == Some(false)
        && skill.front().flag("disable-model-invocation") == Some(true)
    {
        let advice = "Remove `user-invocable: false` or `disable-model-invocation: true`.";
        out.push(skill.at_field(
            "user-invocable",
            Tier::Must,
            "can be invoked by neither the user nor the model",
            advice,
        ));
    }
}
