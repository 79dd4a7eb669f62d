//! Evaluates a Python or JavaScript syntax tree: scopes, assignments and calls of its own functions.
//!
//! Every branch is taken and every loop runs once. Each function is read once with its parameters
//! left open for callers in other files, and again wherever it is called with something known.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::call::Call;
use super::object::{Object, worth_following};
use super::{calls, senders};
use crate::catalog::Source;
use crate::extract::scan::Scan;
use crate::facts::{Origin, Slot, Taint, Value};
use crate::limits;
use crate::syntax::Language;
use crate::syntax::script::{Node, NodeKind, Syntax};
use crate::text::{Span, among};

/// Bytes of a callback that is cheap enough to read again for each item.
const SHORT_CALLBACK: usize = 2_000;

pub(super) type Arguments = Vec<(CompactString, Object)>;

pub(super) struct Evaluator<'s, 't> {
    pub scan: &'s mut Scan,
    pub code: &'t str,
    pub syntax: &'t Syntax,
    pub language: Language,
    scopes: Vec<FxHashMap<&'t str, Object>>,
    /// The first scope that the running function can see, besides the module's.
    floor: usize,
    functions: FxHashMap<&'t str, &'t Node>,
    pub classes: FxHashSet<&'t str>,
    /// Functions not yet read, and the results of those that were, by where they start.
    unread: Vec<(&'t str, &'t Node)>,
    results: FxHashMap<usize, Object>,
    pub returned: Option<Object>,
    calls: Vec<usize>,
    /// Bytes of functions that may still be read again.
    fuel: usize,
    /// Inside a branch, an assignment adds to what a variable held.
    pub branches: usize,
    depth: usize,
    too_deep: bool,
}

/// Gives whether the whole tree was read.
pub fn run(scan: &mut Scan, code: &str, syntax: &Syntax, language: Language) -> bool {
    let mut evaluator = Evaluator {
        scan,
        code,
        syntax,
        language,
        scopes: vec![FxHashMap::default()],
        floor: 1,
        functions: FxHashMap::default(),
        classes: FxHashSet::default(),
        unread: Vec::new(),
        results: FxHashMap::default(),
        returned: None,
        calls: Vec::new(),
        fuel: 2 * code.len() + 20_000,
        branches: 0,
        depth: 0,
        too_deep: false,
    };
    // JavaScript's functions can be called above where they stand.
    for function in syntax.children(syntax.root()).iter().filter(|node| node.kind == NodeKind::Definition) {
        if language != Language::Python {
            evaluator.eval(function);
        }
    }
    evaluator.eval(syntax.root());
    let mut next = 0;
    while let Some(&(name, function)) = evaluator.unread.get(next) {
        evaluator.read_open(name, function);
        next += 1;
    }
    !evaluator.too_deep
}

/// Whether an argument could change what a function does, so that the function is worth reading again.
fn is_telling(arg: &Object) -> bool {
    let is_open = |taint: &Taint| matches!(taint.origin, Origin::Slot(Slot { argument: Some(_), .. }));
    let text = &arg.value.text;
    let is_name = text.contains(['/', '_', '~', '=']) || text.starts_with('.') || text.len() > 3 && !text.contains(' ');
    !arg.value.taints.iter().all(is_open) || arg.items().next().is_some() || is_name
}

/// Such fields are kept like the module's variables, under their whole text.
pub(super) fn is_own_field(member: &str) -> bool {
    member.len() < limits::NAME_BYTES && (member.starts_with("self.") || member.starts_with("this."))
}

impl<'t> Evaluator<'_, 't> {
    pub fn text(&self, node: &Node) -> &'t str {
        self.code.get(node.span()).unwrap_or_default()
    }

    pub fn eval(&mut self, node: &'t Node) -> Object {
        if self.depth > 4 * limits::NESTING || self.scan.is_spent() {
            self.too_deep = true;
            return Value::unknown().into();
        }
        self.depth += 1;
        let mut object = self.meaning(node);
        self.depth -= 1;
        self.scan.can_afford(&node.span(), &object.value);
        self.scan.fold(&node.span(), &mut object.value);
        object
    }

    pub fn child(&mut self, node: &Node, index: usize) -> Object {
        self.eval(self.syntax.child(node, index))
    }

    fn scope_of(&self, name: &str) -> Option<usize> {
        (self.floor..self.scopes.len()).rev().chain([0]).find(|&scope| self.scopes[scope].contains_key(name))
    }

    pub fn lookup(&self, name: &str) -> Option<Object> {
        Some(self.scopes[self.scope_of(name)?][name].clone())
    }

    pub fn define(&mut self, name: &'t str, function: &'t Node) {
        if self.functions.insert(name, function).is_none_or(|known| known.span().start != function.span().start)
            && !self.results.contains_key(&function.span().start)
        {
            self.unread.push((name, function));
        }
    }

    /// Binds a name. `declares` makes it the current scope's own.
    pub fn set(&mut self, name: &'t str, span: &Span, mut object: Object, declares: bool) {
        let scope = self.scope_of(name).filter(|_| !declares).unwrap_or(self.scopes.len() - 1);
        if let Some(old) = self.scopes[scope].get(name).filter(|_| self.branches > 0) {
            object.value.absorb(&old.value.taints);
            object.value.varies |= !old.is_constant() || !object.is_constant();
            object.address = object.address.or_else(|| old.address.clone());
            // As in `try: import requests` / `except: requests = None`.
            if object.name.is_empty() && !object.value.is_known() {
                (object.name, object.value.text) = (old.name.clone(), old.value.text.clone());
            }
        }
        self.scan.fold(span, &mut object.value);
        if scope == 0 {
            self.scan.export(span, name, &object.value);
        }
        self.scopes[scope].insert(name, object);
    }

    /// Binds each name in a pattern, or changes a member.
    pub fn assign(&mut self, target: &'t Node, mut object: Object, declares: bool) {
        let name = self.text(target);
        let syntax = self.syntax;
        match target.kind {
            NodeKind::Name => self.set(name, &target.span(), object, declares),
            NodeKind::Member if is_own_field(name) => _ = self.scopes[0].insert(name, object),
            NodeKind::Member | NodeKind::Index => {
                let key = self.text(syntax.child(target, 1)).trim_matches(['"', '\'']);
                calls::set_field(self.scan, &target.span(), key, &object.value);
                self.mutate(target, &object.value, None);
                let to = among!(&key.to_ascii_lowercase(), "to cc bcc").then(|| senders::recipients(&object).join(","));
                if let (Some(to), Some(message)) = (to.filter(|to| !to.is_empty()), self.variable(target)) {
                    let earlier = message.address.take().filter(|earlier| earlier.len() < limits::SERIALISED_CHARS);
                    message.address = Some(format!("{to},{}", earlier.unwrap_or_default()).into());
                }
            }
            // A name with a default.
            NodeKind::Assign => {
                object.value.absorb(&self.child(target, 1).value.taints);
                self.assign(syntax.child(target, 0), object, declares);
            }
            NodeKind::Map => {
                for part in syntax.children(target) {
                    let key = if matches!(part.kind, NodeKind::Pair | NodeKind::Assign) {
                        syntax.child(part, 0)
                    } else {
                        part
                    };
                    let member = object.member(self.scan, &part.span(), self.text(key));
                    self.assign(
                        if part.kind == NodeKind::Pair { syntax.child(part, 1) } else { part },
                        member,
                        declares,
                    );
                }
            }
            NodeKind::List => {
                for (index, part) in syntax.children(target).iter().enumerate() {
                    let item = object.parts.get(index).map(|(_, item)| item.clone());
                    self.assign(part, item.unwrap_or_else(|| Value::derived([&object.value]).into()), declares);
                }
            }
            _ => _ = self.eval(target),
        }
    }

    /// The variable that `node` is, or is a part of.
    fn variable(&mut self, node: &'t Node) -> Option<&mut Object> {
        let mut names =
            std::iter::successors(Some(node), |part| self.syntax.children(part).first()).map(|part| self.text(part));
        let (name, scope) = names.find_map(|name| Some((name, self.scope_of(name)?)))?;
        self.scopes[scope].get_mut(name)
    }

    /// Adds `more` to the variable that `node` is, or is a part of. `text` is where it now leads.
    fn mutate(&mut self, node: &'t Node, more: &Value, text: Option<&str>) {
        let Some(mut value) = self.variable(node).map(|object| std::mem::take(&mut object.value)) else { return };
        value.absorb(&more.taints);
        value.varies = true;
        self.scan.fold(&node.span(), &mut value);
        if let Some(object) = self.variable(node) {
            (object.value, object.parts) = (value, Object::default().parts);
            if let Some(text) = text {
                (object.value.text, object.address) = (text.into(), Some(text.into()));
            }
        }
    }

    pub fn call(&mut self, node: &'t Node) -> Object {
        let syntax = self.syntax;
        let Some((callee, list)) = syntax.children(node).split_first() else { return Object::default() };
        let holder = (callee.kind == NodeKind::Member).then(|| syntax.child(callee, 0));
        let method = holder.map(|_| self.text(syntax.child(callee, 1)));
        let receiver = holder.map(|holder| self.eval(holder));
        let function = match (&receiver, method) {
            (Some(receiver), Some(method)) => receiver.method(method),
            _ => self.eval(callee),
        };

        let (mut args, mut callbacks): (Arguments, Vec<&'t Node>) = (Vec::new(), Vec::new());
        for arg in list {
            match arg.kind {
                NodeKind::Pair => args.push((self.text(syntax.child(arg, 0)).into(), self.child(arg, 1))),
                NodeKind::Function => callbacks.push(arg),
                _ => args.push((CompactString::default(), self.eval(arg))),
            }
        }

        let name = method.unwrap_or(&function.name);
        let is_own = receiver.as_ref().is_none_or(|receiver| {
            among!(&receiver.name, "self this cls")
                || !receiver.imported
                    && receiver.name.starts_with(char::is_uppercase)
                    && receiver.name.ends_with("()")
                    && !receiver.name.starts_with("Path")
        });
        let own = self.functions.get_key_value(name).filter(|_| is_own).map(|(name, node)| (*name, *node));
        let constructs = method.is_none() && !function.imported && self.classes.contains(name);
        let mut constructor = ["__init__", "constructor"].iter().filter(|_| constructs);
        let constructor = constructor.find_map(|name| Some((*name, *self.functions.get(name)?)));
        let span = node.span();
        let mut result = if let Some((name, body)) = own {
            self.call_own(name, body, &args)
        } else {
            let call = Call {
                span: &span,
                language: self.language,
                function: &function,
                receiver: receiver.as_ref(),
                args: &args,
            };
            let outcome = calls::call(self.scan, &call);
            if let (Some(holder), Some((more, text))) = (holder, calls::effect_on_receiver(&call)) {
                let items = call.positional().flat_map(|arg| match &arg.parts[..] {
                    parts @ [_, ..] if method == Some("extend") => parts.iter().map(|(_, item)| item.clone()).collect(),
                    _ => vec![arg.clone()],
                });
                let appends = holder.kind == NodeKind::Name && among!(method.unwrap_or_default(), "append push extend");
                match (
                    receiver.as_ref().filter(|_| appends).and_then(|list| list.extended(items)),
                    self.variable(holder),
                ) {
                    (Some(longer), Some(list)) => *list = longer,
                    _ => self.mutate(holder, &more, text.as_deref()),
                }
            }
            constructor.inspect(|&(name, body)| _ = self.call_own(name, body, &args));
            outcome
        };

        // A callback gets what its call gives, or what it is attached to.
        for callback in callbacks {
            let given = match &receiver {
                Some(receiver) if result.value.taints.is_empty() => receiver.clone(),
                _ => result.clone(),
            };
            let mut returned = self.enter(
                callback,
                &[(CompactString::default(), given.clone()), (CompactString::default(), given)],
                true,
            );
            // Over a short list of paths, it runs once for each.
            let first =
                if self.calls.len() < 3 && callback.span().len() < SHORT_CALLBACK { limits::LOOP_ITEMS } else { 0 };
            for item in worth_following(receiver.iter().flat_map(Object::items), first) {
                returned.value.absorb(
                    &self.enter(callback, &[(CompactString::default(), item.clone().into())], true).value.taints,
                );
            }
            if among!(method.unwrap_or_default(), "then map flatMap reduce") {
                result = returned;
            } else if function.name == "Promise" {
                result.value.absorb(&self.scopes[0].remove("resolve()").unwrap_or_default().value.taints);
            }
        }
        if function.name == "resolve" {
            self.scopes[0].insert("resolve()", Value::derived(args.iter().map(|(_, arg)| &arg.value)).into());
        }
        result
    }

    fn call_own(&mut self, name: &'t str, function: &'t Node, args: &Arguments) -> Object {
        let size = function.span().len();
        if args.iter().any(|(_, arg)| is_telling(arg))
            && self.fuel >= size
            && self.calls.len() < limits::CALL_DEPTH
            && !self.calls.contains(&function.span().start)
        {
            self.fuel -= size;
            return self.enter(function, args, false);
        }
        self.scan.pass(&function.span(), name, args.iter().map(|(_, arg)| &arg.value));
        // It gives this caller back its own arguments, and not those of the others.
        let mut result = self.read_open(name, function);
        let is_parameter = |taint: &mut Taint| matches!(&taint.origin, Origin::Slot(Slot { name: own, argument: Some(_) }) if own == name);
        for parameter in result.value.taints.extract_if(.., is_parameter).collect::<Vec<_>>() {
            let Origin::Slot(Slot { argument: Some(index), .. }) = parameter.origin else { continue };
            let mut given = args.get(index).map(|(_, arg)| arg.value.taints.clone()).unwrap_or_default();
            given.retain(|taint| parameter.source != Source::Address || matches!(taint.origin, Origin::Slot(_)));
            for taint in &mut given {
                taint.source = if parameter.source == Source::Address { Source::Address } else { taint.source };
                taint.encoded |= parameter.encoded;
                taint.picked |= parameter.picked;
            }
            result.value.absorb(&given);
        }
        result
    }

    /// Reads a function once, for any caller.
    fn read_open(&mut self, name: &'t str, function: &'t Node) -> Object {
        if let Some(result) = self.results.get(&function.span().start) {
            return result.clone();
        }
        let span = function.span();
        if self.calls.len() >= 4 * limits::CALL_DEPTH {
            return self.scan.exported(&span, name).into();
        }
        self.results.insert(function.span().start, Value::unknown().into());
        let args: Arguments = (0..self.syntax.children(self.syntax.child(function, 1)).len())
            .map(|index| (CompactString::default(), self.scan.parameter(&span, name, index).into()))
            .collect();
        let result = self.enter(function, &args, false);
        self.scan.export(&span, name, &result.value);
        self.results.insert(function.span().start, result.clone());
        result
    }

    pub fn enter(&mut self, function: &'t Node, args: &[(CompactString, Object)], is_closure: bool) -> Object {
        let outer = (self.floor, self.returned.take(), std::mem::take(&mut self.branches));
        self.floor = if is_closure { self.floor } else { self.scopes.len() };
        self.scopes.push(FxHashMap::default());
        self.calls.push(function.span().start);
        let syntax = self.syntax;
        let list = syntax.children(syntax.child(function, 1));
        let is_receiver = list.first().is_some_and(|first| matches!(self.text(first), "self" | "cls"));
        for (index, parameter) in list[usize::from(is_receiver)..].iter().enumerate() {
            let has_default = parameter.kind == NodeKind::Assign;
            let target = if has_default { syntax.child(parameter, 0) } else { parameter };
            let given = args
                .iter()
                .find(|(key, _)| key == self.text(target))
                .or(args.get(index).filter(|(key, _)| key.is_empty()));
            let mut object = given.map_or_else(|| Value::unknown().into(), |(_, arg)| arg.clone());
            if has_default && !object.value.is_known() {
                let default = self.child(parameter, 1).value;
                object.value.absorb(&default.taints);
                object.value.varies |= given.is_some() || !default.is_constant();
                object.value.text = if default.is_known() { default.text } else { object.value.text };
            }
            self.assign(target, object, true);
        }
        let body = self.child(function, 2);
        let is_expression = !matches!(syntax.child(function, 2).kind, NodeKind::Block | NodeKind::Absent);
        let result = self.returned.take().unwrap_or_else(|| if is_expression { body } else { Value::unknown().into() });
        self.calls.pop();
        self.scopes.pop();
        (self.floor, self.returned, self.branches) = outer;
        result
    }
}
