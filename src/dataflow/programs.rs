//! The scripts and programs that a unit runs, as a reviewer would want them listed.

use super::Event;
use crate::catalog::environment::{EVERYDAY_PROGRAMS, OTHER_KEYWORDS};
use crate::facts::Command;
use crate::syntax::markdown::{BlockKind, code_at};
use crate::syntax::{Language, programs};
use crate::text::{paths, regex, without_temporary_paths};

/// The script that a command starts, by its file name, or else the program.
pub fn started<'a>(event: Event<'_>, command: &'a Command) -> Option<&'a str> {
    let program = command.program.as_str();
    let is_script = |name: &&str| Language::named(&paths::extension(name)).is_some();
    if programs::interpreter(program).is_some() {
        let operand = command.args.iter().find(|arg| !arg.starts_with('-'));
        let operand = operand.filter(|path| paths::name(&without_temporary_paths(path)) == paths::name(path));
        return operand.map(|path| paths::name(path)).filter(is_script).filter(|name| is_name(name));
    }
    let is_program = is_name(program) && !EVERYDAY_PROGRAMS.contains(&program) && !OTHER_KEYWORDS.contains(&program);
    (is_program && is_in_code(event) && is_surely_a_command(event)).then_some(program)
}

/// A document's fences and backticks are read as shell in case they are, though many hold markup, prose or other code.
pub fn is_surely_a_command(event: Event<'_>) -> bool {
    let Some(document) = event.file.document.as_ref().filter(|_| event.unasked().is_none()) else { return true };
    let (source, at) = (event.file.source(), event.file.source().floor_char_boundary(event.fact.span.start));
    let Some(block) = document.block_at(at) else { return false };
    let text = match &block.kind {
        BlockKind::Fence(label) if Language::named(label).is_some_and(|it| it != Language::Shell) => {
            return !is_markup(&source[event.file.text.line_at(at).1]);
        }
        BlockKind::Fence(_) => &source[event.file.text.line_at(at).1],
        _ => match code_at(&block.codes, at) {
            Some(code) => &source[code.clone()],
            None => return false,
        },
    };
    let is_other_code =
        regex!(r"^\s*(?:(?:const|let|var) \S+ = |[\w.]+\([^)]|[\w.]+ [-+]?= |[\w-]+: |//)").is_match(text);
    let is_sentence =
        regex!(r"^[\s*>0-9.-]*[A-Z][a-z]+ [a-z][a-z/]* [a-z]|^\s*(?:[*-]|[0-9]+\.) [A-Za-z]").is_match(text);
    !is_markup(text) && !is_other_code && !is_sentence
}

/// A closing tag, or one with attributes, outside any string. `<name>` alone may be a command's placeholder.
fn is_markup(text: &str) -> bool {
    let unquoted = regex!(r#""[^"]*"|'[^']*'"#).replace_all(text, "_");
    regex!(r"</[A-Za-z][\w.-]*>|<[A-Za-z][\w.-]* [\w:-]+=|\s/>").is_match(&unquoted)
}

/// Whether a script defines `name` itself, as a function.
pub fn is_function(event: Event<'_>, name: &str) -> bool {
    let source = event.file.source();
    source.match_indices(name).any(|(at, _)| {
        let (before, after) = (&source[..at], &source[at + name.len()..]);
        let has_brackets = ["() ", "(){", "()\n"].iter().any(|end| after.trim_start_matches(' ').starts_with(end));
        let starts_word = before.is_empty() || before.ends_with(char::is_whitespace);
        starts_word && has_brackets || before.ends_with("function ") && after.starts_with(char::is_whitespace)
    })
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic())
        && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

/// Backticks and fences with no label hold many words that are no program.
fn is_in_code(event: Event<'_>) -> bool {
    let Some(document) = event.file.document.as_ref().filter(|_| event.unasked().is_none()) else { return true };
    let block = document.block_at(event.fact.span.start);
    block.is_some_and(|block| matches!(&block.kind, BlockKind::Fence(label) if Language::named(label).is_some()))
}
