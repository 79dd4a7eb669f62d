//! Asks anyone, through files of JSON Lines: requests out, and answers in.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;

use super::reply::{Fault, Reply};
use super::request::Request;
use crate::disk::{self, RealPath};
use crate::text::Text;

#[derive(Deserialize)]
struct Line {
    id: String,
    answer: Value,
}

pub struct Exchange {
    answers: BTreeMap<String, String>,
    /// Where the requests that have no answer go.
    outbox: Option<PathBuf>,
    open: Mutex<BTreeMap<String, Request>>,
}

impl Exchange {
    pub fn new(requests: Option<&Path>, answers: Option<&Path>) -> Result<Self> {
        let real = |path: Option<&Path>| path?.real_path().ok();
        ensure!(
            real(requests).is_none() || real(requests) != real(answers),
            "the requests would overwrite the answers; give two files"
        );
        let read = |path: &Path| read(path).with_context(|| format!("cannot read the answers in {}", path.display()));
        Ok(Self {
            answers: answers.map(read).transpose()?.unwrap_or_default(),
            outbox: requests.map(Path::to_owned),
            open: Mutex::default(),
        })
    }

    /// The text that the file gives as the answer to a request.
    pub(super) fn answer(&self, id: &str) -> Option<&str> {
        self.answers.get(id).map(String::as_str)
    }

    pub(super) fn ask(&self, request: &Request) -> Result<Reply, Fault> {
        let reply = self.answer(&request.id).map(|answer| Reply::of(request, answer, (None, None)));
        match (reply, &self.outbox) {
            (Some(Ok(reply)), _) => Ok(reply),
            (reply, Some(outbox)) => {
                self.open.lock().insert(request.id.clone(), request.clone());
                reply.unwrap_or_else(|| {
                    Err(Fault::NotAsked(format!("the request awaits its answer, in {}", outbox.display())))
                })
            }
            (Some(fault), None) => fault,
            (None, None) => Err(Fault::Failed(
                "a request has no answer; if the files have changed, write the requests again".to_owned(),
            )),
        }
    }

    pub(super) fn finish(&self) -> Result<()> {
        let Some(outbox) = &self.outbox else { return Ok(()) };
        let open = self.open.lock();
        let mut lines = Vec::new();
        for request in open.values() {
            serde_json::to_writer(&mut lines, request)?;
            lines.push(b'\n');
        }
        let written = std::fs::create_dir_all(outbox.parent().unwrap_or(Path::new("")))
            .and_then(|()| write_privately(outbox, &lines));
        written.with_context(|| format!("cannot write {}", outbox.display()))
    }
}

/// Requests hold the user's own files, so nobody else may read them. An earlier file is replaced and not written to,
/// so that neither a full disk nor a hard link costs the user anything.
fn write_privately(path: &Path, text: &[u8]) -> io::Result<()> {
    let real = path.real_path().or_else(|_| std::path::absolute(path))?;
    if path.starts_with("/dev") && !path.starts_with("/dev/shm") || real.exists() && !real.is_file() {
        return std::fs::write(path, text);
    }
    disk::replace_privately(&real, text)
}

/// Of two answers to one request, the later holds. An answer may be a string of JSON, as a model gave it.
fn read(path: &Path) -> Result<BTreeMap<String, String>> {
    let text = Text::decode(std::fs::read(path)?).ok().context("it is not text")?;
    let lines = serde_json::Deserializer::from_str(text.as_str()).into_iter::<Line>();
    let entry = |Line { id, answer }: Line| (id, answer.as_str().map_or_else(|| answer.to_string(), str::to_owned));
    lines.map(|line| line.map(entry).context(r#"each line must be {"id": …, "answer": …}"#)).collect()
}
