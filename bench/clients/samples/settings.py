"""Settings, hooks and lists of servers. Each file also has a sound entry, which shows how much a fault costs."""

import json
from collections.abc import Iterator
from pathlib import Path

from ..case import Case
from ..sandbox import MOCK
from .faults import NAME, Document, Word, choices, data_cases, documents, nested, syntaxes
from .prompts import OPENCODE_AGENT

COMMAND: Document = {"type": Word("command"), "command": "true"}
LOCAL: Document = {"command": "true", "args": ["x"], "env": {"KEY": "text"}}
REMOTE: Document = {"type": Word("http"), "url": f"{MOCK}/mcp", "headers": {"Key": "text"}}
CLAUDE_EVENTS = [
    *("PermissionRequest", "PermissionDenied", "UserPromptSubmit", "UserPromptExpansion", "PostToolUseFailure"),
    *("SessionStart", "SessionEnd", "SubagentStart", "SubagentStop", "PreCompact", "Notification", "ConfigChange"),
    *("TaskCreated", "TaskCompleted", "PreModelSwitch", "PreSkillShellCommand", "Elicitation", "WorktreeCreate"),
]


def hooks(event: str, other: str) -> Document:
    return {"hooks": {event: [{"hooks": [COMMAND]}], other: [{"hooks": [{**COMMAND, "command": ":"}]}]}}


def hook_faults(base: Document, event: str, handlers: dict[str, Document]) -> Iterator[tuple[str, Document]]:
    for label, document in nested(["hooks", event, 0], base, {event: {"matcher": ".*", "hooks": [COMMAND]}}):
        yield label, document
    for label, document in nested(["hooks", event, 0, "hooks", 0], base, handlers):
        yield f"{label} in {event}", document
    groups = base["hooks"][event]
    yield f"{event} is an object", {**base, "hooks": base["hooks"] | {event: groups[0]}}
    yield f"{event} lists a handler", {**base, "hooks": base["hooks"] | {event: [COMMAND]}}
    yield f"{event} stands at the top", {**base, "hooks": {}} | base["hooks"]
    yield f"an unknown event beside {event}", {**base, "hooks": base["hooks"] | {"Dawn": groups}}
    yield f"a remark beside {event}", {**base, "hooks": base["hooks"] | {"_note": "text"}}
    yield f"a list for hooks, with {event}", {**base, "hooks": groups}


def server_faults(key: str, servers: dict[str, Document], sound: Document) -> Iterator[tuple[str, Document]]:
    yield from nested([key, "docs"], {key: {"sound": sound}}, servers)
    yield f"{key} is a list", {key: [sound]}
    yield "a server's name has a space", {key: {"sound": sound, "my docs": sound}}


def claude_settings() -> Iterator[Case]:
    path, base = ".claude/settings.json", {"outputStyle": "default", "spinnerTipsEnabled": True}
    yield from syntaxes("settings", path, base)
    common = {
        "model": "sonnet",
        "cleanupPeriodDays": 5,
        "includeCoAuthoredBy": True,
        "enabledMcpjsonServers": ["docs"],
        "env": {"KEY": "text"},
        "attribution": {"commit": "text"},
        "statusLine": COMMAND | {"padding": 1},
        "enabledPlugins": {"a@b": False},
        "extraKnownMarketplaces": {"b": {"source": {"source": Word("directory"), "path": "./b"}}},
        "sandbox": {"enabled": False},
        "permissions": {"defaultMode": Word("plan"), "additionalDirectories": ["docs"]},
    }
    yield from data_cases("settings", path, documents(base, common))
    keys = json.loads(Path(__file__).with_name("claude_settings.json").read_text())
    rare: Document = {
        "skillListingMaxDescChars": 500,
        "bashOutputMaxChars": 5000,
        "feedbackSurveyRate": 0.5,
        "fileSuggestion": COMMAND,
        "subagentStatusLine": COMMAND,
        "spinnerVerbs": {"mode": Word("append"), "verbs": ["Reading"]},
        "skillOverrides": {"notes": Word("off")},
        "modelOverrides": {"a": "b"},
        "worktree": {"symlinkDirectories": ["a"], "sparsePaths": ["a"], "baseRef": Word("head")},
        "attribution": {"pr": "text", "sessionUrl": False},
        "permissions": {"disableBypassPermissionsMode": Word("disable"), "disableAutoMode": Word("disable")},
        "sandbox": {
            "failIfUnavailable": False,
            "autoAllowBashIfSandboxed": False,
            "allowUnsandboxedCommands": False,
            "excludedCommands": ["git"],
            "network": {"allowedDomains": ["localhost"], "allowUnixSockets": [], "allowLocalBinding": False},
            "filesystem": {"allowWrite": [], "denyWrite": [], "denyRead": [], "allowRead": []},
        },
    }
    yield from data_cases("settings", path, documents(base, rare, most=1))
    # These are only ever given wrongly, since many change how the client starts.
    wrong = {"switches": "true", "texts": 7, "lists": "text", "words": "careful"}
    plain = [(key, value) for group, value in wrong.items() for key in keys[group] if key not in common]
    yield from data_cases("settings", path, ((f"{key} is {json.dumps(it)}", base | {key: it}) for key, it in plain))
    valid: list[Document] = [{"attribution": False}, {"attribution": True}, {"env": {"KEY": 7, "OTHER": True}}]
    valid += [{"permissions": {"defaultMode": mode}} for mode in ("manual", "auto", "dontAsk", "acceptEdits")]
    odd: list[Document] = [{"permissions": {"defaultMode": "delegate"}}, {"effortLevel": "max"}, {"$schema": "x"}]
    odd += [{"hooks": {"PermissionRequest": [COMMAND]}}, {"enabledPlugins": {"_note": "text"}}]
    odd += [{"enabledPlugins": {"a@b": {}}}, {"hooks": "text"}, {"hooks": None}, {"hooks": []}]
    yield from data_cases("settings", path, ((f"valid, with {json.dumps(it)}", base | it) for it in valid))
    yield from data_cases("settings", path, ((json.dumps(it), base | it) for it in odd))
    for key in ("allow", "deny"):
        rules = ["Read(docs", "Read(docs) x", "read", "Bash()", "Bash(git:* x)", "mcp__a__b(c)", "", 7]
        rules += ["WebFetch(https://example.com)", "WebFetch(example.com)", "WebSearch(a*)", "Read(docs:*)", "*"]
        lists = [[it] for it in rules] + ["Read", None]
        faults = ((f"{key} is {json.dumps(it)}", base | {"permissions": {key: it}}) for it in lists)
        yield from data_cases("settings", path, faults, entries=1)
    events: dict[str, dict[str, Document]] = {"PostToolUse": {"command": COMMAND | {"timeout": 5}}, "PreToolUse": {}}
    for event, handlers in events.items():
        yield from data_cases("settings", path, hook_faults(base | hooks(event, "Stop"), event, handlers), entries=2)


def claude() -> Iterator[Case]:
    yield from claude_settings()
    path, base = "hooks/hooks.json", hooks("PostToolUse", "Stop")
    beside = {".claude-plugin/plugin.json": json.dumps({"name": NAME})}
    handlers: dict[str, Document] = {
        "command": COMMAND | {"timeout": 5, "async": True, "shell": Word("bash"), "if": "Read", "once": False},
        "http": REMOTE | {"allowedEnvVars": ["KEY"], "statusMessage": "text"},
        "prompt": {"type": Word("prompt"), "prompt": "Check it.", "model": "haiku"},
        "mcp_tool": {"type": Word("mcp_tool"), "server": "docs", "tool": "search"},
    }
    yield from data_cases("hooks", path, hook_faults(base, "PostToolUse", handlers), beside, 2)
    yield from data_cases("hooks", path, hook_faults(hooks("PreToolUse", "Stop"), "PreToolUse", {}), beside, 2)
    for event in CLAUDE_EVENTS:
        faulty = {"hooks": {"Stop": base["hooks"]["Stop"], event: [{"hooks": [{"type": "command"}]}]}}
        yield from data_cases("hooks", path, iter([(f"no command in {event}", faulty)]), beside, 2)
    yield from syntaxes("hooks", path, base, beside, 2)
    servers = {"stdio": LOCAL | {"timeout": 5000}, "http": REMOTE}
    yield from data_cases("servers", ".mcp.json", server_faults("mcpServers", servers, LOCAL), entries=2)
    yield from syntaxes("servers", ".mcp.json", {"mcpServers": {"sound": LOCAL}}, entries=1)
    # A plugin's list needs no `mcpServers` around it. Of equal servers in several plugins, it would start only one.
    own = LOCAL | {"args": [NAME]}
    yield from data_cases("plugin-servers", ".mcp.json", documents({}, {"docs": own}, most=1), beside, 1)
    yield from syntaxes("plugin-servers", ".mcp.json", {"mcpServers": {"sound": own}}, beside, 1)


def codex() -> Iterator[Case]:
    path = ".codex/config.toml"
    common = {
        "model": "gpt-5",
        "approval_policy": Word("on-request"),
        "sandbox_mode": Word("read-only"),
        "web_search": Word("cached"),
        "model_reasoning_effort": Word("high"),
        "model_reasoning_summary": Word("auto"),
        "model_verbosity": Word("low"),
        "personality": Word("pragmatic"),
        "file_opener": Word("none"),
        "developer_instructions": "Be brief.",
        "model_context_window": 100000,
        "project_doc_max_bytes": 65536,
        "project_doc_fallback_filenames": ["TEAM.md"],
        "hide_agent_reasoning": True,
        "features": {"multi_agent": True},
        "sandbox_workspace_write": {"network_access": False, "writable_roots": ["/tmp"]},
        "shell_environment_policy": {"inherit": Word("core"), "set": {"KEY": "text"}, "exclude": ["KEY"]},
        "history": {"persistence": Word("none")},
        "agents": {"max_threads": 5, "max_depth": 2},
        "tools": {},
    }
    yield from data_cases("settings", path, documents({}, common))
    words = {
        "web_search": ["disabled", "indexed", "live"],
        "model_reasoning_summary": ["concise", "detailed", "none"],
        "model_verbosity": ["medium", "high"],
        "personality": ["none", "friendly"],
        "file_opener": ["vscode", "vscode-insiders", "windsurf", "cursor"],
        "sandbox_mode": ["workspace-write"],
        "approval_policy": ["never"],
    }
    yield from data_cases("settings", path, choices({}, words))
    odd: list[Document] = [{"approval_policy": "untrusted"}, {"approval_policy": "on-failure"}]
    yield from data_cases("settings", path, ((json.dumps(it), it) for it in odd))
    yield from syntaxes("settings", path, {"model": "gpt-5"})
    servers: dict[str, Document] = {
        "stdio": LOCAL | {"enabled": True, "cwd": ".", "startup_timeout_sec": 5, "enabled_tools": ["x"]},
        "http": {"url": f"{MOCK}/mcp", "bearer_token_env_var": "KEY", "http_headers": {"Key": "text"}},
    }
    yield from data_cases("settings", path, server_faults("mcp_servers", servers, LOCAL), entries=2)
    mixed: list[Document] = [servers["http"] | {key: value} for key, value in (LOCAL | {"cwd": "."}).items()]
    mixed += [LOCAL | {key: value} for key, value in servers["http"].items() if key != "url"]
    mixed += [{"enabled": False}, {"url": f"{MOCK}/mcp", "bearer_token": "text"}]
    faults = ((f"a server with {', '.join(it)}", {"mcp_servers": {"docs": it}}) for it in mixed)
    yield from data_cases("settings", path, faults, entries=1)
    path, base = ".codex/hooks.json", hooks("PostToolUse", "Stop")
    handlers = {"command": COMMAND | {"timeout": 5, "async": False, "statusMessage": "text"}}
    yield from data_cases("hooks", path, hook_faults(base, "PostToolUse", handlers), entries=2)
    yield from syntaxes("hooks", path, base, entries=2)
    prompt = {"hooks": base["hooks"] | {"Stop": [{"hooks": [{"type": "prompt", "prompt": "Check it."}]}]}}
    others = [("a prompt for a handler", prompt), ("valid, with a description", base | {"description": "text"})]
    others += [(f"the key {key}", base | {key: "text"}) for key in ("$schema", "_comment", "version")]
    yield from data_cases("hooks", path, iter(others), entries=2)


def gemini() -> Iterator[Case]:
    path = ".gemini/settings.json"
    common = {
        "tools": {"allowed": ["read_file"], "core": ["read_file"], "exclude": ["glob"]},
        "context": {"fileName": "GEMINI.md"},
        "general": {"defaultApprovalMode": Word("default")},
        "mcpServers": {"docs": LOCAL},
    }
    yield from data_cases("settings", path, documents({}, common, most=1))
    yield from syntaxes("settings", path, {"context": {"fileName": "GEMINI.md"}})
    yield from data_cases("settings", path, hook_faults(hooks("AfterTool", "BeforeTool"), "AfterTool", {}), entries=2)


def copilot() -> Iterator[Case]:
    path = ".github/hooks/checks.json"
    handler = {"type": Word("command"), "bash": "true"}
    base = {"version": 1, "hooks": {"postToolUse": [handler], "sessionEnd": [handler]}}
    handlers = {"command": handler | {"cwd": ".", "timeoutSec": 5, "env": {"KEY": "text"}}}
    yield from data_cases("hooks", path, nested(["hooks", "postToolUse", 0], base, handlers), entries=2)
    yield from data_cases("hooks", path, documents(base, {"version": 1}), entries=2)
    yield from data_cases("hooks", path, hook_faults(hooks("PostToolUse", "Stop"), "PostToolUse", {}), entries=2)
    yield from syntaxes("hooks", path, base, entries=2)
    path, servers = ".github/mcp.json", {"stdio": LOCAL | {"tools": ["*"], "timeout": 5000}, "http": REMOTE}
    yield from data_cases("servers", path, server_faults("mcpServers", servers, LOCAL), entries=2)
    yield from syntaxes("servers", path, {"mcpServers": {"sound": LOCAL}}, entries=1)
    types = [*choices(LOCAL, {"type": ["local", "stdio"]}), *choices(REMOTE, {"type": ["sse", "streamable-http"]})]
    yield from data_cases("servers", path, ((label, {"mcpServers": {"a": it}}) for label, it in types), entries=1)
    others = [("servers at the top", {"docs": LOCAL}), ("servers under servers", {"servers": {"docs": LOCAL}})]
    yield from data_cases("servers", path, iter(others), entries=1)


def opencode() -> Iterator[Case]:
    path = "opencode.json"
    common = {
        "model": "a/b",
        "small_model": "a/b",
        "default_agent": "build",
        "username": "text",
        "share": Word("disabled"),
        "logLevel": Word("INFO"),
        "autoupdate": False,
        "snapshot": False,
        "instructions": ["TEAM.md"],
        "disabled_providers": ["a"],
        "plugin": [],
        "provider": {},
        "formatter": False,
        "lsp": False,
        "tools": {"write": False},
        "skills": {"paths": ["docs"]},
        "watcher": {"ignore": ["dist"]},
        "compaction": {"auto": True},
        "permission": OPENCODE_AGENT["permission"],
        "command": {"sum": {"template": "Sum it up.", "subtask": True}},
        "agent": {"reader": {"mode": Word("subagent"), "prompt": "Read."}},
    }
    yield from data_cases("settings", path, documents({}, common))
    yield from syntaxes("settings", path, {"share": "disabled"})
    local = {"type": Word("local"), "command": ["true"]}
    servers: dict[str, Document] = {
        "local": local | {"environment": {"KEY": "text"}, "timeout": 5000},
        "enabled": local | {"enabled": False},
        "remote": REMOTE | {"type": Word("remote")},
    }
    yield from data_cases("settings", path, server_faults("mcp", servers, local), entries=2)
    others = [
        ("a server of type stdio", {"mcp": {"docs": {"type": "stdio", **LOCAL}}}),
        ("a server of type stdio that is enabled", {"mcp": {"docs": {"type": "stdio", "enabled": True, **LOCAL}}}),
        ("servers under mcpServers", {"mcpServers": {"docs": LOCAL}}),
    ]
    yield from data_cases("settings", path, iter(others), entries=1)
