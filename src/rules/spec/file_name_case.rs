use indoc::indoc;

use super::verdict::Verdict;
use crate::catalog::refusals::{Flaw, Reaction};
use crate::finding::{Category, Change, Fix, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::paths;

pub const RULE: Rule = Rule {
    id: "file-name-case",
    category: Category::Spec,
    tier: Tier::Should,
    summary: "The file is not named exactly SKILL.md.",
    why: "Another letter case works on a Mac or Windows disk, and is never found on Linux.",
    tags: &[],
    check: Check::Skill(check),
    examples: Some((
        indoc! {"
            -- skills/notes/skill.md
            ---
            name: notes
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
    let name = paths::name(&skill.location.file);
    if name != "SKILL.md" {
        let verdict = Verdict::of(skill.clients(), Flaw::FileNameCase);
        let who = if verdict.is_tolerated() { "a client".to_owned() } else { verdict.who(Reaction::Refuses) };
        let message = format!("is in `{name}`, which {who} will not find on Linux");
        out.push(
            Draft::new(Tier::Should, skill.main(), 0..3, message, format!("Rename it with `git mv {name} SKILL.md`."))
                .fixed_by(Some(Fix::new("Rename the file", &skill.location.file, [Change::Rename("SKILL.md")]))),
        );
    }
}
