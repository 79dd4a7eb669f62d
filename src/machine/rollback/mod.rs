//! Puts a unit back as the baseline has it. What that replaces is kept, and can be restored in turn.

mod plan;
mod record;

pub use plan::{Plan, Step, Wanted};
pub use record::{Rollback, list};
