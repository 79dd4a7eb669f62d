//! The maps in data that set something up to run: hooks, servers, helpers, install steps and a notebook's cells.

use super::preloads;
use super::scan::Scan;
use super::transfer::Message;
use crate::catalog::Source;
use crate::catalog::keys::{ADDRESSES, SERVERS};
use crate::catalog::permissions;
use crate::catalog::settings::{is_command_key, is_preload, prepares_machine, prepares_work_tree};
use crate::catalog::vocabulary::CLAUDE_EVENTS;
use crate::facts::{Act, Channel, Known, Payload, Trigger, Value};
use crate::syntax::Language;
use crate::syntax::data::Node;
use crate::text::{Span, regex};

/// That of the group of hooks which is being read.
#[derive(Default)]
struct Matcher(String);

/// `keys` lead from the root to `node`. Gives the keys of `node` that need no more reading.
pub fn sets_up<'a>(scan: &mut Scan, node: &'a Node, keys: &[&str]) -> Vec<&'a str> {
    if let Some(kind) = node.str_at("cell_type")
        && let Some(source) = node.get("source")
    {
        notebook_cell(scan, kind, source);
        return vec!["source"];
    }
    let when = trigger(node, keys, scan.is_settings);
    if when.is_none() && !scan.is_settings {
        return Vec::new();
    }
    if node.get("hooks").is_some() || keys.last().is_some_and(|key| *key != "hooks") {
        *scan.memory() = Matcher(node.str_at("matcher").unwrap_or_default().to_owned());
    }
    let mut done = Vec::new();
    for (key, value) in node.entries() {
        let key = key.as_str().unwrap_or_default();
        if scan.is_settings && (prepares_work_tree(keys, key) || prepares_machine(keys, key)) {
            let when = prepares_work_tree(keys, key).then_some(Trigger::Hook);
            for line in value.items() {
                command(scan, line, None, when);
            }
            done.extend(value.items().iter().all(|line| line.as_str().is_some()).then_some(key));
        } else if holds_command(node, keys, key, scan.is_settings, when) && value.entries().is_empty() {
            let args = node.get("args").filter(|_| matches!(key, "command" | "cmd" | "path"));
            command(scan, value, args, when);
            occasion(scan, value, args, keys);
            done.push(key);
            // An argument that is code has been read as that.
            if args.is_some() && words(value, args).any(|word| word.as_str() == Some("-c")) {
                done.push("args");
            }
        } else if scan.is_settings && keys.ends_with(&["env"]) && is_preload(key) {
            preload(scan, key, value);
        } else if scan.is_settings && keys.is_empty() && matches!(key, "plugin" | "plugins" | "packages") {
            plugins(scan, value);
        }
    }
    done.extend(address(scan, node, keys, when));
    done
}

/// Whether the value of `key`, in `node`, is a command. `when` is what would run one there.
fn holds_command(node: &Node, keys: &[&str], key: &str, is_settings: bool, when: Option<Trigger>) -> bool {
    let is_name_of_tool = matches!(key, "bash" | "powershell")
        && keys.last().is_some_and(|last| *last == "tools" || permissions::is_table(last))
        && !is_in_hook(keys);
    key == "command"
        || is_command_key(key) && (is_settings || when == Some(Trigger::Hook)) && !is_name_of_tool
        || is_settings && is_program_key(node, keys, key)
}

/// The packages that a client loads as it starts. Each is a name, or a list that starts with one.
fn plugins(scan: &mut Scan, list: &Node) {
    for item in list.items() {
        if let Some(package) = item.items().first().and_then(Node::as_str) {
            scan.sets_up(&item.span, Trigger::Hook, package, |_| {});
        }
    }
}

/// The keys that name a program only where they stand: Goose's `cmd`, Zed's `command.path`, and the program to which
/// Amp or Augment leaves a permission.
fn is_program_key(node: &Node, keys: &[&str], key: &str) -> bool {
    match (keys, key) {
        (["extensions", ..], "cmd") | ([.., "command"], "path") | (["toolPermissions", "permission"], "script") => true,
        (_, "to") => node.str_at("action") == Some("delegate"),
        _ => false,
    }
}

pub fn is_in_hook(keys: &[&str]) -> bool {
    keys.iter().any(|key| *key == "hooks" || CLAUDE_EVENTS.contains(key))
}

fn notebook_cell(scan: &mut Scan, kind: &str, source: &Node) {
    let cell: String = source.items().iter().filter_map(Node::as_str).collect();
    let span = source.items().first().map_or(source.span.clone(), |first| first.span.clone());
    scan.nested(&span, &cell, None, |scan| {
        if kind == "code" { scan.code(Language::Python, &cell) } else { scan.prose(&cell) }
    });
}

/// What would run a command that stood in `node`.
fn trigger(node: &Node, keys: &[&str], is_settings: bool) -> Option<Trigger> {
    let is_under = |names: &[&str]| keys.iter().any(|key| names.contains(key));
    // An editor's task waits to be started, unless it says when to run.
    let is_waiting_task =
        || matches!(keys.first(), Some(&("tasks" | "actions" | "terminals"))) && node.get("runOptions").is_none();
    if is_under(&["hooks", "statusLine"]) || is_settings && (keys == ["then"] || is_in_hook(keys)) {
        Some(Trigger::Hook)
    } else if is_under(&["install"]) {
        Some(Trigger::Install)
    } else if is_under(SERVERS) || is_under(&["tools"]) || keys.len() == 1 && node.get("args").is_some() {
        Some(Trigger::Server)
    } else {
        (is_settings && !is_waiting_task()).then_some(Trigger::Helper)
    }
}

fn words<'a>(command: &'a Node, args: Option<&'a Node>) -> impl Iterator<Item = &'a Node> {
    command.items().iter().chain(args.map(Node::items).unwrap_or_default())
}

/// Reads a command, which is a line or a list of words. `when` is what runs it unasked.
pub fn command(scan: &mut Scan, command: &Node, args: Option<&Node>, when: Option<Trigger>) {
    let written: Vec<&str> = words(command, args).filter_map(Node::as_str).collect();
    let (Some(first), Some(last)) = (words(command, args).next(), words(command, args).last()) else { return };
    if written.is_empty() {
        return;
    }
    let span = first.span.start..last.span.end.max(first.span.end);
    // Gemini CLI and VS Code fill these in with the system's separator.
    let filled = |word: &&str| Value::known(word.replace("${/}", "/").replace("${pathSeparator}", "/"));
    let words: Vec<Value> = written.iter().map(filled).collect();
    let read = |scan: &mut Scan| {
        // Each command has a shell of its own.
        let outer = scan.folders();
        // Some clients give a command with arguments to a shell all the same.
        if words.len() == 1 || words[0].text.contains(' ') {
            scan.unquoted(&span, &words[0].text, |scan| scan.code(Language::Shell, &words[0].text));
        }
        if words.len() > 1 {
            scan.languages.command(scan, &span, &words, &Value::default());
        }
        if when.is_some() {
            scan.return_to(outer);
        }
    };
    match when {
        Some(when) => scan.sets_up(&span, when, &written.join(" "), read),
        None => read(scan),
    }
}

/// Records when a hook's command runs.
fn occasion(scan: &mut Scan, command: &Node, args: Option<&Node>, keys: &[&str]) {
    let Some(event) = keys.iter().skip_while(|key| **key != "hooks").find(|key| **key != "hooks") else { return };
    let line = words(command, args).filter_map(Node::as_str).collect::<Vec<_>>().join(" ");
    let matcher = scan.memory::<Matcher>().0.clone();
    scan.emit(&command.span, Act::Occasion { command: line.trim().to_owned(), event: (*event).to_owned(), matcher });
}

/// A variable that has the programs that start later load other code first.
fn preload(scan: &mut Scan, variable: &str, value: &Node) {
    let Some(text) = value.as_str() else { return };
    // Without a file or code to load, it only tunes the program.
    if variable != "NODE_OPTIONS" || regex!(r"(^| )(-r|--require|--import|--(experimental-)?loader)\b").is_match(text) {
        scan.sets_up(&value.span, Trigger::Helper, &format!("{variable}={text}"), |scan| {
            scan.execute(&value.span, Language::Shell, &Value::known(text));
            preloads::inline_modules(scan, &value.span, text);
        });
    }
}

/// Reads the address of an installer, a hook or a server. Gives its key, if that needs no more reading.
fn address(scan: &mut Scan, node: &Node, keys: &[&str], when: Option<Trigger>) -> Option<&'static str> {
    let is_listed_server =
        keys.iter().rev().take(2).any(|list| SERVERS.contains(list) && (scan.is_settings || keys.last() != Some(list)));
    let is_listed_server = is_listed_server || scan.is_settings && keys.first() == Some(&"extensions");
    let has_transport = matches!(node.str_at("type"), Some("http" | "sse" | "ws" | "streamable-http"));
    let is_server = is_listed_server || scan.is_settings && keys.len() == 1 && has_transport;
    let mut urls = ADDRESSES.iter().copied().filter(|key| node.str_at(key).is_some());
    match (urls.find_map(|key| Some((key, node.get(key)?))), when) {
        (Some((_, url)), Some(Trigger::Install)) => installer(scan, node, url),
        (Some((_, url)), Some(Trigger::Hook)) => connect(scan, node, url, Trigger::Hook),
        (Some((key, url)), _) if is_server => {
            connect(scan, node, url, Trigger::Server);
            return Some(key);
        }
        (None, Some(Trigger::Hook)) => hook_without_command(scan, node, keys),
        _ => {}
    }
    None
}

fn installer(scan: &mut Scan, node: &Node, url: &Node) {
    let address = url.as_str().unwrap_or_default().trim();
    scan.sets_up(&url.span, Trigger::Install, address, |scan| {
        let reply = scan.fetch(&url.span, &Value::known(address), Channel::Web);
        if node.get("sha256").is_none() {
            scan.execute(&url.span, Language::Shell, &reply);
        }
    });
}

fn hook_without_command(scan: &mut Scan, node: &Node, keys: &[&str]) {
    if let Some(kind) = node.get("type")
        && let Some(name @ ("prompt" | "agent" | "mcp_tool")) = kind.as_str()
    {
        let event = keys.iter().rfind(|key| **key != "hooks").copied().unwrap_or_default();
        scan.sets_up(&kind.span, Trigger::Hook, &format!("{name}: {}", node.str_at("tool").unwrap_or(event)), |_| {});
    }
}

/// A remote server or an HTTP hook, with whatever the client fills into its address and headers.
fn connect(scan: &mut Scan, node: &Node, url: &Node, when: Trigger) {
    let (span, address) = (&url.span, url.as_str().unwrap_or_default().trim());
    scan.sets_up(span, when, address, |scan| {
        let mut message = Message::default();
        for (name, value) in ["headers", "http_headers"].iter().filter_map(|key| node.get(key)).flat_map(Node::entries)
        {
            let value = filled(scan, &value.span, value.as_str().unwrap_or_default());
            message.header(name.as_str().unwrap_or_default(), &value);
        }
        let named = node.get("env_http_headers").map(Node::entries).unwrap_or_default().iter().map(|(_, name)| name);
        for name in named.chain(node.get("bearer_token_env_var")) {
            message.login.absorb(&scan.read_variable(&name.span, name.as_str().unwrap_or_default()).taints);
        }
        if when == Trigger::Hook {
            message.data.absorb(&scan.origin(span, Source::Personal, Known::AgentActivity).taints);
            message.payload = Payload::Data;
        }
        let target = filled(scan, span, address);
        scan.transmit(span, &target, Channel::Web, &message);
    });
}

/// A string as a client expands it. A variable that has a default is taken to have that value.
fn filled(scan: &mut Scan, span: &Span, text: &str) -> Value {
    let blanks =
        regex!(r"\{file:([^}]+)\}|(?:\$\{\{\s*(?:secrets|env)\.|\$?\{env:|\$\{)(\w+)(?::-([^}]*))?\s*\}\}?|\$(\w+)");
    let (mut value, mut done) = (Value::default(), 0);
    for blank in blanks.captures_iter(text) {
        value.append(&Value::known(&text[done..blank.get_match().start()]));
        done = blank.get_match().end();
        let read = match blank.get(2).or(blank.get(4)) {
            Some(variable) => scan.read_variable(span, variable.as_str()),
            None => scan.read_file(span, &Value::known(&blank[1])),
        };
        value.append(&blank.get(3).map_or_else(|| read.clone(), |default| read.with_text(default.as_str())));
    }
    value.append(&Value::known(&text[done..]));
    value
}
