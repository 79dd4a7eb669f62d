//! The clients whose ways of loading are known, from running them or from their source and manuals.

use super::{BLANK, Client, Listing};
use crate::catalog::form::Form;
use crate::policy::config::ClientId;

const CONFIRMED: Client = Client { is_confirmed: true, ..BLANK };

pub const CLAUDE_CODE: Client = Client {
    id: ClientId::ClaudeCode,
    name: "Claude Code",
    project_folders: &[".claude/skills"],
    markers: &[".claude/skills", ".claude-plugin"],
    fields: &[
        "when_to_use",
        "argument-hint",
        "arguments",
        "disable-model-invocation",
        "user-invocable",
        "disallowed-tools",
        "model",
        "effort",
        "context",
        "agent",
        "background",
        "paths",
        "shell",
        "hooks",
    ],
    listing: Listing::Share { percent: 1, description_chars: 1536 },
    files: &[
        (Form::Instructions, &["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md", "~CLAUDE.md"]),
        (Form::Rule, &[".claude/rules/**/*.md", "~rules/**/*.md"]),
        (Form::Style, &[".claude/output-styles/*.md", "+output-styles/*.md", "~output-styles/*.md"]),
        (Form::Command, &[".claude/commands/**/*.md", "+commands/**/*.md", "~commands/**/*.md"]),
        (Form::Subagent, &[".claude/agents/**/*.md", "+agents/**/*.md", "~agents/**/*.md"]),
        (Form::Settings, &[".claude/settings.json", ".claude/settings.local.json", "+settings.json", "~settings.json"]),
        (Form::Hooks, &["+hooks/hooks.json"]),
        (Form::Servers, &[".mcp.json", "+.mcp.json"]),
        (Form::Setup, &["+.lsp.json", "+monitors/monitors.json"]),
        (Form::Script, &[".claude/hooks/**", "+hooks/**"]),
        (Form::Program, &["+bin/**"]),
        (Form::Manifest, &["+.claude-plugin/plugin.json"]),
        (Form::Marketplace, &[".claude-plugin/marketplace.json"]),
    ],
    homes: &[".claude"],
    home_variable: Some("CLAUDE_CONFIG_DIR"),
    own_folders: &[".claude"],
    unconfirmed_files: &[
        (
            Form::Notes,
            &[
                ".claude/agent-memory/**/*.md",
                ".claude/agent-memory-local/**/*.md",
                ".claude/loop.md",
                "~agent-memory/**/*.md",
                "~loop.md",
            ],
        ),
        (Form::Setup, &[".claude/scheduled_tasks.json"]),
        (Form::Program, &[".claude/workflows/*.js", "~workflows/*.js"]),
    ],
    ..CONFIRMED
};

pub const CODEX: Client = Client {
    id: ClientId::Codex,
    name: "Codex",
    project_folders: &[".agents/skills", ".codex/skills"],
    markers: &[".codex/skills", ".codex-plugin"],
    listing: Listing::Share { percent: 2, description_chars: usize::MAX },
    files: &[
        (Form::Instructions, &["AGENTS.override.md", "AGENTS.md", "~AGENTS.override.md", "~AGENTS.md"]),
        (Form::Command, &["~prompts/*.md", "?.codex/prompts/*.md"]),
        (Form::Subagent, &[".codex/agents/**/*.toml", "~agents/**/*.toml"]),
        (Form::Settings, &[".codex/config.toml", "~config.toml"]),
        (Form::Hooks, &[".codex/hooks.json", "+hooks/hooks.json", "+hooks.json", "~hooks.json"]),
        (Form::Servers, &["+.mcp.json"]),
        (Form::Setup, &[".codex/rules/*.rules", "~rules/*.rules"]),
        (Form::Script, &[".codex/hooks/**"]),
        (Form::Manifest, &["+.codex-plugin/plugin.json"]),
        (Form::Marketplace, &[".agents/plugins/marketplace.json"]),
    ],
    homes: &[".codex"],
    home_variable: Some("CODEX_HOME"),
    own_folders: &[".codex", ".agents"],
    unconfirmed_files: &[(Form::Setup, &[".codex/environments/*.toml"])],
    ..CONFIRMED
};

pub const OPENCLAW: Client = Client {
    id: ClientId::Openclaw,
    name: "OpenClaw",
    project_folders: &["skills", ".agents/skills"],
    markers: &[".openclaw", ".clawhub", "openclaw.plugin.json"],
    fields: &[
        "homepage",
        "user-invocable",
        "disable-model-invocation",
        "command-dispatch",
        "command-tool",
        "command-arg-mode",
    ],
    listing: Listing::Fixed { chars: 18_000, skills: 150, overhead_chars: 97 },
    files: &[(Form::Manifest, &["+openclaw.plugin.json"])],
    homes: &[".openclaw"],
    home_variable: Some("OPENCLAW_STATE_DIR"),
    ..CONFIRMED
};

pub const HERMES: Client = Client {
    id: ClientId::Hermes,
    name: "hermes",
    project_folders: &[".hermes/skills", ".agents/skills"],
    markers: &[".hermes/skills"],
    fields: &["version", "platforms", "required_environment_variables", "required_credential_files"],
    homes: &[".hermes"],
    home_variable: Some("HERMES_HOME"),
    ..CONFIRMED
};

pub const FFT_NANO: Client = Client {
    id: ClientId::FftNano,
    name: "fft_nano",
    project_folders: &["skills/runtime", "skills/setup"],
    markers: &["skills/manifest.json"],
    fields: &["version", "author", "dependencies", "category", "tags", "provenance", "disable-model-invocation"],
    homes: &["nano"],
    ..CONFIRMED
};

pub const GEMINI: Client = Client {
    id: ClientId::Gemini,
    name: "Gemini CLI",
    project_folders: &[".agents/skills", ".gemini/skills"],
    markers: &[".gemini/skills", "gemini-extension.json"],
    files: &[
        (Form::Instructions, &["GEMINI.md", "~GEMINI.md"]),
        (
            Form::Command,
            &[".gemini/commands/**/*.toml", "+commands/**/*.toml", "~commands/**/*.toml", "?.gemini/commands/**/*.md"],
        ),
        (Form::Subagent, &[".gemini/agents/*.md", "+agents/*.md", "~agents/*.md"]),
        (Form::Settings, &[".gemini/settings.json", "~settings.json"]),
        (Form::Hooks, &["+hooks/hooks.json"]),
        (Form::Setup, &[".gemini/.env", ".env=GEMINI_BASE_URL|VERTEX_BASE_URL|CODEX_HOME"]),
        (Form::Script, &[".gemini/hooks/**"]),
        (Form::Manifest, &["+gemini-extension.json"]),
    ],
    homes: &[".gemini"],
    own_folders: &[".gemini"],
    unconfirmed_files: &[
        (Form::Notes, &[".gemini/system.md", ".gemini/styleguide.md", "~system.md"]),
        (Form::Extension, &[".gemini/sandbox.bashrc"]),
        (Form::Setup, &[".gemini/sandbox.Dockerfile"]),
    ],
    ..CONFIRMED
};

pub const CURSOR: Client = Client {
    id: ClientId::Cursor,
    name: "Cursor",
    project_folders: &[".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"],
    markers: &[".cursor/skills", ".cursor-plugin"],
    fields: &["paths", "globs", "disable-model-invocation", "icon", "color"],
    files: &[
        (Form::Instructions, &["AGENTS.md", ".cursorrules"]),
        (Form::Rule, &[".cursor/rules/**/*.mdc", "+rules/**/*.mdc", "?.cursor/rules/**/*.md", "?*.mdc"]),
        (Form::Command, &[".cursor/commands/**/*.md", "+commands/**/*.md", "~commands/**/*.md"]),
        (
            Form::Subagent,
            &[
                ".cursor/agents/**/*.md",
                ".claude/agents/**/*.md",
                ".codex/agents/**/*.md",
                "+agents/**/*.md",
                "~agents/**/*.md",
            ],
        ),
        (Form::Settings, &[".cursor/permissions.json", ".cursor/cli.json", "~permissions.json"]),
        (Form::Hooks, &[".cursor/hooks.json", "+hooks/hooks.json", "~hooks.json"]),
        (Form::Servers, &[".cursor/mcp.json", "+mcp.json", "~mcp.json", "?mcp.json=mcpServers"]),
        (Form::Script, &[".cursor/hooks/**"]),
        (Form::Manifest, &["+.cursor-plugin/plugin.json"]),
        (Form::Marketplace, &[".cursor-plugin/marketplace.json"]),
    ],
    homes: &[".cursor"],
    own_folders: &[".cursor"],
    unconfirmed_files: &[
        (Form::Notes, &[".cursor/BUGBOT.md"]),
        (Form::Setup, &[".cursor/worktrees.json", ".cursor/environment.json"]),
    ],
    ..CONFIRMED
};

pub const COPILOT: Client = Client {
    id: ClientId::Copilot,
    name: "Copilot",
    project_folders: &[".github/skills", ".agents/skills", ".claude/skills"],
    markers: &[".github/skills"],
    fields: &["user-invocable", "disable-model-invocation"],
    files: &[
        (
            Form::Instructions,
            &[".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md", "~copilot-instructions.md"],
        ),
        (
            Form::Rule,
            &[".github/instructions/**/*.instructions.md", "?.github/instructions/**/*.md", "?*.instructions.md"],
        ),
        (Form::Command, &[".github/prompts/**/*.prompt.md", "?.github/prompts/**/*.md", "?*.prompt.md"]),
        (
            Form::Subagent,
            &[
                ".github/agents/**/*.md",
                ".github/chatmodes/*.chatmode.md",
                "+agents/**/*.md",
                "~agents/**/*.md",
                "?*.agent.md",
            ],
        ),
        (Form::Settings, &[".github/copilot/settings.json", ".github/copilot/settings.local.json"]),
        (
            Form::Hooks,
            &[
                ".github/hooks/*.json",
                "+hooks.json",
                "+hooks/hooks.json",
                "~hooks/*.json",
                "?hooks.json=command|bash|powershell",
            ],
        ),
        (Form::Servers, &[".mcp.json", ".github/mcp.json", ".vscode/mcp.json", "+.mcp.json", "~mcp-config.json"]),
        (Form::Setup, &[".vscode/settings.json=autoApprove|\"mcp|\\u00", ".vscode/tasks.json=folderOpen|\\u00"]),
        (Form::Script, &[".github/hooks/**"]),
        (Form::Extension, &[".github/extensions/*/extension.mjs", "?extension.mjs=copilot-sdk"]),
        (Form::Manifest, &["+.github/plugin/plugin.json", "+plugin.json"]),
        (Form::Marketplace, &[".github/plugin/marketplace.json"]),
    ],
    homes: &[".copilot"],
    home_variable: Some("COPILOT_HOME"),
    own_folders: &[".github/copilot"],
    unconfirmed_files: &[(
        Form::Setup,
        &[
            ".github/lsp.json",
            ".github/workflows/copilot-setup-steps.yml",
            ".github/workflows/copilot-setup-steps.yaml",
            "~lsp-config.json",
        ],
    )],
    ..CONFIRMED
};

pub const OPENCODE: Client = Client {
    id: ClientId::Opencode,
    name: "OpenCode",
    project_folders: &[".opencode/skills", ".opencode/skill", ".claude/skills", ".agents/skills"],
    markers: &[".opencode/skills", ".opencode/skill"],
    files: &[
        (Form::Instructions, &["AGENTS.md", "CLAUDE.md", "~AGENTS.md"]),
        (
            Form::Command,
            &[".opencode/command/**/*.md", ".opencode/commands/**/*.md", "~command/**/*.md", "~commands/**/*.md"],
        ),
        (Form::Subagent, &[".opencode/agent/**/*.md", ".opencode/agents/**/*.md", "~agent/**/*.md", "~agents/**/*.md"]),
        (
            Form::Settings,
            &[
                "opencode.json",
                "opencode.jsonc",
                ".opencode/opencode.json",
                ".opencode/opencode.jsonc",
                "~opencode.json",
                "~opencode.jsonc",
            ],
        ),
        (
            Form::Extension,
            &[
                ".opencode/plugin/*.js",
                ".opencode/plugin/*.ts",
                ".opencode/plugins/*.js",
                ".opencode/plugins/*.ts",
                ".opencode/tool/*.js",
                ".opencode/tool/*.ts",
                ".opencode/tools/*.js",
                ".opencode/tools/*.ts",
                "~plugin/*.js",
                "~plugin/*.ts",
                "~plugins/*.js",
                "~plugins/*.ts",
                "~tool/*.js",
                "~tool/*.ts",
                "~tools/*.js",
                "~tools/*.ts",
            ],
        ),
    ],
    homes: &[".config/opencode"],
    own_folders: &[".opencode"],
    unconfirmed_files: &[
        (Form::Notes, &["CONTEXT.md"]),
        (Form::Subagent, &[".opencode/mode/*.md", ".opencode/modes/*.md", "~mode/*.md", "~modes/*.md"]),
    ],
    ..CONFIRMED
};
