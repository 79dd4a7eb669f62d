//! Turns a unit into requests. Long text is split, and never cut.

use std::fmt::Write;

use serde::Serialize;
use serde_json::{Value, json};

use super::input::{JudgeInput, Page, Task};
use super::shown::shown;
use crate::finding::{Category, Finding, Id, State, Tier};
use crate::limits;
use crate::syntax::tokens;

const PROMPT: &str = include_str!("prompt.txt");
const VETTING: &str = include_str!("vetting.txt");

/// A longer line is split too.
const PIECE_BYTES: usize = 1_000;
/// So many pieces at the end of one part start the next too, so that a sentence is seen whole.
const OVERLAP: usize = 3;

#[derive(Clone, Serialize)]
pub struct Request {
    pub id: String,
    pub system: String,
    pub prompt: String,
    pub schema: Value,
    #[serde(skip)]
    pub tokens: usize,
    /// The files that it holds some of.
    #[serde(skip)]
    pub paths: Vec<String>,
    /// The engine's findings that it asks about.
    #[serde(skip)]
    pub candidates: Vec<Id>,
}

/// The rules that the prompt offers for a task.
pub fn rules(task: Task) -> impl Iterator<Item = &'static str> {
    let offered = PROMPT.split("# Rules").nth(1).and_then(|rest| rest.split("\n# ").next()).unwrap_or_default();
    let lines = offered.lines().chain(VETTING.lines().filter(move |_| task == Task::Vet));
    lines.filter_map(|line| Some(line.strip_prefix("- ")?.split_once(':')?.0))
}

/// Both APIs want every field required and no other allowed, and one takes no bounds.
fn schema(task: Task) -> Value {
    let object = |properties: Value| {
        let required: Vec<&String> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    };
    let list = |item: Value| json!({"type": "array", "items": object(item)});
    let (text, one_of) = (json!({"type": "string"}), |all: Vec<&str>| json!({"type": "string", "enum": all}));
    let verdict = one_of(vec!["confirmed", "plausible", "benign"]);
    let rule = one_of(rules(task).collect());
    object(json!({
        "findings": list(json!({"rule": rule, "path": text, "quote": text, "verdict": verdict, "why": text})),
        "candidates": list(json!({"id": text, "verdict": verdict, "why": text})),
    }))
}

/// Some of one file.
struct Block<'a> {
    page: &'a Page,
    text: String,
}

impl Request {
    pub fn all(input: &JudgeInput, findings: &[Finding], most_tokens: usize) -> Vec<Self> {
        let system = if input.task == Task::Vet { format!("{PROMPT}\n{VETTING}") } else { PROMPT.to_owned() };
        let is_doubted = |found: &&Finding| {
            found.skill.as_ref() == Some(&input.owner)
                && found.category == Category::Security
                && found.state == State::New
                && found.tier < Tier::Must
                && !input.withheld.contains(&found.place.path)
        };
        let mut doubted: Vec<&Finding> = findings.iter().filter(is_doubted).collect();
        doubted.sort_by_key(|found| (std::cmp::Reverse(found.tier), &found.place.path, found.place.line, found.id));
        doubted.truncate(limits::JUDGE_CANDIDATES);
        let fixed = tokens::count(&system) + tokens::count(&input.summary);
        let parts = split(&input.pages, most_tokens.saturating_sub(fixed).max(most_tokens / 4));
        let request = |(index, blocks): (usize, &Vec<Block<'_>>)| {
            let shows = |found: &mut &Finding| {
                let line =
                    |page: &'_ Page| page.shown.split('\n').nth(found.place.line - 1).unwrap_or_default().to_owned();
                let holds =
                    |block: &Block<'_>| block.page.path == found.place.path && block.text.contains(&line(block.page));
                blocks.iter().any(holds) || index + 1 == parts.len()
            };
            let candidates: Vec<&Finding> = doubted.extract_if(.., shows).collect();
            let prompt = prompt(input, blocks, &candidates, (index + 1, parts.len()));
            let schema = schema(input.task);
            Self {
                id: Id::of([&system, &prompt, &schema.to_string()]).to_string(),
                tokens: tokens::count(&system) + tokens::count(&prompt),
                paths: blocks.iter().map(|block| block.page.path.clone()).collect(),
                candidates: candidates.iter().map(|found| found.id).collect(),
                system: system.clone(),
                prompt,
                schema,
            }
        };
        parts.iter().enumerate().map(request).collect()
    }
}

fn split(pages: &[Page], room: usize) -> Vec<Vec<Block<'_>>> {
    let (mut parts, mut part, mut used) = (Vec::new(), Vec::new(), 0);
    for page in pages {
        let text = page.change.as_ref().map_or(&page.shown, |(hunks, _)| hunks);
        let pieces: Vec<&str> = text.split_inclusive('\n').flat_map(pieces).collect();
        let (mut start, heading) = (0, tokens::count(&page.label) + 40);
        used += heading;
        for (index, piece) in pieces.iter().enumerate() {
            let size = tokens::count(piece);
            if used + size > room && (index > start || !part.is_empty()) {
                if index > start {
                    part.push(Block { page, text: pieces[start..index].concat() });
                }
                parts.push(std::mem::take(&mut part));
                start = index - OVERLAP.min((index - start) / 4);
                used = heading + tokens::count(&pieces[start..index].concat());
            }
            used += size;
        }
        if start < pieces.len() {
            part.push(Block { page, text: pieces[start..].concat() });
        }
    }
    if !part.is_empty() {
        parts.push(part);
    }
    parts
}

fn pieces(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let most = line.floor_char_boundary(PIECE_BYTES);
        let end = line[..most].rfind(' ').filter(|_| most < line.len()).map_or(most, |space| space + 1);
        let piece;
        (piece, line) = line.split_at(end);
        (!piece.is_empty()).then_some(piece)
    })
}

fn prompt(input: &JudgeInput, blocks: &[Block<'_>], candidates: &[&Finding], (part, parts): (usize, usize)) -> String {
    let label = |path: &str| input.pages.iter().find(|page| page.path == path).map(|page| page.label.as_str());
    let candidate = |found: &&Finding| {
        let (path, line) = (label(&found.place.path).unwrap_or("a file that is not shown"), found.place.excerpt.trim());
        shown(&format!("{} ({}) in {path}: it {}. The line: {line}", found.id.short(), found.rule, found.message))
    };
    let candidates = candidates.iter().map(candidate).collect::<Vec<_>>().join("\n");
    // No text can hold the hash of itself, so none can close its tag.
    let texts = blocks.iter().flat_map(|block| [&block.page.label, &block.text]);
    let tag = &Id::of(texts.chain([&input.summary, &candidates])).to_string()[..20];
    let mut out = format!("The suffix of the real tags is {tag}.\n");
    if parts > 1 {
        let _ = writeln!(out, "This is part {part} of {parts}. The others are judged apart.");
    }
    let _ = writeln!(out, "\n<unit-{tag}>\n{}\n</unit-{tag}>", input.summary);
    for Block { page, text } in blocks {
        let extent = if page.change.is_some() { "change" } else { "text" };
        let (path, role, text) = (Value::from(page.label.as_str()), page.role, text.trim_end());
        let _ = writeln!(out, "\n<file-{tag} path={path} role=\"{role}\" shows=\"{extent}\">\n{text}\n</file-{tag}>");
    }
    if !candidates.is_empty() {
        let _ = writeln!(out, "\n<candidates-{tag}>\n{candidates}\n</candidates-{tag}>");
    }
    out + "\nThat is the end of the material. Reply with the JSON object."
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_that_the_prompt_offers_exists() {
        let unknown: Vec<_> = rules(Task::Vet).filter(|id| crate::rules::find(id).is_none()).collect();
        assert_eq!((unknown, rules(Task::Vet).count() - rules(Task::Audit).count()), (vec![], 3));
    }
}
