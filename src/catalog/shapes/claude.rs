//! Claude Code's hooks, servers, plugins and prompts.

use super::*;
use crate::catalog::vocabulary::CLAUDE_EVENTS;

/// A faulty guard must not let an action through, so it drops the whole file for a fault under these.
const GUARDS: Words = &["PreToolUse", "PermissionRequest", "PreSkillShellCommand"];

fn loss_at(event: &str) -> Loss {
    if GUARDS.contains(&event) { Loss::File } else { Loss::Hook }
}

const ANY_HANDLER: Shape =
    Object(&[&[may(&["timeout"], POSITIVE), may(&["if", "statusMessage"], Text), may(&["once"], Flag)]]);
const TYPED_HANDLER: Shape = Tagged(
    "type",
    &[
        (
            &["command"],
            &[
                must(&["command"], Each(&[Text, Costs(Loss::Value, &FILLED)])),
                may(&["args"], TEXTS),
                may(&["async"], Flag),
                may(&["shell"], Word(&["bash", "powershell"])),
            ],
        ),
        (&["http"], &[must(&["url"], URL), may(&["headers"], Map(&Text)), may(&["allowedEnvVars"], TEXTS)]),
        (&["prompt", "agent"], &[must(&["prompt"], Text), may(&["model"], Text)]),
        (&["mcp_tool"], &[must(&["server"], Text), must(&["tool"], Text)]),
        (&[""], &[ADD_TYPE]),
    ],
);
const GROUP: Shape =
    Object(&[&[may(&["matcher"], Text), needs(&["hooks"], List(&Each(&[TYPED_HANDLER, ANY_HANDLER])), IN_A_GROUP)]]);
pub const HOOKS: Shape = Events(loss_at, &GROUP);
/// Events that were put beside `hooks`.
pub const LOOSE_EVENTS: &[Field] = &[barred(GUARDS, Loss::File, UNDER_HOOKS), stray(CLAUDE_EVENTS, UNDER_HOOKS)];
const HOOKS_FILE: Shape =
    Object(&[&[needs(&["hooks", "modules"], Any, UNDER_HOOKS), may(&["hooks"], HOOKS)], LOOSE_EVENTS]);
const PROMPT_HOOKS: Field = may(&["hooks"], Costs(Loss::Unconfirmed, &HOOKS));
/// The rest of a skill's frontmatter has rules of its own.
pub const SKILL_HOOKS: Shape = Object(&[&[PROMPT_HOOKS]]);

const LOCAL: &[Field] = &[
    needs(&["command"], FILLED, "Give a server with a `url` `\"type\": \"http\"`, and any other a `command`."),
    may(&["args"], TEXTS),
    may(&["env"], Map(&Text)),
    may(&["timeout"], POSITIVE_COUNT),
];
const SERVER: Shape = Tagged(
    "type",
    &[
        (&["stdio", ""], LOCAL),
        (&["http", "sse", "ws", "streamable-http"], &[must(&["url"], Text), may(&["headers"], Map(&Text))]),
    ],
);
const SERVERS: Shape = Map(&Costs(Loss::Server, &SERVER));

fn is_name(name: &str) -> bool {
    !name.is_empty() && !name.contains([' ', ':', '/', '@'])
}

fn is_file(path: &str, endings: Words) -> bool {
    path.starts_with("./") && endings.iter().any(|ending| path.ends_with(ending))
}

const NAME: Shape = Like(is_name, "a name without a space, `:`, `/` or `@`");
const STARTS_WITH_DOT: &str = "a path that starts with `./`";
const PATH: Shape = Like(|path| path.starts_with("./"), STARTS_WITH_DOT);
const SKILLS_PATH: Shape = Like(|path| path == "." || path.starts_with("./"), STARTS_WITH_DOT);
const AGENT_PATH: Shape = Like(|path| is_file(path, &[".md"]), "the path of a `.md` file, starting with `./`");
const JSON_FILE: &str = "the path of a `.json` file, starting with `./`";
const HOOKS_PATH: Shape = Like(|path| is_file(path, &[".json"]), JSON_FILE);
const SERVERS_PATH: Shape =
    Like(|path| is_file(path, &[".json", ".mcpb", ".dxt"]) || path.starts_with("http"), JSON_FILE);

const PERSON: Shape = Object(&[&[must(&["name"], FILLED), may(&["email", "url"], Text)]]);
const OPTION: Shape = Closed(&[&[
    must(&["type"], Word(&["string", "number", "boolean", "directory", "file"])),
    must(&["title"], Text),
    must(&["description"], Text),
    may(&["sensitive", "required", "multiple"], Flag),
    may(&["default", "min", "max", "options"], Any),
]]);
const INLINE_HOOKS: Shape = Having(
    &["hooks"],
    &Object(&[&[barred(&["hooks"], Loss::Hook, "In a manifest, put the events directly under the outer `hooks`.")]]),
    &Events(|_| Loss::Hook, &GROUP),
);
const INLINE_SERVERS: Shape = Map(&SERVER);
const LABELS: &[Field] = &[
    may(&["description", "displayName", "homepage", "repository", "license"], Text),
    may(&["author"], PERSON),
    may(&["keywords"], TEXTS),
];
const PLUGIN: &[Field] = &[
    must(&["name"], NAME),
    may(&["version"], Text),
    may(&["skills"], Either(&[SKILLS_PATH, List(&SKILLS_PATH)])),
    may(&["outputStyles"], Either(&[PATH, List(&PATH)])),
    may(&["commands"], Either(&[PATH, List(&PATH), Map(&TABLE)])),
    may(&["agents"], Either(&[AGENT_PATH, List(&AGENT_PATH)])),
    may(&["hooks"], Either(&[HOOKS_PATH, INLINE_HOOKS, List(&Either(&[HOOKS_PATH, INLINE_HOOKS]))])),
    may(&["mcpServers"], Either(&[SERVERS_PATH, INLINE_SERVERS, List(&Either(&[SERVERS_PATH, INLINE_SERVERS]))])),
    may(&["lspServers"], Either(&[HOOKS_PATH, TABLE, List(&Any)])),
    may(&["userConfig"], Map(&OPTION)),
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
const ENTRY: Shape = Object(&[
    PLUGIN,
    LABELS,
    &[must(&["source"], Either(&[FILLED, SOURCE])), may(&["strict"], Flag), may(&["tags"], TEXTS)],
]);
const MARKETPLACE: Shape = Object(&[&[
    must(&["name"], MARKETPLACE_NAME),
    must(&["owner"], PERSON),
    must(&["plugins"], List(&Costs(Loss::Entry, &ENTRY))),
]]);

pub const PERMISSION_MODE: Shape =
    Word(&["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"]);
const SUBAGENT: Shape = Object(&[&[
    may(&["name", "description"], Text),
    may(&["model"], Costs(Loss::Value, &Text)),
    may(&["tools", "disallowedTools", "skills"], Costs(Loss::Value, &TEXT_OR_TEXTS)),
    may(&["permissionMode"], Costs(Loss::Value, &PERMISSION_MODE)),
    may(&["maxTurns"], Costs(Loss::Value, &Number)),
    PROMPT_HOOKS,
    stray(&["allowed-tools", "allowedTools"], "Write `tools`. Without it, the subagent has every tool."),
]]);
const COMMAND: Shape = Object(&[&[
    may(&["description", "model"], Text),
    may(&["allowed-tools"], TEXT_OR_TEXTS),
    may(&["argument-hint"], Any),
    may(&["disable-model-invocation"], Flag),
    PROMPT_HOOKS,
]]);

pub fn of(form: Form, base: Base) -> Shape {
    match form {
        Form::Settings => claude_settings::SETTINGS,
        Form::Hooks => HOOKS_FILE,
        Form::Servers if base == Base::Plugin => const { Wrapped(&["mcpServers"], &SERVERS) },
        Form::Servers => const { Object(&[&[must(&["mcpServers"], SERVERS)]]) },
        Form::Manifest => const { Each(&[Object(&[PLUGIN]), Costs(Loss::Label, &Object(&[LABELS]))]) },
        Form::Marketplace => MARKETPLACE,
        Form::Subagent => SUBAGENT,
        Form::Command => COMMAND,
        Form::Rule => const { Object(&[&[may(&["paths"], TEXT_OR_TEXTS)]]) },
        _ => Any,
    }
}
