//! Finds the skills in a tree, from its listing and its manifests alone.

use std::collections::{BTreeMap, BTreeSet};

use super::UnitKind;
use super::manifest::Manifests;
use crate::catalog::clients::{CLIENTS, Client};
use crate::catalog::files::{is_licence_file, is_skill_file, is_test_data};
use crate::policy::Config;
use crate::policy::config::ClientId;
use crate::source::{Entry, EntryKind, Resolved, Tree};
use crate::syntax::frontmatter::Frontmatter;
use crate::text::{Text, paths};

/// Where a unit is, as far as the listing tells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub kind: UnitKind,
    pub dir: String,
    /// The path of its entry, such as SKILL.md in whatever letter case.
    pub file: String,
    /// The folder's name. `None` at the root of a repository.
    pub folder: Option<String>,
    pub plugin: Option<String>,
    /// Other paths at which links show the same folder.
    pub aliases: Vec<String>,
    /// Inside another skill.
    pub nested: bool,
    /// Test data, which no client would load.
    pub fixture: bool,
    /// Whether the repository or the plugin has a licence file.
    pub licensed_above: bool,
}

impl Location {
    /// Its folder, and each path at which a link shows it.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.dir).chain(&self.aliases).map(String::as_str)
    }

    /// Its SKILL.md, or nothing if that cannot be read.
    pub fn text(&self, tree: &Tree) -> Text {
        let text = tree.read_path(&self.file).and_then(|bytes| Text::decode(bytes.ok()?).ok());
        text.filter(|text| text.as_str().len() <= crate::limits::TEXT_BYTES).unwrap_or_default()
    }

    /// Whether `name` is its own, or its folder's.
    pub fn is_called(&self, tree: &Tree, name: &str) -> bool {
        self.folders().any(|dir| paths::name(dir) == name)
            || Frontmatter::parse(self.text(tree).as_str()).name() == Some(name)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The skills to audit, sorted by folder.
    pub locations: Vec<Location>,
    /// The folder of every skill, excluded ones too.
    pub all_dirs: BTreeSet<String>,
    pub manifests: Manifests,
    pub clients: Vec<ClientId>,
    /// Places outside any skill that may hold skills and cannot be looked into.
    pub closed: Vec<(String, Closed)>,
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
        let mut files: BTreeMap<&str, &str> = BTreeMap::new();
        for entry in tree.entries().iter().filter(|entry| is_skill_file(&entry.path)) {
            // The listing is sorted, so the upper-case name comes first.
            files.entry(paths::parent(&entry.path)).or_insert(&entry.path);
        }
        let manifests = Manifests::find(tree);
        let all_dirs: BTreeSet<String> = files.keys().map(|&dir| dir.to_owned()).collect();
        let mut aliases = aliases(tree, &all_dirs);
        let listed: BTreeSet<&str> =
            manifests.all.iter().flat_map(|manifest| &manifest.listed).map(|item| item.path.as_str()).collect();
        let licensed: BTreeSet<&str> = tree
            .entries()
            .iter()
            .filter(|entry| is_licence_file(&entry.path))
            .map(|entry| paths::parent(&entry.path))
            .collect();

        let location = |(&dir, &file): (&&str, &&str)| {
            let aliases = aliases.remove(dir).unwrap_or_default();
            let above = || paths::ancestors(dir).skip(1);
            Location {
                kind: UnitKind::Skill,
                dir: dir.to_owned(),
                file: file.to_owned(),
                folder: if dir.is_empty() { tree.name.clone() } else { Some(paths::name(dir).to_owned()) },
                plugin: manifests.plugin_of(dir).map(str::to_owned),
                nested: above().any(|folder| all_dirs.contains(folder)),
                fixture: is_test_data(dir) && aliases.iter().all(|alias| is_test_data(alias)) && !listed.contains(dir),
                licensed_above: above().any(|folder| licensed.contains(folder)),
                aliases,
            }
        };
        let locations = files
            .iter()
            .map(location)
            .filter(|location| location.folders().any(|path| config.includes(path)))
            .collect();
        let clients = config.clients.clone().unwrap_or_else(|| target_clients(tree, &manifests));
        let mut layout = Self { locations, all_dirs, manifests, clients, closed: Vec::new(), visibility: None };
        let outside_skills = tree.entries().iter().filter(|entry| {
            entry.kind != EntryKind::File && layout.owner(&entry.path).is_none() && config.includes(&entry.path)
        });
        layout.closed =
            outside_skills.filter_map(|entry| Some((entry.path.clone(), why_closed(tree, entry)?))).collect();
        layout
    }

    /// The clients that a skill must load in.
    pub fn clients_of(&self, location: &Location) -> &[ClientId] {
        let own = self.visibility.as_ref().and_then(|reach| reach.get(&location.dir)).map(|reach| &reach.clients);
        own.filter(|clients| !clients.is_empty()).unwrap_or(&self.clients)
    }

    pub fn location(&self, dir: &str) -> Option<&Location> {
        self.locations
            .binary_search_by(|location| location.dir.as_str().cmp(dir))
            .ok()
            .map(|index| &self.locations[index])
    }

    /// The audited skill that `path` belongs to: the nearest one above it.
    pub fn owner(&self, path: &str) -> Option<&Location> {
        paths::ancestors(path).find_map(|folder| self.location(folder))
    }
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
            || paths.iter().any(|path| client.is_marked_by(path) && !is_test_data(path))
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

/// Why a place cannot be looked into.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Closed {
    /// With the system's error.
    Unlistable(String),
    Submodule,
    /// With the link's target.
    LeavesTree(String),
}

impl Closed {
    pub fn reason(&self) -> String {
        match self {
            Self::Unlistable(error) => format!("it cannot be listed: {error}"),
            Self::Submodule => "it is a submodule, whose files are in another repository".to_owned(),
            Self::LeavesTree(target) => format!("it is a link to `{target}`, outside what is being audited"),
        }
    }
}
