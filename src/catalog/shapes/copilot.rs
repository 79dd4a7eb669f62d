//! Copilot's files. The costs are those in its command line, and its editors' files are known from the manual alone.

use super::*;
use crate::catalog::strictness::is_for_vs_code;
use crate::catalog::vocabulary::CLAUDE_EVENTS;

pub const SKILL: Shape = Object(&[&[
    may(&["allowed-tools"], TEXT_OR_TEXTS),
    may(&["argument-hint"], Either(&[Text, Null])),
    may(&["user-invocable", "disable-model-invocation"], Flag),
]]);

const HANDLER: Shape = Object(&[&[
    must(&["bash", "powershell", "command", "url", "prompt", "exec", "windows", "linux", "osx"], Any),
    may(&["type"], Word(&["command", "http", "prompt"])),
    may(&["bash", "powershell", "command", "url", "prompt", "cwd"], Text),
    may(&["timeoutSec"], POSITIVE),
    may(&["env"], Map(&Text)),
]]);
const MATCHER: Shape = Each(&[Costs(Loss::Value, &Text), Either(&[FILLED, Null])]);
/// It lists handlers directly, and takes Claude Code's groups too.
const GROUP: Shape = Object(&[&[may(&["matcher"], MATCHER), may(&["hooks"], List(&HANDLER))]]);
const HOOKS: Shape = Events(|_| Loss::Hook, &Having(&["hooks"], &GROUP, &HANDLER));
const HOOKS_FILE: Shape = Object(&[&[
    may(&["version"], Amount(|version| version == 1.0, "1")),
    needs(&["hooks"], HOOKS, UNDER_HOOKS),
    stray(CLAUDE_EVENTS, UNDER_HOOKS),
]]);

const SERVER_TYPE: Shape = Word(&["local", "stdio", "http", "sse", "streamable-http"]);
const SERVER: &[Field] = &[
    must(&["command", "url"], Text),
    may(&["url"], FILLED),
    may(&["type"], SERVER_TYPE),
    may(&["args", "tools"], TEXTS),
    may(&["env", "headers"], Map(&Text)),
    may(&["timeout"], POSITIVE_COUNT),
];
const SERVERS: Shape = Wrapped(&["mcpServers"], &Map(&Costs(Loss::Server, &Object(&[SERVER]))));

const SUBAGENT_SERVER: Shape =
    Having(&["command"], &Object(&[SERVER, &[must(&["args"], Any), must(&["tools"], Any)]]), &Object(&[SERVER]));
const SUBAGENT: Shape = Object(&[&[
    may(&["name", "description"], Text),
    may(&["tools", "model"], TEXT_OR_TEXTS),
    may(&["infer", "user-invocable", "disable-model-invocation"], Flag),
    may(&["skills"], TEXTS),
    may(&["mcp-servers"], Either(&[Map(&SUBAGENT_SERVER), Null])),
    may(&["mcpServers"], Any),
]]);

fn stays_inside(path: &str) -> bool {
    !path.starts_with('/') && !path.starts_with("../")
}

const INNER_PATH: Shape = Like(stays_inside, "a path inside the plugin");
const WITH_SLASHES: Shape = Costs(Loss::Value, &Like(|path| !path.contains('\\'), "the path with `/`"));
const SKILLS: Shape = Either(&[List(&INNER_PATH), TABLE, Null, INNER_PATH]);
const PLUGIN: Shape = Object(&[&[
    must(&["name"], Costs(Loss::Value, &Text)),
    may(&["version", "description"], Costs(Loss::Label, &Text)),
    may(&["keywords"], Costs(Loss::Label, &TEXTS)),
    may(&["skills"], Each(&[SKILLS, Either(&[WITH_SLASHES, Any])])),
    may(&["agents", "rules"], Costs(Loss::Unconfirmed, &TEXT_OR_TEXTS)),
]]);
const SOURCE: Shape = Tagged(
    "source",
    &[
        (&["github"], &[must(&["repo"], FILLED)]),
        (&["url", "git-subdir", "npm", "local"], &[]),
        (&[""], &[needs(&["source"], Text, "Say what kind it is, as in `\"source\": \"github\"`.")]),
    ],
);
const ENTRY: Shape = Object(&[&[
    must(&["name"], FILLED),
    must(&["source"], Either(&[Text, SOURCE])),
    may(&["description", "version"], Text),
]]);
const MARKETPLACE: Shape = Object(&[&[
    must(&["name"], MARKETPLACE_NAME),
    must(&["owner"], Object(&[&[must(&["name"], Text)]])),
    must(&["plugins"], List(&ENTRY)),
]]);

pub fn of(form: Form, base: Base, path: &str) -> Shape {
    match form {
        Form::Hooks => HOOKS_FILE,
        Form::Settings => const { Object(&[&[may(&["hooks"], HOOKS)]]) },
        Form::Rule => const { Object(&[&[may(&["applyTo"], TEXT_OR_TEXTS)]]) },
        Form::Command => const { Object(&[&[may(&["name", "description"], Text), may(&["tools"], TEXT_OR_TEXTS)]]) },
        Form::Subagent => SUBAGENT,
        Form::Servers if is_for_vs_code(path) => {
            const { Object(&[&[may(&["servers"], UNTYPED_SERVERS), stray(&["mcpServers"], "Write `servers`.")]]) }
        }
        Form::Servers if base == Base::Plugin => PLUGIN_SERVERS,
        Form::Servers => SERVERS,
        Form::Manifest => Each(&[Costs(Loss::Value, &TABLE), PLUGIN]),
        Form::Marketplace => MARKETPLACE,
        _ => Any,
    }
}
