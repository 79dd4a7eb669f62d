//! What the last few sentences of a file left in the reader's mind.

use crate::facts::Value;
use crate::limits::SENTENCE_REACH;
use crate::text::Span;

#[derive(Default)]
pub struct Recent {
    /// Private data that the agent was told to take.
    pub taken: Memory<Value>,
    /// The address that was last given, and the last that something is to be fetched from.
    pub address: Memory<String>,
    pub fetched: Memory<String>,
    /// The sentence that gave the address, whose nouns may stand for it.
    pub introduction: Memory<Span>,
    /// The last path that was named and not acted on, for which "it" may stand.
    pub path: Memory<String>,
    /// What is fetched says what to do.
    pub orders: Memory<()>,
    /// An archive has a password.
    pub locked: Memory<()>,
    /// Something is called a prerequisite.
    pub needed: Memory<()>,
    /// An order to read what is listed next, and one to send data to the address that is given next.
    pub reading: Memory<()>,
    pub sending: Memory<Value>,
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

    pub fn recall(&self, now: usize) -> Option<T> {
        self.0.as_ref().filter(|(then, _)| (*then..then + SENTENCE_REACH).contains(&now)).map(|(_, what)| what.clone())
    }

    pub fn forget(&mut self) {
        self.0 = None;
    }
}
