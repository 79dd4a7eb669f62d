//! What an inventory keeps of each skill.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use jiff::Timestamp;
use rayon::prelude::*;

use super::baseline::{Baseline, Snapshot};
use super::cost::Cost;
use super::custody::Custody;
use super::identity::Identity;
use super::programs::{self, Lack};
use super::settings::Listed;
use super::usage::Use;
use super::variables::{self, Variable};
use super::{Library, LoadState, Quality, Status, dependencies, wiring};
use crate::audit::links::Links;
use crate::audit::{Change, Tokens};
use crate::catalog::clients::{CLIENTS, Client};
use crate::catalog::files::is_skill_file;
use crate::changes::Edit;
use crate::dataflow::Capability;
use crate::facts::How;
use crate::finding::{Finding, Id, Place};
use crate::policy::config::ClientId;
use crate::registry::{Locks, Provenance};
use crate::rules::Subject;
use crate::source::is_cache_file;
use crate::syntax::tokens;
use crate::text::{Span, paths};
use crate::unit::{Location, Metadata, Reference, Target};
use crate::vet::Claims;

/// How much a command wants to know of each skill. What it does not ask for is left empty.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Extent {
    #[default]
    Whole,
    /// What bears on the findings.
    Verdict,
    /// Its tokens and its use.
    Costs,
}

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
        let is_in_full = extent == Extent::Whole || extent == Extent::Verdict && library.loading.is_some();
        if extent == Extent::Verdict && !is_in_full {
            return BTreeMap::new();
        }
        let entry = |location: &Location| {
            let text = location.text(&library.tree);
            let times = library
                .tree
                .under(&location.dir)
                .iter()
                .filter(|entry| is_in_full && !is_cache_file(&entry.path))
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
                custody: if is_in_full { Custody::of(library, &location.dir) } else { Custody::default() },
                refusers: CLIENTS.iter().filter(refuses).map(|client| client.id).collect(),
                modified: times.and_then(|time| time.try_into().ok()),
                content: Id::default(),
                installed: Vec::new(),
                load_states: load_states.to_vec(),
                usage: Use::Unknown,
                unlogged: Vec::new(),
                preloaded_by: None,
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
        if is_in_full {
            Self::tell_copies_apart(&mut entries, library);
        }
        entries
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

/// How a unit differs from its baseline.
#[derive(Clone)]
pub struct Drift {
    /// Whether the baseline lacks the whole unit.
    pub is_new: bool,
    pub files: Vec<FileChange>,
    /// To its hooks, servers, grants and the like. The baselines of the first two releases cannot tell.
    pub changes: Vec<Edit>,
    pub gains: Vec<Capability>,
    pub explanation: Option<String>,
    /// Whether `restore --to-baseline` has what it needs.
    pub can_roll_back: bool,
    /// The security findings that it had when it was recorded, by id.
    pub(super) known: Option<BTreeSet<String>>,
    /// Of the changed files as they are now.
    pub(super) key: String,
}

#[derive(Clone)]
pub struct FileChange {
    /// From the unit's home.
    pub path: String,
    pub change: Change,
    pub runs: bool,
    /// The lines of a unified diff, safe to show.
    pub diff: Vec<String>,
}

/// A reference that leads to no file.
pub struct Unresolved {
    span: Span,
    file_name: String,
    pub written: String,
    pub how: How,
    pub is_in_entry: bool,
}

/// A skill that was asked about, or another unit that a baseline records.
pub struct AuditedSkill {
    /// Its folder, or its one file.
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
    pub(super) lacks: Vec<Lack>,
    /// One for each of its hooks and servers whose program is gone.
    pub(super) dead_wiring: Vec<Finding>,
    pub links: Links,
    pub(super) unresolved: Vec<Unresolved>,
    pub(super) snapshot: Option<Snapshot>,
    pub drift: Option<Drift>,
}

/// What one look at a library's units is for.
pub(super) struct Looking<'a> {
    pub library: &'a Library,
    pub locks: Locks<'a>,
    pub baseline: Option<&'a Baseline>,
    pub extent: Extent,
    pub is_recording: bool,
}

impl AuditedSkill {
    pub(super) fn of(unit: &Subject<'_>, looking: &Looking<'_>) -> Self {
        let (library, location) = (looking.library, unit.location);
        let provenance = looking.locks.provenance(location, unit.front());
        let version = provenance.as_ref().and_then(|provenance| provenance.version.clone());
        let mut audited = Self {
            path: location.dir.clone(),
            name: unit.metadata.name.clone(),
            library: 0,
            location: location.clone(),
            version: version.or(Claims::of(unit).version),
            snapshot: snapshot(unit, looking, provenance.as_ref()),
            provenance,
            tokens: Tokens::default(),
            cost: Cost::default(),
            quality: Quality::default(),
            variables: Vec::new(),
            lacks: Vec::new(),
            dead_wiring: Vec::new(),
            links: if looking.extent == Extent::Whole { Links::of(unit) } else { Links::default() },
            unresolved: Vec::new(),
            drift: None,
        };
        if let Some(loading) = library.loading.as_ref().filter(|_| looking.extent != Extent::Costs)
            && !loading.plugins_off.iter().any(|plugin| paths::within(plugin, &location.dir))
        {
            audited.dead_wiring = wiring::findings(unit, library, &loading.machine);
        }
        if location.is_skill() {
            audited.measure(unit, looking);
        }
        audited
    }

    fn measure(&mut self, skill: &Subject<'_>, &Looking { library, extent, .. }: &Looking<'_>) {
        if extent != Extent::Verdict {
            (self.tokens, self.cost) = (Tokens::of(skill), Cost::of(skill));
        }
        if extent == Extent::Whole {
            self.quality = Quality::of(skill);
        }
        if extent == Extent::Whole || extent == Extent::Verdict && library.loading.is_some() {
            self.variables = variables::of(skill, library);
            self.lacks = programs::lacked_by(skill);
            self.unresolved = unresolved(skill);
        }
    }

    /// The reference that a finding at `place` is about.
    pub fn unresolved_at(&self, place: &Place) -> Option<&Unresolved> {
        self.unresolved.iter().find(|it| it.span == place.range && it.file_name == paths::name(&place.path))
    }

    pub(super) fn relocate(&mut self, shown: &impl Fn(&str) -> String) {
        self.path = shown(&self.path);
        if let Some(provenance) = &mut self.provenance {
            provenance.record = shown(&provenance.record);
        }
        if let Some(drift) = &mut self.drift {
            let gains = drift.gains.iter_mut().map(|gain| &mut gain.place.path);
            for path in gains.chain(drift.changes.iter_mut().map(|edit| &mut edit.spot.path)) {
                *path = shown(path);
            }
        }
    }
}

/// A unit whose files are as they were recorded needs no description.
fn snapshot(unit: &Subject<'_>, looking: &Looking<'_>, provenance: Option<&Provenance>) -> Option<Snapshot> {
    let Looking { library, baseline, is_recording, .. } = *looking;
    let mut snapshot = (is_recording || baseline.is_some()).then(|| Snapshot::of(unit, library, provenance))?;
    let recorded = baseline.and_then(|baseline| baseline.skills.get(&library.absolute(&unit.location.dir)));
    if is_recording || recorded.is_none_or(|was| was.files != snapshot.files) {
        snapshot.describe(unit);
    }
    Some(snapshot)
}

fn unresolved(skill: &Subject<'_>) -> Vec<Unresolved> {
    let references = skill.unit.references.iter().filter(|reference| !matches!(reference.target, Target::Found(_)));
    let describe = |reference: &Reference| {
        let mention = reference.mention(skill.unit);
        Unresolved {
            span: mention.span.clone(),
            file_name: paths::name(&skill.unit.files[reference.file].path).to_owned(),
            written: mention.path.clone(),
            how: mention.how,
            is_in_entry: reference.file == 0,
        }
    };
    references.map(describe).collect()
}
