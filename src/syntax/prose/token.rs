//! The words and marks that a sentence is made of.

use crate::text::Span;

pub type WordId = u16;
/// Any word that no pattern uses.
pub const NO_WORD: WordId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// A path, URL, address or variable: anything with punctuation inside it.
    Literal,
    /// A comma.
    Pause,
    /// A colon, semicolon, dash, bracket or cell border, which ends a clause.
    Break,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub word: WordId,
    pub span: Span,
    /// Between quotation marks.
    pub quoted: bool,
    pub in_code: bool,
}
