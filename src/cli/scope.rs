//! The flags that say which skills a command is about, and whether it may use the network.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use super::target::{Target, current_folder, skill_holding};
use super::{org, output};
use crate::audit::Selection;
use crate::disk::RealPath;
use crate::machine::{Installed, Library};
use crate::net::Prober;
use crate::policy::Policy;
use crate::policy::config::ClientId;
use crate::policy::state::State;
use crate::rules;
use crate::source::{path_in_tree, tree_path};
use crate::text::{paths, shell_word};
use crate::unit::Location;

#[derive(clap::Args, Default)]
pub struct Machine {
    /// Work on this machine's libraries, the current project's included
    #[arg(long)]
    installed: bool,
    /// Work on the libraries of this client alone
    #[arg(long, value_enum)]
    client: Option<ClientId>,
    /// With --installed, also work on every project that the clients' own records list
    #[arg(long)]
    all_projects: bool,
}

#[derive(clap::Args)]
pub struct Scope {
    /// Skills by name, or folders that hold skills [default: .]
    #[arg(value_name = "NAME|PATH")]
    pub targets: Vec<PathBuf>,
    #[command(flatten)]
    pub machine: Machine,
}

/// What to do with a name that several skills have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Namesakes {
    Refuse,
    /// For the commands that are about copies.
    All,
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

    pub fn libraries_with(&self, namesakes: Namesakes) -> Result<Vec<Library>> {
        self.machine.libraries_with(&self.targets, namesakes)
    }

    /// The same scope, to follow another command.
    pub fn as_typed(&self) -> String {
        let targets = self.targets.iter().map(|target| shell_word(&tree_path(target)));
        targets.map(|word| format!(" {word}")).collect::<String>() + &self.machine.as_typed()
    }
}

impl Machine {
    /// As `--installed` chooses it.
    pub fn installed(all_projects: bool) -> Self {
        Self { installed: true, all_projects, ..Self::default() }
    }

    pub fn is_chosen(&self) -> bool {
        self.installed || self.client.is_some() || self.all_projects
    }

    /// The same flags, to follow another command.
    pub fn as_typed(&self) -> String {
        let mut flags = match self.client.and_then(|client| clap::ValueEnum::to_possible_value(&client)) {
            Some(client) => format!(" --client {}", client.get_name()),
            None if self.is_chosen() => " --installed".to_owned(),
            None => String::new(),
        };
        if self.all_projects {
            flags += " --all-projects";
        }
        flags
    }

    /// The user's own libraries and the current project's.
    pub fn open(&self) -> Result<Library> {
        let (policy, decisions_file) = users_policy()?;
        library_of(Installed::open(self.client, &policy.config)?, policy, decisions_file)
    }

    /// The other project that has all of `paths`, if other projects were asked for. Otherwise as [`Self::open`].
    pub fn open_around(&self, paths: &[String]) -> Result<Library> {
        let mut rest: Vec<PathBuf> = paths.iter().map(PathBuf::from).collect();
        let mut found = if self.all_projects { self.take_installed_files(&mut rest)? } else { Vec::new() };
        match found.pop().filter(|library| library.is_listed_project() && found.is_empty() && rest.is_empty()) {
            Some(library) => Ok(library),
            None => self.open(),
        }
    }

    /// The installed libraries with the skill at `path` chosen, if that lies elsewhere and the user's own link to it.
    pub fn linking_to(&self, path: &Path) -> Result<Option<Library>> {
        let Ok(real) = path.real_path() else { return Ok(None) };
        let Ok(machine) = crate::machine::Machine::with_roots(self.client) else { return Ok(None) };
        let is_linked = machine.library_of(&real).is_none() && machine.is_linked_by_user(&real);
        let Some(dir) = machine.inside(&real).filter(|_| is_linked) else { return Ok(None) };
        let library = self.open()?;
        Ok(library.layout.skill(&dir).is_some().then(|| Library { selection: Selection(vec![dir]), ..library }))
    }

    /// The user's own libraries and the current project's, and after them each other project that was asked for.
    fn open_all(&self) -> Result<Vec<Library>> {
        if !self.all_projects {
            return Ok(vec![self.open()?]);
        }
        let (policy, decisions_file) = users_policy()?;
        let all = Installed::with_all_projects(self.client, &policy.config)?;
        all.into_iter().map(|installed| library_of(installed, policy.clone(), decisions_file.clone())).collect()
    }

    pub fn client(&self) -> Option<ClientId> {
        self.client
    }

    pub fn libraries(&self, targets: &[PathBuf]) -> Result<Vec<Library>> {
        self.libraries_with(targets, Namesakes::Refuse)
    }

    /// A name is looked up under `.` and among installed skills. What lies in a library of the home
    /// folder is seen as installed, so that its copies and its use are known.
    fn libraries_with(&self, targets: &[PathBuf], namesakes: Namesakes) -> Result<Vec<Library>> {
        let libraries = match targets {
            [] if self.is_chosen() => self.open_all()?,
            [] => self.find(&[PathBuf::from(".")], namesakes)?,
            _ => {
                let mut rest = targets.to_vec();
                let taken = self.take_installed_files(&mut rest)?;
                taken.into_iter().chain(self.find(&rest, namesakes)?).collect()
            }
        };
        if libraries.iter().all(|library| library.selection.dirs(&library.layout).is_empty()) {
            output::say(if self.is_chosen() { "No installed skills were found." } else { output::NO_SKILLS });
        }
        Ok(libraries)
    }

    /// Takes out of `targets` the user's own settings and the like, and the units of other projects.
    fn take_installed_files(&self, targets: &mut Vec<PathBuf>) -> Result<Vec<Library>> {
        let is_loose_file =
            |path: &PathBuf| path.real_path().is_ok_and(|it| it.is_file() && skill_holding(&it).is_none());
        if !self.all_projects && (!targets.iter().any(is_loose_file) || std::env::home_dir().is_none()) {
            return Ok(Vec::new());
        }
        let mut libraries = self.open_all()?;
        for library in &mut libraries {
            let mut chosen = Vec::new();
            targets.retain(|target| {
                let dir = self.unit_at(target, library);
                chosen.extend(dir.clone());
                dir.is_none()
            });
            library.selection = Selection(chosen);
        }
        libraries.retain(|library| !library.selection.0.is_empty());
        Ok(libraries)
    }

    /// A file of the current project is that project's, and under its policy, unless the machine is chosen.
    fn unit_at(&self, path: &Path, library: &Library) -> Option<String> {
        let (machine, real) = (&library.loading.as_ref()?.machine, path.real_path().ok()?);
        let is_there = |unit: &&Location| library.root.join(&unit.dir).real_path().is_ok_and(|dir| dir == real);
        let units = library.layout.locations.iter().filter(|unit| !unit.is_skill() || library.is_listed_project());
        let unit = units.filter(|unit| unit.plugin.is_none()).find(is_there)?;
        (self.is_chosen() || machine.project_of(&real).is_none()).then(|| unit.dir.clone())
    }

    fn find(&self, targets: &[PathBuf], namesakes: Namesakes) -> Result<Vec<Library>> {
        let is_name = |target: &&PathBuf| {
            !target.exists() && target.components().count() == 1 && !tree_path(target).contains('/')
        };
        let (names, paths): (Vec<&PathBuf>, Vec<&PathBuf>) = targets.iter().partition(is_name);
        let mut paths: Vec<PathBuf> = paths.into_iter().cloned().collect();
        let machine = crate::machine::Machine::with_roots(self.client).ok();
        let is_in_project = |path: &PathBuf| {
            let root = path.real_path().ok().and_then(|real| machine.as_ref()?.library_of(&real).cloned());
            namesakes == Namesakes::All && root.is_some()
        };
        let needs_machine = machine.is_some() && (!names.is_empty() || paths.iter().any(is_in_project));
        let installed = needs_machine.then(|| self.open()).transpose()?;
        let here = (!names.is_empty() && !self.is_chosen())
            .then(|| Target::find(&[])?.remove(0).library().map(outside_state))
            .transpose()?;
        let mut chosen: Vec<String> = Vec::new();
        for name in names.iter().map(|name| tree_path(name)) {
            let (theirs, ours) =
                folders_named(&name, [here.as_ref(), installed.as_ref()], machine.as_ref(), namesakes)?;
            chosen.extend(theirs.iter().filter_map(|folder| machine.as_ref()?.inside(folder)));
            paths.extend(ours);
        }
        if let Some(machine) = &machine {
            paths.retain(|path| {
                let dir = self.installed_dir(path, machine, installed.as_ref(), namesakes);
                let is_elsewhere = dir.is_none();
                chosen.extend(dir);
                is_elsewhere
            });
        }
        let mut libraries = Vec::new();
        if !chosen.is_empty() {
            libraries.push(Library { selection: Selection(chosen), ..installed.map_or_else(|| self.open(), Ok)? });
        }
        if !paths.is_empty() {
            for target in Target::find(&paths)? {
                libraries.push(outside_state(target.library()?));
            }
        }
        Ok(libraries)
    }

    /// The folder of the installed skill at `path`, if it is to be read with the machine's libraries.
    fn installed_dir(
        &self,
        path: &Path,
        machine: &crate::machine::Machine,
        installed: Option<&Library>,
        namesakes: Namesakes,
    ) -> Option<String> {
        let real = path.real_path().ok()?;
        let folder = if real.is_dir() { &real } else { skill_holding(&real)? };
        // A skill that is a link is found through the folder that the link is in.
        let place = std::path::absolute(path).ok()?.parent()?.real_path().ok()?;
        let has_copies = |library: &Library| library.named(paths::name(&tree_path(folder))).len() > 1;
        let is_wanted = self.is_chosen() || namesakes == Namesakes::All && installed.is_some_and(has_copies);
        let is_inside = |path: &Path| machine.library_of(path).is_some_and(|root| is_wanted || machine.is_users(root));
        (is_inside(folder) || path.is_symlink() && is_inside(&place)).then(|| machine.inside(folder)).flatten()
    }
}

/// The skills called `name`: those to read with the machine's libraries, and those to read where they lie.
fn folders_named(
    name: &str,
    [here, installed]: [Option<&Library>; 2],
    machine: Option<&crate::machine::Machine>,
    namesakes: Namesakes,
) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let folders = |library: &Library| library.named(name).into_iter().map(|dir| library.root.join(dir)).collect();
    let [near, everywhere]: [BTreeSet<PathBuf>; 2] = [here, installed].map(|it| it.map(folders).unwrap_or_default());
    let all: Vec<&PathBuf> = near.union(&everywhere).collect();
    ensure!(!all.is_empty(), "`{name}` is no file or folder, and no skill here or installed has that name");
    if namesakes == Namesakes::Refuse && all.len() > 1 {
        return Err(ambiguous(name, &all, machine));
    }
    // The one copy in a project is the project's, and so under its policy.
    let is_machines = |folder: &PathBuf| {
        let is_in_project = machine.is_some_and(|machine| machine.project_of(folder).is_some());
        everywhere.contains(folder) && (all.len() > 1 || near.is_empty() || !is_in_project)
    };
    Ok(near.union(&everywhere).cloned().partition(is_machines))
}

pub fn ambiguous(name: &str, folders: &[&PathBuf], machine: Option<&crate::machine::Machine>) -> anyhow::Error {
    let shown = |folder: &&PathBuf| {
        let short = machine.and_then(|machine| Some(machine.shown(&machine.inside(folder)?)));
        shell_word(&short.unwrap_or_else(|| tree_path(folder)))
    };
    let places: Vec<String> = folders.iter().map(shown).collect();
    anyhow!(
        "{} skills are named `{name}`; give the path of the one that you mean: {}",
        places.len(),
        places.join(" or ")
    )
}

/// Every installed skill, under the default policy.
pub fn installed() -> Result<Library> {
    let policy = Policy::default();
    library_of(Installed::open(None, &policy.config)?, policy, PathBuf::new())
}

/// The policy for what is installed, and the file of its decisions.
fn users_policy() -> Result<(Policy, PathBuf)> {
    let state = State::locate()?;
    let mut policy = state.policy(&rules::ids())?;
    policy.config = policy.config.under(org::config());
    policy.config.forget_roots();
    Ok((policy, state.decisions_file()))
}

fn library_of(installed: Installed, policy: Policy, decisions_file: PathBuf) -> Result<Library> {
    let Installed { tree, layout, loading } = installed;
    let (root, here) = (loading.machine.top.clone(), loading.machine.inside(&current_folder()?));
    Ok(Library {
        tree,
        layout,
        policy,
        selection: Selection::all(),
        root,
        here,
        loading: Some(loading),
        decisions_file,
    })
}

/// What is in quarantine is in nobody's library, even when the folder given holds it.
fn outside_state(mut library: Library) -> Library {
    if let Some(state) = State::locate().ok().and_then(|state| path_in_tree(&library.root, state.folder())) {
        let quarantine = paths::join(&state, "quarantine");
        library.layout.retain(|location| !paths::within(&quarantine, &location.dir));
    }
    library
}
