//! Evaluates the tree of a Python, JavaScript or TypeScript file, without running anything.
//!
//! Every branch is taken and every loop runs once. Each function is read once with its parameters left open for
//! unknown callers, and again where it is called with something known that could change what it does.

mod assignments;
mod calls;
mod classes;
mod expressions;
mod functions;
mod loops;
mod variables;

use rustc_hash::FxHashMap;

use super::Setting;
use super::object::Object;
use crate::extract::opaque::{self, script::Naming};
use crate::extract::scan::Scan;
use crate::facts::Value;
use crate::limits;
use crate::syntax::Language;
use crate::syntax::script::{ClassId, FunctionId, MODULE, Node, Tree};
use classes::Class;
use functions::{Fuel, Reading};
use variables::Variable;

/// What one step costs of a file's allowance, and how many bytes of a text that is only handed on cost as one.
const STEP_WORK: usize = 32;
const HANDED_BYTES: usize = 16;

struct Evaluator<'s, 't> {
    scan: &'s mut Scan,
    tree: &'t Tree<'t>,
    setting: Setting,
    /// By symbol, by function and by class.
    variables: Vec<Variable>,
    readings: Vec<Reading>,
    classes: Vec<Class>,
    /// The methods and fields of each class. All of its instances share them.
    members: FxHashMap<(ClassId, &'t str), Object>,
    /// The modules of `from module import *`.
    star_imports: Vec<Object>,
    /// Functions that could not be read where they were called.
    awaited: Vec<FunctionId>,
    /// The expressions that name what library functions load, run or open.
    namings: Vec<Naming<'t>>,
    frame: Frame,
    /// What the promise that is being made is settled with.
    resolved: Value,
    fuel: Fuel,
    /// Calls within one another, and nodes within one another.
    calls: usize,
    depth: usize,
    too_deep: Option<usize>,
}

/// The state of the function that is being read.
#[derive(Default)]
struct Frame {
    function: FunctionId,
    returned: Option<Object>,
    /// Inside a branch or a loop, an assignment adds to what a variable held.
    branches: usize,
    loops: usize,
}

/// Gives the place where the tree is too deep to be followed, if it is.
pub fn run<'t>(scan: &mut Scan, tree: &'t Tree<'t>, setting: Setting) -> Option<usize> {
    let mut evaluator = Evaluator {
        scan,
        tree,
        setting,
        variables: vec![Variable::default(); tree.symbols.len()],
        readings: functions::readings(tree),
        classes: vec![Class::default(); tree.classes],
        members: FxHashMap::default(),
        star_imports: Vec::new(),
        awaited: Vec::new(),
        namings: Vec::new(),
        frame: Frame { function: MODULE, ..Frame::default() },
        resolved: Value::unknown(),
        fuel: Fuel::for_bytes(tree.code.len()),
        calls: 0,
        depth: 0,
        too_deep: None,
    };
    evaluator.eval(tree.root());
    evaluator.read_the_rest();
    opaque::script::measure(evaluator.scan, tree, evaluator.namings);
    evaluator.too_deep
}

impl<'t> Evaluator<'_, 't> {
    fn eval(&mut self, node: &'t Node) -> Object {
        if self.depth > limits::SCRIPT_DEPTH {
            self.too_deep.get_or_insert(node.span().start);
            return Object::unknown();
        }
        if self.scan.is_spent() {
            return Object::unknown();
        }
        self.depth += 1;
        let mut object = self.meaning(node);
        self.depth -= 1;
        self.scan.spend(&node.span(), STEP_WORK + object.value.text.len() / HANDED_BYTES);
        self.fold(node, &mut object);
        object
    }

    fn is_python(&self) -> bool {
        self.setting.language == Language::Python
    }

    fn child(&mut self, node: &Node, index: usize) -> Object {
        self.eval(self.tree.child(node, index))
    }

    fn fold(&mut self, node: &Node, object: &mut Object) {
        if object.value.taints.len() > limits::ORIGINS {
            self.scan.fold(&node.span(), &mut object.edit().value);
        }
    }

    /// Reads code that may not run.
    fn in_branch<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        self.frame.branches += 1;
        let result = read(self);
        self.frame.branches -= 1;
        result
    }
}
