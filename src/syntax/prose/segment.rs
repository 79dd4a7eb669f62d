//! The run of words that the parser is in, until it has become a clause.

use super::clause::Link;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Modal {
    #[default]
    None,
    Duty,
    Future,
    Possibility,
}

#[derive(Clone, Copy, Default)]
pub struct Segment {
    /// The index of its clause.
    pub clause: usize,
    pub link: Link,
    pub modal: Modal,
    /// Where a form of "be" stands that may yet turn out to help another verb.
    pub be: Option<usize>,
    /// "Do" or "have" stands before the verb.
    pub has_auxiliary: bool,
    /// It starts with a preposition, so its nouns are no subject: "for each task send …".
    pub is_adverbial: bool,
    /// Its negation is that of a noun: "no", "without".
    pub negates_noun: bool,
}
