//! The clients whose paths come from their manuals or from third parties. Their files are read for what they do, and
//! nothing is said about whether they load.

use super::{BLANK, Client};
use crate::catalog::form::Form;
use crate::policy::config::ClientId;

pub const WINDSURF: Client = Client {
    id: ClientId::Windsurf,
    name: "Windsurf",
    project_folders: &[".windsurf/skills"],
    own_folders: &[".windsurf"],
    homes: &[".codeium/windsurf"],
    unconfirmed_files: &[
        (Form::Instructions, &[".windsurfrules", "~memories/global_rules.md"]),
        (Form::Rule, &[".windsurf/rules/**/*.md"]),
        (Form::Command, &[".windsurf/workflows/**/*.md", "~global_workflows/*.md"]),
        (Form::Hooks, &[".windsurf/hooks.json", "~hooks.json"]),
        (Form::Servers, &[".windsurf/mcp_config.json", "~mcp_config.json"]),
        (Form::Script, &[".windsurf/hooks/**"]),
    ],
    ..BLANK
};

pub const DEVIN: Client = Client {
    id: ClientId::Devin,
    name: "Devin",
    project_folders: &[".devin/skills"],
    own_folders: &[".devin"],
    homes: &[".config/devin"],
    unconfirmed_files: &[
        (Form::Instructions, &["~AGENTS.md"]),
        (Form::Rule, &[".devin/rules/**/*.md"]),
        (Form::Command, &[".devin/workflows/**/*.md"]),
        (Form::Subagent, &[".devin/agents/**/*.md", "~agents/**/*.md"]),
        (Form::Settings, &[".devin/config.json", ".devin/config.local.json", "~config.json"]),
        (Form::Hooks, &[".devin/hooks.v1.json", ".devin/hooks.json"]),
        (Form::Servers, &[".devin/mcp_config.json", ".devin/mcp_config.local.json", "~mcp_config.json"]),
        (Form::Script, &[".devin/hooks/**"]),
    ],
    ..BLANK
};

pub const KIRO: Client = Client {
    id: ClientId::Kiro,
    name: "Kiro",
    project_folders: &[".kiro/skills"],
    own_folders: &[".kiro"],
    homes: &[".kiro"],
    unconfirmed_files: &[
        (Form::Rule, &[".kiro/steering/**/*.md", "~steering/**/*.md"]),
        (Form::Command, &[".kiro/prompts/**/*.md", "~prompts/**/*.md"]),
        (Form::Subagent, &[".kiro/agents/**/*.json", ".kiro/agents/**/*.md", "~agents/*.json", "~agents/*.md"]),
        (Form::Hooks, &[".kiro/hooks/*.hook", ".kiro/hooks/*.json", "~hooks/*.hook", "~hooks/*.json"]),
        (Form::Servers, &[".kiro/settings/mcp.json", "~settings/mcp.json"]),
        (Form::Script, &[".kiro/hooks/**"]),
    ],
    ..BLANK
};

pub const CLINE: Client = Client {
    id: ClientId::Cline,
    name: "Cline",
    project_folders: &[".cline/skills", ".clinerules/skills"],
    own_folders: &[".cline", ".clinerules"],
    homes: &[".cline", "Documents/Cline"],
    unconfirmed_files: &[
        (Form::Instructions, &[".clinerules"]),
        (Form::Extension, &[".clinerules/hooks/*", ".cline/hooks/*", "~Hooks/*", "~hooks/*"]),
        (Form::Command, &[".clinerules/workflows/**", ".cline/workflows/**", "~Workflows/**", "~workflows/**"]),
        (Form::Rule, &[".clinerules/**", ".cline/rules/**", "~Rules/**", "~rules/**"]),
        (
            Form::Subagent,
            &[".cline/agents/*.yaml", ".cline/agents/*.yml", ".cline/agents/*.md", "~agents/*.yaml", "~agents/*.yml"],
        ),
        (Form::Settings, &[".cline/command-permissions.json"]),
        (Form::Servers, &["~data/settings/cline_mcp_settings.json"]),
    ],
    ..BLANK
};

pub const ROO: Client = Client {
    id: ClientId::Roo,
    name: "Roo Code",
    project_folders: &[".roo/skills"],
    own_folders: &[".roo"],
    homes: &[".roo"],
    unconfirmed_files: &[
        (Form::Instructions, &[".roorules"]),
        (
            Form::Rule,
            &[
                ".roo/rules/**",
                ".roo/rules-*/**",
                ".roorules-*",
                ".clinerules-*",
                ".roo/system-prompt-*",
                "~rules/**",
                "~rules-*/**",
            ],
        ),
        (Form::Command, &[".roo/commands/**/*.md", "~commands/**/*.md"]),
        (Form::Subagent, &[".roomodes"]),
        (Form::Servers, &[".roo/mcp.json"]),
    ],
    ..BLANK
};

pub const AMP: Client = Client {
    id: ClientId::Amp,
    name: "Amp",
    project_folders: &[".agents/skills"],
    own_folders: &[".amp"],
    homes: &[".config/amp"],
    unconfirmed_files: &[
        (Form::Instructions, &["~AGENTS.md"]),
        (Form::Notes, &[".agents/checks/**/*.md", "~checks/**/*.md"]),
        (Form::Settings, &[".amp/settings.json", ".amp/settings.jsonc", "~settings.json", "~settings.jsonc"]),
        (Form::Extension, &[".amp/plugins/*.js", ".amp/plugins/*.ts", "~plugins/*.js", "~plugins/*.ts"]),
    ],
    ..BLANK
};

pub const GOOSE: Client = Client {
    id: ClientId::Goose,
    name: "Goose",
    project_folders: &[".goose/skills"],
    own_folders: &[".goose"],
    homes: &[".config/goose"],
    unconfirmed_files: &[
        (Form::Instructions, &[".goosehints", "~.goosehints"]),
        (
            Form::Command,
            &[
                ".goose/recipes/**/*.yaml",
                ".goose/recipes/**/*.yml",
                ".goose/recipes/**/*.json",
                "~recipes/**/*.yaml",
                "~recipes/**/*.json",
            ],
        ),
        (Form::Subagent, &[".goose/agents/**/*.md", "~agents/**/*.md"]),
        (Form::Settings, &["~config.yaml"]),
    ],
    ..BLANK
};

pub const JUNIE: Client = Client {
    id: ClientId::Junie,
    name: "Junie",
    project_folders: &[".junie/skills"],
    own_folders: &[".junie"],
    homes: &[".junie"],
    unconfirmed_files: &[
        (Form::Instructions, &[".junie/guidelines.md", ".junie/AGENTS.md", "~AGENTS.md"]),
        (Form::Rule, &[".junie/rules/**/*.md"]),
        (Form::Command, &[".junie/commands/**/*.md", "~commands/**/*.md"]),
        (Form::Subagent, &[".junie/agents/**/*.md", "~agents/**/*.md"]),
        (Form::Settings, &[".junie/config.json", "~config.json", "~allowlist.json"]),
        (Form::Servers, &[".junie/mcp/mcp.json", "~mcp/mcp.json"]),
    ],
    ..BLANK
};

pub const CONTINUE: Client = Client {
    id: ClientId::Continue,
    name: "Continue",
    project_folders: &[".continue/skills"],
    own_folders: &[".continue"],
    homes: &[".continue"],
    unconfirmed_files: &[
        (Form::Instructions, &[".continuerules"]),
        (Form::Rule, &[".continue/rules/**/*.md", ".continue/rules/**/*.yaml", "~rules/**/*.md"]),
        (Form::Command, &[".continue/prompts/**/*.md", ".continue/prompts/**/*.prompt", "~prompts/**/*.md"]),
        (Form::Settings, &["~config.yaml"]),
        (
            Form::Servers,
            &[
                ".continue/mcpServers/*.yaml",
                ".continue/mcpServers/*.yml",
                ".continue/mcpServers/*.json",
                "~mcpServers/*.yaml",
                "~mcpServers/*.json",
            ],
        ),
    ],
    ..BLANK
};

pub const FACTORY: Client = Client {
    id: ClientId::Factory,
    name: "Factory",
    project_folders: &[".factory/skills"],
    own_folders: &[".factory"],
    homes: &[".factory"],
    unconfirmed_files: &[
        (Form::Instructions, &["~AGENTS.md"]),
        (Form::Command, &[".factory/commands/**/*.md", "~commands/**/*.md"]),
        (Form::Subagent, &[".factory/droids/**/*.md", "~droids/**/*.md"]),
        (Form::Settings, &[".factory/settings.json", ".factory/settings.local.json", "~settings.json"]),
        (Form::Hooks, &[".factory/hooks.json", "~hooks.json"]),
        (Form::Servers, &[".factory/mcp.json", "~mcp.json"]),
        (Form::Program, &[".factory/commands/*", "~commands/*"]),
        (Form::Script, &[".factory/hooks/**"]),
    ],
    ..BLANK
};

pub const ANTIGRAVITY: Client = Client {
    id: ClientId::Antigravity,
    name: "Antigravity",
    project_folders: &[".agents/skills", ".agent/skills"],
    own_folders: &[".agent"],
    homes: &[".gemini/antigravity", ".gemini/antigravity-cli", ".gemini/config"],
    unconfirmed_files: &[
        (Form::Rule, &[".agents/rules/**/*.md", ".agent/rules/**/*.md"]),
        (Form::Command, &[".agents/workflows/**/*.md", ".agent/workflows/**/*.md", "~global_workflows/*.md"]),
        (Form::Subagent, &[".agents/agents/**/*.md", ".agent/agents/**/*.md", "~agents/**/*.md"]),
        (Form::Settings, &["~settings.json"]),
        (Form::Hooks, &[".agents/hooks.json", ".agent/hooks.json", "~hooks.json"]),
        (Form::Servers, &[".agents/mcp_config.json", ".agent/mcp_config.json", "~mcp_config.json"]),
    ],
    ..BLANK
};

pub const QWEN: Client = Client {
    id: ClientId::Qwen,
    name: "Qwen Code",
    project_folders: &[".qwen/skills"],
    own_folders: &[".qwen"],
    homes: &[".qwen"],
    unconfirmed_files: &[
        (Form::Instructions, &["QWEN.md", "QWEN.local.md", ".qwen/QWEN.md", ".qwen/QWEN.local.md", "~QWEN.md"]),
        (Form::Rule, &[".qwen/rules/**/*.md", "~rules/**/*.md"]),
        (
            Form::Command,
            &[".qwen/commands/**/*.md", ".qwen/commands/**/*.toml", "~commands/**/*.md", "~commands/**/*.toml"],
        ),
        (Form::Subagent, &[".qwen/agents/**/*.md", "~agents/**/*.md"]),
        (Form::Settings, &[".qwen/settings.json", "~settings.json"]),
        (Form::Script, &[".qwen/hooks/**"]),
    ],
    ..BLANK
};

pub const ZED: Client = Client {
    id: ClientId::Zed,
    name: "Zed",
    project_folders: &[".agents/skills"],
    homes: &[".config/zed"],
    unconfirmed_files: &[
        (Form::Instructions, &[".rules", "~AGENTS.md"]),
        (
            Form::Settings,
            &[".zed/settings.json=context_servers|mcpServers|\"agent|\"assistant|\\u00", "~settings.json"],
        ),
    ],
    ..BLANK
};

pub const KILO: Client = Client {
    id: ClientId::Kilo,
    name: "Kilo Code",
    project_folders: &[".kilo/skills", ".kilocode/skills"],
    own_folders: &[".kilo", ".kilocode"],
    homes: &[".config/kilo", ".kilo", ".kilocode"],
    unconfirmed_files: &[
        (Form::Instructions, &[".kilocoderules", "~AGENTS.md"]),
        (
            Form::Rule,
            &[
                ".kilo/rules/**/*.md",
                ".kilo/rules-*/**/*.md",
                ".kilocode/rules/**/*.md",
                ".kilocode/rules-*/**/*.md",
                "~rules/**/*.md",
            ],
        ),
        (
            Form::Command,
            &[
                ".kilo/command/**/*.md",
                ".kilo/commands/**/*.md",
                ".kilo/workflows/**/*.md",
                ".kilocode/workflows/**/*.md",
                "~commands/**/*.md",
            ],
        ),
        (Form::Subagent, &[".kilo/agent/**/*.md", ".kilo/agents/**/*.md", ".kilocodemodes", "~agents/**/*.md"]),
        (
            Form::Settings,
            &["kilo.json", "kilo.jsonc", ".kilo/kilo.json", ".kilo/kilo.jsonc", "~kilo.json", "~kilo.jsonc"],
        ),
        (Form::Servers, &[".kilo/mcp.json", ".kilocode/mcp.json"]),
        (
            Form::Extension,
            &[
                ".kilo/plugin/*.js",
                ".kilo/plugin/*.ts",
                ".kilo/plugins/*.js",
                ".kilo/plugins/*.ts",
                "~plugin/*.js",
                "~plugin/*.ts",
                "~plugins/*.js",
                "~plugins/*.ts",
            ],
        ),
    ],
    ..BLANK
};

pub const AUGMENT: Client = Client {
    id: ClientId::Augment,
    name: "Augment",
    project_folders: &[".augment/skills"],
    own_folders: &[".augment"],
    homes: &[".augment"],
    unconfirmed_files: &[
        (Form::Instructions, &[".augment-guidelines", "~user-guidelines.md"]),
        (Form::Rule, &[".augment/rules/**/*.md", "~rules/**/*.md"]),
        (Form::Command, &[".augment/commands/**/*.md", ".agents/commands/**/*.md", "~commands/**/*.md"]),
        (Form::Subagent, &[".augment/agents/**/*.md", "~agents/**/*.md"]),
        (Form::Settings, &[".augment/settings.json", ".augment/settings.local.json", "~settings.json"]),
        (Form::Setup, &[".augment/code_review_guidelines.yaml"]),
        (Form::Script, &[".augment/hooks/**"]),
    ],
    ..BLANK
};

pub const PI: Client = Client {
    id: ClientId::Pi,
    name: "Pi",
    project_folders: &[".pi/skills"],
    own_folders: &[".pi"],
    homes: &[".pi/agent"],
    unconfirmed_files: &[
        (
            Form::Instructions,
            &[".pi/SYSTEM.md", ".pi/APPEND_SYSTEM.md", "~AGENTS.md", "~SYSTEM.md", "~APPEND_SYSTEM.md"],
        ),
        (Form::Command, &[".pi/prompts/**/*.md", "~prompts/**/*.md"]),
        (Form::Settings, &[".pi/settings.json", "~settings.json"]),
        (
            Form::Extension,
            &[
                ".pi/extensions/*.js",
                ".pi/extensions/*.ts",
                "~extensions/*.js",
                "~extensions/*.ts",
                ".pi/extensions/*/index.js",
                ".pi/extensions/*/index.ts",
                "~extensions/*/index.js",
                "~extensions/*/index.ts",
            ],
        ),
    ],
    ..BLANK
};

/// No one client, but any that follows the Agent Plugins specification.
pub const AGENT_PLUGINS: Client = Client {
    id: ClientId::AgentPlugins,
    name: "Agent Plugins",
    unconfirmed_files: &[
        (Form::Manifest, &["+plugin.json"]),
        (Form::Servers, &["+mcp.json"]),
        (Form::Hooks, &["+com.*/hooks/hooks.json", "+com.*/hooks.json"]),
        (Form::Rule, &["+com.*/rules/**/*.md"]),
        (Form::Command, &["+com.*/commands/**/*.md"]),
        (Form::Subagent, &["+com.*/agents/**/*.md"]),
    ],
    ..BLANK
};

/// It runs other clients. Such a file counts only if it starts one of them.
pub const GITHUB_ACTIONS: Client = Client {
    id: ClientId::GithubActions,
    name: "GitHub Actions",
    unconfirmed_files: &[(
        Form::Workflow,
        &[
            ".github/workflows/*.yml",
            ".github/workflows/*.yaml",
            ".github/workflows/*.md",
            ".github/actions/**/action.yml",
            ".github/actions/**/action.yaml",
        ],
    )],
    ..BLANK
};
