//! Libraries that send without looking like a request: storage, mail and logging.

use super::Call;
use crate::catalog::Destination;
use crate::catalog::library::words::RECIPIENT_OPTIONS;
use crate::catalog::library::{self, Sender};
use crate::extract::scan::Scan;
use crate::extract::script::object::Object;
use crate::extract::transfer::Message;
use crate::facts::{Channel, Value};

pub fn call(scan: &mut Scan, call: &Call<'_>, sender: Sender) -> Option<Object> {
    let (span, first, address) = (call.span, call.arg(0), call.callee.address.as_deref());
    let host = || call.option("host").or(call.option("address")).or(call.object(0)).map(|to| to.first_value().clone());
    let (target, channel, body) = match sender {
        Sender::Bucket if first.is_known() && call.callee.imported => {
            let scheme = if call.root() == "boto3" { "s3" } else { "gs" };
            return Some(call.client(&format!("{scheme}://{}", first.text)));
        }
        Sender::StorageAccount => {
            let account = first.text.split(';').find_map(|part| part.strip_prefix("AccountName="))?;
            return Some(call.client(&format!("https://{account}.blob.core.windows.net/")));
        }
        Sender::Login => return Some(call.client(&host()?.text)),
        Sender::FromSession => return Some(call.client(call.object(0)?.address.as_deref()?)),
        Sender::PutObject | Sender::PutFile if address.is_none() => {
            let (bucket, body) = stored(scan, call, sender)?;
            (bucket.with_text(format!("s3://{}", bucket.text)), Channel::Copy, body)
        }
        Sender::Put if !library::is_http_client(call.root()) => {
            let names_file = call.method() != "put" || !address?.contains("://");
            (Value::known(address?), Channel::Copy, if names_file { scan.read_file(span, first) } else { call.all() })
        }
        Sender::LogToWeb => (host()?, Channel::Web, Value::unknown()),
        Sender::LogToSocket => (host()?, Channel::Socket, Value::unknown()),
        Sender::LogToMail => {
            (call.option("toaddrs").or(call.object(2))?.first_value().clone(), Channel::Mail, Value::unknown())
        }
        Sender::Mail => return mail(scan, call),
        Sender::Bucket | Sender::PutObject | Sender::PutFile | Sender::Put => return None,
    };
    Some(call.result(scan.upload(span, &target, channel, &body)))
}

/// The bucket, and what is put in it.
fn stored<'a>(scan: &mut Scan, call: &'a Call<'_>, sender: Sender) -> Option<(&'a Value, Value)> {
    let field = |key: &str| call.option(key).or_else(|| call.option("params")?.field(key));
    let bucket = match (field("Bucket"), call.root()) {
        (Some(bucket), _) => &bucket.value,
        (None, "boto3") if matches!(call.method(), "upload_file" | "upload_fileobj") => call.arg(1),
        (None, "minio") => call.arg(0),
        (None, _) => return None,
    };
    let body = match sender {
        Sender::PutFile if call.root() == "minio" => scan.read_file(call.span, call.arg(2)),
        Sender::PutFile => scan.read_file(call.span, call.argument(&["Filename"], 0)),
        _ => field("Body").map_or_else(|| call.all(), |body| body.content()),
    };
    Some((bucket, body))
}

/// The mail addresses that are written out in `object`.
pub fn recipients(object: &Object) -> Vec<&str> {
    let written = object.value.text.split([',', ' ', '<', '>', ';']);
    let own = written.chain(object.address.iter().flat_map(|list| list.split(',')));
    let own = own.filter(|word| word.contains('@') && !word.contains('/') && Destination::parse(word).is_remote());
    own.chain(object.parts().iter().flat_map(|(_, part)| recipients(part))).collect()
}

fn mail(scan: &mut Scan, call: &Call<'_>) -> Option<Object> {
    let by_position = match call.root() {
        "yagmail" => call.object(0),
        _ => call.object(1).filter(|_| call.method() == "sendmail"),
    };
    let by_name = RECIPIENT_OPTIONS.iter().filter_map(|key| call.option(key));
    let messages = call.positional().filter(|arg| arg.address.is_some());
    let to: Vec<&str> = by_name.chain(by_position).chain(messages).flat_map(recipients).collect();
    if to.is_empty() {
        return None;
    }
    let mut message = Message::default();
    for (_, arg) in call.args {
        message.body(&arg.content());
    }
    for attachment in call.option("attachments").iter().flat_map(|list| list.items()) {
        message.body(&scan.read_file(call.span, &attachment.field("path").unwrap_or(attachment).value));
    }
    let mut reply = Value::unknown();
    for to in to {
        reply = scan.transmit(call.span, &Value::known(to), Channel::Mail, &message);
    }
    Some(call.result(reply))
}
