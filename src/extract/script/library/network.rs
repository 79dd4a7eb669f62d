//! Sockets, name servers, mail and the like.

use compact_str::CompactString;

use super::{Call, requests};
use crate::catalog::Source;
use crate::catalog::library::{NetworkCall, handles};
use crate::extract::scan::Scan;
use crate::extract::script::object::Object;
use crate::facts::{Channel, Origin, Value};
use crate::text::regex;

/// The peer of the last socket that a script opened.
#[derive(Default)]
struct Connected(Option<CompactString>);

/// Perl, Ruby and PHP give a shell a socket by its descriptor, which no value carries.
pub fn lend_descriptor(scan: &mut Scan, call: &Call<'_>) {
    let Some(peer) = scan.memory::<Connected>().0.clone() else { return };
    let takes_input = call.name == "open"
        && call.object(0).is_some_and(|stream| stream.name == "STDIN")
        && regex!(r"^\+?[<>]&").is_match(&call.arg(1).text);
    if takes_input || regex!(r"^\S*sh\b.*<&").is_match(&call.arg(0).text) {
        scan.remote_shell(call.span, &peer);
    }
}

pub fn call(scan: &mut Scan, call: &Call<'_>, kind: NetworkCall) -> Option<Object> {
    let (span, first, holder) = (call.span, call.arg(0), call.holder());
    let is_on = |handle: &str| call.is_method && call.callee.name == handle;
    let is_on_socket = || is_on(handles::SOCKET) || holder.has(Source::Peer);
    let peer = || Value::known(holder.text.clone());
    let value = match kind {
        NetworkCall::Socket => {
            return Some(Object::handle(handles::SOCKET, scan.origin(span, Source::Peer, Origin::Address("".into()))));
        }
        NetworkCall::Connect => return Some(connect(scan, call)),
        NetworkCall::PackAddress => {
            *scan.memory() = Connected(Some(first.text.clone()));
            return None;
        }
        NetworkCall::Write if is_on_socket() => {
            let to = call.object(1).and_then(|address| address.items().next());
            scan.upload(span, &to.map_or_else(peer, |to| to.value.clone()), Channel::Socket, first)
        }
        NetworkCall::Write if is_on(handles::REQUEST) => scan.upload(span, &peer(), Channel::Web, first),
        NetworkCall::Receive if is_on_socket() => scan.origin(span, Source::Peer, Origin::Address(holder.text.clone())),
        NetworkCall::Pipe
            if is_on_socket() && call.object(0)?.name.strip_prefix(handles::PROCESS) == Some(".stdin") =>
        {
            scan.remote_shell(span, &holder.text);
            Value::default()
        }
        NetworkCall::Pipe if call.object(0)?.name == handles::REQUEST => {
            scan.upload(span, &Value::known(first.text.clone()), Channel::Web, holder)
        }
        NetworkCall::Write | NetworkCall::Receive | NetworkCall::Pipe => return None,
        NetworkCall::LookUp => scan.fetch(span, first, Channel::Dns),
        NetworkCall::SendMail => {
            let to = call.option("to").or(call.object(1)).map(|to| to.first_value().clone());
            let body = call.all().without(|taint| taint.source == Source::Secret && to.is_none());
            scan.upload(span, &to.unwrap_or_else(peer), Channel::Mail, &body)
        }
        NetworkCall::Session => Value::known(call.argument(&["host"], 0).text.clone()),
        NetworkCall::Store => scan.upload(span, &peer(), Channel::Copy, &call.all()),
        NetworkCall::Database => Value::unknown(),
        _ => return requests::call(scan, call, kind),
    };
    Some(call.result(value))
}

fn connect(scan: &mut Scan, call: &Call<'_>) -> Object {
    let address = Value::known(address(call));
    *scan.memory() = Connected(Some(address.text.clone()));
    let reply = scan.fetch(call.span, &address, Channel::Socket);
    Object::handle(handles::SOCKET, reply.with_text(address.text))
}

/// The host in `(host, port)`, `(port, host)` or `{ host }`.
fn address(call: &Call<'_>) -> CompactString {
    let given = ["host", "PeerAddr"].iter().filter_map(|key| call.option(key)).chain(call.positional());
    let mut texts = given.flat_map(|arg| arg.items().chain([arg])).map(|arg| &arg.value.text);
    texts.find(|text| text.contains('.')).cloned().unwrap_or_default()
}

/// The address that a call points its object at.
pub fn connects_to(call: &Call<'_>) -> Option<CompactString> {
    match call.method() {
        "connect" | "Connect" | "connect_ex" => Some(address(call)),
        "open" if call.callee.name == handles::REQUEST => Some(call.arg(1).text.clone()),
        _ => None,
    }
}
