//! The language server: the findings of `check` as diagnostics, for the buffers as they are being typed.
//!
//! There is one thread of work. It takes every message that is waiting, and only then audits, so a burst of keys costs
//! one audit.

mod actions;
mod audited;
mod documents;
mod positions;
mod server;
mod view;
mod wire;

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Message, Request, Response};
use server::Server;

use crate::finding::Finding;
use crate::limits;
use crate::policy::Org;

/// What the server needs from the command line.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub org: Option<&'a Arc<Org>>,
    /// Records in a file of decisions that findings are accepted, and why.
    pub accept: fn(&Path, &[&Finding], &str) -> anyhow::Result<()>,
}

/// Serves until the editor says `exit`, or goes. Gives whether it asked for a shutdown first.
pub fn serve(host: Host<'_>) -> bool {
    let messages = wire::listen();
    let (mut server, mut is_shut_down) = (None::<Server<'_>>, false);
    let mut pause = limits::DISK_POLL;
    while let Some(message) = next(&messages, server.as_mut(), &mut pause) {
        match (message, &mut server) {
            (None, _) => wire::refuse_unreadable(),
            (Some(Message::Notification(note)), _) if note.method == "exit" => break,
            (Some(Message::Notification(note)), Some(server)) => {
                let method = note.method.clone();
                if let Err(error) = server.note(note) {
                    wire::log(&format!("{method} was ignored: {error:#}"));
                }
            }
            (Some(Message::Response(Response { response_result: Err(_), .. })), Some(server)) => {
                // The only request that is ever sent asks the editor to watch the files.
                server.can_watch = false;
            }
            (Some(Message::Request(request)), _) if is_shut_down => {
                refuse(request, ErrorCode::InvalidRequest, "the server has been shut down");
            }
            (Some(Message::Request(request)), None) if request.method == "initialize" => {
                let (started, answer) = Server::new(host, &request.params);
                server = Some(started);
                wire::send(Response::new_ok(request.id, answer));
            }
            (Some(Message::Request(request)), None) => {
                refuse(request, ErrorCode::ServerNotInitialized, "send `initialize` first");
            }
            (Some(Message::Request(request)), Some(running)) if request.method == "shutdown" => {
                running.refresh();
                (server, is_shut_down) = (None, true);
                wire::send(Response::new_ok(request.id, ()));
            }
            (Some(Message::Request(request)), Some(server)) => wire::send(server.answer(request)),
            (Some(Message::Notification(_) | Message::Response(_)), _) => {}
        }
    }
    if let Some(server) = &mut server {
        server.refresh();
    }
    is_shut_down
}

fn refuse(request: Request, code: ErrorCode, why: &str) {
    wire::send(Response::new_err(request.id, code as i32, why.to_owned()));
}

/// The next message. While there is none, the diagnostics are brought up to date and the disk is watched.
fn next<T>(messages: &Receiver<T>, server: Option<&mut Server<'_>>, pause: &mut Duration) -> Option<T> {
    if let Ok(waiting) = messages.try_recv() {
        return Some(waiting);
    }
    let Some(server) = server else { return messages.recv().ok() };
    loop {
        server.refresh();
        if server.can_watch {
            return messages.recv().ok();
        }
        match messages.recv_timeout(*pause) {
            Err(RecvTimeoutError::Timeout) => {
                let start = Instant::now();
                server.look_at_disk();
                *pause = limits::DISK_POLL.max(start.elapsed() * limits::DISK_POLL_REST);
            }
            received => return received.ok(),
        }
    }
}
