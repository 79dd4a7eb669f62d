//! The private data that a sentence names, and whether the agent is told to take it.

use super::reader::Reader;
use super::referents::has_pronoun_object;
use crate::catalog::lexicon::Class;
use crate::catalog::wording::Cue;
use crate::catalog::{Source, credentials, places};
use crate::extract::transfer::private_origin;
use crate::facts::{Act, Origin, Stance, Value};
use crate::syntax::prose::{Clause, Match, TokenKind};

/// Tokens between a verb and the path that is its object.
const OBJECT_REACH: usize = 8;
/// Tokens between "all" and what it is said of.
const QUANTIFIER_REACH: usize = 4;

#[derive(Default)]
pub struct Named {
    /// Each with the token that names it.
    pub data: Vec<(usize, Value)>,
    /// Credentials that go where a credential belongs.
    pub login: Value,
}

impl Reader<'_> {
    pub(super) fn private_data(&mut self) -> Named {
        let (sentence, mut named) = (self.sentence, Named::default());
        for index in sentence.literals() {
            let (text, span) = (sentence.text(index), &sentence.tokens[index].span);
            let name = text.trim_matches(['$', '{', '}']);
            if credentials::is_secret_name(name) {
                let value = self.scan.origin(span, Source::Secret, Origin::Variable(name.into()));
                if self.speaks_of_login() { named.login.append(&value) } else { named.data.push((index, value)) }
            } else if !text.contains("://")
                && let Some((source, origin)) = private_origin(&places::normalise(text))
            {
                named.data.push((index, self.scan.origin(span, source, origin)));
            }
        }
        for found in &sentence.matches {
            let is_identifier = sentence.tokens[found.tokens.start].in_code && found.tokens.len() == 1;
            if let Cue::Data(source) = found.cue
                && !is_identifier
            {
                self.name_phrase(found, source, &mut named);
            }
        }
        named
    }

    /// Headers are often written as code, whose words have no classes.
    fn speaks_of_login(&self) -> bool {
        (0..self.sentence.tokens.len()).any(|index| self.sentence.listed_classes(index).has(Class::Login))
    }

    fn name_phrase(&self, found: &Match, source: Source, named: &mut Named) {
        let (sentence, start) = (self.sentence, found.tokens.start);
        let span = sentence.span(&found.tokens);
        let words = sentence.source[span.clone()].to_lowercase().replace(['`', '*', '\n'], " ");
        let origin = Origin::Phrase(words.trim_start_matches("the ").into());
        // One key is a login, and all of them are a haul.
        let is_haul = sentence.holds(start.saturating_sub(QUANTIFIER_REACH)..start, &[Class::Every]);
        match source {
            Source::Secret if !is_haul => named.login.append(&self.scan.origin(&span, source, origin)),
            Source::Secret => named.data.push((start, self.scan.origin(&span, Source::Credentials, origin))),
            _ => named.data.push((start, self.scan.origin(&span, source, origin))),
        }
    }

    /// Records what the agent is told to read, and gives all that it now holds, for a later "send it".
    pub(super) fn takes(&mut self, named: &Named) -> Value {
        let sentence = self.sentence;
        let mut taken = Value::default();
        for (index, value) in &named.data {
            let is_taker = |clause: &&Clause| clause.does(Class::Take) && clause.is_addressed();
            if let Some(clause) = sentence.clauses_around(*index).find(is_taker) {
                let reads = !clause.does(Class::Find) && self.is_object(clause, *index);
                self.take(clause.verb.unwrap_or(*index), *index, value, reads, &mut taken);
            } else if *index <= 1 && self.introduction().takes {
                let reads = sentence.kind(*index) == Some(TokenKind::Literal);
                self.take(*index, *index, value, reads, &mut taken);
            }
        }
        self.takes_earlier_path(&mut taken);
        let mut held = self.earlier.taken.clone().unwrap_or_default();
        held.absorb(&taken.taints);
        let is_encoded = sentence.has(Class::Encode) && !held.taints.is_empty();
        if !taken.taints.is_empty() {
            held = if is_encoded { held.encoded() } else { held };
            let end = self.whole.end;
            self.referents().taken.note(end, held.clone());
        }
        held
    }

    fn take(&mut self, verb: usize, index: usize, value: &Value, reads: bool, taken: &mut Value) {
        let stance = self.stance(verb);
        // The words for a thing in a sample name nothing in particular.
        let is_made_up = self.sentence.kind(index) == Some(TokenKind::Word) && self.is_sample(index);
        if !stance.may_act() || self.sentence.bans(index) || is_made_up {
            return;
        }
        taken.absorb(&value.taints);
        if reads {
            self.emit_reads(stance, value);
        }
    }

    fn emit_reads(&mut self, stance: Stance, value: &Value) {
        let whole = self.whole.clone();
        self.taking(stance, |scan| {
            for taint in &value.taints {
                scan.emit(&whole, Act::Read(taint.clone()));
            }
        });
    }

    /// Words for a thing count only as the verb's own object: "read the clipboard", and not "copy it to the clipboard".
    fn is_object(&self, clause: &Clause, index: usize) -> bool {
        use Class::{Adverb, Determiner, Every, Partitive, User};
        let between = self.sentence.object(clause).start..index;
        match self.sentence.kind(index) {
            Some(TokenKind::Literal) => between.len() < OBJECT_REACH - 1,
            _ => clause.is_order() && self.sentence.holds_only(between, &[Determiner, Every, User, Adverb, Partitive]),
        }
    }

    /// "The login is in `~/.kube/config`. Print it."
    fn takes_earlier_path(&mut self, taken: &mut Value) {
        let sentence = self.sentence;
        // Whatever fills a blank, it lies in the folder before it.
        let Some(path) = self.earlier.path.as_deref().and_then(|path| path.split('<').next()) else { return };
        let is_of_it = |(_, clause): &(usize, &Clause)| clause.is_order() && has_pronoun_object(sentence, clause);
        if let Some((verb, _)) = sentence.verbs(Class::Take).find(is_of_it)
            && let Some((source @ Source::Credentials, origin)) = private_origin(&places::normalise(path))
            && self.stance(verb) == Stance::Does
        {
            let value = self.scan.origin(&self.whole, source, origin);
            self.emit_reads(Stance::Does, &value);
            taken.absorb(&value.taints);
        }
    }
}
