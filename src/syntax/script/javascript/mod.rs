//! Lowers the tree of oxc's parser, with the scopes of its semantic pass.

mod bound;
mod expressions;
mod functions;
mod markup;
mod patterns;
mod statements;

use std::cell::RefCell;

use oxc_allocator::Allocator;
use oxc_ast::ast::{BindingIdentifier, IdentifierReference, Program};
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::{Scoping, SemanticBuilder};
use oxc_span::{GetSpan, SourceType};
use rustc_hash::FxHashMap;

use super::builder::{Builder, Range};
use super::{NodeKind, Script, Symbol, SymbolId, SyntaxError, Tree, within};
use crate::limits;

#[derive(Clone, Copy)]
struct Dialect {
    has_types: bool,
    has_markup: bool,
}

const JAVASCRIPT: Dialect = Dialect { has_types: false, has_markup: true };
const TYPESCRIPT: Dialect = Dialect { has_types: true, has_markup: false };
const TSX: Dialect = Dialect { has_types: true, has_markup: true };

/// A label or an extension only says which dialect to try first.
pub fn parse(code: &str, has_types: bool) -> Script<'_> {
    let mut first = attempt(code, if has_types { TYPESCRIPT } else { JAVASCRIPT });
    if first.tree.is_some() && first.unparsed.is_empty() {
        return first;
    }
    let may_have_markup = code.contains("</") || code.contains("/>");
    let others = [(!has_types).then_some(TYPESCRIPT), may_have_markup.then_some(TSX)];
    for dialect in others.into_iter().flatten() {
        let other = attempt(code, dialect);
        if other.tree.is_some() && (first.tree.is_none() || other.unparsed.is_empty()) {
            return other;
        }
        // Which of the dialects' errors is the real one is not known.
        if has_types {
            first.error = None;
        }
    }
    first
}

fn attempt(code: &str, dialect: Dialect) -> Script<'_> {
    thread_local! {
        /// Most code is a few lines of a fence, for which making an arena would cost more than parsing.
        static ARENA: RefCell<Allocator> = RefCell::default();
    }

    let measured = match bound::measure(code, dialect) {
        Ok(measured) => measured,
        Err(at) => return Script::too_deep(code, at),
    };
    ARENA.with_borrow_mut(|arena| {
        let mut script = parse_measured(code, &measured.text, dialect, arena);
        script.error = script.error.filter(|_| !measured.is_doubtful);
        if arena.capacity() > limits::KEPT_ARENA_BYTES {
            *arena = Allocator::default();
        }
        arena.reset();
        script
    })
}

fn parse_measured<'a>(code: &'a str, text: &str, dialect: Dialect, arena: &Allocator) -> Script<'a> {
    let source_type = SourceType::unambiguous().with_typescript(dialect.has_types).with_jsx(dialect.has_markup);
    let options = ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..Default::default() };
    let parsed = Parser::new(arena, text, source_type).with_options(options).parse();
    if !parsed.panicked {
        // What the parser reads on after, such as a modifier in the wrong place, leaves the tree whole.
        return Script { tree: Some(lower(code, &parsed.program)), ..Script::default() };
    }
    let error = parsed.diagnostics.errors().last().filter(|_| !parsed.is_flow_language).map(|error| {
        let span = error.labels.first().map_or(0..0, |label| label.span().start as usize..label.span().end as usize);
        SyntaxError { span: within(code, span), message: error.message.to_string() }
    });
    Script { error, ..Script::unparsed(code) }
}

fn lower<'a, 'p>(code: &'a str, program: &'p Program<'p>) -> Tree<'a> {
    let scoping = SemanticBuilder::new().build(program).semantic.into_scoping();
    let mut out = Builder::new(code);
    out.tree.symbols = scoping.symbol_names().map(|name| Symbol { name: name.into(), ..Symbol::default() }).collect();
    let mut lowering = Lowering { out, scoping, globals: FxHashMap::default() };
    lowering.statements(&program.body);
    lowering.out.finish()
}

struct Lowering<'a, 'p> {
    out: Builder<'a>,
    scoping: Scoping,
    /// The names that the file uses and does not declare.
    globals: FxHashMap<&'p str, SymbolId>,
}

fn range(node: &impl GetSpan) -> Range {
    (node.span().start, node.span().end)
}

impl<'p> Lowering<'_, 'p> {
    fn global(&mut self, name: &'p str, at: Range) {
        let symbols = &mut self.out.tree.symbols;
        let id = *self.globals.entry(name).or_insert_with(|| {
            symbols.push(Symbol { name: name.into(), ..Symbol::default() });
            symbols.len() - 1
        });
        self.out.leaf_with_id(NodeKind::Name, at, id);
    }

    fn reference(&mut self, name: &IdentifierReference<'p>) {
        match name.reference_id.get().and_then(|reference| self.scoping.get_reference(reference).symbol_id()) {
            Some(symbol) => self.out.leaf_with_id(NodeKind::Name, range(name), symbol.index()),
            None => self.global(name.name.as_str(), range(name)),
        }
    }

    /// Makes `name` a local of the function that is being lowered.
    fn declare(&mut self, name: &BindingIdentifier<'p>) -> Option<SymbolId> {
        let id = name.symbol_id.get()?.index();
        let symbol = &mut self.out.tree.symbols[id];
        (symbol.owner, symbol.is_declared) = (self.out.function, true);
        Some(id)
    }

    fn binding(&mut self, name: &BindingIdentifier<'p>) {
        match self.declare(name) {
            Some(id) => self.out.leaf_with_id(NodeKind::Name, range(name), id),
            None => self.global(name.name.as_str(), range(name)),
        }
    }
}
