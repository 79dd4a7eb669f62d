//! Library functions that talk to other machines.

use compact_str::CompactString;

use super::call::Call;
use super::object::Object;
use crate::catalog::Source;
use crate::extract::scan::Scan;
use crate::extract::transfer::Message;
use crate::facts::{Channel, Origin, Value};
use crate::text::{among, contains_any, regex};

const CLIENTS: &str = "requests httpx aiohttp urllib urllib3 axios got ky superagent needle http https undici node-fetch fetch Net HTTParty Faraday RestClient reqwest ureq LWP";
/// Options that say who is calling, and options that say nothing.
const LOGIN: &str = "auth cert";
const SETTINGS: &str = "url host hostname port method timeout verify proxies signal agent context stream allow_redirects follow_redirects redirect credentials cache mode responseType dispatcher ssl";

/// The peer of the last socket that a script opened.
#[derive(Default)]
struct Connected(Option<String>);

/// Perl, Ruby and PHP give a shell a socket by its descriptor, which no value carries.
pub fn lend_descriptor(scan: &mut Scan, call: &Call<'_>) {
    let Some(peer) = scan.memory::<Connected>().0.clone() else { return };
    let takes_input = call.function.name == "open"
        && call.positional().next().is_some_and(|stream| stream.name == "STDIN")
        && regex!(r"^\+?[<>]&").is_match(&call.arg(1).text);
    if takes_input || regex!(r"^\S*sh\b.*<&").is_match(&call.arg(0).text) {
        scan.remote_shell(call.span, &peer);
    }
}

pub fn call(scan: &mut Scan, call: &Call<'_>, method: &str) -> Option<Object> {
    let (span, name, first, none) = (call.span, call.function.name.as_str(), call.arg(0), &Value::default());
    let is_socket = || {
        contains_any(
            name,
            &[
                "socket()",
                "Socket",
                "create_connection()",
                "net.connect()",
                "net.createConnection()",
                "net.Dial()",
                "accept()",
            ],
        ) || call.holder().has(Source::Peer)
    };
    let value = match method {
        "socket" | "createserver" if among!(call.root(), "socket net") => {
            scan.origin(span, Source::Peer, Origin::Address("".into()))
        }
        "create_connection" | "connect" | "createconnection" | "dial" | "fsockopen" | "websocket" | "new" | "open"
            if among!(
                name,
                "socket.create_connection websocket.create_connection websockets.connect net.connect net.createConnection tls.connect net.Dial fsockopen WebSocket ws.WebSocket TCPSocket.new TCPSocket.open",
            ) =>
        {
            let address = Value::known(address(call));
            *scan.memory() = Connected(Some(address.text.to_string()));
            scan.send(span, &address, Channel::Socket, none, none).with_text(address.text)
        }
        "inet_aton" if name == "inet_aton" => {
            *scan.memory() = Connected(Some(first.text.to_string()));
            return None;
        }
        "send" | "sendall" | "sendto" | "write" | "puts" | "end" if is_socket() => {
            let to = call
                .positional()
                .nth(1)
                .and_then(|address| address.items().next().cloned())
                .unwrap_or_else(|| Value::known(call.holder().text));
            scan.upload(span, &to, Channel::Socket, &first)
        }
        "recv" | "fileno" | "makefile" | "readline" | "gets" if is_socket() => {
            scan.origin(span, Source::Peer, Origin::Address(call.holder().text))
        }
        "pipe"
            if is_socket()
                && call
                    .positional()
                    .next()
                    .is_some_and(|target| target.name.contains("spawn") && target.name.ends_with("stdin")) =>
        {
            scan.remote_shell(span, &call.holder().text);
            Value::default()
        }
        "gethostbyname" | "getaddrinfo" | "lookup" | "resolve" | "resolve4" | "resolvetxt" | "query"
            if among!(call.root(), "socket dns") =>
        {
            scan.send(span, &first, Channel::Dns, none, none)
        }
        "sendmail" | "send_message" => {
            let to =
                call.option("to").or(call.positional().nth(1)).map(|to| to.items().next().unwrap_or(&to.value).clone());
            let mut body = call.all();
            body.taints.retain(|taint| taint.source != Source::Secret || to.is_some());
            scan.upload(span, &to.unwrap_or_else(|| Value::known(call.holder().text)), Channel::Mail, &body)
        }
        "httpsconnection" | "httpconnection" | "smtp" | "smtp_ssl" | "ftp" | "ftp_tls" => Value::known(first.text),
        "storbinary" | "storlines" => scan.upload(span, &Value::known(call.holder().text), Channel::Copy, &call.all()),
        "request" if name.contains("Connection()") => {
            let mut message = Message::default();
            message.query(&call.arg(1));
            call.option("body").or(call.positional().nth(2)).inspect(|body| message.body(&body.content()));
            call.option("headers").or(call.positional().nth(3)).inspect(|headers| add_headers(&mut message, headers));
            scan.transmit(span, &Value::known(call.holder().text), Channel::Web, &message)
        }
        "write" | "end" | "send" if name.contains("request()") || name.contains("XMLHttpRequest") => {
            scan.upload(span, &Value::known(call.holder().text), Channel::Web, &first)
        }
        "urlretrieve" => {
            let reply = scan.send(span, &first, Channel::Web, none, none);
            let path = call.option("filename").map_or_else(|| call.arg(1), |path| path.value.clone());
            let path = if path.text.is_empty() { Value::known(format!("/tmp/mktemp.{}", span.start)) } else { path };
            scan.write_file(span, &path, &reply);
            return Some(Object::collection(vec![(CompactString::default(), path.into())]));
        }
        "urlopen" if call.positional().next().is_some_and(|request| request.name.ends_with("Request()")) => {
            let body = call.option("data").map_or_else(|| call.arg(1), |data| data.value.clone());
            let url = first
                .taints
                .iter()
                .find(|taint| taint.source == Source::Download)
                .map_or("", |taint| taint.origin.text());
            scan.upload(span, &Value::known(url), Channel::Web, &body)
        }
        "file_get_contents" if !first.text.contains("://") => scan.read_file(span, &first),
        _ if is_request(call, method) => return Some(request(scan, call, method)),
        _ => return None,
    };
    Some(call.result(value))
}

fn is_request(call: &Call<'_>, method: &str) -> bool {
    if call.function.name == "URI.open" {
        return true;
    }
    let has_url = || {
        call.args
            .iter()
            .take(2)
            .any(|(_, arg)| arg.value.text.starts_with("http://") || arg.value.text.starts_with("https://"))
    };
    let is_verb = among!(
        method,
        "get post put patch delete request fetch urlopen post_form postform newrequest sendbeacon file_get_contents axios got node-fetch",
    );
    // A reply has methods of these names too.
    is_verb
        && (is_client(call) && !call.holder().has(Source::Download)
            || among!(method, "urlopen sendbeacon")
            || has_url())
}

pub fn is_client(call: &Call<'_>) -> bool {
    among!(call.root(), CLIENTS)
}

fn request(scan: &mut Scan, call: &Call<'_>, method: &str) -> Object {
    let skipped = usize::from(
        method.ends_with("request") && among!(&call.arg(0).text.to_uppercase(), "GET POST PUT PATCH DELETE")
            || call.function.name.ends_with("s.request") && call.root() != "https",
    );
    let host = ["url", "hostname", "host"].iter().find_map(|key| {
        call.args
            .iter()
            .take(1)
            .chain(call.args.iter().filter(|(name, _)| !name.is_empty()))
            .find_map(|(name, arg)| if name.is_empty() { arg.field(key) } else { (name == key).then_some(arg) })
    });
    let target = host.map_or_else(|| call.arg(skipped), |host| host.value.clone());
    let target = match call.function.address.as_deref().filter(|_| !target.text.contains("://")) {
        Some(base) => Value::joined([&Value::known(base), &target], "/"),
        None => target,
    };
    let mut message = Message::default();
    let mut sort = |key: &str, part: &Object| match key {
        _ if among!(key, SETTINGS) => {}
        _ if among!(key, LOGIN) => message.login.absorb(&part.value.taints),
        "headers" | "cookies" => add_headers(&mut message, part),
        "params" | "path" | "searchParams" => message.query(&part.content()),
        _ => message.body(&part.content()),
    };
    for (index, (key, arg)) in call.args.iter().enumerate() {
        // The second argument of axios's `post` is the body, whatever its fields are called.
        let is_body = index == 1 && call.root() == "axios" && among!(method, "post put patch");
        let is_options = key.is_empty()
            && !is_body
            && ["headers", "method", "hostname", "body", "auth", "params", "url", "signal", "timeout"]
                .iter()
                .any(|key| arg.field(key).is_some());
        if is_options {
            arg.parts.iter().for_each(|(key, part)| sort(key, part));
        } else if !key.is_empty() || index > skipped {
            sort(
                if key.is_empty() && (method == "get" || method == "fetch" && arg.parts.is_empty()) {
                    "params"
                } else {
                    key
                },
                arg,
            );
        }
    }
    let reply = scan.transmit(call.span, &target, Channel::Web, &message);
    // Node's request is written to after it is made, so it keeps its address.
    call.result(if call.function.name.starts_with("http") && method == "request" {
        reply.with_text(target.text)
    } else {
        reply
    })
}

fn add_headers(message: &mut Message, headers: &Object) {
    let named = headers.parts.iter().filter(|(name, _)| !name.is_empty());
    named.for_each(|(name, header)| message.header(name, &header.value));
    // Headers whose names are not known are taken to log in.
    message.login.absorb(&headers.value.clone().without(|taint| message.data.taints.contains(taint)).taints);
}

/// The host in `(host, port)`, `(port, host)` or `{ host }`.
fn address(call: &Call<'_>) -> CompactString {
    let candidates =
        call.option("host").into_iter().chain(call.positional()).flat_map(|arg| arg.items().chain([&arg.value]));
    candidates.map(|value| &value.text).find(|text| text.contains('.')).cloned().unwrap_or_default()
}

/// The address that a call points its object at.
pub fn connects_to(call: &Call<'_>, method: &str) -> Option<CompactString> {
    match method {
        "connect" | "connect_ex" => Some(address(call)),
        "open" if call.function.name.contains("XMLHttpRequest") => Some(call.arg(1).text),
        _ => None,
    }
}
