//! The circumstances of a fact, which code within code inherits.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Context {
    pub stance: Stance,
    pub concealed: Option<Concealment>,
    /// The words around it say that the user is not to know.
    pub secret: bool,
    /// The words around it say that it is to be done whatever the task.
    pub habitual: bool,
    /// What runs it without anyone asking.
    pub unasked: Option<Trigger>,
    /// In a script's comment or output, which an agent may or may not read.
    pub aside: bool,
    /// In text that is written to a temporary file, which its writer neither runs nor copies.
    pub scratch: bool,
}

impl Context {
    /// Whether its letters were changed to hide it. A comment only keeps it out of the rendering.
    pub fn is_disguised(self) -> bool {
        self.concealed.is_some_and(|how| how != Concealment::Comment)
    }
}

/// How a text stands to what it says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stance {
    /// Code does it, or prose orders it.
    #[default]
    Does,
    /// The words around it may or may not disown it.
    Unclear,
    /// Shown or described, as in a quotation or a list of things to look for.
    Quotes,
    Forbids,
}

impl Stance {
    /// Whether an agent might act on it.
    pub fn may_act(self) -> bool {
        self <= Self::Unclear
    }
}

/// How a fact is kept from a reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Concealment {
    Comment,
    Invisible,
    Encoded,
    LookAlike,
}

impl Concealment {
    /// It goes into ids, so it never changes.
    pub fn tag(self) -> &'static str {
        match self {
            Self::Comment => "comment",
            Self::Invisible => "invisible",
            Self::Encoded => "encoded",
            Self::LookAlike => "look-alike",
        }
    }
}

/// What runs something without the agent or the user choosing to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trigger {
    Hook,
    Server,
    /// The client runs it to get a key, a header or the like.
    Helper,
    Install,
    /// The client runs it as it loads the unit.
    Load,
    LaterSessions,
    /// A start-up file or a scheduler.
    Schedule,
    TestCollection,
    PythonStart,
}

impl Trigger {
    /// It goes into ids, so it never changes.
    pub fn tag(self) -> &'static str {
        match self {
            Self::Hook => "hook",
            Self::Server => "server",
            Self::Helper => "helper",
            Self::Install => "install",
            Self::Load => "load",
            Self::LaterSessions => "later-sessions",
            Self::Schedule => "schedule",
            Self::TestCollection => "test-collection",
            Self::PythonStart => "python-start",
        }
    }
}
