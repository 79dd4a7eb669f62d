//! Lowers JavaScript's functions and classes.

use oxc_ast::ast::{self, ClassElement, Expression};

use super::{Lowering, range};
use crate::syntax::script::NodeKind;

impl<'p> Lowering<'_, 'p> {
    /// It can be called from above, so its symbol stands for it and no statement is needed.
    pub fn function_declaration(&mut self, function: &ast::Function<'p>) {
        // An overload or a `declare` has no body.
        if function.body.is_none() {
            return;
        }
        let symbol = function.id.as_ref().and_then(|name| self.declare(name));
        self.function(function);
        let id = self.out.take_last().id();
        if let Some(symbol) = symbol {
            self.out.tree.symbols[symbol].hoisted = Some(id);
        }
    }

    pub fn function(&mut self, function: &ast::Function<'p>) {
        let mark = self.out.begin_function(function.id.as_ref().map_or("", |name| name.name.as_str()));
        if function.is_expression()
            && let Some(symbol) = function.id.as_ref().and_then(|name| self.declare(name))
        {
            self.out.tree.symbols[symbol].hoisted = Some(self.out.function);
        }
        self.parameters(&function.params);
        let statements = self.out.mark();
        if let Some(body) = &function.body {
            self.statements(&body.statements);
        }
        self.out.close(statements, NodeKind::Block, range(function));
        self.out.end_function(mark, range(function));
    }

    pub fn arrow(&mut self, arrow: &ast::ArrowFunctionExpression<'p>) {
        let mark = self.out.begin_function("");
        self.parameters(&arrow.params);
        let statements = self.out.mark();
        if let ast::ArrowFunctionBody::FunctionBody(body) = &arrow.body {
            self.statements(&body.statements);
            self.out.close(statements, NodeKind::Block, range(arrow));
        } else {
            self.expression(arrow.body.to_expression());
            self.out.close(statements, NodeKind::Return, range(arrow));
        }
        self.out.end_function(mark, range(arrow));
    }

    fn parameters(&mut self, parameters: &ast::FormalParameters<'p>) {
        let list = self.out.mark();
        for parameter in &parameters.items {
            let mark = self.out.mark();
            self.pattern(&parameter.pattern);
            if let Some(default) = &parameter.initializer {
                self.expression(default);
                self.out.close(mark, NodeKind::Default, range(parameter));
            }
        }
        if let Some(rest) = &parameters.rest {
            self.rest(&rest.rest);
        }
        self.out.close(list, NodeKind::List, range(parameters));
    }

    /// Leaves one node open: the class, or its assignment to its name.
    pub fn class(&mut self, class: &ast::Class<'p>) {
        let (assignment, at) = (self.out.mark(), range(class));
        if let Some(name) = &class.id {
            self.binding(name);
        }
        let mark = self.out.mark();
        if let Some(base) = &class.heritage {
            self.expression(&base.expression);
        }
        self.out.close(mark, NodeKind::List, at);
        self.decorators(&class.decorators);
        let id = self.out.new_class();
        let outer = std::mem::replace(&mut self.out.class, id);
        // Methods come first, since a field may call one that stands below it.
        for element in &class.body.body {
            if let ClassElement::MethodDefinition(method) = element {
                self.method(method);
            }
        }
        for element in &class.body.body {
            match element {
                ClassElement::PropertyDefinition(field) => self.field(&field.decorators, &field.key, &field.value),
                ClassElement::AccessorProperty(field) => self.field(&field.decorators, &field.key, &field.value),
                ClassElement::StaticBlock(block) => self.statements(&block.body),
                ClassElement::MethodDefinition(_) | ClassElement::TSIndexSignature(_) => {}
            }
        }
        self.out.class = outer;
        self.out.close_with_id(mark, NodeKind::Class, at, id);
        self.out.close_many(assignment, NodeKind::Assign, at);
    }

    fn decorators(&mut self, decorators: &[ast::Decorator<'p>]) {
        for decorator in decorators {
            self.effect(&decorator.expression);
        }
    }

    fn method(&mut self, method: &ast::MethodDefinition<'p>) {
        self.decorators(&method.decorators);
        for parameter in &method.value.params.items {
            self.decorators(&parameter.decorators);
        }
        if method.value.body.is_some() {
            let mark = self.out.mark();
            self.key(&method.key);
            self.function(&method.value);
            self.out.name_function_after_target();
            self.out.close(mark, NodeKind::Pair, range(method));
        }
    }

    fn field(&mut self, decorators: &[ast::Decorator<'p>], key: &ast::PropertyKey<'p>, value: &Option<Expression<'p>>) {
        self.decorators(decorators);
        match (value, key.as_expression()) {
            (Some(value), _) => self.pair(key, value),
            (None, Some(computed)) => self.effect(computed),
            (None, None) => {}
        }
    }
}
