//! Turns text into trees whose nodes know where they stand in the file.

pub mod anchors;
#[cfg(test)]
mod comparison;
pub mod data;
pub mod encoded;
mod format;
pub mod frontmatter;
pub mod html;
pub mod markdown;
mod parsed;
pub mod programs;
pub mod prose;
pub mod quoting;
pub mod script;
pub mod shell;
pub mod shell_errors;
pub mod tokens;
pub mod workflow;
pub mod yaml_readers;

pub use format::{Format, Language};
pub use parsed::Parsed;
