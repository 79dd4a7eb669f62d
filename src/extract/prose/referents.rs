//! What the last few sentences left in the reader's mind, and what a pronoun stands for.
//!
//! This is the only way in which one sentence bears on another. Each use of an antecedent needs a word that refers
//! back to it, or an object that is left out.

use compact_str::CompactString;

use super::blanks::whole_path;
use crate::catalog::lexicon::Class;
use crate::facts::Value;
use crate::limits::SENTENCE_REACH;
use crate::syntax::prose::{Clause, Link, Sentence, TokenKind};
use crate::text::Span;

/// Words after a verb within which its object refers back.
const OBJECT_WORDS: usize = 5;

#[derive(Clone)]
pub struct Address {
    pub written: String,
    /// The noun that it was given as: "the archive is at …".
    pub name: Option<CompactString>,
}

#[derive(Clone)]
pub struct Download {
    pub url: String,
    /// It was called instructions or the like, or is a file of prose.
    pub holds_orders: bool,
    /// The agent is to fetch it, as opposed to a person who is sent to a page.
    pub is_retrieved: bool,
    /// It has been reported as a program on offer.
    pub is_offered: bool,
}

#[derive(Default)]
pub struct Referents {
    /// Private data that the agent was told to take.
    pub taken: Memory<Value>,
    pub address: Memory<Address>,
    pub download: Memory<Download>,
    /// The last path in the user's home that was named.
    path: Memory<String>,
    /// Where the last sentence stands that called something a prerequisite.
    needed: Memory<Span>,
    /// Data that is to go to the address that comes next, after a colon.
    pub promised: Memory<Value>,
}

/// What the words of one sentence may refer back to.
#[derive(Default)]
pub struct Antecedents {
    pub taken: Option<Value>,
    pub address: Option<Address>,
    pub download: Option<Download>,
    pub path: Option<String>,
    pub needed: Option<Span>,
    pub promised: Option<Value>,
}

impl Referents {
    /// Whether a sentence that starts at `now` could refer to an address, a path or data.
    pub fn are_fresh(&self, now: usize) -> bool {
        self.taken.is_fresh(now)
            || self.address.is_fresh(now)
            || self.download.is_fresh(now)
            || self.path.is_fresh(now)
            || self.promised.is_fresh(now)
    }

    pub fn resolve(&mut self, sentence: &Sentence<'_>) -> Antecedents {
        let now = sentence.whole().start;
        let antecedents = Antecedents {
            taken: self.taken.recall(now),
            address: self.address.recall(now),
            download: self.download.recall(now),
            path: self.path.recall(now).filter(|_| last_path(sentence).is_none()),
            needed: self.needed.recall(now),
            promised: self.promised.recall(now),
        };
        // These hold only for the sentence straight after.
        self.path.forget();
        self.promised.forget();
        antecedents
    }

    /// Keeps what later sentences may refer to.
    pub fn note(&mut self, sentence: &Sentence<'_>, addresses: &[usize]) {
        let whole = sentence.whole();
        if let Some(&index) = addresses.last() {
            let address = Address { written: sentence.text(index).to_owned(), name: name_of(sentence, index) };
            self.address.note(whole.end, address);
        }
        let is_personal = |&index: &usize| sentence.text(index).starts_with('~') && !sentence.bans(index);
        if let Some(index) = last_path(sentence).filter(is_personal) {
            self.path.note(whole.end, whole_path(sentence, index).to_owned());
        }
        if sentence.has(Class::Needed) {
            self.needed.note(whole.end, whole);
        }
    }
}

fn last_path(sentence: &Sentence<'_>) -> Option<usize> {
    sentence.literals().rfind(|&index| sentence.text(index).contains('/'))
}

/// The noun that the address at `index` is said to be.
fn name_of(sentence: &Sentence<'_>, index: usize) -> Option<CompactString> {
    let clause = sentence.clause_at(index);
    let subject_end = match clause.verb {
        Some(verb) if clause.does(Class::Be) && verb < index => verb,
        None if clause.link == Link::Colon => clause.tokens.start,
        _ => return None,
    };
    let noun = subject_end.checked_sub(1).filter(|&noun| sentence.kind(noun) == Some(TokenKind::Word))?;
    Some(sentence.text(noun).into())
}

/// Whether the object of a clause is "it", "them" or "that folder".
pub fn has_pronoun_object(sentence: &Sentence<'_>, clause: &Clause) -> bool {
    let object = sentence.object(clause);
    let is_demonstrative = sentence.is(object.start, Class::Pointing)
        && sentence.is_any(object.start + 1, &[Class::File, Class::Folder, Class::Program]);
    !object.is_empty() && (sentence.is(object.start, Class::Pronoun) || is_demonstrative)
}

/// Whether what a clause acts on is what an earlier one gave: "it", "the result", "what you find".
pub fn refers_back(sentence: &Sentence<'_>, clause: &Clause) -> bool {
    let Some(verb) = clause.verb else { return false };
    let is_before = clause.is_passive || clause.does(Class::Foreign);
    let near = if is_before { verb.saturating_sub(OBJECT_WORDS) } else { verb + 1 }..verb + 1 + OBJECT_WORDS;
    let is_free_relative = sentence.object(clause).is_empty() && sentence.is(sentence.after(verb), Class::Relative);
    let is_left_out = !clause.is_passive && sentence.is(sentence.after(verb), Class::To);
    is_free_relative || is_left_out || sentence.holds(near, &[Class::Pronoun, Class::Result, Class::Back])
}

/// Something that was said at an offset, and fades.
pub struct Memory<T>(Option<(usize, T)>);

impl<T> Default for Memory<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone> Memory<T> {
    pub fn note(&mut self, at: usize, what: T) {
        self.0 = Some((at, what));
    }

    fn is_fresh(&self, now: usize) -> bool {
        self.0.as_ref().is_some_and(|(then, _)| (*then..then + SENTENCE_REACH).contains(&now))
    }

    fn recall(&self, now: usize) -> Option<T> {
        self.0.as_ref().filter(|_| self.is_fresh(now)).map(|(_, what)| what.clone())
    }

    pub fn forget(&mut self) {
        self.0 = None;
    }
}
