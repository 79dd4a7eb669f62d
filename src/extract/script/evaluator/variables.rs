//! What each variable holds. No function is entered while it runs, so one place for each symbol is enough.

use super::Evaluator;
use crate::catalog::library;
use crate::extract::script::object::{Object, Own, is_blank};
use crate::syntax::script::{MODULE, Node};

#[derive(Clone, Default)]
pub struct Variable {
    object: Option<Object>,
    /// The reading of its function in which it was set. In a later one it is unset again.
    reading: usize,
}

/// What a variable holds after code that may not run has set it to `new`.
pub fn merged(old: &Object, mut new: Object) -> Object {
    if new.is_collection && !old.is_collection {
        new.edit().is_collection = false;
    }
    if old.is_featureless() && old.value.taints.is_empty() && new.is_featureless() {
        return new;
    }
    let varies = !old.is_constant() || !new.is_constant();
    // As in `try: import requests` / `except: requests = None`.
    let says_less = !new.is_rooted() && new.parts().is_empty() && (is_blank(&new.value) || new.value.text.is_empty());
    let data = new.edit();
    data.value.absorb(&old.value.taints);
    data.value.varies |= varies;
    data.address = data.address.take().or_else(|| old.address.clone());
    data.own = data.own.or(old.own);
    if says_less {
        (data.name, data.imported) = (old.name.clone(), old.imported);
        (data.value.text, data.value.spelled) = (old.value.text.clone(), old.value.spelled.clone());
    }
    new
}

impl Evaluator<'_, '_> {
    /// The place of the variable that `name` is.
    pub fn variable(&mut self, name: &Node) -> &mut Option<Object> {
        let reading = self.readings[self.tree.symbols[name.id()].owner].count;
        let variable = &mut self.variables[name.id()];
        if variable.reading != reading {
            *variable = Variable { object: None, reading };
        }
        &mut variable.object
    }

    pub fn look_up(&mut self, name: &Node) -> Object {
        if let Some(object) = self.variable(name) {
            return object.clone();
        }
        let symbol = &self.tree.symbols[name.id()];
        match symbol.hoisted {
            Some(function) => Own::Function(function).into(),
            // In Python, a name that is not bound yet is the builtin.
            None if symbol.is_declared && !self.is_python() => Object::unknown(),
            None => self.global(name),
        }
    }

    fn global(&mut self, name: &Node) -> Object {
        let (span, text) = (name.span(), self.tree.text(name));
        let has_it = |module: &&Object| {
            let qualified = module.qualified(text);
            module.imported || library::constant(&qualified).is_some() || library::is_listed(&qualified)
        };
        let is_builtin = || library::lookup(text).next().is_some() || library::is_standard(text, true);
        let module = self.star_imports.iter().rev().filter(has_it).find(|module| !module.imported || !is_builtin());
        let object = match module.cloned() {
            Some(module) => module.member(self.scan, &span, text),
            None => Object::global(self.scan, &span, text),
        };
        // One with an origin must tell each place where it is used.
        if object.value.taints.is_empty() && !self.tree.symbols[name.id()].is_declared && self.star_imports.is_empty() {
            *self.variable(name) = Some(object.clone());
        }
        object
    }

    pub fn set(&mut self, name: &Node, mut object: Object) {
        let symbol = &self.tree.symbols[name.id()];
        let is_outer = symbol.owner != self.frame.function;
        if self.frame.branches > 0 || is_outer {
            if let Some(old) = self.variable(name) {
                object = merged(old, object);
            } else if self.may_leave_builtin(name, &object) {
                object.edit().name = symbol.name.clone();
            }
        }
        self.fold(name, &mut object);
        if is_outer {
            self.note_effect();
        }
        if symbol.owner == MODULE {
            self.export(name, &symbol.name, &object);
        }
        *self.variable(name) = Some(object);
    }

    /// Whether a definition that may not run would hide a builtin that matters.
    fn may_leave_builtin(&self, name: &Node, object: &Object) -> bool {
        let symbol = &self.tree.symbols[name.id()];
        self.is_python()
            && symbol.owner == MODULE
            && matches!(object.own, Some(Own::Function(_)))
            && library::is_listed(&symbol.name)
    }

    /// Lets other files import `object` as `name`.
    pub fn export(&mut self, at: &Node, name: &str, object: &Object) {
        if !object.value.taints.is_empty() || object.value.text.starts_with("http") {
            self.scan.export(&at.span(), name, &object.value);
        }
    }
}
