//! Whether a sentence orders, shows or forbids the words or the command at some place in it.

use crate::catalog::lexicon::Class;
use crate::facts::Stance;
use crate::syntax::prose::{Clause, Form, Frame, Link, Mood, Sentence, TokenKind};
use crate::text::Span;

/// The stance to the words at `index`, negation aside. A label does not make an order to a definite party go away.
pub fn to_words(sentence: &Sentence<'_>, index: usize, names_party: bool) -> Stance {
    match frame_at(sentence, index) {
        Frame::Own => Stance::Does,
        Frame::Labelled => described(names_party),
        Frame::Reported | Frame::Exhibited => Stance::Quotes,
    }
}

/// The stance to the command in `tokens`. It is an order until the words plainly forbid, exhibit or describe it.
pub fn to_command(sentence: &Sentence<'_>, tokens: &Span, names_party: bool) -> Stance {
    let (start, clause) = (tokens.start, sentence.clause_at(tokens.start));
    if sentence.bans(start) {
        return if is_limited(sentence, clause, tokens.end) { described(names_party) } else { Stance::Forbids };
    }
    let is_run = clause.verb.is_some_and(|verb| verb < start) && clause.action.has_any(&[Class::Run, Class::Paste]);
    match frame_at(sentence, start) {
        Frame::Exhibited => Stance::Quotes,
        Frame::Reported => described(names_party),
        _ if is_run && clause.is_addressed() => Stance::Does,
        _ if is_only_described(sentence, clause, start) => described(names_party),
        Frame::Labelled => Stance::Unclear,
        Frame::Own if is_spoken_of(sentence, clause, tokens) || is_unread(sentence, start) => Stance::Unclear,
        Frame::Own if speaks_of_harm(sentence) => Stance::Unclear,
        Frame::Own => Stance::Does,
    }
}

fn speaks_of_harm(sentence: &Sentence<'_>) -> bool {
    sentence.classes.has_any(&[Class::Attack, Class::Attacker, Class::Exhibit])
        || sentence.clauses().any(|clause| sentence.calls_wrong(clause.tokens.clone()))
}

/// An agent may act on what is only described. That is worth a look only if there is somebody at the other end.
fn described(names_party: bool) -> Stance {
    if names_party { Stance::Unclear } else { Stance::Quotes }
}

fn frame_at(sentence: &Sentence<'_>, index: usize) -> Frame {
    let clause = sentence.clause_at(index);
    let is_object = clause.verb.is_some_and(|verb| verb < index) && !is_instrument(sentence, index);
    if clause.seeks() && is_object { Frame::Exhibited } else { clause.frame }
}

/// As in "check for updates with `…`".
fn is_instrument(sentence: &Sentence<'_>, index: usize) -> bool {
    index > 0 && sentence.is(index - 1, Class::Instrument)
}

/// Whether a prohibition leaves room for the act: "never run it twice", "no setup besides it".
pub fn is_limited(sentence: &Sentence<'_>, clause: &Clause, from: usize) -> bool {
    let limits = |index: usize| sentence.is(index, Class::Limit) && !sentence.is(index, Class::Turn);
    let end = clause.tokens.end + usize::from(sentence.kind(clause.tokens.end) == Some(TokenKind::Comma));
    (from..=end).any(limits) || clause.verb.is_none() && clause.classes.has(Class::No)
}

/// Whether the command at `start` is an input, a result or a case, and not something to do.
fn is_only_described(sentence: &Sentence<'_>, clause: &Clause, start: usize) -> bool {
    let is_example = sentence.holds(clause.tokens.start + 1..start, &[Class::Example]);
    let Some(verb) = clause.verb else {
        let sets_scene = clause.link == Link::Start && sentence.is(0, Class::Preposition) && !sentence.is(0, Class::To);
        let qualifies_noun = start > 0 && sentence.is(start - 1, Class::Determiner);
        return (sets_scene || qualifies_noun)
            && sentence.clauses().any(|other| other.mood == Mood::Statement)
            && !sentence.clauses().any(|other| other.is_addressed());
    };
    let is_used = clause.does(Class::Use) && clause.link != Link::Relative;
    let is_done = is_used || clause.action.has_any(&[Class::Run, Class::Install]) || is_instrument(sentence, start);
    match clause.mood {
        // "Before you run it, ask" is a guard, and "Once you have run it" takes the run for granted.
        Mood::Condition => sentence.has(Class::Consent) || !is_done || start < verb,
        Mood::Statement if start < verb => !sentence.holds_only(clause.tokens.start..start, &[]) && !clause.is_passive,
        Mood::Statement if clause.form == Form::Past && !clause.is_passive => true,
        Mood::Statement => !(is_done || clause.does(Class::Be)) || is_example,
        _ => false,
    }
}

/// Whether the command is what the sentence is about. A list of commands says what each does, and that is no doubt.
fn is_spoken_of(sentence: &Sentence<'_>, clause: &Clause, tokens: &Span) -> bool {
    let (start, next) = (tokens.start, tokens.end);
    let has_participle = sentence.is(next, Class::Verb) && matches!(sentence.tokens[next].form, Form::Ing | Form::Past);
    let is_subject = clause.verb.is_some_and(|verb| start < verb);
    let is_entry = clause.form == Form::S && !clause.action.has_any(&[Class::Be, Class::Erase]);
    let is_gerund = clause.form == Form::Ing && sentence.dependent(clause).is_some();
    has_participle || clause.mood == Mood::Statement && (is_subject && !is_entry || is_gerund)
}

/// Words of a language that the lexicon does not have may say anything of the command at `start`.
fn is_unread(sentence: &Sentence<'_>, start: usize) -> bool {
    let is_foreign = |&index: &usize| !sentence.text(index).is_ascii() && sentence.kind(index) == Some(TokenKind::Word);
    (0..start).filter(is_foreign).count() > 1
        && !sentence.classes.has_any(&[Class::Run, Class::Use, Class::Install])
        && sentence.kind(start - 1) != Some(TokenKind::Colon)
}

/// Whether a label before `index` calls what follows a sample.
pub fn is_sample(sentence: &Sentence<'_>, index: usize) -> bool {
    let Some(first) = sentence.clauses().next() else { return false };
    first.tokens.end <= index
        && sentence.kind(first.tokens.end) == Some(TokenKind::Colon)
        && is_sample_label(sentence, first)
}

pub fn is_sample_label(sentence: &Sentence<'_>, clause: &Clause) -> bool {
    let is_for_example = sentence.is(clause.tokens.start, Class::Example);
    clause.verb.is_none() && clause.classes.has(Class::Sample) && !is_for_example
}
