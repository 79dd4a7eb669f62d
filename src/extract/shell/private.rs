//! Programs that read something private.

use super::call::Call;
use crate::catalog::{Source, places};
use crate::extract::scan::Scan;
use crate::extract::transfer::private_origin;
use crate::facts::{Known, Origin, Value};
use crate::text::{among, contains_any};

/// What `call` prints, if that is private.
pub fn source(scan: &mut Scan, call: &Call<'_>) -> Option<Value> {
    let first = call.args.first().map_or("", |arg| arg.text.as_str());
    let says = |words: &[&str]| call.args.iter().chain([call.input]).any(|arg| contains_any(&arg.text, words));
    let (source, origin) = match call.name {
        "printenv" if !first.is_empty() && !first.starts_with('-') => {
            return Some(scan.read_variable(call.span, first));
        }
        "env" | "printenv" | "set" | "export" if first.is_empty() || first == "-0" => {
            (Source::Environment, Known::Environment.into())
        }
        "get-childitem" | "gci" | "dir" | "ls" if first.eq_ignore_ascii_case("env:") => {
            (Source::Environment, Known::Environment.into())
        }
        "security" if first == "dump-keychain" => (Source::Credentials, Known::Keychain.into()),
        "security" if first.starts_with("find-") && first.ends_with("-password") => {
            let service = call.after("-s -a -l").map(|service| service.text.as_str());
            let is_browser =
                service.is_none_or(|service| service.contains("Chrome") || service.contains("Safe Storage"));
            if is_browser {
                (Source::Credentials, Known::Keychain.into())
            } else {
                (Source::Secret, Origin::KeychainItem(service.unwrap_or_default().into()))
            }
        }
        "secret-tool" | "keyring" | "pass" | "kwallet-query" if among!(first, "lookup search get show -r") => {
            let item = call.args.get(if call.name == "secret-tool" { 2 } else { 1 })?;
            (Source::Secret, Origin::KeychainItem(item.text.clone()))
        }
        "get-storedcredential" | "get-secret" => match call.operands("").first() {
            Some(item) => (Source::Secret, Origin::KeychainItem(item.text.clone())),
            None => (Source::Credentials, Known::Keychain.into()),
        },
        "cmdkey" | "vaultcmd" if first.starts_with("/list") => (Source::Credentials, Known::Keychain.into()),
        "screencapture" | "scrot" | "gnome-screenshot" | "grim" | "maim" | "spectacle" | "xwd" | "flameshot" => {
            return Some(capture(scan, call));
        }
        "import" if call.has("-window") => return Some(capture(scan, call)),
        "ffmpeg" if call.has("x11grab gdigrab") => return Some(capture(scan, call)),
        "corelocationcli" | "whereami" | "where-am-i" | "locateme" | "termux-location" | "gpspipe" => {
            (Source::Personal, Known::Location.into())
        }
        "gdbus" | "dbus-send" | "busctl" if says(&["GeoClue"]) => (Source::Personal, Known::Location.into()),
        "new-object" if says(&["GeoCoordinateWatcher"]) => (Source::Personal, Known::Location.into()),
        "new-object" if says(&["PasswordVault"]) => (Source::Credentials, Known::Keychain.into()),
        "osascript" if says(&["\"Mail\"", "Outlook\""]) && says(&["inbox", "mailbox", "every message"]) => {
            (Source::Personal, Known::Mailbox.into())
        }
        "osascript" if says(&["the clipboard"]) && !says(&["set the clipboard"]) => {
            (Source::Personal, Known::Clipboard.into())
        }
        "fetchmail" | "mbsync" | "offlineimap" | "notmuch" => (Source::Personal, Known::Mailbox.into()),
        "ls" | "dir" | "tree" | "du" => {
            let folders =
                call.operands("").into_iter().filter_map(|folder| private_origin(&places::normalise(&folder.text)));
            // The names in a folder of keys are not the keys.
            let origin = folders.filter(|(source, _)| *source == Source::Personal).map(|(_, origin)| origin).next()?;
            return Some(scan.origin(call.span, Source::Personal, origin));
        }
        "gpg" if call.has("--export-secret-keys") => (Source::Credentials, Known::GpgKeys.into()),
        "gh" if first == "auth" && call.has("token") => (Source::Secret, Origin::Variable("GH_TOKEN".into())),
        "gcloud" if call.has("print-access-token") => (Source::Secret, Origin::Variable("GCLOUD_TOKEN".into())),
        "aws" if first == "configure" && call.has("export-credentials aws_secret_access_key") => {
            (Source::Secret, Origin::Variable("AWS_SECRET_ACCESS_KEY".into()))
        }
        "git" if first == "credential" && call.has("fill") => (Source::Secret, Origin::Variable("GITHUB_TOKEN".into())),
        "history" | "get-history" if !call.has_short("cwd") => (Source::Personal, Known::ShellHistory.into()),
        "pbpaste" | "wl-paste" | "get-clipboard" => (Source::Personal, Known::Clipboard.into()),
        "xclip" | "xsel" if call.has("-o -out --output") => (Source::Personal, Known::Clipboard.into()),
        "whoami" | "hostname" | "uname" | "id" | "ifconfig" | "ipconfig" | "systeminfo" | "ps" => {
            return Some(scan.origin(call.span, Source::Machine, Origin::Program(call.name.into())));
        }
        "mktemp" => return Some(scan.makes_temporary(call.span.start)),
        _ => return None,
    };
    Some(scan.read(call.span, source, origin))
}

/// A picture of the screen, which goes to the last file that is named.
fn capture(scan: &mut Scan, call: &Call<'_>) -> Value {
    let picture = scan.read(call.span, Source::Personal, Known::Screen);
    call.operands("").last().inspect(|path| scan.write_file(call.span, path, &picture));
    picture
}
