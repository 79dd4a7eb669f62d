//! How strictly each client reads each kind of file, and what it does with one that it cannot read.
//!
//! Claude Code, Codex, Gemini CLI, Copilot CLI and OpenCode were asked: see `bench/clients`.

use super::agent_files::{Base, Form};
use super::vocabulary;
use crate::policy::config::ClientId::{self, *};
use crate::text::paths;

/// What a fault costs, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    /// Only something that describes a plugin to people.
    Label,
    /// The client's manual is against it, and the client was not seen to mind.
    Unconfirmed,
    /// That one value.
    Value,
    /// All the fields of a prompt, which still loads.
    Fields,
    /// One plugin of a marketplace.
    Entry,
    Hook,
    Server,
    /// All that the file sets up: for a manifest, the plugin.
    File,
    /// The client exits.
    Start,
}

pub fn is_for_vs_code(path: &str) -> bool {
    matches!(paths::name(paths::parent(path)), ".vscode" | "chatmodes")
}

/// What it costs if `client` cannot read a data file, or a prompt's frontmatter.
pub fn unreadable(client: ClientId, form: Form, base: Base, path: &str) -> Loss {
    let is_in_plugin = base == Base::Plugin;
    match (client, form) {
        _ if is_for_vs_code(path) => Loss::Unconfirmed,
        (Codex | Gemini | Opencode, Form::Settings) => Loss::Start,
        (ClaudeCode, Form::Settings) if !is_in_plugin => Loss::File,
        // In a plugin the file's name stands in.
        (ClaudeCode, Form::Subagent) if is_in_plugin => Loss::Fields,
        (ClaudeCode, Form::Command) | (Opencode, Form::Command | Form::Subagent) => Loss::Fields,
        (ClaudeCode, Form::Hooks | Form::Servers) | (Gemini, Form::Command) => Loss::File,
        (Codex, Form::Hooks) | (Copilot, Form::Hooks | Form::Servers | Form::Subagent) if !is_in_plugin => Loss::File,
        (ClaudeCode | Codex | Gemini, Form::Subagent) => Loss::File,
        (ClaudeCode | Codex | Gemini | Copilot, Form::Manifest | Form::Marketplace) => Loss::File,
        _ => Loss::Unconfirmed,
    }
}

/// What a client takes in a data file besides plain JSON or TOML in UTF-8.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    pub comments: bool,
    pub trailing_commas: bool,
    pub byte_order_mark: bool,
    pub utf_16: bool,
}

pub fn dialect(client: ClientId, form: Form, base: Base, path: &str) -> Dialect {
    let (strict, marked) = (Dialect::default(), Dialect { byte_order_mark: true, ..Dialect::default() });
    let jsonc = Dialect { comments: true, trailing_commas: true, ..marked };
    match (client, form) {
        _ if is_for_vs_code(path) => jsonc,
        (Opencode | Openclaw, _) | (Cursor | Copilot, Form::Settings) => jsonc,
        (Gemini, Form::Settings) => Dialect { comments: true, ..strict },
        (ClaudeCode, Form::Settings) => Dialect { utf_16: true, ..marked },
        (ClaudeCode, Form::Servers) if base != Base::Plugin => marked,
        (ClaudeCode, Form::Manifest | Form::Marketplace) | (Codex, Form::Settings | Form::Subagent) => marked,
        _ => strict,
    }
}

/// Whether `client` cannot read a file that has `key` twice in one object. Other readers keep the last.
pub fn refuses_repeated(client: ClientId, form: Form, key: &str) -> bool {
    match (client, form) {
        (Gemini | Copilot | Opencode, Form::Subagent) | (Opencode, Form::Command) => true,
        (Codex, Form::Hooks) => key == "hooks" || vocabulary::events(Codex).any(|event| event == key),
        (Codex, Form::Manifest | Form::Marketplace) => key == "name",
        _ => false,
    }
}

/// A subagent of Gemini CLI with one of these is a service elsewhere, and describes itself.
pub const REMOTE_AGENT_KEYS: &[&str] = &["agent_card_url", "agent_card_json"];

/// The fields without which a client skips a subagent, or cannot choose it.
pub fn subagent_needs(client: ClientId, is_in_plugin: bool) -> &'static [&'static str] {
    match client {
        ClaudeCode if is_in_plugin => &["description"],
        ClaudeCode | Gemini => &["name", "description"],
        Copilot => &["description"],
        Codex => &["name", "description", "developer_instructions"],
        _ => &[],
    }
}
