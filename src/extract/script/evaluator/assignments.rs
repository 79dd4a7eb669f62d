//! Assignments: to names, to patterns, and to parts of objects.

use compact_str::CompactString;

use super::Evaluator;
use super::expressions::apply;
use super::variables::merged;
use crate::catalog::library::handles;
use crate::extract::script::library::{self, Call, Change};
use crate::extract::script::object::{Object, Own};
use crate::extract::transfer::Message;
use crate::facts::Value;
use crate::limits;
use crate::syntax::script::{Node, NodeKind, Operator};

impl<'t> Evaluator<'_, 't> {
    pub fn assignment(&mut self, node: &'t Node) -> Object {
        let (target, source) = (self.tree.child(node, 0), self.tree.child(node, 1));
        if source.kind == NodeKind::Absent && target.kind == NodeKind::Name {
            *self.variable(target) = None;
            return Object::unknown();
        }
        let object = self.eval(source);
        self.assign(target, object.clone());
        object
    }

    pub fn augment(&mut self, node: &'t Node, operator: Operator) -> Object {
        let target = self.tree.child(node, 0);
        let (mut old, more) = (self.eval(target), self.child(node, 1));
        if old.name == "sys.path" {
            library::add_module_folders(self.scan, &node.span(), &more);
            return old;
        }
        // With the variable emptied, a long text grows in place, and nothing is left for a branch to add to.
        if target.kind == NodeKind::Name {
            *self.variable(target) = None;
        }
        old = match operator {
            Operator::Other => Value::derived([&old.value]).into(),
            _ => apply(operator, old, more),
        };
        self.assign(target, old.clone());
        old
    }

    /// Binds each name in a pattern, or changes a member.
    pub fn assign(&mut self, target: &'t Node, object: Object) {
        if self.depth > limits::SCRIPT_DEPTH {
            self.too_deep.get_or_insert(target.span().start);
            return;
        }
        self.depth += 1;
        match target.kind {
            NodeKind::Name => self.set(target, object),
            NodeKind::Member | NodeKind::Index => self.assign_member(target, object),
            NodeKind::Default => {
                let default = self.child(target, 1);
                self.assign(self.tree.child(target, 0), with_default(object, default));
            }
            NodeKind::Spread => self.assign(self.tree.child(target, 0), object),
            NodeKind::Map => self.assign_fields(target, &object),
            NodeKind::List => self.assign_items(target, &object),
            _ => _ = self.eval(target),
        }
        self.depth -= 1;
    }

    fn assign_fields(&mut self, pattern: &'t Node, object: &Object) {
        for part in self.tree.children(pattern) {
            if part.kind != NodeKind::Pair {
                self.assign(part, Value::derived([&object.value]).into());
                continue;
            }
            let field = match self.tree.child(part, 0) {
                key if key.kind == NodeKind::Key => self.member_of(object, part, self.tree.text(key)),
                computed => {
                    let key = self.eval(computed);
                    object.index(self.scan, &part.span(), &key.value)
                }
            };
            self.assign(self.tree.child(part, 1), field);
        }
    }

    fn assign_items(&mut self, pattern: &'t Node, object: &Object) {
        let whole = Object::from(Value::derived([&object.value]));
        let mut is_aligned = true;
        for (index, part) in self.tree.children(pattern).iter().enumerate() {
            is_aligned &= part.kind != NodeKind::Spread;
            let item = object.parts().get(index).filter(|_| is_aligned).map_or(&whole, |(_, item)| item);
            self.assign(part, item.clone());
        }
    }

    fn assign_member(&mut self, target: &'t Node, object: Object) {
        let (holder_node, key_node) = (self.tree.child(target, 0), self.tree.child(target, 1));
        let holder = self.eval(holder_node);
        let key: CompactString = match target.kind {
            NodeKind::Member => self.tree.text(key_node).into(),
            _ => Some(self.eval(key_node).into_value()).filter(Value::is_known).map(|key| key.text).unwrap_or_default(),
        };
        library::set_field(self.scan, &target.span(), &key, &object.value);
        if let (Some(Own::Instance(class) | Own::Class(class)), NodeKind::Member) = (holder.own, target.kind) {
            self.set_member(class, self.tree.text(key_node), object, target);
        } else if holder.name == "sys.path" || holder.name == "sys" && key == "path" {
            library::add_module_folders(self.scan, &target.span(), &object);
        } else if holder.name == ".prototype" && target.kind == NodeKind::Member {
            // Its `this` belongs to no class.
            self.set_member(0, self.tree.text(key_node), object, target);
        } else {
            if matches!(holder.name.as_str(), "exports" | "module.exports") {
                self.export(target, &key, &object);
            }
            drop(holder);
            self.set_part(holder_node, key, object);
        }
    }

    fn set_part(&mut self, holder: &'t Node, key: CompactString, object: Object) {
        let is_recipient = ["to", "cc", "bcc"].iter().any(|header| key.eq_ignore_ascii_case(header));
        let to = if is_recipient { library::recipients(&object).join(",") } else { String::new() };
        let may_set_method = !self.is_python();
        let Some((held, is_direct)) = self.held(holder) else { return };
        if held.is_collection && may_set_method {
            held.edit().is_collection = false;
        }
        let has_room = held.parts().len() < limits::PARTS && held.nested + object.nested < limits::NESTED_PARTS;
        let can_hold = is_direct && has_room && !key.is_empty() && key.parse::<usize>().is_err() && !held.is_list();
        if held.is_namespace() && held.name.ends_with(|c| c != ')') {
            // A module is not what is put in it.
            if can_hold && object.own.is_some() {
                held.edit().parts.get_or_insert_default().push((key, object));
            }
            return;
        }
        let data = held.edit();
        data.value.absorb(&object.value.taints);
        data.value.varies = true;
        if !to.is_empty() {
            let earlier = data.address.take().filter(|earlier| earlier.len() < limits::SERIALISED_CHARS);
            data.address = Some(format!("{to},{}", earlier.unwrap_or_default()).into());
        }
        match data.parts.as_mut().filter(|_| can_hold) {
            Some(parts) => {
                data.nested += 1 + object.nested;
                let old = parts.iter().position(|(name, _)| *name == key).map(|at| parts.remove(at).1);
                let object = match old {
                    Some(old) => merged(&old, object),
                    None => object,
                };
                parts.push((key, object));
            }
            None => (data.parts, data.nested) = (None, 0),
        }
        self.fold_held(holder);
    }

    /// Changes what a method is called on.
    pub fn change_receiver(&mut self, holder: &'t Node, call: &Call<'_>) {
        let Some(change) = library::change_to_receiver(call) else { return };
        let Some((held, is_direct)) = self.held(holder) else { return };
        if held.is_module || held.is_namespace() && !is_direct {
            return;
        }
        if is_direct && matches!(call.method(), "append" | "push" | "extend") {
            let is_spread = |arg: &Object| call.method() == "extend" && arg.is_list();
            let items = call
                .positional()
                .flat_map(|arg| if is_spread(arg) { arg.items().cloned().collect() } else { vec![arg.clone()] });
            if let Some(longer) = held.extended(items) {
                *held = longer;
                return self.fold_held(holder);
            }
        }
        let data = held.edit();
        data.value.varies = true;
        if data.name != handles::PATH {
            (data.parts, data.nested) = (None, 0);
        } else if Message::is_login(&call.arg(0).text) {
            // As in `url.searchParams.set("key", key)`.
            data.parts = Some(vec![(library::LOGIN_PART.into(), call.arg(1).clone().into())]);
        }
        match change {
            Change::Adds => data.value.absorb(&call.all().taints),
            Change::Connects(address) => (data.address, data.value.text) = (Some(address.as_str().into()), address),
        }
        self.fold_held(holder);
    }

    fn fold_held(&mut self, node: &'t Node) {
        let Some((held, _)) = self.held(node).filter(|(held, _)| held.value.taints.len() > limits::ORIGINS) else {
            return;
        };
        let mut object = std::mem::replace(held, Object::unknown());
        self.fold(node, &mut object);
        if let Some((held, _)) = self.held(node) {
            *held = object;
        }
    }

    /// The variable or field that `node` is or is a part of, and whether it is all of that.
    fn held(&mut self, node: &'t Node) -> Option<(&mut Object, bool)> {
        let tree = self.tree;
        let (mut root, mut above) = (node, None);
        while matches!(root.kind, NodeKind::Member | NodeKind::Index | NodeKind::Call) {
            (above, root) = (Some(root), tree.child(root, 0));
        }
        let own = match root.kind {
            NodeKind::This => Some(Own::Instance(root.id())),
            NodeKind::Name => self.variable(root).as_ref().and_then(|object| object.own),
            _ => return None,
        };
        if let (Some(Own::Instance(class)), Some(field)) = (own, above.filter(|above| above.kind == NodeKind::Member)) {
            self.note_effect();
            let (key, is_direct) = (tree.text(tree.child(field, 1)), std::ptr::eq(field, node));
            let class = self.class_with(class, key).unwrap_or(class);
            return Some((self.members.entry((class, key)).or_insert_with(Object::unknown), is_direct));
        }
        if root.kind != NodeKind::Name {
            return None;
        }
        if tree.symbols[root.id()].owner != self.frame.function {
            self.note_effect();
        }
        Some((self.variable(root).as_mut()?, above.is_none()))
    }
}

/// What a parameter or a name in a pattern holds, if it may not have been given `object`.
fn with_default(object: Object, mut default: Object) -> Object {
    if !object.is_featureless() {
        return object;
    }
    if !default.is_featureless() || default.is_collection || !object.value.taints.is_empty() {
        let value = &mut default.edit().value;
        value.absorb(&object.value.taints);
        value.varies |= !object.value.taints.is_empty();
        default.edit().is_collection = false;
    }
    default
}
