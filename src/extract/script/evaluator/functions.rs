//! Calls of the script's own functions.

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

use super::classes::CONSTRUCTORS;
use super::{Evaluator, Frame};
use crate::catalog::Source;
use crate::extract::script::object::{KeyedItem, Object, is_url};
use crate::facts::{Limit, Origin, Slot, Taint, Value};
use crate::limits;
use crate::syntax::script::{FunctionId, MODULE, Node, NodeKind, Tree};

/// What is known of one function.
#[derive(Default)]
pub struct Reading {
    /// How often it has been entered.
    pub count: usize,
    is_running: bool,
    /// Whether other files can call it by its name.
    is_public: bool,
    /// Whether a call was left to find its result by its slot.
    is_awaited: bool,
    /// Whether what it is given may end up anywhere but in its result.
    has_effects: bool,
    /// Whether it runs or loads something, itself or through another function.
    starts: bool,
    /// What it gives with its parameters left open.
    result: Option<Object>,
}

/// Bytes of functions that may still be read again.
pub struct Fuel {
    /// Once this runs out, a value's origins are still followed, and only its text is lost.
    ordinary: usize,
    /// For a function that starts what it is given, where the text is what matters.
    reserve: usize,
}

impl Fuel {
    pub fn for_bytes(bytes: usize) -> Self {
        Self { ordinary: limits::REREAD_BYTES + bytes, reserve: limits::REREAD_RESERVE_BYTES + 4 * bytes }
    }
}

pub fn readings(tree: &Tree<'_>) -> Vec<Reading> {
    let mut namesakes: FxHashMap<&str, usize> = FxHashMap::default();
    let mut readings: Vec<Reading> = tree.functions.iter().map(|_| Reading::default()).collect();
    for (id, function) in tree.functions.iter().enumerate().filter(|(_, function)| !function.name.is_empty()) {
        let count = namesakes.entry(&function.name).or_default();
        // A module may be wrapped in a function or two, whose members it exports.
        let most =
            if function.parent == MODULE { limits::FUNCTION_NAMESAKES } else { usize::from(function.name.len() > 3) };
        readings[id].is_public = *count < most;
        *count += usize::from(*count < most);
        // It may use its parent's parameters after that has returned.
        readings[function.parent].has_effects = true;
    }
    readings
}

fn is_parameter(taint: &Taint) -> bool {
    matches!(taint.origin, Origin::Slot(Slot { argument: Some(_), .. }))
}

/// Whether an argument's text or parts could change what a function does or gives.
fn is_written_out(arg: &Object) -> bool {
    let text = &arg.value.text;
    let is_name = text.contains(['/', '_', '~', '=']) || text.starts_with('.') || text.len() > 3 && !text.contains(' ');
    is_name || !arg.parts().is_empty()
}

/// Whether a function may do anything at all with an argument, whatever it does with others.
fn is_active(arg: &Object) -> bool {
    arg.is_module || arg.address.is_some() || arg.is_namespace() && !arg.name.ends_with(')') || is_url(&arg.value)
}

fn may_be_started(arg: &Object) -> bool {
    let is_path = |arg: &Object| arg.value.text.contains(['/', '.', ' ']);
    is_path(arg) || arg.items().any(is_path)
}

impl<'t> Evaluator<'_, 't> {
    /// Records that the function that is being read does more than give a result.
    pub fn note_effect(&mut self) {
        self.readings[self.frame.function].has_effects = true;
    }

    pub fn note_start(&mut self) {
        self.note_effect();
        self.readings[self.frame.function].starts = true;
    }

    /// Reads each function that no call has led to, and those that other files may call.
    pub fn read_the_rest(&mut self) {
        // Other methods use the fields that a constructor sets.
        let (constructors, others): (Vec<_>, Vec<_>) = (MODULE + 1..self.readings.len())
            .partition(|&id| CONSTRUCTORS.contains(&self.tree.functions[id].name.as_str()));
        for id in constructors.into_iter().chain(others) {
            if self.readings[id].count == 0 || self.readings[id].is_public {
                self.read_open(id);
            }
        }
        while let Some(id) = self.awaited.pop() {
            self.read_open(id);
        }
    }

    pub fn call_own(&mut self, id: FunctionId, args: &[KeyedItem]) -> Object {
        if self.can_read_again(id, args) {
            return self.enter(id, args);
        }
        let mut result = self.read_open(id);
        let (name, reading) = (self.slot_name(id), &self.readings[id]);
        let is_own =
            |taint: &Taint| matches!(&taint.origin, Origin::Slot(slot) if slot.argument.is_some() && slot.name == name);
        let is_unsettled = reading.is_running || reading.result.is_none();
        let (has_effects, starts) = (reading.has_effects || is_unsettled, reading.starts);
        let returns_parameter = result.value.taints.iter().any(is_own);
        self.inherit(has_effects, starts);
        if !has_effects && !returns_parameter {
            return result;
        }
        let given = self.bind(id, args);
        // The parts of its result still stand for what any caller gives it.
        if has_effects || result.parts.is_some() {
            let nothing = Object::unknown();
            let values = given.iter().map(|arg| ("", &arg.as_ref().unwrap_or(&nothing).value));
            self.scan.pass(&self.tree.functions[id].node.span(), &name, values);
        }
        if returns_parameter {
            give_own_arguments(&mut result.edit().value, &given, is_own);
        }
        result
    }

    fn inherit(&mut self, has_effects: bool, starts: bool) {
        let caller = &mut self.readings[self.frame.function];
        caller.has_effects |= has_effects;
        caller.starts |= starts;
    }

    /// Whether these arguments are worth reading the function for. If so, that is paid for.
    fn can_read_again(&mut self, id: FunctionId, args: &[KeyedItem]) -> bool {
        let (reading, span) = (&self.readings[id], self.tree.functions[id].node.span());
        if reading.is_running || self.is_deep() {
            return false;
        }
        let (is_new, size) = (reading.count == 0, span.len());
        let is_telling = |arg: &Object| {
            is_active(arg)
                || (is_new || reading.has_effects) && (arg.own.is_some() || !arg.value.taints.iter().all(is_parameter))
                || (is_new || reading.has_effects || size < limits::SHORT_FUNCTION) && is_written_out(arg)
        };
        let is_affordable = self.calls < limits::CALL_DEPTH && self.fuel.ordinary >= size;
        if is_affordable && args.iter().any(|(_, arg)| is_telling(arg)) {
            self.fuel.ordinary -= size;
            return true;
        }
        if !(is_new || reading.starts) || !args.iter().any(|(_, arg)| may_be_started(arg)) {
            return false;
        }
        if self.fuel.reserve < size {
            self.scan.unanalysed(&span, Limit::Work);
            return false;
        }
        self.fuel.reserve -= if is_new { 0 } else { size };
        true
    }

    /// Whether entering one more function could pass the limit on depth.
    fn is_deep(&self) -> bool {
        self.depth > limits::SCRIPT_DEPTH / 2
    }

    fn slot_name(&self, id: FunctionId) -> CompactString {
        let function = &self.tree.functions[id];
        if self.readings[id].is_public {
            return function.name.clone();
        }
        format_compact!("{}#{}", function.name, self.scan.locate(&function.node.span()).start)
    }

    fn parameters(&self, id: FunctionId) -> &'t [Node] {
        self.tree.children(self.tree.child(&self.tree.functions[id].node, 0))
    }

    /// Reads a function once, for any caller.
    fn read_open(&mut self, id: FunctionId) -> Object {
        if let Some(result) = &self.readings[id].result {
            return result.clone();
        }
        let (span, name) = (self.tree.functions[id].node.span(), self.slot_name(id));
        if self.readings[id].is_running || self.is_deep() {
            // It is read in the end, and its result is known by its slot.
            if !std::mem::replace(&mut self.readings[id].is_awaited, true) {
                self.awaited.push(id);
            }
            return self.scan.exported(&span, &name).into();
        }
        let open = |(index, parameter)| {
            let keyword = self.name_of(parameter).unwrap_or_default();
            Some(self.scan.parameter(&span, &name, index, keyword).into())
        };
        let args = self.parameters(id).iter().enumerate().map(open).collect();
        let result = self.enter_bound(id, args);
        if self.readings[id].is_public || self.readings[id].is_awaited {
            self.export(&self.tree.functions[id].node, &name, &result);
        }
        self.readings[id].result = Some(result.clone());
        result
    }

    /// `None` for a pattern, and for a parameter that takes the rest.
    fn name_of(&self, parameter: &'t Node) -> Option<&'t str> {
        let target = if parameter.kind == NodeKind::Default { self.tree.child(parameter, 0) } else { parameter };
        (target.kind == NodeKind::Name).then(|| self.tree.text(target))
    }

    /// What each parameter is given.
    fn bind(&self, id: FunctionId, args: &[KeyedItem]) -> Vec<Option<Object>> {
        let parameters = self.parameters(id);
        let mut positional = args.iter().filter(|(key, _)| key.is_empty());
        let mut given = Vec::with_capacity(parameters.len());
        for (index, parameter) in parameters.iter().enumerate() {
            if parameter.kind != NodeKind::Spread {
                let named =
                    || args.iter().take(limits::PARTS).find(|(key, _)| Some(key.as_str()) == self.name_of(parameter));
                given.push(positional.next().or_else(named).map(|(_, arg)| arg.clone()));
                continue;
            }
            let mut rest: Vec<KeyedItem> = positional.by_ref().cloned().collect();
            if index + 1 == parameters.len() {
                let is_taken =
                    |key: &str| parameters.iter().take(limits::PARTS).any(|other| self.name_of(other) == Some(key));
                rest.extend(args.iter().filter(|(key, _)| !key.is_empty() && !is_taken(key)).cloned());
            }
            given.push(Some(Object::collection(rest)));
        }
        given
    }

    pub fn enter(&mut self, id: FunctionId, args: &[KeyedItem]) -> Object {
        if self.readings[id].is_running {
            return Object::unknown();
        }
        let result = self.enter_bound(id, self.bind(id, args));
        self.inherit(self.readings[id].has_effects, self.readings[id].starts);
        result
    }

    fn enter_bound(&mut self, id: FunctionId, given: Vec<Option<Object>>) -> Object {
        let (node, facts) = (&self.tree.functions[id].node, self.scan.count());
        let outer = std::mem::replace(&mut self.frame, Frame { function: id, ..Frame::default() });
        self.readings[id].count += 1;
        self.readings[id].is_running = true;
        self.calls += 1;
        self.scan.spend(&node.span(), super::STEP_WORK * given.len());
        for (parameter, arg) in self.parameters(id).iter().zip(given) {
            // A bundler hands each module the function with which it imports.
            let is_require = parameter.kind == NodeKind::Name && self.tree.text(parameter) == "require";
            let arg = if is_require { Some(Object::global(self.scan, &parameter.span(), "require")) } else { arg };
            self.assign(parameter, arg.unwrap_or_else(Object::unknown));
        }
        self.child(node, 1);
        self.calls -= 1;
        self.readings[id].is_running = false;
        self.readings[id].has_effects |= self.scan.count() > facts;
        std::mem::replace(&mut self.frame, outer).returned.unwrap_or_else(Object::unknown)
    }
}

/// A function gives this caller back its own arguments, and not those of the others.
fn give_own_arguments(result: &mut Value, given: &[Option<Object>], is_own: impl Fn(&Taint) -> bool) {
    for parameter in result.taints.extract_if(.., |taint| is_own(taint)).collect::<Vec<_>>() {
        let Origin::Slot(Slot { argument: Some(index), .. }) = parameter.origin else { continue };
        let Some(Some(arg)) = given.get(index) else { continue };
        let is_address = parameter.source == Source::Address;
        let mut taints = arg.value.taints.clone();
        taints.retain(|taint| !is_address || matches!(taint.origin, Origin::Slot(_)));
        for taint in &mut taints {
            taint.source = if is_address { Source::Address } else { taint.source };
            taint.encoded |= parameter.encoded;
            taint.picked |= parameter.picked;
            taint.assumed |= parameter.assumed;
        }
        result.absorb(&taints);
    }
}
