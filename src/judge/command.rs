//! Asks a program: one request on its standard input, and one answer on its output.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use wait_timeout::ChildExt;

use super::reply::{Fault, Reply};
use super::request::Request;
use crate::finding::Id;
use crate::limits;
use crate::text::clip;

/// These reach an agent through any wrapper, and a release that does not know one ignores it, unlike a flag.
const CONFINEMENT: &[(&str, &str)] = &[
    // Claude Code would attach the file that `@path` names, and run the user's hooks, plugins and servers.
    ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
    ("CLAUDE_CODE_SAFE_MODE", "1"),
    ("OPENCODE_DISABLE_PROJECT_CONFIG", "1"),
    ("OPENCODE_DISABLE_CLAUDE_CODE", "1"),
    ("OPENCODE_DISABLE_EXTERNAL_SKILLS", "1"),
];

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
        let output = self
            .run(request, timeout)
            .map_err(|error| Fault::Fatal(format!("cannot run `{}`: {error}", self.name())))?;
        Reply::of(request, &output.map_err(Fault::Failed)?, (None, None))
    }

    /// An agent would load the instructions and hooks of the folder that it starts in, so that is an empty one.
    fn run(&self, request: &Request, timeout: Duration) -> io::Result<Result<String, String>> {
        let folder = tempfile::tempdir()?;
        let [mut input, mut output, mut errors] = [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
        io::Write::write_all(&mut input, without_expansions(&serde_json::to_string(request)?).as_bytes())?;
        input.rewind()?;
        let mut command = std::process::Command::new(&self.0[0]);
        command.args(&self.0[1..]).current_dir(folder.path()).env("PWD", folder.path());
        command.envs(CONFINEMENT.iter().copied()).env_remove("OLDPWD").env_remove("CLAUDE_PROJECT_DIR");
        let mut child = command.stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn()?;
        Ok(match child.wait_timeout(timeout)? {
            Some(status) if status.success() => Ok(written(&mut output)?),
            Some(status) => {
                let last = written(&mut errors)?
                    .lines()
                    .next_back()
                    .map(|line| format!(": {}", clip(line, limits::REFUSAL_CHARS)));
                Err(format!("`{}` ended with {status}{}", self.name(), last.unwrap_or_default()))
            }
            None => {
                child.kill().and_then(|()| child.wait())?;
                Err(format!("`{}` timed out after {} s", self.name(), timeout.as_secs()))
            }
        })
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

/// The same JSON on one line. Agents put a file in place of `@path` and a skill in place of `$name`, before any model
/// reads their input, and they do not undo JSON's escapes first.
fn without_expansions(json: &str) -> String {
    json.replace('@', r"\u0040").replace('$', r"\u0024") + "\n"
}

fn written(file: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(limits::JUDGE_REPLY_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
