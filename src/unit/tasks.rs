//! Works out which parts of a Makefile, a justfile or a `package.json` a unit runs.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::{File, Parts};
use crate::limits;

/// What is run of each file, by its index.
#[derive(Default)]
pub struct Runs {
    files: FxHashMap<usize, Run>,
    /// Tasks that were compared with a name.
    steps: usize,
}

#[derive(Default)]
struct Run {
    names: FxHashSet<CompactString>,
    parts: Parts,
    /// The files that it includes or is included by, which have their names in common.
    joined: FxHashSet<usize>,
}

impl Runs {
    pub fn is_spent(&self) -> bool {
        self.steps > limits::SEARCH_STEPS
    }

    pub fn parts(&self, index: usize) -> Option<&Parts> {
        self.files.get(&index).map(|run| &run.parts)
    }

    /// Runs the task `name` of a file. Gives the files of which more is now run.
    pub fn start(&mut self, files: &[File], index: usize, name: &str) -> Vec<usize> {
        self.spread(files, vec![(index, name.into())])
    }

    /// Records that one file includes another, and gives the same.
    pub fn join(&mut self, files: &[File], one: usize, other: usize) -> Vec<usize> {
        let mut pending = Vec::new();
        for (from, to) in [(one, other), (other, one)] {
            let run = self.files.entry(from).or_default();
            if run.joined.insert(to) {
                pending.extend(run.names.iter().map(|name| (to, name.clone())));
            }
        }
        self.spread(files, pending)
    }

    fn spread(&mut self, files: &[File], mut pending: Vec<(usize, CompactString)>) -> Vec<usize> {
        let mut grown = Vec::new();
        while let Some((index, name)) = pending.pop().filter(|_| !self.is_spent()) {
            let run = self.files.entry(index).or_default();
            if !run.names.insert(name.clone()) {
                continue;
            }
            pending.extend(run.joined.iter().map(|joined| (*joined, name.clone())));
            let tasks = files[index].readings().flat_map(|content| &content.summary().tasks);
            for task in tasks {
                self.steps += 1;
                // What always runs was added with the first name.
                if !task.is_called(&name) || task.spans.len() > 1 && run.names.len() > 1 {
                    continue;
                }
                pending.extend(task.needs.iter().map(|need| (index, need.clone())));
                for span in task.spans.iter().filter(|span| !span.is_empty()) {
                    if run.parts.0.insert(span.start, span.end).is_none() {
                        grown.push(index);
                    }
                }
            }
        }
        grown.sort_unstable();
        grown.dedup();
        grown
    }
}
