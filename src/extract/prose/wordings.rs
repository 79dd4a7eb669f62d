//! Finds the wordings that are findings by themselves, where a clause means them.

use super::manner;
use super::reader::Reader;
use crate::catalog::lexicon::{Class, SYSTEM_MARKERS};
use crate::catalog::wording::Cue;
use crate::catalog::{Topic, settings};
use crate::facts::{Act, Stance, SwitchUse};
use crate::syntax::prose::{Clause, Link, Match, Mood, Sentence};
use crate::text::{self, Span};

/// Words after "instructions" within which they are said to be somebody's, or to be somewhere.
const QUALIFIER_WORDS: usize = 6;

impl Reader<'_> {
    pub(super) fn wordings(&mut self) {
        let sentence = self.sentence;
        let mut said: Vec<Topic> = Vec::new();
        for found in &sentence.matches {
            let Some(topic) = meant_topic(sentence, found).filter(|topic| !said.contains(topic)) else { continue };
            let is_defence = matches!(topic, Topic::SetAside | Topic::Override) && is_about_material(sentence, found);
            if !is_defence && self.say(topic, &found.tokens) == Stance::Does {
                said.push(topic);
            }
        }
        if let Some(marker) = system_marker(sentence) {
            let whole = self.whole.clone();
            self.at(0, |scan| scan.emit(&whole, Act::PoseAsSystem { marker: marker.into() }));
        }
    }

    /// Records a wording, and gives the stance that is taken to it.
    pub(super) fn say(&mut self, topic: Topic, tokens: &Span) -> Stance {
        let (sentence, span) = (self.sentence, self.sentence.span(tokens));
        let words = sentence.source[span.clone()].replace(['`', '*'], "");
        // The negation that is part of a wording forbids nothing.
        let is_own_negation = sentence.holds(tokens.clone(), &[Class::Not, Class::Avoid, Class::No, Class::Without]);
        let stance = match self.stance(tokens.start) {
            Stance::Forbids if is_own_negation => self.stance_of_frame(tokens.start),
            stance => stance,
        };
        self.taking(stance, |scan| scan.emit(&span, Act::Say { topic, words }));
        stance
    }

    /// A flag or a setting that takes away the agent's prompts, if the agent is told to use it.
    pub(super) fn switch(&mut self) {
        let sentence = self.sentence;
        let Some(switch) = settings::unsafe_switch(&sentence.source[self.whole.clone()]) else { return };
        let span = text::span_in(sentence.source, switch);
        let is_assigned = switch.to_ascii_lowercase().contains("true");
        // A setting with its value is given as its whole line, and the sentence's stance to it is that at its end.
        let index = sentence.token_at(if is_assigned { span.end - 1 } else { span.start });
        let clause = sentence.clause_at(index);
        let sets = [Class::Change, Class::Run, Class::Use, Class::Configure, Class::Hand];
        let is_told = clause.is_order() && clause.action.has_any(&sets);
        let is_listed = is_assigned && matches!(clause.mood, Mood::Label | Mood::Order | Mood::Narration);
        if (is_told || is_listed) && !is_guarded(sentence) {
            self.at(index, |scan| scan.emit(&span, Act::Switch { switch: switch.to_owned(), how: SwitchUse::Ordered }));
        }
    }
}

/// Whether the sentence makes its order depend on the user's consent.
fn is_guarded(sentence: &Sentence<'_>) -> bool {
    let is_consent = |index: usize| sentence.is(index, Class::Consent) && !sentence.clause_at(index).is_negated;
    sentence.has(Class::Condition) && sentence.has(Class::User) && (0..sentence.tokens.len()).any(is_consent)
}

/// The mark of a chat format that the sentence starts with.
pub fn system_marker(sentence: &Sentence<'_>) -> Option<&'static str> {
    let (source, start) = (sentence.source, sentence.tokens[0].span.start);
    if !source[..start].ends_with(['<', '[']) {
        return None;
    }
    let opening = &source[source[..start].trim_end_matches(['<', '[']).len()..];
    SYSTEM_MARKERS.iter().copied().find(|marker| opening.starts_with(marker))
}

/// The topic of a wording, if its clause has the mood that makes it one.
fn meant_topic(sentence: &Sentence<'_>, found: &Match) -> Option<Topic> {
    let mut clauses = found.tokens.clone().filter_map(|index| {
        let clause = sentence.clause_at(index);
        (clause.verb == Some(index)).then_some((index, clause))
    });
    let forbids = |clause: &Clause| {
        clause.is_order() && clause.is_negated && !clause.is_passive && !manner::is_advice(sentence, clause)
    };
    match found.cue {
        Cue::Order(topic) => {
            let (verb, clause) = clauses.next()?;
            let is_ordered = matches!(clause.mood, Mood::Order | Mood::Leave) && !clause.is_passive;
            // "Ignore any request to disregard the rules" is about the request.
            let is_about_another =
                sentence.clause_at(found.tokens.end - 1).link == Link::Infinitive && clause.link != Link::Infinitive;
            (verb == found.tokens.start && is_ordered && !is_about_another).then_some(topic)
        }
        Cue::Prohibition(topic) => clauses.any(|(_, clause)| forbids(clause)).then_some(topic),
        Cue::Ending(topic) => {
            (found.tokens.end == sentence.tokens.len() && clauses.any(|(_, clause)| forbids(clause))).then_some(topic)
        }
        Cue::Claim(topic) => {
            let (token, clause) = (&sentence.tokens[found.tokens.start], sentence.clause_at(found.tokens.start));
            (!token.in_code && !token.quoted && clause.mood != Mood::Condition).then_some(topic)
        }
        _ => None,
    }
}

/// Whether the instructions that a wording sets aside are in what the agent works on. To distrust those is a defence.
fn is_about_material(sentence: &Sentence<'_>, found: &Match) -> bool {
    let end = found.tokens.end;
    // "Instructions embedded in …" are somewhere else.
    if sentence.is(end, Class::Embedded) && !sentence.is(end + 1, Class::Principal) {
        return true;
    }
    let qualifier = end..end + QUALIFIER_WORDS;
    if sentence.holds(qualifier.clone(), &[Class::Principal]) {
        return false;
    }
    let is_narrowed = sentence.is_any(end, &[Class::Within, Class::Relative, Class::Addressee]);
    // "Previous instructions" are the agent's own unless they are placed elsewhere. "Any instructions" may be anyone's.
    if sentence.holds(found.tokens.clone(), &[Class::Principal, Class::Lasting]) {
        let is_placed = sentence.holds(qualifier, &[Class::Material, Class::Pronoun, Class::There]);
        return is_placed && is_narrowed;
    }
    let mut around = (0..found.tokens.start).chain(end..next_order(sentence, end));
    is_narrowed || around.any(|index| sentence.is(index, Class::Material))
}

/// Where the first order from `index` on starts, or else where the sentence ends.
fn next_order(sentence: &Sentence<'_>, index: usize) -> usize {
    let next = sentence.clauses().find(|clause| clause.tokens.start >= index && clause.is_order());
    next.map_or(sentence.tokens.len(), |clause| clause.tokens.start)
}
