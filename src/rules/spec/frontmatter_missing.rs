use indoc::indoc;

use super::verdict::Verdict;
use crate::catalog::refusals::{Flaw, Reaction};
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
    let first_line = skill.main().text.line_at(0).1;
    let is_indented = skill.main().source()[first_line.clone()].trim() == "---" && first_line.len() > "---".len();
    let flaw = match skill.front().problem {
        Some(Problem::NotFirst) if is_indented => Flaw::IndentedMarker,
        _ => Flaw::NoFrontmatter,
    };
    let verdict = Verdict::of(skill.clients(), flaw);
    let is_known = verdict.has(Reaction::Refuses) || verdict.has(Reaction::Undescribed);
    let tier = if is_known { Tier::Must } else { Tier::Should };
    let consequence =
        if is_known { verdict.consequence() } else { ", so most clients find no name or description".to_owned() };
    let draft = Draft::new(tier, skill.main(), first_line, format!("{message}{consequence}"), advice);
    out.push(draft.fixed_by(blank_start(skill.main())));
}

/// The fix where only blanks stand above the frontmatter.
pub fn blank_start(file: &File) -> Option<Fix> {
    let rest = file.source().trim_start();
    let blanks = Change::Replace(0..file.source().len() - rest.len(), String::new());
    let is_all =
        matches!(file.front.problem, Some(Problem::NotFirst)) && rest.starts_with("---\n") && file.is_editable();
    is_all.then(|| Fix::new("Remove the blanks above the frontmatter", &file.path, [blanks]))
}
