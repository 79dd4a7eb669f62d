//! Applies the fixes that findings carry. Each changes only the bytes concerned, and can be undone.

mod copies;
mod editor;
mod guard;
mod naming;
mod plan;
pub mod undo;

pub use editor::{Editor, Step};
pub use plan::{Plan, plan};
