//! Runs a program that judges: in an empty folder, with its input from a file, and for a limited time.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::reply::Fault;
use crate::limits;

/// These reach an agent through any wrapper, and a release that does not know one ignores it, unlike a flag.
const CONFINEMENT: &[(&str, &str)] = &[
    // Claude Code would attach the file that `@path` names, and run the user's hooks, plugins and servers.
    ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
    ("CLAUDE_CODE_SAFE_MODE", "1"),
    ("OPENCODE_DISABLE_PROJECT_CONFIG", "1"),
    ("OPENCODE_DISABLE_CLAUDE_CODE", "1"),
    ("OPENCODE_DISABLE_EXTERNAL_SKILLS", "1"),
];

pub struct Ended {
    pub status: ExitStatus,
    pub output: String,
    pub errors: String,
}

/// `name` is the program's, for messages.
pub fn run(command: &mut Command, name: &str, input: &str, timeout: Duration) -> Result<Ended, Fault> {
    match wait_for(command, input, timeout) {
        Ok(Some(ended)) => Ok(ended),
        Ok(None) => Err(Fault::Failed(format!("`{name}` timed out after {} s", timeout.as_secs()))),
        Err(error) => Err(Fault::Fatal(format!("cannot run `{name}`: {error}"))),
    }
}

/// An agent would load the instructions and hooks of the folder that it starts in, so that is an empty one.
fn wait_for(command: &mut Command, text: &str, timeout: Duration) -> io::Result<Option<Ended>> {
    let folder = tempfile::tempdir()?;
    let [mut input, mut output, mut errors] = [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
    writeln!(input, "{}", without_expansions(text))?;
    input.rewind()?;
    command.current_dir(folder.path()).env("PWD", folder.path());
    command.envs(CONFINEMENT.iter().copied()).env_remove("OLDPWD").env_remove("CLAUDE_PROJECT_DIR");
    let mut child = command.stdin(input).stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn()?;
    let Some(status) = child.wait_timeout(timeout)? else {
        return child.kill().and_then(|()| child.wait()).map(|_| None);
    };
    Ok(Some(Ended { status, output: written(&mut output)?, errors: written(&mut errors)? }))
}

/// Agents put a file in place of `@path` and a skill in place of `$name`, before any model reads their input. They do
/// not undo JSON's escapes first, and JSON means the same with them.
fn without_expansions(text: &str) -> String {
    text.replace('@', r"\u0040").replace('$', r"\u0024")
}

fn written(file: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(limits::JUDGE_REPLY_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
