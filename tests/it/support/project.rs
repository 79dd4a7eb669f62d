//! A temporary folder in which to run git and the binary.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use super::{Report, skill};

pub struct Project {
    temp: TempDir,
}

/// What one run of the binary did.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// macOS reaches its temporary folders through a link, and Windows may give their short names.
fn real(path: &Path) -> PathBuf {
    #[cfg(windows)]
    return dunce::canonicalize(path).unwrap();
    #[cfg(not(windows))]
    return fs::canonicalize(path).unwrap();
}

/// A program with no variables but those that Windows needs for sockets and temporary files.
pub fn bare(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.env_clear();
    if cfg!(windows) {
        command
            .envs(["SystemRoot", "TEMP", "TMP"].into_iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    }
    command
}

impl Project {
    /// An empty folder that is no repository.
    pub fn folder() -> Self {
        let project = Self { temp: TempDir::new().unwrap() };
        fs::create_dir(project.root()).unwrap();
        fs::create_dir(project.outside("home")).unwrap();
        project
    }

    /// An empty repository on the branch `main`.
    pub fn repo() -> Self {
        let project = Self::folder();
        project.git(&["init", "--quiet", "--initial-branch=main"]);
        project
    }

    pub fn root(&self) -> PathBuf {
        self.outside("project")
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    /// A temporary path beside the project.
    pub fn outside(&self, name: &str) -> PathBuf {
        real(self.temp.path()).join(name)
    }

    /// A script is made executable, as its author would make it.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::write(self.prepared(path), &content).unwrap();
        if path.ends_with(".sh") || content.as_ref().starts_with(b"#!") {
            self.set_executable(path, true);
        }
        self
    }

    #[cfg(unix)]
    pub fn set_executable(&self, path: &str, is_executable: bool) -> &Self {
        use std::os::unix::fs::PermissionsExt;
        let mode = PermissionsExt::from_mode(if is_executable { 0o755 } else { 0o644 });
        fs::set_permissions(self.path(path), mode).unwrap();
        self
    }

    #[cfg(not(unix))]
    pub fn set_executable(&self, _: &str, _: bool) -> &Self {
        self
    }

    /// Writes a healthy `skills/NAME/SKILL.md`.
    pub fn skill(&self, name: &str, body: &str) -> &Self {
        self.write(&format!("skills/{name}/SKILL.md"), skill(name, body))
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Removes a file, a link or a folder, if it is there.
    pub fn remove(&self, path: &str) -> &Self {
        let path = self.path(path);
        match path.symlink_metadata() {
            Ok(found) if found.is_dir() => fs::remove_dir_all(path).unwrap(),
            Ok(_) => fs::remove_file(path).unwrap(),
            Err(_) => {}
        }
        self
    }

    pub fn rename(&self, from: &str, to: &str) -> &Self {
        // In one step, a change of letter case alone does nothing under Wine.
        fs::rename(self.path(from), self.outside("moving")).unwrap();
        fs::rename(self.outside("moving"), self.prepared(to)).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: impl AsRef<Path>) -> &Self {
        std::os::unix::fs::symlink(target, self.prepared(path)).unwrap();
        self
    }

    fn prepared(&self, path: &str) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    /// A program that starts in the project, and knows only a temporary home folder.
    pub fn isolated(&self, program: impl AsRef<Path>) -> Command {
        let mut command = bare(program);
        command.env("HOME", self.outside("home")).current_dir(self.root());
        if cfg!(windows) {
            command.env("USERPROFILE", self.outside("home"));
        }
        // macOS keeps state elsewhere, and Windows would give the real user's folder.
        if !cfg!(target_os = "linux") {
            command.env("SKILLTRIAGE_STATE", self.outside("home/.local/state/skilltriage"));
        }
        command
    }

    fn git_command(&self) -> Command {
        let mut git = self.isolated("git");
        git.env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "maintenance.auto=false"]);
        git
    }

    /// A git whose commits have the same ids in every run.
    pub fn git_at_fixed_time(&self) -> Command {
        let mut git = self.git_command();
        git.envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2027-01-01T12:00:00Z")));
        git
    }

    pub fn git(&self, args: &[&str]) -> String {
        self.git_with(&[], args)
    }

    pub fn git_with(&self, variables: &[(&str, &str)], args: &[&str]) -> String {
        Run::of(self.git_command().envs(variables.iter().copied()).args(args)).exits(0).stdout.trim().to_owned()
    }

    /// Adds the commits of a `git fast-import` stream.
    pub fn import(&self, stream: &str) {
        fs::write(self.outside("stream"), stream).unwrap();
        let mut git = self.git_command();
        Run::of(git.args(["fast-import", "--quiet"]).stdin(fs::File::open(self.outside("stream")).unwrap())).exits(0);
    }

    /// Commits everything, and gives the commit's id.
    pub fn commit(&self) -> String {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message=Change"]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// Commits everything, and starts the branch `topic` there.
    pub fn branch(&self) -> &Self {
        self.commit();
        self.git(&["checkout", "--quiet", "-b", "topic"]);
        self
    }

    /// The binary, with nothing in its environment but a temporary `HOME`.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.isolated(env!("CARGO_BIN_EXE_skilltriage"));
        command.args(args).env("SKILLTRIAGE_CACHE", self.outside("cache"));
        command.env("SKILLTRIAGE_SYSTEM_ROOT", self.outside("system"));
        // No address, so that only a test that starts a server of its own asks about packages.
        command.env("SKILLTRIAGE_OSV_URL", "none");
        command
    }

    /// Every file and link under `folder`, with its bytes or its target.
    pub fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
        let content = |path: &Path| match path.read_link() {
            Ok(target) => target.into_os_string().into_encoded_bytes(),
            Err(_) => fs::read(path).unwrap(),
        };
        entries
            .filter(|entry| !entry.file_type().is_dir())
            .map(|entry| (entry.path().strip_prefix(folder).unwrap().to_owned(), content(entry.path())))
            .collect()
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        fs::write(self.outside("input"), input).unwrap();
        Run::of(self.command(args).stdin(fs::File::open(self.outside("input")).unwrap()))
    }

    /// The JSON report of `check ARGS`.
    #[track_caller]
    pub fn check(&self, args: &[&str]) -> Report {
        self.run(&[&["check", "--format", "json"], args].concat()).report()
    }

    /// The work tree, compared with `main`.
    #[track_caller]
    pub fn compare(&self) -> Report {
        self.check(&["--base", "main"])
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().expect("a signal ended the process"), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that the job could not be done, that no report was printed, and that the error has `words`.
    #[track_caller]
    pub fn fails_with(self, words: &[&str]) {
        let run = self.exits(2);
        assert_eq!(run.stdout, "");
        words.iter().for_each(|word| super::assert_has(&run.stderr, word));
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("not JSON ({error}): {self:?}"))
    }

    #[track_caller]
    pub fn report(&self) -> Report {
        Report::new(self.code, self.json())
    }
}
