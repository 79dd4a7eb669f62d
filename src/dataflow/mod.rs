//! How data moves within a unit, and what the unit can do.

mod capability;
mod evidence;
mod flows;
mod ledger;
mod programs;
mod reliance;
mod sinks;
mod trace;

pub use capability::{Capabilities, Capability, CapabilityKind};
pub use flows::Flows;
pub use ledger::Sighting;
pub use reliance::Reliance;
pub use sinks::{Execution, Transfer};
pub use trace::{Event, Trace};
