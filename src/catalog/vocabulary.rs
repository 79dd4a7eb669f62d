//! The hook events and tools that each client has.

use crate::policy::config::ClientId::{self, *};

#[rustfmt::skip]
pub const CLAUDE_EVENTS: &[&str] = &[
    "PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch", "Notification", "UserPromptSubmit",
    "UserPromptExpansion", "SessionStart", "SessionEnd", "Stop", "StopFailure", "Interrupt", "SubagentStart",
    "SubagentStop", "PreCompact", "PostCompact", "PreModelSwitch", "PostModelSwitch", "PermissionRequest",
    "PermissionDenied", "Setup", "TeammateIdle", "TaskCreated", "TaskCompleted", "Elicitation", "ElicitationResult",
    "ConfigChange", "WorktreeCreate", "WorktreeRemove", "InstructionsLoaded", "CwdChanged", "FileChanged",
    "DirectoryAdded", "MessageDisplay", "PreSkillShellCommand",
];
#[rustfmt::skip]
pub const GEMINI_EVENTS: &[&str] = &[
    "BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "BeforeModel", "AfterModel", "BeforeToolSelection",
    "SessionStart", "SessionEnd", "PreCompress", "Notification",
];

/// The events whose `matcher` names tools.
#[rustfmt::skip]
pub const TOOL_EVENTS: &[&str] = &[
    "PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied", "BeforeTool",
    "AfterTool",
];

/// Keys that stand among the events, and are none.
pub const BESIDE_EVENTS: &[&str] =
    &["enabled", "disabled", "notifications", "state", "description", "version", "managed_dir"];

/// What different clients call one event or tool.
pub const COUNTERPARTS: &[&[&str]] = &[
    &["PreToolUse", "preToolUse", "BeforeTool"],
    &["PostToolUse", "postToolUse", "AfterTool"],
    &["UserPromptSubmit", "userPromptSubmitted", "beforeSubmitPrompt", "BeforeAgent"],
    &["Stop", "stop", "agentStop", "AfterAgent"],
    &["PreCompact", "preCompact", "PreCompress"],
    &["Bash", "run_shell_command", "Shell"],
    &["Read", "read_file"],
    &["Write", "write_file"],
    &["Edit", "replace"],
    &["Grep", "grep_search"],
    &["WebSearch", "google_web_search"],
];

#[rustfmt::skip]
const CODEX_EVENTS: &[&str] = &[
    "PreToolUse", "PermissionRequest", "PostToolUse", "PreCompact", "PostCompact", "SessionStart", "SessionEnd",
    "UserPromptSubmit", "SubagentStart", "SubagentStop", "Stop", "Interrupt", "PreModelRequest", "PostModelRequest",
];
#[rustfmt::skip]
const COPILOT_EVENTS: &[&str] = &[
    "sessionStart", "sessionEnd", "userPromptSubmitted", "preToolUse", "postToolUse", "postToolUseFailure",
    "permissionRequest", "agentStop", "subagentStart", "subagentStop", "preCompact", "errorOccurred", "notification",
    "UserPromptSubmitted", "AgentStop", "ErrorOccurred",
];
#[rustfmt::skip]
const CURSOR_EVENTS: &[&str] = &[
    "workspaceOpen", "sessionStart", "sessionEnd", "preToolUse", "postToolUse", "postToolUseFailure", "subagentStart",
    "subagentStop", "beforeShellExecution", "afterShellExecution", "beforeMCPExecution", "afterMCPExecution",
    "beforeReadFile", "afterFileEdit", "beforeSubmitPrompt", "preCompact", "stop", "afterAgentResponse",
    "afterAgentThought", "beforeTabFileRead", "afterTabFileEdit",
];

#[rustfmt::skip]
const CLAUDE_TOOLS: &[&str] = &[
    "Agent", "Artifact", "AskUserQuestion", "Bash", "BashOutput", "CronCreate", "CronDelete", "CronList", "Edit",
    "EndConversation", "EnterPlanMode", "EnterWorktree", "ExitPlanMode", "ExitWorktree", "Glob", "Grep", "KillBash",
    "KillShell", "LS", "LSP", "ListAgents", "ListMcpResourcesTool", "MCPSearch", "Monitor", "MultiEdit", "NotebookEdit",
    "NotebookRead", "PowerShell", "PushNotification", "Read", "ReadMcpResourceTool", "RemoteTrigger", "ScheduleWakeup",
    "SendMessage", "SendUserFile", "Skill", "SlashCommand", "Task", "TaskCreate", "TaskGet", "TaskList", "TaskOutput",
    "TaskStop", "TaskUpdate", "TeamCreate", "TeamDelete", "TodoRead", "TodoWrite", "ToolSearch", "WebFetch",
    "WebSearch", "Workflow", "Write",
];
#[rustfmt::skip]
const CODEX_TOOLS: &[&str] = &[
    "Agent", "Bash", "Edit", "Write", "apply_patch", "exec_command", "shell", "spawn_agent", "update_plan",
    "view_image", "web_search",
];
#[rustfmt::skip]
const GEMINI_TOOLS: &[&str] = &[
    "activate_skill", "ask_user", "enter_plan_mode", "exit_plan_mode", "get_internal_docs", "glob", "google_web_search",
    "grep_search", "list_directory", "read_file", "read_many_files", "replace", "run_shell_command", "save_memory",
    "search_file_content", "web_fetch", "write_file", "write_todos",
];
#[rustfmt::skip]
const COPILOT_TOOLS: &[&str] = &[
    "agent", "ask_user", "bash", "create", "edit", "execute", "glob", "grep", "powershell", "read", "search", "shell",
    "task", "todo", "todos", "view", "web", "web_fetch", "write",
];
const CURSOR_TOOLS: &[&str] = &["Delete", "Grep", "Read", "Shell", "Task", "WebFetch", "Write"];
#[rustfmt::skip]
const OPENCODE_TOOLS: &[&str] = &[
    "apply_patch", "bash", "codesearch", "doom_loop", "edit", "external_directory", "glob", "grep", "list", "lsp",
    "patch", "question", "read", "skill", "task", "todoread", "todowrite", "webfetch", "websearch", "write",
];

pub fn events(client: ClientId) -> impl Iterator<Item = &'static str> {
    let lists: &[&[&str]] = match client {
        ClaudeCode => &[CLAUDE_EVENTS],
        Codex => &[CODEX_EVENTS],
        Gemini => &[GEMINI_EVENTS],
        Copilot => &[COPILOT_EVENTS, CLAUDE_EVENTS],
        Cursor => &[CURSOR_EVENTS, CLAUDE_EVENTS],
        _ => &[],
    };
    lists.iter().copied().flatten().copied()
}

/// With those that it once had, since naming one does no harm.
pub fn tools(client: ClientId) -> &'static [&'static str] {
    match client {
        ClaudeCode => CLAUDE_TOOLS,
        Codex => CODEX_TOOLS,
        Gemini => GEMINI_TOOLS,
        Copilot => COPILOT_TOOLS,
        Cursor => CURSOR_TOOLS,
        Opencode => OPENCODE_TOOLS,
        _ => &[],
    }
}

/// Whether the client's tools are few and documented. The others take theirs from an editor or its extensions.
pub fn has_fixed_tools(client: ClientId) -> bool {
    matches!(client, ClaudeCode | Gemini)
}
