//! What is known of every skill of a library without an audit: its name, who loads it, and which are its copies.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use rayon::prelude::*;

use super::custody::Custody;
use super::identity::Identity;
use super::settings::Listed;
use super::usage::Use;
use super::{Extent, Library, LoadState, Status, dependencies};
use crate::catalog::clients::{CLIENTS, Client};
use crate::catalog::files::is_skill_file;
use crate::finding::Id;
use crate::policy::config::ClientId;
use crate::source::is_cache_file;
use crate::syntax::tokens;
use crate::text::paths;
use crate::unit::{Location, Metadata};

/// One skill of a library, asked about or not.
#[derive(Clone)]
pub struct Entry {
    pub metadata: Metadata,
    pub folder: PathBuf,
    /// The path of its SKILL.md.
    pub file: String,
    /// The name that the commands take: `plugin:skill` for an installed plugin's.
    pub handle: String,
    pub is_in_plugin: bool,
    /// Whether links in the libraries lead to it.
    pub is_linked: bool,
    pub custody: Custody,
    /// The clients that would not load it under its folder's name.
    pub refusers: Vec<ClientId>,
    /// When any of its files last changed.
    pub modified: Option<Timestamp>,
    /// Equal for identical copies. It is worked out only where a name is shared.
    pub content: Id,
    /// Its folders of installed dependencies, from its own.
    pub installed: Vec<String>,
    pub load_states: Vec<LoadState>,
    pub usage: Use,
    /// The clients that load it, and have no logs that could show it to be unused.
    pub unlogged: Vec<&'static str>,
    /// A subagent that starts with it, if that is why it is not taken for unused.
    pub preloaded_by: Option<String>,
}

impl Entry {
    pub(super) fn all(library: &Library) -> BTreeMap<String, Self> {
        Self::all_to(Extent::Whole, library)
    }

    pub(super) fn all_to(extent: Extent, library: &Library) -> BTreeMap<String, Self> {
        let is_in_full = extent.has_runtime(library);
        if extent == Extent::Verdict && !is_in_full {
            return BTreeMap::new();
        }
        let skills = library.layout.locations.par_iter().filter(|unit| unit.is_skill() && !unit.fixture);
        let mut entries = skills.map(|skill| (skill.dir.clone(), Self::of(skill, library, is_in_full))).collect();
        if is_in_full {
            Self::tell_copies_apart(&mut entries, library);
        }
        entries
    }

    fn of(location: &Location, library: &Library, is_in_full: bool) -> Self {
        let identity = Identity::read(&library.tree, location);
        let refuses = |client: &&Client| identity.refusal(client, paths::name(&location.dir)).is_some();
        let metadata = Metadata::new(location, &identity.text, &identity.front);
        let load_states = library.load_states(&location.dir);
        let of_plugin = load_states.iter().find(|state| !state.namespace.is_empty());
        Self {
            handle: of_plugin.map_or_else(|| metadata.name.clone(), LoadState::full_name),
            metadata,
            folder: library.root.join(&location.dir).components().collect(),
            file: location.file.clone(),
            is_in_plugin: location.plugin.is_some() || of_plugin.is_some(),
            is_linked: !location.aliases.is_empty(),
            custody: if is_in_full { Custody::of(library, &location.dir) } else { Custody::default() },
            refusers: CLIENTS.iter().filter(refuses).map(|client| client.id).collect(),
            modified: if is_in_full { last_modified(library, &location.dir) } else { None },
            content: Id::default(),
            installed: Vec::new(),
            load_states: load_states.to_vec(),
            usage: Use::Unknown,
            unlogged: Vec::new(),
            preloaded_by: None,
        }
    }

    fn tell_copies_apart(entries: &mut BTreeMap<String, Self>, library: &Library) {
        let mut copies: BTreeMap<Id, usize> = BTreeMap::new();
        for entry in entries.values() {
            *copies.entry(entry.metadata.digest).or_default() += 1;
        }
        entries.par_iter_mut().for_each(|(dir, entry)| {
            let files = if copies[&entry.metadata.digest] > 1 { library.tree.under(dir) } else { Vec::new().into() };
            let others = files.iter().filter(|file| !is_skill_file(&file.path) && !is_cache_file(&file.path));
            let others = others.map(|file| {
                format!("{} {:?} {:?}", paths::relative(dir, &file.path), file.kind, library.tree.content_id(file))
            });
            entry.content = Id::of(others.chain([entry.metadata.digest.to_string()]));
            let found = library.layout.skill(dir).into_iter().flat_map(|skill| dependencies::of_unit(library, skill));
            entry.installed = found.map(|found| paths::relative(dir, &found.folder)).collect();
        });
    }

    pub(super) fn relocated(mut self, shown: &impl Fn(&str) -> String) -> Self {
        self.file = shown(&self.file);
        for state in &mut self.load_states {
            if let Status::Shadowed(winner) = &mut state.status {
                *winner = shown(winner);
            }
        }
        self
    }

    pub fn loaded_in(&self, client: ClientId) -> Option<&LoadState> {
        self.load_states.iter().find(|state| state.client == client && state.status == Status::Loads)
    }

    /// Its card as `client` lists it for the model.
    pub fn listed_in(&self, client: ClientId) -> Option<Metadata> {
        let state = self.loaded_in(client).filter(|_| self.metadata.listed)?;
        match state.listed {
            Listed::Whole => Some(self.metadata.clone()),
            Listed::Name => Some(Metadata {
                description: String::new(),
                tokens: tokens::count(&state.name),
                ..self.metadata.clone()
            }),
            Listed::Not => None,
        }
    }

    pub fn always_loaded_in(&self, client: ClientId) -> usize {
        self.listed_in(client).map_or(0, |card| card.tokens)
    }

    /// In the client that lists the most of it.
    pub fn always_loaded(&self) -> usize {
        let most = self.load_states.iter().map(|state| self.always_loaded_in(state.client)).max();
        most.unwrap_or(if self.metadata.listed { self.metadata.tokens } else { 0 })
    }

    /// Whether some client looks at both under one namespace. Of skills that are not installed, the folder decides.
    pub fn meets(&self, other: &Self) -> bool {
        let sees = |ours: &LoadState| {
            other.load_states.iter().any(|theirs| (ours.client, &ours.namespace) == (theirs.client, &theirs.namespace))
        };
        self.load_states.iter().any(sees) || self.folder.parent() == other.folder.parent()
    }

    pub fn loaders(&self) -> Vec<&'static str> {
        self.load_states.iter().filter(|state| state.status == Status::Loads).map(LoadState::client_name).collect()
    }
}

fn last_modified(library: &Library, dir: &str) -> Option<Timestamp> {
    let files = library.tree.under(dir);
    let own = files.iter().filter(|file| !is_cache_file(&file.path));
    own.filter_map(|file| library.root.join(&file.path).metadata().ok()?.modified().ok()).max()?.try_into().ok()
}
