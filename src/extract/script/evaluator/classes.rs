//! The script's own classes. All instances of a class share one set of fields.

use super::Evaluator;
use super::variables::merged;
use crate::catalog::Source;
use crate::extract::script::object::{Data, KeyedItem, Object, Own};
use crate::facts::Value;
use crate::limits;
use crate::syntax::script::{ClassId, Node, NodeKind};

pub const CONSTRUCTORS: &[&str] = &["__init__", "constructor"];

#[derive(Clone, Default)]
pub struct Class {
    base: Option<ClassId>,
    /// The last class that was made from it, whose members its own methods may use.
    heir: Option<ClassId>,
    /// The base, if it comes from a library.
    library_base: Option<Object>,
}

impl<'t> Evaluator<'_, 't> {
    pub fn class(&mut self, node: &'t Node) -> Object {
        let id = node.id();
        let bases = self.child(node, 0);
        for base in bases.items() {
            match base.own {
                // Only earlier classes are bases, so that no chain is a loop.
                Some(Own::Class(base)) if base < id => {
                    self.classes[id].base.get_or_insert(base);
                    self.classes[base].heir = Some(id);
                }
                _ if base.imported => self.classes[id].library_base = Some(base.clone()),
                _ => {}
            }
        }
        for member in &self.tree.children(node)[1..] {
            if member.kind != NodeKind::Pair {
                self.eval(member);
                continue;
            }
            let (key, object) = (self.tree.child(member, 0), self.child(member, 1));
            if key.kind == NodeKind::Key {
                self.define_member(id, self.tree.text(key), object);
            } else {
                self.eval(key);
            }
        }
        Own::Class(id).into()
    }

    pub fn define_member(&mut self, class: ClassId, key: &'t str, object: Object) {
        self.members.insert((class, key), object);
    }

    /// What `super` is in `class`.
    pub fn base_of(&self, class: ClassId) -> Object {
        match &self.classes[class] {
            Class { base: Some(base), .. } => Own::Class(*base).into(),
            Class { library_base, .. } => library_base.clone().unwrap_or_else(Object::unknown),
        }
    }

    /// The class that holds the member `key` of an instance of `class`.
    pub fn class_with(&self, class: ClassId, key: &str) -> Option<ClassId> {
        let bases = std::iter::successors(Some(class), |&class| self.classes[class].base);
        let heirs = std::iter::successors(self.classes[class].heir, |&class| self.classes[class].heir);
        let mut family = bases.take(limits::CLASS_LEVELS).chain(heirs.take(limits::CLASS_LEVELS));
        family.find(|&class| self.members.contains_key(&(class, key)))
    }

    /// The member `key` of one of the script's own classes or their instances.
    pub fn own_member(&self, holder: &Object, key: &'t str) -> Option<Object> {
        let (Own::Instance(class) | Own::Class(class)) = holder.own? else { return None };
        let member = self.members.get(&(self.class_with(class, key)?, key))?;
        Some(member.clone())
    }

    pub fn member_of(&mut self, holder: &Object, at: &Node, key: &'t str) -> Object {
        self.own_member(holder, key).unwrap_or_else(|| holder.member(self.scan, &at.span(), key))
    }

    /// Methods run in any order, so a field holds all that any of them gives it.
    pub fn set_member(&mut self, class: ClassId, key: &'t str, mut object: Object, at: &Node) {
        let class = self.class_with(class, key).unwrap_or(class);
        if let Some(old) = self.members.get(&(class, key)) {
            object = merged(old, object);
        }
        self.fold(at, &mut object);
        self.note_effect();
        self.members.insert((class, key), object);
    }

    pub fn construct(&mut self, class: &Object, id: ClassId, args: &[KeyedItem]) -> Object {
        let constructor = CONSTRUCTORS.iter().find_map(|name| self.own_member(class, name)?.own);
        // A class with no constructor of its own is a record of what it is given.
        let mut instance = match constructor {
            Some(Own::Function(function)) => {
                self.call_own(function, args);
                let given = Value::derived(args.iter().map(|(_, arg)| &arg.value));
                let value = given.without(|taint| matches!(taint.source, Source::Secret | Source::Machine));
                Data { value, ..Data::default() }.into()
            }
            _ => Object::collection(args.to_vec()),
        };
        let data = instance.edit();
        (data.own, data.value.varies) = (Some(Own::Instance(id)), true);
        instance
    }
}
