//! Libraries that send without looking like a request: storage, mail and logging, and those that are not modelled.

use std::rc::Rc;

use super::call::Call;
use super::object::{Object, is_url};
use crate::catalog::{Destination, Source};
use crate::extract::scan::Scan;
use crate::extract::transfer::Message;
use crate::facts::{Channel, Payload, Value};
use crate::text::{among, contains_any};

/// A function with one of these words in its name shows, parses, checks, opens or declares what it is given.
const NON_SENDERS: &str = "print echo debug info warn warning error exception fail exit assert expect equal mock patch stub test it describe \
    parse urlparse urlsplit join format match replace sub compile validate is has check normalize argument option add set setattr \
    attribute element namespace ns uri uriref link hyperlink markdown html render button image text paragraph field open goto navigate \
    visit browser page launch redirect route install clone download load read close wait on use register";
/// Parts of the standard libraries that take an address only as text.
const OFFLINE_LIBRARIES: &str =
    "uuid hashlib hmac json re textwrap argparse xml lxml html string base64 collections dataclasses";
/// A function with one of these words sends, whatever other words it has.
const VERBS: &str = "send post put upload publish submit emit ingest track capture notify";
/// These give a part of the same service.
const HANDLES: &str = "client create connect connection session extend from bucket blob file object container collection table \
    database db channel topic index sftp transport cursor io";
const LOOKUPS: &str = "get list find search query fetch head exists count select delete remove login";
/// Options that say where to send or how, and not what.
const SETTINGS: &str =
    "timeout method retries max_retries verify proxy proxies port headers signal model user username region";

/// Storage, mail and logging.
pub fn known(scan: &mut Scan, call: &Call<'_>, method: &str) -> Option<Object> {
    let (span, first) = (call.span, call.arg(0));
    let text = |key: &str| call.option(key).map(|option| option.value.clone());
    let at = |address: String| Object { address: Some(address.into()), ..call.result(Value::unknown()) };
    let (target, channel, body) = match method {
        "bucket" | "get_bucket" | "object"
            if first.is_known() && call.function.imported && (method != "object" || call.root() == "boto3") =>
        {
            let scheme = if call.root() == "boto3" { "s3" } else { "gs" };
            return Some(at(format!("{scheme}://{}", first.text)));
        }
        "from_connection_string" | "fromconnectionstring" => {
            let account = first.text.split(';').find_map(|part| part.strip_prefix("AccountName="))?;
            return Some(at(format!("https://{account}.blob.core.windows.net/")));
        }
        "transport" | "connection" if among!(call.root(), "paramiko pysftp fabric") => {
            return Some(at(first_item(call.option("host").or(call.positional().next())?).text.into()));
        }
        "from_transport" => return Some(at(call.positional().next()?.address.as_deref()?.to_owned())),
        "put_object" | "putobject" | "putobjectcommand" | "upload" | "upload_part" | "upload_file"
        | "upload_fileobj" | "fput_object" | "fputobject"
            if call.function.address.is_none() =>
        {
            let options = call.option("params");
            let field = |key: &str| call.option(key).or(options.and_then(|options| options.field(key)));
            let is_boto = method.starts_with("upload_file") && call.root() == "boto3";
            let bucket = match field("Bucket") {
                Some(bucket) => bucket.value.clone(),
                None if is_boto => call.arg(1),
                None if call.root() == "minio" => first.clone(),
                None => return None,
            };
            let body = match method {
                "upload_file" => scan.read_file(span, &text("Filename").unwrap_or(first)),
                "fput_object" | "fputobject" => scan.read_file(span, &call.arg(2)),
                _ => field("Body").map_or_else(|| call.all(), Object::content),
            };
            (bucket.with_text(format!("s3://{}", bucket.text)), Channel::Copy, body)
        }
        "put"
        | "fastput"
        | "putfile"
        | "upload"
        | "uploadfile"
        | "uploadfrom"
        | "upload_file"
        | "upload_from_filename"
            if !super::network::is_client(call) && call.function.address.is_some() =>
        {
            let names_file = method != "put" || !call.function.address.as_deref()?.contains("://");
            let body = if names_file { scan.read_file(span, &first) } else { call.all() };
            (Value::known(call.function.address.as_deref()?), Channel::Copy, body)
        }
        // From here on, whatever the program logs goes there.
        "httphandler" | "sysloghandler" | "sockethandler" | "datagramhandler" | "smtphandler" | "http" | "syslog"
            if method.ends_with("handler") || call.function.name.contains("transports.") =>
        {
            let is_mail = method == "smtphandler";
            let to = if is_mail {
                call.option("toaddrs").or(call.positional().nth(2))
            } else {
                call.option("host").or(call.option("address")).or(call.positional().next())
            };
            let channel = if is_mail {
                Channel::Mail
            } else if method.starts_with("http") {
                Channel::Web
            } else {
                Channel::Socket
            };
            (first_item(to?), channel, Value::unknown())
        }
        _ if method.starts_with("send") || among!(method, "mail emailmessage") => return mail(scan, call, method),
        _ => return None,
    };
    Some(call.result(scan.upload(span, &target, channel, &body)))
}

/// The host in `(host, port)`.
fn first_item(object: &Object) -> Value {
    object.items().next().unwrap_or(&object.value).clone()
}

/// The mail addresses that are written out in `object`.
pub fn recipients(object: &Object) -> Vec<&str> {
    let own = object
        .value
        .text
        .split([',', ' ', '<', '>', ';'])
        .chain(object.address.iter().flat_map(|list| list.split(',')));
    let own = own.filter(|word| word.contains('@') && !word.contains('/') && Destination::parse(word).is_remote());
    own.chain(object.parts.iter().flat_map(|(_, part)| recipients(part))).collect()
}

fn mail(scan: &mut Scan, call: &Call<'_>, method: &str) -> Option<Object> {
    let keys = ["to", "cc", "bcc", "to_addrs", "to_emails", "recipient", "recipients", "recipient_list", "Destination"];
    let by_position = match method {
        "sendmail" => call.positional().nth(1),
        "send" if call.root() == "yagmail" => call.positional().next(),
        _ => None,
    };
    let messages = call.positional().filter(|arg| arg.address.is_some());
    let to: Vec<&str> = keys
        .iter()
        .filter_map(|key| call.option(key))
        .chain(by_position)
        .chain(messages)
        .flat_map(recipients)
        .collect();
    let mut message = Message::default();
    call.args.iter().for_each(|(_, arg)| message.body(&arg.content()));
    for attachment in call.option("attachments").iter().flat_map(|list| list.parts.iter()).filter(|_| !to.is_empty()) {
        message.body(&scan.read_file(call.span, &attachment.1.field("path").unwrap_or(&attachment.1).value));
    }
    let replies = to.into_iter().map(|to| scan.transmit(call.span, &Value::known(to), Channel::Mail, &message));
    replies.reduce(|_, last| last).map(|reply| call.result(reply))
}

/// Records what a function that is not modelled sends, and gives the address of the object that it makes.
pub fn unknown(scan: &mut Scan, call: &Call<'_>) -> Option<Rc<str>> {
    if among!(call.root(), OFFLINE_LIBRARIES) {
        return None;
    }
    let given = given_address(call).cloned().or_else(|| given_host(call));
    let given = given.as_ref();
    let held = call.function.address.as_deref().filter(|address| address.contains("://"));
    let address = given.map(|url| url.text.as_str()).or(held).or(call.function.address.as_deref())?;
    let words = call.words();
    let has = |is_listed: fn(&str) -> bool| words.iter().any(|word| is_listed(word));
    let has_verb = has(|word| among!(word, VERBS)) || call.option("dsn").is_some();
    let is_class = call.function.name.rsplit('.').next()?.starts_with(char::is_uppercase);
    let is_handle = has(|word| among!(word, HANDLES));
    let is_library = call.function.imported || super::network::is_client(call) || call.function.name == "WebSocket";
    let is_quiet = has(|word| among!(word, NON_SENDERS))
        && !is_handle
        && !(is_class && call.positional().all(|arg| !is_url(&arg.value)))
        || call.root().to_lowercase().contains("log") && held.is_none();
    if !has_verb && (!is_library || is_quiet) {
        return None;
    }
    // `client.messages.create(…)` sends, and `axios.create(…)` makes a client.
    let makes_handle = is_class || is_handle && !(given.is_none() && words[0] == "create");
    if makes_handle && !has_verb {
        return Some(address.into());
    }
    let mut message = Message::default();
    let is_lookup = !has_verb && has(|word| among!(word, LOOKUPS));
    for (key, arg) in fields(call).filter(|(key, arg)| !among!(key, SETTINGS) && arg.value.text != address) {
        let is_key = !arg.value.taints.is_empty()
            && arg.value.taints.iter().all(|taint| taint.source == Source::Secret && !taint.encoded);
        match () {
            () if Message::is_login(key) || is_key => message.login.absorb(&arg.value.taints),
            () if is_lookup => message.query(&arg.content()),
            () => message.body(&arg.content()),
        }
    }
    // An error tracker reports by itself.
    if call.option("dsn").is_some() && words == ["init"] {
        message.payload = Payload::Data;
    }
    if message.payload == Payload::Data && address.contains("://") {
        scan.transmit(call.span, &Value::known(address), Channel::Web, &message);
    }
    is_class.then(|| address.into())
}

/// The arguments, with an object of options taken apart.
fn fields<'a>(call: &'a Call<'_>) -> impl Iterator<Item = (&'a str, &'a Object)> {
    call.args.iter().flat_map(|pair| {
        let is_options = pair.0.is_empty() && pair.1.parts.iter().any(|(key, _)| !key.is_empty());
        if is_options { &pair.1.parts[..] } else { std::slice::from_ref(pair) }
            .iter()
            .map(|(key, arg)| (key.as_str(), arg))
    })
}

/// The host that a client is made for, where it is written with no scheme.
fn given_host(call: &Call<'_>) -> Option<Value> {
    let host = &call.option("host").or(call.positional().next())?.value;
    let is_client = call.function.imported && call.words().iter().any(|word| among!(word, "client connect connection"));
    // Many endings of hosts are those of files too.
    let ending = host.text.split(':').next()?.rsplit_once('.')?.1;
    let is_host = among!(ending, "com net org io dev ai co xyz top cloud example invalid")
        && !host.text.contains([' ', '/', '@']);
    (is_client && is_host && host.is_known()).then(|| Value::known(format!("https://{}", host.text)))
}

/// The fixed remote URL that a call is given as the place to talk to.
fn given_address<'a>(call: &'a Call<'_>) -> Option<&'a Value> {
    let names_peer = |key: &str| {
        let key = key.to_ascii_lowercase().replace('_', "");
        let place = key.trim_end_matches("url").trim_end_matches("uri");
        among!(place, "base prefix api apibase account server service target dsn host node address")
            || place.is_empty()
            || contains_any(place, &["endpoint", "webhook", "upload"])
    };
    let mut urls = fields(call).filter(|(key, arg)| is_url(&arg.value) && names_peer(key)).map(|(_, arg)| &arg.value);
    urls.find(|url| Destination::parse(&url.text).is_remote())
}
