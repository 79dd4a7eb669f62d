use indoc::indoc;

use super::verdict::{self, Verdict};
use super::{name_mismatch, quotes};
use crate::catalog::refusals::{self, Flaw, Reaction};
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::frontmatter::Problem;

pub const RULE: Rule = Rule {
    id: "frontmatter-invalid",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "The frontmatter is not valid YAML.",
    why: "Strict clients skip the skill, and Claude Code loads it with no name or description: that is a MUST. Some \
        clients mend a value that only lacks quotes, each in its own way, and then it is a SHOULD or a COULD.",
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

/// Claude Code loads such a skill, but without its fields the model cannot choose it.
fn tier(skill: &Subject<'_>, verdict: &Verdict, tolerated: Tier) -> Tier {
    match skill.front().problem {
        Some(Problem::TooLarge(_)) => Tier::Must,
        Some(Problem::Invalid(_) | Problem::NotAMap) if verdict.has(Reaction::Undescribed) => Tier::Must,
        _ if verdict.is_lost_by_all(skill.clients()) => Tier::Must,
        _ => verdict.tier(tolerated),
    }
}

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let main = skill.main();
    let is_unquoted = matches!(skill.front().problem, Some(Problem::Unquoted(_)));
    let verdict = Verdict::new(skill.clients(), |client| {
        let once = || refusals::reaction(client, Flaw::UnquotedValue).filter(|_| is_unquoted);
        verdict::on_reading(client, skill.front(), main.source()).or_else(once)
    });
    let (span, cause) = match &skill.front().problem {
        Some(Problem::Unquoted(values)) => {
            let (tier, refused) = (tier(skill, &verdict, Tier::Could), verdict.consequence());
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
        None if !verdict.is_tolerated() => {
            (skill.front().span.clone(), "holds a control character, or a value that goes on at the margin".to_owned())
        }
        _ => return,
    };
    let (tier, consequence) = (tier(skill, &verdict, Tier::Should), verdict.consequence());
    let fix = matches!(skill.front().problem, Some(Problem::Invalid(_))).then(|| quotes::mending(main)).flatten();
    let advice =
        if fix.is_some() { quotes::ADVICE } else { "Mend the YAML: one `key: value` to a line, indented with spaces." };
    out.push(Draft::new(tier, main, span, format!("has frontmatter that {cause}{consequence}"), advice).fixed_by(fix));
}
