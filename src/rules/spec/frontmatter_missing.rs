use indoc::indoc;

use crate::finding::{Category, Change, Fix, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::frontmatter::Problem;
use crate::unit::File;

pub const RULE: Rule = Rule {
    id: "frontmatter-missing",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "SKILL.md does not start with frontmatter.",
    why: "Clients look for `---` on the first line and read the name and description from there. Without them an agent \
        is not offered the skill, or cannot tell when to use it.",
    tags: &[],
    check: Check::Skill(check),
    examples: Some((
        indoc! {"
            -- skills/notes/SKILL.md
            <!-- Owned by the docs team. -->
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
    let (message, advice) = match skill.front().problem {
        _ if !skill.unit.has_main() => return,
        Some(Problem::Absent) => {
            ("has no frontmatter", "Start the file with `---`, a `name`, a `description` and another `---`.")
        }
        Some(Problem::NotFirst) => (
            "has something above its frontmatter",
            "Make `---` the very first line, and move the rest below the frontmatter.",
        ),
        Some(Problem::Unclosed) => {
            ("has frontmatter that is never closed", "Add a line with `---` after the last field.")
        }
        _ => return,
    };
    let message = format!("{message}, so clients find no name or description");
    let fix = blank_start(skill.main());
    out.push(Draft::new(Tier::Must, skill.main(), skill.main().text.line_at(0).1, message, advice).fixed_by(fix));
}

/// The fix where only blanks stand above the frontmatter.
pub fn blank_start(file: &File) -> Option<Fix> {
    let rest = file.source().trim_start();
    let blanks = Change::Replace(0..file.source().len() - rest.len(), String::new());
    let is_all =
        matches!(file.front.problem, Some(Problem::NotFirst)) && rest.starts_with("---\n") && file.is_editable();
    is_all.then(|| Fix::new("Remove the blanks above the frontmatter", &file.path, [blanks]))
}
