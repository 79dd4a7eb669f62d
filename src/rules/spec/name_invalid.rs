use indoc::indoc;

use crate::catalog::refusals::Flaw;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};
use unicode_normalization::UnicodeNormalization;

pub const RULE: Rule = Rule {
    id: "name-invalid",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "The name breaks the specification.",
    why: "A name is at most 64 lower-case letters, digits and single hyphens, with no hyphen at either end. Letters of \
        any script count. Validators and some clients refuse other names.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some((
        indoc! {"
            -- skills/My_Notes/SKILL.md
            ---
            name: My_Notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes."},
        indoc! {"
            -- skills/notas-de-versión/SKILL.md
            ---
            name: notas-de-versión
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes."},
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let Some(name) = skill.front().name() else { return };
    let (flaw, what) = match flaw(name) {
        Some(Flaw::LongName) => (Flaw::LongName, "is over 64 characters"),
        // Taking the folder's name mends this too, and `name-mismatch` says so.
        Some(_) if skill.folder_to_match().is_some_and(|folder| flaw(folder).is_none()) => return,
        Some(flaw) => (flaw, "is not only lower-case letters, digits and single hyphens"),
        None => return,
    };
    let (tier, refused) = skill.refusal(flaw, Tier::Should);
    let advice = "Give the skill and its folder a short name like `release-notes`.";
    out.push(skill.at_field("name", tier, format!("has a name that {what}{refused}"), advice));
}

pub fn flaw(name: &str) -> Option<Flaw> {
    let name: String = name.nfkc().collect();
    let is_word = |word: &str| !word.is_empty() && word.chars().all(char::is_alphanumeric);
    if name.chars().count() > 64 {
        Some(Flaw::LongName)
    } else {
        (name != name.to_lowercase() || !name.split('-').all(is_word)).then_some(Flaw::BadName)
    }
}
