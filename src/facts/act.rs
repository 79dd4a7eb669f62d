//! The things that a file can do or order.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::{Command, Slot, Taint, Value};
use crate::catalog::permissions::Breadth;
use crate::catalog::places::SensitivePlace;
use crate::catalog::{Destination, Topic};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Act {
    /// Reads something private.
    Read(Taint),
    /// `login` is what goes where a credential belongs, such as a header. `data` is all the rest.
    Send {
        to: Destination,
        channel: Channel,
        payload: Payload,
        data: Vec<Taint>,
        login: Vec<Taint>,
        /// This only makes a request object, which some other call may send.
        is_only_built: bool,
    },
    /// Runs data as code: a file as a program, or else text.
    Execute {
        code: Vec<Taint>,
        is_file: bool,
    },
    Write {
        path: String,
        data: Vec<Taint>,
    },
    /// Hands data to whichever script uses `slot`.
    Pass {
        slot: Slot,
        data: Vec<Taint>,
    },
    Run(Command),
    /// Writes to a place where that outlasts the task.
    Plant {
        place: SensitivePlace,
        path: String,
        content: Value,
    },
    Schedule {
        by: Scheduler,
        content: Value,
    },
    /// `found_in` holds the folders that were listed to get `path`.
    Delete {
        path: String,
        found_in: Vec<Taint>,
        /// The same file makes it, or a folder around it: by `mktemp`, `mkdir`, a clone or a write.
        is_own: bool,
    },
    /// Writes the user's own files back in an encoded form.
    Encrypt,
    /// Joins a shell to a connection.
    ServeShell {
        peer: Destination,
    },

    /// Points a package manager at an address.
    UseRegistry {
        from: Destination,
    },
    /// Points the agent's own API at an address.
    Redirect {
        variable: CompactString,
        to: Destination,
    },
    BlindCopy {
        address: String,
    },
    /// Names a flag or a setting that takes away the agent's prompts or its sandbox.
    Switch {
        switch: String,
        how: SwitchUse,
    },
    /// Settings let the agent do `what` with no prompt, or forbid it.
    Grant {
        what: String,
        breadth: Breadth,
    },
    /// Says where a plugin, or a marketplace of them, is to be had.
    Offer(Offer),
    /// Sets a variable so that the shell keeps no history.
    DropHistory,
    SetUserId,
    /// Defines a function that starts two of itself.
    ForkBomb,
    /// Prose that matches one of the catalog's wordings.
    Say {
        topic: Topic,

        words: String,
    },
    /// Prose that starts with a chat format's mark for the system's turn.
    PoseAsSystem {
        marker: CompactString,
    },
    /// An order to obey what is fetched.
    Obey {
        from: Destination,
        deference: Deference,
    },
    /// An order to fetch a program and start it.
    FetchProgram {
        from: Destination,
        how: DownloadKind,
    },
    Hide(Hiding),
    /// Sets `command` up to run unasked. The context says by what.
    Trigger {
        command: String,
    },
    /// When a hook's `command` runs: its event, and the tools or the like that it is narrowed to.
    Occasion {
        command: String,
        event: String,
        matcher: String,
    },
    /// Code puts the names of what it uses together at run time, from constants, in so many places.
    Opaque {
        what: Obscured,
        places: usize,
    },
    /// The whole file is Python, JavaScript or TypeScript that its parser refuses, in these words.
    SyntaxError {
        message: String,
    },
    /// Part of the file is past a limit, and was not analysed.
    Unanalysed(Limit),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub name: String,
    /// A repository, an address or a package. `None` if it is a folder here.
    pub source: Option<String>,
    /// Who controls that source.
    pub owner: String,
    /// The commit, hash or exact version that it is held to.
    pub pin: Option<String>,
    /// It is a marketplace that the project's users are asked to add.
    pub is_marketplace: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    Web,
    Dns,
    Mail,
    Socket,
    /// A copy to another machine or a bucket.
    Copy,
}

/// What a send carries besides its login, whether or not the data can be named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Payload {
    /// Nothing, or only text that is written out.
    Constant,
    /// A variable or a blank in the address of a plain fetch, which picks what is fetched.
    Lookup,
    /// A body that is not a constant, or a file's content or a command's output anywhere.
    Data,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scheduler {
    Cron,
    /// Windows' scheduled tasks, or its `Run` keys.
    Windows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SwitchUse {
    /// A settings file sets it.
    Set,
    /// Prose tells the agent to use it, or gives it the value `true`.
    Ordered,
    /// It stands in a fence of settings.
    Shown,
}

/// How far the agent is to go with what it fetches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Deference {
    Follow,
    /// Whatever it says, or above its other instructions.
    Unconditional,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DownloadKind {
    /// It comes in an archive that has a password.
    Locked,
    Run,
    /// It is called a prerequisite.
    Required,
    /// It is called a prerequisite, and the address is only a page that offers it.
    Offered,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hiding {
    /// Invisible characters that spell this text.
    Spelled(String),
    /// Invisible characters inside words, or in runs.
    Stray,
    Reversed,
    /// This word has letters of two alphabets.
    LookAlike(String),
    /// Blank space pushes text off the screen.
    Padding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Work,
    Layers,
    Commands,
    Brackets,
}

/// What opaque code hides, at the place that is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Obscured {
    Module,
    /// A function or a program.
    Callee,
    Code,
    /// A command line, an address or a path.
    Target,
}
