//! Sentences, their tokens, and the lexicon's patterns in them.

pub mod pattern;
pub mod sentence;
mod token;

pub use token::TokenKind;
