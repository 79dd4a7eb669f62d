//! The parts of a file that are run by name: a Makefile's targets, a justfile's recipes and a package's scripts.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::Route;
use crate::text::words::fits;
use crate::text::{Span, UNKNOWN};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// `*` stands for any text.
    pub name: CompactString,
    /// The tasks that run with it.
    pub needs: Vec<CompactString>,
    /// The facts and uses that start here are its own.
    pub spans: Vec<Span>,
}

impl Task {
    /// The name of what runs when none is named.
    pub const DEFAULT: &str = "";
    /// The name of what runs whichever is named.
    pub const ALWAYS: &str = "*";

    /// A name as it is written, as a pattern. With a part that is not known, it may be any that fits.
    pub fn pattern(name: &str) -> CompactString {
        match name.find(['$', UNKNOWN]) {
            Some(at) => [&name[..at], "*"].concat().into(),
            None => name.replace('%', "*").into(),
        }
    }

    /// `name` may hold `*` too, where a part of it is not known.
    pub fn is_called(&self, name: &str) -> bool {
        fits(name, &self.name) || fits(&self.name, name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Runner {
    /// npm, pnpm, yarn or bun.
    Package,
    Make,
    Just,
}

/// Which files a task is looked for in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TaskScope {
    /// That of the working folder.
    Folder,
    /// That of the workspace's package with this name or folder.
    Package(String),
    /// Those of all packages, of which one is enough.
    Every,
}

/// A command that names a task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskCall {
    pub runner: Runner,
    pub name: CompactString,
    pub span: Span,
    pub scope: TaskScope,
    /// The file that is named in place of the usual one.
    pub file: Option<CompactString>,
    /// A `cd` or an option leads to another folder, which is one of `folders` if it is known.
    pub has_moved: bool,
    pub folders: Vec<Route>,
    /// It may be run where the session started.
    pub may_have_stayed: bool,
    /// The runner starts a package's program of this name if there is no such script.
    pub may_be_program: bool,
}

impl TaskCall {
    /// The names of the file that the runner reads, the usual one first.
    pub fn file_names(&self) -> impl Iterator<Item = &str> + Clone {
        let usual: &[&str] = match self.runner {
            _ if self.file.is_some() => &[],
            Runner::Package => &["package.json"],
            Runner::Make => &["Makefile", "GNUmakefile", "makefile"],
            Runner::Just => &["justfile", "Justfile", ".justfile", "JUSTFILE"],
        };
        self.file.as_deref().into_iter().chain(usual.iter().copied())
    }
}
