use crate::catalog::clients::Flaw;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "name-missing",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "The frontmatter has no name.",
    why: "The specification requires one. Claude Code and Codex fall back on the folder's name, so it is a COULD \
        unless a target client refuses the skill.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some((
        "---\ndescription: Drafts release notes from merged pull requests. Use when the user asks for a changelog.\n---\nList the changes.",
        "---\nname: notes\ndescription: Drafts release notes from merged pull requests. Use when the user asks for a changelog.\n---\nList the changes.",
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    if skill.front().name().is_none() {
        let (tier, refused) = skill.refusal(Flaw::NoName, Tier::Could);
        out.push(skill.at_field(
            "name",
            tier,
            format!("has no `name`{refused}"),
            format!("Add `name: {}`.", skill.metadata.name),
        ));
    }
}
