//! Where each client keeps its files on a machine.
//!
//! The first word of a pattern stands for some folders: `.` for the project, `$` for the client's own folder, `~` for
//! the home folder, `+` for those that its settings add, `SYSTEM` for the administrator's, `CONFIG` for the user's
//! settings of all programs, and `WORKSPACE` or `WORKSPACES` for OpenClaw's default workspace or all of them.

use super::agent_files::Form;
use crate::policy::config::ClientId::{self, *};

/// For each client: what shows that it is here, and its libraries, the winner of a clash first.
pub const LIBRARIES: &[(ClientId, &[&str], &[&str])] = &[
    (ClaudeCode, &["$", "./.claude", "SYSTEM"], &["SYSTEM/.claude/skills", "$/skills", "./.claude/skills"]),
    (
        Codex,
        &["$", "~/.agents", "./.agents", "./.codex"],
        &["./.agents/skills", "./.codex/skills", "~/.agents/skills", "$/skills", "SYSTEM/skills"],
    ),
    (
        Openclaw,
        &["$", "~/clawd", "WORKSPACE"],
        &[
            "WORKSPACE/skills",
            "WORKSPACE/.agents/skills",
            "~/.agents/skills",
            "$/skills",
            "+",
            "$/plugin-skills",
            "~/clawd/skills",
        ],
    ),
    (
        Hermes,
        &["$", "~/hermes-agent", "./.hermes"],
        &["./.hermes/skills", "./.agents/skills", "$/skills", "+", "~/hermes-agent/skills"],
    ),
    (
        FftNano,
        &["$/skills", "~/fft_nano", "./skills/manifest.json"],
        &["$/skills", "./skills/runtime", "./skills/setup", "~/fft_nano/skills/runtime", "~/fft_nano/skills/setup"],
    ),
    (Gemini, &["$", "./.gemini"], &["./.agents/skills", "./.gemini/skills", "~/.agents/skills", "$/skills"]),
    (
        Cursor,
        &["$", "./.cursor"],
        &[
            "./.cursor/skills",
            "./.agents/skills",
            "./.claude/skills",
            "./.codex/skills",
            "$/skills",
            "~/.agents/skills",
            "~/.claude/skills",
            "~/.codex/skills",
        ],
    ),
    (
        Copilot,
        &["$", "./.github/skills"],
        &["./.github/skills", "./.agents/skills", "./.claude/skills", "$/skills", "~/.agents/skills", "+"],
    ),
    (
        Opencode,
        &["$", "./.opencode"],
        &[
            "./.opencode/skills",
            "./.opencode/skill",
            "./.claude/skills",
            "./.agents/skills",
            "$/skills",
            "~/.claude/skills",
            "~/.agents/skills",
            "+",
        ],
    ),
];

/// Files that no repository has, and so the clients' table lacks. One `*` may stand in a name.
pub const AGENT_FILES: &[(ClientId, Form, &[&str])] = &[
    (
        ClaudeCode,
        Form::Settings,
        &["SYSTEM/managed-settings.json", "SYSTEM/managed-settings.d/*.json", "$/remote-settings.json"],
    ),
    (ClaudeCode, Form::Servers, &["SYSTEM/managed-mcp.json"]),
    (Codex, Form::Settings, &["SYSTEM/managed_config.toml", "SYSTEM/requirements.toml", "$/managed_config.toml"]),
    (Gemini, Form::Settings, &["SYSTEM/system-defaults.json"]),
    (Copilot, Form::Servers, &["CONFIG/Code/User/mcp.json"]),
    (Hermes, Form::Settings, &["$/config.yaml"]),
    (Hermes, Form::Instructions, &["$/SOUL.md", "$/memories/MEMORY.md", "$/memories/USER.md"]),
    (
        Openclaw,
        Form::Instructions,
        &[
            "WORKSPACES/AGENTS.md",
            "WORKSPACES/SOUL.md",
            "WORKSPACES/TOOLS.md",
            "WORKSPACES/IDENTITY.md",
            "WORKSPACES/USER.md",
            "WORKSPACES/MEMORY.md",
        ],
    ),
    (
        Openclaw,
        Form::Rule,
        &["WORKSPACES/HEARTBEAT.md", "WORKSPACES/BOOT.md", "WORKSPACES/BOOTSTRAP.md", "WORKSPACES/memory/*.md"],
    ),
    (
        Openclaw,
        Form::Extension,
        &[
            "WORKSPACES/hooks/*/handler.*",
            "WORKSPACES/hooks/*/index.*",
            "$/hooks/*/handler.*",
            "$/hooks/*/index.*",
            "$/extensions/*/index.*",
        ],
    ),
];

/// What a client acts on, and we do not audit. The report names those that are there.
pub const NOT_READ: &[(ClientId, &str, &str)] = &[
    (ClaudeCode, "$/projects/*/memory/MEMORY.md", "Claude Code's memory of each project"),
    (ClaudeCode, "CONFIG/Claude/claude_desktop_config.json", "Claude Desktop's servers"),
    (Openclaw, "$/cron/jobs.json", "OpenClaw's scheduled jobs"),
    (Hermes, "$/cron/jobs.json", "hermes' scheduled jobs"),
];

/// Each client's files of settings, the one that prevails last.
pub const SETTINGS_FILES: &[(ClientId, &[&str])] = &[
    (
        ClaudeCode,
        &[
            "$/plugins/installed_plugins.json",
            "$/settings.json",
            "$/settings.local.json",
            "./.claude/settings.json",
            "./.claude/settings.local.json",
            "SYSTEM/managed-settings.json",
        ],
    ),
    (Codex, &["~/.agents/config.json", "$/config.toml"]),
    (Openclaw, &["$/openclaw.json"]),
    (Hermes, &["$/config.yaml"]),
    (Gemini, &["$/settings.json", "./.gemini/settings.json", "SYSTEM/settings.json"]),
    (
        Copilot,
        &[
            "$/config.json",
            "$/settings.json",
            "./.github/copilot/settings.json",
            "./.github/copilot/settings.local.json",
        ],
    ),
    (Opencode, &["$/opencode.json", "$/opencode.jsonc", "./opencode.json", "./opencode.jsonc"]),
];

/// A file in a client's folder, and the key in it that holds a list of projects, or a table by folder.
pub const PROJECT_RECORDS: &[(ClientId, &str, Option<&str>)] = &[
    (Codex, "config.toml", Some("projects")),
    (Gemini, "projects.json", Some("projects")),
    (Gemini, "trustedFolders.json", None),
    (Copilot, "config.json", Some("trusted_folders")),
    (Copilot, "config.json", Some("trustedFolders")),
];
