//! What an inventory keeps of each skill.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;

use super::baseline::{Baseline, Snapshot};
use super::custody::Custody;
use super::dependencies;
use super::identity::Identity;
use super::settings::{Listed, is_in_environment};
use super::usage::Use;
use super::{Library, Quality};
use super::{LoadState, Status};
use crate::audit::links::Links;
use crate::audit::{Change, Tokens};
use crate::catalog::clients::{CLIENTS, Client};
use crate::catalog::files::is_skill_file;
use crate::dataflow::Capability;
use crate::finding::{Id, Place};
use crate::limits;
use crate::policy::config::ClientId;
use crate::registry::{Locks, Provenance};
use crate::rules::Subject;
use crate::rules::health::variable_undeclared;
use crate::rules::security::excessive_permissions::required;
use crate::source::is_cache_file;
use crate::syntax::tokens;
use crate::text::{paths, regex};
use crate::unit::{Location, Metadata, Reference, Role, Target};
use crate::vet::Claims;

/// What is known of every skill of a library, asked about or not.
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
}

impl Entry {
    pub(super) fn all(library: &Library) -> BTreeMap<String, Self> {
        let entry = |location: &Location| {
            let text = location.text(&library.tree);
            let times = library
                .tree
                .under(&location.dir)
                .iter()
                .filter(|entry| !is_cache_file(&entry.path))
                .filter_map(|entry| library.root.join(&entry.path).metadata().ok()?.modified().ok())
                .max();
            let identity = Identity::read(&library.tree, location);
            let refuses = |client: &&Client| identity.refusal(client, paths::name(&location.dir)).is_some();
            let (metadata, load_states) =
                (Metadata::new(location, &text, &identity.front), library.load_states(&location.dir));
            let of_plugin = load_states.iter().find(|state| !state.namespace.is_empty());
            let entry = Self {
                handle: of_plugin.map_or_else(|| metadata.name.clone(), LoadState::full_name),
                metadata,
                folder: library.root.join(&location.dir).components().collect(),
                file: location.file.clone(),
                is_in_plugin: location.plugin.is_some() || of_plugin.is_some(),
                is_linked: !location.aliases.is_empty(),
                custody: Custody::of(library, &location.dir),
                refusers: CLIENTS.iter().filter(refuses).map(|client| client.id).collect(),
                modified: times.and_then(|time| time.try_into().ok()),
                content: Id::default(),
                installed: Vec::new(),
                load_states: load_states.to_vec(),
                usage: Use::Unknown,
            };
            (location.dir.clone(), entry)
        };
        let mut entries: BTreeMap<String, Self> = library
            .layout
            .locations
            .par_iter()
            .filter(|location| location.is_skill() && !location.fixture)
            .map(entry)
            .collect();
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
        entries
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

/// Approximate tokens, by when they enter the context once the skill is used.
#[derive(Clone, Debug, Serialize)]
pub struct Cost {
    /// SKILL.md, with its name and description.
    pub main: usize,
    /// The documents that are to be read whatever the task.
    pub auto_loaded: BTreeMap<String, usize>,
    pub on_demand: BTreeMap<String, usize>,
}

impl Cost {
    pub fn total(&self) -> usize {
        self.main + self.auto_loaded.values().sum::<usize>()
    }

    fn of(skill: &Subject<'_>) -> Self {
        let is_automatic = |reference: &&Reference| {
            let line = skill.main().text.line_at(reference.mention(skill.unit).span.start).1;
            let line = &skill.main().source()[line];
            let always = regex!(concat!(
                r"(?i)\b(always|first|must) (read|load|include)",
                r"|\b(read|load)\b.*\b(first|before (you )?(start|begin|do))",
                r"|^\s*@\S",
            ));
            // A row of a table is a case, unless it says otherwise.
            let is_always_a_case =
                line.starts_with('|') && regex!(r"(?i)\b(always|every (task|time|request))\b").is_match(line);
            let has_condition = regex!(r"(?i)\b(if|when|whenever|unless|only)\b|^\W*for\b").is_match(line);
            is_always_a_case || always.is_match(line) && !has_condition && !line.starts_with('|')
        };
        let automatic: Vec<&Target> = skill
            .unit
            .references
            .iter()
            .filter(|reference| reference.file == 0)
            .filter(is_automatic)
            .map(|reference| &reference.target)
            .collect();
        let mut cost = Self {
            main: skill.main().tokens() + skill.metadata.tokens,
            auto_loaded: BTreeMap::new(),
            on_demand: BTreeMap::new(),
        };
        for file in skill.unit.documents() {
            let is_it = automatic.iter().any(|target| matches!(target, Target::Found(path) if *path == file.path));
            let kind = if is_it { &mut cost.auto_loaded } else { &mut cost.on_demand };
            kind.insert(paths::relative(&skill.location.dir, &file.path), file.tokens());
        }
        cost
    }
}

pub struct Variable {
    pub name: String,
    pub is_set: bool,
    /// With paths inside the skill.
    pub places: Vec<Place>,
    /// How many uses `places` leaves out.
    pub more_places: usize,
}

/// How a skill differs from its baseline.
#[derive(Clone)]
pub struct Drift {
    /// Whether the baseline lacks the whole skill.
    pub is_new: bool,
    pub files: Vec<FileChange>,
    pub gains: Vec<Capability>,
    pub explanation: Option<String>,
    /// The security findings that it had when it was recorded, by id.
    pub(super) known: Option<BTreeSet<String>>,
    /// Of the changed files as they are now.
    pub(super) key: String,
}

#[derive(Clone)]
pub struct FileChange {
    /// From the skill's folder.
    pub path: String,
    pub change: Change,
    pub runs: bool,
    /// The lines of a unified diff, safe to show.
    pub diff: Vec<String>,
}

/// A skill that was asked about.
pub struct AuditedSkill {
    /// Its folder.
    pub path: String,
    pub name: String,
    /// The index of its library.
    pub library: usize,
    /// As the library's tree has it.
    pub location: Location,
    pub version: Option<String>,
    pub provenance: Option<Provenance>,
    pub tokens: Tokens,
    pub cost: Cost,
    pub quality: Quality,
    pub variables: Vec<Variable>,
    pub links: Links,
    /// Each reference that leads to no file, with its path as it is written.
    pub unresolved: Vec<(Place, String)>,
    pub(super) snapshot: Option<Snapshot>,
    pub drift: Option<Drift>,
}

impl AuditedSkill {
    pub(super) fn of(skill: &Subject<'_>, library: &Library, locks: &Locks<'_>, baseline: Option<&Baseline>) -> Self {
        let provenance = locks.provenance(skill.location, skill.front());
        Self {
            path: skill.location.dir.clone(),
            name: skill.metadata.name.clone(),
            library: 0,
            location: skill.location.clone(),
            version: provenance
                .as_ref()
                .and_then(|provenance| provenance.version.clone())
                .or(Claims::of(skill).version),
            snapshot: baseline.map(|_| Snapshot::of(skill, library, provenance.as_ref())),
            provenance,
            tokens: Tokens::of(skill),
            cost: Cost::of(skill),
            quality: Quality::of(skill),
            variables: variables(skill, library),
            links: Links::of(skill),
            unresolved: unresolved(skill),
            drift: None,
        }
    }

    pub(super) fn relocate(&mut self, shown: &impl Fn(&str) -> String) {
        self.path = shown(&self.path);
        for (place, _) in &mut self.unresolved {
            place.path = shown(&place.path);
        }
        if let Some(provenance) = &mut self.provenance {
            provenance.record = shown(&provenance.record);
        }
        for gain in self.drift.iter_mut().flat_map(|drift| &mut drift.gains) {
            gain.place.path = shown(&gain.place.path);
        }
    }
}

fn variables(skill: &Subject<'_>, library: &Library) -> Vec<Variable> {
    let mut needed = variable_undeclared::needed(skill.unit);
    // In reference material a variable is an example, and in instructions one plain word is a blank to fill in.
    needed.retain(|name, uses| {
        uses.retain(|(file, _)| file.is_script() || file.role() == Role::Instructs && name.contains('_'));
        !uses.is_empty()
    });
    for (name, span) in required(skill, "env").filter_map(|item| Some((item.as_str()?, &item.span))) {
        needed.entry(name).or_insert_with(|| vec![(skill.main(), span.clone())]);
    }
    let is_set = |name: &str| {
        is_in_environment(name) || library.loading.as_ref().is_some_and(|loading| loading.provided.contains(name))
    };
    let variables = needed.into_iter().map(|(name, uses)| {
        let places = uses
            .iter()
            .take(limits::VARIABLE_PLACES)
            .map(|(file, span)| Place { path: paths::relative(&skill.location.dir, &file.path), ..file.place(span) });
        Variable {
            name: name.to_owned(),
            is_set: is_set(name),
            places: places.collect(),
            more_places: uses.len().saturating_sub(limits::VARIABLE_PLACES),
        }
    });
    variables.collect()
}

fn unresolved(skill: &Subject<'_>) -> Vec<(Place, String)> {
    let references = skill.unit.references.iter().filter(|reference| !matches!(reference.target, Target::Found(_)));
    let written = |reference: &Reference| {
        let mention = reference.mention(skill.unit);
        (skill.unit.files[reference.file].place(&mention.span), mention.path.to_string())
    };
    references.map(written).collect()
}
