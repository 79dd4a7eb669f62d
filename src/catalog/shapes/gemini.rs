//! Gemini CLI's files. It warns of most faults in its settings and goes on, but is strict with subagents.

use super::*;
use crate::catalog::strictness::REMOTE_AGENT_KEYS;
use crate::catalog::vocabulary::{self, GEMINI_EVENTS};

const HANDLER: Shape = Tagged(
    "type",
    &[
        (
            &["command"],
            &[
                must(&["command"], Each(&[Costs(Loss::Value, &Text), FILLED])),
                may(&["timeout"], Costs(Loss::Value, &Number)),
            ],
        ),
        (&[""], &[ADD_TYPE]),
    ],
);
const GROUP: Shape = Costs(
    Loss::Hook,
    &Object(&[&[may(&["matcher"], Costs(Loss::Value, &Text)), needs(&["hooks"], List(&HANDLER), IN_A_GROUP)]]),
);
const HOOKS: Shape = Events(|_| Loss::Value, &GROUP);

/// It crashes on an item that is not text.
const TOOL_LIST: Shape = List(&Costs(Loss::Start, &Text));
const TOOLS: Shape = Object(&[&[may(&["allowed", "exclude"], TOOL_LIST), may(&["core"], Costs(Loss::Start, &TEXTS))]]);
const APPROVAL: Shape = Costs(Loss::Start, &Word(&["default", "auto_edit", "plan", "yolo"]));
const SETTINGS: Shape = Object(&[&[
    may(&["mcpServers"], UNTYPED_SERVERS),
    may(&["hooks"], HOOKS),
    may(&["tools"], TOOLS),
    may(&["context"], Object(&[&[may(&["fileName"], Costs(Loss::Start, &TEXT_OR_TEXTS))]])),
    may(&["general"], Object(&[&[may(&["defaultApprovalMode"], APPROVAL)]])),
    stray(GEMINI_EVENTS, UNDER_HOOKS),
]]);

/// Tools that a subagent may list, and that the main agent's settings and hooks seldom name.
const INNER_TOOLS: Words = &[
    "complete_task",
    "invoke_agent",
    "list_mcp_resources",
    "read_mcp_resource",
    "tracker_add_dependency",
    "tracker_create_task",
    "tracker_get_task",
    "tracker_list_tasks",
    "tracker_update_task",
    "tracker_visualize",
    "update_topic",
];
const RETIRED_TOOLS: Words = &["save_memory"];

fn is_tool(name: &str) -> bool {
    match name.strip_prefix("mcp_") {
        Some(rest) => {
            rest == "*" || rest.split_once('_').is_some_and(|(server, tool)| !server.is_empty() && !tool.is_empty())
        }
        None if RETIRED_TOOLS.contains(&name) => false,
        None => {
            let is_built_in = vocabulary::tools(Gemini).contains(&name) || INNER_TOOLS.contains(&name);
            is_built_in || name == "*" || name.starts_with("discovered_tool_")
        }
    }
}

fn is_slug(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'))
}

fn is_extension_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

const SLUG: Shape = Like(is_slug, "a name of lower-case letters, digits, `-` and `_`");
const SUBAGENT_SERVER: Shape =
    Object(&[&[may(&["command", "url"], Text), may(&["args"], TEXTS), may(&["env", "headers"], Map(&Text))]]);
const LOCAL_SUBAGENT: Shape = Closed(&[&[
    may(&["kind"], Word(&["local"])),
    may(&["name"], SLUG),
    may(&["description", "display_name", "model"], Text),
    may(&["tools"], List(&Like(is_tool, "one of Gemini CLI's own tools, like `read_file`, or `mcp_SERVER_TOOL`"))),
    may(&["mcp_servers"], Map(&SUBAGENT_SERVER)),
    may(&["temperature"], Number),
    may(&["max_turns", "timeout_mins"], POSITIVE_COUNT),
]]);
const SUBAGENT: Shape = Having(REMOTE_AGENT_KEYS, &Object(&[&[may(&["name"], SLUG)]]), &LOCAL_SUBAGENT);

const EXTENSION: Shape = Object(&[&[
    must(&["name"], Like(is_extension_name, "a name of letters, digits and `-`")),
    must(&["version"], Each(&[Costs(Loss::Label, &Text), FILLED])),
    may(&["mcpServers"], Costs(Loss::Value, &UNTYPED_SERVERS)),
    may(&["contextFileName"], Costs(Loss::Value, &TEXT_OR_TEXTS)),
    may(&["settings"], Either(&[List(&Any), Null, Text])),
]]);

pub fn of(form: Form) -> Shape {
    match form {
        Form::Settings => Each(&[TABLE, Costs(Loss::Value, &SETTINGS)]),
        Form::Hooks => const { Object(&[&[needs(&["hooks"], HOOKS, UNDER_HOOKS)]]) },
        Form::Command => const { Object(&[&[must(&["prompt"], Text), may(&["description"], Text)]]) },
        Form::Subagent => SUBAGENT,
        Form::Manifest => EXTENSION,
        _ => Any,
    }
}
