//! Tells the files and folders that a file makes from those that were there before, so that it may delete its own.

use rustc_hash::{FxHashMap, FxHashSet};

use super::scan::Scan;
use crate::catalog::places;
use crate::facts::{Act, Fact, Origin, Value};
use crate::text::{Span, TEMPORARY, paths};

/// Normalised paths, and `$NAME` for a variable that holds one.
#[derive(Default)]
pub struct Made(FxHashSet<String>);

/// The path of each script that is written to a temporary place, by where that is done.
#[derive(Default)]
pub struct Scratch(FxHashMap<usize, String>);

impl Scan {
    /// Records that the file or folder at `path` is made here.
    pub fn makes(&mut self, path: &Value) {
        let path = places::normalise(&path.text);
        if can_be_new(&path) {
            self.memory::<Made>().0.insert(path);
        }
    }

    /// The path of a new temporary file or folder, which is made at `offset`.
    pub fn makes_temporary(&mut self, offset: usize) -> Value {
        let path = Value::known(format!("{TEMPORARY}{}", self.locate(&(offset..offset)).start));
        self.makes(&path);
        path
    }

    /// Records that a script is written to `path`, if that is temporary.
    pub fn writes_scratch(&mut self, span: &Span, path: &str) -> bool {
        let start = self.locate(span).start;
        is_temporary(path) && self.memory::<Scratch>().0.insert(start, path.into()).is_none()
    }

    /// A function or a trap that cleans up may be read before its variable has a value.
    pub fn holds_path(&mut self, variable: &str, path: &Value) {
        let made = self.memory::<Made>();
        if !made.0.is_empty() && made.0.contains(path.text.as_str()) {
            made.0.insert(format!("${variable}"));
        }
    }
}

impl Made {
    /// Order does not matter, since a script often clears its output before it makes it afresh.
    pub fn mark_deletions(&self, facts: &mut [Fact]) {
        for fact in facts {
            if let Act::Delete { path, is_own, .. } = &mut fact.act {
                *is_own = !climbs(path) && paths::ancestors(path).any(|folder| self.0.contains(folder));
            }
        }
    }
}

impl Scratch {
    /// A script is no scratch if anything in its temporary folder, or of its name, is run or copied out.
    pub fn unmark_used(&self, facts: &mut [Fact]) {
        if self.0.is_empty() {
            return;
        }
        let used: FxHashSet<String> = facts.iter().flat_map(paths_used).flat_map(keys).map(str::to_owned).collect();
        for fact in facts.iter_mut().filter(|fact| fact.context.scratch) {
            let path = self.0.get(&fact.span.start);
            fact.context.scratch = path.is_some_and(|path| !keys(path).any(|key| used.contains(key)));
        }
    }
}

fn paths_used(fact: &Fact) -> impl Iterator<Item = &str> {
    let taints = match &fact.act {
        Act::Execute { code, .. } => code.as_slice(),
        Act::Write { path, data } if !is_temporary(path) => data,
        _ => &[],
    };
    taints.iter().filter(|taint| matches!(taint.origin, Origin::Path(_))).map(|taint| taint.origin.text())
}

/// The name of a file, and the temporary folder that it is in.
fn keys(path: &str) -> impl Iterator<Item = &str> {
    paths::ancestors(path).filter(|folder| folder.starts_with(TEMPORARY)).last().into_iter().chain([paths::name(path)])
}

/// `mkdir -p` and `>>` succeed on what is there already, so they prove nothing of a place that surely is.
fn can_be_new(path: &str) -> bool {
    let is_named = paths::name(path).contains(char::is_alphanumeric) && !path.contains('*');
    let is_top_level = matches!(paths::parent(path), "" | "~") && path.starts_with(['/', '~']);
    is_named
        && !(is_top_level || climbs(path))
        && !places::is_system(path)
        && paths::ancestors(path)
            .all(|folder| folder == "~" || folder == "~/.config" || places::private(folder).is_none())
}

fn is_temporary(path: &str) -> bool {
    path.starts_with(TEMPORARY) && !climbs(path)
}

fn climbs(path: &str) -> bool {
    path.split('/').any(|component| component == "..")
}
