//! A temporary folder in which to run git and the binary.

use std::collections::BTreeMap;
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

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

fn is_script(path: &str, content: &[u8]) -> bool {
    path.ends_with(".sh") || content.starts_with(b"#!")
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
        if cfg!(windows) {
            // The binary reads the system's settings, where Git for Windows turns `autocrlf` on. Under Wine, git
            // is Linux's, and has found that the disk has modes.
            project
                .write(".git/config", project.read(".git/config") + "[core]\n\tautocrlf = false\n\tfilemode = false\n");
        }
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
        if is_script(path, content.as_ref()) {
            self.set_executable(path, true);
        }
        self
    }

    #[cfg(unix)]
    pub fn mode(&self, path: &str) -> u32 {
        self.path(path).metadata().unwrap().permissions().mode() & 0o777
    }

    #[cfg(unix)]
    pub fn set_mode(&self, path: &str, mode: u32) -> &Self {
        fs::set_permissions(self.path(path), PermissionsExt::from_mode(mode)).unwrap();
        self
    }

    #[cfg(unix)]
    pub fn set_executable(&self, path: &str, is_executable: bool) -> &Self {
        self.set_mode(path, if is_executable { 0o755 } else { 0o644 })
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
        // Where the disk ignores letter case, git would not see that change.
        if from != to && from.eq_ignore_ascii_case(to) && self.path(".git").exists() {
            self.git(&["rm", "--quiet", "--cached", "--force", "--ignore-unmatch", "--", from]);
        }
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

    /// Makes a file or a folder seem last changed so long ago.
    pub fn backdate(&self, path: &str, age: Duration) -> &Self {
        let mut options = fs::File::options();
        // FILE_FLAG_BACKUP_SEMANTICS, without which Windows opens no folder.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::custom_flags(options.write(true), 0x0200_0000);
        options.read(true).open(self.path(path)).unwrap().set_modified(SystemTime::now() - age).unwrap();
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
        if cfg!(windows) {
            self.stage_scripts_as_executable();
        }
        self.git(&["commit", "--quiet", "--allow-empty", "--message=Change"]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// As their author would where the disk has no modes.
    fn stage_scripts_as_executable(&self) {
        let Ok(mut index) = git2::Index::open(&self.path(".git/index")) else { return };
        let lacks_the_bit = |item: &git2::IndexEntry| {
            let path = String::from_utf8_lossy(&item.path);
            item.mode == 0o100_644 && fs::read(self.path(&path)).is_ok_and(|content| is_script(&path, &content))
        };
        let scripts: Vec<_> = index.iter().filter(lacks_the_bit).collect();
        for script in scripts {
            index.add(&git2::IndexEntry { mode: 0o100_755, ..script }).unwrap();
            index.write().unwrap();
        }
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

    /// The binary, started by a shell after `limits`. There `ulimit -f` counts blocks of 512 bytes.
    #[cfg(unix)]
    pub fn limited(&self, limits: &str, line: &str) -> Command {
        // On macOS `sh` is an old bash, whose blocks are twice as large.
        let mut shell = self.isolated(if cfg!(target_os = "macos") { "/bin/dash" } else { "/bin/sh" });
        shell.args(["-c", &format!("{limits}; exec \"$0\" {line}"), env!("CARGO_BIN_EXE_skilltriage")]);
        shell.envs(self.command(&[]).get_envs().filter_map(|(name, value)| Some((name, value?))));
        shell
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
