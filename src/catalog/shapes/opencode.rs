//! OpenCode's files. Its subagents and commands are a part of its config, and it does not start with a faulty config.

use super::*;

const ACTION: Shape = Word(&["allow", "ask", "deny"]);
const PERMISSION: Shape = Either(&[ACTION, Map(&Either(&[ACTION, Map(&ACTION)]))]);
const THEME_COLOURS: Words = &["primary", "secondary", "accent", "success", "warning", "error", "info"];
const COLOUR: Shape = Like(is_colour, "a colour like `\"#ff8800\"`, in quotes, or a theme's like `accent`");
/// The object is the form of its next major release, which it also reads.
const MODEL: Shape = Either(&[Text, TABLE]);

fn is_colour(text: &str) -> bool {
    let is_hexadecimal = |digits: &str| digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    THEME_COLOURS.contains(&text) || text.strip_prefix('#').is_some_and(is_hexadecimal)
}

const AGENT: Shape = Object(&[&[
    may(&["description", "variant", "prompt"], Text),
    may(&["model"], MODEL),
    may(&["mode"], Word(&["primary", "subagent", "all"])),
    may(&["tools"], Map(&Flag)),
    may(&["color"], COLOUR),
    may(&["temperature", "top_p"], Number),
    may(&["steps", "maxSteps"], POSITIVE_COUNT),
    may(&["hidden", "disable"], Flag),
    may(&["options"], TABLE),
    may(&["permission"], PERMISSION),
]]);
const COMMAND: &[Field] = &[may(&["description", "agent"], Text), may(&["model"], MODEL), may(&["subtask"], Flag)];

const TYPED_SERVER: Shape = Tagged(
    "type",
    &[
        (
            &["local"],
            &[
                must(&["command"], TEXTS),
                may(&["environment"], Map(&Text)),
                may(&["timeout"], Either(&[POSITIVE_COUNT, TABLE])),
                stray(&["args"], "Put the arguments in the `command` list."),
                stray(&["env"], "Write `environment`."),
            ],
        ),
        (&["remote"], &[must(&["url"], Text), may(&["headers"], Map(&Text))]),
        (&[""], &[needs(&["type", "disabled"], Any, "Add `\"type\": \"local\"` or `\"type\": \"remote\"`.")]),
    ],
);
/// `enabled` alone is a valid entry, so of a faulty server that has it, only that is kept.
const SWITCHED_SERVER: Shape = Each(&[
    Object(&[&[may(&["enabled"], Flag)]]),
    Having(&["type", "command", "url"], &Costs(Loss::Server, &TYPED_SERVER), &Any),
]);

const SETTINGS: Shape = Object(&[&[
    may(&["mcp"], Wrapped(&["servers"], &Map(&Having(&["enabled"], &SWITCHED_SERVER, &TYPED_SERVER)))),
    may(&["model"], MODEL),
    may(&["small_model", "default_agent", "username"], Text),
    may(&["share"], Word(&["manual", "auto", "disabled"])),
    may(&["logLevel"], Word(&["DEBUG", "INFO", "WARN", "ERROR"])),
    may(&["autoupdate"], Either(&[Flag, Word(&["notify"])])),
    may(&["snapshot"], Flag),
    may(&["instructions", "disabled_providers", "enabled_providers"], TEXTS),
    may(&["plugin"], List(&Any)),
    may(&["provider"], Map(&TABLE)),
    may(&["formatter", "lsp"], Either(&[Flag, TABLE])),
    may(&["tools"], Map(&Flag)),
    may(&["skills"], Either(&[Object(&[&[may(&["paths", "urls"], TEXTS)]]), List(&Any)])),
    may(&["watcher"], Object(&[&[may(&["ignore"], TEXTS)]])),
    may(&["compaction"], Object(&[&[may(&["auto", "prune"], Flag)]])),
    may(&["agent"], Map(&AGENT)),
    may(&["command"], Map(&Object(&[COMMAND, &[must(&["template"], Text)]]))),
    may(&["permission"], PERMISSION),
    may(&["permissions", "providers", "commands", "snapshots"], Any),
    stray(&["mcpServers"], "Move the servers under `mcp`."),
]]);

pub fn of(form: Form) -> Shape {
    match form {
        Form::Settings => SETTINGS,
        Form::Subagent => Costs(Loss::Start, &AGENT),
        Form::Command => Costs(Loss::Start, &Object(&[COMMAND])),
        _ => Any,
    }
}
