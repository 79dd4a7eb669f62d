//! Lowers what JavaScript assigns to. A pattern becomes the list or map that it looks like.

use oxc_ast::ast::{self, AssignmentTarget, AssignmentTargetMaybeDefault, BindingPattern, SimpleAssignmentTarget};

use super::{Lowering, range};
use crate::syntax::script::NodeKind;

impl<'p> Lowering<'_, 'p> {
    pub fn pattern(&mut self, pattern: &BindingPattern<'p>) {
        let (mark, at) = (self.out.mark(), range(pattern));
        match pattern {
            BindingPattern::BindingIdentifier(name) => self.binding(name),
            BindingPattern::AssignmentPattern(default) => {
                self.pattern(&default.left);
                self.expression(&default.right);
                self.out.close(mark, NodeKind::Default, at);
            }
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    let pair = self.out.mark();
                    self.key(&property.key);
                    self.pattern(&property.value);
                    self.out.close(pair, NodeKind::Pair, range(property));
                }
                if let Some(rest) = &object.rest {
                    self.rest(rest);
                }
                self.out.close(mark, NodeKind::Map, at);
            }
            BindingPattern::ArrayPattern(array) => {
                for item in &array.elements {
                    match item {
                        Some(item) => self.pattern(item),
                        None => self.out.absent(),
                    }
                }
                if let Some(rest) = &array.rest {
                    self.rest(rest);
                }
                self.out.close(mark, NodeKind::List, at);
            }
        }
    }

    pub fn rest(&mut self, rest: &ast::BindingRestElement<'p>) {
        let mark = self.out.mark();
        self.pattern(&rest.argument);
        self.out.close(mark, NodeKind::Spread, range(rest));
    }

    pub fn target(&mut self, target: &AssignmentTarget<'p>) {
        let (mark, at) = (self.out.mark(), range(target));
        match target {
            AssignmentTarget::ArrayAssignmentTarget(array) => {
                for item in &array.elements {
                    match item {
                        Some(item) => self.target_with_default(item),
                        None => self.out.absent(),
                    }
                }
                self.rest_target(array.rest.as_deref());
                self.out.close(mark, NodeKind::List, at);
            }
            AssignmentTarget::ObjectAssignmentTarget(object) => {
                for property in &object.properties {
                    self.property_target(property);
                }
                self.rest_target(object.rest.as_deref());
                self.out.close(mark, NodeKind::Map, at);
            }
            _ => self.simple_target(target.to_simple_assignment_target()),
        }
    }

    pub fn simple_target(&mut self, target: &SimpleAssignmentTarget<'p>) {
        if let SimpleAssignmentTarget::AssignmentTargetIdentifier(name) = target {
            self.reference(name);
        } else if let Some(member) = target.as_member_expression() {
            self.member(member);
        } else if let Some(typed) = target.get_expression() {
            self.expression(typed);
        } else {
            self.out.absent();
        }
    }

    fn rest_target(&mut self, rest: Option<&ast::AssignmentTargetRest<'p>>) {
        if let Some(rest) = rest {
            let mark = self.out.mark();
            self.target(&rest.target);
            self.out.close(mark, NodeKind::Spread, range(rest));
        }
    }

    fn target_with_default(&mut self, target: &AssignmentTargetMaybeDefault<'p>) {
        let AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(default) = target else {
            return self.target(target.to_assignment_target());
        };
        let mark = self.out.mark();
        self.target(&default.binding);
        self.expression(&default.init);
        self.out.close(mark, NodeKind::Default, range(target));
    }

    fn property_target(&mut self, property: &ast::AssignmentTargetProperty<'p>) {
        let (pair, at) = (self.out.mark(), range(property));
        match property {
            ast::AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(short) => {
                self.out.key(range(&short.binding), short.binding.name.as_str());
                let mark = self.out.mark();
                self.reference(&short.binding);
                if let Some(default) = &short.init {
                    self.expression(default);
                }
                self.out.close_many(mark, NodeKind::Default, at);
            }
            ast::AssignmentTargetProperty::AssignmentTargetPropertyProperty(long) => {
                self.key(&long.name);
                self.target_with_default(&long.binding);
            }
        }
        self.out.close(pair, NodeKind::Pair, at);
    }
}
