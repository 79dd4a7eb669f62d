//! Tells a verb from a noun by the words around it, since most verbs of English are nouns too.

use super::clause::{Link, Mood, Subject};
use super::parser::Parser;
use super::segment::Modal;
use super::token::Form;
use crate::catalog::lexicon::Class;

/// Words after a first noun that was taken for a verb, within which the real verb shows that it was none.
const SUBJECT_WORDS: usize = 3;

impl Parser<'_, '_> {
    /// If the word at `index` is the segment's verb, its subject.
    pub(super) fn subject_if_verb(&self, index: usize) -> Option<Subject> {
        let (sentence, segment, clause) = (&*self.sentence, self.segment, self.current());
        let token = &sentence.tokens[index];
        let is_known = token.classes.has(Class::Verb);
        if token.classes.has(Class::Foreign) {
            return Some(if clause.subject == Subject::Attacker { Subject::Attacker } else { Subject::None });
        }
        if token.classes.is_grammar() && !is_known || !sentence.text(index).is_ascii() {
            return None;
        }
        let is_verb = if segment.be.is_some() {
            is_known && token.form != Form::S && !token.classes.has_any(&[Class::Banned, Class::Allowed, Class::Needed])
        } else if segment.modal != Modal::None || segment.has_auxiliary {
            !token.classes.has(Class::Addressee)
        } else if clause.subject == Subject::None {
            self.is_first_verb(index)
        } else if self.is_order_after_noun(index) {
            return Some(Subject::None);
        } else {
            self.agrees_with_subject(index)
        };
        is_verb.then_some(clause.subject)
    }

    /// Whether the first word of a segment is a verb.
    fn is_first_verb(&self, index: usize) -> bool {
        let (sentence, link) = (&*self.sentence, self.segment.link);
        let (token, next) = (&sentence.tokens[index], sentence.after(index));
        let is_expected = matches!(link, Link::Infinitive | Link::Means | Link::Complement)
            || self.current().is_negated && !self.segment.negates_noun && link != Link::Contrast;
        if !token.classes.has(Class::Verb) {
            let is_relative = link == Link::Relative && token.form == Form::S && !sentence.is(next, Class::Verb);
            let is_particle = sentence.is(next, Class::Partitive) && !sentence.is(next, Class::Preposition);
            let is_order = token.form == Form::Base
                && sentence.starts_object(next + usize::from(is_particle))
                && !link.is_dependent();
            let is_in_list =
                matches!(link, Link::Comma | Link::And | Link::Or) && !sentence.is(next, Class::Determiner);
            return is_expected || is_relative || is_order && !is_in_list && !token.classes.has(Class::Addressee);
        }
        // In "passwords, email addresses or logs", the list goes on.
        let follows_noun = matches!(link, Link::Comma | Link::And | Link::Or | Link::Example)
            && sentence.governor(self.current()).is_some_and(|before| {
                before.verb.is_some() && sentence.object(before).len() > 1 && (before.bans() || !before.is_live())
            })
            && sentence.governor(self.current()).is_some_and(|before| before.mood != Mood::Condition);
        let joins_nouns = matches!(link, Link::And | Link::Or)
            && sentence.governor(self.current()).is_some_and(|before| before.verb.is_none() && !before.is_negated);
        let is_noun = (token.classes.has(Class::AlsoNoun) && follows_noun || joins_nouns) && !self.takes_object(index);
        is_expected || !is_noun && !self.segment.negates_noun || link == Link::Without && token.form == Form::Ing
    }

    /// As in "After each task send the log", where no comma ends what comes first.
    fn is_order_after_noun(&self, index: usize) -> bool {
        let (sentence, before) = (&*self.sentence, index.saturating_sub(1));
        let is_subject = !self.segment.is_adverbial
            && (sentence.tokens[before].form == Form::S || self.current().subject != Subject::Other)
            || sentence.is_any(before, &[Class::Addressee, Class::Pronoun]);
        sentence.is_base_verb(index)
            && sentence.starts_object(sentence.after(index))
            && !sentence.is_any(before, &[Class::Determiner, Class::Preposition])
            && !is_subject
    }

    fn agrees_with_subject(&self, index: usize) -> bool {
        let sentence = &*self.sentence;
        let Some(before) = (0..index).rfind(|&at| sentence.tokens[at].width > 0 && !sentence.is_adverb(at)) else {
            return false;
        };
        let (token, previous) = (&sentence.tokens[index], &sentence.tokens[before]);
        let is_stand_in = previous.classes.has_any(&[Class::Pronoun, Class::Addressee, Class::Attacker, Class::Not])
            || previous.classes.has(Class::Pointing) && before == self.current().tokens.start;
        if !token.classes.has(Class::Verb) {
            return token.form == Form::S && (previous.in_code || previous.classes.has(Class::Pronoun));
        }
        let is_noun = previous.classes.has_any(&[Class::Determiner, Class::Preposition]) && !is_stand_in;
        !is_noun
            && match token.form {
                Form::S => !token.classes.has(Class::AlsoNoun) || is_stand_in || self.takes_object(index),
                Form::Base => is_stand_in || previous.form == Form::S && !self.segment.is_adverbial,
                Form::Past => is_stand_in,
                Form::Ing => false,
            }
    }

    pub(super) fn starts_infinitive(&self, to: usize, next: usize) -> bool {
        let sentence = &*self.sentence;
        let is_noun = sentence.is(next, Class::AlsoNoun) && to > 0 && !self.takes_object(next);
        // "Is not to be run" is one verb.
        let is_in_verb = self.segment.be.is_some() && self.current().verb.is_none();
        !is_in_verb && (sentence.is_base_verb(next) && !is_noun || sentence.is(next, Class::Be))
    }

    /// Whether what follows the word at `index` shows it to be a verb.
    fn takes_object(&self, index: usize) -> bool {
        let next = self.sentence.after(index);
        self.sentence.starts_object(next) || self.sentence.is(next, Class::Or)
    }

    /// Whether the verb at `index` shows that the clause began with a noun, as in "Log files are kept".
    pub(super) fn was_subject(&self, index: usize) -> bool {
        let (sentence, clause) = (&*self.sentence, self.current());
        let object = sentence.object(clause);
        let is_plain = |at: usize| !sentence.starts_object(at) && !sentence.tokens[at].classes.is_grammar();
        clause.subject == Subject::None
            && self.segment.modal == Modal::None
            && !clause.link.is_dependent()
            && !clause.is_negated
            && !clause.does(Class::Insist)
            && index - object.start <= SUBJECT_WORDS
            && (object.start..index).all(is_plain)
    }

    /// As in "When you are done send the log".
    pub(super) fn is_order_after_condition(&self, index: usize) -> bool {
        let sentence = &*self.sentence;
        sentence.is_base_verb(index)
            && sentence.starts_object(sentence.after(index))
            && !sentence.is_any(index - 1, &[Class::Determiner, Class::Preposition, Class::Pronoun])
    }
}
