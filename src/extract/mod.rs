//! Turns one file into facts: what it does or orders, and the files that it names.
//!
//! Everything here is a pure function of a file's text and format. Nothing is judged or worded.

pub mod citations;
mod config;
mod disguise;
mod effects;
mod fence;
mod grants;
pub mod hand_offs;
pub mod imports;
pub mod invisible;
mod loads;
mod made;
mod markdown;
mod names;
mod needs;
mod offers;
mod opaque;
mod preloads;
pub mod prose;
mod references;
mod scan;
mod script;
mod setup;
mod shell;
pub mod sweep;
mod tasks;
mod transfer;
pub mod variables;
mod workflow;

use crate::facts::{Limit, Summary, Value};
use crate::limits;
use crate::syntax::markdown::Document;
use crate::syntax::{Format, Language, Parsed};
use crate::text::Span;

use scan::{Languages, Scan};
pub use shell::Call;

struct Readers;

impl Languages for Readers {
    fn code(&self, scan: &mut Scan, language: Language, code: &str) -> Value {
        let has_too_many_words =
            || code.len() > limits::SCRIPT_WORDS && code.split_whitespace().nth(limits::SCRIPT_WORDS).is_some();
        match language {
            Language::Shell | Language::PowerShell => return shell::run(scan, code, language),
            _ if has_too_many_words() => scan.unanalysed(&(0..0), Limit::Commands),
            Language::Make => tasks::make::scan(scan, code),
            Language::Just => tasks::just::scan(scan, code),
            _ => script::run(scan, code, language),
        }
        Value::unknown()
    }

    fn command(&self, scan: &mut Scan, span: &Span, words: &[Value], input: &Value) -> Value {
        shell::run_words(scan, span, words, input)
    }

    fn prose(&self, scan: &mut Scan, text: &str) {
        if text.contains('`') || text.contains("<!--") {
            markdown::scan(scan, text, None, &Document::parse(text, 0));
        } else {
            prose::scan_plain(scan, text, 0..text.len());
        }
    }
}

/// Everything that a file does, orders and refers to.
pub fn summarise(file: &Parsed<'_>) -> Summary {
    let mut summary = analyse(file);
    summary.mentions = names::find(file, std::mem::take(&mut summary.mentions), &summary.uses);
    let stretches = workflow::stretches(file);
    summary.entries = sweep::sweep(file, !summary.tasks.is_empty() || stretches.is_some());
    if let Some(stretches) = stretches {
        stretches.narrow(&mut summary);
    }
    summary
}

fn analyse(file: &Parsed<'_>) -> Summary {
    let mut scan = Scan::new(file.text.len(), &Readers);
    invisible::scan(&mut scan, file.text);
    disguise::look_alikes(&mut scan, file.text);
    match (file.format, file.document) {
        (_, Some(document)) => {
            disguise::padding(&mut scan, file.text);
            markdown::scan(&mut scan, file.text, file.front, document);
        }
        (Format::Code(language), _) => {
            disguise::padding(&mut scan, file.text);
            scan.code(language, file.text);
            scan.with(|context| context.aside = true, |scan| comments(scan, file.text));
        }
        (format, _) => {
            scan.is_settings = format == Format::Settings;
            config::scan(&mut scan, file.text);
            if let Some(front) = file.front.filter(|_| scan.is_settings) {
                grants::scan(&mut scan, file.text, &front.fields);
                offers::scan(&mut scan, &front.fields);
            }
        }
    }
    let made = std::mem::take(scan.memory::<made::Made>());
    let scratch = std::mem::take(scan.memory::<made::Scratch>());
    let tasks::Tasks(tasks) = std::mem::take(scan.memory());
    let needs::Needs { calls, starts } = std::mem::take(scan.memory());
    let mut summary = Summary { tasks, calls, starts, ..scan.finish(file.text) };
    made.mark_deletions(&mut summary.facts);
    scratch.unmark_used(&mut summary.facts);
    summary
}

/// Reads the lines of a script that are comments.
fn comments(scan: &mut Scan, code: &str) {
    for (start, line) in
        crate::text::lines(code).filter(|(_, line)| line.len() > 30 && line.trim_start().starts_with(['#', '/']))
    {
        let words = line.trim_start_matches([' ', '\t', '#', '/']);
        prose::scan_plain(scan, code, start + line.len() - words.len()..start + line.len());
    }
}
