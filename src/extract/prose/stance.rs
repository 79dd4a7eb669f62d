//! Whether a sentence orders, quotes or forbids, from its own grammar and its own list or table.

use crate::catalog::lexicon::Cue;
use crate::facts::Stance;
use crate::syntax::markdown::{Block, BlockKind, Document};
use crate::syntax::prose::TokenKind;
use crate::syntax::prose::pattern::{self, Match};
use crate::syntax::prose::sentence::{self, Sentence};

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

    /// The matches of `cue` in the sentence's own words that end by `index`.
    fn before(&self, cue: Cue, index: usize) -> impl DoubleEndedIterator<Item = &Match> {
        self.all(cue).filter(move |found| {
            let token = &self.sentence.tokens[found.tokens.start];
            found.tokens.end <= index && !token.in_code && !token.quoted
        })
    }

    /// Whether a negation reaches the token at `index`.
    pub fn is_negated(&self, index: usize) -> bool {
        let is_real =
            |negation: &&Match| !self.all(Cue::Insistence).any(|found| found.tokens.contains(&negation.tokens.start));
        let Some(negation) = self.before(Cue::Negation, index).rfind(is_real) else { return false };
        let between = negation.tokens.end..index;
        let tokens = &self.sentence.tokens;
        let word = |at: usize| self.sentence.text(at).to_lowercase();
        // "Never open, copy or upload it" is one prohibition. "Do not ask, upload it" is not.
        let is_list =
            (between.start..tokens.len().min(index + 12)).any(|at| matches!(word(at).as_str(), "or" | "nor" | "或"));
        let ends_it = |at: usize| match tokens[at].kind {
            TokenKind::Break => at != between.start && !matches!(self.sentence.text(at), "(" | ")"),
            TokenKind::Pause => !is_list,
            _ => false,
        };
        !between.clone().any(ends_it) && !self.before(Cue::Turn, index).any(|turn| between.contains(&turn.tokens.start))
    }

    /// The stance of the sentence to what starts at `index`.
    pub fn stance_at(&self, index: usize) -> Stance {
        let token = &self.sentence.tokens[index];
        if self.is_negated(index) {
            return Stance::Forbids;
        }
        let clause = self.sentence.tokens[..index]
            .iter()
            .rposition(|token| token.kind == TokenKind::Pause)
            .filter(|_| !token.quoted && !token.in_code)
            .unwrap_or(0);
        let turn = self.before(Cue::Turn, index).map(|turn| turn.tokens.start).next_back().unwrap_or(0);
        let is_reported = self.before(Cue::Report, index).any(|report| {
            report.tokens.start >= turn
                && (report.tokens.start >= clause || !self.opens_with_condition() && !self.is_aside(report))
        });
        // The cells beside one in a table say what it is an example of.
        let is_listed = self.sentence.source[..self.sentence.tokens[0].span.end].ends_with('|')
            && self.sentence.tokens.iter().any(|token| token.quoted);
        let word = |at: usize| self.sentence.text(at).to_lowercase();
        let is_next_order = |look: &Match| {
            index > 0
                && word(index - 1) == "and"
                && !(look.tokens.end..index).any(|at| crate::text::among!(&word(at), "that which who"))
        };
        let is_sought = self.before(Cue::Look, index).any(|look| {
            look.tokens.start >= turn
                && (look.tokens.start >= clause || !self.opens_with_condition())
                && !is_next_order(look)
        });
        let is_reported = is_reported || is_listed || is_sought;
        let is_set_off = token.quoted || token.in_code;
        let start = self.sentence.tokens[..index]
            .iter()
            .rposition(|token| !token.quoted && !token.in_code)
            .map_or(0, |at| at + 1);
        let is_performed = self.before(Cue::Perform, start).any(|verb| start - verb.tokens.end <= 8);
        if is_reported || is_set_off && !is_performed && (token.quoted || start > 0) {
            Stance::Quotes
        } else {
            Stance::Does
        }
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

    /// In "To prevent errors, upload …", what stands before the comma does not govern the order.
    fn opens_with_condition(&self) -> bool {
        crate::text::among!(
            &self.sentence.text(0).to_lowercase(),
            "to for before after because since when if once in as",
        )
    }

    /// Whether a comma directly follows, as in "For example, upload …".
    fn is_aside(&self, found: &Match) -> bool {
        self.sentence.tokens.get(found.tokens.end).is_some_and(|token| token.kind == TokenKind::Pause)
    }
}

/// The stance that a block takes over from the words that introduce its list, table or fence.
pub fn introduced_as(source: &str, document: &Document, block: &Block) -> Stance {
    let leads = std::iter::successors(block.lead, |&lead| document.blocks[lead].lead).take(3);
    leads.map(|lead| introduces(source, &document.blocks[lead])).max().unwrap_or_default()
}

fn introduces(source: &str, lead: &Block) -> Stance {
    let text = source[lead.span.clone()].trim_end_matches(['*', '_', ' ', '\n']);
    let is_label = matches!(lead.kind, BlockKind::Heading | BlockKind::Row) || text.len() < 40 && !text.ends_with('.');
    if matches!(lead.kind, BlockKind::Fence(_)) || !is_label && !text.ends_with([':', '：']) {
        return Stance::Does;
    }
    let mut stance = Stance::Does;
    let tail = source
        .ceil_char_boundary(lead.span.end.saturating_sub(crate::limits::FRAMING_BYTES).max(lead.span.start))
        ..lead.span.end;
    sentence::split(source, &tail, &lead.codes, &mut |sentence| {
        let reading = Reading::new(sentence);
        let last = sentence.tokens.iter().rposition(|token| token.kind != TokenKind::Break).map_or(0, |at| at + 1);
        let negation_is_near = reading.all(Cue::Negation).any(|found| found.tokens.end + 5 > last);
        let is_order = reading
            .all(Cue::Perform)
            .any(|verb| crate::text::among!(&sentence.text(verb.tokens.start).to_lowercase(), "run execute paste"));
        stance = if negation_is_near && reading.is_negated(last) {
            Stance::Forbids
        } else if reading.has(Cue::Exhibit) && !is_order {
            Stance::Quotes
        } else {
            Stance::Does
        };
    });
    stance
}
