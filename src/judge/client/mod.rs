//! Asks the user's own coding agent, with its own login, and with nothing else of its own.
//!
//! The text that it reads is hostile. So it gets no tool, and loads no instruction, skill, hook or server. There is one
//! way to start each client: one that does not take it fails, and is never started in another way.

mod claude;
mod codex;
mod copilot;
mod search;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;
use std::{fmt, io};

pub use search::Search;

use super::answer::words;
use super::process::{self, Ended};
use super::reply::{Fault, Reply, anthropic_counts, total};
use super::request::Request;
use crate::disk;
use crate::text::{MASK, contains_any, masked};

/// What `process` does to the input, which is plain text here.
const ESCAPES: &str =
    r"In the material, \u0040 stands for the at sign and \u0024 for the dollar sign. We wrote them so.";
/// How the clients' argument parsers refuse what they do not know.
const UNKNOWN_FLAG: &[&str] = &["unknown option", "unexpected argument", "unrecognized subcommand", "unknown argument"];
const NO_LOGIN: &[&str] = &[
    "not logged in",
    "/login",
    "no authentication",
    "authentication failed",
    "failed to authenticate",
    "unauthorized",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
    Copilot,
}

impl Agent {
    pub const ALL: [Self; 3] = [Self::Claude, Self::Codex, Self::Copilot];

    /// Of its program too.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Copilot => "copilot",
        }
    }

    fn login(self) -> &'static str {
        match self {
            Self::Claude => "run `claude` and then `/login`, or set CLAUDE_CODE_OAUTH_TOKEN",
            Self::Codex => "run `codex -c cli_auth_credentials_store=file login`, or set CODEX_API_KEY",
            Self::Copilot => "run `copilot login`, or set COPILOT_GITHUB_TOKEN",
        }
    }
}

/// An agent, and the model that it is to use if not its usual one.
#[derive(Clone, Debug)]
pub struct AgentModel {
    pub agent: Agent,
    pub model: Option<String>,
}

impl fmt::Display for AgentModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.model {
            Some(model) => write!(f, "{}:{model}", self.agent.name()),
            None => f.write_str(self.agent.name()),
        }
    }
}

pub struct Client {
    pub(super) choice: AgentModel,
    /// Or why none may be run. Nobody is troubled with that while there is nothing to ask.
    program: Result<PathBuf, String>,
    /// The `PATH` without the audited folders, since the program may be a script that looks for `node`.
    path: OsString,
    /// Logins that the Action was given.
    variables: Vec<(&'static str, String)>,
    timeout: Duration,
    codex: OnceLock<Result<codex::Setup, Fault>>,
}

impl Client {
    pub fn new(choice: AgentModel, search: &Search, variables: Vec<(&'static str, String)>, timeout: Duration) -> Self {
        let program = search.find(choice.agent);
        Self { choice, program, path: search.path(), variables, timeout, codex: OnceLock::new() }
    }

    pub(super) fn ask(&self, request: &Request) -> Result<Reply, Fault> {
        let scratch = tempfile::tempdir()?;
        match self.choice.agent {
            Agent::Claude => claude::ask(self, request, scratch.path()),
            Agent::Codex => codex::ask(self, request, scratch.path()),
            Agent::Copilot => copilot::ask(self, request, scratch.path()),
        }
    }

    fn command(&self) -> Result<Command, Fault> {
        let mut command = Command::new(self.program.as_ref().map_err(|why| Fault::Fatal(why.clone()))?);
        // The Action's inputs hold tokens that are not this client's.
        for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"INPUT_")) {
            command.env_remove(name);
        }
        command.env("PATH", &self.path).envs(self.variables.iter().cloned());
        Ok(command)
    }

    fn has_variable(&self, name: &str) -> bool {
        self.variables.iter().any(|(given, _)| *given == name)
            || std::env::var_os(name).is_some_and(|it| !it.is_empty())
    }

    fn model_flag(&self) -> impl Iterator<Item = &str> {
        self.choice.model.iter().flat_map(|model| ["--model", model])
    }

    fn run(&self, command: &mut Command, input: &str) -> Result<Ended, Fault> {
        process::run(command, self.choice.agent.name(), input, self.timeout)
    }

    /// `said` is the client's own account of its failure, if it gave one apart from its standard error.
    fn failure(&self, ended: &Ended, said: Option<&str>) -> Fault {
        let (name, all) = (self.choice.agent.name(), said.unwrap_or(&ended.errors));
        let line_with = |signs: &[&str]| all.lines().find(|line| contains_any(&line.to_lowercase(), signs));
        if let Some(line) = line_with(UNKNOWN_FLAG) {
            Fault::Fatal(format!("`{name}` is too old to be run safely ({}); upgrade it", self.quoted(line)))
        } else if let Some(line) = line_with(NO_LOGIN) {
            self.logged_out(line)
        } else if let Some(line) = said.or(line_with(&["error"])).or(all.lines().next_back()) {
            Fault::Failed(format!("`{name}` failed: {}", self.quoted(line)))
        } else {
            Fault::Failed(format!("`{name}` gave no answer, and ended with {}", ended.status))
        }
    }

    fn logged_out(&self, said: &str) -> Fault {
        let agent = self.choice.agent;
        Fault::Fatal(format!("`{}` is not logged in ({}); {}", agent.name(), self.quoted(said), agent.login()))
    }

    /// A client may quote its login in an error.
    fn quoted(&self, said: &str) -> String {
        let mut said = said.to_owned();
        for (_, login) in &self.variables {
            said = said.replace(login, MASK);
        }
        words(&masked(&said))
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Fatal(format!("cannot set up the client's folder: {error}"))
    }
}

fn instructions(request: &Request) -> String {
    format!("{}\n{ESCAPES}\n", request.system)
}

fn write(folder: &Path, name: &str, text: &str) -> io::Result<PathBuf> {
    let file = folder.join(name);
    std::fs::write(&file, text).map(|()| file)
}

/// Where a client keeps the user's files: in the folder that `variable` names, or else in `usual` in the home folder.
fn home_of(variable: &str, usual: &str) -> Option<PathBuf> {
    let named = disk::path_in_variable(variable);
    std::path::absolute(named.or_else(|| Some(std::env::home_dir()?.join(usual)))?).ok()
}
