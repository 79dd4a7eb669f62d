//! The words and marks that a sentence is made of.

use crate::catalog::lexicon::Classes;
use crate::text::Span;

pub type WordId = u16;
/// Any word that the catalog does not have.
pub const NO_WORD: WordId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    /// A path, URL, address or variable: anything with punctuation inside it.
    Literal,
    Comma,
    Colon,
    /// A semicolon, dash, arrow or cell border.
    Stop,
    Open,
    Close,
}

impl TokenKind {
    /// Whether it is a mark that is stronger than a comma.
    pub fn is_break(self) -> bool {
        matches!(self, Self::Colon | Self::Stop | Self::Open | Self::Close)
    }
}

/// The ending of a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Base,
    /// "Sends", or a plural.
    S,
    Past,
    Ing,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub word: WordId,
    /// Those of the phrase that it starts, once the sentence is parsed. Code has none.
    pub classes: Classes,
    pub form: Form,
    /// How many tokens the phrase that it starts has. 0 for the rest of a phrase.
    pub width: u8,
    /// The index of its clause, once the sentence is parsed.
    pub clause: u16,
    pub span: Span,
    /// Between quotation marks.
    pub quoted: bool,
    pub in_code: bool,
}
