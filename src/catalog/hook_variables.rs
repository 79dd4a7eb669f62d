//! The variables that a client sets for a hook's command, and those that people only expect it to.

use crate::policy::config::ClientId::{self, *};

/// The variables that stand for a folder in one client's hooks.
pub struct Folders {
    pub client: ClientId,
    pub project: &'static [&'static str],
    /// Set only for a plugin's hooks. The first is the plugin's own folder.
    pub plugin: &'static [&'static str],
}

/// Only the clients for which the whole list is known.
pub const FOLDERS: &[Folders] = &[
    Folders {
        client: ClaudeCode,
        project: &["CLAUDE_PROJECT_DIR"],
        plugin: &["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"],
    },
    Folders {
        client: Codex,
        project: &[],
        plugin: &["PLUGIN_ROOT", "PLUGIN_DATA", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"],
    },
    Folders {
        client: Gemini,
        project: &["GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"],
        plugin: &["extensionPath", "workspacePath"],
    },
];

const CLIENT_PREFIXES: &[&str] =
    &["CLAUDE_CODE_", "CLAUDE_", "CODEX_", "GEMINI_", "CURSOR_", "COPILOT_", "FACTORY_", "DROID_", "QWEN_"];
/// What a client gives a hook as JSON on standard input, and never as a variable.
#[rustfmt::skip]
const INPUTS: &[&str] = &[
    "TOOL_INPUT", "TOOL_NAME", "TOOL_ARGS", "TOOL_OUTPUT", "TOOL_RESULT", "TOOL_RESPONSE", "FILE_PATH", "USER_PROMPT",
];

/// What an author means by a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    PluginFolder,
    PluginData,
    ProjectFolder,
    Input,
}

/// Whether the variable is named after a client, so that it is no user's own.
pub fn is_named_for_a_client(name: &str) -> bool {
    CLIENT_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// `None` if it may be one of the user's own.
pub fn meaning(name: &str) -> Option<Meaning> {
    let bare = CLIENT_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix));
    match bare.unwrap_or(name) {
        "PLUGIN_ROOT" | "PLUGIN_DIR" | "PLUGIN_PATH" | "extensionPath" => Some(Meaning::PluginFolder),
        "PLUGIN_DATA" => Some(Meaning::PluginData),
        "PROJECT_DIR" | "PROJECT_ROOT" | "WORKSPACE" if bare.is_some() => Some(Meaning::ProjectFolder),
        "workspaceFolder" | "workspacePath" => Some(Meaning::ProjectFolder),
        other => INPUTS.iter().any(|input| other.starts_with(input)).then_some(Meaning::Input),
    }
}
