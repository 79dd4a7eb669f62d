//! How a skill would sit among those that are installed.

use serde::Serialize;

use crate::unit::listing::Usage;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Fit {
    /// How many installed skills it was compared with.
    pub compared_with: usize,
    pub collisions: Vec<Collision>,
    /// One for each client on this machine whose budget for its list of skills is known.
    pub listings: Vec<Listing>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Collision {
    pub kind: Likeness,
    /// The installed skill's.
    pub name: String,
    pub path: String,
    /// How many of their trigger words the two share.
    pub percent: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Likeness {
    /// A different skill has its name.
    Name,
    /// It has another name, and nearly the same description.
    Triggers,
    /// It has the same SKILL.md.
    Copy,
}

#[derive(Clone, Debug, Serialize)]
pub struct Listing {
    pub without: Usage,
    pub with: Usage,
}
