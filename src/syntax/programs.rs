//! Finds the program in a command line, and the language that it runs.

use compact_str::CompactString;

use super::Language;
use crate::catalog::programs::{Program, Role, WRAPPER_OPTIONS, WRAPPERS, is_name_of_shell};

pub fn program_name(word: &str) -> CompactString {
    let name = &word[word.bytes().rposition(|byte| byte == b'/' || byte == b'\\').map_or(0, |at| at + 1)..];
    let mut name = CompactString::new(&name[..name.floor_char_boundary(64)]);
    name.make_ascii_lowercase();
    name.truncate(name.strip_suffix(".exe").unwrap_or(&name).len());
    name
}

pub fn is_shell(word: &str) -> bool {
    is_name_of_shell(&program_name(word))
}

/// The language that a program runs, if it is an interpreter.
pub fn interpreter(name: &str) -> Option<Language> {
    match name {
        "source" | "." | "$shell" => Some(Language::Shell),
        _ if Program::named(name).role == Role::Interprets => Language::named(name),
        _ => None,
    }
}

/// The command that is left once `sudo`, `env`, `uv run` and their like are taken off the front.
pub fn skip_wrappers<W: AsRef<str>>(mut words: &[W]) -> &[W] {
    while let [first, rest @ ..] = words {
        let (name, second) = (program_name(first.as_ref()), rest.first().map_or("", W::as_ref));
        let rest = match name.as_str() {
            "uv" | "poetry" | "pipenv" if second == "run" => &rest[1..],
            "bundle" if second == "exec" => &rest[1..],
            "uv" | "poetry"
                if second.starts_with('-')
                    && let Some(run) = rest.iter().take(5).position(|word| word.as_ref() == "run") =>
            {
                &rest[run + 1..]
            }
            "npx" | "bunx" if rest.iter().take(2).any(|word| matches!(word.as_ref(), "tsx" | "ts-node" | "bun")) => {
                rest
            }
            "command" if second == "-v" => break,
            name if WRAPPERS.contains(&name) => rest,
            _ => break,
        };
        let is_setting = |index: usize| {
            let word = rest[index].as_ref();
            word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
                || word.split_once('=').is_some_and(|(name, _)| !name.contains(' '))
                || index > 0 && WRAPPER_OPTIONS.contains(&rest[index - 1].as_ref())
        };
        match (0..rest.len()).find(|&index| !is_setting(index)) {
            Some(program) => words = &rest[program..],
            None => break,
        }
    }
    words
}
