//! A repository's own rules: `[require]` and `[[custom]]`.

mod custom;
mod require;

pub use custom::{Custom, FieldType};
pub use require::Require;

/// Some text of the config, and what is wrong with it.
pub(super) type Fault = (String, String);
