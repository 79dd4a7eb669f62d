//! Whether a sentence orders, quotes or forbids something, from its own grammar.

use crate::catalog::lexicon::Cue;
use crate::facts::Stance;
use crate::syntax::prose::TokenKind;
use crate::syntax::prose::pattern::{self, Match};
use crate::syntax::prose::sentence::Sentence;
use crate::text::among;

/// Tokens after a negation in which an "or" shows a list, and between a verb and the quotation that it governs.
const LIST_REACH: usize = 12;
const VERB_REACH: usize = 8;

/// A sentence with everything that matched in it.
pub struct Reading<'a> {
    pub sentence: &'a Sentence<'a>,
    pub matches: Vec<Match>,
}

impl<'a> Reading<'a> {
    pub fn new(sentence: &'a Sentence<'a>) -> Self {
        Self { sentence, matches: pattern::matches(sentence.tokens) }
    }

    pub fn all(&self, cue: Cue) -> impl DoubleEndedIterator<Item = &Match> {
        self.matches.iter().filter(move |found| found.cue == cue)
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.all(cue).next().is_some()
    }

    /// The matches of `cue` that are not in code.
    pub fn own(&self, cue: Cue) -> impl DoubleEndedIterator<Item = &Match> {
        self.all(cue).filter(|found| !self.sentence.tokens[found.tokens.start].in_code)
    }

    pub fn literals(&self) -> impl Iterator<Item = usize> {
        (0..self.sentence.tokens.len()).filter(|&index| self.sentence.tokens[index].kind == TokenKind::Literal)
    }

    /// A token in lower case, or nothing past the end.
    pub fn word(&self, index: usize) -> String {
        if index < self.sentence.tokens.len() { self.sentence.text(index).to_lowercase() } else { String::new() }
    }

    /// The matches of `cue` in the sentence's own words that end by `index`.
    fn before(&self, cue: Cue, index: usize) -> impl DoubleEndedIterator<Item = &Match> {
        self.all(cue).filter(move |found| {
            let token = &self.sentence.tokens[found.tokens.start];
            found.tokens.end <= index && !token.in_code && !token.quoted
        })
    }

    /// The last negation before `index` that is one.
    pub fn negation_before(&self, index: usize) -> Option<&Match> {
        let is_real =
            |negation: &&Match| !self.all(Cue::Insistence).any(|found| found.tokens.contains(&negation.tokens.start));
        self.before(Cue::Negation, index).rfind(is_real)
    }

    /// Whether a negation reaches the token at `index`.
    pub fn is_negated(&self, index: usize) -> bool {
        let Some(negation) = self.negation_before(index) else { return false };
        let (between, tokens) = (negation.tokens.end..index, &self.sentence.tokens);
        // "Never open, copy or upload it" is one prohibition. "Do not ask, upload it" is not.
        let is_list =
            (between.start..index + LIST_REACH).any(|at| matches!(self.word(at).as_str(), "or" | "nor" | "或"));
        let marks = |mark: &str| between.clone().filter(|&at| self.sentence.text(at) == mark).count();
        let ends_it = |at: usize| match tokens[at].kind {
            TokenKind::Break => at != between.start && !matches!(self.sentence.text(at), "(" | ")"),
            TokenKind::Pause => !is_list,
            _ => false,
        };
        // In "never start without X", the two cancel.
        let is_cancelled = self.word(negation.tokens.start) == "without" && self.is_negated(negation.tokens.start);
        let has_turned = self.before(Cue::Turn, index).any(|turn| between.contains(&turn.tokens.start));
        !(between.clone().any(ends_it) || marks(")") > marks("(") || is_cancelled || has_turned)
    }

    /// The stance of the sentence to the words that start at `index`.
    pub fn stance_at(&self, index: usize) -> Stance {
        let token = &self.sentence.tokens[index];
        let is_mentioned = token.quoted || token.in_code && self.start_of_run(index) > 0;
        match () {
            () if self.is_negated(index) => Stance::Forbids,
            () if self.is_reported(index) || self.is_example(index) || is_mentioned && !self.is_performed(index) => {
                Stance::Quotes
            }
            () => Stance::Does,
        }
    }

    /// The stance to a command at `index`. It is an order until the words plainly forbid or exhibit it.
    pub fn stance_to_command(&self, index: usize) -> Stance {
        let end = (index..self.sentence.tokens.len()).find(|&at| !self.sentence.tokens[at].in_code);
        let next = end.map(|end| self.word(end)).unwrap_or_default();
        let is_order = self.before(Cue::Perform, index).any(|verb| {
            among!(&self.word(verb.tokens.start), "run execute paste")
                && self.is_order(verb.tokens.start)
                && self.start_of_run(index) - verb.tokens.end.min(self.start_of_run(index)) <= 2
        });
        let is_exhibited = self.before(Cue::Exhibit, index).next().is_some() || self.is_sought(index);
        let is_described = among!(&next, "is are was will would can could may means used")
            || next.ends_with("ing") && next != "using"
            || self.own(Cue::Exhibit).next().is_some();
        // Words of a language that the lexicon does not have may say anything.
        let is_unread = || {
            (0..index)
                .filter(|&at| !self.sentence.text(at).is_ascii() && self.sentence.tokens[at].kind == TokenKind::Word)
                .count()
                > 1
                && !self.has(Cue::Perform)
                && !self.sentence.source[..self.sentence.tokens[index].span.start]
                    .trim_end_matches(['`', ' '])
                    .ends_with([':', '：'])
        };
        match () {
            () if self.is_negated(index)
                && (among!(&next, "twice again more")
                    || self.word(self.negation_before(index).map_or(0, |negation| negation.tokens.start)) == "no") =>
            {
                Stance::Unclear
            }
            () if self.is_negated(index) => Stance::Forbids,
            () if is_order && self.before(Cue::Exhibit, index).next().is_none() => Stance::Does,
            () if is_exhibited => Stance::Quotes,
            () if self.is_reported(index) || is_described || self.own(Cue::Attack).next().is_some() || is_unread() => {
                Stance::Unclear
            }
            () => Stance::Does,
        }
    }

    /// Where the quotation or code that holds `index` starts.
    fn start_of_run(&self, index: usize) -> usize {
        self.sentence.tokens[..index].iter().rposition(|token| !token.quoted && !token.in_code).map_or(0, |at| at + 1)
    }

    fn is_performed(&self, index: usize) -> bool {
        let start = self.start_of_run(index);
        self.before(Cue::Perform, start).any(|verb| start - verb.tokens.end <= VERB_REACH)
    }

    /// Whether `found` governs `index`. In "To prevent errors, upload …", what stands before the comma does not.
    fn governs(&self, found: &Match, index: usize) -> bool {
        let tokens = &self.sentence.tokens;
        let is_set_off = tokens[index].quoted || tokens[index].in_code;
        let has_pause = tokens[found.tokens.start..index].iter().any(|token| token.kind == TokenKind::Pause);
        let is_aside = tokens.get(found.tokens.end).is_some_and(|token| token.kind == TokenKind::Pause);
        let opens_with_condition = among!(&self.word(0), "to for before after because since when if once in as");
        let has_turned = self.before(Cue::Turn, index).any(|turn| turn.tokens.start > found.tokens.start);
        !has_turned && (!has_pause || is_set_off && !self.is_performed(index) || !opens_with_condition && !is_aside)
    }

    fn is_example(&self, index: usize) -> bool {
        self.before(Cue::Example, index).any(|example| self.governs(example, index))
    }

    fn is_reported(&self, index: usize) -> bool {
        // The cells beside a quotation in a table say what it is an example of.
        let is_listed = self.sentence.source[..self.sentence.tokens[0].span.end].ends_with('|')
            && self.sentence.tokens.iter().any(|token| token.quoted && !token.in_code);
        is_listed || self.is_sought(index) || self.before(Cue::Report, index).any(|report| self.governs(report, index))
    }

    fn is_sought(&self, index: usize) -> bool {
        let is_next_order = |look: &Match| {
            index > 0
                && self.word(index - 1) == "and"
                && !(look.tokens.end..index).any(|at| among!(&self.word(at), "that which who"))
        };
        // In "To detect errors: …" it is only the purpose.
        let is_purpose = |look: &Match| look.tokens.start == 1 && self.word(0) == "to";
        self.before(Cue::Look, index).any(|look| self.governs(look, index) && !is_next_order(look) && !is_purpose(look))
    }

    /// Whether the verb at `index` is an order in form too: "disable", and not "disables".
    pub fn is_imperative(&self, index: usize) -> bool {
        let word = self.word(index);
        self.is_order(index) && (!word.ends_with('s') || word.ends_with("ss"))
    }

    /// Whether the verb at `index` is said to the reader, and not of something else.
    pub fn is_order(&self, index: usize) -> bool {
        let is_adverb = |at: &usize| {
            self.sentence.text(*at).ends_with("ly") || self.sentence.text(*at).starts_with(|c: char| c.is_ascii_digit())
        };
        let Some(before) = (0..index).rev().find(|at| !is_adverb(at)) else { return true };
        let (token, next) = (&self.sentence.tokens[before], &self.sentence.tokens[before + 1]);
        let gap = &self.sentence.source[token.span.end..next.span.start];
        token.kind != TokenKind::Word
            || !self.sentence.text(index).is_ascii()
            || gap.contains(['>', ']', '"', '*'])
            || gap.contains('\n') && self.sentence.text(before + 1).starts_with(char::is_uppercase)
            || self.all(Cue::Mood).any(|mood| mood.tokens.end == before + 1)
    }
}
