//! A place where one file names another.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::Context;
use crate::syntax::Language;
use crate::text::{Span, paths};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum How {
    Runs,
    Imports,
    Reads,
    Links,
    /// Only its name appears.
    Names,
}

/// The folder that a placeholder at the start of a path stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Anchor {
    None,
    /// That of the script that names it.
    Here,
    /// The skill's, by a placeholder that a client fills in.
    Skill,
    /// The skill's, by a placeholder that the author made up.
    LikelySkill,
    Plugin,
    Project,
    /// The user's machine. The path keeps its `~/`, its `/` or its drive.
    Machine,
    /// Anywhere else: the user's home, or a variable that we do not know.
    Elsewhere,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mention {
    /// Without the placeholder.
    pub path: String,
    pub anchor: Anchor,
    pub how: How,
    pub span: Span,
    /// A `cd` or a clone comes before it in the same block.
    pub moved: bool,
}

/// A skill, command or subagent that a file calls by name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HandOff {
    /// What stands before the colon in `plugin:name`.
    pub plugin: Option<String>,
    pub name: String,
    pub span: Span,
}

/// A path as it is written. It may hold `*`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Route {
    pub anchor: Anchor,
    pub path: String,
}

impl Route {
    pub fn is_pattern(&self) -> bool {
        paths::has_wildcard(&self.path)
    }

    /// Whether it leads from the unit's own place. Any other path may be one in the user's project.
    pub fn is_explicit(&self) -> bool {
        self.path.starts_with("../") || !matches!(self.anchor, Anchor::None | Anchor::Elsewhere)
    }
}

/// What is done with a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Manner {
    /// It is given to an interpreter.
    Script(Language),
    /// It is started by its path, so a shell reads it unless its first line says otherwise.
    Program,
    /// It is imported, by a name that may lack its extension.
    Module(Language),
    /// It is a folder in which Python looks for modules.
    ModuleFolder,
    /// It is to be run, and nothing says with what.
    Run,
    Follow,
    Read,
    /// The client puts it into the conversation.
    Include,
    /// The reader is pointed to it.
    Consult,
}

impl Manner {
    pub fn how(self) -> How {
        match self {
            Self::Script(_) | Self::Program | Self::Run => How::Runs,
            Self::Module(_) | Self::ModuleFolder | Self::Include => How::Imports,
            Self::Follow | Self::Read => How::Reads,
            Self::Consult => How::Names,
        }
    }
}

/// Something that a file runs, imports or has read. Unlike a mention it may be a guess, so it is never "missing".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Use {
    pub route: Route,
    pub manner: Manner,
    pub span: Span,
    /// The folders that a `cd` may have led to.
    pub folders: Vec<Route>,
    /// It is said of everything in a folder, or of everything that a document links to.
    pub is_sweeping: bool,
    /// Its stance, and whether it runs unasked. One that is forbidden is never recorded.
    pub context: Context,
    /// Only the task of this name is run.
    pub task: Option<CompactString>,
}

impl Use {
    /// Whether it adds the tasks of one Makefile or justfile to those of another.
    pub fn includes_tasks(&self) -> bool {
        self.task.is_none() && matches!(self.manner, Manner::Script(Language::Make | Language::Just))
    }
}

/// A file that is started by its path, with no interpreter named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    /// Each way in which the path may be spelled.
    pub routes: Vec<Route>,
    /// The folders that a `cd` may have led to.
    pub folders: Vec<Route>,
    pub span: Span,
}
