//! One file with the trees that were made of it.

use super::Format;
use super::frontmatter::Frontmatter;
use super::markdown::Document;

/// A text file, parsed as far as the extractors need.
pub struct Parsed<'a> {
    pub text: &'a str,
    pub format: Format,
    pub front: Option<&'a Frontmatter>,
    pub document: Option<&'a Document>,
}
