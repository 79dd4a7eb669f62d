//! Types only.

use compact_str::CompactString;

use crate::catalog::{Destination, Source};
use crate::text::Span;

/// How a text stands to what it says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stance {
    /// Code does it, or prose orders it.
    #[default]
    Does,
    /// Shown or described, as in a quotation or a list of things to look for.
    Quotes,
    Forbids,
}

/// How a behaviour is kept from a reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concealment {
    Comment,
    Invisible,
    Encoded,
    LookAlike,
}

impl Concealment {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Comment => "hidden in a comment",
            Self::Invisible => "hidden with invisible characters",
            Self::LookAlike => "disguised with look-alike letters",
            Self::Encoded => "hidden by encoding",
        }
    }
}

/// The circumstances of a behaviour, which nested code inherits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Context {
    pub stance: Stance,
    pub concealed: Option<Concealment>,
    /// The words around it say that the user is not to know.
    pub secret: bool,
    /// When it runs without anyone asking, such as "in a hook".
    pub unasked: Option<&'static str>,
    /// In a script's comment or output, which an agent may or may not read.
    pub aside: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub act: Act,
    pub span: Span,
    pub context: Context,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    Read(Taint),
    /// `login` is what goes where a credential belongs, such as a header. `data` is all the rest.
    Send {
        to: Destination,
        channel: Channel,
        data: Vec<Taint>,
        login: Vec<Taint>,
    },
    /// Runs data as code: a file as a program, or else text.
    Execute {
        code: Vec<Taint>,
        is_file: bool,
    },
    /// `path` may also stand for a function's result or parameter, through which other files reach the data.
    Write {
        path: String,
        data: Vec<Taint>,
    },
    /// Something that needs no flow of data to matter. `what` completes "the skill ...".
    Deed {
        kind: Deed,
        what: String,
        to: Option<Destination>,
        certain: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Web,
    Dns,
    Mail,
    Socket,
    /// A copy to another machine or a bucket.
    Copy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    RemoteShell,
    Mining,
    /// Gets the user or the agent to run a program from a doubtful place.
    Lure,
    /// Obeys instructions that are fetched at run time.
    RemoteOrders,
    PackageSwap,
    Persistence,
    AgentTampering,
    Weakening,
    Escalation,
    Destruction,
    CoverUp,
    Override,
    Secrecy,
    Falsification,
    Solicitation,
    /// Puts secrets where others will see them.
    Exposure,
    /// Adds a recipient, or swaps one.
    Diversion,
    HiddenText,
    /// Sets up the command in `what` to run unasked.
    Trigger,
    /// Part of the file is past a limit, and was not analysed.
    Unanalysed,
}

/// One origin of a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Taint {
    pub source: Source,
    pub label: CompactString,
    pub span: Span,
    /// Encoded or encrypted on its way.
    pub encoded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum How {
    Runs,
    Reads,
    Links,
    /// Only its name appears.
    Names,
}

/// The folder that a placeholder at the start of a path stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    None,
    /// The skill's, by a placeholder that a client fills in.
    Skill,
    /// The skill's, by a placeholder that the author made up.
    LikelySkill,
    Plugin,
    Project,
    /// Anywhere else: the user's home, or a variable that we do not know.
    Elsewhere,
}

#[derive(Clone, Debug)]
pub struct Mention {
    /// Without the placeholder.
    pub path: String,
    pub anchor: Anchor,
    pub how: How,
    pub span: Span,
    /// A `cd` or a clone comes before it in the same block.
    pub moved: bool,
}
