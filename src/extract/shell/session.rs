//! What one shell remembers from command to command. It lasts for a file, since an agent runs one fence after another.

use std::rc::Rc;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::parameters::Parameters;
use crate::facts::{How, Value};

#[derive(Default)]
pub struct Session {
    pub variables: FxHashMap<String, Value>,
    /// `None` outside a call of a function.
    pub parameters: Option<Parameters>,
    /// Whether it has read another file in, which may have defined functions.
    pub has_sourced: bool,
    /// The entries of each of PowerShell's tables, as the options that they give a command.
    pub tables: FxHashMap<String, Vec<Value>>,
    pub aliases: FxHashMap<String, Value>,
    /// The text of each function's body, for the pieces of code that come after its own.
    pub functions: FxHashMap<String, Rc<str>>,
    /// What comes over the connection that `exec` opened.
    pub connection: Value,
    /// The address of each of git's remotes, and the content of its index.
    pub remotes: FxHashMap<String, Value>,
    pub staged: Value,
    /// The folders that repositories were cloned to.
    pub clones: FxHashSet<String>,
    pub working: WorkingFolder,
    /// Whether the current command may be only one word in a list of choices, as in `get|history|undo`.
    pub is_among_choices: bool,
    /// Where in the file the last piece of code ended.
    pub last_end: usize,
    /// The arguments of the current command that it runs or reads.
    pub files: Vec<(CompactString, How)>,
}

#[derive(Clone, Default)]
pub struct WorkingFolder {
    /// `None` until a `cd`.
    pub path: Option<Value>,
    pub certainty: Certainty,
}

/// Whether a command is sure to run in the working folder. A `cd` may fail, or be in a branch that is not taken.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Certainty {
    #[default]
    Unsure,
    /// For as long as commands are joined by `&&`.
    Chained,
    /// A task runner starts its commands there.
    Sure,
}

impl WorkingFolder {
    pub fn end_chain(&mut self) {
        if self.certainty == Certainty::Chained {
            self.certainty = Certainty::Unsure;
        }
    }
}
