use indoc::indoc;

use crate::catalog::files::is_skill_file;
use crate::facts::How;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::Format;
use crate::text::paths;
use crate::unit::Target;

pub const RULE: Rule = Rule {
    id: "reference-case",
    category: Category::Health,
    tier: Tier::Must,
    summary: "A reference differs from the file's name in letter case.",
    why: "It works on a Mac or Windows disk, and fails on Linux, where agents in containers and CI run. It is a \
        SHOULD, or a MUST if the reference resolved at the base.",
    tags: &[],
    check: Check::Skill(check),
    examples: Some((
        indoc! {"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes. See STYLE.md.
            -- skills/notes/style.md
            Be brief."},
        indoc! {"
            -- skills/notes/SKILL.md
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            ---
            List the changes. See style.md.
            -- skills/notes/style.md
            Be brief."},
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    for reference in &skill.unit.references {
        let (file, mention) = (&skill.unit.files[reference.file], reference.mention(skill.unit));
        let Target::OtherCase(actual) = &reference.target else { continue };
        let is_meant =
            mention.how != How::Names || file.format == Format::Markdown && reference.framing(skill.unit).directs;
        if file.reached && file.own && is_meant && !is_skill_file(actual) && *actual != file.path {
            let was_there = skill.has_lost(reference);
            let actual = paths::relative(&skill.location.dir, actual);
            let message =
                format!("refers to `{}`, but the file is `{actual}`, so on Linux it is not found", mention.path);
            let tier = if was_there { Tier::Must } else { Tier::Should };
            out.push(
                Draft::new(tier, file, mention.span.clone(), message, format!("Spell it `{actual}`."))
                    .about(&reference.key)
                    .fixed_by(super::repoint::to(skill, reference, &actual)),
            );
        }
    }
}
