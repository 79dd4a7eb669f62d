//! Functions that no table has. What they are given is taken to be in what they give, and an SDK may send it.

use std::rc::Rc;

use compact_str::{CompactString, format_compact};

use super::{Call, processes};
use crate::catalog::library::{self, Process, words};
use crate::catalog::{Destination, Source};
use crate::extract::scan::Scan;
use crate::extract::script::object::{Object, is_url};
use crate::extract::shell;
use crate::extract::transfer::Message;
use crate::facts::{Channel, Origin, Payload, Taint, Value};
use crate::text::contains_any;

pub fn call(scan: &mut Scan, call: &Call<'_>) -> Object {
    // Claude Code gives its workflow scripts this function, which starts a subagent on a prompt.
    if call.name == "agent" && !call.callee.imported && !call.is_method {
        let prompt = &call.arg(0).text;
        scan.nested(call.span, prompt, None, |scan| scan.prose(prompt));
    }
    let address = send(scan, call);
    let mut value = inputs(call, address.is_some());
    if call.callee.imported {
        for taint in &mut value.taints {
            taint.assumed = true;
        }
        // What the function gives is known for each call, and not for all of them at once.
        let name = if call.name.contains('.') { call.name.into() } else { format_compact!("{0}.{0}", call.name) };
        scan.pass(call.span, &name, call.args.iter().map(|(keyword, arg)| (keyword.as_str(), &arg.value)));
        shell::may_run(scan, call.span, &processes::words(call, Process::ShellLine));
        value.absorb(&scan.exported(call.span, &name).taints);
    }
    let mut result = call.result(value);
    if address.is_some() {
        result.edit().address = address;
    }
    result
}

/// What may pass through the call. `makes_client` if it is known to give one.
fn inputs(call: &Call<'_>, makes_client: bool) -> Value {
    let mut inputs = Value::derived([call.holder()]);
    if call.values().any(|value| !value.taints.is_empty()) {
        let makes_client = makes_client || call.callee.imported && has_word(&call.words(), words::CLIENTS);
        let starts_child = ["cwd", "stdio", "encoding"].iter().any(|key| call.option(key).is_some());
        for (key, arg) in call.args {
            if key.is_empty() && arg.is_map() && (makes_client || starts_child) {
                for (_, option) in arg.parts().iter().filter(|(key, _)| passes_through(key, makes_client)) {
                    inputs.absorb(&option.value.taints);
                }
            } else if passes_through(key, makes_client) {
                inputs.absorb(&arg.value.taints);
            }
        }
    }
    inputs.without(|taint| is_dropped(call, taint))
}

/// The environment of a child process is not in its output, nor what a client logs in with in the replies.
fn passes_through(option: &str, makes_client: bool) -> bool {
    let logs_in = || Message::is_login(option) || matches!(option, "dsn" | "connectionString" | "connection_string");
    option != "env" && !(makes_client && logs_in())
}

/// What a client returns is not its key, and settings that are taken from the environment are not all of it.
/// Nor is a launched program its options. Anything broader may well pass through.
fn is_dropped(call: &Call<'_>, taint: &Taint) -> bool {
    match taint.source {
        Source::Secret | Source::Machine => true,
        _ if call.method().starts_with("launch") => true,
        Source::Environment => contains_any(&call.method().to_ascii_lowercase(), words::CONFIGURERS),
        Source::File | Source::Address => {
            !call.is_method && matches!(&taint.origin, Origin::Slot(slot) if !slot.name.starts_with('#'))
        }
        _ => false,
    }
}

fn has_word(name: &[CompactString], list: &[&str]) -> bool {
    name.iter().any(|word| list.contains(&word.as_str()))
}

/// Records what the call sends, and gives the address of the object that it makes.
fn send(scan: &mut Scan, call: &Call<'_>) -> Option<Rc<str>> {
    let given = given_address(call).or_else(|| given_host(call)).filter(|_| call.handed_on().is_none());
    let address = given.as_deref().or(call.callee.address.as_deref())?;
    if words::OFFLINE_LIBRARIES.contains(&call.root()) {
        return None;
    }
    let name = call.words();
    let has_verb = has_word(&name, words::VERBS) || call.option("dsn").is_some();
    let (is_class, is_handle) = (call.method().starts_with(char::is_uppercase), has_word(&name, words::HANDLES));
    let is_library = call.callee.imported || library::is_http_client(call.root());
    let is_given_url = call.positional().any(|arg| is_url(&arg.value));
    let is_on_service = call.callee.address.as_deref().is_some_and(|address| address.contains("://"));
    let is_quiet = has_word(&name, words::NON_SENDERS) && !is_handle && (!is_class || is_given_url)
        || call.root().to_lowercase().contains("log") && !is_on_service
        || call.name.split(['.', '(']).any(|step| words::ASSERTIONS.contains(&step)) && !is_on_service;
    if !has_verb && (!is_library || is_quiet) {
        return None;
    }
    // `client.messages.create(…)` sends, and `axios.create(…)` makes a client.
    let makes_handle = is_class || is_handle && !(given.is_none() && name[0] == "create");
    if makes_handle && !has_verb {
        return Some(address.into());
    }
    let mut message = message(call, address, !has_verb && has_word(&name, words::LOOKUPS));
    // An error tracker reports by itself.
    if call.option("dsn").is_some() && name == ["init"] {
        message.payload = Payload::Data;
    }
    if message.payload == Payload::Data && address.contains("://") {
        scan.transmit(call.span, &Value::known(address), Channel::Web, &message);
    }
    is_class.then(|| address.into())
}

fn message(call: &Call<'_>, address: &str, is_lookup: bool) -> Message {
    let mut message = Message::default();
    for (key, arg) in call.fields().filter(|(key, arg)| !words::SETTINGS.contains(key) && arg.value.text != address) {
        let taints = &arg.value.taints;
        let is_key = !taints.is_empty() && taints.iter().all(|taint| taint.source == Source::Secret && !taint.encoded);
        if Message::is_login(key) || is_key {
            message.login.absorb(taints);
        } else if is_lookup {
            message.query(&arg.content());
        } else if arg.own.is_none() || !taints.is_empty() {
            message.body(&arg.content());
        }
    }
    message
}

/// The host that a client is made for, where it is written with no scheme.
fn given_host(call: &Call<'_>) -> Option<CompactString> {
    if !call.callee.imported {
        return None;
    }
    let host = call.argument(&["host"], 0);
    let ending = host.text.split(':').next()?.rsplit_once('.')?.1;
    let is_host = words::HOST_ENDINGS.contains(&ending);
    let is_plain = is_host && host.is_known() && !host.text.contains([' ', '/', '@']);
    (is_plain && has_word(&call.words(), words::CLIENTS)).then(|| format_compact!("https://{}", host.text))
}

/// The fixed remote URL that a call is given as the place to talk to.
fn given_address(call: &Call<'_>) -> Option<CompactString> {
    let names_peer = |key: &str| {
        let key = key.to_ascii_lowercase().replace('_', "");
        let place = key.trim_end_matches("url").trim_end_matches("uri");
        words::PEERS.contains(&place) || contains_any(place, &["endpoint", "webhook", "upload"])
    };
    let mut urls = call.fields().filter(|(key, arg)| is_url(&arg.value) && names_peer(key));
    urls.find(|(_, url)| Destination::parse(&url.value.text).is_remote()).map(|(_, url)| url.value.text.clone())
}
