//! Functions that give something about the user, the process or the machine.

use super::Call;
use crate::catalog::Source;
use crate::catalog::library::{Private, SystemCall};
use crate::extract::scan::Scan;
use crate::extract::script::object::Object;
use crate::facts::{Known, Origin, Value};

pub fn private(scan: &mut Scan, call: &Call<'_>, kind: Private) -> Option<Object> {
    let (span, first) = (call.span, call.arg(0));
    let (source, origin): (Source, Origin) = match kind {
        Private::Clipboard => (Source::Personal, Known::Clipboard.into()),
        Private::BrowserCookies => (Source::Credentials, Known::BrowserCookies.into()),
        Private::Keystrokes => (Source::Credentials, Known::Keystrokes.into()),
        Private::Screen => {
            let picture = scan.read(span, Source::Personal, Known::Screen);
            let path = call.argument(&["output", "filename"], 0);
            if path.is_known() {
                scan.write_file(span, path, &picture);
            }
            return Some(call.result(picture));
        }
        Private::SaveScreen if call.holder().taints.iter().any(|taint| taint.origin == Known::Screen.into()) => {
            scan.write_file(span, first, call.holder());
            return Some(Object::unknown());
        }
        Private::Location => (Source::Personal, Known::Location.into()),
        Private::LocateAddress if first.text == "me" => (Source::Personal, Known::Location.into()),
        Private::SaveScreen | Private::LocateAddress => return None,
        Private::Mailbox => (Source::Personal, Known::Mailbox.into()),
        // That item is the key to all of a browser's passwords.
        Private::KeychainItem if first.text.ends_with("Safe Storage") => (Source::Credentials, Known::Keychain.into()),
        Private::KeychainItem => {
            (Source::Secret, Origin::KeychainItem(if first.is_known() { first.text.clone() } else { "…".into() }))
        }
        Private::Keychain => (Source::Credentials, Known::Keychain.into()),
    };
    Some(call.result(scan.read(span, source, origin)))
}

pub fn call(scan: &mut Scan, call: &Call<'_>, kind: SystemCall) -> Option<Object> {
    let (span, first) = (call.span, call.arg(0));
    let has_environment = || call.values().any(|value| value.has(Source::Environment));
    let value = match kind {
        SystemCall::Variable => variable(scan, call),
        SystemCall::Field if call.receiver()?.holds_settings() => variable(scan, call),
        SystemCall::Field => return field(scan, call),
        SystemCall::Environment => scan.origin(span, Source::Environment, Known::Environment),
        SystemCall::Home => return Some(Object::handle(crate::catalog::library::handles::PATH, Value::known("~"))),
        SystemCall::TemporaryFolder => Value::known("/tmp"),
        SystemCall::Machine => {
            scan.origin(span, Source::Machine, Origin::Program(call.method().to_ascii_lowercase().into()))
        }
        SystemCall::HostName => scan.origin(span, Source::Machine, Origin::Program("hostname".into())),
        SystemCall::Print if first.is_known() || first.has(Source::Download) && !has_environment() => {
            scan.prints(span, first);
            return Some(Object::unknown());
        }
        SystemCall::Print if has_environment() => scan.read(span, Source::Environment, Known::Environment),
        SystemCall::Print => return None,
    };
    Some(call.result(value))
}

fn variable(scan: &mut Scan, call: &Call<'_>) -> Value {
    let (name, default) = (call.arg(0), call.argument(&["default"], 1));
    let read = if name.is_known() { scan.read_variable(call.span, &name.text) } else { Value::derived([name]) };
    if default.is_known() { Value { varies: true, ..read.with_text(default.text.clone()) } } else { read }
}

/// `map.get(key)`.
fn field(scan: &mut Scan, call: &Call<'_>) -> Option<Object> {
    let (map, key) = (call.receiver()?, call.arg(0));
    if !call.is_named("get") || !key.is_known() {
        return None;
    }
    if let Some(field) = map.field(&key.text) {
        return Some(field.clone());
    }
    if !map.value.has(Source::File) {
        return None;
    }
    let mut field = map.member(scan, call.span, &key.text).into_value();
    field.absorb(&call.arg(1).taints);
    Some(call.result(field))
}
