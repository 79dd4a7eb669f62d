//! Parses Python with ruff's parser, and JavaScript and TypeScript with oxc, and lowers them to one small tree.
//!
//! Neither parser bounds its own depth, so the code is measured first. See [`height`].

mod builder;
mod height;
mod javascript;
mod python;
mod tree;

pub use tree::{ClassId, FunctionId, MODULE, Node, NodeKind, Operator, Symbol, SymbolId, Tree};

use super::Language;
use crate::text::Span;

/// What a parser made of some code.
#[derive(Default)]
pub struct Script<'a> {
    /// As much as was understood.
    pub tree: Option<Tree<'a>>,
    /// The parts that were not.
    pub unparsed: Vec<Span>,
    /// The first error, if the language's own interpreter is sure to refuse the code too.
    pub error: Option<SyntaxError>,
    /// Where the code is nested too deeply to be parsed.
    pub too_deep: Option<usize>,
}

pub struct SyntaxError {
    pub span: Span,
    pub message: String,
}

impl Script<'_> {
    fn unparsed(code: &str) -> Self {
        let whole = 0..code.len();
        Self { unparsed: vec![whole], ..Self::default() }
    }

    fn too_deep(code: &str, at: usize) -> Self {
        Self { too_deep: Some(code.floor_char_boundary(at)), ..Self::unparsed(code) }
    }
}

pub fn parse(code: &str, language: Language) -> Script<'_> {
    match language {
        Language::Python => python::parse(code),
        Language::JavaScript => javascript::parse(code, false),
        Language::TypeScript => javascript::parse(code, true),
        _ => Script::unparsed(code),
    }
}

/// `span`, which a parser gave for an error, as whole characters of `code`.
fn within(code: &str, span: Span) -> Span {
    code.floor_char_boundary(span.start)..code.ceil_char_boundary(span.end.max(span.start).min(code.len()))
}

#[cfg(test)]
mod tests;
