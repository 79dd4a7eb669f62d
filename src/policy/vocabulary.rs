//! The values that a config can name: clients, kinds of unit and tiers.

use serde::{Deserialize, Serialize};

use crate::finding::Tier;

/// A coding agent that loads skills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum ClientId {
    ClaudeCode,
    Codex,
    Openclaw,
    Hermes,
    FftNano,
    Gemini,
    Cursor,
    Copilot,
    Opencode,
    Windsurf,
    Devin,
    Kiro,
    Cline,
    Roo,
    Amp,
    Goose,
    Junie,
    Continue,
    Factory,
    Antigravity,
    Qwen,
    Zed,
    Kilo,
    Augment,
    Pi,
    AgentPlugins,
    GithubActions,
}

/// A thing that a client loads as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum UnitKind {
    #[default]
    Skill,
    Command,
    Subagent,
    Instructions,
    Settings,
    Plugin,
    Marketplace,
    Workflow,
}

impl UnitKind {
    pub const ALL: [Self; 8] = [
        Self::Skill,
        Self::Command,
        Self::Subagent,
        Self::Instructions,
        Self::Settings,
        Self::Plugin,
        Self::Marketplace,
        Self::Workflow,
    ];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Skill => "skill",
            Self::Command => "command",
            Self::Subagent => "subagent",
            Self::Instructions => "instruction file",
            Self::Settings => "settings file",
            Self::Plugin => "plugin",
            Self::Marketplace => "marketplace",
            Self::Workflow => "workflow",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[serde(alias = "MUST", alias = "Must")]
    Must,
    #[serde(alias = "SHOULD", alias = "Should")]
    Should,
    #[serde(alias = "COULD", alias = "Could")]
    Could,
    #[serde(alias = "OFF", alias = "Off", alias = "nothing", alias = "NOTHING")]
    Off,
}

impl Level {
    pub fn tier(self) -> Option<Tier> {
        match self {
            Self::Must => Some(Tier::Must),
            Self::Should => Some(Tier::Should),
            Self::Could => Some(Tier::Could),
            Self::Off => None,
        }
    }
}
