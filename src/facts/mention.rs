//! A place where one file names another.

use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum How {
    Runs,
    Reads,
    Links,
    /// Only its name appears.
    Names,
}

/// The folder that a placeholder at the start of a path stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    None,
    /// The skill's, by a placeholder that a client fills in.
    Skill,
    /// The skill's, by a placeholder that the author made up.
    LikelySkill,
    Plugin,
    Project,
    /// Anywhere else: the user's home, or a variable that we do not know.
    Elsewhere,
}

#[derive(Clone, Debug)]
pub struct Mention {
    /// Without the placeholder.
    pub path: String,
    pub anchor: Anchor,
    pub how: How,
    pub span: Span,
    /// A `cd` or a clone comes before it in the same block.
    pub moved: bool,
}
