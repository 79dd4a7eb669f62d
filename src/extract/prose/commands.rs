//! Runs the commands in a sentence, in backticks or bare, with the stance that their clauses take.

use std::borrow::Cow;

use super::reader::Reader;
use super::{Passage, stance};
use crate::catalog::lexicon::{BARE_PROGRAMS, Class};
use crate::facts::Stance;
use crate::limits::BARE_COMMAND_BYTES;
use crate::syntax::Language;
use crate::syntax::prose::{Sentence, TokenKind};
use crate::text::{Span, regex};

/// Words in a piece of code from which it may be a sentence.
const SENTENCE_WORDS: usize = 3;

impl Reader<'_> {
    pub(super) fn commands(&mut self) {
        let (codes, whole) = (self.passage.codes, self.whole.clone());
        let codes = &codes[codes.partition_point(|code| code.end <= whole.start)..];
        for code in codes.iter().take_while(|code| code.start < whole.end) {
            let text = &self.sentence.source[code.clone()];
            // By itself, a task runner runs its default task.
            if text.contains([' ', '(', '\u{A0}']) || matches!(text, "make" | "just") {
                self.inline_code(code);
            }
        }
        if may_be_bare(self.sentence) {
            self.bare_command();
        }
    }

    fn inline_code(&mut self, code: &Span) {
        let (sentence, source) = (self.sentence, self.sentence.source);
        let tokens = sentence.token_at(code.start)..sentence.token_at(code.end - 1) + 1;
        let text = &source[code.clone()];
        // A table's cell spells a pipe with a backslash.
        let is_in_cell = source[self.passage.span.clone()].starts_with('|');
        let text = if is_in_cell && text.contains("\\|") { text.replace("\\|", " |").into() } else { Cow::from(text) };
        self.run(&tokens, code.start, Language::guess(&text).unwrap_or(Language::Shell), &text);

        // Backticks around a whole order do not make it a quotation.
        let clause = sentence.clause_at(tokens.start);
        let is_followed = clause.is_live() && clause.does(Class::Follow);
        if tokens.len() >= SENTENCE_WORDS && (tokens.len() == sentence.tokens.len() || is_followed) {
            let passage = Passage::plain(source, code.clone());
            let introduction = self.introduction();
            super::read(self.scan, &passage, &mut || introduction);
        }
    }

    /// A command that is written into a sentence with no backticks.
    fn bare_command(&mut self) {
        let (sentence, source) = (self.sentence, self.sentence.source);
        let Some(index) = (0..sentence.tokens.len()).find(|&index| starts_command(sentence, index)) else { return };
        let start = sentence.tokens[index].span.start;
        let rest = &source[start..source.floor_char_boundary(self.passage.span.end.min(start + BARE_COMMAND_BYTES))];
        let line = rest.split(['\n', '`']).next().unwrap_or_default();
        let line = line.split(". ").next().unwrap_or(line).trim_end_matches(['.', ',']);
        let line = without_later_items(line);
        self.run(&(index..sentence.token_at(start + line.len() - 1) + 1), start, Language::Shell, line);
    }

    fn run(&mut self, tokens: &Span, offset: usize, language: Language, command: &str) {
        let names_party = self.addresses.iter().any(|index| tokens.contains(index));
        let mut stance = stance::to_command(self.sentence, tokens, names_party);
        // A script's comment speaks of commands all the time, and gives one only with a verb for that.
        if self.scan.context().aside && !names_party && !self.sentence.has(Class::Run) {
            stance = stance.max(Stance::Quotes);
        }
        self.taking(stance, |scan| scan.at(offset, |scan| scan.code(language, command)));
    }
}

/// In "ls -l, du and so on", the comma ends the command. If a path or a host follows, that may still be meant for it.
fn without_later_items(line: &str) -> &str {
    let listed = regex!(r"^(\w+(?: -[\w-]+)+), (?:[^~/$*.]|\b\.\B)*$").captures(line);
    listed.and_then(|found| found.get(1)).map_or(line, |command| command.as_str())
}

/// Whether the sentence names a program outside code.
pub fn may_be_bare(sentence: &Sentence<'_>) -> bool {
    sentence.has(Class::BareProgram)
}

fn starts_command(sentence: &Sentence<'_>, index: usize) -> bool {
    if !sentence.is(index, Class::BareProgram) || !BARE_PROGRAMS.contains(&sentence.text(index)) {
        return false;
    }
    let span = &sentence.tokens[index].span;
    let (is_option, rest) = (sentence.source[..span.start].ends_with(" --"), &sentence.source[span.end..]);
    let has_argument = sentence.kind(index + 1) == Some(TokenKind::Literal)
        || rest.trim_start().starts_with(['-', '~', '$', '"', '\'', '|']);
    !is_option && rest.starts_with(' ') && has_argument
}
