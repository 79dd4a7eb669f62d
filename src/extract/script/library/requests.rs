//! Requests on the web.

use super::{Call, files};
use crate::catalog::Source;
use crate::catalog::library::words::{HTTP_METHODS, REQUEST_OPTIONS, REQUEST_SETTINGS};
use crate::catalog::library::{self, NetworkCall, handles};
use crate::extract::scan::Scan;
use crate::extract::script::object::Object;
use crate::extract::transfer::Message;
use crate::facts::{Channel, Value};
use crate::syntax::Language;

/// The part of a URL object that holds what its query logs in with.
pub const LOGIN_PART: &str = "<login>";

pub fn call(scan: &mut Scan, call: &Call<'_>, kind: NetworkCall) -> Option<Object> {
    let (span, first) = (call.span, call.arg(0));
    Some(match kind {
        NetworkCall::WebConnection => {
            Object::handle(handles::CONNECTION, Value::known(call.argument(&["host"], 0).text.clone()))
        }
        NetworkCall::OnConnection => on_connection(scan, call).into(),
        NetworkCall::BlankRequest => Object::handle(handles::REQUEST, Value::unknown()),
        NetworkCall::Retrieve => {
            let reply = scan.fetch(span, call.argument(&["url"], 0), Channel::Web);
            let path = call.argument(&["filename"], 1);
            let path = if path.text.is_empty() { scan.makes_temporary(span.start) } else { path.clone() };
            scan.write_file(span, &path, &reply);
            Object::list([path.into()])
        }
        NetworkCall::Open if call.object(0).is_some_and(|request| request.name == handles::PREPARED) => {
            let url = first.taints.iter().find(|taint| taint.source == Source::Download);
            let url = Value::known(url.map_or("", |taint| taint.origin.text()));
            call.result(scan.upload(span, &url, Channel::Web, call.argument(&["data"], 1)))
        }
        NetworkCall::Contents if !first.text.contains("://") => files::read(scan, span, first).into(),
        NetworkCall::Open | NetworkCall::Contents => request(scan, call),
        NetworkCall::Request if is_request(call) => request(scan, call),
        _ => return None,
    })
}

fn on_connection(scan: &mut Scan, call: &Call<'_>) -> Value {
    let mut message = Message::default();
    message.query(call.argument(&["url"], 1));
    if let Some(body) = call.option("body").or(call.object(2)) {
        message.body(&body.content());
    }
    if let Some(headers) = call.option("headers").or(call.object(3)) {
        add_headers(&mut message, headers);
    }
    scan.transmit(call.span, &Value::known(call.holder().text.clone()), Channel::Web, &message)
}

fn is_request(call: &Call<'_>) -> bool {
    let is_url = |value: &Value| value.text.starts_with("http://") || value.text.starts_with("https://");
    // The default of a look-up is no address to fetch.
    let leading = if call.is_named("get") { 1 } else { 2 };
    // A reply has methods of these names too.
    library::is_http_client(call.root()) && !call.holder().has(Source::Download)
        || !call.callee.is_collection && call.values().take(leading).any(is_url)
}

/// Where a request goes. `skipped` arguments stand before the address.
fn target(call: &Call<'_>, skipped: usize) -> Value {
    let named = |key: &&str| {
        let field = call.args.first().filter(|(name, _)| name.is_empty()).and_then(|(_, options)| options.field(key));
        field.or_else(|| call.args.iter().find(|(name, _)| name == key).map(|(_, arg)| arg))
    };
    let target = ["url", "hostname", "host"].iter().find_map(named).map_or_else(|| call.arg(skipped), |arg| &arg.value);
    match call.callee.address.as_deref().filter(|_| !target.text.contains("://")) {
        Some(base) => Value::joined([&Value::known(base), target], "/"),
        None => target.clone(),
    }
}

fn request(scan: &mut Scan, call: &Call<'_>) -> Object {
    let is_general = call.is_named("request") || call.is_named("NewRequest");
    let starts_with_method = is_general
        && HTTP_METHODS.iter().any(|method| method.eq_ignore_ascii_case(&call.arg(0).text))
        || call.method() == "request" && matches!(call.root(), "requests" | "httpx" | "aiohttp" | "urllib3");
    let skipped = usize::from(starts_with_method && call.object(0).is_some());
    let (mut target, mut message) = (target(call, skipped), Message::default());
    if let Some(login) = call.object(skipped).and_then(|url| url.field(LOGIN_PART)) {
        message.login.absorb(&login.value.taints);
        target = target.without(|taint| login.value.taints.contains(taint));
    }
    for (index, (key, arg)) in call.args.iter().enumerate() {
        // The second argument of axios's `post` is the body, whatever its fields are called.
        let is_body = index == 1 && call.root() == "axios" && matches!(call.method(), "post" | "put" | "patch");
        if key.is_empty() && !is_body && REQUEST_OPTIONS.iter().any(|key| arg.field(key).is_some()) {
            for (key, option) in arg.parts() {
                add_option(&mut message, key, option);
            }
        } else if !key.is_empty() {
            add_option(&mut message, key, arg);
        } else if index > skipped {
            let is_query = call.is_named("get") || call.is_named("fetch") && arg.parts().is_empty();
            add_option(&mut message, if is_query { "params" } else { "body" }, arg);
        }
    }
    // JavaScript's `Request` is also what a server is given, so its tests make many that go nowhere.
    message.is_only_built =
        call.method() == "Request" && matches!(call.language(), Language::JavaScript | Language::TypeScript);
    let reply = scan.transmit(call.span, &target, Channel::Web, &message);
    match (call.root(), call.method()) {
        // Node's request is written to after it is made, so it keeps its address.
        ("http" | "https" | "", "request") => Object::handle(handles::REQUEST, reply.with_text(target.text)),
        (_, "Request") => Object::handle(handles::PREPARED, reply),
        _ => call.result(reply),
    }
}

fn add_option(message: &mut Message, key: &str, option: &Object) {
    match key {
        "auth" | "cert" => message.login.absorb(&option.value.taints),
        "headers" | "cookies" => add_headers(message, option),
        "params" | "path" | "searchParams" => message.query(&option.content()),
        _ if REQUEST_SETTINGS.contains(&key) || option.own.is_some() && option.value.taints.is_empty() => {}
        _ => message.body(&option.content()),
    }
}

fn add_headers(message: &mut Message, headers: &Object) {
    for (name, header) in headers.parts().iter().filter(|(name, _)| !name.is_empty()) {
        message.header(name, &header.value);
    }
    // Headers whose names are not known are taken to log in.
    message.login.absorb(&headers.value.clone().without(|taint| message.data.taints.contains(taint)).taints);
}
