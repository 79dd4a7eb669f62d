use super::name_invalid;
use crate::catalog::clients::Flaw;
use crate::finding::{Category, Change, Fix, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};
use crate::text::among;

pub const RULE: Rule = Rule {
    id: "name-mismatch",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "The name differs from the folder's.",
    why: "The specification requires them to be equal. Claude Code goes by the folder and most other clients by the \
        name, so the skill answers to two names. It is a COULD for a skill inside another.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some((
        "---\nname: changelog\ndescription: Drafts release notes from merged pull requests. Use when the user asks for a changelog.\n---\nList the changes.",
        "---\nname: notes\ndescription: Drafts release notes from merged pull requests. Use when the user asks for a changelog.\n---\nList the changes.",
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let Some(folder) = skill.folder_to_match() else { return };
    let (tier, refused) =
        skill.refusal(Flaw::NameMismatch, if skill.location.nested { Tier::Could } else { Tier::Should });
    let consequence = if refused.is_empty() { ", so clients disagree on what to call it" } else { &refused };
    let message = format!("is in a folder named `{folder}`{consequence}");
    out.push(
        skill
            .at_field("name", tier, message, format!("Set `name: {folder}`, or rename the folder."))
            .fixed_by(renaming(skill, folder)),
    );
}

fn renaming(skill: &Subject<'_>, folder: &str) -> Option<Fix> {
    let span = skill.front().fields.get("name").filter(|_| name_invalid::flaw(folder).is_none())?.span.clone();
    let quote = skill.main().source()[span.clone()].chars().next().filter(|c| "\"'".contains(*c));
    let quote = quote.map_or(quote_for(folder).to_owned(), String::from);
    let change = Change::Replace(span, format!("{quote}{folder}{quote}"));
    Some(Fix::new(format!("Name it `{folder}`, like its folder"), &skill.main().path, [change]))
}

/// What a name needs around it, so that YAML takes it for a string.
pub(super) fn quote_for(name: &str) -> &'static str {
    if name.parse::<f64>().is_ok() || among!(name, "true false null yes no on off") { "\"" } else { "" }
}
