use indoc::indoc;

use super::{name_invalid, name_mismatch, verdict};
use crate::catalog::refusals::Flaw;
use crate::finding::{Category, Change, Fix, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "name-missing",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "The frontmatter has no name.",
    why: "The specification requires one. Claude Code, Codex and Copilot fall back on the folder's name, so it \
        is a COULD unless a target client refuses the skill.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some((
        indoc! {"
            ---
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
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
    let verdict = verdict::of_field(skill.clients(), skill.front(), "name", Flaw::Name);
    let (tier, refused) = (verdict.tier(Tier::Could), verdict.consequence());
    if skill.front().name().is_none() {
        let advice = format!("Add `name: {}`.", skill.metadata.name);
        out.push(skill.at_field("name", tier, format!("has no `name`{refused}"), advice).fixed_by(naming(skill)));
    } else if !verdict.is_tolerated() {
        let message = format!("has a `name` that YAML does not read as text{refused}");
        out.push(skill.at_field("name", tier, message, "Put it in double quotes."));
    }
}

fn naming(skill: &Subject<'_>) -> Option<Fix> {
    let (main, start) = (skill.main(), skill.front().span.start);
    let folder = skill.location.folder.as_deref().filter(|folder| name_invalid::flaw(folder).is_none())?;
    let is_block =
        main.source()[start..].starts_with(char::is_alphabetic) && skill.front().fields.get("name").is_none();
    let quote = name_mismatch::quote_for(folder);
    let line = Change::Replace(start..start, format!("name: {quote}{folder}{quote}\n"));
    is_block.then(|| Fix::new(format!("Name it `{folder}`, like its folder"), &main.path, [line]))
}
