//! What each kind of node evaluates to.

use compact_str::CompactString;

use super::Evaluator;
use crate::catalog::library::handles;
use crate::extract::script::library;
use crate::extract::script::object::{KeyedItem, Object, Own};
use crate::facts::Value;
use crate::limits;
use crate::syntax::script::{Node, NodeKind, Operator};
use crate::syntax::{Language, encoded};

impl<'t> Evaluator<'_, 't> {
    pub fn meaning(&mut self, node: &'t Node) -> Object {
        let tree = self.tree;
        match node.kind {
            NodeKind::Absent | NodeKind::Unknown => Object::unknown(),
            NodeKind::Name => self.look_up(node),
            NodeKind::This => Own::Instance(node.id()).into(),
            NodeKind::Super => self.base_of(node.id()),
            NodeKind::Key | NodeKind::Number | NodeKind::Boolean | NodeKind::RawFragment => {
                Value::known(tree.text(node)).into()
            }
            NodeKind::Fragment => Object::literal(self.scan, &node.span(), tree.text(node)).into(),
            NodeKind::Text => self.text(node).into(),
            NodeKind::Member => {
                let holder = self.child(node, 0);
                self.member_of(&holder, node, tree.text(tree.child(node, 1)))
            }
            NodeKind::Index => {
                let (holder, index) = (self.child(node, 0), self.child(node, 1));
                holder.index(self.scan, &node.span(), &index.value)
            }
            NodeKind::Reversed => self.reversed(node),
            NodeKind::Call => self.call(node),
            NodeKind::Binary(_) => self.binary(node),
            NodeKind::Choice => self.choice(node),
            NodeKind::Assign => self.assignment(node),
            NodeKind::Augment(operator) => self.augment(node, operator),
            NodeKind::Each => self.each(node),
            NodeKind::List | NodeKind::Map => self.collection(node),
            NodeKind::Function => Own::Function(node.id()).into(),
            NodeKind::Class => self.class(node),
            NodeKind::Return => self.give_back(node),
            NodeKind::Import => self.import(node),
            NodeKind::Branch => self.in_branch(|this| this.sequence(node)),
            NodeKind::Sequence => self.sequence(node),
            NodeKind::Block => self.block(node),
            NodeKind::Group | NodeKind::Pair | NodeKind::Spread | NodeKind::Default => self.group(node),
        }
    }

    fn sequence(&mut self, node: &'t Node) -> Object {
        let mut last = Object::unknown();
        for child in self.tree.children(node) {
            // A text that is still held here could not grow in place.
            drop(last);
            last = self.eval(child);
        }
        last
    }

    fn block(&mut self, node: &'t Node) -> Object {
        for child in self.tree.children(node) {
            let operand = self.eval(child);
            if matches!(child.kind, NodeKind::Name | NodeKind::Member) {
                library::note_choice(self.scan, &operand.value);
            }
        }
        Object::unknown()
    }

    fn group(&mut self, node: &'t Node) -> Object {
        let mut whole = Value::unknown();
        for child in self.tree.children(node) {
            whole.absorb(&self.eval(child).value.taints);
        }
        whole.into()
    }

    fn give_back(&mut self, node: &'t Node) -> Object {
        let object = self.child(node, 0);
        let mut all = match self.frame.returned.take() {
            Some(earlier) => earlier.either(object.clone()),
            None => object.clone(),
        };
        self.fold(node, &mut all);
        self.frame.returned = Some(all);
        object
    }

    fn text(&mut self, node: &'t Node) -> Value {
        let mut value = Value::default();
        for part in self.tree.children(node) {
            let written = self.tree.text(part);
            match part.kind {
                NodeKind::Fragment if written.contains('\\') => {
                    value.append(&Object::literal(self.scan, &node.span(), written))
                }
                NodeKind::Fragment | NodeKind::RawFragment => value.push_str(written),
                _ => value.append(&self.eval(part).value),
            }
        }
        value
    }

    fn reversed(&mut self, node: &'t Node) -> Object {
        let sequence = self.child(node, 0);
        if sequence.value.is_known() {
            self.scan.decode(&node.span(), &sequence.value, encoded::reversed).into()
        } else {
            Value::derived([&sequence.value]).into()
        }
    }

    /// A long chain of `+` leans to the left, and is walked without recursion.
    fn binary(&mut self, node: &'t Node) -> Object {
        let (mut chain, mut first) = (Vec::new(), node);
        while let NodeKind::Binary(operator) = first.kind {
            chain.push((operator, self.tree.child(first, 1)));
            first = self.tree.child(first, 0);
        }
        let mut result = self.eval(first);
        for (operator, operand) in chain.into_iter().rev() {
            let right = self.eval(operand);
            if operator == Operator::Other {
                library::note_choice(self.scan, &result.value);
                library::note_choice(self.scan, &right.value);
            }
            result = apply(operator, result, right);
            self.fold(operand, &mut result);
        }
        result
    }

    fn choice(&mut self, node: &'t Node) -> Object {
        let mut result = Object::unknown();
        for (index, arm) in self.tree.children(node).chunks(2).enumerate() {
            if let [test, _] = arm {
                self.eval(test);
            }
            let value = self.in_branch(|this| this.eval(&arm[arm.len() - 1]));
            result = if index == 0 { value } else { result.either(value) };
            self.fold(node, &mut result);
        }
        result
    }

    fn collection(&mut self, node: &'t Node) -> Object {
        let mut parts = Vec::with_capacity(self.tree.children(node).len());
        for part in self.tree.children(node) {
            self.add_part(part, &mut parts);
            if let (NodeKind::Pair, Some((key, object))) = (part.kind, parts.last()) {
                library::set_field(self.scan, &part.span(), key, &object.value);
                // Its methods reach its other members through `this`.
                let name = self.tree.child(part, 0);
                if node.id() > 0 && name.kind == NodeKind::Key {
                    self.define_member(node.id(), self.tree.text(name), object.clone());
                }
            }
        }
        let mut object = Object::collection(parts);
        // In JavaScript, what stands between braces may have any method.
        object.edit().is_collection = self.is_python();
        object
    }

    /// Adds an item, a field or an argument, or all those of a spread.
    pub fn add_part(&mut self, node: &'t Node, parts: &mut Vec<KeyedItem>) {
        match node.kind {
            NodeKind::Pair => {
                let key = match self.tree.child(node, 0) {
                    key if key.kind == NodeKind::Key => self.tree.text(key).into(),
                    computed => self.eval(computed).into_value().text,
                };
                parts.push((key, self.child(node, 1)));
            }
            NodeKind::Spread => {
                let spread = self.child(node, 0);
                let is_whole = spread.parts.is_some() && spread.parts().len() < limits::PARTS;
                self.scan.spend(&node.span(), super::STEP_WORK * spread.parts().len());
                parts.extend_from_slice(spread.parts());
                if !is_whole {
                    parts.push((CompactString::default(), Value::derived([&spread.value]).into()));
                }
            }
            _ => parts.push((CompactString::default(), self.eval(node))),
        }
    }

    fn import(&mut self, node: &'t Node) -> Object {
        let [module, member, target] = [0, 1, 2].map(|index| self.tree.child(node, index));
        let (path, member) = (self.tree.text(module), (member.kind == NodeKind::Key).then(|| self.tree.text(member)));
        library::import(self.scan, &node.span(), self.setting, path, member);
        let (module, is_python) = (Object::module(path, self.setting.language), self.is_python());
        let object = match member {
            Some("*") if is_python => {
                if self.star_imports.len() < limits::PARTS {
                    self.star_imports.push(module);
                }
                return Object::unknown();
            }
            // What a file exports by default is mostly imported by its own name.
            Some("default") if !is_python && path.starts_with('.') => {
                module.member(self.scan, &target.span(), self.tree.text(target))
            }
            // `from . import name` gives a file beside this one, or what the package defines.
            Some(member) if is_python && module.name.is_empty() => {
                let name = format!(".{member}");
                let mut sibling = Object::module(&name, Language::Python);
                sibling.edit().value = self.scan.exported(&target.span(), &name);
                sibling
            }
            Some(member) => module.member(self.scan, &target.span(), member),
            None => module,
        };
        if target.kind == NodeKind::Name {
            self.set(target, object);
        }
        Object::unknown()
    }
}

pub fn apply(operator: Operator, mut left: Object, right: Object) -> Object {
    match operator {
        Operator::Or => left.either(right),
        Operator::And => right,
        Operator::Plus if left.is_list() => {
            let more = if right.parts.is_some() { right.items().cloned().collect() } else { vec![right.clone()] };
            left.extended(more).unwrap_or_else(|| Value::derived([&left.value, &right.value]).into())
        }
        Operator::Plus if right.is_list() && left.value.text.starts_with(crate::text::UNKNOWN) => {
            Object::list([left].into_iter().chain(right.items().cloned()))
        }
        Operator::Plus => {
            let mut sum = left.into_value();
            sum.append(&right.value);
            sum.into()
        }
        Operator::Slash => {
            let data = left.edit();
            (data.value, data.name) = (Value::joined([&data.value, &right.value], "/"), handles::PATH.into());
            left
        }
        Operator::Percent if right.parts().is_empty() => library::fill(&left.value, "%s", &[&right.value]).into(),
        Operator::Percent => {
            let values: Vec<&Value> = right.parts().iter().map(|(_, part)| &part.value).collect();
            library::fill(&left.value, "%s", &values).into()
        }
        Operator::Xor | Operator::Blend => Value::derived([&left.value, &right.value]).into(),
        Operator::Other => Object::unknown(),
    }
}
