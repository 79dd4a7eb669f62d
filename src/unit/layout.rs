//! Finds the units in a tree, from its listing, its manifests and the few files whose names leave a doubt.

use std::collections::{BTreeMap, BTreeSet};

use super::manifest::Manifests;
use super::{AgentFile, Closed, Homes, Location, UnitKind, agent_files, location, pages, unknown};
use crate::catalog::agent_files::{Base, Form};
use crate::catalog::clients::{CLIENTS, Client};
use crate::catalog::files::{is_licence_file, is_skill_file};
use crate::policy::Config;
use crate::policy::config::ClientId;
use crate::source::{Entry, EntryKind, Resolved, Tree};
use crate::text::paths;

#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The units to audit, sorted by `dir`.
    pub locations: Vec<Location>,
    /// The prompts and settings that are audited as units of their own, and so need not be read again.
    entries: BTreeSet<String>,
    /// The real path of the instruction file that a client sees at each path, by its root and that path.
    instructions: BTreeMap<(String, String), String>,
    pub homes: Homes,
    /// The folder of every skill, excluded ones too.
    pub all_dirs: BTreeSet<String>,
    pub manifests: Manifests,
    pub clients: Vec<ClientId>,
    /// Places outside any skill that may hold what a client loads, and cannot be looked into.
    pub closed: Vec<(String, Closed)>,
    /// The files in clients' folders that are no unit's own.
    pub unknown: Vec<String>,
    /// For installed skills, by folder.
    pub visibility: Option<BTreeMap<String, Visibility>>,
}

/// Who sees an installed skill.
#[derive(Clone, Debug, Default)]
pub struct Visibility {
    /// The clients that look where it is.
    pub clients: Vec<ClientId>,
    /// Each namespace that a client loads it under.
    pub scopes: Vec<(String, ClientId)>,
}

impl Layout {
    pub fn find(tree: &Tree, config: &Config) -> Self {
        Self::on_machine(tree, config, Homes::default())
    }

    pub fn on_machine(tree: &Tree, config: &Config, homes: Homes) -> Self {
        let manifests = Manifests::find(tree);
        let files = skill_files(tree, &manifests);
        let all_dirs: BTreeSet<String> = files.keys().map(|&dir| dir.to_owned()).collect();
        let mut locations = skill_locations(tree, &manifests, &files, &all_dirs);
        locations.retain(|skill| config.audits(skill.kind) && skill.folders().any(|path| config.includes(path)));
        let clients = config.clients.clone().unwrap_or_else(|| target_clients(tree, &manifests));
        let found = agent_files::find(tree, &manifests, &all_dirs, &homes);
        let mut layout = Self { locations, all_dirs, manifests, clients, homes, ..Self::default() };
        // A client's folder on a machine is full of its caches and logs.
        if !tree.is_whole_machine() {
            // A hook's script is read only along with settings.
            let known = found.files.values().filter(|file| file.form != Form::Script).map(|file| file.path.as_str());
            layout.unknown = unknown::find(tree, &layout.manifests, &layout.all_dirs, &known.collect());
        }
        layout.add_agent_files(found.files.into_values(), config);
        let parts: BTreeSet<&str> = layout.locations.iter().flat_map(|unit| &unit.parts).map(|it| &*it.path).collect();
        layout.unknown.retain(|path| !parts.contains(path.as_str()) && !config.excludes(path));
        layout.add_closed(tree, found.closed, config);
        layout
    }

    /// Notes what cannot be looked into outside the skills, besides those `closed` places of agents' files.
    fn add_closed(&mut self, tree: &Tree, mut closed: BTreeMap<String, Closed>, config: &Config) {
        let outside_skills = tree.entries().iter().filter(|entry| {
            entry.kind != EntryKind::File && self.owner(&entry.path).is_none() && config.includes(&entry.path)
        });
        closed.retain(|path, _| !config.excludes(path) && self.owner(path).is_none());
        closed.extend(outside_skills.filter_map(|entry| Some((entry.path.clone(), why_closed(tree, entry)?))));
        self.closed = closed.into_iter().collect();
    }

    /// What is loaded for a skill's own folder ships with that skill, and is audited as a part of it.
    fn add_agent_files(&mut self, files: impl Iterator<Item = AgentFile>, config: &Config) {
        let mut apart = Vec::new();
        for file in files {
            let holder = self.owner(&file.root).filter(|skill| paths::within(&skill.dir, &file.path));
            match holder.and_then(|skill| self.index_of(&skill.dir)) {
                Some(index) => {
                    // Further inside a skill, such a file is a template.
                    let skill = &mut self.locations[index];
                    let is_loaded = file.root == skill.dir || skill.dir.is_empty() || file.base == Base::Plugin;
                    skill.parts.extend((is_loaded && !file.readers.is_empty()).then_some(file));
                }
                None => apart.push(file),
            }
        }
        // `roots` say where skills are. What comes with those, or with the repository, is audited too.
        let around_skills: BTreeSet<&str> = self.skills().flat_map(|skill| paths::ancestors(&skill.dir)).collect();
        let is_wanted = |unit: &Location| {
            let comes_along =
                unit.home.is_empty() || unit.parts[0].base != Base::Loose && around_skills.contains(&*unit.home);
            let is_in = |path: &str| config.includes(path) || comes_along && !config.excludes(path);
            config.audits(unit.kind) && unit.folders().any(is_in) && self.location(&unit.dir).is_none()
        };
        let mut units: Vec<Location> = location::of_agent_files(apart).into_iter().filter(is_wanted).collect();
        for unit in units.iter_mut().filter(|unit| unit.fixture) {
            unit.fixture = unit.aliases.iter().chain([&unit.home]).all(|path| self.manifests.is_test_data(path));
        }
        self.locations.extend(units);
        self.locations.sort_by(|a, b| a.dir.cmp(&b.dir));
        self.retain(|_| true);
    }

    /// Leaves out the other units, whose files are then read by whichever unit uses them.
    pub fn retain(&mut self, is_kept: impl FnMut(&Location) -> bool) {
        self.locations.retain(is_kept);
        let live = self.locations.iter().filter(|unit| !unit.is_skill() && !unit.fixture);
        let parts = live.flat_map(|unit| &unit.parts).filter(|part| !part.form.is_code());
        self.entries = parts.map(|part| part.path.clone()).collect();
        let mut instructions = BTreeMap::new();
        for (_, file) in self.agent_files().filter(|(_, file)| file.form == Form::Instructions) {
            instructions.extend(file.paths().map(|seen| ((file.root.clone(), seen.to_owned()), file.path.clone())));
        }
        self.instructions = instructions;
    }

    pub fn skills(&self) -> impl Iterator<Item = &Location> {
        self.locations.iter().filter(|location| location.is_skill())
    }

    /// Every agent file but test data, with its unit.
    pub fn agent_files(&self) -> impl Iterator<Item = (&Location, &AgentFile)> {
        self.locations
            .iter()
            .filter(|unit| !unit.fixture)
            .flat_map(|unit| unit.parts.iter().map(move |part| (unit, part)))
    }

    /// Whether `path` is a prompt or a settings file that a unit other than a skill audits.
    pub fn is_entry(&self, path: &str) -> bool {
        self.entries.contains(path)
    }

    /// Whether the root of `file` has other instructions at `name`. A link to `file` is not another.
    pub(super) fn has_other_instructions(&self, file: &AgentFile, name: &str) -> bool {
        let seen = (file.root.clone(), paths::join(&file.root, name));
        self.instructions.get(&seen).is_some_and(|real| *real != file.path)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(String::as_str)
    }

    /// The clients that a skill must load in.
    pub fn clients_of(&self, location: &Location) -> &[ClientId] {
        let own = self.visibility.as_ref().and_then(|reach| reach.get(&location.dir)).map(|reach| &reach.clients);
        own.filter(|clients| !clients.is_empty()).unwrap_or(&self.clients)
    }

    pub fn index_of(&self, dir: &str) -> Option<usize> {
        self.locations.binary_search_by(|location| location.dir.as_str().cmp(dir)).ok()
    }

    pub fn location(&self, dir: &str) -> Option<&Location> {
        self.index_of(dir).map(|index| &self.locations[index])
    }

    pub fn skill(&self, dir: &str) -> Option<&Location> {
        self.location(dir).filter(|location| location.is_skill())
    }

    /// The audited skill that `path` belongs to: the nearest one above it.
    pub fn owner(&self, path: &str) -> Option<&Location> {
        paths::ancestors(path).find_map(|folder| self.skill(folder))
    }
}

/// `files` has the entry of each skill by its folder, and `all_dirs` those folders.
fn skill_locations(
    tree: &Tree,
    manifests: &Manifests,
    files: &BTreeMap<&str, &str>,
    all_dirs: &BTreeSet<String>,
) -> Vec<Location> {
    let mut aliases = aliases(tree, all_dirs);
    let listed: BTreeSet<&str> =
        manifests.all.iter().flat_map(|manifest| &manifest.listed).map(|item| item.path.as_str()).collect();
    let live = manifests.all.iter().filter(|manifest| !manifests.is_test_data(&manifest.path));
    let offered: BTreeSet<&str> = live.flat_map(|manifest| &manifest.listed).map(|item| item.path.as_str()).collect();
    let licensed: BTreeSet<&str> = tree
        .entries()
        .iter()
        .filter(|entry| is_licence_file(&entry.path))
        .map(|entry| paths::parent(&entry.path))
        .collect();

    let location = |(&dir, &file): (&&str, &&str)| {
        let aliases = aliases.remove(dir).unwrap_or_default();
        let above = || paths::ancestors(dir).skip(1);
        let is_listed = listed.contains(dir) || offered.contains(paths::parent(dir));
        Location {
            kind: UnitKind::Skill,
            dir: dir.to_owned(),
            home: dir.to_owned(),
            parts: Vec::new(),
            file: file.to_owned(),
            folder: if dir.is_empty() { tree.name.clone() } else { Some(paths::name(dir).to_owned()) },
            plugin: manifests.plugin_of(dir).map(str::to_owned),
            nested: above().any(|folder| all_dirs.contains(folder)),
            fixture: !is_listed && manifests.is_test_data(dir) && aliases.iter().all(|it| manifests.is_test_data(it)),
            licensed_above: above().any(|folder| licensed.contains(folder)),
            aliases,
        }
    };
    files.iter().map(location).collect()
}

/// For each skill, the paths at which a link to it, or to a folder above it, shows it.
fn aliases(tree: &Tree, dirs: &BTreeSet<String>) -> BTreeMap<String, Vec<String>> {
    let mut aliases: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for link in tree.entries().iter().filter(|entry| matches!(entry.kind, EntryKind::Link(_))) {
        let Resolved::Folder(target) = tree.resolve(&link.path, &mut |_| {}) else { continue };
        if paths::within(&target, &link.path) {
            continue;
        }
        for dir in dirs.range(target.clone()..).take_while(|dir| dir.starts_with(&target)) {
            if let Some(rest) = paths::below(&target, dir) {
                aliases.entry(dir.clone()).or_default().push(paths::join(&link.path, rest));
            }
        }
    }
    aliases
}

fn target_clients(tree: &Tree, manifests: &Manifests) -> Vec<ClientId> {
    let mut paths: BTreeSet<&str> =
        manifests.all.iter().flat_map(|manifest| paths::ancestors(&manifest.path)).collect();
    let hidden = tree.entries().iter().filter(|entry| entry.path.starts_with('.') || entry.path.contains("/."));
    paths.extend(hidden.flat_map(|entry| paths::ancestors(&entry.path)));
    let is_target = |client: &&Client| {
        matches!(client.id, ClientId::ClaudeCode | ClientId::Codex)
            || paths.iter().any(|path| client.is_marked_by(path) && !manifests.is_test_data(path))
    };
    CLIENTS.iter().filter(is_target).map(|client| client.id).collect()
}

fn why_closed(tree: &Tree, entry: &Entry) -> Option<Closed> {
    let among_skills = entry.path.split('/').any(|part| part == "skills");
    match &entry.kind {
        EntryKind::Unreadable(reason) => Some(Closed::Unlistable(reason.to_string())),
        EntryKind::Submodule if among_skills => Some(Closed::Submodule),
        EntryKind::Link(target)
            if among_skills && matches!(tree.resolve(&entry.path, &mut |_| {}), Resolved::Outside) =>
        {
            Some(Closed::LeavesTree(target.clone()))
        }
        _ => None,
    }
}

/// The main file of each skill, by its folder.
fn skill_files<'t>(tree: &'t Tree, manifests: &Manifests) -> BTreeMap<&'t str, &'t str> {
    let mut files: BTreeMap<&str, &str> = BTreeMap::new();
    for entry in tree.entries().iter().filter(|entry| is_skill_file(&entry.path)) {
        // The listing is sorted, so the upper-case name comes first.
        files.entry(paths::parent(&entry.path)).or_insert(&entry.path);
    }
    for page in pages::find(tree, &files) {
        if !manifests.all.iter().flat_map(|manifest| &manifest.listed).any(|item| item.path == page) {
            files.remove(page);
        }
    }
    files
}
