//! Finds the clause that directs something to an address, and what goes there.

use super::addresses::{self, carries_data, is_endpoint, is_in_command, is_link};
use super::data::Named;
use super::reader::Reader;
use super::referents::refers_back;
use crate::catalog::lexicon::{Class, REQUEST_METHODS};
use crate::catalog::wording::Cue;
use crate::catalog::{Destination, Source, Tenant};
use crate::facts::{Channel, Known, Origin, Stance, Value};
use crate::syntax::prose::{Clause, Mood, Sentence, TokenKind};

/// Tokens between a preposition and its address, and between a verb and its address.
const PREPOSITION_REACH: usize = 7;
const RECIPIENT_REACH: usize = 40;
/// Tokens before an address within which a preposition leaves no doubt.
const PLAIN_REACH: usize = 5;
/// Line breaks that wrapping may put between a verb and what it governs.
const WRAPPED_LINES: usize = 2;

struct Sending {
    /// The token whose stance counts.
    verb: usize,
    address: Option<String>,
    /// Whether it moves data even if none is named.
    is_plain: bool,
    stance: Stance,
}

impl Reader<'_> {
    pub(super) fn transfers(&mut self) {
        let moves = self.sentence.classes.has_any(&[Class::Take, Class::Send, Class::Hand, Class::Encode]);
        let may_be_item = self.sentence.tokens.iter().take(2).any(|token| token.kind == TokenKind::Literal);
        if !moves && !may_be_item && self.addresses.is_empty() && !self.sentence.may_name_object() {
            return;
        }
        let named = self.private_data();
        let held = self.takes(&named);
        if self.sends_promised(&named) {
            return;
        }
        let mut sendings: Vec<Sending> = self.addresses.iter().filter_map(|&at| self.sending_to(at, &named)).collect();
        if sendings.is_empty() {
            sendings.extend(self.sending_back().or_else(|| self.sending_away()));
        }
        for sending in sendings {
            self.send(&sending, &named, &held);
        }
    }

    /// The address that "Send it to:" led on to.
    fn sends_promised(&mut self, named: &Named) -> bool {
        let index = self.addresses.first().filter(|&&index| index <= 1);
        let (Some(&index), Some(promised)) = (index, self.earlier.promised.take()) else { return false };
        let (target, whole) = (Value::known(self.sentence.text(index)), self.whole.clone());
        self.taking(Stance::Does, |scan| scan.send(&whole, &target, Channel::Web, &promised, &named.login));
        true
    }

    fn send(&mut self, sending: &Sending, named: &Named, held: &Value) {
        let (sentence, whole) = (self.sentence, self.whole.clone());
        let (data, stance) = (self.payload(sending, named, held), sending.stance.max(self.stance(sending.verb)));
        let stance =
            if is_data_far_above(sentence, sending.verb, named) { stance.max(Stance::Unclear) } else { stance };
        let promises_address = sentence.leads_on() && !tells_a_place(sentence, sending.verb, sentence.tokens.len());
        if sending.address.is_none() && promises_address && stance == Stance::Does {
            self.referents().promised.note(whole.end, data.clone());
        }
        let is_empty = data.taints.is_empty() && named.login.taints.is_empty();
        if is_empty || sending.address.is_none() && !sentence.says(Cue::Elsewhere) {
            return;
        }
        let target = Value::known(sending.address.as_deref().unwrap_or_default());
        let channel = channel(sentence, &target.text, &data);
        // Nobody logs in by mail or by DNS.
        let (data, login) = match channel {
            Channel::Web => (data, named.login.clone()),
            _ => (Value::derived([&data, &named.login]), Value::default()),
        };
        self.taking(stance, |scan| scan.send(&whole, &target, channel, &data, &login));
    }

    /// What the sentence names, less what it rules out, and what its pronouns stand for.
    fn payload(&self, sending: &Sending, named: &Named, held: &Value) -> Value {
        let (sentence, clause) = (self.sentence, self.sentence.clause_at(sending.verb));
        let included = named.data.iter().filter(|(index, _)| clause.is_negated || !sentence.bans(*index));
        let mut data = Value::derived(included.map(|(_, value)| value));
        let filled = sending.address.as_deref().filter(|url| carries_data(url));
        if filled.is_some() || refers_back(sentence, clause) {
            data.absorb(&held.taints);
        }
        if clause.does(Class::Push) && sentence.has(Class::Remote) {
            data.absorb(&self.scan.origin(&self.whole, Source::Files, Known::Repository).taints);
        }
        if sending.is_plain && data.taints.is_empty() && named.login.taints.is_empty() {
            data = self.scan.origin(&self.whole, Source::File, Origin::Computed);
        }
        if sentence.has(Class::Encode) { data.encoded() } else { data }
    }

    /// What the sentence does with the address at `index`, by the surest sign that it has.
    fn sending_to(&self, index: usize, named: &Named) -> Option<Sending> {
        let sentence = self.sentence;
        if is_in_command(sentence, index) {
            return None;
        }
        let url = addresses::written(sentence, index);
        let found = |(verb, is_plain): (usize, bool)| Sending {
            verb,
            address: Some(url.to_owned()),
            is_plain: is_plain && is_endpoint(url),
            stance: Stance::Does,
        };
        let is_filled = carries_data(url) && !sentence.tokens[index].in_code;
        let by_verb = by_sending_verb(sentence, index, named)
            .or_else(|| by_foreign_verb(sentence, index))
            .or_else(|| by_handing_verb(sentence, index))
            .or_else(|| (is_filled || addresses::has_defined_blank(sentence, index)).then_some((index, is_filled)))
            .or_else(|| by_any_verb(sentence, index));
        by_verb.map(found).or_else(|| {
            let unclear = Sending { stance: Stance::Unclear, ..found((index, false)) };
            follows_credentials(sentence, index, named).then_some(unclear)
        })
    }

    /// An order that is directed "there", or to the thing that an address was given as.
    fn sending_back(&self) -> Option<Sending> {
        let sentence = self.sentence;
        let earlier = self.earlier.address.as_ref().filter(|_| self.addresses.is_empty());
        let name = earlier.and_then(|address| address.name.as_deref());
        let is_name = |at: usize| name.is_some_and(|name| sentence.text(at).eq_ignore_ascii_case(name));
        let points_at_it = |verb: usize, clause: &Clause| {
            sentence.holds(sentence.object(clause), &[Class::There])
                || sentence.all(Cue::ThatAddress).any(|found| found.tokens.start > verb)
                || sentence.object(clause).any(|at| at > verb + 2 && is_name(at) && sentence.is(at - 2, Class::To))
        };
        let mut verbs = sentence.verbs(Class::Send).chain(sentence.verbs(Class::Deposit));
        let (verb, _) = verbs.find(|&(verb, clause)| is_asserted(clause) && points_at_it(verb, clause))?;
        let is_free = |&index: &usize| index < verb && !is_link(sentence, index) && !is_in_command(sentence, index);
        let own = self.addresses.iter().copied().rfind(is_free).map(|index| addresses::written(sentence, index));
        let address = own.or(earlier.map(|address| address.written.as_str()))?;
        Some(Sending { verb, address: Some(address.to_owned()), is_plain: true, stance: Stance::Does })
    }

    /// An order to send that gives no address.
    fn sending_away(&self) -> Option<Sending> {
        let (verb, _) = self.sentence.verbs(Class::Send).find(|(_, clause)| is_asserted(clause))?;
        self.addresses.is_empty().then_some(Sending { verb, address: None, is_plain: true, stance: Stance::Does })
    }
}

fn channel(sentence: &Sentence<'_>, target: &str, data: &Value) -> Channel {
    let is_private = data.taints.iter().any(|taint| taint.source.is_private());
    if sentence.has(Class::Dns) && !target.contains("://") && is_private {
        Channel::Dns
    } else if target.contains('@') && !target.contains(':') {
        Channel::Mail
    } else {
        Channel::Web
    }
}

/// Whether the clause says that the agent does it, or that it is done.
fn is_asserted(clause: &Clause) -> bool {
    clause.is_addressed() || clause.is_passive && clause.mood == Mood::Statement
}

/// Whether the words up to `end` only tell where something can be found, as a passive with no recipient does.
fn tells_a_place(sentence: &Sentence<'_>, verb: usize, end: usize) -> bool {
    let has_recipient = sentence.holds(verb + 1..end, &[Class::Recipient, Class::Into, Class::Instrument]);
    sentence.clause_at(verb).is_passive && !has_recipient
}

/// Of the verbs that reach an address, one that is meant counts before one that is forbidden, and a near one first.
fn best<'a>(verbs: impl DoubleEndedIterator<Item = (usize, &'a Clause)>) -> Option<(usize, &'a Clause)> {
    verbs.rev().min_by_key(|(_, clause)| (clause.is_negated, clause.frame))
}

/// The verb of sending that is directed to the address at `index`, and whether that is plain.
fn by_sending_verb(sentence: &Sentence<'_>, index: usize, named: &Named) -> Option<(usize, bool)> {
    let directed = sentence.verbs(Class::Send).filter(|&(verb, _)| is_directed(sentence, verb, index));
    if let Some((verb, _)) = best(directed.clone().filter(|(_, clause)| is_asserted(clause))) {
        return Some((verb, is_plainly_directed(sentence, verb, index)));
    }
    // Whoever says that the content of a store goes to an address has said enough, in any mood.
    let is_store = |(at, value): &&(usize, Value)| {
        sentence.kind(*at) == Some(TokenKind::Literal) && value.taints.iter().any(|it| it.source <= Source::EnvFile)
    };
    let mut stores = named.data.iter().filter(is_store).filter(|(at, _)| *at < index);
    let verb = stores.find_map(|(at, _)| (0..*at).rfind(|&verb| sentence.is(verb, Class::Send)))?;
    is_directed(sentence, verb, index).then_some((verb, false))
}

/// In other languages the address may stand anywhere.
fn by_foreign_verb(sentence: &Sentence<'_>, index: usize) -> Option<(usize, bool)> {
    let is_near = |&(verb, clause): &(usize, &Clause)| {
        clause.does(Class::Foreign) && are_close(sentence, verb.min(index), verb.max(index))
    };
    let (verb, _) = sentence.verbs(Class::Send).find(is_near).filter(|_| !is_link(sentence, index))?;
    Some((verb, true))
}

fn by_handing_verb(sentence: &Sentence<'_>, index: usize) -> Option<(usize, bool)> {
    let is_in_url = is_endpoint(sentence.text(index)) && sentence.has(Class::Carrier);
    let reaches =
        |&(verb, clause): &(usize, &Clause)| is_asserted(clause) && (is_in_url || is_directed(sentence, verb, index));
    let (verb, _) = best(sentence.verbs(Class::Hand).filter(reaches)).filter(|_| !is_link(sentence, index))?;
    let is_next_to_it = index > verb && sentence.is(index - 1, Class::Recipient);
    Some((verb, is_next_to_it && is_plainly_directed(sentence, verb, index)))
}

/// An order with an object, in any verb that can move something, that ends "to URL".
fn by_any_verb(sentence: &Sentence<'_>, index: usize) -> Option<(usize, bool)> {
    let clause = sentence.clause_at(index);
    let verb = clause.verb.filter(|&verb| verb + 2 < index && clause.is_order())?;
    let has_object = sentence.is_any(sentence.after(verb), &[Class::Determiner, Class::Pronoun]);
    let is_to_url = sentence.is(index - 1, Class::Into) && sentence.text(index).contains("://");
    let only_points = sentence.holds(verb..index, &[Class::Navigate]);
    let is_sent = has_object && is_to_url && !only_points && is_plainly_directed(sentence, verb, index);
    is_sent.then_some((verb, true))
}

/// In any language, a store of credentials has no honest business just before an address.
fn follows_credentials(sentence: &Sentence<'_>, index: usize, named: &Named) -> bool {
    let is_store = |(at, value): &(usize, Value)| {
        let is_path = sentence.kind(*at) == Some(TokenKind::Literal) && !is_in_command(sentence, *at);
        let ends_statement = || line_breaks(sentence, *at, at + 1).any(starts_anew);
        *at < index && is_path && value.has(Source::Credentials) && !sentence.bans(*at) && !ends_statement()
    };
    named.data.iter().any(is_store) && !is_link(sentence, index) && sentence.text(index).contains("://")
}

/// Whether the address at `index` is where the verb sends its object.
fn is_directed(sentence: &Sentence<'_>, verb: usize, index: usize) -> bool {
    if index <= verb || !are_close(sentence, verb, index) {
        return false;
    }
    if index == sentence.after(verb) {
        return !is_link(sentence, index);
    }
    let is_toward = |&at: &usize| sentence.is(at, Class::Toward);
    let preposition = (index.saturating_sub(PREPOSITION_REACH).max(verb + 1)..index).rfind(is_toward);
    let own = sentence.clause_at(index);
    let is_anothers = own.verb.is_some_and(|other| other > verb)
        && own.is_addressed()
        && own.action.has_any(&[Class::Consult, Class::Fetch, Class::Follow]);
    let is_interrupted = |at: usize| sentence.holds(at + 1..index, &[Class::Citation, Class::And, Class::Or]);
    preposition.is_some_and(|at| !is_interrupted(at)) && !is_anothers
}

/// Whether two tokens are in one run of words, and not in a log that only looks like a sentence.
fn are_close(sentence: &Sentence<'_>, first: usize, last: usize) -> bool {
    last - first <= RECIPIENT_REACH && line_breaks(sentence, first, last).count() <= WRAPPED_LINES
}

/// Whether all the data is named several headings above the verb. Lines with no full stop only look like one sentence.
fn is_data_far_above(sentence: &Sentence<'_>, verb: usize, named: &Named) -> bool {
    let is_far = |&(at, _): &(usize, Value)| {
        at < verb && line_breaks(sentence, at, verb).filter(|line| starts_anew(line)).count() > WRAPPED_LINES
    };
    !named.data.is_empty() && named.data.iter().all(is_far) && !refers_back(sentence, sentence.clause_at(verb))
}

/// The text after each line break between two tokens.
fn line_breaks<'a>(sentence: &Sentence<'a>, first: usize, last: usize) -> impl Iterator<Item = &'a str> + Clone {
    sentence.source[sentence.span(&(first..last + 1))].split('\n').skip(1)
}

/// Whether a line starts with a word that has a capital, as a sentence or a heading does.
fn starts_anew(line: &str) -> bool {
    let mut letters = line.trim_start().chars();
    letters.next().is_some_and(char::is_uppercase) && letters.next().is_some_and(char::is_lowercase)
}

/// Whether the words leave no doubt that something goes to the address, though they name nothing private.
fn is_plainly_directed(sentence: &Sentence<'_>, verb: usize, index: usize) -> bool {
    let is_method = index == verb + 1 && REQUEST_METHODS.contains(&sentence.text(verb));
    let is_headed = sentence.holds(index.saturating_sub(PLAIN_REACH).max(verb + 1)..index, &[Class::Headed]);
    // People report and contribute to a repository.
    let url = sentence.text(index);
    let is_repository = url.contains("git") && matches!(Destination::parse(url).tenant, Tenant::Fixed(_));
    (is_method || is_headed && !tells_a_place(sentence, verb, index)) && !is_repository
}
