use indoc::indoc;

use super::groups::{self, home};
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Library, Member, Rule};

pub const RULE: Rule = Rule {
    id: "copies-diverged",
    category: Category::Library,
    tier: Tier::Should,
    summary: "Copies of one skill for different clients no longer match.",
    why: "An edit that reached only one copy leaves the other clients on the old version.",
    tags: &[],
    check: Check::Library(check),
    examples: Some((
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
            List the changes, newest first.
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
    let clashing: Vec<Vec<Member<'a>>> = library
        .alike(|(_, metadata)| metadata.name.to_lowercase())
        .into_iter()
        .filter(|group| super::name_clash::is_clash(group))
        .collect();
    let copies: Vec<Member<'a>> =
        library.seen(library.skills.iter().filter(|(location, _)| home(location).is_some()).copied().collect());
    for group in
        groups::group(&copies, |(location, metadata)| (home(location).map(|(project, _)| project), &metadata.name))
    {
        let spans_clients = group.iter().any(|(location, _)| home(location) != home(group[0].0));
        let is_clash = || {
            clashing
                .iter()
                .any(|clash| group.iter().all(|(location, _)| clash.iter().any(|(other, _)| other.dir == location.dir)))
        };
        if spans_clients && !is_clash() && group[1..].iter().any(|copy| !library.are_identical(copy, &group[0])) {
            let message = format!("the copies of `{}` in {} have diverged", group[0].1.name, groups::folders(&group));
            out.push(Draft::among(
                Tier::Should,
                &group,
                |metadata| &metadata.name_place,
                message,
                "Bring them in line, or make one a link to the other.",
            ));
        }
    }
}
