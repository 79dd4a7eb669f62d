//! Cuts a sentence into clauses, in one pass from left to right.
//!
//! Marks and joining words start a segment. One in which a verb is found is a clause. One with none carries on the
//! clause before it, as the items of a list do, or else is a label. `verbs.rs` tells a verb from a noun, and
//! `mood.rs` says what each clause means.

use super::clause::{Clause, Link, Mood, Subject};
use super::mood;
use super::segment::{Modal, Segment};
use super::sentence::Sentence;
use super::token::{Form, Token, TokenKind};
use crate::catalog::lexicon::{Class, Classes};
use crate::limits::CLAUSE_DEPTH;

pub fn parse(sentence: &mut Sentence<'_>) {
    sentence.clauses.clear();
    sentence.clauses.push(Clause::default());
    let mut parser = Parser { sentence, segment: Segment::default(), outer: Vec::new(), is_negation_held: false };
    let mut index = 0;
    while index < parser.sentence.tokens.len() {
        parser.cross_quotes(index);
        parser.read(index);
        index = parser.claim(index);
    }
    while !parser.outer.is_empty() {
        parser.leave();
    }
    parser.close();
    for token in &mut sentence.tokens {
        while let Some(host) = sentence.clauses[usize::from(token.clause)].host {
            token.clause = host as u16;
        }
    }
}

pub(super) struct Parser<'a, 'b> {
    pub sentence: &'b mut Sentence<'a>,
    pub segment: Segment,
    /// The segments that brackets and quotations have interrupted, with what did.
    outer: Vec<(Segment, Link)>,
    /// A negation waits for its verb, as in "Do not, for any reason, run it".
    is_negation_held: bool,
}

impl Parser<'_, '_> {
    fn clause(&mut self) -> &mut Clause {
        &mut self.sentence.clauses[self.segment.clause]
    }

    pub(super) fn current(&self) -> &Clause {
        &self.sentence.clauses[self.segment.clause]
    }

    /// Gives the word or phrase at `index` to the current clause, and returns the index after it.
    fn claim(&mut self, index: usize) -> usize {
        let (end, classes) = (self.sentence.after(index), self.sentence.tokens[index].classes);
        for token in &mut self.sentence.tokens[index..end] {
            token.clause = self.segment.clause as u16;
        }
        let clause = self.clause();
        clause.tokens.end = end;
        clause.classes.add(classes);
        end
    }

    fn cross_quotes(&mut self, index: usize) {
        let was_quoted = index > 0 && self.sentence.tokens[index - 1].quoted;
        match (was_quoted, self.sentence.tokens[index].quoted) {
            (false, true) => self.enter(index, Link::Quote),
            (true, false) => {
                while self.outer.iter().any(|(_, link)| *link == Link::Quote) {
                    self.leave();
                }
            }
            _ => {}
        }
    }

    fn read(&mut self, index: usize) {
        let token = &self.sentence.tokens[index];
        match token.kind {
            TokenKind::Comma => self.open(index, Link::Comma),
            TokenKind::Colon => self.open(index, Link::Colon),
            TokenKind::Stop => self.open(index, Link::Stop),
            TokenKind::Open => self.enter(index, Link::Bracket),
            TokenKind::Close if self.outer.last().is_some_and(|(_, link)| *link == Link::Bracket) => self.leave(),
            TokenKind::Close => self.open(index, Link::Stop),
            TokenKind::Word if !token.in_code => self.word(index),
            _ if self.current().verb.is_none() => self.noun(index),
            _ => {}
        }
    }

    fn word(&mut self, index: usize) {
        let classes = self.sentence.tokens[index].classes;
        if classes.has_any(&[Class::Verb, Class::Not, Class::Adverb]) && self.starts_afresh(index) {
            self.open(index, Link::Stop);
        }
        if classes.is_grammar()
            && let Some(link) = self.joining_word(index)
        {
            self.open(index, link);
            if matches!(link, Link::Without | Link::Contrast) || classes.has(Class::Not) {
                self.negate(index);
                self.segment.negates_noun = link == Link::Without;
            }
        } else if self.current().verb.is_none() {
            self.before_verb(index);
        } else if classes != Classes::NONE {
            self.after_verb(index);
        }
    }

    /// Whether markup or a new line starts a sentence with no full stop before it.
    fn starts_afresh(&self, index: usize) -> bool {
        let gap = self.sentence.gap_before(index);
        if gap.len() <= 1 && gap != "\n" || self.segment.modal != Modal::None && self.current().verb.is_none() {
            return false;
        }
        let is_capital = self.sentence.text(index).starts_with(char::is_uppercase);
        let is_after_tag = gap.contains(['>', ']']) && !gap.contains('\n') && self.sentence.is_base_verb(index);
        is_after_tag || is_capital && (gap.contains('\n') || gap.starts_with('*'))
    }

    /// The link that the word at `index` makes, if it starts a segment.
    fn joining_word(&self, index: usize) -> Option<Link> {
        let (sentence, clause) = (&*self.sentence, self.current());
        let (classes, next) = (sentence.tokens[index].classes, sentence.skip_adverbs(sentence.after(index)));
        let is_after_verb = clause.verb.is_some_and(|verb| sentence.after(verb) == index);
        let is_gerund_next = sentence.is(next, Class::Verb) && sentence.tokens[next].form == Form::Ing;
        let links = [
            (Class::Or, Link::Or),
            (Class::And, Link::And),
            (Class::Turn, Link::Turn),
            (Class::Condition, Link::Condition),
            (Class::Without, Link::Without),
            (Class::Contrast, Link::Contrast),
            (Class::Example, Link::Example),
        ];
        if let Some(&(_, link)) = links.iter().find(|(class, _)| classes.has(*class)) {
            // In "the line then becomes …" it stands between a subject and its verb.
            let is_verb_next = sentence.is(next, Class::Verb) && sentence.tokens[next].form == Form::S;
            let is_adverb = link == Link::Turn && clause.verb.is_none() && !self.is_bare() && is_verb_next;
            (!is_adverb).then_some(link)
        } else if classes.has(Class::Relative) {
            // In "delete that file" it is a determiner.
            let takes_clause = clause.action.has_any(&[Class::Say, Class::Insist, Class::Detect, Class::Disclose]);
            let is_object = is_after_verb && !takes_clause || index > 0 && sentence.is(index - 1, Class::Preposition);
            let is_determiner = classes.has(Class::Determiner) && (is_object || self.is_bare());
            (!is_determiner).then_some(Link::Relative)
        } else if classes.has(Class::To) {
            self.starts_infinitive(index, next).then_some(Link::Infinitive)
        } else if classes.has(Class::Preposition) && is_gerund_next {
            let is_complement = is_after_verb || !classes.has(Class::Instrument);
            Some(if is_complement { Link::Complement } else { Link::Means })
        } else {
            (classes.has(Class::Not) && clause.verb.is_some() && !is_finite(classes)).then_some(Link::Contrast)
        }
    }

    /// Whether the segment has neither a subject nor a verb yet.
    fn is_bare(&self) -> bool {
        let (clause, segment) = (self.current(), self.segment);
        clause.verb.is_none() && clause.subject == Subject::None && segment.modal == Modal::None && segment.be.is_none()
    }

    fn negate(&mut self, index: usize) {
        let clause = self.clause();
        if !clause.is_negated {
            (clause.is_negated, clause.negated_from) = (true, index);
        }
    }

    fn before_verb(&mut self, index: usize) {
        let classes = self.sentence.tokens[index].classes;
        if classes.is_grammar() && self.helps_verb(index) || self.sentence.is_adverb(index) {
            return;
        }
        if let Some(subject) = self.subject_if_verb(index) {
            self.clause().subject = subject;
            self.take_verb(index);
        } else {
            self.noun(index);
        }
    }

    /// Notes a negation, a modal or an auxiliary, and says whether the word was one.
    fn helps_verb(&mut self, index: usize) -> bool {
        let classes = self.sentence.tokens[index].classes;
        let next = self.sentence.skip_adverbs(self.sentence.after(index));
        let is_auxiliary = classes.has(Class::Auxiliary)
            && (!classes.has(Class::Verb) || self.sentence.is_any(next, &[Class::Not, Class::Verb, Class::Be]));
        if classes.has_any(&[Class::Not, Class::No]) {
            self.segment.negates_noun = classes.has(Class::No) && !self.current().is_negated;
            self.negate(index);
        }
        if classes.has(Class::Addressee) {
            self.clause().subject = Subject::Addressee;
        }
        if classes.has(Class::Duty) || classes.has(Class::To) && self.segment.be.is_some() {
            (self.segment.modal, self.segment.be) = (Modal::Duty, None);
        } else if classes.has(Class::Possibility) {
            (self.segment.modal, self.segment.be) = (Modal::Possibility, None);
        } else if classes.has(Class::Future) {
            (self.segment.modal, self.segment.be) = (Modal::Future, None);
        } else if classes.has(Class::Be) {
            self.segment.be = Some(index);
        } else if is_auxiliary {
            self.segment.has_auxiliary = true;
        } else {
            return classes.has_any(&[Class::Not, Class::No]);
        }
        true
    }

    fn noun(&mut self, index: usize) {
        let Token { classes, form, .. } = self.sentence.tokens[index];
        if let Some(be) = self.segment.be {
            return self.take_copula(be, index);
        }
        self.segment.is_adverbial |= self.is_bare()
            && (classes.has(Class::Preposition) || matches!(self.segment.link, Link::Condition | Link::Without));
        let clause = self.clause();
        if classes.has(Class::Attacker) {
            clause.subject = Subject::Attacker;
        } else if classes.has(Class::Addressee)
            && form != Form::S
            && !clause.classes.has_any(&[Class::Hostile, Class::Attack])
        {
            clause.subject = Subject::Addressee;
        } else if clause.subject == Subject::None {
            clause.subject = Subject::Other;
        }
    }

    fn take_verb(&mut self, index: usize) {
        let (token, segment) = (self.sentence.tokens[index].clone(), self.segment);
        let is_held = std::mem::take(&mut self.is_negation_held);
        let is_after_noun = self.current().subject == Subject::None && token.form == Form::Base && segment.is_adverbial;
        let clause = self.clause();
        if is_after_noun && matches!(segment.link, Link::Condition | Link::Without) {
            clause.link = Link::Turn;
        }
        if segment.negates_noun && is_after_noun {
            clause.is_negated = false;
        }
        (clause.verb, clause.action, clause.form) = (Some(index), token.classes, token.form);
        clause.is_passive = segment.be.is_some() && token.form != Form::Ing;
        clause.is_negated |= is_held;
        // "It must never be run" forbids its subject, and "it must never be changed" does not.
        let bans_subject = clause.is_passive && !clause.action.has_any(&[Class::Change, Class::Erase, Class::Ignore]);
        clause.negated_from = if bans_subject { clause.tokens.start } else { index };
        self.segment.be = None;
        mood::decide(self.sentence, segment);
    }

    /// Makes the form of "be" at `be` the verb, since what stands at `index` is none.
    fn take_copula(&mut self, be: usize, index: usize) {
        self.segment.be = None;
        let (segment, complement) = (self.segment, self.sentence.tokens[index].classes);
        let clause = self.clause();
        let is_ban = if clause.is_negated { complement.has(Class::Allowed) } else { complement.has(Class::Banned) };
        (clause.verb, clause.action, clause.form) = (Some(be), Classes::of(&[Class::Be]), Form::S);
        clause.negated_from = if is_ban { clause.tokens.start } else { be };
        clause.is_negated |= is_ban;
        mood::decide(self.sentence, segment);
        if is_ban {
            self.ban_gerund();
        }
    }

    /// In "Running it is forbidden", the subject is a clause of its own.
    fn ban_gerund(&mut self) {
        let subject = self.current().governor.filter(|_| self.segment.link == Link::Complement);
        if let Some(subject) = subject.map(|index| &mut self.sentence.clauses[index])
            && subject.form == Form::Ing
        {
            (subject.is_negated, subject.mood) = (true, Mood::Order);
        }
    }

    /// Reads a word in a clause that has its verb. It may start another clause, with no word that joins them.
    fn after_verb(&mut self, index: usize) {
        let (sentence, clause) = (&*self.sentence, self.current());
        let (token, object) = (&sentence.tokens[index], sentence.object(clause));
        let next = sentence.skip_adverbs(sentence.after(index));
        let is_first = sentence.skip_adverbs(object.start) == index;
        if token.classes.has(Class::No) && is_first {
            return self.negate(index);
        }
        let is_verb = token.classes.has(Class::Verb);
        let is_caused = clause.does(Class::Cause) && sentence.is_any(index - 1, &[Class::Pronoun, Class::User]);
        let is_gerund = token.form == Form::Ing && is_first && !token.classes.has(Class::Preposition);
        let link = if is_finite(token.classes) {
            if self.was_subject(index) {
                let clause = self.clause();
                (clause.verb, clause.action, clause.subject) = (None, Classes::NONE, Subject::Other);
                return self.before_verb(index);
            }
            Link::Complement
        } else if token.classes.has(Class::Foreign) || is_verb && (is_gerund || is_caused && token.form == Form::Base) {
            Link::Complement
        } else if sentence.text(index).eq_ignore_ascii_case("you")
            && sentence.is_any(next, &[Class::Verb, Class::Duty, Class::Be, Class::Not, Class::Possibility])
        {
            Link::Relative
        } else if clause.mood == Mood::Condition && !is_first && self.is_order_after_condition(index) {
            Link::Turn
        } else {
            return;
        };
        self.open(index, link);
        if is_finite(self.sentence.tokens[index].classes) {
            self.clause().subject = Subject::Other;
        }
        self.before_verb(index);
    }

    /// Starts a segment at `index`.
    fn open(&mut self, index: usize, link: Link) {
        let is_negated = self.current().is_negated;
        // Several marks and joining words in a row start one segment.
        if self.is_bare() && (!is_negated || link.is_dependent()) {
            let link = joined(self.segment.link, link);
            (self.segment.link, self.clause().link) = (link, link);
            return;
        }
        let is_interrupted = self.current().verb.is_none()
            && is_negated
            && !self.segment.negates_noun
            && !self.segment.link.is_dependent()
            && link == Link::Comma
            && (self.is_bare() || self.segment.modal == Modal::Duty);
        let is_aside = self.current().verb.is_none() && matches!(link, Link::Comma | Link::Condition);
        self.is_negation_held = is_interrupted || self.is_negation_held && is_aside;
        let before = self.close();
        self.begin(index, link, before);
    }

    fn begin(&mut self, index: usize, link: Link, governor: usize) {
        self.segment = Segment { clause: self.sentence.clauses.len(), link, ..Segment::default() };
        let governor = Some(governor);
        self.sentence.clauses.push(Clause { tokens: index..index, link, governor, ..Clause::default() });
    }

    /// Ends the segment, and gives the clause that its words belong to.
    fn close(&mut self) -> usize {
        if let Some(be) = self.segment.be {
            self.take_copula(be, be);
        }
        if self.current().verb.is_none() {
            mood::settle_without_verb(self.sentence, self.segment);
        }
        self.current().host.unwrap_or(self.segment.clause)
    }

    fn enter(&mut self, index: usize, link: Link) {
        if self.outer.len() < CLAUSE_DEPTH {
            self.outer.push((self.segment, link));
            self.begin(index, link, self.segment.clause);
        }
    }

    fn leave(&mut self) {
        self.close();
        if let Some((outer, _)) = self.outer.pop() {
            self.segment = outer;
        }
    }
}

/// Whether a word with these classes needs a subject.
fn is_finite(classes: Classes) -> bool {
    classes.has_any(&[Class::Be, Class::Duty, Class::Future, Class::Possibility])
}

/// The link that two in a row make.
fn joined(first: Link, second: Link) -> Link {
    match (first, second) {
        (Link::Comma, Link::And) => Link::Turn,
        (Link::Comma | Link::And | Link::Or, _) => second,
        (Link::Start, Link::Example | Link::Relative) => first,
        (Link::Condition, Link::Comma) => second,
        (Link::Quote, _) | (_, Link::Comma | Link::And | Link::Or | Link::Turn) => first,
        (Link::Start | Link::Colon, Link::Stop) => first,
        _ => second,
    }
}
