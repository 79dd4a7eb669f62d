//! Work that is kept between runs, in the user's cache folder.
//!
//! The cache only ever saves time. Whatever is missing, damaged or from another build is worked out again, and a write
//! that fails is dropped.

mod folder;
mod memo;

pub use folder::{Cache, enable};
pub use memo::Memo;
