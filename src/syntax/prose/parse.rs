//! The steps that parse a sentence: its phrases, its wordings, and then its clauses.

use super::compiled::COMPILED;
use super::dictionary::spelled;
use super::parser;
use super::sentence::Sentence;
use super::token::Token;
use crate::catalog::lexicon::{Class, Classes};
use crate::catalog::wording::Cue;

impl Sentence<'_> {
    /// Finds its wordings and its clauses.
    pub fn parse(&mut self) {
        self.join_phrases();
        let candidates = self.needs.candidates();
        if candidates != 0 {
            COMPILED.patterns.find(&COMPILED.dictionary, &self.tokens, candidates, &mut self.matches);
        }
        for found in self.matches.iter().filter(|found| found.cue == Cue::Exhibit) {
            let token = &mut self.tokens[found.tokens.start];
            if !token.in_code {
                token.classes.add(Classes::of(&[Class::Exhibit]));
                self.classes.add(token.classes);
            }
        }
        parser::parse(self);
    }

    /// Gives the first word of each phrase the classes of the phrase.
    fn join_phrases(&mut self) {
        let (entries, mut index) = (&COMPILED.dictionary.entries, 0);
        self.classes = Classes::NONE;
        while let Some(token) = self.tokens.get(index) {
            let (entry, rest) = (&entries[usize::from(token.word)], &self.tokens[index..]);
            let phrases = entry.phrases.iter().filter(|_| !token.in_code);
            let fitting = phrases.filter_map(|(phrase, classes)| Some((spelled(phrase, rest)?, *classes)));
            let longest = fitting.filter(|(width, _)| !rest[width - 1].in_code).max_by_key(|(width, _)| *width);
            let (width, classes) = match longest {
                Some(longest) => longest,
                None if token.classes != Classes::NONE && self.is_in_compound(token) => (1, Classes::NONE),
                None => (1, token.classes),
            };
            for inner in &mut self.tokens[index + 1..index + width] {
                (inner.classes, inner.width) = (Classes::NONE, 0);
            }
            (self.tokens[index].classes, self.tokens[index].width) = (classes, width as u8);
            self.classes.add(classes);
            index += width;
        }
    }

    /// In "read-only", "built-in" and "non-empty", neither word is what it would be alone.
    fn is_in_compound(&self, token: &Token) -> bool {
        let bytes = self.source.as_bytes();
        let is_first = bytes.get(token.span.end) == Some(&b'-')
            && bytes.get(token.span.end + 1).is_some_and(u8::is_ascii_alphabetic);
        let is_last = token.span.start > 0 && bytes[token.span.start - 1] == b'-';
        let is_prefix = token.classes.has(Class::Adverb);
        let is_adjective = is_last && self.source[..token.span.start].ends_with("non-");
        (is_first && !is_prefix || is_adjective) && token.classes.has(Class::Verb)
            || (is_first && !is_prefix || is_last) && token.classes.is_grammar()
    }
}
