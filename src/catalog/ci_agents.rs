//! The GitHub Actions that run a coding agent, and the events and expressions that say who can start one.

/// What an action lets its agent do when the workflow says nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approval {
    /// Only the tools that are listed.
    Listed,
    /// Every tool, unless its settings hold it to some.
    Everything,
}

/// How an action checks the person who started the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActorCheck {
    None,
    WriteAccess,
    /// Write access, or being named in this input, where `*` is everyone.
    WriteAccessOr(&'static str),
}

#[derive(Debug)]
pub struct Action {
    /// As `uses` has it, in lower case and without a revision.
    pub names: &'static [&'static str],
    pub agent: &'static str,
    pub check: ActorCheck,
    pub approval: Approval,
}

pub const ACTIONS: &[Action] = &[
    Action {
        names: &["anthropics/claude-code-action"],
        agent: "Claude Code",
        check: ActorCheck::WriteAccessOr("allowed_non_write_users"),
        approval: Approval::Listed,
    },
    Action {
        names: &["anthropics/claude-code-base-action", "anthropics/claude-code-action/base-action"],
        agent: "Claude Code",
        check: ActorCheck::None,
        approval: Approval::Listed,
    },
    Action {
        names: &["openai/codex-action"],
        agent: "Codex",
        check: ActorCheck::WriteAccessOr("allow-users"),
        approval: Approval::Listed,
    },
    Action {
        names: &["google-github-actions/run-gemini-cli", "google-gemini/gemini-cli-action"],
        agent: "Gemini CLI",
        check: ActorCheck::None,
        approval: Approval::Everything,
    },
    Action {
        names: &["qwenlm/qwen-code-action"],
        agent: "Qwen Code",
        check: ActorCheck::None,
        approval: Approval::Everything,
    },
    Action {
        names: &["anomalyco/opencode/github", "sst/opencode/github"],
        agent: "OpenCode",
        check: ActorCheck::WriteAccess,
        approval: Approval::Everything,
    },
    Action {
        names: &["factory-ai/droid-action"],
        agent: "Droid",
        check: ActorCheck::WriteAccessOr("allowed_non_write_users"),
        approval: Approval::Listed,
    },
];

/// A workflow that is written in Markdown. Its frontmatter stands for the action's inputs.
pub const AGENTIC_WORKFLOW: Action =
    Action { names: &[], agent: "the agent", check: ActorCheck::WriteAccessOr("roles"), approval: Approval::Listed };

#[rustfmt::skip]
pub const PROMPT_INPUTS: &[&str] = &[
    "prompt", "direct_prompt", "override_prompt", "custom_instructions", "system_prompt", "append_system_prompt",
    "instructions", "--system-prompt", "--append-system-prompt",
];
pub const PROMPT_FILE_INPUTS: &[&str] =
    &["prompt-file", "prompt_file", "--system-prompt-file", "--append-system-prompt-file"];
/// They hold options for the agent's own command line.
pub const ARGUMENT_INPUTS: &[&str] = &["claude_args", "codex-args", "droid_args"];
/// They hold JSON, or the path of a file of it.
pub const SETTINGS_INPUTS: &[&str] = &["settings", "settings_json", "mcp_config", "--settings", "--mcp-config"];
pub const ALLOWING_INPUTS: &[&str] = &["allowed_tools", "--allowedTools", "--allowed-tools", "--enabled-tools"];
pub const DENYING_INPUTS: &[&str] =
    &["disallowed_tools", "--disallowedTools", "--disallowed-tools", "--disabled-tools"];
/// They say who may start the agent, or how far it is confined.
#[rustfmt::skip]
pub const GRANTING_INPUTS: &[&str] = &[
    "allowed_non_write_users", "allowed_bots", "allow-users", "allow-bots", "allow-bot-users", "additional_permissions",
    "github_token", "trigger_phrase", "label_trigger", "assignee_trigger", "sandbox", "safety-strategy", "--sandbox",
    "--permission-mode", "--tools", "--add-dir", "--auto",
];
/// The same, in the frontmatter of a workflow in Markdown.
pub const GRANTING_FIELDS: &[&str] = &["roles", "bots", "network", "safe-outputs", "tools", "sandbox", "strict"];

/// What these keys of an agent's settings grant holds for one run, and is weighed with who can start that.
pub const GRANTING_KEYS: &[&str] = &["permissions", "tools", "coreTools", "general", "sandbox", "autoAccept"];

/// The keys at the top of a workflow or an action.
#[rustfmt::skip]
pub const WORKFLOW_KEYS: &[&str] = &[
    "name", "run-name", "on", "permissions", "env", "defaults", "concurrency", "jobs", "description", "author",
    "inputs", "outputs", "runs", "branding",
];

/// Whether an input or an option with this value lets the agent run any command, unconfined and with no prompt.
pub fn lifts_every_check(name: &str, value: &str) -> bool {
    let is_flag = matches!(
        name,
        "--dangerously-skip-permissions"
            | "--dangerously-bypass-approvals-and-sandbox"
            | "--yolo"
            | "--skip-permissions-unsafe"
    );
    is_flag
        || matches!(
            (name, value),
            ("--permission-mode", "bypassPermissions")
                | ("sandbox" | "--sandbox" | "-s", "danger-full-access")
                | ("safety-strategy", "unsafe")
        )
}

/// Anyone can cause these in a public repository, and the run gets its secrets. A fork's `pull_request` gets none.
#[rustfmt::skip]
pub const PUBLIC_EVENTS: &[&str] = &[
    "issues", "issue_comment", "pull_request_target", "pull_request_review", "pull_request_review_comment",
    "discussion", "discussion_comment", "fork", "watch", "command", "slash_command",
];
/// The kinds of those events that need no role in the repository.
#[rustfmt::skip]
pub const PUBLIC_ACTIVITIES: &[&str] = &[
    "opened", "edited", "reopened", "closed", "created", "deleted", "submitted", "synchronize", "ready_for_review",
    "converted_to_draft", "answered", "started",
];
/// The ends of the values by which a condition can tell who is asking, or that someone with a role agreed.
#[rustfmt::skip]
pub const IDENTITIES: &[&str] = &[
    "author_association", "actor", "actor_id", ".login", "user.id", "sender.id", "label.name", "labels.*.name",
    "head.repo.full_name", "head.repo.id", "repository.private",
];
/// The values of `author_association` that anyone can have.
pub const STRANGERS: &[&str] = &["'none'", "first_time"];
/// What a step holds if it looks up the role of whoever is asking, in lower case.
#[rustfmt::skip]
pub const ROLE_LOOKUPS: &[&str] = &[
    "collaboratorpermission", "/permission", "-permission", "author_association", "membership", "checkcollaborator",
    "/collaborators/", "/members/",
];
/// Write access to these changes nothing in the repository.
pub const HARMLESS_SCOPES: &[&str] = &["id-token", "copilot-requests"];
/// Write access to these is what it takes to comment and to label.
pub const TALKING_SCOPES: &[&str] = &["issues", "pull-requests", "discussions"];
