//! What a file reads, sends, runs, writes, orders and refers to.
//!
//! These are types only. A fact holds no message and no certainty: those belong to the rule that reports it.

mod act;
mod command;
mod context;
mod entry;
mod mention;
mod origin;
mod summary;
mod task;
mod value;

pub use act::{Act, Channel, Deference, DownloadKind, Hiding, Limit, Obscured, Offer, Payload, Scheduler, SwitchUse};
pub use command::Command;
pub use context::{Concealment, Context, Stance, Trigger};
pub use entry::{Entry, Party, Usage};
pub use mention::{Anchor, HandOff, How, Manner, Mention, Route, Start, Use};
pub use origin::{Known, Origin, Slot, Taint};
pub use summary::Summary;
pub use task::{Runner, Task, TaskCall, TaskScope};
pub use value::Value;

use serde::{Deserialize, Serialize};

use crate::catalog::places::is_lasting;
use crate::catalog::text_tools::TEXT_TOOLS;
use crate::text::Span;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub act: Act,
    pub span: Span,
    pub context: Context,
    /// If `span` is a whole string of a data file: how many of its characters, blanks aside, stand before the act.
    pub inset: usize,
}

impl Fact {
    /// Whether it says nothing by itself, as most of a script's facts do not, so that no rule is asked about it. What
    /// such a command reads, and where such a write's data goes on to, are other facts.
    pub fn is_routine(&self) -> bool {
        // A miner is known by its pool, whatever it is called.
        let names_pool = |command: &Command| command.args.iter().any(|arg| arg.starts_with("stratum+"));
        match &self.act {
            Act::Pass { .. } => true,
            _ if self.context.stance != Stance::Does => false,
            Act::Run(command) => command.is(TEXT_TOOLS) && !names_pool(command),
            Act::Write { path, .. } => !is_lasting(path),
            _ => false,
        }
    }
}
