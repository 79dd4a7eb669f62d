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

use crate::text::Span;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub act: Act,
    pub span: Span,
    pub context: Context,
    /// If `span` is a whole string of a data file: how many of its characters, blanks aside, stand before the act.
    pub inset: usize,
}
