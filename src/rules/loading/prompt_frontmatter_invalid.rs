use indoc::indoc;

use super::outcome::{self, Outcome};
use super::part::UnitPart;
use crate::catalog::agent_files::Form;
use crate::catalog::strictness::Loss;
use crate::finding::{Category, Tier};
use crate::policy::config::ClientId::{self, *};
use crate::rules::spec::frontmatter_missing::blank_start;
use crate::rules::spec::quotes;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::frontmatter::Problem;
use crate::syntax::yaml_readers;
use crate::text::{Encoding, regex};

pub const RULE: Rule = Rule {
    id: "prompt-frontmatter-invalid",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "A client cannot read a subagent, command or rule, or its frontmatter.",
    why: "A subagent that every client skips for it is a MUST. A prompt that loses its fields is a SHOULD. YAML counts \
        as broken only in the clients that cannot mend it, and Cursor's rules need not be YAML.",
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
        if let Some(draft) = encoding(&part).or_else(|| frontmatter(&part)) {
            out.push(draft);
        }
    }
}

fn encoding<'a>(part: &UnitPart<'a>) -> Option<Draft<'a>> {
    let (file, is_subagent) = (part.file, part.form == Some(Form::Subagent));
    let outcome = Outcome::unreadable(part, |client| {
        file.text.encoding.is_wide() || file.text.encoding == Encoding::NotUtf8 && is_subagent && client == Copilot
    });
    outcome.gravest()?;
    let message = format!("the file is not saved as UTF-8, so {}", outcome.consequence(part));
    Some(Draft::new(outcome.tier(part), file, 0..1, message, "Save it as UTF-8.").key("encoding"))
}

fn frontmatter<'a>(part: &UnitPart<'a>) -> Option<Draft<'a>> {
    let (file, is_subagent) = (part.file, part.form == Some(Form::Subagent));
    let failing = Outcome::unreadable(part, |client| fails(part, client));
    let all = || Outcome::unreadable(part, |_| true);
    let (span, cause, advice, outcome) = match &file.front.problem {
        _ if part.form == Some(Form::Instructions) => return None,
        Some(Problem::Invalid(error)) => (
            error.offset..file.text.line_at(error.offset).1.end,
            format!("is not valid YAML ({})", error.reason),
            "Mend the YAML. Write a value of several lines after `|`, and indent each line.",
            failing,
        ),
        Some(Problem::Unquoted(values)) => {
            failing.gravest()?;
            let message = format!("a value is not valid YAML without quotes, so {}", failing.consequence(part));
            let span = values.first().cloned().unwrap_or_default();
            let fix = file.is_editable().then(|| quotes::around(file, "Quote the value", values));
            return Some(Draft::new(failing.tier(part), file, span, message, quotes::ADVICE).fixed_by(fix));
        }
        // Otherwise the first line is a rule across the page.
        Some(Problem::Unclosed) if regex!(r"\A---\s*\n[\w-]+:").is_match(file.source()) => {
            (0..3, "is never closed".to_owned(), "End it with a line of `---`.", all())
        }
        Some(Problem::NotFirst) if !is_example(&file.source()[..file.front.span.start], is_subagent) => {
            (0..1, "is not at the very start of the file".to_owned(), "Make `---` the first line.", all())
        }
        Some(Problem::NotAMap) if is_subagent || file.source()[file.front.span.clone()].contains("description:") => {
            (0..3, "is not a list of fields".to_owned(), "Write each as `key: value`, with a space.", all())
        }
        None => (
            file.front.span.clone(),
            "holds a control character, or a value that goes on at the margin".to_owned(),
            "Remove the character, or indent the rest of the value.",
            failing,
        ),
        _ => return None,
    };
    outcome.gravest()?;
    let message = format!("the frontmatter {cause}, so {}", outcome.consequence(part));
    Some(Draft::new(outcome.tier(part), file, span, message, advice).fixed_by(blank_start(file)))
}

/// Where a client's reader is not known, only YAML that quotes would not mend counts.
fn fails(part: &UnitPart<'_>, client: ClientId) -> bool {
    match outcome::unreadable(part, client) {
        Loss::Unconfirmed if client == Cursor && (part.form == Some(Form::Rule) || part.clients.len() > 1) => false,
        Loss::Unconfirmed => matches!(part.file.front.problem, Some(Problem::Invalid(_))),
        _ => yaml_readers::fails(client, &part.file.front, part.file.source()),
    }
}

/// Frontmatter is an example after a fence, or after some paragraphs of a file that can do without any.
fn is_example(before: &str, is_needed: bool) -> bool {
    before.contains("```") || !is_needed && before.lines().filter(|line| !line.trim().is_empty()).count() > 4
}
