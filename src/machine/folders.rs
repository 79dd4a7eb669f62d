//! This machine's home, project and client folders, and how paths in them are written.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};

use super::excerpt::Excerpt;
use crate::catalog::clients::{CLIENTS, Client};
use crate::disk::{self, RealPath, path_in_variable};
use crate::policy::config::ClientId::{self, *};
use crate::source::{path_in_tree, tree_path};
use crate::text::paths;

#[derive(Clone, Debug)]
pub struct Root {
    /// In the machine's tree, with links resolved.
    pub path: String,
    /// `None` for a project's plain `skills` folder, which is only published, and for a further agent's workspace.
    pub client: Option<ClientId>,
    /// A plugin's `NAME@MARKETPLACE`. Empty for the skills that share the client's own namespace.
    pub namespace: String,
}

impl Root {
    /// Its folder, or for a plugin the cache in which its versions come and go.
    pub fn library(&self) -> &str {
        paths::ancestors(&self.path).find(|folder| folder.ends_with("/plugins/cache")).unwrap_or(&self.path)
    }
}

#[derive(Clone, Debug)]
pub struct Machine {
    /// The root of the file system, which on Windows is that of the home folder's drive.
    pub top: PathBuf,
    pub home: PathBuf,
    /// The current folder, and those above it in its repository.
    pub projects: Vec<PathBuf>,
    /// For each client, the winner of a clash first.
    pub roots: Vec<Root>,
    /// It is narrowed to a project that a client lists, and so has nothing of the user's own.
    pub is_listed_project: bool,
    pub(super) excerpts: OnceLock<Vec<Excerpt>>,
}

/// A path has the same spelling before it is made as after, so what turns up there is known to be new.
pub(super) fn real(path: PathBuf) -> PathBuf {
    disk::resolved(&path).unwrap_or(path)
}

/// `folder`, and those above it in its repository.
pub(super) fn up_to_repository(folder: &Path) -> impl Iterator<Item = &Path> {
    let levels = folder.ancestors().position(|above| above.join(".git").exists()).unwrap_or(0);
    folder.ancestors().take(levels + 1)
}

/// Where an administrator puts a client's settings. `SKILLTRIAGE_SYSTEM_ROOT` names a folder that has an `etc`.
pub(super) fn system_folder(client: ClientId) -> Option<PathBuf> {
    let (on_linux, on_macos, on_windows) = match client {
        ClaudeCode => ("claude-code", "Library/Application Support/ClaudeCode", "Program Files/ClaudeCode"),
        Codex => ("codex", "etc/codex", "ProgramData/OpenAI/Codex"),
        Gemini => ("gemini-cli", "Library/Application Support/GeminiCli", "ProgramData/gemini-cli"),
        Cursor => ("cursor", "Library/Application Support/Cursor", "ProgramData/Cursor"),
        Opencode => ("opencode", "Library/Application Support/opencode", "ProgramData/opencode"),
        _ => return None,
    };
    Some(match path_in_variable("SKILLTRIAGE_SYSTEM_ROOT") {
        None if cfg!(target_os = "macos") => Path::new("/").join(on_macos),
        None if cfg!(windows) => {
            let drive = std::env::var("SystemDrive").unwrap_or_else(|_| "C:".to_owned());
            Path::new(&format!("{drive}/{on_windows}")).components().collect()
        }
        root => root.unwrap_or_else(|| "/".into()).join("etc").join(on_linux),
    })
}

impl Machine {
    pub(super) fn new() -> Result<Self> {
        let home = std::env::home_dir().context("cannot find your home folder; set HOME")?;
        let home = home.real_path().with_context(|| format!("cannot open your home folder, {}", home.display()))?;
        let here =
            std::env::current_dir().and_then(|here| here.real_path()).context("cannot find the current folder")?;
        let projects = up_to_repository(&here).filter(|folder| *folder != home).map(Path::to_owned).collect();
        let top = home.ancestors().last().unwrap_or(&home).to_owned();
        Ok(Self { top, home, projects, roots: Vec::new(), is_listed_project: false, excerpts: OnceLock::new() })
    }

    /// The client's library that a real path lies in.
    pub fn library_of(&self, path: &Path) -> Option<&Root> {
        let path = self.inside(path)?;
        self.roots.iter().find(|root| root.client.is_some() && paths::within(&root.path, &path))
    }

    /// A real path as a path in the machine's tree.
    pub fn inside(&self, path: &Path) -> Option<String> {
        path_in_tree(&self.top, path)
    }

    /// A path of the machine's tree as a person would type it.
    pub fn shown(&self, path: &str) -> String {
        let below = |folder: &Path| Some(paths::below(&self.inside(folder)?, path)?.to_owned());
        let here = self.projects.first().filter(|project| !self.is_listed_project && !self.home.starts_with(project));
        let in_project = here.and_then(|project| below(project));
        in_project
            .or_else(|| below(&self.home).map(|rest| format!("~/{rest}")))
            .unwrap_or_else(|| tree_path(&self.top.join(path)))
    }

    /// Undoes [`Self::shown`]. A path in the current project stays relative.
    pub(super) fn path_shown_as(&self, shown: &str) -> PathBuf {
        shown.strip_prefix("~/").map_or_else(|| PathBuf::from(shown), |rest| self.home.join(rest))
    }

    /// Whether a path, as [`Self::shown`] gives it, is a project's and not the user's own.
    pub fn is_in_project(&self, shown: &str) -> bool {
        let path = self.path_shown_as(shown);
        let holds_it = |project: &PathBuf| !self.home.starts_with(project) && path.starts_with(project);
        path.is_relative() || self.projects.iter().any(holds_it) || self.listed_projects(None).iter().any(holds_it)
    }

    /// What a client takes for the home folder.
    pub(super) fn home_of(&self, client: ClientId) -> PathBuf {
        path_in_variable("GEMINI_CLI_HOME").filter(|_| client == Gemini).unwrap_or_else(|| self.home.clone())
    }

    /// The project that a path is in, unless that is the home folder, or a client's.
    pub fn project_of(&self, path: &Path) -> Option<&PathBuf> {
        let is_clients = |project: &PathBuf| {
            self.home.starts_with(project) || CLIENTS.iter().any(|client| project.starts_with(self.folder(client.id)))
        };
        self.projects.iter().rfind(|project| path.starts_with(project) && !is_clients(project))
    }

    /// Where a client keeps its settings.
    pub fn folder(&self, client: ClientId) -> PathBuf {
        let Client { homes, home_variable, .. } = Client::of(client);
        let usual = homes.first().unwrap_or(&".agents");
        match usual.strip_prefix(".config/").zip(path_in_variable("XDG_CONFIG_HOME")) {
            Some((name, config)) => config.join(name),
            None => home_variable.and_then(path_in_variable).unwrap_or_else(|| self.home_of(client).join(usual)),
        }
    }

    /// Its main folder, and any other that it reads.
    pub(super) fn folders(&self, client: ClientId) -> impl Iterator<Item = PathBuf> {
        let others = Client::of(client).homes.iter().skip(1).map(|home| self.home.join(home));
        std::iter::once(self.folder(client)).chain(others)
    }

    pub(super) fn real_folder(&self, client: ClientId) -> PathBuf {
        real(self.folder(client))
    }

    /// The user's folders for a client, and the administrator's.
    pub(super) fn own_folders(&self, client: ClientId) -> Vec<PathBuf> {
        let both = system_folder(client).into_iter().chain(self.folders(client));
        both.filter(|_| !self.is_listed_project).map(real).collect()
    }

    /// A path as a client's settings give it.
    pub fn expand(&self, client: ClientId, written: &str) -> PathBuf {
        written.strip_prefix("~/").map_or_else(|| self.folder(client).join(written), |rest| self.home.join(rest))
    }
}
