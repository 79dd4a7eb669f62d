//! The Action's dealings with GitHub: its event, its comment and its upload.

pub mod approval;
pub mod comment;
pub mod contents;
pub mod event;
pub mod follow_up;
mod history;
pub mod runner;
pub mod upload;

pub use history::History;

/// Octocrab takes `OWNER/NAME` in two parts.
fn owner_and_name(repository: &str) -> (&str, &str) {
    repository.split_once('/').unwrap_or((repository, ""))
}
