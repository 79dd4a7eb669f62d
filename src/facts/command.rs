//! One run of a program, in whichever language it was started.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use crate::text::words::has_run;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// In lower case, without its folder, `.exe` or a wrapper such as `sudo`.
    pub program: CompactString,
    /// With variables filled in, where they are known.
    pub args: Vec<CompactString>,
}

impl Command {
    /// Whether the program is one of `programs`.
    pub fn is(&self, programs: &[&str]) -> bool {
        programs.contains(&self.program.as_str())
    }

    /// Whether one of `words` is an argument.
    pub fn has(&self, words: &[&str]) -> bool {
        self.args.iter().any(|arg| words.contains(&arg.as_str()))
    }

    /// Whether whole arguments, one after another and in lower case, fit the words of `pattern`. `*` is any text.
    pub fn has_arguments(&self, pattern: &str) -> bool {
        has_run(&self.args, pattern)
    }

    /// The arguments, with spaces between them.
    pub fn line(&self) -> String {
        self.args.join(" ")
    }
}
