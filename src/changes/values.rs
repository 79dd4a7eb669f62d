//! Puts a value of a data file on one line.

use crate::syntax::data::{Node, Value};

/// A command is one string, or a list of words, and may have its arguments apart.
pub fn command_line(command: &Node, args: Option<&Node>) -> String {
    let words = command.items().iter().chain(args.map(Node::items).unwrap_or_default());
    words.filter_map(Node::as_str).collect::<Vec<_>>().join(" ")
}

/// The key that names a server's program, its value, and the arguments. Goose calls it `cmd`, and Zed once nested it.
pub fn program_of(server: &Node) -> Option<(&'static str, &Node, Option<&Node>)> {
    let (key, command) = ["command", "cmd"].into_iter().find_map(|key| Some((key, server.get(key)?)))?;
    Some(command.get("path").map_or((key, command, server.get("args")), |path| (key, path, command.get("args"))))
}

/// A value on one line. A map's keys are sorted, since their order means nothing.
pub fn flatten(node: &Node) -> String {
    match &node.value {
        Value::Null => String::new(),
        Value::Text { text, .. } => text.clone(),
        Value::List(items) => format!("[{}]", items.iter().map(flatten).collect::<Vec<_>>().join(", ")),
        Value::Map(entries) => {
            let mut pairs: Vec<String> =
                entries.iter().map(|(key, value)| format!("{}: {}", flatten(key), flatten(value))).collect();
            pairs.sort();
            format!("{{{}}}", pairs.join(", "))
        }
    }
}
