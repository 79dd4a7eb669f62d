//! libgit2 reads neither a reftable's refs, nor a sparse or split index. git itself is asked for those.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// git, kept from fetching and from starting the program that a repository's config may name to watch its files.
pub fn command(git_folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.env("GIT_DIR", git_folder).env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
    git.args(["-c", "core.fsmonitor=false"]);
    git
}

pub fn output(git: &mut Command) -> Result<Vec<u8>> {
    let output = git.output().context("git could not be started")?;
    let said = String::from_utf8_lossy(&output.stderr);
    // A tree that is missing from a sparse index is only complained of.
    let complaint = said.lines().find(|line| line.starts_with("error:") || line.starts_with("fatal:"));
    ensure!(output.status.success() && complaint.is_none(), "git says `{}`", complaint.unwrap_or(said.trim()));
    Ok(output.stdout)
}

pub fn rev_parse(git_folder: &Path, arguments: &[&str]) -> Option<String> {
    let printed = output(command(git_folder).arg("rev-parse").args(arguments)).ok()?;
    Some(String::from_utf8_lossy(&printed).trim().to_owned())
}
