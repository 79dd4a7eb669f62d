//! What is known about the world: which hosts, paths, names and wordings mean what.

pub mod agent_files;
pub mod ci_agents;
pub mod clients;
pub mod credentials;
pub mod endings;
pub mod environment;
pub mod extensions;
pub mod files;
#[cfg(test)]
mod files_page;
mod form;
pub mod hook_variables;
mod hosts;
pub mod installations;
pub mod installers;
pub mod keys;
pub mod lexicon;
pub mod library;
pub mod loaders;
pub mod orders;
pub mod packages;
pub mod permissions;
pub mod phrases;
pub mod placeholders;
pub mod places;
pub mod programs;
pub mod projects;
pub mod purposes;
pub mod refusals;
pub mod remote_changes;
pub mod services;
pub mod settings;
pub mod shapes;
pub mod signs_of_harm;
mod source;
pub mod strictness;
pub mod text_tools;
pub mod vetting;
pub mod vocabulary;
pub mod wording;

pub use hosts::{Destination, HostKind, Tenant, is_shared_host};
pub use source::Source;
pub use wording::{Thing, Topic};
