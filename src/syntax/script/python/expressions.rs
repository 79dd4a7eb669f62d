//! Lowers Python's expressions.

use ruff_python_ast::{self as ast, Expr, InterpolatedStringElement};
use ruff_text_size::TextRange;

use super::scopes::{Binding, ScopeKind};
use super::{Lowering, range};
use crate::syntax::script::builder::Range;
use crate::syntax::script::{NodeKind, Operator};

pub fn operator(operator: ast::Operator) -> Operator {
    match operator {
        ast::Operator::Add => Operator::Plus,
        ast::Operator::Div => Operator::Slash,
        ast::Operator::Mod => Operator::Percent,
        ast::Operator::BitXor => Operator::Xor,
        ast::Operator::BitOr | ast::Operator::Mult => Operator::Blend,
        _ => Operator::Other,
    }
}

/// `[::-1]`.
fn is_reversal(index: &Expr) -> bool {
    let Expr::Slice(ast::ExprSlice { lower: None, upper: None, step: Some(step), .. }) = index else { return false };
    let Expr::UnaryOp(ast::ExprUnaryOp { op: ast::UnaryOp::USub, operand, .. }) = &**step else { return false };
    matches!(&**operand, Expr::NumberLiteral(ast::ExprNumberLiteral { value: ast::Number::Int(one), .. }) if *one == 1)
}

impl<'p> Lowering<'_, 'p> {
    pub fn expression(&mut self, expression: &'p Expr) {
        self.nested(range(expression), |this| this.lower(expression));
    }

    pub fn name(&mut self, name: &'p str, at: Range, binding: Binding) {
        let id = self.scopes.note(name, binding);
        self.out.leaf_with_id(NodeKind::Name, at, id);
    }

    fn all(&mut self, kind: NodeKind, parts: impl IntoIterator<Item = &'p Expr>, at: Range) {
        let mark = self.out.mark();
        for part in parts {
            self.expression(part);
        }
        self.out.close(mark, kind, at);
    }

    fn lower(&mut self, expression: &'p Expr) {
        let (mark, at) = (self.out.mark(), range(expression));
        match expression {
            Expr::Name(name) if name.ctx.is_invalid() => self.out.leaf(NodeKind::Unknown, at),
            Expr::Name(name) if name.ctx.is_load() => self.name(name.id.as_str(), at, Binding::Used),
            Expr::Name(name) => self.name(name.id.as_str(), at, Binding::Local),
            Expr::Attribute(member) => {
                self.expression(&member.value);
                self.out.key(range(&member.attr), member.attr.as_str());
                self.out.close(mark, NodeKind::Member, at);
            }
            Expr::Subscript(item) if is_reversal(&item.slice) => self.all(NodeKind::Reversed, [&*item.value], at),
            Expr::Subscript(item) => self.all(NodeKind::Index, [&*item.value, &*item.slice], at),
            Expr::Call(call) => self.call(call, at),
            Expr::StringLiteral(_) | Expr::BytesLiteral(_) | Expr::FString(_) | Expr::TString(_) => {
                self.string(expression);
                self.out.close_many(mark, NodeKind::Text, at);
            }
            Expr::NumberLiteral(_) => self.out.leaf(NodeKind::Number, at),
            Expr::BooleanLiteral(_) => self.out.leaf(NodeKind::Boolean, at),
            Expr::NoneLiteral(_) | Expr::EllipsisLiteral(_) | Expr::IpyEscapeCommand(_) => {
                self.out.leaf(NodeKind::Unknown, at)
            }
            Expr::BinOp(_) => self.arithmetic(expression),
            Expr::BoolOp(logic) => self.logic(logic),
            Expr::UnaryOp(unary) => self.all(NodeKind::Block, [&*unary.operand], at),
            Expr::Compare(test) => self.all(NodeKind::Block, [&*test.left].into_iter().chain(&test.comparators), at),
            Expr::Slice(slice) => {
                let bounds = [&slice.lower, &slice.upper, &slice.step];
                self.all(NodeKind::Block, bounds.into_iter().filter_map(|bound| bound.as_deref()), at)
            }
            Expr::If(choice) => self.all(NodeKind::Choice, [&*choice.test, &*choice.body, &*choice.orelse], at),
            Expr::List(list) => self.all(NodeKind::List, &list.elts, at),
            Expr::Tuple(tuple) => self.all(NodeKind::List, &tuple.elts, at),
            Expr::Set(set) => self.all(NodeKind::List, &set.elts, at),
            Expr::Dict(map) => self.map(map),
            Expr::Starred(spread) => self.all(NodeKind::Spread, [&*spread.value], at),
            Expr::ListComp(list) => self.comprehension(&list.generators, None, &list.elt, at),
            Expr::SetComp(set) => self.comprehension(&set.generators, None, &set.elt, at),
            Expr::Generator(items) => self.comprehension(&items.generators, None, &items.elt, at),
            Expr::DictComp(map) => self.comprehension(&map.generators, map.key.as_deref(), &map.value, at),
            Expr::Await(awaited) => self.expression(&awaited.value),
            // What a generator yields is what its caller gets.
            Expr::Yield(given) => self.all(NodeKind::Return, given.value.as_deref(), at),
            Expr::YieldFrom(given) => self.all(NodeKind::Return, [&*given.value], at),
            Expr::Named(named) => self.named(named),
            Expr::Lambda(lambda) => self.function(lambda.parameters.as_deref(), false, at, |this| {
                this.all(NodeKind::Return, [&*lambda.body], at)
            }),
        }
    }

    fn call(&mut self, call: &'p ast::ExprCall, at: Range) {
        if call.func.as_name_expr().is_some_and(|name| name.id.as_str() == "super") && call.arguments.is_empty() {
            return self.out.base(at);
        }
        let mark = self.out.mark();
        self.expression(&call.func);
        self.arguments(&call.arguments);
        self.out.close(mark, NodeKind::Call, at);
    }

    pub fn arguments(&mut self, arguments: &'p ast::Arguments) {
        for argument in &arguments.args {
            self.expression(argument);
        }
        for keyword in &arguments.keywords {
            let mark = self.out.mark();
            if let Some(name) = &keyword.arg {
                self.out.key(range(name), name.as_str());
            }
            self.expression(&keyword.value);
            let kind = if keyword.arg.is_some() { NodeKind::Pair } else { NodeKind::Spread };
            self.out.close(mark, kind, range(keyword));
        }
    }

    fn named(&mut self, named: &'p ast::ExprNamed) {
        let mark = self.out.mark();
        match &*named.target {
            Expr::Name(name) => {
                let id = self.scopes.note_outside_comprehension(name.id.as_str());
                self.out.leaf_with_id(NodeKind::Name, range(name), id);
            }
            other => self.expression(other),
        }
        self.expression(&named.value);
        self.out.close(mark, NodeKind::Assign, range(named));
    }

    /// A long sum leans to the left, and is walked without recursion.
    fn arithmetic(&mut self, mut first: &'p Expr) {
        let (mark, mut chain) = (self.out.mark(), Vec::new());
        while let Expr::BinOp(binary) = first {
            chain.push(binary);
            first = &binary.left;
        }
        self.expression(first);
        for binary in chain.into_iter().rev() {
            self.expression(&binary.right);
            self.out.close(mark, NodeKind::Binary(operator(binary.op)), range(binary));
        }
    }

    fn logic(&mut self, logic: &'p ast::ExprBoolOp) {
        let Some((first, rest)) = logic.values.split_first() else { return self.out.absent() };
        let (mark, operator) = (self.out.mark(), if logic.op.is_or() { Operator::Or } else { Operator::And });
        self.expression(first);
        for operand in rest {
            self.expression(operand);
            self.out.close(mark, NodeKind::Binary(operator), range(logic));
        }
    }

    fn map(&mut self, map: &'p ast::ExprDict) {
        let mark = self.out.mark();
        for item in &map.items {
            let pair = self.out.mark();
            match &item.key {
                Some(Expr::StringLiteral(key)) => self.out.key(range(key), key.value.to_str()),
                Some(key) => self.expression(key),
                None => {}
            }
            self.expression(&item.value);
            self.out.close(pair, if item.key.is_some() { NodeKind::Pair } else { NodeKind::Spread }, range(item));
        }
        self.out.close(mark, NodeKind::Map, range(map));
    }

    /// Each clause becomes a loop around the next.
    fn comprehension(&mut self, clauses: &'p [ast::Comprehension], key: Option<&'p Expr>, item: &'p Expr, at: Range) {
        let mut marks = Vec::new();
        for (index, clause) in clauses.iter().enumerate() {
            // The first sequence is worked out in the scope around it.
            self.expression(&clause.iter);
            let sequence = self.out.take_last();
            if index == 0 {
                self.scopes.enter(ScopeKind::Comprehension, self.out.function);
            }
            let each = self.out.mark();
            self.expression(&clause.target);
            self.out.repeat(sequence);
            marks.push((each, self.out.mark()));
            self.effects(&clause.ifs);
        }
        match key {
            Some(key) => self.all(NodeKind::Group, [key, item], at),
            None => self.expression(item),
        }
        if !marks.is_empty() {
            self.scopes.leave();
        }
        for (each, body) in marks.into_iter().rev() {
            self.out.close_many(body, NodeKind::Sequence, at);
            self.out.close(each, NodeKind::Each, at);
        }
    }

    fn fragment(&mut self, content: TextRange, is_raw: bool) {
        self.out.leaf(if is_raw { NodeKind::RawFragment } else { NodeKind::Fragment }, range(&content));
    }

    fn plain_string(&mut self, string: &ast::StringLiteral) {
        self.fragment(content(range(string), string.flags), string.flags.prefix().is_raw());
    }

    fn string(&mut self, expression: &'p Expr) {
        match expression {
            Expr::StringLiteral(strings) => {
                for string in &strings.value {
                    self.plain_string(string);
                }
            }
            Expr::BytesLiteral(strings) => {
                for bytes in &strings.value {
                    self.fragment(content(range(bytes), bytes.flags), bytes.flags.prefix().is_raw());
                }
            }
            Expr::FString(strings) => {
                for part in &strings.value {
                    match part {
                        ast::FStringPart::Literal(string) => self.plain_string(string),
                        ast::FStringPart::FString(string) => {
                            self.interpolated(&string.elements, string.flags.prefix().is_raw())
                        }
                    }
                }
            }
            Expr::TString(strings) => {
                for string in &strings.value {
                    self.interpolated(&string.elements, string.flags.prefix().is_raw());
                }
            }
            _ => {}
        }
    }

    fn interpolated(&mut self, elements: &'p [InterpolatedStringElement], is_raw: bool) {
        for element in elements {
            let filled = match element {
                InterpolatedStringElement::Literal(literal) => {
                    self.fragment(literal.range, is_raw);
                    continue;
                }
                InterpolatedStringElement::Interpolation(filled) => filled,
            };
            let (mark, at) = (self.out.mark(), range(filled));
            if let Some(format) = &filled.format_spec {
                self.nested(at, |this| this.interpolated(&format.elements, is_raw));
            }
            self.expression(&filled.expression);
            self.out.close_many(mark, NodeKind::Sequence, at);
        }
    }
}

/// What stands between a string's quotation marks. After an error, they may not both be there.
fn content((start, end): Range, flags: impl ast::StringFlags) -> TextRange {
    let start = (start + u32::from(flags.opener_len())).min(end);
    TextRange::new(start.into(), end.saturating_sub(flags.closer_len().into()).max(start).into())
}
