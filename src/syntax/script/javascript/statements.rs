//! Lowers the statements of JavaScript and TypeScript.

use oxc_ast::ast::{self, Declaration, Expression, ModuleDeclaration, Statement};

use super::{Lowering, range};
use crate::syntax::script::NodeKind;
use crate::syntax::script::builder::Range;

impl<'p> Lowering<'_, 'p> {
    pub fn statements(&mut self, body: &[Statement<'p>]) {
        for statement in body {
            self.statement(statement);
        }
    }

    /// An expression whose value is not wanted.
    pub fn effect(&mut self, expression: &Expression<'p>) {
        self.expression(expression);
        self.out.discard();
    }

    fn effects<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expression<'p>>)
    where
        'p: 'e,
    {
        for expression in expressions {
            self.effect(expression);
        }
    }

    fn branch(&mut self, body: &[Statement<'p>], at: Range) {
        let mark = self.out.mark();
        self.statements(body);
        self.out.close(mark, NodeKind::Branch, at);
    }

    fn branch_of(&mut self, statement: &Statement<'p>) {
        self.branch(std::slice::from_ref(statement), range(statement));
    }

    fn statement(&mut self, statement: &Statement<'p>) {
        let (mark, at) = (self.out.mark(), range(statement));
        match statement {
            Statement::ExpressionStatement(alone) => self.effect(&alone.expression),
            Statement::BlockStatement(block) => self.statements(&block.body),
            Statement::ReturnStatement(exit) => {
                if let Some(value) = &exit.argument {
                    self.expression(value);
                    self.out.close(mark, NodeKind::Return, at);
                }
            }
            Statement::IfStatement(choice) => self.choice(choice),
            Statement::ForOfStatement(each) => self.each(&each.left, &each.right, &each.body, at),
            Statement::ForInStatement(each) => self.each(&each.left, &each.right, &each.body, at),
            Statement::ForStatement(repeat) => self.counted_loop(repeat),
            Statement::WhileStatement(repeat) => {
                self.effect(&repeat.test);
                self.branch_of(&repeat.body);
            }
            Statement::DoWhileStatement(repeat) => {
                self.branch_of(&repeat.body);
                self.effect(&repeat.test);
            }
            Statement::SwitchStatement(switch) => {
                self.effect(&switch.discriminant);
                for case in &switch.cases {
                    self.effects(&case.test);
                    self.branch(&case.consequent, at);
                }
            }
            Statement::TryStatement(attempt) => self.attempt(attempt),
            Statement::ThrowStatement(throw) => self.effect(&throw.argument),
            Statement::LabeledStatement(labelled) => self.statement(&labelled.body),
            Statement::WithStatement(with) => {
                self.effect(&with.object);
                self.statement(&with.body);
            }
            _ => {
                if let Some(declaration) = statement.as_declaration() {
                    self.declaration(declaration);
                } else if let Some(declaration) = statement.as_module_declaration() {
                    self.module_declaration(declaration);
                }
            }
        }
    }

    /// The branches of a chain of `else if` become siblings.
    fn choice(&mut self, mut choice: &ast::IfStatement<'p>) {
        loop {
            self.effect(&choice.test);
            self.branch_of(&choice.consequent);
            match &choice.alternate {
                Some(Statement::IfStatement(next)) => choice = next,
                Some(last) => return self.branch_of(last),
                None => return,
            }
        }
    }

    fn each(&mut self, left: &ast::ForStatementLeft<'p>, sequence: &Expression<'p>, body: &Statement<'p>, at: Range) {
        let mark = self.out.mark();
        match left {
            ast::ForStatementLeft::VariableDeclaration(variables) => match variables.declarations.first() {
                Some(variable) => self.pattern(&variable.id),
                None => self.out.absent(),
            },
            _ => self.target(left.to_assignment_target()),
        }
        self.expression(sequence);
        let statements = self.out.mark();
        self.statement(body);
        self.out.close(statements, NodeKind::Block, at);
        self.out.close(mark, NodeKind::Each, at);
    }

    fn counted_loop(&mut self, repeat: &ast::ForStatement<'p>) {
        match &repeat.init {
            Some(ast::ForStatementInit::VariableDeclaration(variables)) => self.variables(variables),
            Some(start) => self.effect(start.to_expression()),
            None => {}
        }
        self.effects(&repeat.test);
        // The step comes first, so that the body is not read for the counter's first value alone.
        let mark = self.out.mark();
        self.effects(&repeat.update);
        self.statement(&repeat.body);
        self.out.close(mark, NodeKind::Branch, range(repeat));
    }

    fn attempt(&mut self, attempt: &ast::TryStatement<'p>) {
        self.branch(&attempt.block.body, range(attempt));
        if let Some(handler) = &attempt.handler {
            if let Some(caught) = &handler.param {
                let mark = self.out.mark();
                self.pattern(&caught.pattern);
                self.out.leaf(NodeKind::Unknown, range(caught));
                self.out.close(mark, NodeKind::Assign, range(caught));
            }
            self.branch(&handler.body.body, range(attempt));
        }
        if let Some(last) = &attempt.finalizer {
            self.statements(&last.body);
        }
    }

    fn variables(&mut self, variables: &ast::VariableDeclaration<'p>) {
        // `declare const process` only gives a global a type.
        for variable in variables.declarations.iter().filter(|_| !variables.declare) {
            let mark = self.out.mark();
            self.pattern(&variable.id);
            match &variable.init {
                Some(value) => {
                    self.expression(value);
                    self.out.name_function_after_target();
                    self.out.close(mark, NodeKind::Assign, range(variable));
                }
                None => _ = self.out.take_last(),
            }
        }
    }

    fn declaration(&mut self, declaration: &Declaration<'p>) {
        match declaration {
            Declaration::VariableDeclaration(variables) => self.variables(variables),
            Declaration::FunctionDeclaration(function) => self.function_declaration(function),
            Declaration::ClassDeclaration(class) => self.class(class),
            Declaration::TSEnumDeclaration(choices) => {
                self.effects(choices.body.members.iter().filter_map(|member| member.initializer.as_ref()))
            }
            Declaration::TSNamespaceDeclaration(namespace) => self.namespace(namespace),
            Declaration::TSImportEqualsDeclaration(import) => {
                if let ast::TSModuleReference::ExternalModuleReference(module) = &import.module_reference {
                    self.import(&module.expression, None, Some(&import.id), range(&**import));
                }
            }
            _ => {}
        }
    }

    fn namespace(&mut self, namespace: &ast::TSNamespaceDeclaration<'p>) {
        match &namespace.body {
            ast::TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => self.namespace(inner),
            ast::TSNamespaceDeclarationBody::TSModuleBlock(block) => self.statements(&block.body),
        }
    }

    fn module_declaration(&mut self, declaration: &ModuleDeclaration<'p>) {
        use ast::ExportDefaultDeclarationKind as Exported;

        let at = range(declaration);
        match declaration {
            ModuleDeclaration::ImportDeclaration(import) if import.import_kind.is_value() => self.imports(import),
            ModuleDeclaration::ExportAllDeclaration(export) if export.export_kind.is_value() => {
                self.import(&export.source, None, None, at)
            }
            ModuleDeclaration::ExportFromDeclaration(export) if export.export_kind.is_value() => {
                self.import(&export.source, None, None, at)
            }
            ModuleDeclaration::ExportDeclaration(export) => self.declaration(&export.declaration),
            ModuleDeclaration::ExportDefaultDeclaration(export) => match &export.declaration {
                Exported::FunctionDeclaration(function) => self.function_declaration(function),
                Exported::ClassDeclaration(class) => self.class(class),
                other => self.effects(other.as_expression()),
            },
            ModuleDeclaration::TSExportAssignment(export) => self.effect(&export.expression),
            _ => {}
        }
    }

    fn imports(&mut self, import: &ast::ImportDeclaration<'p>) {
        use ast::ImportDeclarationSpecifier::{ImportDefaultSpecifier, ImportNamespaceSpecifier, ImportSpecifier};

        let (module, at) = (&import.source, range(import));
        let specifiers = import.specifiers.as_ref().map_or(&[][..], |specifiers| specifiers.as_slice());
        if specifiers.is_empty() {
            self.import(module, None, None, at);
        }
        for specifier in specifiers {
            match specifier {
                ImportSpecifier(one) => self.import(module, Some(one.imported.name().as_str()), Some(&one.local), at),
                ImportDefaultSpecifier(main) => self.import(module, Some("default"), Some(&main.local), at),
                ImportNamespaceSpecifier(all) => self.import(module, None, Some(&all.local), at),
            }
        }
    }

    fn import(
        &mut self,
        module: &ast::StringLiteral<'p>,
        member: Option<&str>,
        target: Option<&ast::BindingIdentifier<'p>>,
        at: Range,
    ) {
        let mark = self.out.mark();
        let name = module.value.as_str();
        self.out.key((module.span.start + 1, module.span.end - 1), name);
        if let Some(target) = target {
            match member {
                Some(member) => self.out.key(range(target), member),
                None => self.out.absent(),
            }
            self.binding(target);
        }
        self.out.close(mark, NodeKind::Import, at);
    }
}
