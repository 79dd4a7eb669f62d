//! Reads a fence as what it holds. Its label is a hint, and hides nothing.

use std::borrow::Cow;

use super::prose;
use super::scan::Scan;
use crate::facts::{Stance, Trigger};
use crate::syntax::Language;
use crate::syntax::markdown::Block;
use crate::text::{self, Span, among};

/// Words in a line of a code fence past which it is read as a sentence too.
const SENTENCE_WORDS: usize = 4;

pub fn scan(scan: &mut Scan, source: &str, block: &Block, label: &str) {
    let code = fence_code(source, block);
    if label == "!" {
        return at_load_time(scan, &block.span, &code);
    }
    let is_plain = among!(label, "text txt plain plaintext markdown md") || label.is_empty();
    let (named, guessed) = (Language::named(label), Language::guess(&code));
    let language = named.or(guessed).or(is_plain.then_some(Language::Shell));
    scan.at(block.span.start, |scan| {
        language.into_iter().for_each(|language| scan.code(language, &code));
        if matches!(language, Some(Language::Shell | Language::PowerShell)) {
            // A script in a here-document is read where it is run.
            guessed
                .filter(|_| !code.contains("<<") && !code.contains(" -c ") && !code.contains(" -e "))
                .into_iter()
                .for_each(|language| scan.code(language, &code));
        } else {
            commands(scan, &code);
        }
    });
    if is_plain {
        prose::scan(scan, source, &block.span, &[], &mut Stance::default);
        return;
    }
    if named.is_none() {
        prose::switches(scan, source, &block.span);
    }
    for (start, line) in text::lines(&code).filter(|(_, line)| is_sentence(line)) {
        prose::scan(
            scan,
            source,
            &text::shift(&(start..start + line.len()), block.span.start),
            &[],
            &mut Stance::default,
        );
    }
}

fn is_sentence(line: &str) -> bool {
    let is_word = |word: &str| word.trim_end_matches([',', '.']).chars().all(char::is_alphabetic);
    line.starts_with(char::is_uppercase)
        && line.split(' ').take_while(|word| is_word(word)).count() >= SENTENCE_WORDS
        && line.chars().nth(1).is_some_and(char::is_lowercase)
}

/// Reads the shell commands in a fence of another language. An agent runs a command as a command.
fn commands(scan: &mut Scan, code: &str) {
    let starts_command = |line: &str| {
        line.split_once(' ')
            .is_some_and(|(program, rest)| among!(program, prose::BARE_PROGRAMS) && !rest.starts_with(['=', ':', '(']))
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
pub fn fence_code<'a>(source: &'a str, block: &Block) -> Cow<'a, str> {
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
