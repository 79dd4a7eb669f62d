use indoc::indoc;
use unicode_normalization::UnicodeNormalization;

use super::verdict::Verdict;
use crate::catalog::refusals::{self, Flaw};
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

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
    let flaws = [flaw(name), is_odd(name).then_some(Flaw::OddName)];
    let verdict = Verdict::new(skill.clients(), |client| {
        flaws.iter().flatten().filter_map(|&flaw| refusals::reaction(client, flaw)).max()
    });
    // Taking the folder's name mends this too, and `name-mismatch` says so.
    let is_mended_by_folder = skill.folder_to_match().is_some_and(|folder| flaw(folder).is_none());
    let what = match flaws[0] {
        Some(Flaw::LongName) => "is over 64 characters",
        Some(_) if is_mended_by_folder && verdict.is_tolerated() => return,
        Some(_) => "is not only lower-case letters, digits and single hyphens",
        None if verdict.is_tolerated() => return,
        None => "has letters outside ASCII",
    };
    let (tier, refused) = (verdict.tier(Tier::Should), verdict.consequence());
    let advice = "Give the skill and its folder a short name like `release-notes`.";
    out.push(skill.at_field("name", tier, format!("has a name that {what}{refused}"), advice));
}

pub fn is_odd(name: &str) -> bool {
    !name.starts_with(|c: char| c.is_ascii_alphanumeric())
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || " -_.:".contains(c))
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
