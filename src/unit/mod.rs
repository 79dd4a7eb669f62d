//! What a client loads as one thing: where it is, its files, and what it reaches.

mod content;
mod files;
mod follow;
pub mod grants;
mod kind;
pub mod layout;
pub mod listing;
mod load;
pub mod manifest;
mod metadata;
mod opaque;
mod purpose;
mod reference;
mod resolver;
mod scope;
mod search;

pub use content::Contents;
pub use files::{File, Obstacle, Reach, Reference, Role, Target, Unit};
pub use kind::UnitKind;
pub use layout::{Closed, Layout, Location};
pub use metadata::Metadata;
pub use purpose::{Purpose, PurposeKind};

pub use scope::Scope;
