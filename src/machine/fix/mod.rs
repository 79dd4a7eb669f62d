//! Applies the fixes that findings carry. Each changes only the bytes concerned, and can be undone.

mod editor;
mod guard;
mod plan;
pub mod undo;

pub use plan::{Plan, plan};
