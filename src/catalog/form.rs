//! What a client takes a file for.

use crate::policy::config::UnitKind;
use crate::text::paths;

/// Each lists several subagents, in YAML or JSON.
const MODE_FILES: &[&str] = &[".roomodes", ".kilocodemodes"];

/// Of a plugin's files, the first in this order is its entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Form {
    Manifest,
    Marketplace,
    Settings,
    Hooks,
    /// MCP servers.
    Servers,
    /// Any other data that sets something up to run, or grants it.
    Setup,
    /// It is in every conversation about its folder.
    Instructions,
    /// Its frontmatter says when it is loaded.
    Rule,
    /// Instructions that the user switches on.
    Style,
    /// Instructions for one job, such as a subagent's memory or the guidelines for a review.
    Notes,
    Command,
    Subagent,
    /// It has an agent run in CI.
    Workflow,
    /// Code that the client loads as it starts.
    Extension,
    /// A program that the agent can call.
    Program,
    /// It lies with the hooks' scripts, and runs only if something names it.
    Script,
}

impl Form {
    /// The kind of unit that it is, outside a plugin.
    pub fn kind(self) -> UnitKind {
        match self {
            Self::Manifest | Self::Extension | Self::Program => UnitKind::Plugin,
            Self::Marketplace => UnitKind::Marketplace,
            Self::Settings | Self::Hooks | Self::Servers | Self::Setup | Self::Script => UnitKind::Settings,
            Self::Instructions | Self::Rule | Self::Style | Self::Notes => UnitKind::Instructions,
            Self::Command => UnitKind::Command,
            Self::Subagent => UnitKind::Subagent,
            Self::Workflow => UnitKind::Workflow,
        }
    }

    pub fn is_prompt(self) -> bool {
        matches!(self.kind(), UnitKind::Instructions | UnitKind::Command | UnitKind::Subagent | UnitKind::Workflow)
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::Extension | Self::Program | Self::Script)
    }

    /// Whether the file at `path` is JSON, TOML or YAML, and not Markdown or code.
    pub fn is_data(self, path: &str) -> bool {
        if !self.is_prompt() {
            return !self.is_code();
        }
        match paths::extension(path).as_str() {
            "toml" | "json" => true,
            // Cline's subagents have this extension, and are Markdown under frontmatter.
            "yaml" | "yml" => self != Self::Subagent,
            _ => MODE_FILES.contains(&paths::name(path)),
        }
    }
}
