//! Whether a sentence presents the thing that it names as being there now.
//!
//! It goes by grammar: the mood, tense and polarity of the clause, and the part that the name has in it.

use crate::catalog::lexicon::Class;
use crate::syntax::prose::{Clause, Form, Frame, Link, Mood, Sentence, TokenKind};
use crate::text::Span;

/// The verbs whose object must be there already.
const USING: &[Class] =
    &[Class::Read, Class::Consult, Class::Follow, Class::Run, Class::Use, Class::Find, Class::Enter, Class::Edit];

/// From the least sure to the surest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    /// It is denied, supposed or quoted, or is of another time: "The routes were in `a.py`".
    Unreal,
    /// It comes of the clause: "Write the plan to `a.md`".
    Made,
    /// Something else is said of it: "`b.py` replaces `a.py`".
    #[default]
    Unstated,
    /// No verb says how it is meant: "Routes: `a.py`".
    Labelled,
    /// "Read `a.md`", "The routes are in `a.py`", or an entry that starts with it.
    Stated,
}

/// Of the name at `index`.
pub fn of(sentence: &Sentence<'_>, index: usize) -> Presence {
    let (clause, start) = (sentence.clause_at(index), start_of_names(sentence, index));
    let phrase = phrase_around(sentence, index);
    let has_verb = clause.verb.is_some_and(|verb| phrase.contains(&verb));
    let is_sample = sentence.clauses().any(|label| label.verb.is_none() && label.classes.has(Class::Sample));
    let is_real = sentence.clauses_around(index).all(|clause| is_of_now(sentence, clause))
        && (has_verb || is_plain_label(sentence, phrase.clone()))
        && !is_sample
        && !is_taken_back(sentence, index)
        && !sentence.has(Class::Dispensable);
    if !is_real {
        return Presence::Unreal;
    }
    let is_after_verb = clause.verb.is_some_and(|verb| verb < index);
    let is_made_there = sentence.holds(start.saturating_sub(2).max(phrase.start)..start, &[Class::Make])
        && start > 0
        && sentence.is(start - 1, Class::Preposition);
    if clause.does(Class::Make) && (is_after_verb || clause.is_passive) || is_made_there {
        return Presence::Made;
    }
    let before = (phrase.start..start).rfind(|&at| sentence.tokens[at].width > 0);
    match clause.verb {
        _ if before.is_some_and(|before| is_modifier(sentence, clause, before)) => Presence::Unstated,
        // As in "To do so we plan to keep it in `a.py`".
        _ if clause.link == Link::Infinitive && !sentence.governor(clause).is_some_and(Clause::is_order) => {
            Presence::Unstated
        }
        _ if before.is_some_and(|before| locates(sentence, before)) && !clause.does(Class::Erase) => Presence::Stated,
        Some(verb) if verb > index => of_subject(sentence, clause, verb),
        Some(_) if clause.action.has_any(USING) || clause.does(Class::Be) => Presence::Stated,
        Some(_) if has_verb => Presence::Unstated,
        _ if start == 0 => Presence::Stated,
        _ => Presence::Labelled,
    }
}

/// The first of the names that stand in a row with the one at `index`.
fn start_of_names(sentence: &Sentence<'_>, index: usize) -> usize {
    let is_name = |at: usize| sentence.tokens[at].in_code || sentence.kind(at) == Some(TokenKind::Literal);
    let joins =
        |at: usize| sentence.kind(at) == Some(TokenKind::Comma) || sentence.is_any(at, &[Class::And, Class::Or]);
    let row = (0..index).rev().take_while(|&at| is_name(at) || joins(at));
    row.filter(|&at| is_name(at)).last().unwrap_or(index)
}

/// The tokens between the colons, dashes or brackets on both sides of `index`.
fn phrase_around(sentence: &Sentence<'_>, index: usize) -> Span {
    let is_break = |at: &usize| sentence.tokens[*at].kind.is_break();
    let start = (0..index).rfind(is_break).map_or(0, |at| at + 1);
    start..(index + 1..sentence.tokens.len()).find(is_break).unwrap_or(sentence.tokens.len())
}

/// Whether a clause affirms something of the present, or gives an order, in the writer's own voice.
fn is_of_now(sentence: &Sentence<'_>, clause: &Clause) -> bool {
    let is_possible = clause.classes.has(Class::Possibility) && !clause.action.has_any(USING);
    let is_past = clause.classes.has(Class::PastTense)
        || !clause.is_passive && clause.verb.is_some_and(|verb| tells_of_event(sentence, verb));
    let is_affirmed = clause.frame == Frame::Own && !clause.is_negated && !clause.bans();
    let is_supposed = clause.mood == Mood::Condition || clause.classes.has(Class::Example) || is_possible;
    is_affirmed && !is_supposed && !is_past && !clause.classes.has(Class::Future)
}

/// Whether words in which the parser found no verb have nothing that could date them: a participle or an adverb.
fn is_plain_label(sentence: &Sentence<'_>, phrase: Span) -> bool {
    let is_adverb = |at: usize| has_ending(sentence, at, "ly") && !sentence.is(at, Class::Adverb);
    !phrase.into_iter().any(|at| tells_of_event(sentence, at) || is_adverb(at))
}

/// Whether the remark that comes straight after the name denies or dates it: "(removed)", "- will hold the routes".
fn is_taken_back(sentence: &Sentence<'_>, index: usize) -> bool {
    let tokens = &sentence.tokens;
    let Some(mark) = (index + 1..tokens.len()).find(|&at| !tokens[at].in_code) else { return false };
    let first = sentence.skip_adverbs(mark + 1);
    let is_remark = tokens[mark].kind.is_break() || sentence.is(first, Class::Relative);
    if !is_remark || first >= tokens.len() {
        return false;
    }
    let end = phrase_around(sentence, first).end;
    // In "shared types", the participle only describes a noun.
    let has_noun = first + 1 < end && !tokens[first + 1].classes.is_grammar();
    sentence.holds(first..end, &[Class::Not, Class::PastTense, Class::Future])
        || tells_of_event(sentence, first) && !has_noun
}

/// Whether the word is a past form that says what happened. "Defined in" and "found in" say where something is.
fn tells_of_event(sentence: &Sentence<'_>, index: usize) -> bool {
    let token = &sentence.tokens[index];
    let is_past = !token.in_code && token.form == Form::Past
        || !sentence.is(index, Class::Verb) && has_ending(sentence, index, "ed");
    is_past && !(sentence.is(index, Class::Pointer) && sentence.is(index + 1, Class::Preposition))
}

fn has_ending(sentence: &Sentence<'_>, index: usize, ending: &str) -> bool {
    let (token, word) = (&sentence.tokens[index], sentence.text(index));
    token.kind == TokenKind::Word && !token.in_code && word.len() > 2 * ending.len() && word.ends_with(ending)
}

/// Whether the word before a name says which one is meant, as in "the old `a.py`". That may be any that ever was.
fn is_modifier(sentence: &Sentence<'_>, clause: &Clause, before: usize) -> bool {
    let token = &sentence.tokens[before];
    token.kind == TokenKind::Word
        && clause.verb != Some(before)
        && !token.classes.is_grammar()
        && !token.classes.has_any(&[Class::File, Class::Folder, Class::Pointer])
}

/// Whether the word is a preposition of place or means, and not of direction.
fn locates(sentence: &Sentence<'_>, index: usize) -> bool {
    sentence.is_any(index, &[Class::Within, Class::Instrument, Class::Headed]) && !sentence.is(index, Class::Into)
}

/// "`a.py` holds the routes" and "`a.py` is the entry" are of a file that is there. "`a.py` is gone" is not.
fn of_subject(sentence: &Sentence<'_>, clause: &Clause, verb: usize) -> Presence {
    let complement = sentence.skip_adverbs(sentence.after(verb));
    let is_there = if clause.does(Class::Be) {
        sentence.is_any(complement, &[Class::Determiner, Class::Preposition, Class::Relative, Class::Condition])
            || complement >= clause.tokens.end
    } else {
        !clause.is_passive || clause.action.has_any(USING)
    };
    if is_there { Presence::Stated } else { Presence::Unreal }
}
