//! The two files of Agent Plugins 1.0, whose schemas allow no other keys. No client was run on them.

use super::*;

const LONGEST_NAME: usize = 64;

fn is_name(name: &str) -> bool {
    name.len() <= LONGEST_NAME
        && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.'))
        && name.starts_with(char::is_alphanumeric)
        && name.ends_with(char::is_alphanumeric)
        && !name.contains("--")
        && !name.contains("..")
}

/// No shell reads it, and no placeholder in it is filled in.
fn is_program(command: &str) -> bool {
    let is_bare = !command.is_empty() && !command.contains([' ', '/']);
    (is_bare || command.starts_with("./")) && !command.contains("${")
}

fn is_plugins_folder(path: &str) -> bool {
    path.starts_with("./") || matches!(path.split('/').next(), Some("${PLUGIN_ROOT}" | "${PLUGIN_DATA}"))
}

const NAME: Shape = Like(is_name, "up to 64 lower-case letters and digits, with single `-` or `.` between them");
const MANIFEST: Shape = Closed(&[&[
    must(&["name"], NAME),
    may(&["$schema", "version", "description", "homepage", "repository", "license"], Text),
    may(&["author"], Closed(&[&[may(&["name", "email", "url"], Text)]])),
    may(&["keywords"], TEXTS),
    may(&["extensions"], Map(&TABLE)),
]]);

const RESERVED: Shape = Object(&[&[stray(&["PLUGIN_ROOT", "PLUGIN_DATA"], "Remove it. The client sets it.")]]);
const LOCAL: &[Field] = &[
    must(&["command"], Like(is_program, "one program's name, or a path that starts with `./`")),
    may(&["args"], TEXTS),
    may(&["env"], Each(&[Map(&Text), RESERVED])),
    may(&["cwd"], Like(is_plugins_folder, "a path that starts with `./`, `${PLUGIN_ROOT}` or `${PLUGIN_DATA}`")),
    stray(&["url", "headers"], "Remove it, or change `type`."),
];
const REMOTE: &[Field] = &[
    must(&["url"], Like(|text| url::Url::parse(text).is_ok(), "a whole address")),
    may(&["headers"], Map(&Text)),
    stray(&["command", "args", "env", "cwd"], "Remove it, or change `type`."),
];
const UNTYPED: &[Field] = &[needs(&["type"], Text, "Add `\"type\": \"stdio\"`, or `streamable-http` for a `url`.")];
const SERVER: Shape = Each(&[
    Tagged("type", &[(&["stdio"], LOCAL), (&["streamable-http", "sse"], REMOTE), (&[""], UNTYPED)]),
    Closed(&[&[may(&["type", "command", "args", "env", "cwd", "url", "headers"], Any)]]),
]);
const SCHEMA: Shape = Like(|schema| schema.ends_with("/1.0.0/mcp.schema.json"), "the address of the 1.0.0 MCP schema");
const SERVERS: Shape = Closed(&[&[
    needs(&["$schema"], SCHEMA, "Add `\"$schema\": \"https://agent-plugins.org/schemas/1.0.0/mcp.schema.json\"`."),
    must(&["mcpServers"], Map(&SERVER)),
]]);

pub fn of(form: Form) -> Shape {
    match form {
        Form::Manifest => MANIFEST,
        Form::Servers => SERVERS,
        _ => Any,
    }
}
