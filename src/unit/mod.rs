//! What a client loads as one thing: where it is, its files, and what it reaches.

mod agent_files;
mod belonging;
mod closed;
mod content;
mod files;
mod follow;
pub mod grants;
mod graph;
pub mod instructions;
pub mod layout;
pub mod listing;
mod liveness;
mod load;
mod location;
pub mod manifest;
mod metadata;
mod opaque;
mod purpose;
mod reference;
mod resolver;
pub mod room;
mod scope;
mod search;

pub use crate::policy::config::UnitKind;
pub use agent_files::{AgentFile, Homes};
pub use closed::Closed;
pub use content::Contents;
pub use files::{File, Obstacle, Reach, Reference, Role, Target, Unit};
pub use graph::{ChangedPaths, Graph, Roles, UnitId};
pub use layout::Layout;
pub use load::{SharedFiles, Sources};
pub use location::Location;
pub use metadata::Metadata;
pub use purpose::{Purpose, PurposeKind};
pub use room::{Room, TooLarge};
pub use scope::Scope;
