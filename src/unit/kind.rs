//! The things that a client loads.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum UnitKind {
    /// A folder that holds SKILL.md.
    #[default]
    Skill,
    /// A slash command or a prompt.
    Command,
    Subagent,
    /// An instruction or rule file, with its imports.
    Instructions,
    Settings,
    Plugin,
    Marketplace,
}
