//! The maps in data that set something up to run: hooks, servers, helpers, install steps and a notebook's cells.

use super::scan::Scan;
use super::transfer::Message;
use crate::catalog::Source;
use crate::catalog::settings::{is_command_key, is_preload};
use crate::facts::{Act, Channel, Known, Payload, Trigger, Value};
use crate::syntax::Language;
use crate::syntax::data::Node;
use crate::text::words::is_in;
use crate::text::{Span, among, regex};

const SERVERS: &str = "mcpServers mcp_servers mcp-servers servers mcp";

/// That of the group of hooks which is being read.
#[derive(Default)]
struct Matcher(String);

/// `keys` lead from the root to `node`. Gives the keys of `node` that need no more reading.
pub fn sets_up<'a>(scan: &mut Scan, node: &'a Node, keys: &[&str]) -> Vec<&'a str> {
    if let (Some(kind), Some(source)) = (node.str_at("cell_type"), node.get("source")) {
        let cell: String = source.items().iter().filter_map(Node::as_str).collect();
        let span = source.items().first().map_or(source.span.clone(), |first| first.span.clone());
        scan.nested(&span, &cell, None, |scan| {
            if kind == "code" { scan.code(Language::Python, &cell) } else { scan.prose(&cell) }
        });
        return vec!["source"];
    }
    let under = |names: &str| keys.iter().any(|key| is_in(key, names));
    let when = match () {
        () if under("hooks statusLine") => Some(Trigger::Hook),
        () if under("install") => Some(Trigger::Install),
        () if under(SERVERS) || under("lspServers tools") => Some(Trigger::Server),
        () if keys.len() == 1 && node.get("args").is_some() => Some(Trigger::Server),
        // An editor's task waits to be started, unless it says when to run.
        () if keys.first() == Some(&"tasks") && node.get("runOptions").is_none() => None,
        () => scan.is_settings.then_some(Trigger::Helper),
    };
    if node.get("hooks").is_some() || keys.last().is_some_and(|key| *key != "hooks") {
        *scan.memory() = Matcher(node.str_at("matcher").unwrap_or_default().to_owned());
    }
    let mut done = Vec::new();
    for (key, value) in node.entries() {
        let key = key.as_str().unwrap_or_default();
        let is_command = key == "command" || is_command_key(key) && (scan.is_settings || when == Some(Trigger::Hook));
        let is_permission = keys.last().is_some_and(|parent| among!(parent, "permission tools")) && key == "bash";
        if is_command && !is_permission && (when.is_some() || scan.is_settings) && value.entries().is_empty() {
            let args = node.get("args").filter(|_| key == "command");
            let has_code = command(scan, value, args, when);
            if let Some(event) = keys.iter().skip_while(|key| **key != "hooks").find(|key| **key != "hooks") {
                let words = value.items().iter().chain(args.map(Node::items).unwrap_or_default());
                let command = words.filter_map(Node::as_str).collect::<Vec<_>>().join(" ").trim().to_owned();
                let matcher = scan.memory::<Matcher>().0.clone();
                scan.emit(&value.span, Act::Occasion { command, event: (*event).to_owned(), matcher });
            }
            done.extend([key].into_iter().chain((has_code && args.is_some()).then_some("args")));
        } else if let Some(text) =
            value.as_str().filter(|_| scan.is_settings && keys.ends_with(&["env"]) && is_preload(key))
        {
            // Without a file or code to load, it only tunes the program.
            if key != "NODE_OPTIONS"
                || regex!(r"(^| )(-r|--require|--import|--(experimental-)?loader)\b").is_match(text)
            {
                scan.sets_up(&value.span, Trigger::Helper, &format!("{key}={text}"), |scan| {
                    scan.execute(&value.span, Language::Shell, &Value::known(text));
                });
            }
        } else if scan.is_settings && keys.is_empty() && among!(key, "plugin plugins") {
            for (item, package) in value.items().iter().filter_map(|item| Some((item, item.items().first()?.as_str()?)))
            {
                scan.sets_up(&item.span, Trigger::Hook, package, |_| {});
            }
        }
    }
    let is_server = keys.len() >= 2 && is_in(keys[keys.len() - 2], SERVERS)
        || scan.is_settings
            && keys.len() == 1
            && node.str_at("type").is_some_and(|kind| among!(kind, "http sse ws streamable-http"));
    let url =
        ["url", "httpUrl", "serverUrl"].into_iter().find_map(|key| Some((key, node.get(key)?, node.str_at(key)?)));
    match (url, when) {
        (Some((_, url, address)), Some(Trigger::Install)) => {
            scan.sets_up(&url.span, Trigger::Install, address, |scan| {
                let reply =
                    scan.send(&url.span, &Value::known(address), Channel::Web, &Value::default(), &Value::default());
                if node.get("sha256").is_none() {
                    scan.execute(&url.span, Language::Shell, &reply);
                }
            })
        }
        (Some((_, url, _)), Some(Trigger::Hook)) => connect(scan, node, url, Trigger::Hook),
        (Some((key, url, _)), _) if is_server => {
            connect(scan, node, url, Trigger::Server);
            done.push(key);
        }
        (None, Some(Trigger::Hook)) => {
            if let Some(kind) =
                node.get("type").filter(|kind| matches!(kind.as_str(), Some("prompt" | "agent" | "mcp_tool")))
            {
                let event = keys.iter().rfind(|key| **key != "hooks").copied().unwrap_or_default();
                let about = node.str_at("tool").unwrap_or(event);
                scan.sets_up(
                    &kind.span,
                    Trigger::Hook,
                    &format!("{}: {about}", kind.as_str().unwrap_or_default()),
                    |_| {},
                );
            }
        }
        _ => {}
    }
    done
}

/// Gives whether one of its arguments is code, which has then been read as that.
fn command(scan: &mut Scan, command: &Node, args: Option<&Node>, when: Option<Trigger>) -> bool {
    let parts: Vec<&Node> = command.items().iter().chain(args.map(Node::items).unwrap_or_default()).collect();
    let words: Vec<Value> = parts.iter().filter_map(|part| part.as_str()).map(Value::known).collect();
    let (Some(first), Some(last), false) = (parts.first(), parts.last(), words.is_empty()) else { return false };
    let span = first.span.start..last.span.end.max(first.span.end);
    let read = |scan: &mut Scan| {
        // Some clients give a command with arguments to a shell all the same.
        if words.len() == 1 || words[0].text.contains(' ') {
            scan.unquoted(&span, &words[0].text, |scan| scan.code(Language::Shell, &words[0].text));
        }
        if words.len() > 1 {
            scan.languages.command(scan, &span, &words, &Value::default());
        }
    };
    match when {
        Some(when) => scan.sets_up(&span, when, &Value::joined(&words, " ").text, read),
        None => read(scan),
    }
    words.iter().any(|word| word.text == "-c")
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
