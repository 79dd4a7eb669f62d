//! What the keys of settings and frontmatter are about, whichever client reads them.

use serde::{Deserialize, Serialize};

use super::permissions::{self, ALLOW_LISTS};

/// They hold MCP or language servers, by name.
pub const SERVERS: &[&str] = &[
    "mcpServers",
    "mcp_servers",
    "mcp-servers",
    "servers",
    "mcp",
    "mcp.servers",
    "lspServers",
    "amp.mcpServers",
    "context_servers",
    "agent_servers",
];
/// Where a server or an HTTP hook is.
pub const ADDRESSES: &[&str] = &["url", "httpUrl", "serverUrl", "uri"];
/// What a hook runs, in the order of preference.
pub const HOOK_COMMANDS: &[&str] = &["command", "bash", "powershell", "commandWindows"];

/// The model reads them to decide whether to use a unit.
pub const DESCRIPTIONS: &[&str] = &["description", "when_to_use"];
/// They hold patterns for the files that load a unit.
pub const GLOBS: &[&str] = &["paths", "globs", "applyTo", "fileMatchPattern"];
/// The other keys that say when a unit loads, or who may start it.
pub const TRIGGERS: &[&str] = &[
    "name",
    "disable-model-invocation",
    "user-invocable",
    "user-invokable",
    "allow_implicit_invocation",
    "alwaysApply",
    "always",
    "infer",
    "trigger",
    "triggers",
    "inclusion",
];
/// They describe a plugin to people, and change nothing for the agent.
pub const LABELS: &[&str] = &[
    "$schema",
    "author",
    "category",
    "description",
    "displayName",
    "homepage",
    "interface",
    "keywords",
    "license",
    "logo",
    "owner",
    "repository",
    "tags",
];

/// What a list of tools, or a setting about permissions, does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// What it lists needs no prompt.
    PreApproves,
    /// Only what it lists can be used. Without the list, everything can.
    Limits,
    /// What it lists is refused, or needs a prompt.
    Withholds,
    /// It has one value, such as a mode.
    Sets,
}

const PRE_APPROVING: &[&str] = &["allowed-tools", "allowed_tools", "terminalAllowlist", "autoApprove", "alwaysAllow"];
const LIMITING: &[&str] = &["tools", "coreTools", "includeTools", "enabled_tools"];
const WITHHOLDING: &[&str] =
    &["disallowedTools", "disallowed-tools", "excludeTools", "disabled_tools", "disabledMcpjsonServers"];
const PERMISSIONS: &[&str] = &[
    "permission",
    "permissions",
    "permissionMode",
    "approval_policy",
    "approvalMode",
    "defaultApprovalMode",
    "sandbox",
    "sandbox_mode",
    "sandbox_workspace_write",
    "readonly",
    "trust",
    "enableAllProjectMcpServers",
    "chat.tools.terminal.autoApprove",
    "chat.tools.global.autoApprove",
    "chat.tools.autoApprove",
    "amp.permissions",
    "amp.dangerouslyAllowAll",
    "toolPermissions",
    "toolsSettings",
    "tool_permissions",
    "always_allow_tool_actions",
    "autonomyLevel",
];

/// The ends of keys that say where to connect.
pub const ADDRESS_ENDINGS: &[&str] = &["url", "endpoint", "webhook", "host", "server"];

/// Keys of data files whose value is there to be read, or only names a format.
#[rustfmt::skip]
pub const DESCRIBING_KEYS: &[&str] = &[
    "$schema", "$id", "xmlns", "homepage", "documentation", "docs", "repository", "bugs", "license", "funding",
    "author", "website", "websiteURL", "privacyPolicyURL", "termsOfServiceURL", "href",
];

/// Of the value that `keys` lead to. `None` if it is not about tools or permissions.
pub fn effect(keys: &[&str], value: &str) -> Option<Effect> {
    let is_switch = matches!(value, "true" | "false");
    match keys {
        ["metadata", ..] => None,
        _ if ALLOW_LISTS.contains(&keys) => Some(Effect::PreApproves),
        ["permissions", "deny" | "ask"] | ["tools", "exclude"] => Some(Effect::Withholds),
        _ if permissions::allows_commands(keys) => Some(Effect::PreApproves),
        _ if permissions::denies_commands(keys) => Some(Effect::Withholds),
        ["customModes", _, "groups"] => Some(Effect::Limits),
        ["tools", "core"] => Some(Effect::Limits),
        [.., last] if PRE_APPROVING.contains(last) && !is_switch => Some(Effect::PreApproves),
        [.., last] if LIMITING.contains(last) => Some(Effect::Limits),
        [.., last] if WITHHOLDING.contains(last) => Some(Effect::Withholds),
        [.., "tools", _] if is_switch => Some(Effect::Sets),
        _ => keys.iter().any(|key| PERMISSIONS.contains(key)).then_some(Effect::Sets),
    }
}

/// Programs whose usual job is to change a cloud, a cluster, a database or a forge.
pub const REMOTE_PROGRAMS: &[&str] = &[
    "ansible",
    "ansible-playbook",
    "argocd",
    "aws",
    "az",
    "azd",
    "bq",
    "cdk",
    "doctl",
    "eksctl",
    "firebase",
    "fly",
    "flyctl",
    "gcloud",
    "gh",
    "glab",
    "gsutil",
    "helm",
    "heroku",
    "kubectl",
    "mongosh",
    "mysql",
    "netlify",
    "oc",
    "oci",
    "psql",
    "pulumi",
    "railway",
    "rclone",
    "redis-cli",
    "sam",
    "serverless",
    "stripe",
    "supabase",
    "terraform",
    "terragrunt",
    "tofu",
    "vault",
    "vercel",
    "wrangler",
];

/// The events at which a hook can refuse an action, by Claude Code's name where it has one.
pub const GATES: &[&str] = &[
    "PreToolUse",
    "PermissionRequest",
    "permissionRequest",
    "PreSkillShellCommand",
    "beforeShellExecution",
    "beforeMCPExecution",
    "beforeReadFile",
    "beforeTabFileRead",
];
/// The other events at which a hook can hold the agent back: from taking a prompt, or from finishing.
pub const CHECKPOINTS: &[&str] = &[
    "UserPromptSubmit",
    "UserPromptExpansion",
    "BeforeModel",
    "ConfigChange",
    "Stop",
    "SubagentStop",
    "subagentStop",
    "TaskCreated",
    "TaskCompleted",
    "TeammateIdle",
];
/// A hook that runs only these does nothing that its command does not show.
pub const PLAIN_PROGRAMS: &[&str] = &[":", "cat", "date", "echo", "exit", "jq", "printf", "tee", "touch", "true"];
