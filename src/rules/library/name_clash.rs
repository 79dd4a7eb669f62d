use indoc::indoc;

use super::groups;
use crate::catalog::refusals::{Flaw, Reaction};
use crate::finding::{Category, Tier};
use crate::rules::spec::verdict::Verdict;
use crate::rules::{Check, Draft, Drafts, Library, Member, Rule};

pub const RULE: Rule = Rule {
    id: "name-clash",
    category: Category::Library,
    tier: Tier::Must,
    summary: "Different skills in one load scope have the same name.",
    why: "A client loads one and silently drops the other, or offers both under one name. A load scope is one `skills` \
        folder, or all the folders that one target client reads in a project. Identical copies, and equal names in \
        different plugins, are healthy.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
        indoc! {"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
            -- skills/launch/SKILL.md
            ---
            name: notes
            description: Writes a short launch post for a new version. Use for an announcement.
            ---
            List the changes.
        "},
        indoc! {"
            -- .claude/skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
            -- .agents/skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes.
        "},
    )),
};

fn check<'a>(library: &Library<'a>, out: &mut Drafts<'a>) {
    let verdict = Verdict::of(&library.layout.clients, Flaw::Namesake);
    let consequence = if verdict.is_tolerated() {
        "that name does not say which is meant".to_owned()
    } else {
        format!("{} will load only one of them", verdict.who(Reaction::Refuses))
    };
    for group in library.alike(|(_, metadata)| metadata.name.to_lowercase()) {
        if is_clash(&group) {
            let message = format!(
                "{} are different skills with the one name `{}`, so {consequence}",
                groups::folders(&group),
                group[0].1.name
            );
            out.push(Draft::among(
                Tier::Must,
                &group,
                |metadata| &metadata.name_place,
                message,
                "Rename one, or remove it.",
            ));
        }
    }
}

/// Whether skills of one name differ. Copies in the folders of two clients are `copies-diverged`'s to report.
pub(super) fn is_clash(group: &[Member<'_>]) -> bool {
    let differs = |(location, metadata): &Member<'_>| {
        let is_copy = location.folder == group[0].0.folder && groups::home(location) != groups::home(group[0].0);
        metadata.digest != group[0].1.digest && !(is_copy && metadata.description == group[0].1.description)
    };
    group.iter().any(differs)
}
