//! The .NET methods that PowerShell calls.

use crate::catalog::Source;
use crate::extract::scan::Scan;
use crate::facts::{Channel, Known, Value};
use crate::syntax::{Language, encoded};
use crate::text::Span;

/// The result of the method that `callee` ends with, if it is one that matters.
pub fn call(scan: &mut Scan, span: &Span, callee: &str, argument: &Value) -> Option<Value> {
    let method = callee.rsplit(['.', ':']).next()?.to_ascii_lowercase();
    let is_of = |class: &str| callee.to_ascii_lowercase().contains(class);
    let (first, second) = argument.text.split_once(',').unwrap_or((&argument.text, ""));
    let (first, none) = (Value::known(first), Value::default());
    Some(match method.as_str() {
        "downloadstring" | "downloaddata" => scan.fetch(span, argument, Channel::Web),
        "downloadfile" => {
            let reply = scan.fetch(span, &first, Channel::Web);
            scan.write_file(span, &Value::known(second), &reply);
            none
        }
        "uploadstring" | "uploaddata" | "uploadvalues" | "postasync" | "putasync" => {
            scan.upload(span, &first, Channel::Web, argument)
        }
        "uploadfile" => {
            let content = scan.read_file(span, &Value::known(second));
            scan.send(span, &first, Channel::Web, &content, &none)
        }
        "copyfromscreen" => scan.read(span, Source::Personal, Known::Screen),
        "gettext" if is_of("clipboard") => scan.read(span, Source::Personal, Known::Clipboard),
        "retrieveall" if is_of("vault") => scan.read(span, Source::Credentials, Known::Keychain),
        "readalltext" | "readallbytes" => scan.read_file(span, argument),
        "delete" if is_of("directory]") => {
            scan.delete(span, &argument.with_text(first.text));
            none
        }
        "unescapedatastring" | "urldecode" => scan.decode(span, argument, encoded::percent),
        "fromhexstring" => scan.decode(span, argument, encoded::hex),
        "frombase64string" => scan.decode(span, argument, encoded::base64),
        "tobase64string" => Value::derived([argument]).encoded(),
        "getstring" | "getbytes" => argument.clone(),
        "create" if is_of("scriptblock") => scan.execute(span, Language::PowerShell, argument),
        _ => return None,
    })
}
