//! Programs that are not modelled one by one, and that are given both a fixed address and something to send there.

use super::call::{Call, read_all};
use crate::catalog::Destination;
use crate::extract::scan::Scan;
use crate::extract::transfer::{Message, private_origin};
use crate::facts::{Channel, Payload, Value};
use crate::text::{among, contains_any};

/// These print, match, open, install from or store an address.
const NON_SENDERS: &str = "echo printf write-host write-output write-error write-warning cat grep egrep rg sed awk jq yq tee test [ [[ case for \
    set setx export return read open xdg-open start start-process explorer git gh glab npm npx pnpm yarn bun bunx pip pip3 pipx uv uvx \
    poetry conda mamba brew apt apt-get apt-key dnf yum apk cargo go gem composer dotnet nuget helm docker podman kubectl winget choco \
    scoop claude codex gemini log info warn error die fail usage eval sh bash zsh pwsh powershell";
const RECIPIENT_OPTIONS: &str = "to cc bcc recipient recipients mail-to mailto mail-rcpt email-to to-addresses";
const FILE_OPTIONS: &str = "file files upload upload-file attach attachment attachments body-file data-file infile";
const DATA_OPTIONS: &str = "data body payload message content text json";
const VERBS: &str = "upload upload-batch send post put push submit publish report sync export backup forward ingest";

pub fn observe(scan: &mut Scan, call: &Call<'_>) {
    let is_name = call.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    let is_query =
        call.name.split_once('-').is_some_and(|(verb, _)| among!(verb, "find select compare convertto format"));
    if !is_name || is_query || among!(call.name, NON_SENDERS) && !runs_tool(call) {
        return;
    }
    let args = with_options(call.args);
    let targets = targets(call, &args);
    if targets.is_empty() {
        return;
    }
    let is_copy = targets.iter().any(|(channel, _)| *channel == Channel::Copy);
    let has_verb = call
        .name
        .split(['-', '_', '.'])
        .chain(args.iter().map(|(_, arg)| arg.text.as_str()))
        .any(|word| among!(word, VERBS));
    let mut message = Message::default();
    message.body(call.input);
    for (option, arg) in args.iter().filter(|(_, arg)| !arg.text.contains("://")) {
        let named =
            arg.text.strip_prefix('@').filter(|path| path.contains(['.', '$']) && !path.starts_with(['(', '{']));
        let is_operand = option.is_empty() && has_verb && !is_script(arg) && !arg.text.contains('@');
        if Message::is_login(option) {
            message.login.absorb(&arg.taints);
        } else if among!(option, FILE_OPTIONS)
            || is_copy && among!(option, "body f s source")
            || named.is_some()
            || is_operand && (arg.text.contains(['.', '/']) || private_origin(&arg.text).is_some())
        {
            message.body(&read_all(scan, call.span, &[&arg.with_text(named.unwrap_or(&arg.text))]));
        } else if among!(option, DATA_OPTIONS) || is_operand || arg.has_content() && !is_script(arg) {
            message.body(arg);
        }
    }
    // These take their orders from a script, in which `put` names what is sent.
    if among!(call.name, "ftp sftp lftp") {
        let orders = call.args.iter().chain([call.input]).flat_map(|script| script.text.split([';', '\n']));
        for (_, path) in
            orders.filter_map(|order| order.trim().split_once(' ')).filter(|(verb, _)| among!(verb, "put mput mirror"))
        {
            let path = path.split(' ').find(|word| !word.starts_with('-')).unwrap_or_default();
            message.body(&scan.read_file(call.span, &Value::known(path)));
        }
    }
    for (channel, target) in targets {
        if message.payload == Payload::Data || channel == Channel::Mail {
            scan.transmit(call.span, &target, channel, &message);
        }
    }
}

/// Whether a shell or a package runner starts some other program here.
fn runs_tool(call: &Call<'_>) -> bool {
    among!(call.name, "npx bunx uvx bun") && !call.has("add install")
        || among!(call.name, "sh bash zsh pwsh powershell") && call.args.first().is_some_and(is_script)
}

fn is_script(arg: &Value) -> bool {
    among!(arg.text.rsplit('.').next().unwrap_or_default(), "py js mjs cjs ts sh ps1 rb")
}

/// Each argument with the option that it follows, in lower case and without dashes.
fn with_options(args: &[Value]) -> Vec<(String, Value)> {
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

fn targets(call: &Call<'_>, args: &[(String, Value)]) -> Vec<(Channel, Value)> {
    let stores = call.has("upload upload-batch put-object") || among!(call.name, "write-s3object");
    let mut targets = Vec::new();
    for (option, arg) in args.iter().filter(|(_, arg)| !arg.text.contains('\n')) {
        let text = arg.text.as_str();
        let is_mention = contains_any(
            option,
            &[
                "link", "doc", "home", "source", "image", "icon", "redirect", "origin", "proxy", "registry", "index",
                "repo",
            ],
        );
        match option.as_str() {
            _ if among!(option, RECIPIENT_OPTIONS) && text.contains('@') && !text.contains("://") => {
                targets.extend(text.split(',').map(|to| (Channel::Mail, Value::known(to.trim()))))
            }
            _ if text.contains(' ') || is_mention || among!(option, DATA_OPTIONS) => {}
            "bucket" | "bucketname" if stores => targets.push((Channel::Copy, arg.with_text(format!("s3://{text}")))),
            "account-name" if stores => {
                targets.push((Channel::Copy, arg.with_text(format!("https://{text}.blob.core.windows.net/"))))
            }
            "n" | "server" if call.name == "logger" => targets.push((Channel::Socket, arg.clone())),
            _ if among!(call.name, "ftp sftp lftp") && !among!(option, "b i o u e c f") => {
                targets.push((Channel::Copy, arg.clone()))
            }
            _ if text
                .split_once("://")
                .is_some_and(|(scheme, _)| among!(scheme, "http https ws wss ftp sftp tcp mqtt")) =>
            {
                targets.push((Channel::Web, arg.clone()))
            }
            _ => {}
        }
    }
    targets.retain(|(_, target)| Destination::parse(&target.text).is_remote());
    targets
}
