use indoc::indoc;

use super::part::{UnitPart, named};
use crate::catalog::agent_files::Form;
use crate::finding::{Category, Change, Fix, Tier};
use crate::policy::config::ClientId::*;
use crate::rules::spec::frontmatter_missing::blank_start;
use crate::rules::spec::quotes;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::frontmatter::Problem;
use crate::text::{Encoding, regex};

pub const RULE: Rule = Rule {
    id: "prompt-frontmatter-invalid",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "A client cannot read a subagent, command or rule, or its frontmatter.",
    why: "A subagent is then skipped or never chosen, which is a MUST. A command or rule loses its fields, which is a \
        SHOULD. A value that only lacks quotes counts in Gemini CLI alone, and Cursor's rules need not be YAML.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        indoc! {r#"
            -- .claude/agents/review.md
            ---
            name: review
            description: "Reviews a change
              tools: Read
            ---
            Review it.
        "#},
        indoc! {"
            -- .claude/agents/review.md
            ---
            name: review
            description: Reviews a change: its tests too
            ---
            Review it.
        "},
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for part in UnitPart::all(subject).filter(|part| !part.is_data() && !part.clients.is_empty()) {
        let (file, who) = (part.file, named(&part.clients));
        let is_subagent = part.form == Some(Form::Subagent);
        let is_dropped = is_subagent && part.clients.iter().any(|it| matches!(it, ClaudeCode | Gemini | Opencode));
        let tier = part.tier(if is_dropped { Tier::Must } else { Tier::Should });
        if file.text.encoding.is_wide() {
            let message = format!("the file is not saved as UTF-8, so {who} cannot read it");
            out.push(Draft::new(tier, file, 0..1, message, "Save it as UTF-8.").key("encoding"));
            continue;
        }
        let is_yaml = part.form != Some(Form::Rule) || part.clients != [Cursor];
        let (span, cause, advice) = match &file.front.problem {
            _ if part.form == Some(Form::Instructions) => continue,
            Some(Problem::Invalid(error)) if is_yaml => (
                error.offset..file.text.line_at(error.offset).1.end,
                format!("is not valid YAML ({})", error.reason),
                "Mend the YAML. Write a value of several lines after `|`, and indent each line.",
            ),
            Some(Problem::Unquoted(values)) if is_subagent && part.clients.contains(&Gemini) => {
                let message = "a value is not valid YAML without quotes, so Gemini CLI will skip the subagent";
                let (tier, span) = (part.tier(Tier::Should), values.first().cloned().unwrap_or_default());
                let fix = file.is_editable().then(|| quotes::around(file, "Quote the value", values));
                out.push(Draft::new(tier, file, span, message, quotes::ADVICE).fixed_by(fix));
                continue;
            }
            // Otherwise the first line is a rule across the page.
            Some(Problem::Unclosed) if regex!(r"\A---\s*\n[\w-]+:").is_match(file.source()) => {
                (0..3, "is never closed".to_owned(), "End it with a line of `---`.")
            }
            Some(Problem::NotFirst) if !is_example(&file.source()[..file.front.span.start], is_subagent) => {
                (0..1, "is not at the very start of the file".to_owned(), "Make `---` the first line.")
            }
            Some(Problem::NotAMap) if is_subagent => {
                (0..3, "is not a list of fields".to_owned(), "Write each as `key: value`, with a space.")
            }
            None if is_subagent && is_dropped && file.text.encoding == Encoding::Utf8WithMark => {
                let message = "the file starts with a byte order mark, which hides its frontmatter from some clients";
                let fix = Fix::new("Remove the byte order mark", &file.path, [Change::RemoveMark]);
                let draft =
                    Draft::new(part.tier(Tier::Should), file, 0..3, message, "Save it as UTF-8 without the mark.");
                out.push(draft.key("mark").fixed_by(file.is_editable().then_some(fix)));
                continue;
            }
            _ => continue,
        };
        out.push(
            Draft::new(tier, file, span, format!("the frontmatter {cause}, so {who} will read none of it"), advice)
                .fixed_by(blank_start(file)),
        );
    }
}

/// Frontmatter is an example after a fence, or after some paragraphs of a file that can do without any.
fn is_example(before: &str, is_needed: bool) -> bool {
    before.contains("```") || !is_needed && before.lines().filter(|line| !line.trim().is_empty()).count() > 4
}
