//! Messages on standard input and output. One that cannot be read costs only itself.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};

use lsp_server::{ErrorCode, Message, Notification};
use serde::Serialize;
use serde_json::json;

use crate::limits;

const LENGTH: &[u8] = b"content-length:";

/// The messages that arrive, until the input ends. `None` is one that could not be read.
pub fn listen() -> Receiver<Option<Message>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(length) = next_length(&mut input) {
            let message = length.and_then(|length| {
                let header = format!("Content-Length: {length}\r\n");
                Message::read(&mut header.as_bytes().chain(&mut input)).ok()?
            });
            if sender.send(message).is_err() {
                break;
            }
        }
    });
    receiver
}

/// Passes over whatever comes before the next header, and gives its length if that is one to be believed.
///
/// What is left of a broken message stands on the same line as that header, and would break each message in turn.
fn next_length(input: &mut impl BufRead) -> Option<Option<usize>> {
    let mut line = Vec::new();
    loop {
        line.clear();
        input.take(limits::EVENT_BYTES as u64).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        line.make_ascii_lowercase();
        if let Some(at) = memchr::memmem::rfind(&line, LENGTH) {
            let length = String::from_utf8_lossy(&line[at + LENGTH.len()..]).trim().parse().ok();
            return Some(length.filter(|&length| length <= limits::EVENT_BYTES));
        }
    }
}

/// If the editor has gone, the input ends too, and that stops the server.
pub fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub fn notify(method: &str, params: impl Serialize) {
    send(Notification::new(method.to_owned(), params));
}

/// A line in the editor's log.
pub fn log(message: &str) {
    notify("window/logMessage", json!({"type": 2, "message": message}));
}

/// The answer has no id, which the crate's type cannot say.
pub fn refuse_unreadable() {
    let error = json!({"code": ErrorCode::ParseError as i32, "message": "that was no JSON-RPC message"});
    let body = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
    let mut output = io::stdout().lock();
    let _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush());
}
