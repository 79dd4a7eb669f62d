//! Finds what a call calls, and runs the functions that it is given.

use compact_str::CompactString;

use super::{Evaluator, loops};
use crate::catalog::library::{FileCall, Function, Loader, NetworkCall, Process, handles};
use crate::extract::opaque::script::Naming;
use crate::extract::script::library::{self, Call};
use crate::extract::script::object::{KeyedItem, Object, Own};
use crate::facts::{Obscured, Origin, Taint, Value};
use crate::limits;
use crate::syntax::script::{FunctionId, Node, NodeKind};

/// What a call's first child stands for.
struct Callee<'t> {
    /// The function, or else the object whose method it is.
    object: Object,
    /// The method's name, and where its object is written.
    method: Option<(CompactString, &'t Node)>,
}

fn by_position(args: impl IntoIterator<Item = Object>) -> Vec<KeyedItem> {
    args.into_iter().map(|arg| (CompactString::default(), arg)).collect()
}

/// Another file's function need not give its callback all that it takes or returns.
fn as_callback_argument(mut given: Object, call: &Call<'_>) -> Object {
    let is_its_result = |taint: &Taint| matches!(&taint.origin, Origin::Slot(slot) if slot.own_name() == call.method());
    if given.value.taints.iter().any(is_its_result) {
        for taint in &mut given.edit().value.taints {
            taint.assumed = true;
        }
    }
    given
}

impl<'t> Evaluator<'_, 't> {
    pub fn call(&mut self, node: &'t Node) -> Object {
        let Some((written, list)) = self.tree.children(node).split_first() else { return Object::unknown() };
        let mut callee = self.callee(written);
        let mut args = Vec::with_capacity(list.len());
        for arg in list {
            self.add_part(arg, &mut args);
        }
        // What is called may look through all that it is given.
        let bytes = args.iter().map(|(_, arg)| arg.value.text.len()).sum::<usize>();
        self.scan.spend(&node.span(), bytes + callee.object.value.text.len());

        let is_function = matches!(callee.object.own, Some(Own::Function(_))) || callee.object.is_namespace();
        match callee.method.as_ref().map(|(name, _)| name.as_str()).filter(|_| is_function) {
            Some("bind") if args.len() == 1 && !callee.object.name.ends_with(')') => return callee.object,
            Some("call") if !callee.object.is_module && !callee.object.name.ends_with(')') && !self.is_python() => {
                args.drain(..args.len().min(1));
                callee.method = None;
            }
            Some("apply") if !self.is_python() && args.len() == 2 => {
                args = if args[1].1.is_list() { args[1].1.parts().to_vec() } else { args.split_off(1) };
                callee.method = None;
            }
            _ => {}
        }
        self.invoke(node, &callee, &args)
    }

    fn callee(&mut self, node: &'t Node) -> Callee<'t> {
        if !matches!(node.kind, NodeKind::Member | NodeKind::Index) {
            return Callee { object: self.eval(node), method: None };
        }
        let (holder, key) = (self.tree.child(node, 0), self.tree.child(node, 1));
        let object = self.eval(holder);
        let name: CompactString = if node.kind == NodeKind::Member {
            if let Some(member) = self.own_member(&object, self.tree.text(key)) {
                return Callee { object: member, method: None };
            }
            self.tree.text(key).into()
        } else {
            let key = self.eval(key).into_value();
            if !key.is_known() || key.text.parse::<usize>().is_ok() {
                return Callee { object: object.index(self.scan, &node.span(), &key), method: None };
            }
            key.text
        };
        let is_function = |field: &&Object| field.own.is_some() || field.is_namespace();
        match object.parts().iter().rfind(|(key, _)| *key == name).map(|(_, field)| field).filter(is_function) {
            Some(field) => Callee { object: field.clone(), method: None },
            None if name == "default" && object.is_module => Callee { object, method: None },
            None => Callee { object, method: Some((name, holder)) },
        }
    }

    fn invoke(&mut self, node: &'t Node, callee: &Callee<'t>, args: &[KeyedItem]) -> Object {
        let function = &callee.object;
        let result = match function.own.filter(|_| callee.method.is_none()) {
            Some(Own::Function(id)) => {
                let is_in_place = self.tree.child(node, 0).kind == NodeKind::Function;
                let result = if is_in_place { self.enter(id, args) } else { self.call_own(id, args) };
                // It may be the builtin of that name.
                if function.is_rooted() { result.either(self.call_library(node, callee, args)) } else { result }
            }
            Some(Own::Class(id)) => self.construct(function, id, args),
            _ if function.name == handles::RESOLVE => {
                for (_, arg) in args {
                    self.resolved.absorb(&arg.value.taints);
                }
                self.scan.fold(&node.span(), &mut self.resolved);
                return Object::unknown();
            }
            _ => return self.call_library(node, callee, args),
        };
        // A callback that the function was not seen to call gets what the function gives.
        for callback in self.tree.children(node).iter().skip(1).filter(|arg| arg.kind == NodeKind::Function) {
            if self.readings[callback.id()].count == 0 {
                self.enter(callback.id(), &by_position([result.clone(), result.clone()]));
            }
        }
        // A bundler wraps each module that it imports, to give it a default export.
        match args {
            [(_, module)] | [(_, module), _] if module.is_module && !self.is_python() && !result.value.is_known() => {
                module.clone()
            }
            _ => result,
        }
    }

    fn call_library(&mut self, node: &'t Node, callee: &Callee<'t>, args: &[KeyedItem]) -> Object {
        let qualified = callee.method.as_ref().map(|(method, _)| callee.object.qualified(method));
        let call = Call {
            span: &node.span(),
            setting: self.setting,
            name: qualified.as_ref().unwrap_or(&callee.object.name),
            callee: &callee.object,
            is_method: callee.method.is_some(),
            args,
        };
        let outcome = library::call(self.scan, &call);
        if matches!(outcome.function, Some(Function::Process(_) | Function::Load(_))) {
            self.note_start();
        } else if outcome.may_act(&call) {
            self.note_effect();
        }
        self.note_naming(node, &call, outcome.function);
        if let Some((_, holder)) = callee.method {
            self.change_receiver(holder, &call);
        }
        if let (None, Some(given)) = (outcome.function, call.handed_on())
            && let Some(Own::Function(callback)) = args[0].1.own
        {
            self.run_callback(callback, &call, given);
        }
        let mut result = outcome.result;
        for (_, arg) in args {
            if let Some(Own::Function(callback)) = arg.own {
                result = self.call_back(callback, &call, result);
            }
        }
        result
    }

    /// Keeps the argument that says what a call uses, to see later whether the code hides that.
    fn note_naming(&mut self, node: &'t Node, call: &Call<'_>, function: Option<Function>) {
        let first = call.arg(0);
        let (index, what) = match function {
            _ if matches!(call.name, "getattr" | "Reflect.get") => (1, Obscured::Callee),
            Some(Function::Load(Loader::Import)) => (0, Obscured::Module),
            // What was worked out, or is a literal that is decoded, is judged for what it does.
            _ if first.is_known() || first.taints.iter().any(|taint| taint.origin == Origin::Literal) => return,
            Some(Function::Process(Process::Evaluate | Process::Compile | Process::Exec)) => (0, Obscured::Code),
            Some(Function::Process(_) | Function::File(FileCall::Open | FileCall::Read)) => (0, Obscured::Target),
            Some(Function::Network(NetworkCall::Request | NetworkCall::Open | NetworkCall::Connect)) => {
                (0, Obscured::Target)
            }
            _ => return,
        };
        self.namings.push(Naming { node: self.tree.child(node, index + 1), what });
    }

    /// Runs a function that a library's is given, and gives the result of the library's.
    fn call_back(&mut self, callback: FunctionId, call: &Call<'_>, mut result: Object) -> Object {
        if call.name == "Promise" {
            let outer = std::mem::replace(&mut self.resolved, Value::unknown());
            let settle = Object::handle(handles::RESOLVE, Value::unknown());
            self.run_callback(callback, call, &by_position([settle]));
            return std::mem::replace(&mut self.resolved, outer).into();
        }
        // As in `Thread(target=work, args=(path,))`.
        if let Some(given) = call.option("args").filter(|given| given.is_list()) {
            self.run_callback(callback, call, given.parts());
            return result;
        }
        // A callback gets what its call gives, or what it is attached to.
        let given =
            call.subject().filter(|_| result.value.taints.is_empty() || call.callee.is_list()).unwrap_or(&result);
        if call.method() == "then" {
            let given = call.subject().unwrap_or(&result).clone();
            return self.run_callback(callback, call, &by_position([given]));
        }
        let is_short = self.tree.functions[callback].node.span().len() < limits::SHORT_CALLBACK;
        let first = if is_short && self.calls < limits::SHALLOW_CALLS { limits::LOOP_ITEMS } else { 0 };
        let given = as_callback_argument(given.clone(), call);
        let mut results = Vec::new();
        for item in if given.parts.is_some() { loops::turns(&given, first) } else { vec![given.clone()] } {
            results.push(self.run_callback(callback, call, &by_position([item.clone(), item])));
        }
        if matches!(call.method(), "map" | "flatMap" | "reduce") {
            result = loops::collected(&given, results);
        }
        result
    }

    /// One that is written in the call is read there. Any other is called like any function.
    fn run_callback(&mut self, callback: FunctionId, call: &Call<'_>, args: &[KeyedItem]) -> Object {
        let is_in_place = call.span.contains(&self.tree.functions[callback].node.span().start);
        if is_in_place { self.enter(callback, args) } else { self.call_own(callback, args) }
    }
}
