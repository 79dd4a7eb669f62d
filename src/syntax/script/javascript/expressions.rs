//! Lowers the expressions of JavaScript and TypeScript.

use oxc_ast::ast::{self, Argument, ArrayExpressionElement, ChainElement, Expression, MemberExpression, PropertyKey};
use oxc_syntax::operator::{AssignmentOperator, BinaryOperator, LogicalOperator};

use super::{Lowering, range};
use crate::syntax::script::builder::Range;
use crate::syntax::script::{NodeKind, Operator};

/// The operands and the operator of a binary or logical expression.
fn operation<'e, 'p>(expression: &'e Expression<'p>) -> Option<(&'e Expression<'p>, Operator, &'e Expression<'p>)> {
    match expression {
        Expression::BinaryExpression(binary) => {
            let operator = match binary.operator {
                BinaryOperator::Addition => Operator::Plus,
                BinaryOperator::BitwiseXOR => Operator::Xor,
                _ => Operator::Other,
            };
            Some((&binary.left, operator, &binary.right))
        }
        Expression::LogicalExpression(logic) => {
            let operator = if logic.operator == LogicalOperator::And { Operator::And } else { Operator::Or };
            Some((&logic.left, operator, &logic.right))
        }
        _ => None,
    }
}

impl<'p> Lowering<'_, 'p> {
    pub fn expression(&mut self, expression: &Expression<'p>) {
        // Without its parentheses and the types that it is said to have.
        let expression = expression.get_inner_expression();
        let (mark, at) = (self.out.mark(), range(expression));
        match expression {
            Expression::Identifier(name) if name.name == "undefined" => self.out.leaf(NodeKind::Unknown, at),
            Expression::Identifier(name) => self.reference(name),
            Expression::ThisExpression(_) => self.out.this(at),
            Expression::Super(_) => self.out.base(at),
            Expression::ImportMeta(_) => self.global("import.meta", at),
            Expression::StringLiteral(_) => self.out.leaf(NodeKind::Fragment, (at.0 + 1, at.1 - 1)),
            Expression::TemplateLiteral(template) => self.template(template),
            Expression::NumericLiteral(_) => self.out.leaf(NodeKind::Number, at),
            Expression::BooleanLiteral(_) => self.out.leaf(NodeKind::Boolean, at),
            Expression::CallExpression(call) => self.call(&call.callee, &call.arguments, at),
            Expression::NewExpression(call) => self.call(&call.callee, &call.arguments, at),
            Expression::ImportExpression(import) => self.dynamic_import(import),
            Expression::TaggedTemplateExpression(call) => {
                self.expression(&call.tag);
                self.template(&call.quasi);
                self.out.close(mark, NodeKind::Call, at);
            }
            Expression::ChainExpression(chain) => self.optional_chain(&chain.expression, at),
            Expression::BinaryExpression(_) | Expression::LogicalExpression(_) => self.operations(expression),
            Expression::ConditionalExpression(_) => self.conditional(expression),
            Expression::AssignmentExpression(assignment) => self.assignment(assignment),
            Expression::UpdateExpression(update) => {
                self.simple_target(&update.argument);
                self.out.leaf(NodeKind::Unknown, at);
                self.out.close(mark, NodeKind::Augment(Operator::Other), at);
            }
            Expression::UnaryExpression(unary) => self.wrapped(NodeKind::Block, &unary.argument, at),
            Expression::PrivateInExpression(test) => self.wrapped(NodeKind::Block, &test.right, at),
            Expression::AwaitExpression(awaited) => self.expression(&awaited.argument),
            Expression::YieldExpression(given) => self.given(given),
            Expression::SequenceExpression(sequence) => {
                for part in &sequence.expressions {
                    self.expression(part);
                }
                self.out.close(mark, NodeKind::Sequence, at);
            }
            Expression::ArrayExpression(array) => self.array(array),
            Expression::ObjectExpression(object) => self.object(object),
            Expression::FunctionExpression(function) => self.function(function),
            Expression::ArrowFunctionExpression(arrow) => self.arrow(arrow),
            Expression::ClassExpression(class) => self.class(class),
            Expression::JSXElement(element) => {
                self.element(element);
                self.out.close(mark, NodeKind::Block, at);
            }
            Expression::JSXFragment(fragment) => {
                self.children(&fragment.children);
                self.out.close(mark, NodeKind::Block, at);
            }
            _ => match expression.as_member_expression() {
                Some(member) => self.member(member),
                None => self.out.leaf(NodeKind::Unknown, at),
            },
        }
    }

    fn wrapped(&mut self, kind: NodeKind, inner: &Expression<'p>, at: Range) {
        let mark = self.out.mark();
        self.expression(inner);
        self.out.close(mark, kind, at);
    }

    /// What a generator yields is what its caller gets. Compilers also write `await` so, and then it is the value.
    fn given(&mut self, given: &ast::YieldExpression<'p>) {
        match &given.argument {
            Some(value) => self.wrapped(NodeKind::Return, value, range(given)),
            None => self.out.leaf(NodeKind::Unknown, range(given)),
        }
    }

    fn template(&mut self, template: &ast::TemplateLiteral<'p>) {
        let mark = self.out.mark();
        for (index, fragment) in template.quasis.iter().enumerate() {
            self.out.leaf(NodeKind::Fragment, range(fragment));
            if let Some(filled) = template.expressions.get(index) {
                self.expression(filled);
            }
        }
        self.out.close_many(mark, NodeKind::Text, range(template));
    }

    pub fn member(&mut self, member: &MemberExpression<'p>) {
        let (mark, mut kind) = (self.out.mark(), NodeKind::Member);
        self.expression(member.object());
        match member {
            MemberExpression::StaticMemberExpression(plain) => {
                self.out.key(range(&plain.property), plain.property.name.as_str())
            }
            MemberExpression::PrivateFieldExpression(private) => self.out.leaf(NodeKind::Key, range(&private.field)),
            MemberExpression::ComputedMemberExpression(computed) => {
                self.expression(&computed.expression);
                kind = NodeKind::Index;
            }
        }
        self.out.close(mark, kind, self.past_new(range(member)));
    }

    fn optional_chain(&mut self, chain: &ChainElement<'p>, at: Range) {
        match chain {
            ChainElement::CallExpression(call) => self.call(&call.callee, &call.arguments, at),
            ChainElement::TSNonNullExpression(sure) => self.expression(&sure.expression),
            _ => self.member(chain.to_member_expression()),
        }
    }

    fn call(&mut self, callee: &Expression<'p>, arguments: &[Argument<'p>], at: Range) {
        let mark = self.out.mark();
        self.expression(callee);
        for argument in arguments {
            match argument {
                Argument::SpreadElement(spread) => self.spread(spread),
                _ => self.expression(argument.to_expression()),
            }
        }
        self.out.close(mark, NodeKind::Call, self.past_new(at));
    }

    /// A call's place leaves out a `new` before it. The ids of findings, which users store, hash the text there.
    fn past_new(&self, (start, end): Range) -> Range {
        let written = self.out.tree.code.get(start as usize..end as usize).unwrap_or_default();
        written.strip_prefix("new ").map_or((start, end), |rest| (end - rest.trim_start().len() as u32, end))
    }

    fn dynamic_import(&mut self, import: &ast::ImportExpression<'p>) {
        let (mark, at) = (self.out.mark(), range(import));
        self.global("import", (at.0, at.0 + "import".len() as u32));
        self.expression(&import.source);
        if let Some(options) = &import.options {
            self.expression(options);
        }
        self.out.close(mark, NodeKind::Call, at);
    }

    fn spread(&mut self, spread: &ast::SpreadElement<'p>) {
        self.wrapped(NodeKind::Spread, &spread.argument, range(spread));
    }

    /// A long sum leans to the left, and is walked without recursion.
    fn operations(&mut self, mut first: &Expression<'p>) {
        let (mark, mut chain) = (self.out.mark(), Vec::new());
        while let Some((left, operator, right)) = operation(first) {
            chain.push((operator, right, range(first)));
            first = left;
        }
        self.expression(first);
        for (operator, right, at) in chain.into_iter().rev() {
            if matches!(operator, Operator::And | Operator::Or) && is_assigning(right) {
                // A minifier writes `if (a) b = c` so.
                self.wrapped(NodeKind::Branch, right, range(right));
            } else {
                self.expression(right);
            }
            self.out.close(mark, NodeKind::Binary(operator), at);
        }
    }

    fn conditional(&mut self, mut last: &Expression<'p>) {
        let (mark, at) = (self.out.mark(), range(last));
        while let Expression::ConditionalExpression(choice) = last {
            self.expression(&choice.test);
            self.expression(&choice.consequent);
            last = &choice.alternate;
        }
        self.expression(last);
        self.out.close(mark, NodeKind::Choice, at);
    }

    fn assignment(&mut self, assignment: &ast::AssignmentExpression<'p>) {
        let mark = self.out.mark();
        self.target(&assignment.left);
        self.expression(&assignment.right);
        self.out.name_function_after_target();
        let kind = match assignment.operator {
            AssignmentOperator::Assign => NodeKind::Assign,
            AssignmentOperator::Addition => NodeKind::Augment(Operator::Plus),
            AssignmentOperator::BitwiseXOR => NodeKind::Augment(Operator::Xor),
            logical if logical.is_logical() => NodeKind::Augment(Operator::Or),
            _ => NodeKind::Augment(Operator::Other),
        };
        self.out.close(mark, kind, range(assignment));
    }

    fn array(&mut self, array: &ast::ArrayExpression<'p>) {
        let mark = self.out.mark();
        for item in &array.elements {
            match item {
                ArrayExpressionElement::SpreadElement(spread) => self.spread(spread),
                ArrayExpressionElement::Elision(_) => self.out.absent(),
                _ => self.expression(item.to_expression()),
            }
        }
        self.out.close(mark, NodeKind::List, range(array));
    }

    fn object(&mut self, object: &ast::ObjectExpression<'p>) {
        let mark = self.out.mark();
        // In an object's methods, `this` is the object and not that of the class around it.
        let has_methods = object.properties.iter().any(|property| {
            matches!(property, ast::ObjectPropertyKind::ObjectProperty(property)
                if matches!(property.value, Expression::FunctionExpression(_)))
        });
        let outer = self.out.class;
        let id = if has_methods { self.out.new_class() } else { 0 };
        for property in &object.properties {
            match property {
                ast::ObjectPropertyKind::ObjectProperty(property) => {
                    let is_method = matches!(property.value, Expression::FunctionExpression(_));
                    self.out.class = if is_method { id } else { outer };
                    self.pair(&property.key, &property.value);
                    self.out.class = outer;
                }
                ast::ObjectPropertyKind::SpreadProperty(spread) => self.spread(spread),
            }
        }
        self.out.close_with_id(mark, NodeKind::Map, range(object), id);
    }

    pub fn pair(&mut self, key: &PropertyKey<'p>, value: &Expression<'p>) {
        let mark = self.out.mark();
        self.key(key);
        self.expression(value);
        self.out.name_function_after_target();
        self.out.close(mark, NodeKind::Pair, (range(key).0, range(value).1));
    }

    pub fn key(&mut self, key: &PropertyKey<'p>) {
        match key {
            PropertyKey::StaticIdentifier(name) => self.out.key(range(key), name.name.as_str()),
            PropertyKey::PrivateIdentifier(_) => self.out.leaf(NodeKind::Key, range(key)),
            PropertyKey::StringLiteral(name) => {
                self.out.key((name.span.start + 1, name.span.end - 1), name.value.as_str())
            }
            _ => self.expression(key.to_expression()),
        }
    }
}

fn is_assigning(expression: &Expression<'_>) -> bool {
    matches!(expression, Expression::AssignmentExpression(_) | Expression::SequenceExpression(_))
}
