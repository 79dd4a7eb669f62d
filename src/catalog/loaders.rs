//! How far each client looks and reads, and where people put its files by mistake.

use std::sync::LazyLock;

use super::agent_files::{Form, Pattern};
use crate::policy::config::ClientId::{self, *};

/// Codex stops reading `AGENTS.md` files at this many bytes in all, unless its config has the setting.
pub const CODEX_INSTRUCTIONS: (usize, &str) = (32 << 10, "project_doc_max_bytes");

/// The most characters that a client takes in the body of one file.
pub fn longest_body(client: ClientId, form: Form) -> Option<usize> {
    match (client, form) {
        (Copilot, Form::Subagent) => Some(30_000),
        (ClaudeCode, Form::Instructions | Form::Rule) => Some(4 << 20),
        _ => None,
    }
}

/// Why a client does not find a skill at `inner` in one of its libraries.
pub fn out_of_reach(client: ClientId, inner: &str) -> Option<&'static str> {
    let depth = inner.trim_start_matches("synced/").split('/').count();
    let is_hidden = inner.split('/').any(|part| part.starts_with('.') && part != ".system");
    match client {
        _ if inner.is_empty() && !matches!(client, Openclaw | Gemini) => Some("it is not in a folder of its own"),
        ClaudeCode | Gemini if depth > 1 => Some("it is more than one folder deep"),
        Codex | Openclaw if depth > 6 => Some("it is more than six folders deep"),
        Codex | Openclaw | Hermes if is_hidden => Some("it is in a hidden folder"),
        _ => None,
    }
}

/// The client, the form, where it is looked for, and where it is put by mistake. After `?`, other things are kept
/// there too, and only frontmatter shows that the file was meant to load.
#[rustfmt::skip]
const SLIPS: &[(ClientId, Form, &str, &[&str])] = &[
    (ClaudeCode, Form::Command, ".claude/commands/NAME.md", &[
        ".claude/command/**/*.md", ".claude/commands/*.txt", ".claude/commands/*.toml", ".claude/commands/*.markdown",
        ".claude/commands/*.mdc", ".claude/commands/*.mdx", ".claude/slash-commands/*.md",
    ]),
    (ClaudeCode, Form::Subagent, ".claude/agents/NAME.md", &[
        ".claude/agent/**/*.md", ".claude/agents/*.txt", ".claude/agents/*.markdown", ".claude/agents/*.toml",
        ".claude/agents/*.mdc", "?.claude/agents/*.yaml", "?.claude/agents/*.yml", "?.claude/subagents/*.md",
        "?.claude/sub-agents/*.md",
    ]),
    (ClaudeCode, Form::Rule, ".claude/rules/NAME.md", &[
        ".claude/rule/**/*.md", ".claude/rules/**/*.mdc", ".claude/rules/*.txt", ".claude/rules/*.markdown",
    ]),
    (ClaudeCode, Form::Command, ".claude/skills/NAME/SKILL.md", &[".claude/skill/*/SKILL.md"]),
    (ClaudeCode, Form::Settings, ".claude/settings.json", &[
        ".claude/setting.json", ".claude/settings.jsonc", ".claude/settings.yaml", ".claude/hooks.json",
        "?.claude/hooks/hooks.json",
    ]),
    (ClaudeCode, Form::Servers, ".mcp.json", &[".claude/mcp.json", ".claude/.mcp.json", ".claude-plugin/.mcp.json"]),
    (ClaudeCode, Form::Servers, ".mcp.json", &[".claude-plugin/mcp.json"]),
    (ClaudeCode, Form::Setup, ".lsp.json", &[".claude-plugin/*lsp.json"]),
    (ClaudeCode, Form::Manifest, ".claude-plugin/plugin.json", &[".claude/plugin.json"]),
    (ClaudeCode, Form::Marketplace, ".claude-plugin/marketplace.json", &[".claude/marketplace.json"]),
    (Codex, Form::Servers, ".codex/config.toml", &[".codex/*mcp.json"]),
    (Codex, Form::Servers, ".mcp.json", &[".codex-plugin/*mcp.json"]),
    (Codex, Form::Hooks, "hooks/hooks.json", &[".codex-plugin/hooks.json", ".codex-plugin/hooks/hooks.json"]),
    (Cursor, Form::Servers, "mcp.json", &[".cursor-plugin/*mcp.json"]),
    (ClaudeCode, Form::Command, "commands/NAME.md", &[".claude-plugin/commands/**/*.md"]),
    (ClaudeCode, Form::Subagent, "agents/NAME.md", &[".claude-plugin/agents/**/*.md"]),
    (ClaudeCode, Form::Command, "skills/NAME/SKILL.md", &[".claude-plugin/skills/*/SKILL.md"]),
    (ClaudeCode, Form::Hooks, "hooks/hooks.json", &[".claude-plugin/hooks/hooks.json", ".claude-plugin/hooks.json"]),
    (ClaudeCode, Form::Manifest, ".claude-plugin/plugin.json", &[
        ".claude_plugin/plugin.json", ".claude-plugins/plugin.json",
    ]),
    (Codex, Form::Settings, ".codex/config.toml", &[
        ".codex/config.json", ".codex/config.yaml", ".codex/settings.toml",
    ]),
    (Codex, Form::Subagent, ".codex/agents/NAME.toml", &[".codex/agent/*.toml"]),
    (Codex, Form::Command, "skills/NAME/SKILL.md", &[".codex-plugin/skills/*/SKILL.md"]),
    (Gemini, Form::Command, ".gemini/commands/NAME.toml", &[
        ".gemini/command/**/*.toml", ".gemini/commands/*.md", "?.gemini/commands/**/*.md",
    ]),
    (Gemini, Form::Subagent, ".gemini/agents/NAME.md", &[".gemini/agent/*.md", ".gemini/agents/*.toml"]),
    (Gemini, Form::Settings, ".gemini/settings.json", &[
        ".gemini/setting.json", ".gemini/mcp.json", ".gemini/hooks.json",
    ]),
    (Cursor, Form::Rule, ".cursor/rules/NAME.mdc", &[
        ".cursor/rules/*.md", ".cursor/rules/*.txt", ".cursor/rules/*.mdx", ".cursor/rule/**/*.mdc", ".cursor/*.mdc",
        "?.cursor/rules/**/*.md",
    ]),
    (Cursor, Form::Command, ".cursor/commands/NAME.md", &[".cursor/command/**/*.md"]),
    (Cursor, Form::Subagent, ".cursor/agents/NAME.md", &[".cursor/agent/*.md"]),
    (Cursor, Form::Hooks, ".cursor/hooks.json", &[".cursor/hooks/hooks.json"]),
    (Cursor, Form::Servers, ".cursor/mcp.json", &[".cursor/.mcp.json"]),
    (Cursor, Form::Rule, "rules/NAME.mdc", &[".cursor-plugin/rules/*.mdc"]),
    (Copilot, Form::Instructions, ".github/copilot-instructions.md", &[
        ".github/copilot_instructions.md", ".github/copilot-instruction.md", ".github/copilot.instructions.md",
    ]),
    (Copilot, Form::Rule, ".github/instructions/NAME.instructions.md", &[
        ".github/instructions/*.md", ".github/instruction/*.md", "?.github/instructions/**/*.md",
        "?.github/*.instructions.md",
    ]),
    (Copilot, Form::Command, ".github/prompts/NAME.prompt.md", &[
        ".github/prompt/*.prompt.md", ".github/*.prompt.md", ".github/prompts/*.prompts.md", "?.github/prompts/*.md",
    ]),
    (Copilot, Form::Subagent, ".github/agents/NAME.agent.md", &[".github/agent/*.agent.md", ".github/*.agent.md"]),
    (Copilot, Form::Hooks, ".github/hooks/NAME.json", &[".github/hooks.json"]),
    (Opencode, Form::Settings, "opencode.json", &[
        ".opencode/config.json", ".opencode/settings.json", ".opencode/mcp.json",
    ]),
    (Opencode, Form::Command, ".opencode/commands/NAME.md", &[".opencode/commands/*.toml", ".opencode/command/*.toml"]),
];

/// Each wrong place, with the right one. A place that holds other things too has `Base::Loose`.
pub fn slips() -> &'static [(Pattern, &'static str)] {
    static ALL: LazyLock<Vec<(Pattern, &str)>> = LazyLock::new(|| {
        let mut all = Vec::new();
        for &(client, form, right, wrong) in SLIPS {
            all.extend(wrong.iter().map(|place| (Pattern::parse(client, form, place), right)));
        }
        all
    });
    &ALL
}
