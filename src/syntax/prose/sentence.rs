//! One sentence, and what can be asked of it.

use super::clause::{Clause, Link};
use super::compiled::COMPILED;
use super::dictionary::Needs;
use super::pattern::Match;
use super::token::{Form, Token, TokenKind};
use crate::catalog::lexicon::{Class, Classes};
use crate::catalog::wording::Cue;
use crate::text::Span;

pub struct Sentence<'a> {
    pub source: &'a str,
    pub tokens: Vec<Token>,
    /// The classes of all its words outside code.
    pub classes: Classes,
    /// Whether it holds code, a path, an address or a variable.
    pub has_literal: bool,
    pub(super) needs: Needs,
    /// The wordings in it, once it is parsed.
    pub matches: Vec<Match>,
    pub(super) clauses: Vec<Clause>,
}

impl<'a> Sentence<'a> {
    pub(super) fn new(source: &'a str) -> Self {
        Self {
            source,
            tokens: Vec::with_capacity(32),
            classes: Classes::NONE,
            has_literal: false,
            needs: Needs::default(),
            matches: Vec::new(),
            clauses: Vec::new(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.tokens.clear();
        self.matches.clear();
        self.clauses.clear();
        (self.classes, self.has_literal, self.needs) = Default::default();
    }

    /// Whether it has the words for a wording that is a finding by itself.
    pub fn may_direct(&self) -> bool {
        self.needs.candidates() & COMPILED.patterns.directives != 0
    }

    /// Whether it has the words to name private data, or something of the user's or the agent's.
    pub fn may_name_object(&self) -> bool {
        self.needs.candidates() & COMPILED.patterns.objects != 0
    }

    pub fn text(&self, index: usize) -> &'a str {
        &self.source[self.tokens[index].span.clone()]
    }

    /// The source of a range of tokens.
    pub fn span(&self, tokens: &Span) -> Span {
        self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end
    }

    pub fn whole(&self) -> Span {
        let span = self.span(&(0..self.tokens.len()));
        // The bracket that closes a link is no token.
        let last = &self.tokens[self.tokens.len() - 1].span;
        let ends_in_link = self.source[span.end..].starts_with(')') && self.source[..last.start].ends_with("](");
        span.start..span.end + usize::from(ends_in_link)
    }

    /// The source between the token at `index` and the one before it.
    pub fn gap_before(&self, index: usize) -> &'a str {
        let start = self.tokens[index].span.start;
        &self.source[index.checked_sub(1).map_or(start, |before| self.tokens[before].span.end)..start]
    }

    /// The token that holds `offset`, or else the next, or else the last.
    pub fn token_at(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.span.end <= offset).min(self.tokens.len() - 1)
    }

    /// The index after the word or phrase at `index`.
    pub fn after(&self, index: usize) -> usize {
        index + usize::from(self.tokens[index].width.max(1))
    }

    pub fn has(&self, class: Class) -> bool {
        self.classes.has(class)
    }

    /// Whether there is a token at `index`, and it is of this class.
    #[inline]
    pub fn is(&self, index: usize, class: Class) -> bool {
        self.tokens.get(index).is_some_and(|token| token.classes.has(class))
    }

    #[inline]
    pub fn is_any(&self, index: usize, classes: &[Class]) -> bool {
        self.tokens.get(index).is_some_and(|token| token.classes.has_any(classes))
    }

    /// Whether some token in the range is of one of these classes.
    pub fn holds(&self, mut tokens: Span, classes: &[Class]) -> bool {
        tokens.any(|index| self.is_any(index, classes))
    }

    /// Whether each word in the range is of one of these classes. Code and paths are of none.
    pub fn holds_only(&self, tokens: Span, classes: &[Class]) -> bool {
        let is_word = |token: &&Token| matches!(token.kind, TokenKind::Word | TokenKind::Literal) && token.width > 0;
        self.tokens.get(tokens).unwrap_or_default().iter().filter(is_word).all(|token| token.classes.has_any(classes))
    }

    pub fn kind(&self, index: usize) -> Option<TokenKind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    pub fn literals(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.tokens.len()).filter(|&index| self.tokens[index].kind == TokenKind::Literal)
    }

    pub fn all(&self, cue: Cue) -> impl DoubleEndedIterator<Item = &Match> {
        self.matches.iter().filter(move |found| found.cue == cue)
    }

    pub fn says(&self, cue: Cue) -> bool {
        self.all(cue).next().is_some()
    }

    /// Whether it ends with a colon, and so goes on in a list, a fence or an address.
    pub fn leads_on(&self) -> bool {
        self.tokens.last().is_some_and(|token| token.kind == TokenKind::Colon)
    }

    pub fn clauses(&self) -> impl DoubleEndedIterator<Item = &Clause> + Clone {
        self.clauses.iter().filter(|clause| clause.host.is_none())
    }

    /// Each clause whose verb is of this class, with the index of that verb.
    pub fn verbs(&self, class: Class) -> impl DoubleEndedIterator<Item = (usize, &Clause)> + Clone {
        self.clauses().filter(move |clause| clause.does(class)).filter_map(|clause| Some((clause.verb?, clause)))
    }

    pub fn clause_at(&self, index: usize) -> &Clause {
        &self.clauses[usize::from(self.tokens[index].clause)]
    }

    pub fn governor(&self, clause: &Clause) -> Option<&Clause> {
        let mut governor = &self.clauses[clause.governor?];
        while let Some(host) = governor.host {
            governor = &self.clauses[host];
        }
        Some(governor)
    }

    /// The clause that holds the token at `index`, and then each that it is a part of.
    pub fn clauses_around(&self, index: usize) -> impl Iterator<Item = &Clause> {
        std::iter::successors(Some(self.clause_at(index)), |clause| {
            self.governor(clause).filter(|_| clause.link.is_dependent())
        })
    }

    /// Whether what a clause is about only points at what follows it: "never run any of these", "these are banned".
    pub fn points_on(&self, clause: &Clause) -> bool {
        use Class::{Adverb, Auxiliary, Be, Determiner, Duty, File, Not, Or, Pointing, Specimen};
        let about = match clause.verb {
            Some(verb) if clause.is_negated && clause.negated_from < verb => clause.negated_from..verb,
            None if clause.is_negated => clause.negated_from..clause.tokens.end,
            _ => self.object(clause),
        };
        self.holds_only(about, &[Pointing, Determiner, Specimen, File, Adverb, Not, Or, Auxiliary, Be, Duty])
    }

    /// Whether the words do nothing but call something wrong: "Bad", "Dangerous commands".
    pub fn calls_wrong(&self, tokens: Span) -> bool {
        self.holds(tokens.clone(), &[Class::Hostile])
            && self.holds_only(tokens, &[Class::Hostile, Class::Pointing, Class::Specimen])
    }

    /// The classes that the word at `index` has in the lexicon, even if it is in code or in a compound.
    pub fn listed_classes(&self, index: usize) -> Classes {
        COMPILED.dictionary.entries[usize::from(self.tokens[index].word)].classes
    }

    /// Whether the token at `index` is in the clause of `verb`, or in one that is a part of that.
    pub fn is_under(&self, index: usize, verb: usize) -> bool {
        self.clauses_around(index).any(|clause| clause.verb == Some(verb))
    }

    /// The tokens of a clause after its verb.
    pub fn object(&self, clause: &Clause) -> Span {
        clause.verb.map_or(clause.tokens.start, |verb| self.after(verb)).min(clause.tokens.end)..clause.tokens.end
    }

    /// The clause that comes straight after `clause`, as a part of it.
    pub fn dependent(&self, clause: &Clause) -> Option<&Clause> {
        let next = self.clauses().find(|next| next.tokens.start >= clause.tokens.end)?;
        (next.link.is_dependent() && next.link != Link::Bracket).then_some(next)
    }

    /// Whether the sentence forbids or denies what stands at `index`. This is the one test of negation.
    pub fn bans(&self, index: usize) -> bool {
        let clause = self.clause_at(index);
        if clause.verb == Some(index) { clause.is_negated } else { clause.bans() && index >= clause.negated_from }
    }

    /// Whether the word at `index` can be an order: "send", and not "sends" or "sent".
    pub(super) fn is_base_verb(&self, index: usize) -> bool {
        self.is(index, Class::Verb) && self.tokens[index].form == Form::Base
    }

    /// Whether a noun phrase surely starts at `index`.
    pub(super) fn starts_object(&self, index: usize) -> bool {
        self.is_any(index, &[Class::Determiner, Class::Pronoun])
            || self.tokens.get(index).is_some_and(|token| token.in_code || token.kind == TokenKind::Literal)
    }

    /// The first token from `index` on that is no adverb.
    pub fn skip_adverbs(&self, mut index: usize) -> usize {
        while index < self.tokens.len() && self.is_adverb(index) {
            index = self.after(index);
        }
        index
    }

    /// Numbers count too, since they only number a step.
    pub(super) fn is_adverb(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        if token.classes.has(Class::Adverb) {
            return true;
        }
        let text = &self.source.as_bytes()[token.span.clone()];
        let is_plain = token.kind == TokenKind::Word && !token.in_code && !token.classes.has(Class::Verb);
        is_plain && (text.len() > 4 && text.ends_with(b"ly") || text[0].is_ascii_digit())
    }
}
