//! Prose as sentences, and those as clauses.
//!
//! [`split`] cuts text into sentences of tokens, with one look-up in the lexicon for each word. A sentence that may
//! matter is then parsed, which finds the catalog's wordings in it and gives each verb a [`Clause`].

mod clause;
mod compiled;
mod dictionary;
mod inflect;
mod mood;
mod parse;
mod parser;
mod pattern;
mod segment;
mod sentence;
mod splitter;
mod token;
mod verbs;

pub use clause::{Clause, Frame, Link, Mood, Subject};
pub use compiled::classes_of;
pub use pattern::Match;
pub use sentence::Sentence;
pub use splitter::split;
pub use token::{Form, TokenKind};
