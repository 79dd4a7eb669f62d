//! Lowers Python's statements.

use ruff_python_ast::{self as ast, Expr, Pattern, Stmt};

use super::scopes::{Binding, ScopeKind};
use super::{Lowering, range};
use crate::syntax::script::NodeKind;
use crate::syntax::script::builder::Range;

impl<'p> Lowering<'_, 'p> {
    pub fn statements(&mut self, body: &'p [Stmt]) {
        for statement in body {
            self.nested(range(statement), |this| this.statement(statement));
        }
    }

    fn block(&mut self, kind: NodeKind, body: &'p [Stmt], at: Range) {
        let mark = self.out.mark();
        self.statements(body);
        self.out.close(mark, kind, at);
    }

    fn branch(&mut self, body: &'p [Stmt], at: Range) {
        if !body.is_empty() {
            self.block(NodeKind::Branch, body, at);
        }
    }

    /// Expressions whose values are not wanted.
    pub fn effects(&mut self, expressions: impl IntoIterator<Item = &'p Expr>) {
        for expression in expressions {
            self.expression(expression);
            self.out.discard();
        }
    }

    fn statement(&mut self, statement: &'p Stmt) {
        let (mark, at) = (self.out.mark(), range(statement));
        match statement {
            Stmt::Expr(alone) => self.effects([&*alone.value]),
            Stmt::Assign(assign) => self.assign(&assign.targets, &assign.value, at),
            Stmt::AnnAssign(assign) => {
                self.annotation(Some(&assign.annotation));
                if let Some(value) = &assign.value {
                    self.assign(std::slice::from_ref(&assign.target), value, at);
                }
            }
            Stmt::AugAssign(assign) => {
                self.expression(&assign.target);
                self.expression(&assign.value);
                self.out.close(mark, NodeKind::Augment(super::expressions::operator(assign.op)), at);
            }
            Stmt::Return(exit) => {
                if let Some(value) = &exit.value {
                    self.expression(value);
                    self.out.close(mark, NodeKind::Return, at);
                }
            }
            Stmt::FunctionDef(function) => self.definition(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::Global(global) => self.declare(&global.names, Binding::Global),
            Stmt::Nonlocal(nonlocal) => self.declare(&nonlocal.names, Binding::Nonlocal),
            Stmt::Raise(raise) => self.effects(raise.exc.as_deref().into_iter().chain(raise.cause.as_deref())),
            Stmt::Assert(assert) => self.effects([&*assert.test].into_iter().chain(assert.msg.as_deref())),
            Stmt::Delete(delete) => self.delete(&delete.targets),
            Stmt::TypeAlias(alias) => self.annotation(Some(&alias.value)),
            Stmt::Pass(_) | Stmt::Break(_) | Stmt::Continue(_) | Stmt::IpyEscapeCommand(_) => {}
            Stmt::If(_) | Stmt::For(_) | Stmt::While(_) | Stmt::With(_) | Stmt::Try(_) | Stmt::Match(_) => {
                self.compound(statement)
            }
        }
    }

    fn compound(&mut self, statement: &'p Stmt) {
        let (mark, at) = (self.out.mark(), range(statement));
        match statement {
            Stmt::If(choice) => {
                self.effects([&*choice.test]);
                self.branch(&choice.body, at);
                for clause in &choice.elif_else_clauses {
                    self.effects(&clause.test);
                    self.branch(&clause.body, at);
                }
            }
            Stmt::For(each) => {
                self.expression(&each.target);
                self.expression(&each.iter);
                self.block(NodeKind::Block, &each.body, at);
                self.out.close(mark, NodeKind::Each, at);
                self.branch(&each.orelse, at);
            }
            Stmt::While(repeat) => {
                self.effects([&*repeat.test]);
                self.branch(&repeat.body, at);
                self.branch(&repeat.orelse, at);
            }
            Stmt::With(with) => {
                for item in &with.items {
                    let targets = item.optional_vars.as_deref().map_or(&[][..], std::slice::from_ref);
                    self.assign(targets, &item.context_expr, range(item));
                }
                self.statements(&with.body);
            }
            Stmt::Try(attempt) => {
                self.branch(&attempt.body, at);
                for ast::ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
                    self.effects(handler.type_.as_deref());
                    self.declare(&handler.name, Binding::Local);
                    self.branch(&handler.body, at);
                }
                self.branch(&attempt.orelse, at);
                self.statements(&attempt.finalbody);
            }
            Stmt::Match(choice) => self.match_cases(choice),
            _ => {}
        }
    }

    /// Each name that any pattern captures is taken to hold the subject.
    fn match_cases(&mut self, choice: &'p ast::StmtMatch) {
        let (mark, at) = (self.out.mark(), range(choice));
        let mut patterns: Vec<&Pattern> = choice.cases.iter().map(|case| &case.pattern).collect();
        while let Some(pattern) = patterns.pop() {
            let mut captured = &None;
            match pattern {
                Pattern::MatchSequence(list) => patterns.extend(&list.patterns),
                Pattern::MatchOr(list) => patterns.extend(&list.patterns),
                Pattern::MatchMapping(map) => {
                    patterns.extend(&map.patterns);
                    captured = &map.rest;
                }
                Pattern::MatchClass(class) => {
                    patterns.extend(&class.arguments.patterns);
                    patterns.extend(class.arguments.keywords.iter().map(|keyword| &keyword.pattern));
                }
                Pattern::MatchAs(named) => {
                    patterns.extend(named.pattern.as_deref());
                    captured = &named.name;
                }
                Pattern::MatchStar(rest) => captured = &rest.name,
                Pattern::MatchValue(_) | Pattern::MatchSingleton(_) => {}
            }
            if let Some(name) = captured {
                self.bind(name);
            }
        }
        self.out.close(mark, NodeKind::List, at);
        let subject = self.out.mark();
        self.expression(&choice.subject);
        self.out.close(subject, NodeKind::Group, at);
        self.out.close(mark, NodeKind::Assign, at);
        for case in &choice.cases {
            self.effects(case.guard.as_deref());
            self.branch(&case.body, at);
        }
    }

    /// In `a = b = value`, the value of each assignment is the next one.
    fn assign(&mut self, targets: &'p [Expr], value: &'p Expr, at: Range) {
        let mark = self.out.mark();
        self.expression(value);
        for target in targets.iter().rev() {
            match target {
                Expr::Name(name) => self.out.name_function(name.id.as_str()),
                Expr::Attribute(member) => self.out.name_function(member.attr.as_str()),
                _ => {}
            }
            let value = self.out.take_last();
            self.expression(target);
            self.out.repeat(value);
            self.out.close(mark, NodeKind::Assign, at);
        }
    }

    /// A name that is deleted means the builtin again.
    fn delete(&mut self, targets: &'p [Expr]) {
        for target in targets {
            let mark = self.out.mark();
            self.expression(target);
            if target.is_name_expr() {
                self.out.absent();
                self.out.close(mark, NodeKind::Assign, range(target));
            }
        }
    }

    fn declare(&mut self, names: impl IntoIterator<Item = &'p ast::Identifier>, binding: Binding) {
        for name in names {
            self.scopes.note(name.as_str(), binding);
        }
    }

    fn bind(&mut self, name: &'p ast::Identifier) {
        self.name(name.as_str(), range(name), Binding::Local);
    }

    /// An annotation is code too, but one with no call does nothing.
    fn annotation(&mut self, annotation: Option<&'p Expr>) {
        let code = self.out.tree.code;
        let may_call = |annotation: &&Expr| {
            let (start, end) = range(*annotation);
            code.get(start as usize..end as usize).is_some_and(|written| written.contains('('))
        };
        self.effects(annotation.filter(may_call));
    }

    fn definition(&mut self, function: &'p ast::StmtFunctionDef) {
        self.effects(function.decorator_list.iter().map(|decorator| &decorator.expression));
        self.annotation(function.returns.as_deref());
        for parameter in function.parameters.iter() {
            self.annotation(parameter.annotation());
        }
        let is_static = function.decorator_list.iter().any(|decorator| {
            decorator.expression.as_name_expr().is_some_and(|name| name.id.as_str() == "staticmethod")
        });
        let (mark, at) = (self.out.mark(), range(function));
        let is_method = self.scopes.is_in_class() && !is_static;
        self.bind(&function.name);
        self.function(Some(&function.parameters), is_method, at, |this| this.statements(&function.body));
        self.out.name_function(function.name.as_str());
        self.out.close(mark, NodeKind::Assign, at);
    }

    pub fn function(
        &mut self,
        parameters: Option<&'p ast::Parameters>,
        is_method: bool,
        at: Range,
        body: impl FnOnce(&mut Self),
    ) {
        let mark = self.out.begin_function("");
        let mut parameters: Vec<_> = parameters.into_iter().flat_map(ast::Parameters::iter).collect();
        let has_receiver = is_method && parameters.first().is_some_and(|first| !first.is_variadic());
        let receiver = has_receiver.then(|| parameters.remove(0));
        // Defaults are worked out in the scope around the function.
        let mut defaults = Vec::new();
        for default in parameters.iter().filter_map(|parameter| parameter.default()) {
            self.expression(default);
            defaults.push(self.out.take_last());
        }
        let mut defaults = defaults.into_iter();
        self.scopes.enter(ScopeKind::Function, self.out.function);
        for parameter in parameters {
            let mark = self.out.mark();
            self.bind(parameter.name());
            if parameter.is_variadic() {
                self.out.close(mark, NodeKind::Spread, range(&parameter));
            } else if let Some(default) = parameter.default().and_then(|_| defaults.next()) {
                self.out.repeat(default);
                self.out.close(mark, NodeKind::Default, range(&parameter));
            }
        }
        self.out.close(mark, NodeKind::List, at);
        let statements = self.out.mark();
        if let Some(receiver) = receiver {
            self.bind(receiver.name());
            self.out.this(range(&receiver));
            self.out.close(statements, NodeKind::Assign, range(&receiver));
        }
        body(self);
        self.out.close(statements, NodeKind::Block, at);
        self.scopes.leave();
        self.out.end_function(mark, at);
    }

    fn class(&mut self, class: &'p ast::StmtClassDef) {
        self.effects(class.decorator_list.iter().map(|decorator| &decorator.expression));
        let (assignment, at) = (self.out.mark(), range(class));
        self.bind(&class.name);
        let mark = self.out.mark();
        if let Some(bases) = &class.arguments {
            self.arguments(bases);
        }
        self.out.close(mark, NodeKind::List, at);

        let (id, skipped) = (self.out.new_class(), self.scopes.count());
        let outer = std::mem::replace(&mut self.out.class, id);
        self.scopes.enter(ScopeKind::Class, self.out.function);
        self.statements(&class.body);
        for (symbol, name) in self.scopes.locals(skipped) {
            let pair = self.out.mark();
            self.out.key(range(&class.name), name);
            self.out.leaf_with_id(NodeKind::Name, range(&class.name), symbol);
            self.out.close(pair, NodeKind::Pair, range(&class.name));
        }
        self.scopes.leave();
        self.out.class = outer;
        self.out.close_with_id(mark, NodeKind::Class, at, id);
        self.out.close(assignment, NodeKind::Assign, at);
    }

    fn import(&mut self, import: &'p ast::StmtImport) {
        for alias in &import.names {
            let (written, mut module) = (range(&alias.name), alias.name.as_str());
            // `import os.path` loads all of that, and binds `os`.
            if let (None, Some((package, _))) = (&alias.asname, module.split_once('.')) {
                let mark = self.out.mark();
                self.out.key(written, module);
                self.out.close(mark, NodeKind::Import, range(import));
                module = package;
            }
            let mark = self.out.mark();
            self.out.key(written, module);
            self.out.absent();
            self.name(alias.asname.as_ref().map_or(module, |name| name.as_str()), written, Binding::Local);
            self.out.close(mark, NodeKind::Import, range(import));
        }
    }

    fn import_from(&mut self, import: &'p ast::StmtImportFrom) {
        let at = range(import);
        let dots = ".".repeat((import.level as usize).min(crate::limits::NAME_BYTES));
        let module = dots + import.module.as_ref().map_or("", |module| module.as_str());
        self.out.key(import.module.as_ref().map_or(at, range), &module);
        let module = self.out.take_last();
        for alias in &import.names {
            let mark = self.out.mark();
            self.out.repeat(module);
            self.out.key(range(&alias.name), alias.name.as_str());
            if alias.name.as_str() != "*" {
                self.bind(alias.asname.as_ref().unwrap_or(&alias.name));
            }
            self.out.close(mark, NodeKind::Import, at);
        }
    }
}
