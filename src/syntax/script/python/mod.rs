//! Lowers the tree of ruff's parser, which reads on after an error.

mod bound;
mod expressions;
mod scopes;
mod statements;

use ruff_python_ast::PySourceType;
use ruff_python_parser::ParseError;
use ruff_text_size::Ranged;

use super::builder::{Builder, Range};
use super::{Script, SyntaxError, within};
use crate::limits;
use crate::text::Span;
use bound::Measure;
use scopes::Scopes;

struct Lowering<'a, 'p> {
    out: Builder<'a>,
    scopes: Scopes<'p>,
    depth: usize,
    too_deep: Option<usize>,
}

pub fn parse(code: &str) -> Script<'_> {
    // The parser grows its own stack, so only the size of the tree that is dropped, and memory, need a bound.
    if code.len() > limits::UNMEASURED_PYTHON_BYTES {
        match bound::measure(code) {
            Measure::Fits => {}
            Measure::TooDeep => return Script::too_deep(code, 0),
            Measure::BadToken => return Script::unparsed(code),
        }
    }
    let parsed = ruff_python_parser::parse_unchecked_source(code, PySourceType::Python);
    let mut lowering = Lowering { out: Builder::new(code), scopes: Scopes::default(), depth: 0, too_deep: None };
    lowering.statements(parsed.suite());
    if let Some(at) = lowering.too_deep {
        return Script::too_deep(code, at);
    }
    let mut tree = lowering.out.finish();
    lowering.scopes.resolve(&mut tree);
    let first = parsed.errors().iter().min_by_key(|error| error.start());
    let error = first.map(|first| SyntaxError { span: span_of(code, first), message: first.error.to_string() });
    Script { tree: Some(tree), unparsed: broken_lines(code, parsed.errors()), error, too_deep: None }
}

fn span_of(code: &str, error: &ParseError) -> Span {
    within(code, error.location.into())
}

/// The whole lines that hold errors, in order and each once.
fn broken_lines(code: &str, errors: &[ParseError]) -> Vec<Span> {
    let mut spans: Vec<Span> = errors.iter().map(|error| span_of(code, error)).collect();
    spans.sort_by_key(|span| span.start);
    let mut lines: Vec<Span> = Vec::new();
    for span in spans {
        let done = lines.last().map_or(0, |last| last.end);
        if span.end <= done && !lines.is_empty() {
            continue;
        }
        let start = code[done..span.start.max(done)].rfind('\n').map_or(done, |end| done + end + 1);
        lines.push(start..code[span.end..].find('\n').map_or(code.len(), |end| span.end + end));
    }
    lines
}

fn range(node: &impl Ranged) -> Range {
    (node.start().into(), node.end().into())
}

impl Lowering<'_, '_> {
    /// Lowers one level further down, unless that is past the limit.
    fn nested(&mut self, at: Range, lower: impl FnOnce(&mut Self)) {
        if self.depth >= limits::SCRIPT_DEPTH {
            self.too_deep.get_or_insert(at.0 as usize);
            return self.out.absent();
        }
        self.depth += 1;
        lower(self);
        self.depth -= 1;
    }
}
