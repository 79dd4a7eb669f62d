//! The flags that say which skills a command is about, and whether it may use the network.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::output;
use super::target::{Target, current_folder, skill_holding};
use crate::audit::Selection;
use crate::machine::Installed;
use crate::machine::Library;
use crate::net::Prober;
use crate::policy::config::ClientId;
use crate::policy::state::State;
use crate::rules;
use crate::source::tree_path;
use crate::text::paths;

#[derive(clap::Args)]
pub struct Machine {
    /// Work on this machine's libraries, the current project's included
    #[arg(long)]
    installed: bool,
    /// Work on the libraries of this client alone
    #[arg(long, value_enum)]
    client: Option<ClientId>,
}

#[derive(clap::Args)]
pub struct Scope {
    /// Skills by name, or folders that hold skills [default: .]
    #[arg(value_name = "NAME|PATH")]
    pub targets: Vec<PathBuf>,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(clap::Args)]
pub struct Online {
    /// Check that the skills' URLs still answer
    #[arg(long)]
    online: bool,
    /// Contact this host even if its address is private
    #[arg(long, value_name = "HOST", requires = "online", value_delimiter = ',')]
    allow_host: Vec<String>,
}

impl Online {
    pub fn prober(&self) -> Result<Option<Prober>> {
        self.online.then(|| Prober::new(&self.allow_host)).transpose()
    }
}

impl Scope {
    pub fn libraries(&self) -> Result<Vec<Library>> {
        self.machine.libraries(&self.targets)
    }
}

impl Machine {
    pub fn is_chosen(&self) -> bool {
        self.installed || self.client.is_some()
    }

    pub fn open(&self) -> Result<Library> {
        let state = State::locate()?;
        let mut policy = state.policy(&rules::ids())?;
        policy.config.forget_roots();
        let Installed { tree, layout, loading } = Installed::open(self.client, &policy.config)?;
        let (root, here) = (loading.machine.top.clone(), loading.machine.inside(&current_folder()?));
        Ok(Library {
            tree,
            layout,
            policy,
            selection: Selection::all(),
            root,
            here,
            loading: Some(loading),
            decisions_file: state.decisions_file(),
        })
    }

    /// A name is looked up under `.` and then among installed skills. What lies in a library of the home
    /// folder is seen as installed, so that its copies and its use are known.
    pub fn libraries(&self, targets: &[PathBuf]) -> Result<Vec<Library>> {
        let libraries = match targets {
            [] if self.is_chosen() => vec![self.open()?],
            [] => self.find(&[PathBuf::from(".")])?,
            _ => self.find(targets)?,
        };
        if libraries.iter().all(|library| library.selection.dirs(&library.layout).is_empty()) {
            output::say(if self.is_chosen() { "No installed skills were found." } else { output::NO_SKILLS });
        }
        Ok(libraries)
    }

    fn find(&self, targets: &[PathBuf]) -> Result<Vec<Library>> {
        let is_name = |target: &&PathBuf| {
            !target.exists() && target.components().count() == 1 && !tree_path(target).contains('/')
        };
        let (names, paths): (Vec<&PathBuf>, Vec<&PathBuf>) = targets.iter().partition(is_name);
        let mut paths: Vec<PathBuf> = paths.into_iter().cloned().collect();
        let machine = crate::machine::Machine::with_roots(self.client).ok();
        let mut installed: Option<Library> = None;
        let here = (!names.is_empty() && !self.is_chosen())
            .then(|| Target::find(&[])?.remove(0).library().map(outside_state))
            .transpose()?;
        let mut chosen: Vec<String> = Vec::new();
        for name in names.iter().map(|name| tree_path(name)) {
            let near = here
                .iter()
                .flat_map(|library| named(library, &name).into_iter().map(|dir| library.root.join(dir)))
                .collect::<Vec<_>>();
            if near.is_empty() {
                let library = installed.take().map_or_else(|| self.open(), Ok)?;
                let found = named(&library, &name);
                ensure!(
                    !found.is_empty(),
                    "`{name}` is no file or folder, and no skill here or installed has that name"
                );
                chosen.extend(found);
                installed = Some(library);
            }
            paths.extend(near);
        }
        if let Some(machine) = &machine {
            let in_library = |path: &Path| {
                let real = path.canonicalize().ok()?;
                let folder = if real.is_dir() { &real } else { skill_holding(&real)? };
                // A skill that is a link is found through the folder that the link is in.
                let place = std::path::absolute(path).ok()?.parent()?.canonicalize().ok()?;
                let is_inside = |path: &Path| {
                    machine.library_of(path).is_some_and(|root| self.is_chosen() || machine.is_users(root))
                };
                (is_inside(folder) || path.is_symlink() && is_inside(&place)).then(|| machine.inside(folder)).flatten()
            };
            paths.retain(|path| in_library(path).map(|dir| chosen.push(dir)).is_none());
        }
        let mut libraries = Vec::new();
        if !chosen.is_empty() {
            libraries.push(Library { selection: Selection(chosen), ..installed.map_or_else(|| self.open(), Ok)? });
        }
        if !paths.is_empty() {
            libraries.extend(
                Target::find(&paths)?
                    .iter()
                    .map(|target| target.library().map(outside_state))
                    .collect::<Result<Vec<_>>>()?,
            );
        }
        Ok(libraries)
    }
}

fn named(library: &Library, name: &str) -> Vec<String> {
    let dirs = library.selection.skills(&library.layout).into_iter();
    dirs.filter(|dir| library.layout.location(dir).is_some_and(|location| location.is_called(&library.tree, name)))
        .map(str::to_owned)
        .collect()
}

/// What is in quarantine is in nobody's library, even when the folder given holds it.
fn outside_state(mut library: Library) -> Library {
    if let Some(state) =
        State::locate().ok().and_then(|state| Some(tree_path(state.folder().strip_prefix(&library.root).ok()?)))
    {
        let quarantine = paths::join(&state, "quarantine");
        library.layout.retain(|location| !paths::within(&quarantine, &location.dir));
    }
    library
}
