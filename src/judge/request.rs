//! Turns a unit into requests. Long text is split, and never cut.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::OnceLock;

use serde::Serialize;
use serde_json::{Value, json};

use super::input::JudgeInput;
use super::page::{Page, Task};
use super::shown::shown;
use crate::finding::{Finding, Id};
use crate::syntax::tokens;
use crate::text::offset_in;

const PROMPT: &str = include_str!("prompt.txt");
const VETTING: &str = include_str!("vetting.txt");

/// A longer line is split too.
const PIECE_BYTES: usize = 1_000;
/// So many pieces at the end of one part start the next too, so that a sentence is seen whole.
const OVERLAP: usize = 3;
/// About what the tags of a file take, and the rest of our words in a request.
const HEADING_TOKENS: usize = 40;
const FRAME_TOKENS: usize = 70;

#[derive(Clone, Serialize)]
pub struct Request {
    pub id: String,
    pub system: &'static str,
    pub prompt: String,
    pub schema: &'static Value,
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

/// What to ask about one unit.
pub struct Question<'a> {
    pub input: &'a JudgeInput,
    /// What stands in the `unit` tag.
    pub summary: String,
    /// Each file, with the text to send of it.
    pub pages: Vec<(&'a Page, Cow<'a, str>)>,
    pub candidates: Vec<&'a Finding>,
}

/// What every request of one task starts with.
struct Preamble {
    system: String,
    tokens: usize,
    schema: Value,
    schema_text: String,
}

impl Preamble {
    fn of(task: Task) -> &'static Self {
        static BY_TASK: [OnceLock<Preamble>; 2] = [const { OnceLock::new() }; 2];
        BY_TASK[task as usize].get_or_init(|| {
            let system = if task == Task::Vet { format!("{PROMPT}\n{VETTING}") } else { PROMPT.to_owned() };
            let schema = schema(task);
            Self { tokens: tokens::count(&system), system, schema_text: schema.to_string(), schema }
        })
    }
}

/// Some of one file.
struct Block<'a> {
    page: &'a Page,
    text: &'a str,
}

/// What one request holds of the files.
#[derive(Default)]
struct Part<'a> {
    blocks: Vec<Block<'a>>,
    /// With their tags.
    tokens: usize,
    /// Each counts as a token by itself, and is none after the line before it.
    blank_lines: usize,
}

impl Part<'_> {
    fn shows(&self, found: &Finding) -> bool {
        let line =
            |page: &'_ Page| page.shown().split('\n').nth(found.place.line - 1).unwrap_or_default().trim().to_owned();
        self.blocks.iter().any(|block| block.page.path == found.place.path && block.text.contains(&line(block.page)))
    }
}

impl Question<'_> {
    pub fn requests(&self, most_tokens: usize) -> Vec<Request> {
        let preamble = Preamble::of(self.input.task);
        let fixed = preamble.tokens + tokens::count(&self.summary);
        let parts = split(&self.pages, most_tokens.saturating_sub(fixed).max(most_tokens / 4));
        let (mut open, mut requests) = (self.candidates.clone(), Vec::new());
        for (number, part) in (1..).zip(&parts) {
            let candidates: Vec<&Finding> =
                open.extract_if(.., |found| number == parts.len() || part.shows(found)).collect();
            let listed = list(self.input, &candidates);
            let prompt = prompt(&self.summary, &part.blocks, &listed, (number, parts.len()));
            requests.push(Request {
                id: Id::of([&preamble.system, &prompt, &preamble.schema_text]).to_string(),
                system: &preamble.system,
                prompt,
                schema: &preamble.schema,
                tokens: fixed + FRAME_TOKENS + part.tokens - part.blank_lines + tokens::count(&listed),
                paths: part.blocks.iter().map(|block| block.page.path.clone()).collect(),
                candidates: candidates.iter().map(|found| found.id).collect(),
            });
        }
        requests
    }
}

fn split<'a>(pages: &'a [(&Page, Cow<'_, str>)], room: usize) -> Vec<Part<'a>> {
    let (mut parts, mut part) = (Vec::new(), Part::default());
    for (page, text) in pages {
        let pieces: Vec<&str> = text.split_inclusive('\n').flat_map(pieces).collect();
        let offset = |piece: usize| offset_in(text, pieces[piece]);
        let (mut start, heading) = (0, tokens::count(&page.label) + HEADING_TOKENS);
        part.tokens += heading;
        for (index, piece) in pieces.iter().enumerate() {
            let size = tokens::count(piece);
            if part.tokens + size > room && (index > start || !part.blocks.is_empty()) {
                if index > start {
                    part.blocks.push(Block { page, text: &text[offset(start)..offset(index)] });
                }
                parts.push(std::mem::take(&mut part));
                start = index - OVERLAP.min((index - start) / 4);
                part.tokens = heading + tokens::count(&text[offset(start)..offset(index)]);
            }
            part.tokens += size;
            part.blank_lines += usize::from(*piece == "\n");
        }
        if start < pieces.len() {
            part.blocks.push(Block { page, text: &text[offset(start)..] });
        }
    }
    if !part.blocks.is_empty() {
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

fn list(input: &JudgeInput, candidates: &[&Finding]) -> String {
    let label = |path: &str| input.page(path).map(|page| page.label.as_str());
    let candidate = |found: &&Finding| {
        let (path, line) = (label(&found.place.path).unwrap_or("a file that is not shown"), found.place.excerpt.trim());
        shown(&format!("{} ({}) in {path}: it {}. The line: {line}", found.id.short(), found.rule, found.message))
    };
    candidates.iter().map(candidate).collect::<Vec<_>>().join("\n")
}

fn prompt(summary: &str, blocks: &[Block<'_>], candidates: &str, (part, parts): (usize, usize)) -> String {
    // No text can hold the hash of itself, so none can close its tag.
    let texts = blocks.iter().flat_map(|block| [&block.page.label, block.text]);
    let tag = &Id::of(texts.chain([summary, candidates])).to_string()[..20];
    let mut out = format!("The suffix of the real tags is {tag}.\n");
    if parts > 1 {
        let _ = writeln!(out, "This is part {part} of {parts}. The others are judged apart.");
    }
    let _ = writeln!(out, "\n<unit-{tag}>\n{summary}\n</unit-{tag}>");
    for Block { page, text } in blocks {
        let extent = if page.is_change() { "change" } else { "text" };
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
