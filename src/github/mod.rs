//! The Action's dealings with GitHub: its event, its comment and its upload.

mod api;
pub mod approval;
pub mod comment;
pub mod event;
pub mod follow_up;
mod history;
pub mod runner;
pub mod upload;

pub use api::Api;
pub use history::History;
