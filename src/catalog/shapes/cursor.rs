//! Cursor's files, from its manual alone.

use super::*;

/// It lists handlers directly, and takes Claude Code's groups too.
const HOOKS: Shape = Events(
    |_| Loss::Unconfirmed,
    &Object(&[&[
        must(&["command", "prompt", "hooks"], Any),
        may(&["command", "prompt"], Text),
        may(&["timeout"], Number),
    ]]),
);
const SETTINGS: Shape = Object(&[&[
    may(&["terminalAllowlist", "mcpAllowlist"], TEXTS),
    may(&["permissions"], Object(&[&[may(&["allow", "deny"], TEXTS)]])),
]]);
const PLUGIN: Shape = Object(&[&[
    must(&["name"], Text),
    may(&["version", "description"], Text),
    may(&["keywords"], TEXTS),
    may(&["skills", "agents", "rules"], TEXT_OR_TEXTS),
]]);
const MARKETPLACE: Shape = Object(&[&[
    must(&["name"], Text),
    must(&["plugins"], List(&Object(&[&[must(&["name"], Text), must(&["source"], Either(&[Text, TABLE]))]]))),
]]);

pub fn of(form: Form, base: Base) -> Shape {
    match form {
        Form::Hooks => const { Object(&[&[may(&["version"], Number), needs(&["hooks"], HOOKS, UNDER_HOOKS)]]) },
        Form::Rule => const { Object(&[&[may(&["alwaysApply"], Flag), may(&["globs"], TEXT_OR_TEXTS)]]) },
        Form::Settings => SETTINGS,
        Form::Servers if base == Base::Plugin => PLUGIN_SERVERS,
        Form::Servers => const { Object(&[&[must(&["mcpServers"], UNTYPED_SERVERS)]]) },
        Form::Manifest => PLUGIN,
        Form::Marketplace => MARKETPLACE,
        _ => Any,
    }
}
