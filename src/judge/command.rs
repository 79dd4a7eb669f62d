//! Asks a program: one request on its standard input, and one answer on its output.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::process::{self, Ended};
use super::reply::{Fault, Reply};
use super::request::Request;
use crate::finding::Id;
use crate::limits;
use crate::text::clip;

pub struct Command(Vec<String>);

impl Command {
    /// It runs in another folder, so a word that names a file here is given in full.
    pub fn new(line: &str) -> Result<Self> {
        let words = words_of(line).filter(|words| !words.is_empty());
        let words = words.context("--judge-command is empty, or has a quotation mark that is not closed")?;
        let in_full = |(index, word): (usize, String)| {
            let is_path = word.contains(std::path::is_separator) || index > 0 && word.contains('.');
            let path = std::path::absolute(&word).ok().filter(|_| is_path && Path::new(&word).is_file());
            path.and_then(|path| path.into_os_string().into_string().ok()).unwrap_or(word)
        };
        Ok(Self(words.into_iter().enumerate().map(in_full).collect()))
    }

    /// Its arguments may hold a key.
    pub(super) fn name(&self) -> String {
        self.0[0].rsplit(std::path::is_separator).next().unwrap_or_default().to_owned()
    }

    /// An edit to a script that it names makes it another judge.
    pub(super) fn identity(&self) -> String {
        let files = self.0.iter().map(Path::new).filter(|path| path.is_absolute() && path.is_file());
        format!("{:?} {}", self.0, Id::of(files.filter_map(|path| std::fs::read(path).ok())))
    }

    pub(super) fn ask(&self, request: &Request, timeout: Duration) -> Result<Reply, Fault> {
        let input = serde_json::to_string(request).map_err(|error| Fault::Fatal(error.to_string()))?;
        let mut command = std::process::Command::new(&self.0[0]);
        let Ended { status, output, errors } = process::run(command.args(&self.0[1..]), &self.name(), &input, timeout)?;
        if !status.success() {
            let last = errors.lines().next_back().map(|line| format!(": {}", clip(line, limits::REFUSAL_CHARS)));
            return Err(Fault::Failed(format!("`{}` ended with {status}{}", self.name(), last.unwrap_or_default())));
        }
        Reply::of(request, &output, (None, None))
    }
}

/// Splits as a POSIX shell does, except that on Windows a backslash is a part of a path and escapes nothing.
fn words_of(line: &str) -> Option<Vec<String>> {
    if !cfg!(windows) {
        return shlex::split(line);
    }
    // No argument can hold a NUL, so one can stand in for each backslash.
    Some(shlex::split(&line.replace('\\', "\0"))?.iter().map(|word| word.replace('\0', "\\")).collect())
}
