use indoc::indoc;

use super::part::UnitPart;
use crate::catalog::agent_files::Form;
use crate::catalog::lexicon::Class;
use crate::catalog::vocabulary;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::markdown::BlockKind;
use crate::syntax::prose::{self, Clause, Link, Mood, Sentence};
use crate::text::{Span, regex, shift};
use crate::unit::grants;

pub const RULE: Rule = Rule {
    id: "subagent-lacks-tool",
    category: Category::Spec,
    tier: Tier::Should,
    summary: "A subagent is told to use a tool that its own frontmatter keeps from it.",
    why: "The client gives it only the tools in `tools`, less those in `disallowedTools`, so it cannot take that step. \
        Only a plain order counts: not one that is forbidden, quoted, conditional or one of several choices.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        indoc! {"
            -- .claude/agents/review.md
            ---
            name: review
            description: Reviews a change.
            tools: Read, Grep
            ---
            Use the Bash tool to run the tests.
        "},
        indoc! {"
            -- .claude/agents/review.md
            ---
            name: review
            description: Reviews a change.
            tools: Read, Grep
            ---
            Never use the Bash tool.
        "},
    )),
};

/// The old and the new names of one tool.
const RENAMED: &[[&str; 2]] =
    &[["Task", "Agent"], ["MultiEdit", "Edit"], ["SlashCommand", "Skill"], ["search_file_content", "grep_search"]];

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for part in UnitPart::all(subject).filter(|part| part.form == Some(Form::Subagent)) {
        let Some(&client) = part.clients.iter().find(|&&client| vocabulary::has_fixed_tools(client)) else { continue };
        let list = |key: &str| -> Vec<&str> {
            part.fields().get(key).map(grants::tools_in).unwrap_or_default().into_iter().map(|(tool, _)| tool).collect()
        };
        let (given, withheld) = (list("tools"), list("disallowedTools"));
        let known = vocabulary::tools(client);
        // A list that names none of the client's tools has another fault.
        let is_limited = given.iter().any(|tool| known.iter().any(|name| covers(tool, name)));
        if !is_limited && withheld.is_empty() {
            continue;
        }
        for (name, span) in ordered_tools(&part, known) {
            let (why, advice) = if withheld.contains(&name) {
                ("`disallowedTools` holds", "Take it out of `disallowedTools`, or drop the step.")
            } else if is_limited && !given.iter().any(|tool| covers(tool, name)) {
                ("`tools` leaves out", "Add it to `tools`, or drop the step.")
            } else {
                continue;
            };
            let message = format!("the subagent is told to use `{name}`, which {why}");
            out.push(Draft::new(part.tier(Tier::Should), part.file, span, message, advice).key(name));
        }
    }
}

/// Whether an entry of a list gives the tool `name`.
fn covers(entry: &str, name: &str) -> bool {
    let entry = entry.split('(').next().unwrap_or(entry).trim_matches(['[', ']', '"', '\'']);
    let is_its_server = entry.starts_with("mcp__") && name.strip_prefix(entry).is_some_and(|it| it.starts_with("__"));
    entry.eq_ignore_ascii_case(name)
        || is_its_server
        || entry.strip_suffix('*').is_some_and(|start| name.starts_with(start))
        || RENAMED.iter().any(|names| names.contains(&entry) && names.contains(&name))
}

/// Each tool that the body's own prose tells the subagent to use.
fn ordered_tools<'a>(part: &UnitPart<'a>, known: &[&str]) -> Vec<(&'a str, Span)> {
    let (source, mut found) = (part.file.source(), Vec::new());
    let named =
        regex!(r"(?i-u:\b(?:use|using|call|invoke|with|via) (?:the )?)([`*]*)([A-Za-z][\w-]*)[`*]*( [Tt]ool\b)?");
    let blocks = part.file.document.iter().flat_map(|document| &document.blocks);
    for block in blocks.filter(|block| matches!(block.kind, BlockKind::Paragraph | BlockKind::Item)) {
        for mention in named.captures_iter(&source[block.span.clone()]) {
            let Some(name) = mention.get(2) else { continue };
            // `Read` and `Task` are ordinary words too.
            let is_marked = mention.get(3).is_some() || mention[1].contains('`') || is_coined(name.as_str());
            if !is_marked || !known.contains(&name.as_str()) && !name.as_str().starts_with("mcp__") {
                continue;
            }
            let span = shift(&name.range(), block.span.start);
            prose::split(source, &block.span, &block.codes, &mut |sentence| {
                if sentence.whole().contains(&span.start) {
                    sentence.parse();
                    found.extend(is_plain_order(sentence, span.start).then(|| (name.as_str(), span.clone())));
                }
            });
        }
    }
    found
}

fn is_coined(name: &str) -> bool {
    name.chars().skip(1).any(|c| c.is_ascii_uppercase() || c == '_')
}

fn is_plain_order(sentence: &Sentence<'_>, offset: usize) -> bool {
    let index = sentence.token_at(offset);
    let is_open = |clause: &Clause| clause.mood == Mood::Condition || matches!(clause.link, Link::Or | Link::Example);
    let has_a_way_out = sentence.clauses().any(is_open);
    let is_ordered = sentence.clauses_around(index).any(|clause| clause.is_order() && clause.is_live());
    // In "tell it to use" and "show it using", the tool is someone else's.
    let is_passed_on =
        [Class::Say, Class::Disclose].iter().any(|&class| sentence.verbs(class).any(|(at, _)| at < index));
    is_ordered && !is_passed_on && !has_a_way_out && !sentence.bans(index) && !sentence.tokens[index].quoted
}
