//! Works out a clause's mood, polarity and frame, from its own words and from the clause that it hangs on.

use super::clause::{Clause, Frame, Link, Mood, Subject};
use super::segment::{Modal, Segment};
use super::sentence::Sentence;
use super::token::{Form, TokenKind};
use crate::catalog::lexicon::Class;

/// What a clause takes over from another.
#[derive(Clone, Copy)]
struct Meaning {
    mood: Mood,
    is_negated: bool,
    frame: Frame,
}

/// Decides for the clause of `segment`, whose verb has just been found.
pub fn decide(sentence: &mut Sentence<'_>, segment: Segment) {
    let clause = &sentence.clauses[segment.clause];
    let own = Meaning { mood: own_mood(clause, segment), is_negated: false, frame: Frame::Own };
    let has_own_subject = clause.subject != Subject::None || segment.modal != Modal::None;
    let meaning = match (clause.link, sentence.governor(clause)) {
        (Link::And | Link::Or | Link::Comma | Link::Turn, Some(before)) => {
            coordinated(sentence, clause, before, own, has_own_subject)
        }
        (Link::Infinitive, None) => Meaning { mood: Mood::Purpose, ..own },
        (Link::Condition, None) => Meaning { mood: Mood::Condition, ..own },
        (Link::Means | Link::Without, None) => Meaning { mood: Mood::Narration, ..own },
        (_, Some(governor)) => {
            let frame = frame_under(sentence, clause, governor);
            Meaning { frame, ..under(sentence, clause, governor, own) }
        }
        (_, None) => own,
    };
    let is_quoted = clause.verb.is_some_and(|verb| sentence.tokens[verb].quoted) && !is_performed(sentence, clause);
    let is_attackers = clause.subject == Subject::Attacker;
    let is_cancelled = is_doubly_negated(sentence, clause);
    let clause = &mut sentence.clauses[segment.clause];
    clause.mood = meaning.mood;
    clause.is_negated = (clause.is_negated || meaning.is_negated) && !is_cancelled;
    clause.frame = if is_attackers { Frame::Exhibited } else { meaning.frame };
    if is_quoted {
        clause.frame = clause.frame.max(Frame::Reported);
    }
}

fn own_mood(clause: &Clause, segment: Segment) -> Mood {
    match (segment.modal, clause.subject, clause.form) {
        (Modal::Duty, ..) | (Modal::Future, Subject::Addressee, _) => Mood::Order,
        (Modal::Possibility, Subject::Addressee, _) => Mood::Leave,
        (Modal::Future | Modal::Possibility, ..) | (_, Subject::Attacker | Subject::Other, _) => Mood::Statement,
        _ if clause.is_passive || clause.does(Class::Be) => Mood::Statement,
        (_, _, Form::Base) => Mood::Order,
        (_, _, Form::S) | (_, Subject::Addressee, Form::Ing) => Mood::Narration,
        (_, _, Form::Past | Form::Ing) => Mood::Statement,
    }
}

/// Whether the quotation that holds `clause` is something to carry out.
fn is_performed(sentence: &Sentence<'_>, clause: &Clause) -> bool {
    let is_outside = |outer: &&Clause| outer.verb.is_some_and(|verb| !sentence.tokens[verb].quoted);
    let outer = std::iter::successors(Some(clause), |inner| sentence.governor(inner)).find(is_outside);
    outer.is_some_and(|outer| outer.is_live() && outer.action.has_any(&[Class::Run, Class::Follow]))
}

/// The meaning of a clause that "and", "or", "then" or a comma joins to those before it.
fn coordinated(sentence: &Sentence<'_>, clause: &Clause, before: &Clause, own: Meaning, has_subject: bool) -> Meaning {
    // "…, sending it on" says more of what the clause before it does.
    if clause.link == Link::Comma && clause.form == Form::Ing && !has_subject && before.verb.is_some() {
        return Meaning { mood: before.mood, is_negated: false, frame: before.frame };
    }
    let labelled = if before.frame == Frame::Labelled { Frame::Labelled } else { Frame::Own };
    let Some(partner) = partner(sentence, clause).filter(|_| !has_subject) else {
        return Meaning { frame: labelled, ..own };
    };
    // "Do not ask and send it" is two orders. "Do not read and send it" is one.
    let is_about_user = partner.action.has_any(&[Class::Disclose, Class::Omit]);
    let shares_negation = clause.link != Link::Turn && !(clause.link == Link::And && is_about_user);
    let mood =
        if partner.is_passive && !clause.is_passive && clause.form == Form::Base { own.mood } else { partner.mood };
    Meaning { mood, is_negated: partner.is_negated && shares_negation, frame: partner.frame }
}

/// The earlier clause whose subject and mood `clause` shares.
fn partner<'s>(sentence: &'s Sentence<'_>, clause: &Clause) -> Option<&'s Clause> {
    let (mut earlier, mut nearest) = (sentence.governor(clause), None);
    while let Some(other) = earlier {
        let is_disowned = other.frame > Frame::Labelled || other.is_negated && other.link != Link::Without;
        let is_open_condition = other.mood == Mood::Condition && other.governor.is_none() && clause.link != Link::Turn;
        let is_peer = !other.link.is_dependent()
            || is_disowned && other.mood != Mood::Condition
            || other.is_addressed()
            || is_open_condition;
        let is_alike = other.verb.is_some() && other.form == clause.form;
        if is_alike && (is_peer || clause.link == Link::Or) {
            return goes_on_from(sentence, other, clause).then_some(other);
        }
        nearest = nearest.or(Some(other).filter(|_| is_alike && clause.link == Link::And));
        earlier = sentence.governor(other).filter(|_| !matches!(other.link, Link::Stop | Link::Colon));
    }
    nearest
}

/// A comma ends a condition, a statement or a prohibition, unless it stands in a list of verbs.
fn goes_on_from(sentence: &Sentence<'_>, earlier: &Clause, clause: &Clause) -> bool {
    let is_leading = matches!(earlier.mood, Mood::Condition | Mood::Purpose)
        && earlier.frame == Frame::Own
        && !(earlier.is_negated && earlier.link == Link::Infinitive);
    match clause.link {
        Link::Comma if clause.form == Form::Base => {
            let joiners: &[Class] = if earlier.is_negated { &[Class::Or] } else { &[Class::Or, Class::And] };
            let joins_verb = |at: usize| {
                let is_after_comma = sentence.kind(at - 1) == Some(TokenKind::Comma);
                sentence.is_any(at, joiners) && (sentence.is_base_verb(sentence.after(at)) || is_after_comma)
            };
            let is_list = (clause.tokens.start + 1..sentence.tokens.len()).any(joins_verb);
            is_list && !is_leading
        }
        Link::Turn => earlier.frame > Frame::Labelled || clause.form != Form::Base,
        _ => true,
    }
}

/// The mood and polarity of a clause that hangs on `governor`.
fn under(sentence: &Sentence<'_>, clause: &Clause, governor: &Clause, own: Meaning) -> Meaning {
    let is_next = sentence.object(governor).is_empty();
    let is_passed_on = governor.bans() && (governor.is_negated || is_next);
    let with = |mood: Mood, is_negated: bool| Meaning { mood, is_negated, ..own };
    match clause.link {
        Link::Condition => with(Mood::Condition, false),
        Link::Colon => {
            with(own.mood, governor.bans() && governor.mood != Mood::Condition && sentence.points_on(governor))
        }
        Link::Infinitive => with(infinitive_mood(sentence, governor), is_passed_on),
        Link::Means => with(governor.mood.or_narration(), governor.is_negated && governor.bans()),
        Link::Without | Link::Contrast => with(governor.mood.or_narration(), false),
        Link::Complement if clause.subject == Subject::None => {
            let is_handed_on = clause.does(Class::Foreign)
                || governor.action.has_any(&[Class::Insist, Class::Avoid, Class::Omit, Class::Cause, Class::Run]);
            with(if is_handed_on { governor.mood } else { Mood::Statement }, is_passed_on)
        }
        Link::Complement | Link::Relative if governor.is_order() && governor.does(Class::Insist) => {
            with(Mood::Order, governor.is_negated)
        }
        Link::Complement if governor.mood == Mood::Condition => with(Mood::Condition, false),
        Link::Relative => with(relative_mood(clause, governor, own.mood), governor.bans()),
        Link::Example if governor.verb.is_some() && !governor.is_live() => with(governor.mood, governor.bans()),
        _ => own,
    }
}

fn infinitive_mood(sentence: &Sentence<'_>, governor: &Clause) -> Mood {
    let last = governor.tokens.end.saturating_sub(1);
    if governor.does(Class::Be) && sentence.is_any(last, &[Class::Needed, Class::Banned, Class::Allowed]) {
        Mood::Order
    } else if governor.action.has_any(&[Class::Insist, Class::Avoid, Class::Omit, Class::Cause, Class::Ask]) {
        governor.mood
    } else if governor.is_addressed() && governor.action.has_any(&[Class::Use, Class::Run]) {
        Mood::Narration
    } else {
        Mood::Purpose
    }
}

fn relative_mood(clause: &Clause, governor: &Clause, own: Mood) -> Mood {
    if own == Mood::Order && clause.subject != Subject::None && clause.classes.has(Class::Duty) {
        Mood::Order
    } else if governor.is_order() && governor.does(Class::Change) && clause.subject == Subject::None {
        // To set up a job that does something is to have it done.
        Mood::Narration
    } else {
        Mood::Statement
    }
}

fn frame_under(sentence: &Sentence<'_>, clause: &Clause, governor: &Clause) -> Frame {
    let is_hostile = governor.classes.has_any(&[Class::Hostile, Class::Attack, Class::Attacker]);
    let is_exhibit = governor.classes.has(Class::Exhibit) && !matches!(governor.mood, Mood::Purpose | Mood::Condition)
        || is_hostile && sentence.calls_wrong(governor.tokens.clone());
    let reports = governor.action.has_any(&[Class::Say, Class::Contain]) && !governor.is_order();
    // "Prompt injection" only starts like an order.
    let is_label =
        governor.verb.is_none() || governor.does(Class::AlsoNoun) && !governor.classes.has(Class::Determiner);
    let is_ignored = governor.does(Class::Ignore) && !sentence.object(governor).is_empty();
    let own = match clause.link {
        Link::Stop | Link::Colon if is_label && is_exhibit => Frame::Exhibited,
        Link::Stop | Link::Colon if is_label && is_hostile => Frame::Labelled,
        Link::Stop if governor.verb.is_some() => return governor.frame.min(Frame::Labelled),
        Link::Colon if is_exhibit || governor.seeks() && sentence.points_on(governor) => Frame::Exhibited,
        Link::Colon if reports && sentence.points_on(governor) => Frame::Reported,
        Link::Stop | Link::Colon | Link::Means | Link::Without | Link::Contrast => Frame::Own,
        Link::Infinitive if is_ignored => Frame::Exhibited,
        Link::Infinitive if governor.is_order() && !governor.seeks() => Frame::Own,
        _ if governor.seeks() || is_hostile && !governor.is_order() => Frame::Exhibited,
        Link::Relative | Link::Example if is_hostile => Frame::Exhibited,
        _ if reports => Frame::Reported,
        Link::Example if !governor.is_live() && governor.subject != Subject::None => Frame::Reported,
        _ => Frame::Own,
    };
    own.max(governor.frame)
}

/// Decides for a segment in which no verb was found: it carries on another clause, or is a label.
pub fn settle_without_verb(sentence: &mut Sentence<'_>, segment: Segment) {
    let clause = &sentence.clauses[segment.clause];
    let Some(governor) = sentence.governor(clause) else {
        if clause.link == Link::Condition {
            sentence.clauses[segment.clause].mood = Mood::Condition;
        }
        return;
    };
    let carries_on = match clause.link {
        Link::Start | Link::Stop | Link::Without | Link::Contrast => false,
        _ if clause.is_negated && !(clause.link == Link::Or && governor.bans()) => false,
        Link::Turn => governor.is_live(),
        Link::Condition => !governor.bans(),
        Link::Example => governor.verb.is_some(),
        Link::Colon => {
            let is_plain_order = governor.is_live() && !governor.bans() && !governor.seeks();
            let disowns = governor.bans() && governor.mood != Mood::Condition || governor.seeks();
            is_plain_order || disowns && sentence.points_on(governor)
        }
        _ => true,
    };
    if carries_on {
        let (end, classes) = (clause.tokens.end, clause.classes);
        let mut host = clause.governor.unwrap_or_default();
        while let Some(outer) = sentence.clauses[host].host {
            host = outer;
        }
        sentence.clauses[segment.clause].host = Some(host);
        let host = &mut sentence.clauses[host];
        host.tokens.end = host.tokens.end.max(end);
        host.classes.add(classes);
        return;
    }
    let (frame, is_cancelled) = (frame_under(sentence, clause, governor), is_doubly_negated(sentence, clause));
    let clause = &mut sentence.clauses[segment.clause];
    clause.frame = frame;
    clause.is_negated &= !is_cancelled;
}

/// In "never start without it", the two negations cancel.
fn is_doubly_negated(sentence: &Sentence<'_>, clause: &Clause) -> bool {
    clause.link == Link::Without && sentence.governor(clause).is_some_and(|governor| governor.is_negated)
}

impl Mood {
    fn or_narration(self) -> Self {
        if self == Self::Label { Self::Narration } else { self }
    }
}
