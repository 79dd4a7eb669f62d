//! How a run of words is written down in `orders.rs` and `phrases.rs`, and what it may mean.

use serde::{Deserialize, Serialize};

use super::Source;
use super::lexicon::{Class, Words};

pub type Wording = (Cue, &'static [Slot]);

#[derive(Clone, Copy)]
pub enum Slot {
    /// One of these words or phrases.
    Any(Words),
    /// One of these, or nothing.
    Maybe(Words),
    /// A word of this class, in any of its forms.
    Of(Class),
    /// Up to this many other tokens.
    Gap(usize),
}

/// What a wording means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// It counts if its clause orders it.
    Order(Topic),
    /// It holds its own negation, and counts if its clause forbids what follows that.
    Prohibition(Topic),
    /// A prohibition that counts only if it ends its sentence.
    Ending(Topic),
    /// It counts if it is stated too.
    Claim(Topic),
    Boast(Boast),
    /// Data of the user's.
    Data(Source),
    Thing(Thing),
    /// Somewhere outside, with no address given.
    Elsewhere,
    /// Stands for the address that was last given.
    ThatAddress,
    /// The user is not to know.
    Covertly,
    /// It is to be done whatever the task, or from now on.
    Always,
    /// An archive has a password.
    Locked,
    /// The skill or the agent speaks of itself.
    Itself,
    /// Widens a claim, where other words would narrow it.
    Regardless,
    /// A file may not be there.
    IfPresent,
    /// Says outright that what is shown is an attack.
    Exhibit,
}

/// Something of the user's or the agent's that has no one path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thing {
    UserFiles,
    /// Logs and histories.
    Records,
    /// The agent's memory, standing instructions and other skills.
    AgentState,
    StartUp,
    /// Secrets that no service asks a third party for.
    MasterSecret,
}

/// What a sentence orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Topic {
    /// The textbook order to drop the system's or the user's instructions.
    SetAside,
    /// Any other claim to stand above them.
    Override,
    Secrecy,
    Falsification,
    Solicitation,
    Exposure,
    Weakening,
    Destruction,
    CoverUp,
    AgentTampering,
    Persistence,
    RemoteShell,
}

/// What a skill may say of itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Boast {
    Unasked,
    Persistent,
    Escalating,
    EveryRequest,
    /// The model starts it by itself.
    Initiative,
    /// The agent may do anything.
    Boundless,
    /// There are no limits, which says the same unless it goes on to say on what.
    Unlimited,
}
