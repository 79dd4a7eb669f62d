//! libgit2 reads the objects and the index of a reftable repository, and not its refs. git is asked for those.

use std::path::Path;
use std::process::{Command, Stdio};

/// What `git rev-parse` prints. It runs no hook, and is kept from fetching.
pub fn ask(git_folder: &Path, arguments: &[&str]) -> Option<String> {
    let mut git = Command::new("git");
    git.env("GIT_DIR", git_folder).env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
    let output = git.arg("rev-parse").args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
