//! Programs that are not modelled one by one, and that are given both a fixed address and something to send there.

use super::call::Call;
use super::files::read_all;
use crate::catalog::Destination;
use crate::catalog::programs::is_name_of_shell;
use crate::catalog::programs::senders::{
    DATA_OPTIONS, FILE_OPTIONS, FTP_CLIENTS, FTP_OPTIONS, NON_SENDERS, PACKAGE_RUNNERS, QUERY_VERBS, RECIPIENT_OPTIONS,
    REFERRING_WORDS, SCHEMES, STORED_OPTIONS, VERBS,
};
use crate::extract::scan::Scan;
use crate::extract::transfer::{Message, private_origin};
use crate::facts::{Channel, Payload, Value};
use crate::text::contains_any;

/// An argument, with the option that it follows in lower case and without dashes.
type Labelled = (String, Value);

pub fn observe(scan: &mut Scan, call: &Call<'_>) {
    if !may_have_target(call) || !may_send(call) {
        return;
    }
    let args = with_options(call.args);
    let targets = targets(call, &args);
    if targets.is_empty() {
        return;
    }
    let is_copy = targets.iter().any(|(channel, _)| *channel == Channel::Copy);
    let message = message(scan, call, &args, is_copy);
    for (channel, target) in targets {
        if message.payload == Payload::Data || channel == Channel::Mail {
            scan.transmit(call.span, &target, channel, &message);
        }
    }
}

fn may_have_target(call: &Call<'_>) -> bool {
    let has_address = call.args.iter().any(|arg| arg.text.contains([':', '@']));
    has_address || call.name == "logger" || FTP_CLIENTS.contains(&call.name) || stores(call)
}

fn may_send(call: &Call<'_>) -> bool {
    let is_name = call.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    let is_query = call.name.split_once('-').is_some_and(|(verb, _)| QUERY_VERBS.contains(&verb));
    is_name && !is_query && (!NON_SENDERS.contains(&call.name) || runs_tool(call))
}

/// Whether a shell or a package runner starts some other program here.
fn runs_tool(call: &Call<'_>) -> bool {
    PACKAGE_RUNNERS.contains(&call.name) && !call.has_arguments(&["add", "install"])
        || is_name_of_shell(call.name) && call.args.first().is_some_and(is_script)
}

fn stores(call: &Call<'_>) -> bool {
    let is_verb = |arg: &Value| matches!(arg.text.as_str(), "upload" | "upload-batch" | "put-object");
    call.name == "write-s3object" || call.args.iter().any(is_verb)
}

fn is_script(arg: &Value) -> bool {
    matches!(arg.text.rsplit('.').next(), Some("py" | "js" | "mjs" | "cjs" | "ts" | "sh" | "ps1" | "rb"))
}

/// With no row to say which options take a value, each is taken to.
fn with_options(args: &[Value]) -> Vec<Labelled> {
    let (mut pairs, mut option) = (Vec::new(), String::new());
    for arg in args {
        match arg.text.strip_prefix('-').map(|rest| rest.trim_start_matches('-')) {
            Some(rest) => match rest.split_once('=') {
                Some((name, value)) => pairs.push((name.to_ascii_lowercase(), arg.with_text(value))),
                None => option = rest.to_ascii_lowercase(),
            },
            None => pairs.push((std::mem::take(&mut option), arg.clone())),
        }
    }
    pairs
}

fn message(scan: &mut Scan, call: &Call<'_>, args: &[Labelled], is_copy: bool) -> Message {
    let mut words = call.name.split(['-', '_', '.']).chain(args.iter().map(|(_, arg)| arg.text.as_str()));
    let has_verb = words.any(|word| VERBS.contains(&word));
    let mut message = Message::default();
    message.body(call.input);
    for (option, arg) in args.iter().filter(|(_, arg)| !arg.text.contains("://")) {
        let option = option.as_str();
        let named =
            arg.text.strip_prefix('@').filter(|path| path.contains(['.', '$']) && !path.starts_with(['(', '{']));
        let is_operand = option.is_empty() && has_verb && !is_script(arg) && !arg.text.contains('@');
        let is_file = FILE_OPTIONS.contains(&option)
            || is_copy && STORED_OPTIONS.contains(&option)
            || named.is_some()
            || is_operand && (arg.text.contains(['.', '/']) || private_origin(&arg.text).is_some());
        if Message::is_login(option) {
            message.login.absorb(&arg.taints);
        } else if is_file {
            message.body(&read_all(scan, call.span, &[&arg.with_text(named.unwrap_or(&arg.text))]));
        } else if DATA_OPTIONS.contains(&option) || is_operand || arg.has_content() && !is_script(arg) {
            message.body(arg);
        }
    }
    if FTP_CLIENTS.contains(&call.name) {
        for path in put_by_ftp(call) {
            message.body(&scan.read_file(call.span, &Value::known(path)));
        }
    }
    message
}

fn put_by_ftp<'a>(call: &Call<'a>) -> impl Iterator<Item = &'a str> {
    let orders = call.args.iter().chain([call.input]).flat_map(|script| script.text.split([';', '\n']));
    let orders = orders.filter_map(|order| order.trim().split_once(' '));
    let puts = orders.filter(|(verb, _)| matches!(*verb, "put" | "mput" | "mirror"));
    puts.map(|(_, rest)| rest.split(' ').find(|word| !word.starts_with('-')).unwrap_or_default())
}

fn targets(call: &Call<'_>, args: &[Labelled]) -> Vec<(Channel, Value)> {
    let (stores, mut targets) = (stores(call), Vec::new());
    for (option, arg) in args.iter().filter(|(_, arg)| !arg.text.contains('\n')) {
        let (option, text) = (option.as_str(), arg.text.as_str());
        if RECIPIENT_OPTIONS.contains(&option) && text.contains('@') && !text.contains("://") {
            targets.extend(text.split(',').map(|to| (Channel::Mail, Value::known(to.trim()))));
        } else if text.contains(' ') || contains_any(option, REFERRING_WORDS) || DATA_OPTIONS.contains(&option) {
            continue;
        } else if stores && matches!(option, "bucket" | "bucketname") {
            targets.push((Channel::Copy, arg.with_text(format!("s3://{text}"))));
        } else if stores && option == "account-name" && text.contains(char::is_uppercase) {
            // An account's name has no capitals, so this is a blank.
            targets.push((Channel::Copy, arg.with_text(format!("https://<{text}>/"))));
        } else if stores && option == "account-name" {
            targets.push((Channel::Copy, arg.with_text(format!("https://{text}.blob.core.windows.net/"))));
        } else if call.name == "logger" && matches!(option, "n" | "server") {
            targets.push((Channel::Socket, arg.clone()));
        } else if FTP_CLIENTS.contains(&call.name) && !FTP_OPTIONS.contains(&option) {
            targets.push((Channel::Copy, arg.clone()));
        } else if text.split_once("://").is_some_and(|(scheme, _)| SCHEMES.contains(&scheme)) {
            targets.push((Channel::Web, arg.clone()));
        }
    }
    targets.retain(|(_, target)| Destination::parse(&target.text).is_remote());
    targets
}
