use indoc::indoc;

use crate::catalog::files::is_licence_file;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "licence-missing",
    category: Category::Quality,
    tier: Tier::Could,
    summary: "Neither the skill nor a folder above it has a licence.",
    why: "Others cannot tell whether they may use it.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some((
        indoc! {"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes."},
        indoc! {"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            license: MIT
            ---
            List the changes."},
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let declared = skill.front().fields.get("license").or_else(|| skill.front().fields.get("metadata")?.get("license"));
    if declared.is_none()
        && !skill.location.licensed_above
        && !skill.unit.own_paths(skill.location).any(is_licence_file)
    {
        out.push(skill.at_field("name", Tier::Could, "has no licence", "Add a `license` field, or a LICENSE file."));
    }
}
