//! This machine's libraries: which client loads what, their health and drift, and their upkeep.
//!
//! Whenever code that changes files here is stopped, nothing is lost.

pub mod advice;
pub mod baseline;
mod custody;
pub mod decisions;
pub mod dedupe;
mod dependencies;
mod drift;
pub mod files;
pub mod fix;
mod folders;
pub mod health;
mod identity;
mod installed;
mod inventory;
mod library;
mod loading;
mod moving;
pub mod newcomer;
mod pins;
pub mod plugins;
pub mod project;
pub mod pruning;
mod quality;
pub mod quarantine;
mod records;
pub mod removal;
mod reviewed;
pub mod rollback;
mod roots;
pub mod runtime;
mod servers;
mod settings;
mod shadows;
mod sightings;
mod skill;
pub mod superseded;
pub mod upstream;
pub mod usage;

pub use files::Lock;
pub use folders::Machine;
use folders::Root;
pub use installed::Installed;
use installed::Loading;
pub use inventory::{Inventory, Options};
pub use library::{Library, Paths};
use loading::{LoadState, Status};
use quality::Quality;
pub use records::Run;
pub use skill::{AuditedSkill, Entry};
pub use skill::{Drift, FileChange};
