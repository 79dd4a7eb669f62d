//! What a unit is set up to do, and how two versions of it differ.
//!
//! An [`Outline`] is small, safe to show or store, and the same for every client's layout. [`compare`] is a pure
//! function of two. What needs whole files, such as which lines changed, is [`Files`]' job and is never stored.

mod approvals;
mod compare;
mod directives;
mod fields;
mod files;
mod hooks;
mod narrowing;
mod outline;
mod pairing;
mod reading;
mod refusal;
pub mod sources;
mod values;
mod workflow;

pub use compare::{Detail, Edit, EditKind, compare};
pub use fields::CODEX_METADATA;
pub use files::{FileEdit, Files, ModeEdit, Status};
pub use hooks::Weakening;
pub use narrowing::Narrowing;
pub use outline::{Field, Hook, Outline, Refusal, Spot};
pub use values::flatten;
