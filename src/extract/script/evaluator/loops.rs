//! Loops. One over a list of paths or commands that is written out runs once for each.

use super::Evaluator;
use crate::catalog::places;
use crate::extract::script::object::{Object, is_notable, is_private};
use crate::facts::Value;
use crate::limits;
use crate::syntax::script::{Node, NodeKind};

/// Whether an item, or one of its own, is a text that `is_wanted`.
fn holds(item: &Object, is_wanted: impl Fn(&Value) -> bool) -> bool {
    is_wanted(&item.value) || item.parts().iter().any(|(_, part)| is_wanted(&part.value))
}

fn may_be_path(item: &Value) -> bool {
    let is_home_folder =
        || item.text.starts_with(char::is_uppercase) && places::private(&format!("~/{}", item.text)).is_some();
    item.text.len() < limits::NAME_BYTES && (item.text.contains(['/', '_', '.']) || is_home_folder())
}

/// What a loop's variable is to hold, one after another: the `first` items that may be paths, each later one that
/// must be followed, and something that stands for all the rest.
pub fn turns(sequence: &Object, first: usize) -> Vec<Object> {
    let (mut turns, mut rest) = (Vec::new(), Value::unknown());
    for item in sequence.items() {
        // Within another loop, only what is private is worth a turn of its own.
        let is_followed = holds(item, may_be_path)
            && (turns.len() < first || holds(item, if first > 1 { is_notable } else { is_private }));
        if is_followed { turns.push(item.clone()) } else { rest.absorb(&item.value.taints) }
    }
    if turns.is_empty() {
        // A listing's pattern stands for each of its matches.
        let is_listing = sequence.value.text.starts_with("~/") && sequence.value.text.contains('*');
        turns.push(if is_listing { sequence.value.clone() } else { Value::derived([&sequence.value]) }.into());
    } else if !rest.taints.is_empty() {
        turns.push(rest.into());
    }
    turns
}

impl<'t> Evaluator<'_, 't> {
    pub fn each(&mut self, node: &'t Node) -> Object {
        let (target, body) = (self.tree.child(node, 0), self.tree.child(node, 2));
        let sequence = self.child(node, 1);
        let mut results = Vec::new();
        for item in turns(&sequence, if self.frame.loops == 0 { limits::LOOP_ITEMS } else { 1 }) {
            // Each turn has its own item, whatever the variable held before.
            let branches = std::mem::take(&mut self.frame.branches);
            self.assign(target, item);
            self.frame.branches = branches;
            self.frame.loops += 1;
            results.push(self.in_branch(|this| this.eval(body)));
            self.frame.loops -= 1;
        }
        if body.kind == NodeKind::Block { Object::unknown() } else { collected(&sequence, results) }
    }
}

/// The list that is made of `sequence`, given the result of each turn.
pub fn collected(sequence: &Object, results: Vec<Object>) -> Object {
    let is_item_for_item =
        results.len() == sequence.parts().len() && results.iter().all(|result| !result.is_featureless());
    if is_item_for_item {
        Object::list(results)
    } else {
        Value::derived(results.iter().map(|result| &result.value)).into()
    }
}
