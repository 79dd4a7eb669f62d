//! Lowers JSX to the expressions that it holds.

use oxc_ast::ast::{self, JSXAttributeItem, JSXAttributeValue, JSXChild};

use super::Lowering;

impl<'p> Lowering<'_, 'p> {
    pub fn element(&mut self, element: &ast::JSXElement<'p>) {
        for attribute in &element.opening_element.attributes {
            match attribute {
                JSXAttributeItem::SpreadAttribute(spread) => self.effect(&spread.argument),
                JSXAttributeItem::Attribute(attribute) => match &attribute.value {
                    Some(JSXAttributeValue::ExpressionContainer(container)) => self.container(container),
                    Some(JSXAttributeValue::Element(element)) => self.element(element),
                    Some(JSXAttributeValue::Fragment(fragment)) => self.children(&fragment.children),
                    Some(JSXAttributeValue::StringLiteral(_)) | None => {}
                },
            }
        }
        self.children(&element.children);
    }

    pub fn children(&mut self, children: &[JSXChild<'p>]) {
        for child in children {
            match child {
                JSXChild::Element(element) => self.element(element),
                JSXChild::Fragment(fragment) => self.children(&fragment.children),
                JSXChild::ExpressionContainer(container) => self.container(container),
                JSXChild::Spread(spread) => self.effect(&spread.expression),
                JSXChild::Text(_) => {}
            }
        }
    }

    fn container(&mut self, container: &ast::JSXExpressionContainer<'p>) {
        if let Some(expression) = container.expression.as_expression() {
            self.effect(expression);
        }
    }
}
