//! The packages that a command names, whether it stands in a shell, a sentence, a string or a list of strings.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use super::{line_before, names};
use crate::catalog::installers::{
    self, INSTALLERS, Installer, JOINING_WORDS, LEADING_WORDS, Operands, PACKAGE_OPTIONS, Registry,
};
use crate::facts::{Command, Entry, Usage};
use crate::limits;
use crate::text::{Span, span_in};

static PROGRAMS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let programs: std::collections::BTreeSet<_> = INSTALLERS.iter().flat_map(|row| row.programs).collect();
    // Names as short as `go` are everywhere, so a search for likely places costs more than it saves.
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostLongest).prefilter(false);
    builder.build(programs).expect("the names are constants")
});

/// Stands for a variable among a command's words. It is no part of the text, and so has no span.
const VARIABLE: &str = "$";

pub fn find(text: &str) -> Vec<Entry> {
    let (mut entries, mut read_to) = (Vec::new(), 0);
    for found in PROGRAMS.find_iter(text) {
        let is_in_word = |c: char| c.is_alphanumeric() && c.is_ascii() || "-_.@$".contains(c);
        let (before, after) = (&text[..found.start()], &text[found.end()..]);
        let starts_word = !before.ends_with(is_in_word) || before.ends_with("\\n");
        if found.start() < read_to || !starts_word || !after.starts_with([' ', '\t', '"', '\'', '\n']) {
            continue;
        }
        let before = line_before(text, found.start());
        let Some(words) = Words::after(before, after) else { continue };
        let packages = packages(&text[found.range()], words);
        // In passing, "npx commands" and "pip install fails" name no package.
        let is_command = starts_command(before);
        for (installer, word) in packages.into_iter().filter(|(_, word)| *word != VARIABLE) {
            let span = span_in(text, word);
            read_to = span.start;
            if is_command || !word.chars().all(char::is_alphabetic) {
                entries.extend(entry(installer, word, span));
            }
        }
    }
    entries
}

/// The packages of a command that an evaluator has put together, at `span`.
pub fn in_command(command: &Command, span: &Span) -> Vec<Entry> {
    let args = command.args.iter().map(|arg| arg.as_str());
    let packages = packages(&command.program, args);
    packages.into_iter().filter_map(|(installer, word)| entry(installer, word, span.clone())).collect()
}

fn entry(installer: &Installer, word: &str, span: Span) -> Option<Entry> {
    match installer.operands {
        // Deno runs files, and packages only by their prefix.
        _ if installer.programs == ["deno"] && !word.starts_with("npm:") => None,
        Operands::Template if word.starts_with('@') => names::entry(installer.registry, word, Usage::Run, span),
        Operands::Template => names::entry(installer.registry, &format!("create-{word}"), Usage::Run, span),
        Operands::First => names::entry(installer.registry, word, Usage::Run, span),
        Operands::All | Operands::None => names::entry(installer.registry, word, Usage::Installed, span),
    }
}

fn starts_command(before: &str) -> bool {
    let before = before.trim_end();
    let word = before.rsplit([' ', '\t', '`', '"', '\'']).next().unwrap_or_default();
    !before.ends_with(|c: char| c.is_alphanumeric() || c == ',')
        || LEADING_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The words that name packages, each with the row that says so.
fn packages<'t>(program: &str, args: impl Iterator<Item = &'t str> + Clone) -> Vec<(&'static Installer, &'t str)> {
    for installer in INSTALLERS.iter().filter(|installer| installer.programs.contains(&program)) {
        if let Some(rest) = installer.verbs.iter().find_map(|verb| after_verb(installer, verb, args.clone())) {
            return operands(installer, rest).into_iter().map(|word| (installer, word)).collect();
        }
    }
    Vec::new()
}

/// What follows `verb`, if that is the subcommand.
fn after_verb<'t, I: Iterator<Item = &'t str>>(installer: &Installer, verb: &str, mut args: I) -> Option<I> {
    for wanted in verb.split_whitespace() {
        let mut word = args.next()?;
        while word.starts_with('-') {
            if installers::takes_value(installer.registry, word) {
                args.next();
            }
            word = args.next()?;
        }
        if word != wanted {
            return None;
        }
    }
    Some(args)
}

fn operands<'t>(installer: &Installer, mut args: impl Iterator<Item = &'t str>) -> Vec<&'t str> {
    let (mut found, mut is_named) = (Vec::new(), false);
    let is_runner = installer.operands != Operands::All;
    while let Some(word) = args.next() {
        let (option, value) = word.split_once('=').map_or((word, None), |(option, value)| (option, Some(value)));
        let names_package = PACKAGE_OPTIONS.contains(&option) || option == "-p" && installer.registry == Registry::Npm;
        if option == "--with" || names_package && installer.operands == Operands::First {
            is_named |= names_package;
            found.extend(value.or_else(|| args.next()));
        } else if matches!(word, "--no-install" | "--no") || JOINING_WORDS.contains(&word) {
            break;
        } else if word.starts_with('-') {
            if installers::takes_value(installer.registry, word) {
                args.next();
            }
        } else if is_runner {
            // A list of the runners themselves runs none of them.
            let is_runner_too = word.ends_with('x') && installers::is_installer(word);
            if !is_named && !is_runner_too && installer.operands != Operands::None {
                found.push(word);
            }
            break;
        } else {
            found.push(word);
        }
    }
    found
}

/// The words that follow a program's name, up to the end of the command.
#[derive(Clone)]
struct Words<'t> {
    rest: &'t str,
    /// They are the items of a list, as in `["pip", "install"]`, and may go on over several lines.
    is_list: bool,
}

impl<'t> Words<'t> {
    fn after(before: &str, after: &'t str) -> Option<Self> {
        let after = &after[..after.floor_char_boundary(limits::SWEEP_COMMAND_BYTES)];
        if after.starts_with([' ', '\t']) {
            return Some(Self { rest: after, is_list: false });
        }
        // A server's settings keep the program and its arguments under two keys.
        let is_in_folder = before.ends_with(['/', '\\']);
        let key = before.trim_end_matches(|c| is_in_folder && !matches!(c, '"' | '\'' | ' '));
        if key.trim_end_matches(['"', '\'', ' ', ':', '=']).ends_with("command") {
            let near = &after[..after.floor_char_boundary(limits::SWEEP_CONTEXT_BYTES)];
            let args = after[near.find("args")? + 4..].trim_start_matches(['"', '\'', ' ', ':', '=']);
            return Some(Self { rest: args, is_list: true });
        }
        after[1..].strip_prefix(',').filter(|_| !after.starts_with('\n')).map(|rest| Self { rest, is_list: true })
    }

    fn skip_gap(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches(|c| c == ' ' || c == '\t' || self.is_list && ",[\n".contains(c));
            let Some(rest) = self.rest.strip_prefix("\\\n") else { return };
            self.rest = rest;
        }
    }
}

impl<'t> Iterator for Words<'t> {
    type Item = &'t str;

    fn next(&mut self) -> Option<&'t str> {
        self.skip_gap();
        let text = std::mem::take(&mut self.rest);
        if let Some(quote) = text.chars().next().filter(|c| matches!(c, '"' | '\'')) {
            let (word, rest) = text[1..].split_once(quote).filter(|(word, _)| !word.contains('\n'))?;
            self.rest = rest;
            let is_key = self.is_list && rest.trim_start_matches(' ').starts_with([':', '=']);
            return (!is_key).then_some(word);
        }
        let mut depth = 0;
        let end = text.find(|c: char| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            depth < 0 || !c.is_ascii_graphic() || depth == 0 && "\"'`;&|(),\\".contains(c)
        });
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        let is_redirection = word.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('>');
        if word.is_empty() || word.starts_with('#') || is_redirection || self.is_list && word.ends_with(':') {
            return None;
        }
        // In code, what has no quotes is a variable. YAML puts a dash before each item.
        if self.is_list && word != "-" && !rest.starts_with('\n') {
            self.rest = rest;
            return Some(VARIABLE);
        }
        let bare = word.trim_end_matches(['.', ':', '*']);
        if bare.is_empty() || bare == word {
            self.rest = rest;
        }
        Some(if bare.is_empty() { word } else { bare })
    }
}
