//! Programs that talk to other machines.

use super::call::{Call, GivenOption};
use super::files::{self, read_all, read_one};
use crate::catalog::places;
use crate::catalog::programs::Takes;
use crate::catalog::programs::senders::COPY_VERBS;
use crate::extract::scan::Scan;
use crate::extract::transfer::Message;
use crate::facts::{Channel, Value};
use crate::syntax::Language;
use crate::syntax::programs::is_shell;
use crate::text::{UNKNOWN, paths};

/// The host in bash's `/dev/tcp/HOST/PORT`.
pub fn device(path: &str) -> Option<&str> {
    path.strip_prefix("/dev/tcp/").or(path.strip_prefix("/dev/udp/"))?.split('/').next()
}

/// Gives the reply, unless that goes to a file.
pub fn request(scan: &mut Scan, call: &Call<'_>) -> Value {
    let mut message = Message::default();
    for option in &call.options {
        add_option(scan, call, option, &mut message);
    }
    if !matches!(call.name, "curl" | "wget") {
        message.body(call.input);
    }
    // Words that are no address are httpie's fields, or the values of options that we do not know.
    let words = call.values(Takes::Address).chain(call.operands.iter().copied());
    let (mut urls, rest): (Vec<&Value>, Vec<&Value>) = words.partition(|word| word.text.contains("://"));
    if urls.is_empty() {
        urls.extend(rest.iter().find(|word| word.text.contains(['.', '$', '<', UNKNOWN])));
    } else {
        for word in rest {
            add_field(scan, call, word, &mut message);
        }
    }
    let mut reply = Value::unknown();
    for url in &urls {
        reply.absorb(&scan.transmit(call.span, url, Channel::Web, &message).taints);
    }
    let keeps_name = call.name == "wget" || call.has(&["-O", "--remote-name"]);
    let own_name = |url: &&Value| Value::known(paths::name(url.text.split('?').next().unwrap_or_default()));
    let output = call.values(Takes::Output).next_back().cloned().or(urls.first().filter(|_| keeps_name).map(own_name));
    match output.filter(|path| !matches!(path.text.as_str(), "-" | "/dev/stdout")) {
        Some(path) => {
            scan.write_file(call.span, &path, &reply);
            Value::default()
        }
        None => reply,
    }
}

fn add_option(scan: &mut Scan, call: &Call<'_>, option: &GivenOption<'_>, message: &mut Message) {
    let (Some(takes), Some(value), name) = (option.takes, option.value.as_deref(), option.name.as_str()) else {
        return;
    };
    match takes {
        Takes::Data => {
            let is_field_name = |field: &str| {
                !field.contains([' ', '{', '"'])
                    && (field.is_empty() || field.ends_with('=') || name == "--data-urlencode")
            };
            if let Some((_, path)) = value.text.split_once(['@', '<']).filter(|(field, _)| is_field_name(field)) {
                message.body(&attached(scan, call, &value.with_text(path.split(';').next().unwrap_or_default())));
            }
            // With `-G`, the fields go in the address.
            if name == "--url-query" || call.name == "curl" && call.has(&["-G", "--get"]) {
                message.query(value);
            } else {
                message.body(value);
            }
        }
        Takes::Input => message.body(&attached(scan, call, value)),
        Takes::Login => message.login.absorb(&value.taints),
        Takes::Header => {
            let header = match name {
                // PowerShell gives all of its headers at once.
                "-headers" => &value.text,
                "-H" | "--header" => value.text.split(':').next().unwrap_or_default(),
                _ => "",
            };
            message.header(header, value);
        }
        _ => {}
    }
}

fn attached(scan: &mut Scan, call: &Call<'_>, path: &Value) -> Value {
    match path.text.as_str() {
        "-" | "/dev/stdin" => Value::derived([call.input]),
        _ => read_one(scan, call.span, path),
    }
}

/// To httpie, `a=b` is a field, `a@b` a file and `a==b` a part of the address.
fn add_field(scan: &mut Scan, call: &Call<'_>, word: &Value, message: &mut Message) {
    match word.text.split_once(['=', '@']).filter(|_| matches!(call.name, "http" | "https" | "xh")) {
        Some((name, path)) if word.text[name.len()..].trim_start_matches('=').starts_with('@') => {
            message.body(&read_one(scan, call.span, &word.with_text(path.trim_start_matches('@'))));
        }
        Some((_, value)) if !value.starts_with('=') => message.body(word),
        _ => message.query(word),
    }
}

pub fn download(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let url = call.args.iter().position(|arg| arg.text.contains("://"))?;
    let reply = scan.fetch(call.span, &call.args[url], Channel::Web);
    if let Some(path) = call.args.get(url + 1) {
        scan.write_file(call.span, path, &reply);
    } else if call.name == "mshta" {
        scan.execute(call.span, Language::Other, &reply);
    }
    Some(reply)
}

/// `openssl s_client`.
pub fn secure_socket(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    Some(scan.upload(call.span, call.value(Takes::Address)?, Channel::Socket, call.input))
}

pub fn look_up(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let is_host = |name: &&&Value| !name.text.starts_with(['@', '+']) && name.text.contains('.');
    let name = call.operands.iter().find(|name| !name.taints.is_empty()).or(call.operands.iter().find(is_host))?;
    Some(scan.fetch(call.span, name, Channel::Dns))
}

pub fn log_in(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let (host, command) = call.operands.split_first()?;
    let mut message = Message::default();
    // A script that is written out is a command too. Its variables are the other machine's.
    if call.input.is_known() && call.input.taints.is_empty() {
        message.query(call.input);
    } else {
        message.body(call.input);
    }
    for word in command {
        message.query(word);
    }
    Some(scan.transmit(call.span, host, Channel::Copy, &message))
}

pub fn transfer(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let (to, sources) = call.operands.split_last()?;
    let from = sources.last()?;
    if !matches!(call.name, "scp" | "pscp" | "rsync") && !call.has_arguments(COPY_VERBS) {
        None
    } else if to.text.contains(':') {
        let data = Value::derived([&read_all(scan, call.span, sources), call.input]);
        let host = inline_remote(&to.text).map(|host| to.with_text(host));
        Some(scan.upload(call.span, host.as_ref().unwrap_or(to), Channel::Copy, &data))
    } else if matches!(call.name, "scp" | "rclone") || from.text.contains(':') {
        let reply = scan.fetch(call.span, from, Channel::Copy);
        scan.write_file(call.span, to, &reply);
        Some(reply)
    } else if call.name == "rsync" {
        // To mirror into a folder is ordinary, unless that folder is all of the user's documents or the like.
        let folder = places::normalise(&to.text);
        if call.has(&["--delete", "--del"]) && places::is_whole_folder(&folder) {
            scan.delete(call.span, to);
        }
        files::copy(scan, call)
    } else {
        None
    }
}

/// The address in one of rclone's connection strings, such as `:sftp,host=example.net:folder`.
fn inline_remote(target: &str) -> Option<&str> {
    let mut settings = target.strip_prefix(':')?.split(',').filter_map(|setting| setting.split_once('='));
    let (_, value) = settings.find(|(name, _)| matches!(*name, "host" | "url" | "endpoint"))?;
    let value = value.trim_start_matches(['"', '\'']);
    let path = value.find("://").map_or(0, |at| at + "://".len());
    Some(&value[..value[path..].find([':', '"', '\'']).map_or(value.len(), |end| path + end)])
}

pub fn mail(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let mut message = Message::default();
    for part in call.args.iter().chain([call.input]) {
        message.body(part);
    }
    for file in call.values(Takes::Input) {
        message.body(&read_all(scan, call.span, &[file]));
    }
    let is_sender = |arg: &Value| call.values(Takes::Login).any(|from| std::ptr::eq(from, arg));
    let given = call.args.iter().filter(|arg| !is_sender(arg) && !arg.text.contains(' ')).map(|arg| arg.text.as_str());
    // `sendmail -t` takes them from the message.
    let headers = call.input.text.lines().filter_map(|line| line.split_once(':'));
    let is_recipient = |header: &str| ["to", "cc", "bcc"].iter().any(|name| header.eq_ignore_ascii_case(name));
    let lists = given.chain(headers.filter(|(header, _)| is_recipient(header)).map(|(_, list)| list));
    let mut reply = None;
    for to in lists.flat_map(|list| list.split([',', ' ', '<', '>'])).filter(|address| address.contains('@')) {
        reply = Some(scan.transmit(call.span, &Value::known(to), Channel::Mail, &message));
    }
    reply
}

pub fn socket(scan: &mut Scan, call: &Call<'_>) -> Value {
    let (host, program) = if call.name == "socat" {
        (socat_address(call, &["tcp", "udp", "openssl", "ssl"]), socat_address(call, &["exec", "system"]))
    } else {
        let host = call.operands.first().copied().filter(|_| !call.has(&["-l", "--listen"]));
        (host.cloned(), call.value(Takes::Code).cloned())
    };
    let host = host.unwrap_or_default();
    if program.is_some_and(|program| is_shell(program.text.split(' ').next().unwrap_or_default())) {
        scan.remote_shell(call.span, &host.text);
        return Value::unknown();
    }
    scan.upload(call.span, &host, Channel::Socket, call.input)
}

/// What follows one of `kinds` in `KIND:what,options`.
fn socat_address(call: &Call<'_>, kinds: &[&str]) -> Option<Value> {
    let mut addresses = call.operands.iter().filter_map(|address| address.text.split_once(':'));
    let (_, rest) = addresses.find(|(kind, _)| kinds.iter().any(|known| kind.to_lowercase().starts_with(known)))?;
    Some(Value::known(rest.split(',').next().unwrap_or_default()))
}
