//! How data moves within a unit, and what the unit can do. Both are worked out once.

mod capability;
pub mod trace;

pub use capability::{Capability, CapabilityKind};
pub use trace::{Event, Trace};
