use indoc::indoc;

use super::{name_mismatch, quotes};
use crate::catalog::refusals::Flaw;
use crate::finding::{Category, Tier};
use crate::policy::config::ClientId;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::frontmatter::Problem;

pub const RULE: Rule = Rule {
    id: "frontmatter-invalid",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "The frontmatter is not valid YAML.",
    why: "A value that only lacks quotes is a SHOULD, since some clients mend it for themselves. Anything worse is a \
        MUST: strict clients skip the skill, and Claude Code loads it with no name or description.",
    tags: &[],
    check: Check::Skill(check),
    examples: Some((
        indoc! {"
            ---
            name: notes
            description: Drafts notes in two groups: features and fixes. Use for a changelog.
            ---
            List the changes."},
        indoc! {r#"
            ---
            name: notes
            description: "Drafts notes in two groups: features and fixes. Use for a changelog."
            ---
            List the changes."#},
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let main = skill.main();
    let (span, cause) = match &skill.front().problem {
        Some(Problem::Unquoted(values)) => {
            let (tier, refused) = skill.refusal(Flaw::UnquotedValue, Tier::Could);
            for value in values {
                // Another rule's fix replaces the whole of a wrong name.
                let is_replaced = name_mismatch::has_fix(skill)
                    && skill.front().fields.get("name").is_some_and(|name| name.span == *value);
                let fix = (!is_replaced).then(|| quotes::around(main, "Quote the value", std::slice::from_ref(value)));
                let message = format!("has a value that is not valid YAML without quotes{refused}");
                out.push(Draft::new(tier, main, value.clone(), message, quotes::ADVICE).key("unquoted").fixed_by(fix));
            }
            return;
        }
        Some(Problem::Invalid(error)) => {
            let line = main.text.line_at(error.offset).1;
            (error.offset..line.end, format!("is not valid YAML ({})", error.reason))
        }
        Some(Problem::NotAMap) => (skill.front().span.clone(), "is not a list of `key: value` fields".to_owned()),
        Some(Problem::TooLarge(reason)) => (0..3, format!("is past a limit ({reason})")),
        _ => return,
    };
    let (tier, mut consequence) = skill.refusal(Flaw::InvalidYaml, Tier::Should);
    let empties = skill.clients().contains(&ClientId::ClaudeCode);
    if empties {
        consequence += if consequence.is_empty() { ", so" } else { " and" };
        consequence += " Claude Code will ignore every field";
    }
    let tier = if empties || matches!(skill.front().problem, Some(Problem::TooLarge(_))) { Tier::Must } else { tier };
    let fix = matches!(skill.front().problem, Some(Problem::Invalid(_))).then(|| quotes::mending(main)).flatten();
    let advice =
        if fix.is_some() { quotes::ADVICE } else { "Mend the YAML: one `key: value` to a line, indented with spaces." };
    out.push(Draft::new(tier, main, span, format!("has frontmatter that {cause}{consequence}"), advice).fixed_by(fix));
}
