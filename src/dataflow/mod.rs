//! How data moves within a unit, and what the unit can do. Both are worked out once.

mod capability;
mod evidence;
mod flows;
mod ledger;
mod programs;
mod trace;

pub use capability::{Capabilities, Capability, CapabilityKind};
pub use flows::{Execution, Flows, Transfer};
pub use ledger::Sighting;
pub use trace::{Event, Trace};
