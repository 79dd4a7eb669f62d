//! What each kind of node in a script's tree evaluates to.

use super::object::{Object, is_private, worth_following};
use super::tree::{Evaluator, is_own_field};
use crate::facts::Value;
use crate::syntax::script::{Node, NodeKind, Operator};
use crate::syntax::{Language, encoded};

impl<'t> Evaluator<'_, 't> {
    pub(super) fn meaning(&mut self, node: &'t Node) -> Object {
        let (span, text, syntax) = (node.span(), self.text(node), self.syntax);
        match node.kind {
            NodeKind::Absent => Object::default(),
            NodeKind::Name => self.lookup(text).unwrap_or_else(|| Object::named(text)),
            NodeKind::Scalar | NodeKind::RawFragment => Value::known(text).into(),
            NodeKind::Fragment => Object::literal(self.scan, &span, text).into(),
            NodeKind::Opaque => Value::unknown().into(),
            NodeKind::Text => self.string(node).into(),
            NodeKind::Member => is_own_field(text).then(|| self.lookup(text)).flatten().unwrap_or_else(|| {
                let (holder, key) = (self.child(node, 0), self.text(syntax.child(node, 1)));
                let constant_of_class = (holder.name == "self" || holder.name == "cls").then(|| self.lookup(key));
                constant_of_class.flatten().unwrap_or_else(|| holder.member(self.scan, &span, key))
            }),
            NodeKind::Index => {
                let (holder, index) = (self.child(node, 0), self.child(node, 1));
                if text.ends_with("[::-1]") && holder.value.is_known() {
                    return self.scan.decode(&span, &holder.value, encoded::reversed).into();
                }
                holder.index(self.scan, &span, &index.value)
            }
            NodeKind::Call => self.call(node),
            NodeKind::Binary(_) => self.binary(node),
            NodeKind::Choice => {
                let mut parts = self.all(node);
                parts.remove(usize::from(self.language == Language::Python));
                parts.into_iter().reduce(either).unwrap_or_default()
            }
            NodeKind::Assign | NodeKind::Declare => self.assignment(node),
            NodeKind::Augment => {
                let mut sum = self.child(node, 0).value;
                sum.append(&self.child(node, 1).value);
                self.bind(syntax.child(node, 0), sum.into(), false)
            }
            NodeKind::Alias => {
                let value = self.child(node, 0);
                self.bind(syntax.child(node, 1), value, true)
            }
            NodeKind::Each => self.each(node),
            NodeKind::Comprehension => {
                syntax.children(node).iter().skip(1).for_each(|clause| _ = self.eval(clause));
                Value::derived([&self.child(node, 0).value]).into()
            }
            NodeKind::List | NodeKind::Map => self.collection(node),
            NodeKind::Definition => {
                self.define(self.text(syntax.child(node, 0)), node);
                Object::default()
            }
            NodeKind::Function => self.enter(node, &[], true),
            NodeKind::Class => {
                self.classes.insert(self.text(syntax.child(node, 0)));
                self.statements(node)
            }
            NodeKind::Return => {
                let value = self.child(node, 0);
                self.returned = Some(self.returned.take().into_iter().fold(value, |new, old| either(old, new)));
                Object::default()
            }
            NodeKind::Import => self.import(node),
            NodeKind::Branch => {
                self.branches += 1;
                self.statements(node);
                self.branches -= 1;
                Object::default()
            }
            NodeKind::Block => self.statements(node),
            NodeKind::Group | NodeKind::Pair => Value::derived(self.all(node).iter().map(|part| &part.value)).into(),
        }
    }

    fn all(&mut self, node: &'t Node) -> Vec<Object> {
        self.syntax.children(node).iter().map(|child| self.eval(child)).collect()
    }

    fn statements(&mut self, node: &'t Node) -> Object {
        self.syntax.children(node).iter().for_each(|child| _ = self.eval(child));
        Value::unknown().into()
    }

    fn bind(&mut self, target: &'t Node, object: Object, declares: bool) -> Object {
        self.assign(target, object.clone(), declares);
        object
    }

    fn assignment(&mut self, node: &'t Node) -> Object {
        let (target, source) = (self.syntax.child(node, 0), self.syntax.child(node, 1));
        if source.kind == NodeKind::Function {
            self.define(self.text(target).rsplit('.').next().unwrap_or_default(), source);
            return Object::default();
        }
        let object = self.eval(source);
        if matches!(target.kind, NodeKind::Member | NodeKind::Index) && self.text(target).contains('(') {
            self.all(target);
        }
        // Python's `global` is not followed, so a constant's name is taken to be the module's.
        let is_local = self.language == Language::Python && self.text(target).starts_with(char::is_lowercase);
        self.bind(target, object, node.kind == NodeKind::Declare || is_local)
    }

    fn string(&mut self, node: &'t Node) -> Value {
        let mut value = Value::default();
        for part in self.syntax.children(node) {
            let part = match part.kind {
                NodeKind::Fragment => Object::literal(self.scan, &node.span(), self.text(part)),
                _ => self.eval(part).value,
            };
            if value == Value::default() { value = part } else { value.append(&part) }
        }
        value
    }

    fn binary(&mut self, node: &'t Node) -> Object {
        // A long chain of `+` leans to the left, and is walked without recursion.
        let (mut chain, mut first) = (Vec::new(), node);
        while let NodeKind::Binary(operator) = first.kind {
            chain.push((operator, self.syntax.child(first, 1)));
            first = self.syntax.child(first, 0);
        }
        let mut result = self.eval(first);
        for (operator, right) in chain.into_iter().rev() {
            let right = self.eval(right);
            result = match operator {
                Operator::Or => either(result, right),
                Operator::And => right,
                Operator::Plus if result.items().next().is_some() && right.parts.is_empty() => {
                    let whole = Value::derived([&result.value, &right.value]);
                    result.extended([right].into_iter()).unwrap_or_else(|| whole.into())
                }
                Operator::Plus if result.items().next().is_some() => {
                    Object::collection(result.parts.iter().chain(right.parts.iter()).cloned().collect())
                }
                Operator::Plus => {
                    result.value.append(&right.value);
                    result.value.into()
                }
                Operator::Slash => Object { value: Value::joined([&result.value, &right.value], "/"), ..result },
                Operator::Percent => super::calls::fill(
                    &result.value,
                    "%s",
                    &if right.parts.is_empty() { vec![&right.value] } else { right.items().collect() },
                )
                .into(),
                Operator::Blend => Value::derived([&result.value, &right.value]).into(),
                Operator::Other => Value::unknown().into(),
            };
        }
        result
    }

    /// A loop over a short list of paths runs once for each.
    fn each(&mut self, node: &'t Node) -> Object {
        let sequence = self.child(node, 1);
        let first = if self.branches < 3 { crate::limits::LOOP_ITEMS } else { 1 };
        let mut items: Vec<Object> = worth_following(sequence.items(), first).cloned().map(Object::from).collect();
        if items.is_empty() {
            // A listing's pattern stands for each of its matches.
            let is_listing = sequence.value.text.starts_with("~/") && sequence.value.text.contains('*');
            items.push(if is_listing { sequence.value.clone() } else { Value::derived([&sequence.value]) }.into());
        } else if self.syntax.child(node, 2).kind == NodeKind::Absent {
            // A comprehension's body is read once, so it gets the item that matters most.
            items.sort_by_key(|item| is_private(&item.value));
        }
        for item in items {
            self.assign(self.syntax.child(node, 0), item, true);
            self.branches += 3;
            self.child(node, 2);
            self.branches -= 3;
        }
        Object::default()
    }

    fn collection(&mut self, node: &'t Node) -> Object {
        let mut parts = Vec::with_capacity(self.syntax.children(node).len());
        for part in self.syntax.children(node) {
            let (key, source) = match part.kind {
                NodeKind::Pair => (Some(self.syntax.child(part, 0)), self.syntax.child(part, 1)),
                NodeKind::Name if node.kind == NodeKind::Map && self.language != Language::Python => (Some(part), part),
                _ => (None, part),
            };
            // A key may be computed.
            key.filter(|key| !matches!(key.kind, NodeKind::Name | NodeKind::Scalar) && self.text(key).contains('('))
                .inspect(|key| _ = self.eval(key));
            let name = key.map_or("", |key| self.text(key).trim_matches(['"', '\'']));
            if key.is_some() && source.kind == NodeKind::Function {
                self.define(name, source);
            } else {
                let object = self.eval(source);
                super::calls::set_field(self.scan, &part.span(), name, &object.value);
                parts.push((name.into(), object));
            }
        }
        Object::collection(parts)
    }

    fn import(&mut self, node: &'t Node) -> Object {
        let [module, member, alias] = [0, 1, 2].map(|index| self.syntax.child(node, index));
        let path = self.text(module).trim_matches(['"', '\'']);
        let (name, object) = match (member.kind, alias.kind) {
            // `import os.path` binds `os`.
            (NodeKind::Absent, NodeKind::Absent) => {
                let top = path.split('.').next().unwrap_or(path);
                (top, Object::module(top))
            }
            (NodeKind::Absent, _) => (self.text(alias), Object::module(path)),
            (_, kind) => (
                self.text(if kind == NodeKind::Absent { member } else { alias }),
                Object::module(path).member(self.scan, &member.span(), self.text(member)),
            ),
        };
        self.set(name, &node.span(), object, true);
        Object::default()
    }
}

/// One of two values: the text of whichever is known, and the origins of both.
fn either(first: Object, second: Object) -> Object {
    let is_vague = |object: &Object| !object.value.is_known() || object.value.text.starts_with('$');
    let (mut kept, other) = if is_vague(&first)
        && (!is_vague(&second) || first.name.is_empty() && second.value.text.len() > first.value.text.len())
    {
        (second, first)
    } else {
        (first, second)
    };
    kept.value.varies |= !other.is_constant();
    kept.address = kept.address.or(other.address);
    kept.value.absorb(&other.value.taints);
    kept
}
