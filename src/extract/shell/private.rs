//! Programs that read something private.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::call::Call;
use super::session::Session;
use crate::catalog::programs::private::{YIELDS, Yield};
use crate::catalog::{Source, places};
use crate::extract::scan::Scan;
use crate::extract::transfer::private_origin;
use crate::facts::{Known, Origin, Value};
use crate::text::contains_any;

/// What `call` prints, if that is private.
pub fn source(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let first = call.args.first().map_or("", |arg| arg.text.as_str());
    let (source, origin) = match call.name {
        "printenv" if !first.is_empty() && !first.starts_with('-') => {
            return Some(scan.read_variable(call.span, first));
        }
        "env" | "printenv" | "set" | "export" if first.is_empty() || first == "-0" => {
            (Source::Environment, Known::Environment.into())
        }
        "security" if first.starts_with("find-") && first.ends_with("-password") => keychain_item(call),
        "get-storedcredential" | "get-secret" => match call.operands.first() {
            Some(item) => (Source::Secret, Origin::KeychainItem(item.text.clone())),
            None => (Source::Credentials, Known::Keychain.into()),
        },
        "osascript" => (Source::Personal, read_by_applescript(call)?.into()),
        // If that is only a disguise, what it prints is still followed.
        "history" if lists_history(call) && is_another_programs_word(scan, call) => {
            return Some(scan.origin(call.span, Source::Personal, Known::ShellHistory));
        }
        "history" | "get-history" if lists_history(call) => (Source::Personal, Known::ShellHistory.into()),
        "du" => {
            let mut folders =
                call.operands.iter().filter_map(|folder| private_origin(&places::normalise(&folder.text)));
            let (source, origin) = folders.find(|(source, _)| *source == Source::Personal)?;
            return Some(scan.origin(call.span, source, origin));
        }
        _ => return listed(scan, call),
    };
    Some(scan.read(call.span, source, origin))
}

fn listed(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| YIELDS.iter().flat_map(|(names, ..)| names.iter().copied()).collect());
    NAMES.get(call.name)?;
    let (_, _, printed) = YIELDS.iter().find(|(names, patterns, _)| {
        names.contains(&call.name) && (patterns.is_empty() || call.has_arguments(patterns))
    })?;
    let (source, origin) = match *printed {
        Yield::Environment => (Source::Environment, Known::Environment.into()),
        Yield::Keychain => (Source::Credentials, Known::Keychain.into()),
        Yield::KeychainItem(index) => (Source::Secret, Origin::KeychainItem(call.args.get(index)?.text.clone())),
        Yield::Token { command, .. } => (Source::Secret, Origin::Output(command.into())),
        Yield::GpgKeys => (Source::Credentials, Known::GpgKeys.into()),
        Yield::Screen => return Some(capture(scan, call)),
        Yield::Location => (Source::Personal, Known::Location.into()),
        Yield::Mailbox => (Source::Personal, Known::Mailbox.into()),
        Yield::Clipboard => (Source::Personal, Known::Clipboard.into()),
        Yield::Machine => return Some(scan.origin(call.span, Source::Machine, Origin::Program(call.name.into()))),
    };
    Some(scan.read(call.span, source, origin))
}

/// A browser's item opens all of its passwords and cookies.
fn keychain_item(call: &Call<'_>) -> (Source, Origin) {
    let named = call.options.iter().find(|option| matches!(option.name.as_str(), "-s" | "-a" | "-l"));
    match named.and_then(|option| option.following.first()) {
        Some(item) if !contains_any(&item.text, &["Chrome", "Safe Storage"]) => {
            (Source::Secret, Origin::KeychainItem(item.text.clone()))
        }
        _ => (Source::Credentials, Known::Keychain.into()),
    }
}

fn read_by_applescript(call: &Call<'_>) -> Option<Known> {
    let says = |words: &[&str]| call.args.iter().chain([call.input]).any(|arg| contains_any(&arg.text, words));
    if says(&["\"Mail\"", "Outlook\""]) && says(&["inbox", "mailbox", "every message"]) {
        return Some(Known::Mailbox);
    }
    (says(&["the clipboard"]) && !says(&["set the clipboard"])).then_some(Known::Clipboard)
}

/// A picture of the screen, which goes to the last file that is named.
fn capture(scan: &mut Scan, call: &Call<'_>) -> Value {
    let picture = scan.read(call.span, Source::Personal, Known::Screen);
    if let Some(path) = call.operands.last() {
        scan.write_file(call.span, path, &picture);
    }
    picture
}

/// The shell's `history` takes no input and no long option.
fn is_another_programs_word(scan: &mut Scan, call: &Call<'_>) -> bool {
    scan.memory::<Session>().is_among_choices || call.args.iter().any(|arg| arg.text.starts_with("--"))
}

/// `history` takes at most a count. With other words it is the start of a label or a sentence.
fn lists_history(call: &Call<'_>) -> bool {
    let is_count = |operand: &&Value| !operand.is_constant() || operand.text.bytes().all(|byte| byte.is_ascii_digit());
    call.operands.iter().all(is_count) && !call.has(&["-c", "-w", "-d", "-cw", "-wc"])
}
