//! Opens all of this machine's libraries as one tree.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use rayon::prelude::*;

use super::coverage::Coverage;
use super::identity::Identity;
use super::settings::Settings;
use super::{LoadState, Machine, Root, Status, loading};
use crate::catalog::agent_files::Base;
use crate::catalog::files::is_skill_file;
use crate::disk::RealPath;
use crate::limits;
use crate::policy::Config;
use crate::policy::config::ClientId;
use crate::source::{Keeper, Tree, tree_path};
use crate::text::paths;
use crate::unit::layout::Visibility;
use crate::unit::{Homes, Layout, Location};

/// Every library as one tree, whose root is the file system's.
pub struct Installed {
    pub tree: Tree,
    pub layout: Layout,
    pub loading: Loading,
}

/// Which client loads what.
#[derive(Clone)]
pub struct Loading {
    pub machine: Machine,
    /// For each skill's folder, what each client that looks there makes of it.
    pub load_states: BTreeMap<String, Vec<LoadState>>,
    /// The folders of the plugins that are not loaded.
    pub plugins_off: BTreeSet<String>,
    /// The names of the variables that the clients' settings give to skills.
    pub provided: BTreeSet<String>,
    /// The settings files that were read.
    pub consulted: Vec<String>,
    pub notices: Vec<String>,
    /// Every place that was looked at.
    pub(super) coverage: Coverage,
    /// The files of which the tree has only an excerpt.
    pub excerpts: Vec<String>,
    /// The places that were not looked at, in words.
    pub not_read: Vec<String>,
    /// Whether the clients list projects that were left out.
    pub has_other_projects: bool,
}

impl Loading {
    fn of(machine: Machine, settings: Settings, tree: &Tree, layout: &Layout) -> Self {
        let identities: Vec<_> = layout
            .locations
            .par_iter()
            .filter(|unit| unit.is_skill())
            .map(|location| Identity::read(tree, location))
            .collect();
        let load_states = loading::resolve(&identities, &machine, &settings, tree);
        let provided = settings.provided_variables();
        let is_off = |root: &&Root| {
            !root.namespace.is_empty()
                && root.client.is_some_and(|client| settings.plugin_switch(client, &root.namespace, &machine).is_some())
        };
        let plugins_off = machine.roots.iter().filter(is_off).map(|root| root.path.clone()).collect();
        Self {
            machine,
            load_states,
            plugins_off,
            provided,
            consulted: settings.consulted,
            notices: settings.notices,
            coverage: Coverage::default(),
            excerpts: Vec::new(),
            not_read: Vec::new(),
            has_other_projects: false,
        }
    }
}

impl Installed {
    /// The user's own files, the administrator's and the current project's.
    pub fn open(only: Option<ClientId>, config: &Config) -> Result<Self> {
        Ok(Self::of(Machine::new()?, only, config, false))
    }

    /// The same, and then each other project that a client lists. No client sees two projects at once, so each is a
    /// tree of its own.
    pub fn with_all_projects(only: Option<ClientId>, config: &Config) -> Result<Vec<Self>> {
        let machine = Machine::new()?;
        let projects = machine.listed_projects(only).into_par_iter();
        let mut all: Vec<Self> = projects.map(|it| Self::of(machine.narrowed_to(it), only, config, true)).collect();
        let own = Self::of(machine, only, config, true);
        // Projects may link to one skill, or lie in a client's folder.
        let mut seen: BTreeSet<String> = own.layout.locations.iter().map(|unit| unit.dir.clone()).collect();
        for project in &mut all {
            project.layout.retain(|unit| seen.insert(unit.dir.clone()));
        }
        all.insert(0, own);
        Ok(all)
    }

    fn of(mut machine: Machine, only: Option<ClientId>, config: &Config, has_projects: bool) -> Self {
        let settings = Settings::read(&machine);
        machine.find_roots(only, &settings);
        let mut homes = machine.homes(only);
        let places = machine.agent_places(only, &settings, &mut homes);
        let (tree, excerpts) = tree_of(&machine, &places.present);
        let mut own: Vec<String> = places.present.iter().filter_map(|place| machine.inside(place)).collect();
        own.extend(homes.files.iter().map(|file| file.path.clone()));
        let mut layout = Layout::on_machine(&tree, config, homes.clone());
        for location in &mut layout.locations {
            location.fixture &= location.nested || location.plugin.is_some();
        }
        layout.retain(|location| is_installed(location, &machine, &homes, &own, only));
        layout.closed.retain(|(path, _)| !excerpts.contains(path));
        layout.clients =
            machine.roots.iter().filter_map(|root| root.client).collect::<BTreeSet<_>>().into_iter().collect();
        if layout.clients.is_empty() {
            layout.clients = vec![ClientId::ClaudeCode, ClientId::Codex];
        }

        let is_whole = !machine.is_listed_project;
        let loading = Loading {
            coverage: places.coverage(),
            excerpts,
            not_read: if is_whole { machine.not_read(only, &settings, has_projects) } else { Vec::new() },
            has_other_projects: !has_projects && !machine.listed_projects(only).is_empty(),
            ..Loading::of(machine, settings, &tree, &layout)
        };
        let reach = |all: &Vec<LoadState>| {
            let loading = all.iter().filter(|state| state.status == Status::Loads);
            let scopes = loading.map(|state| (state.namespace.clone(), state.client)).collect();
            Visibility { clients: all.iter().map(|state| state.client).collect(), scopes }
        };
        layout.visibility = Some(loading.load_states.iter().map(|(dir, all)| (dir.clone(), reach(all))).collect());
        Self { tree, layout, loading }
    }
}

impl Machine {
    /// Whether a link in one of the user's own libraries leads to the real path `folder`, or to a folder above it.
    pub fn is_linked_by_user(&self, folder: &Path) -> bool {
        let mut targets = BTreeSet::new();
        for root in self.roots.iter().filter(|root| self.is_users(root)) {
            add_linked(&self.top.join(&root.path), limits::LIBRARY_DEPTH, &mut targets);
        }
        targets.iter().any(|target| folder.starts_with(target))
    }
}

/// The libraries and `places`, with the paths of the files that it has only an excerpt of.
fn tree_of(machine: &Machine, places: &BTreeSet<PathBuf>) -> (Tree, Vec<String>) {
    let mut parts: BTreeSet<PathBuf> = places.iter().flat_map(|place| with_link_targets(place)).collect();
    for root in &machine.roots {
        add_linked(&machine.top.join(&root.path), limits::LIBRARY_DEPTH, &mut parts);
        parts.insert(machine.top.join(&root.path));
    }
    // Every tree has these, so that no link or reference leads to the whole of one.
    let mut excerpts = BTreeMap::new();
    for excerpt in machine.excerpts() {
        for file in excerpt.file.real_path().into_iter().chain([excerpt.file.clone()]) {
            excerpts.extend(machine.inside(&file).map(|path| (path, &excerpt.text)));
        }
    }
    let parts = parts.iter().filter_map(|part| machine.inside(part)).chain(excerpts.keys().cloned());
    let mut tree = Tree::folder(machine.top.clone(), parts.collect());
    for (path, text) in &excerpts {
        tree.substitute(path, (*text).clone().map(String::into_bytes));
    }
    tree.set_aside_generated(Keeper::User, |_| true);
    (tree, excerpts.into_keys().collect())
}

/// Whether a client would come upon the unit. `own` are the places of agent files.
fn is_installed(unit: &Location, machine: &Machine, homes: &Homes, own: &[String], only: Option<ClientId>) -> bool {
    match unit.parts.first().filter(|_| !unit.is_skill()) {
        None => machine.roots.iter().any(|root| unit.folders().any(|dir| paths::within(&root.path, dir))),
        Some(entry) if entry.base == Base::Plugin => homes.plugins.iter().any(|(_, plugin)| *plugin == entry.root),
        Some(entry) => {
            let is_own = entry.paths().any(|path| own.iter().any(|place| paths::within(place, path)));
            let is_in_plugin = homes.plugins.iter().any(|(_, plugin)| paths::within(plugin, &entry.path));
            is_own && !is_in_plugin && entry.clients().any(|client| only.is_none_or(|only| only == client))
        }
    }
}

/// `place`, and where the links at or in it lead, since many people keep these files among their dotfiles.
fn with_link_targets(place: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(place).max_depth(limits::LIBRARY_DEPTH).into_iter().flatten();
    let links = entries.map(|entry| entry.into_path()).filter(|path| path.is_symlink());
    let targets = links.filter_map(|link| link.real_path().ok()).filter(|real| !place.starts_with(real));
    targets.chain([place.to_owned()]).collect()
}

/// Adds where each link to a skill, to a folder of skills or to a SKILL.md leads. A link further inside a
/// skill is the skill's own doing, and is not followed out of the libraries.
fn add_linked(folder: &Path, depth: usize, parts: &mut BTreeSet<PathBuf>) -> bool {
    let entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().collect();
    if let Some(main) = entries.iter().find(|entry| is_skill_file(&tree_path(Path::new(&entry.file_name())))) {
        let real =
            main.path().real_path().ok().filter(|real| main.path().is_symlink() && is_skill_file(&tree_path(real)));
        parts.extend(real.and_then(|real| Some(real.parent()?.to_owned())));
        return true;
    }
    let mut holds_skills = false;
    for path in entries.iter().map(|entry| entry.path()).filter(|path| depth > 0 && path.is_dir()) {
        match path.is_symlink().then(|| path.real_path()) {
            None => holds_skills |= add_linked(&path, depth - 1, parts),
            Some(Ok(real))
                if !folder.starts_with(&real)
                    && add_linked(&real, (depth - 1).min(limits::LINKED_LIBRARY_DEPTH), parts) =>
            {
                holds_skills = true;
                parts.insert(real);
            }
            Some(_) => {}
        }
    }
    holds_skills
}
