//! Python's scopes. A name is local to a function if any statement of it binds the name, so uses are resolved last.

use rustc_hash::FxHashMap;

use crate::syntax::script::{FunctionId, MODULE, NodeKind, Symbol, SymbolId, Tree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    /// A function, or the module.
    Function,
    /// The functions in it do not see its names.
    Class,
    Comprehension,
}

/// What a scope says of a name. A later kind overrules an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    Used,
    Local,
    Nonlocal,
    Global,
}

struct Scope {
    kind: ScopeKind,
    parent: usize,
    function: FunctionId,
}

/// One name in one scope.
struct Entry<'p> {
    scope: usize,
    name: &'p str,
    binding: Binding,
}

const TOP: usize = 0;

pub struct Scopes<'p> {
    scopes: Vec<Scope>,
    current: usize,
    entries: Vec<Entry<'p>>,
    by_name: FxHashMap<(usize, &'p str), SymbolId>,
}

impl Default for Scopes<'_> {
    fn default() -> Self {
        let top = Scope { kind: ScopeKind::Function, parent: TOP, function: MODULE };
        Self { scopes: vec![top], current: TOP, entries: Vec::new(), by_name: FxHashMap::default() }
    }
}

impl<'p> Scopes<'p> {
    pub fn enter(&mut self, kind: ScopeKind, function: FunctionId) {
        self.scopes.push(Scope { kind, parent: self.current, function });
        self.current = self.scopes.len() - 1;
    }

    pub fn leave(&mut self) {
        self.current = self.scopes[self.current].parent;
    }

    pub fn is_in_class(&self) -> bool {
        self.scopes[self.current].kind == ScopeKind::Class
    }

    /// Gives the id that a node for `name` has until [`Self::resolve`].
    pub fn note(&mut self, name: &'p str, binding: Binding) -> SymbolId {
        self.note_in(self.current, name, binding)
    }

    /// `:=` binds its name outside any comprehension.
    pub fn note_outside_comprehension(&mut self, name: &'p str) -> SymbolId {
        let mut scope = self.current;
        while self.scopes[scope].kind == ScopeKind::Comprehension {
            scope = self.scopes[scope].parent;
        }
        self.note_in(scope, name, Binding::Local)
    }

    fn note_in(&mut self, scope: usize, name: &'p str, binding: Binding) -> SymbolId {
        let id = *self.by_name.entry((scope, name)).or_insert(self.entries.len());
        match self.entries.get_mut(id) {
            Some(entry) => entry.binding = entry.binding.max(binding),
            None => self.entries.push(Entry { scope, name, binding }),
        }
        id
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// The names that the current scope binds, among those noted after the first `skipped`.
    pub fn locals(&self, skipped: usize) -> Vec<(SymbolId, &'p str)> {
        let entries = self.entries.iter().enumerate().skip(skipped);
        let locals = entries.filter(|(_, entry)| entry.scope == self.current && entry.binding == Binding::Local);
        locals.map(|(id, entry)| (id, entry.name)).collect()
    }

    /// The entry of the scope that `id`'s name belongs to.
    fn home(&mut self, id: SymbolId) -> SymbolId {
        let Entry { mut scope, name, binding } = self.entries[id];
        match binding {
            Binding::Local => return id,
            Binding::Global => return self.note_in(TOP, name, Binding::Local),
            Binding::Used | Binding::Nonlocal => {}
        }
        while scope != TOP {
            scope = self.scopes[scope].parent;
            let outer = self.by_name.get(&(scope, name)).filter(|_| self.scopes[scope].kind != ScopeKind::Class);
            match outer.map(|&outer| (outer, self.entries[outer].binding)) {
                Some((outer, Binding::Local)) => return outer,
                Some((_, Binding::Global)) => break,
                _ => {}
            }
        }
        self.note_in(TOP, name, Binding::Used)
    }

    /// Gives the tree its symbols, and points each name at the one that it means.
    pub fn resolve(mut self, tree: &mut Tree<'_>) {
        let homes: Vec<SymbolId> = (0..self.entries.len()).map(|id| self.home(id)).collect();
        for node in tree.nodes.iter_mut().filter(|node| node.kind == NodeKind::Name) {
            node.id = homes[node.id()] as u32;
        }
        let symbol = |entry: &Entry<'_>| Symbol {
            name: entry.name.into(),
            owner: self.scopes[entry.scope].function,
            is_declared: entry.binding != Binding::Used,
            hoisted: None,
        };
        tree.symbols = self.entries.iter().map(symbol).collect();
    }
}
