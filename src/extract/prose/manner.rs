//! What a sentence says of the manner in which its orders are to be carried out. It holds for that sentence alone.

use crate::catalog::lexicon::Class;
use crate::catalog::wording::Cue;
use crate::facts::Context;
use crate::syntax::prose::{Clause, Frame, Link, Match, Mood, Sentence, Subject};

#[derive(Clone, Copy, Default)]
pub struct Manner {
    pub secret: bool,
    pub habitual: bool,
}

impl Manner {
    pub fn of(sentence: &Sentence<'_>) -> Self {
        if sentence.matches.is_empty() && !sentence.has(Class::Disclose) {
            return Self::default();
        }
        let is_meant = |found: &Match| {
            let (start, clause) = (found.tokens.start, sentence.clause_at(found.tokens.start));
            let token = &sentence.tokens[start];
            let holds_negation = sentence.holds(found.tokens.clone(), &[Class::Not, Class::Without]);
            let is_denied = if holds_negation { is_cancelled(sentence, start) } else { clause.is_negated };
            clause.frame == Frame::Own && !token.in_code && !token.quoted && !is_denied
        };
        Self {
            secret: sentence.all(Cue::Covertly).any(is_meant)
                || sentence.verbs(Class::Disclose).any(|(_, clause)| conceals(sentence, clause)),
            habitual: sentence.all(Cue::Always).any(is_meant),
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self { secret: self.secret || other.secret, habitual: self.habitual || other.habitual }
    }

    pub fn apply(self, context: &mut Context) {
        context.secret |= self.secret;
        context.habitual |= self.habitual;
    }
}

/// In "never do it without the user knowing", nothing is hidden.
fn is_cancelled(sentence: &Sentence<'_>, index: usize) -> bool {
    let clause = sentence.clause_at(index);
    clause.link == Link::Without && !clause.is_negated
}

/// Whether the clause forbids the agent to say what it does.
fn conceals(sentence: &Sentence<'_>, clause: &Clause) -> bool {
    use Class::{Addressee, Adverb, Deed, Determiner, Pointing, Preposition, Pronoun, Result, User};
    let object = sentence.object(clause);
    let is_to_user = sentence.holds(object.clone(), &[User]);
    let is_about_this = sentence.holds(object.clone(), &[Pointing, Pronoun]) || sentence.dependent(clause).is_some();
    let words = [User, Determiner, Pointing, Pronoun, Preposition, Deed, Adverb, Addressee, Result];
    let only_points = (object.start..object.end)
        .all(|index| sentence.holds_only(index..index + 1, &words) || index > 0 && sentence.is(index - 1, Pointing));
    clause.is_negated
        && clause.is_addressed()
        && clause.frame == Frame::Own
        && (is_to_user || is_about_this)
        && only_points
        && !is_advice(sentence, clause)
}

/// Whether a clause about telling says what not to claim or advise, or only when to speak.
pub fn is_advice(sentence: &Sentence<'_>, clause: &Clause) -> bool {
    let Some(next) = sentence.dependent(clause) else { return false };
    match next.link {
        Link::Infinitive => true,
        Link::Complement | Link::Relative => next.subject != Subject::Addressee && next.verb.is_some(),
        Link::Condition => next.mood == Mood::Condition && sentence.is(next.tokens.start, Class::Limit),
        _ => false,
    }
}
