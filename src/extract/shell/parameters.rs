//! The arguments of the function that is being called.

use crate::facts::Value;

pub struct Parameters {
    values: Vec<Value>,
    /// The body has come to a loop or a branch, so nobody knows how often a later `shift` runs.
    pub has_branched: bool,
}

impl Parameters {
    pub fn new(args: &[Value]) -> Self {
        Self { values: args.to_vec(), has_branched: false }
    }

    /// The value of `$1`, `$@` or `${@:2}`, if `name` is such a one and the call gave it.
    pub fn get(&self, name: &str) -> Option<Value> {
        let Some(slice) = name.strip_prefix('@') else {
            return self.values.get(name.parse::<usize>().ok()?.checked_sub(1)?).cloned();
        };
        let first: usize = slice.trim_start_matches(':').parse().unwrap_or(1);
        match self.values.get(first.saturating_sub(1)..).unwrap_or_default() {
            [only] => Some(only.clone()),
            several => Some(Value::joined(several, " ")),
        }
    }

    pub fn shift(&mut self, count: usize) {
        if !self.has_branched && count <= self.values.len() {
            self.values.drain(..count);
        }
    }
}
