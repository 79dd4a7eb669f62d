//! The reviewed state of each skill. Users keep this file, so its fields only ever grow.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Library;
use super::dependencies::{self, Installation};
use super::files::Lock;
use super::reviewed::Objects;
use crate::audit::Detail;
use crate::dataflow::{Capabilities, Capability, CapabilityKind};
use crate::finding::{Category, Id};
use crate::limits;
use crate::policy::state::{self, State};
use crate::registry::{Locks, Provenance};
use crate::rules::Subject;
use crate::rules::security::drift;
use crate::source::{EntryKind, Repo, is_cache_file, tree_path};
use crate::text::{Text, paths};
use crate::unit::{File, Location, UnitKind};
use crate::vet::Claims;

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    /// The folders that were recorded whole, so that a skill which appears in one is new.
    pub covered: BTreeSet<String>,
    /// Those that were recorded with their plugins, which the first release did not do.
    #[serde(default)]
    pub covered_with_plugins: BTreeSet<String>,
    /// By each skill's or plugin's real folder.
    pub skills: BTreeMap<String, Snapshot>,
    #[serde(skip)]
    objects: PathBuf,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    pub name: String,
    pub version: Option<String>,
    /// The skill's entry in its lock file.
    pub lock: Option<String>,
    /// The commit that its repository was at.
    pub commit: Option<String>,
    /// By path from the skill's folder.
    pub files: BTreeMap<String, Recorded>,
    /// Its folders of dependencies, likewise. Their files are not among the others.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub installations: BTreeMap<String, Installation>,
    pub powers: BTreeSet<(CapabilityKind, String)>,
    /// The release that listed the powers, which the first did not record. A later one sees more in the same text.
    #[serde(default)]
    pub listed_by: String,
    /// The ids of its security findings, which the first release did not record.
    #[serde(default)]
    pub findings: Option<BTreeSet<String>>,
    /// The id of the list of its reviewed content, which the first two releases did not keep.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kept: Option<String>,
    #[serde(skip)]
    pub capabilities: Vec<Capability>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recorded {
    /// Of the content, which is kept under this name if it is text.
    pub id: String,
    pub runs: bool,
}

impl Baseline {
    pub fn file(state: &State) -> PathBuf {
        state.folder().join("baseline.json")
    }

    pub fn empty(state: &State) -> Self {
        Self {
            version: state::VERSION,
            covered: BTreeSet::new(),
            covered_with_plugins: BTreeSet::new(),
            skills: BTreeMap::new(),
            objects: state.folder().join("objects"),
        }
    }

    pub fn read(state: &State) -> Result<Option<Self>> {
        Ok(state::read_versioned(&Self::file(state))?.map(|read| Self { objects: Self::empty(state).objects, ..read }))
    }

    pub fn object(&self, recorded: &Recorded) -> PathBuf {
        self.objects.join(recorded.id.replace(|c: char| !c.is_ascii_hexdigit(), ""))
    }

    /// Whether it says anything of a library.
    pub fn concerns(&self, library: &Library) -> bool {
        let touches =
            |root: &String| self.covered.iter().any(|part| paths::within(part, root) || paths::within(root, part));
        library.roots().iter().map(|root| library.absolute(root)).any(|root| touches(&root))
            || library
                .layout
                .locations
                .iter()
                .any(|location| self.skills.contains_key(&library.absolute(&location.dir)))
    }
}

/// The repository that tracks a folder of the library, and that folder's path in it.
pub fn repository_of(library: &Library, dir: &str) -> Option<(Repo, String)> {
    let folder = library.root.join(dir);
    let repo = Repo::discover(&folder).ok()??;
    let inside = tree_path(folder.strip_prefix(repo.root()?).ok()?);
    repo.tracks(&inside).then_some((repo, inside))
}

pub fn id_of(library: &Library, path: &str) -> Option<String> {
    let entry = library.tree.get(path)?;
    let mut bytes = library.content(&entry);
    if entry.kind != EntryKind::File {
        bytes.extend(library.tree.read_path(path).and_then(Result::ok).unwrap_or_default());
    }
    Some(Id::of([bytes]).to_string())
}

/// Whether a baseline records the unit. The user's own settings and instructions change all the time, by their hand.
pub fn is_recorded(location: &Location) -> bool {
    matches!(location.kind, UnitKind::Skill | UnitKind::Plugin)
}

impl Snapshot {
    pub fn of(skill: &Subject<'_>, library: &Library, provenance: Option<&Provenance>) -> Self {
        let (location, own) = (skill.location, library.tree.under(&skill.location.dir));
        let own = own.iter().map(|entry| entry.path.as_str()).filter(|path| {
            location.is_skill() && skill.layout.owner(path).is_some_and(|owner| owner.dir == location.dir)
        });
        // A plugin's commands and subagents are recorded with it.
        let is_its = |unit: &Location| !location.is_skill() && unit.plugin.as_ref() == Some(&location.dir);
        let prompts = skill.layout.agent_files().filter(|(unit, _)| is_its(unit)).map(|(_, part)| part);
        let own = own.chain(location.parts.iter().chain(prompts).map(|part| part.path.as_str()));
        // Of what it uses from elsewhere, or that git ignores, only what runs is its concern.
        let installed = || dependencies::of_unit(library, location);
        let is_apart = |file: &&File| !(file.own && location.is_skill()) || library.tree.is_ignored(&file.path);
        let is_installed = |path: &str| library.tree.generated().entry(path).is_some();
        let shared = skill.unit.files.iter().filter(is_apart);
        let shared = shared.filter(|file| !is_installed(&file.path) && drift::runs(skill, &file.path));
        let paths = own
            .chain(shared.map(|file| file.path.split("!/").next().unwrap_or_default()))
            .filter(|path| !is_cache_file(path));
        let record = |path: &str| {
            Some((
                paths::relative(&location.home, path),
                Recorded { id: id_of(library, path)?, runs: drift::runs(skill, path) },
            ))
        };
        let capabilities = skill.capabilities.list(|_| true);
        Self {
            name: skill.metadata.name.clone(),
            version: Claims::of(skill).version,
            lock: provenance.map(|provenance| provenance.entry.clone()),
            commit: repository_of(library, &location.dir).and_then(|(repo, _)| Some(repo.head()?.to_string())),
            files: paths.filter_map(record).collect(),
            installations: installed()
                .map(|found| (paths::relative(&location.dir, &found.folder), Installation::of(library, found)))
                .collect(),
            powers: capabilities.iter().map(|capability| (capability.kind, capability.subject.clone())).collect(),
            listed_by: Capabilities::LISTED_BY.to_owned(),
            findings: None,
            kept: None,
            capabilities,
        }
    }
}

/// The baseline with the libraries' chosen skills as they are now, and the rest as it was. Their texts are stored.
pub(super) fn updated(lock: &Lock, libraries: &[Library]) -> Result<Baseline> {
    let mut baseline = Baseline::read(&lock.state)?.unwrap_or_else(|| Baseline::empty(&lock.state));
    let objects = lock.state.folder().join("objects");
    let reviewed = Objects::create(&lock.state)?;
    for library in libraries {
        let locks = Locks::new(&library.tree);
        let (outcome, snapshots) = library.inspect(Detail::Findings, |skill| {
            let snapshot = || Snapshot::of(skill, library, locks.provenance(skill.location, skill.front()).as_ref());
            is_recorded(skill.location).then(|| (skill.location.dir.clone(), snapshot()))
        });
        let roots: Vec<String> = library.roots().iter().map(|root| library.absolute(root)).collect();
        baseline.skills.retain(|dir, _| !roots.iter().any(|root| paths::within(root, dir)));
        baseline.covered_with_plugins.extend(roots.clone());
        baseline.covered.extend(roots);
        let security = outcome.findings.iter().filter(|finding| finding.category == Category::Security);
        for (dir, mut snapshot) in snapshots.into_iter().flatten() {
            let own =
                security.clone().filter(|it| it.skill.as_ref().is_some_and(|unit| paths::within(&dir, &unit.dir)));
            snapshot.findings = Some(own.map(|finding| finding.id.to_string()).collect());
            let kept =
                library.layout.location(&dir).map(|unit| reviewed.keep(library, unit, snapshot.files.keys().collect()));
            snapshot.kept = kept.transpose()?;
            for (inner, recorded) in snapshot.files.iter().filter(|(_, recorded)| !baseline.object(recorded).exists()) {
                let bytes = paths::resolve(&dir, inner)
                    .and_then(|path| library.tree.get(&path))
                    .map(|entry| library.content(&entry));
                if let Some(bytes) = bytes
                    .filter(|bytes| bytes.len() <= limits::BASELINE_FILE_BYTES && Text::decode(bytes.clone()).is_ok())
                {
                    // These serve only to show diffs, so they need not survive a power cut.
                    let (object, draft) = (baseline.object(recorded), objects.join("new"));
                    fs::write(&draft, bytes)
                        .and_then(|()| fs::rename(&draft, &object))
                        .with_context(|| format!("cannot write {}", object.display()))?;
                }
            }
            baseline.skills.insert(library.absolute(&dir), snapshot);
        }
    }
    Ok(baseline)
}
