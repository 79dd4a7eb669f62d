//! Applies the fixes that findings carry. Each changes only the bytes concerned.

mod editor;
mod plan;

pub use plan::plan;
