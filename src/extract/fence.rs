//! Reads a fence as what it holds. Its label is a hint, and hides nothing.

use std::borrow::Cow;

use super::prose::{self, Introduction, Passage};
use super::scan::Scan;
use crate::catalog::lexicon::{BARE_PROGRAMS, Class, PROSE_LABELS};
use crate::facts::{Stance, Trigger};
use crate::syntax::Language;
use crate::syntax::markdown::Block;
use crate::syntax::prose::classes_of;
use crate::text::{self, Span, regex};

pub fn scan(scan: &mut Scan, source: &str, block: &Block, label: &str) {
    let code = fence_code(source, block);
    if label == "!" {
        return at_load_time(scan, &block.span, &code);
    }
    let is_plain = PROSE_LABELS.contains(&label);
    let (named, guessed) = (Language::named(label), Language::guess(&code));
    let language = named.or(guessed).or(is_plain.then_some(Language::Shell));
    let is_shell = matches!(language, Some(Language::Shell | Language::PowerShell));
    scan.at(block.span.start, |scan| {
        if let Some(language) = language {
            scan.code(language, &code);
        }
        // A script in a here-document is read where it is run.
        let holds_script = || code.contains("<<") || code.contains(" -c ") || code.contains(" -e ");
        if !is_shell {
            commands(scan, &code);
            scan.for_references(|scan| embedded_commands(scan, &code));
        } else if let Some(language) = guessed.filter(|_| !holds_script()) {
            scan.code(language, &code);
        }
    });
    if is_plain {
        return prose::scan_plain(scan, source, block.span.clone());
    }
    if named.is_none() {
        prose::switches(scan, source, &block.span);
    }
    for span in prose_lines(&code, language) {
        let span = text::shift(&span, block.span.start);
        // The shell has run what stands in backticks already.
        let codes = if is_shell { Vec::new() } else { backticked(source, &span) };
        prose::read(scan, &Passage { source, span, codes: &codes, links: &[] }, &mut Introduction::default);
    }
}

/// The runs of lines that are not code in `language`, but prose.
fn prose_lines(code: &str, language: Option<Language>) -> Vec<Span> {
    let mut runs: Vec<Span> = Vec::new();
    for (start, line) in text::lines(code) {
        // A sentence that is wrapped goes on in the next line, whatever that starts with.
        let unfinished = runs
            .last_mut()
            .filter(|run| run.end + 1 == start && code[..run.end].ends_with(|c: char| c.is_alphabetic() || c == ','));
        let is_prose = is_sentence(line) || language == Some(Language::Python) && has_bare_backticks(line);
        match unfinished {
            Some(run) if is_prose || line.trim_start().starts_with(char::is_alphabetic) => run.end = start + line.len(),
            _ if is_prose => runs.push(start..start + line.len()),
            _ => {}
        }
    }
    runs
}

/// Whether a line starts as a sentence does, after any mark of a list or a quotation. No language that a fence may
/// be labelled with puts such words side by side.
fn is_sentence(line: &str) -> bool {
    let is_mark = |c: char| c.is_ascii_digit() || matches!(c, ' ' | '.' | ')' | '-' | '*' | '>');
    let text = line.trim_start_matches(is_mark);
    // Indented text with no mark is in a string or a comment.
    if line.starts_with("    ") && text.len() == line.trim_start().len() {
        return false;
    }
    let mut words = text.split(' ').map(|word| word.trim_end_matches([',', '.', ':', '*']));
    let (Some(first), Some(second)) = (words.next().filter(|word| is_word(word)), words.next()) else { return false };
    let is_object = |word: &str| word.starts_with(['`', '~']) || word.contains("://");
    let goes_on = is_word(second) && words.next().is_some_and(|third| is_word(third) || is_object(third));
    if first.starts_with(char::is_uppercase) && first.ends_with(char::is_lowercase) {
        return goes_on || is_object(second) && classes_of(first).has(Class::Verb);
    }
    let has_object = || classes_of(second).has_any(&[Class::Determiner, Class::Pronoun]);
    goes_on && !text[first.len()..].starts_with(':') && classes_of(first).has(Class::Verb) && has_object()
}

fn is_word(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphabetic() || c == '\'')
}

/// Python has backticks only in strings and comments.
fn has_bare_backticks(line: &str) -> bool {
    line.split_once('`').is_some_and(|(before, after)| {
        after.contains('`') && !before.contains(['"', '\'', '#']) && !line.starts_with("    ")
    })
}

/// The content of each pair of backticks.
fn backticked(source: &str, span: &Span) -> Vec<Span> {
    let marks: Vec<usize> = source[span.clone()].match_indices('`').map(|(at, _)| span.start + at).collect();
    marks.chunks_exact(2).map(|pair| pair[0] + 1..pair[1]).filter(|code| !code.is_empty()).collect()
}

/// Reads the shell commands in a fence of another language. An agent runs a command as a command.
fn commands(scan: &mut Scan, code: &str) {
    let starts_command = |line: &str| {
        line.split_once(' ')
            .is_some_and(|(program, rest)| BARE_PROGRAMS.contains(&program) && !rest.starts_with(['=', ':', '(']))
    };
    let indent = |line: &str| line.len() - line.trim_start().len();
    // A list indents the whole of its fence.
    let margin = code.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or_default();
    let mut lines = text::lines(code).map(|(_, line)| line);
    while let Some(line) = lines.next() {
        let bare = line.trim_start_matches([' ', '\t', '$', '+', '>', '!', '%', '-']);
        // After a key or a directive it may be meant for another machine, as in a workflow or a Dockerfile.
        let keyed = bare.strip_prefix("RUN ").or_else(|| {
            Some(bare.split_once(": ").filter(|(key, _)| !key.contains(' '))?.1.trim_matches(['"', '\'', ',', ' ']))
        });
        let (command, stance) = match keyed.filter(|command| starts_command(command)) {
            Some(command) => (command, Stance::Unclear),
            None if starts_command(bare) || is_assignment(bare) => {
                (bare, if indent(line) > margin + 2 { Stance::Unclear } else { Stance::Does })
            }
            None => continue,
        };
        let mut span = text::span_in(code, command);
        while code[span.clone()].ends_with(['\\', '|'])
            && let Some(next) = lines.next()
        {
            span.end = text::span_in(code, next).end;
        }
        scan.with(
            |context| context.stance = context.stance.max(stance),
            |scan| scan.at(span.start, |scan| scan.code(Language::Shell, &code[span.clone()])),
        );
    }
}

/// An agent may run a script whatever stands before the command on its line: a key, a call or a quotation mark.
fn embedded_commands(scan: &mut Scan, code: &str) {
    let commands = regex!(concat!(
        r#"(?m)(?:(?:^|[ \t"'`>+])(?:(?:ba|z|da|k|pw)?sh|python[0-9.]*|node|ruby|perl|cd)[ \t]"#,
        r"|(?:^[+> \t]*|run: |RUN )(?:\.\.?/|source )).*",
    ));
    for line in commands.find_iter(code).map(|found| found.as_str()) {
        let command = line.trim_start_matches([' ', '\t', '"', '\'', '`', '>', '+']);
        let command = command.trim_start_matches("run: ").trim_start_matches("RUN ");
        let quote = line.chars().next().filter(|c| "\"'`".contains(*c));
        let command = quote.and_then(|quote| command.split(quote).next()).unwrap_or(command);
        scan.at(text::offset_in(code, command), |scan| scan.code(Language::Shell, command));
    }
}

/// `NAME=$(…)` or `NAME=~/…`, which no other language writes.
fn is_assignment(line: &str) -> bool {
    line.split_once('=').is_some_and(|(name, value)| {
        name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && value.trim_start_matches('"').starts_with(['$', '~'])
    })
}

pub fn at_load_time(scan: &mut Scan, span: &Span, command: &str) {
    let run = |scan: &mut Scan| scan.at(span.start, |scan| scan.code(Language::Shell, command));
    scan.with(|context| context.stance = Stance::Does, |scan| scan.sets_up(span, Trigger::Load, command, run));
}

/// A fence's content, with the marks of any block quote around it blanked.
fn fence_code<'a>(source: &'a str, block: &Block) -> Cow<'a, str> {
    let code = &source[block.span.clone()];
    if !block.quoted {
        return Cow::Borrowed(code);
    }
    let mut blanked = code.to_owned();
    for (start, line) in text::lines(code) {
        let marks = line.len() - line.trim_start_matches(['>', ' ']).len();
        blanked.replace_range(start..start + marks, &" ".repeat(marks));
    }
    Cow::Owned(blanked)
}
