//! The fields that each client wants in its files. A key that is not listed may hold anything.

use super::agent_files::{Base, Form};
use super::vocabulary::{CLAUDE_EVENTS, GEMINI_EVENTS};
use crate::policy::config::ClientId::{self, *};
use crate::text::paths;

type Words = &'static [&'static str];

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Any,
    Text,
    Flag,
    Number,
    /// One of these words.
    Word(Words),
    /// Text with no space in it.
    Name,
    /// A path that starts with `./`, and has this ending.
    Path(&'static str),
    List(&'static Shape),
    /// Any keys, each with such a value.
    Map(&'static Shape),
    /// A map from hook events to lists of these.
    Events(&'static Shape),
    /// The fields come in groups, so that objects can share some.
    Object(&'static [&'static [Field]]),
    /// The first of these that is of the value's type.
    Either(&'static [Shape]),
    /// It may stand under one of these keys, or by itself.
    Wrapped(Words, &'static Shape),
    /// The word under this key chooses the fields. The empty word is for an object without that key.
    Tagged(&'static str, &'static [(Words, &'static [Field])]),
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// One or more.
    pub keys: Words,
    pub shape: Shape,
    pub presence: Presence,
    /// What to do if it is missing or stray.
    pub advice: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Optional,
    /// At least one of the keys.
    Required,
    /// It belongs elsewhere, and is ignored here.
    Stray,
}

use Shape::*;

const fn may(keys: Words, shape: Shape) -> Field {
    Field { keys, shape, presence: Presence::Optional, advice: "" }
}

const fn must(keys: Words, shape: Shape) -> Field {
    needs(keys, shape, "Add it.")
}

const fn needs(keys: Words, shape: Shape, advice: &'static str) -> Field {
    Field { keys, shape, presence: Presence::Required, advice }
}

const fn stray(keys: Words, advice: &'static str) -> Field {
    Field { keys, shape: Any, presence: Presence::Stray, advice }
}

const TEXTS: Shape = List(&Text);
const TEXT_OR_TEXTS: Shape = Either(&[Text, TEXTS]);
const SCALARS: Shape = Map(&Either(&[Text, Number, Flag]));
const TABLE: Shape = Map(&Any);
const UNDER_HOOKS: &str = "Put the events inside `\"hooks\": { … }`.";
const IN_A_GROUP: &str = "Put the handlers in a list: `{ \"hooks\": [ … ] }`.";

const HANDLER: Shape = Tagged(
    "type",
    &[
        (
            &["command"],
            &[must(&["command"], Text), may(&["args"], TEXTS), may(&["timeout"], Number), may(&["async"], Flag)],
        ),
        (
            &["http"],
            &[
                must(&["url"], Text),
                may(&["headers"], Map(&Text)),
                may(&["allowedEnvVars"], TEXTS),
                may(&["timeout"], Number),
            ],
        ),
        (&["prompt", "agent"], &[must(&["prompt"], Text), may(&["timeout"], Number)]),
        (&["mcp_tool"], &[must(&["server"], Text), must(&["tool"], Text)]),
        (&[""], &[needs(&["type"], Text, "Add `\"type\": \"command\"`, or whichever type it is.")]),
    ],
);
const HOOKS: Shape = Events(&Object(&[&[may(&["matcher"], Text), needs(&["hooks"], List(&HANDLER), IN_A_GROUP)]]));
const HOOKS_FILE: Shape = Object(&[&[needs(&["hooks", "modules"], Any, UNDER_HOOKS), may(&["hooks"], HOOKS)]]);

const GEMINI_HANDLER: Shape = Tagged(
    "type",
    &[(&["command"], &[must(&["command"], Text), may(&["timeout"], Number)]), (&[""], &[must(&["type"], Text)])],
);
const GEMINI_HOOKS: Shape =
    Events(&Object(&[&[may(&["matcher"], Text), needs(&["hooks"], List(&GEMINI_HANDLER), IN_A_GROUP)]]));

/// Cursor and Copilot list handlers directly, and take Claude Code's groups too.
const CURSOR_HOOKS: Shape = Events(&Object(&[&[
    must(&["command", "prompt", "hooks"], Any),
    may(&["command", "prompt"], Text),
    may(&["timeout"], Number),
]]));
const COPILOT_HOOKS: Shape = Events(&Object(&[&[
    must(&["bash", "powershell", "command", "url", "prompt", "hooks", "exec", "windows", "linux", "osx"], Any),
    may(&["bash", "powershell", "command", "url", "prompt", "cwd"], Text),
    may(&["timeoutSec"], Number),
    may(&["env"], TABLE),
]]));

const LOCAL: &[Field] = &[must(&["command"], Text), may(&["args"], TEXTS), may(&["env"], Map(&Text))];
const SERVERS: Shape = Map(&Tagged(
    "type",
    &[
        (&["stdio"], LOCAL),
        (&["http", "sse", "ws", "streamable-http"], &[must(&["url"], Text), may(&["headers"], Map(&Text))]),
        (
            &[""],
            &[
                needs(
                    &["command", "type"],
                    Text,
                    "Give a server with a `url` `\"type\": \"http\"`, and any other a `command`.",
                ),
                may(&["args"], TEXTS),
                may(&["env"], Map(&Text)),
            ],
        ),
    ],
));
/// For the clients that tell a server's type from its fields.
const UNTYPED_SERVERS: Shape = Map(&Object(&[&[
    must(&["command", "url", "httpUrl", "tcp"], Text),
    may(&["args"], List(&Any)),
    may(&["env", "headers"], TABLE),
]]));
const OPENCODE_SERVERS: Shape = Map(&Tagged(
    "type",
    &[
        (
            &["local"],
            &[
                must(&["command"], TEXTS),
                may(&["environment"], Map(&Text)),
                stray(&["args"], "Put the arguments in the `command` list."),
                stray(&["env"], "Write `environment`."),
            ],
        ),
        (&["remote"], &[must(&["url"], Text), may(&["headers"], Map(&Text))]),
        (
            &[""],
            &[needs(&["type", "enabled", "disabled"], Any, "Add `\"type\": \"local\"` or `\"type\": \"remote\"`.")],
        ),
    ],
));

const PERSON: Shape = Object(&[&[must(&["name"], Text), may(&["email", "url"], Text)]]);
const PATH: Shape = Path("");
const INLINE_HOOKS: Shape = Wrapped(&["hooks"], &HOOKS);
const PLUGIN: &[Field] = &[
    must(&["name"], Name),
    may(&["version", "description", "homepage", "repository", "license"], Text),
    may(&["author"], PERSON),
    may(&["keywords"], TEXTS),
    may(&["skills", "outputStyles"], Either(&[PATH, List(&PATH)])),
    may(&["commands"], Either(&[PATH, List(&PATH), Map(&TABLE)])),
    may(&["agents"], Either(&[Path(".md"), List(&Path(".md"))])),
    may(&["hooks"], Either(&[PATH, INLINE_HOOKS, List(&Either(&[PATH, INLINE_HOOKS]))])),
    may(&["mcpServers"], Either(&[Text, Wrapped(&["mcpServers"], &SERVERS), List(&Either(&[Text, SERVERS]))])),
    may(&["dependencies"], List(&Any)),
];
const SOURCE: Shape = Tagged(
    "source",
    &[
        (&["github"], &[must(&["repo"], Text), may(&["ref", "sha"], Text)]),
        (&["url", "archive"], &[must(&["url"], Text), may(&["ref", "sha"], Text)]),
        (&["git-subdir"], &[must(&["url"], Text), must(&["path"], Text), may(&["ref", "sha"], Text)]),
        (&["npm", "pip"], &[must(&["package"], Text)]),
        (&["command"], &[must(&["command"], Any)]),
        (&[""], &[needs(&["source"], Text, "Say what kind it is, as in `\"source\": \"github\"`.")]),
    ],
);
const MARKETPLACE: Shape = Object(&[&[
    must(&["name"], Name),
    must(&["owner"], PERSON),
    must(
        &["plugins"],
        List(&Object(&[
            PLUGIN,
            &[must(&["source"], Either(&[Text, SOURCE])), may(&["strict"], Flag), may(&["tags"], TEXTS)],
        ])),
    ),
]]);
const OTHER_PLUGIN: &[Field] = &[
    may(&["version", "description"], Text),
    may(&["keywords"], TEXTS),
    may(&["skills", "agents", "rules"], TEXT_OR_TEXTS),
];
const OTHER_MARKETPLACE: Shape = Object(&[&[
    must(&["name"], Text),
    must(&["plugins"], List(&Object(&[&[must(&["name"], Text), must(&["source"], Either(&[Text, TABLE]))]]))),
]]);

const PERMISSION_MODE: Shape =
    Word(&["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions", "delegate"]);
const CLAUDE_SETTINGS: Shape = Object(&[&[
    may(
        &["permissions"],
        Object(&[&[
            may(&["allow", "ask", "deny", "additionalDirectories"], TEXTS),
            may(&["defaultMode"], PERMISSION_MODE),
        ]]),
    ),
    may(&["hooks"], HOOKS),
    may(&["env"], SCALARS),
    may(&["model", "outputStyle", "apiKeyHelper"], Text),
    may(&["statusLine"], Object(&[&[must(&["type"], Word(&["command"])), must(&["command"], Text)]])),
    may(&["enabledPlugins"], Map(&Either(&[Flag, TEXTS, TABLE]))),
    may(&["extraKnownMarketplaces"], Map(&Object(&[&[must(&["source"], TABLE)]]))),
    may(&["enabledMcpjsonServers", "disabledMcpjsonServers"], TEXTS),
    may(&["enableAllProjectMcpServers", "disableAllHooks", "includeCoAuthoredBy", "alwaysThinkingEnabled"], Flag),
    may(&["cleanupPeriodDays"], Number),
    may(&["sandbox", "attribution"], TABLE),
    stray(&["mcpServers"], "Move the servers to `.mcp.json`."),
    stray(&["allow", "ask", "deny"], "Move it under `permissions`."),
    stray(&["allowedTools"], "Move the list to `permissions.allow`."),
    stray(CLAUDE_EVENTS, UNDER_HOOKS),
]]);
const CLAUDE_SUBAGENT: Shape = Object(&[&[
    may(&["name", "description", "model"], Text),
    may(&["tools", "disallowedTools", "skills"], TEXT_OR_TEXTS),
    may(&["permissionMode"], PERMISSION_MODE),
    may(&["maxTurns"], Number),
    may(&["hooks"], HOOKS),
    stray(&["allowed-tools", "allowedTools"], "Write `tools`. Without it, the subagent has every tool."),
]]);
const CLAUDE_COMMAND: Shape = Object(&[&[
    may(&["description", "model"], Text),
    may(&["allowed-tools"], TEXT_OR_TEXTS),
    may(&["argument-hint"], Any),
    may(&["disable-model-invocation"], Flag),
    may(&["hooks"], HOOKS),
]]);
/// The rest of a skill's frontmatter has rules of its own.
pub const SKILL: Shape = Object(&[&[may(&["hooks"], HOOKS)]]);

const CODEX_SETTINGS: Shape = Object(&[&[
    may(&["model", "name", "description", "developer_instructions"], Text),
    may(&["approval_policy"], Either(&[Word(&["untrusted", "on-failure", "on-request", "never"]), TABLE])),
    may(&["sandbox_mode"], Word(&["read-only", "workspace-write", "danger-full-access"])),
    may(
        &["mcp_servers"],
        Map(&Object(&[&[
            must(&["command", "url", "enabled"], Any),
            may(&["command", "url"], Text),
            may(&["args"], TEXTS),
            may(&["env"], Map(&Text)),
            may(&["enabled"], Flag),
        ]])),
    ),
    may(&["hooks"], HOOKS),
    may(&["project_doc_max_bytes"], Number),
]]);
const GEMINI_SETTINGS: Shape = Object(&[&[
    may(&["mcpServers"], UNTYPED_SERVERS),
    may(&["hooks"], GEMINI_HOOKS),
    may(&["tools"], Object(&[&[may(&["allowed", "core", "exclude"], TEXTS)]])),
    may(&["context"], Object(&[&[may(&["fileName"], TEXT_OR_TEXTS)]])),
    stray(GEMINI_EVENTS, UNDER_HOOKS),
]]);
const CURSOR_PERMISSIONS: Shape = Object(&[&[may(&["allow", "deny"], TEXTS)]]);
const OPENCODE_AGENT: Shape = Object(&[&[
    may(&["description"], Text),
    may(&["mode"], Word(&["primary", "subagent", "all"])),
    may(&["tools"], Map(&Flag)),
    may(&["temperature"], Number),
    may(&["permission"], Either(&[Word(&["allow", "ask", "deny"]), TABLE])),
]]);
const OPENCODE_SETTINGS: Shape = Object(&[&[
    may(&["mcp"], Wrapped(&["servers"], &OPENCODE_SERVERS)),
    may(&["instructions"], TEXTS),
    may(&["plugin"], List(&Any)),
    may(&["agent"], Map(&OPENCODE_AGENT)),
    may(&["command"], Map(&Object(&[&[must(&["template"], Text)]]))),
    may(&["permission"], Either(&[Word(&["allow", "ask", "deny"]), TABLE])),
    may(&["permissions"], Any),
    stray(&["mcpServers"], "Move the servers under `mcp`."),
]]);

/// What `client` wants of a whole data file, or of a prompt's frontmatter.
pub fn of(client: ClientId, form: Form, base: Base, path: &str) -> Shape {
    let is_in_plugin = base == Base::Plugin;
    match (client, form) {
        (ClaudeCode, Form::Settings) => CLAUDE_SETTINGS,
        (ClaudeCode | Codex, Form::Hooks) => HOOKS_FILE,
        (ClaudeCode, Form::Servers) if is_in_plugin => const { Wrapped(&["mcpServers"], &SERVERS) },
        (ClaudeCode, Form::Servers) => const { Object(&[&[must(&["mcpServers"], SERVERS)]]) },
        (ClaudeCode, Form::Manifest) => const { Object(&[PLUGIN]) },
        (ClaudeCode, Form::Marketplace) => MARKETPLACE,
        (ClaudeCode, Form::Subagent) => CLAUDE_SUBAGENT,
        (ClaudeCode, Form::Command) => CLAUDE_COMMAND,
        (ClaudeCode, Form::Rule) => const { Object(&[&[may(&["paths"], TEXT_OR_TEXTS)]]) },

        (Codex, Form::Settings | Form::Subagent) => CODEX_SETTINGS,

        (Gemini, Form::Settings) => GEMINI_SETTINGS,
        (Gemini, Form::Hooks) => const { Object(&[&[needs(&["hooks"], GEMINI_HOOKS, UNDER_HOOKS)]]) },
        (Gemini, Form::Command) => const { Object(&[&[must(&["prompt"], Text), may(&["description"], Text)]]) },
        (Gemini, Form::Subagent) => {
            const { Object(&[&[may(&["name"], Name), may(&["description"], Text), may(&["tools"], TEXTS)]]) }
        }
        (Gemini, Form::Manifest) => {
            const {
                Object(&[&[
                    must(&["name"], Name),
                    must(&["version"], Text),
                    may(&["mcpServers"], UNTYPED_SERVERS),
                    may(&["contextFileName"], TEXT_OR_TEXTS),
                ]])
            }
        }

        (Cursor, Form::Hooks) => {
            const { Object(&[&[may(&["version"], Number), needs(&["hooks"], CURSOR_HOOKS, UNDER_HOOKS)]]) }
        }
        (Cursor, Form::Rule) => const { Object(&[&[may(&["alwaysApply"], Flag), may(&["globs"], TEXT_OR_TEXTS)]]) },
        (Cursor, Form::Settings) => {
            const {
                Object(&[&[
                    may(&["terminalAllowlist", "mcpAllowlist"], TEXTS),
                    may(&["permissions"], CURSOR_PERMISSIONS),
                ]])
            }
        }
        (Cursor, Form::Servers) if !is_in_plugin => const { Object(&[&[must(&["mcpServers"], UNTYPED_SERVERS)]]) },

        (Copilot, Form::Hooks) => {
            const { Object(&[&[may(&["version"], Number), needs(&["hooks"], COPILOT_HOOKS, UNDER_HOOKS)]]) }
        }
        (Copilot, Form::Settings) => const { Object(&[&[may(&["hooks"], COPILOT_HOOKS)]]) },
        (Copilot, Form::Rule) => const { Object(&[&[may(&["applyTo"], TEXT_OR_TEXTS)]]) },
        (Copilot, Form::Command | Form::Subagent) => {
            const {
                Object(&[&[
                    may(&["name", "description"], Text),
                    may(&["tools"], TEXT_OR_TEXTS),
                    may(&["mcp-servers"], UNTYPED_SERVERS),
                    may(&["mcpServers"], Any),
                ]])
            }
        }
        (Copilot, Form::Servers) if paths::name(paths::parent(path)) == ".vscode" => {
            const { Object(&[&[may(&["servers"], UNTYPED_SERVERS), stray(&["mcpServers"], "Write `servers`.")]]) }
        }

        (Codex | Cursor | Copilot, Form::Servers) => {
            const { Wrapped(&["mcpServers", "mcp_servers", "servers"], &UNTYPED_SERVERS) }
        }
        (Codex | Cursor | Copilot, Form::Manifest) => const { Object(&[&[must(&["name"], Text)], OTHER_PLUGIN]) },
        (Codex | Cursor | Copilot, Form::Marketplace) => OTHER_MARKETPLACE,

        (Opencode, Form::Settings) => OPENCODE_SETTINGS,
        (Opencode, Form::Subagent) => OPENCODE_AGENT,
        (Opencode, Form::Command) => {
            const { Object(&[&[may(&["description", "agent"], Text), may(&["subtask"], Flag)]]) }
        }
        _ => Any,
    }
}

/// Whether the client is known to refuse a file or an entry of the wrong shape. Of the others, only the docs say so.
pub fn is_enforced(client: ClientId, form: Form) -> bool {
    match client {
        ClaudeCode | Opencode => true,
        Codex => matches!(form, Form::Settings | Form::Subagent | Form::Hooks),
        Gemini => matches!(form, Form::Command | Form::Manifest),
        _ => false,
    }
}
