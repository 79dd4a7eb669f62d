//! The reviewed state of each unit. Users keep this file, so its fields only ever grow.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::coverage::Coverage;
use super::dependencies::{self, Installation};
use super::files::Lock;
use super::reviewed::{Objects, Recorded, Reviewed};
use super::site::Site;
use super::{Library, places};
use crate::changes::Outline;
use crate::dataflow::{Capabilities, Capability, CapabilityKind};
use crate::finding::Id;
use crate::policy::state::{self, State};
use crate::registry::Provenance;
use crate::rules::Subject;
use crate::rules::security::drift;
use crate::source::{EntryKind, Repo, is_cache_file, tree_path};
use crate::text::paths;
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
    /// Every place that was looked at. The first two releases recorded only skills and plugins.
    #[serde(default)]
    pub(super) watched: Coverage,
    /// By each skill's or plugin's real folder, and any other unit's real file.
    pub skills: BTreeMap<String, Snapshot>,
    /// The addresses and packages that OpenClaw's daily notes have named.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) noted: BTreeSet<String>,
    #[serde(skip)]
    objects: Objects,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Snapshot {
    pub name: String,
    pub version: Option<String>,
    /// The skill's entry in its lock file.
    pub lock: Option<String>,
    /// The commit that its repository was at.
    pub commit: Option<String>,
    /// By path from the unit's home, which for a skill or a plugin is its folder.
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
    /// Its hooks, servers, grants and the like, which the first two releases did not record.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outline: Option<Outline>,
    /// Set for a file of settings or of instructions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) site: Option<Site>,
    /// The whole paths at which links show a skill, which the first two releases did not record.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) links: Vec<String>,
    #[serde(skip)]
    pub capabilities: Vec<Capability>,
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
            watched: Coverage::default(),
            skills: BTreeMap::new(),
            noted: BTreeSet::new(),
            objects: Objects::of(state),
        }
    }

    pub fn read(state: &State) -> Result<Option<Self>> {
        Ok(state::read_versioned(&Self::file(state))?.map(|read| Self { objects: Objects::of(state), ..read }))
    }

    pub fn object(&self, recorded: &Recorded) -> PathBuf {
        self.objects.path(&recorded.id)
    }

    /// The list of a unit's reviewed content, unless there is none or it is lost.
    pub(super) fn list(&self, unit: &Snapshot) -> Option<Reviewed> {
        self.objects.reviewed(unit.kept.as_ref()?)
    }

    /// A unit among whose reviewed files is `file`.
    pub fn user_of(&self, file: &Path) -> Option<&String> {
        let has_it = |was: &Snapshot| self.list(was).is_some_and(|list| list.values().any(|kept| kept.path == file));
        self.skills.iter().find(|(_, was)| has_it(was)).map(|(dir, _)| dir)
    }

    /// Whether it says anything of a library.
    pub fn concerns(&self, library: &Library) -> bool {
        let touches =
            |root: &String| self.covered.iter().any(|part| paths::within(part, root) || paths::within(root, part));
        library.loading.is_some() && !self.watched.is_empty()
            || library.absolute_roots().iter().any(touches)
            || library
                .layout
                .locations
                .iter()
                .any(|location| self.skills.contains_key(&library.absolute(&location.dir)))
    }
}

/// The repository that tracks a folder of the library, and that folder's path in it.
pub fn repository_of(library: &Library, dir: &str) -> Option<(Repo, String)> {
    let repo = repository_around(&library.root.join(dir))?;
    let inside = tracked_path(&repo, library, dir)?;
    Some((repo, inside))
}

fn repository_around(path: &Path) -> Option<Repo> {
    Repo::discover(if path.is_dir() { path } else { path.parent()? }).ok()?
}

/// A path of the library as one in `repo`, if it lies there.
pub(super) fn path_in(repo: &Repo, library: &Library, path: &str) -> Option<String> {
    Some(tree_path(library.root.join(path).strip_prefix(repo.root()?).ok()?))
}

fn tracked_path(repo: &Repo, library: &Library, dir: &str) -> Option<String> {
    path_in(repo, library, dir).filter(|inside| repo.tracks(inside))
}

pub fn id_of(library: &Library, path: &str) -> Option<String> {
    let entry = library.tree.get(path)?;
    let mut bytes = library.content(&entry);
    if entry.kind != EntryKind::File {
        bytes.extend(library.tree.read_path(path).and_then(Result::ok).unwrap_or_default());
    }
    Some(Id::of([bytes]).to_string())
}

/// Whether the unit is one file, such as the user's settings or a command, and not a skill or a plugin.
pub fn is_single_file(location: &Location) -> bool {
    location.dir == location.file
}

/// Whether a baseline has a record for the unit. A plugin's commands and subagents are in that plugin's.
pub fn is_recorded(library: &Library, location: &Location) -> bool {
    let is_with_plugin = || location.plugin.as_ref().is_some_and(|plugin| library.layout.location(plugin).is_some());
    match location.kind {
        _ if location.fixture => false,
        UnitKind::Skill | UnitKind::Plugin => true,
        _ => library.loading.is_some() && !is_with_plugin() && !places::is_daily_note(location),
    }
}

/// The paths of the files whose change is the unit's drift.
fn watched_files<'a>(unit: &Subject<'a>, library: &'a Library) -> Vec<String> {
    let location = unit.location;
    let mut files: Vec<String> = location.parts.iter().map(|part| part.path.clone()).collect();
    if location.is_skill() {
        let is_own = |path: &&String| unit.layout.owner(path).is_some_and(|owner| owner.dir == location.dir);
        files.extend(library.tree.under(&location.dir).iter().map(|entry| &entry.path).filter(is_own).cloned());
    } else if !is_single_file(location) {
        let prompts = unit.layout.agent_files().filter(|(other, _)| other.plugin.as_ref() == Some(&location.dir));
        files.extend(prompts.map(|(_, part)| part.path.clone()));
    }
    // A project's own tooling changes all the time, and its instructions only tell the agent to use it.
    let has_scripts = location.kind != UnitKind::Instructions || !library.is_in_project(location);
    // Of what it uses from elsewhere, or that git ignores, only what runs or is imported is its concern.
    let is_apart = |file: &&File| !(file.own && location.is_skill()) || library.tree.is_ignored(&file.path);
    for file in unit.unit.files.iter().filter(is_apart) {
        let is_used = is_single_file(location) && file.instructs || has_scripts && drift::runs(unit, &file.path);
        if is_used && library.tree.generated().entry(&file.path).is_none() {
            files.push(file.path.split("!/").next().unwrap_or_default().to_owned());
        }
    }
    files.retain(|path| !is_cache_file(path));
    files
}

impl Snapshot {
    /// With its files, which is enough to tell that it has not changed.
    pub fn of(unit: &Subject<'_>, library: &Library, provenance: Option<&Provenance>) -> Self {
        let location = unit.location;
        let record = |path: &String| {
            let recorded = Recorded { id: id_of(library, path)?, runs: drift::runs(unit, path) };
            Some((paths::relative(&location.home, path), recorded))
        };
        Self {
            name: unit.metadata.name.clone(),
            version: Claims::of(unit).version,
            lock: provenance.map(|provenance| provenance.entry.clone()),
            commit: None,
            files: watched_files(unit, library).iter().filter_map(record).collect(),
            installations: dependencies::of_unit(library, location)
                .map(|found| (paths::relative(&location.dir, &found.folder), Installation::of(library, found)))
                .collect(),
            powers: BTreeSet::new(),
            listed_by: Capabilities::LISTED_BY.to_owned(),
            findings: None,
            kept: None,
            outline: None,
            site: Site::of(library, location),
            links: location.aliases.iter().filter(|_| location.is_skill()).map(|it| library.absolute(it)).collect(),
            capabilities: Vec::new(),
        }
    }

    /// Whether the skill at `dir` was only linked into `roots`, and none of its links leads to anything now.
    pub(super) fn is_unlinked(&self, dir: &str, roots: &[String]) -> bool {
        let is_in_root = |path: &str| roots.iter().any(|root| paths::within(root, path));
        let is_dead = |link: &String| !Path::new(link).exists();
        self.links.iter().any(|link| is_in_root(link)) && !is_in_root(dir) && self.links.iter().all(is_dead)
    }

    /// Adds what the unit can do, and what it is set up to do.
    pub fn describe(&mut self, unit: &Subject<'_>) {
        self.capabilities = unit.find_capabilities().list(|_| true);
        self.powers = self.capabilities.iter().map(|power| (power.kind, power.subject.clone())).collect();
        self.outline = Some(if is_single_file(unit.location) {
            Outline::of(unit.location, unit.unit, None)
        } else {
            Outline::of_settings(unit.location, unit.unit)
        });
    }
}

/// The units of one library, as an audit found them.
pub type Taken = Vec<(Location, Snapshot)>;

/// The baseline with the libraries' chosen units as they were `taken`, and the rest as it was. Their files are stored.
pub(super) fn updated(lock: &Lock, libraries: &[Library], taken: Vec<Taken>) -> Result<Baseline> {
    let mut baseline = Baseline::read(&lock.state)?.unwrap_or_else(|| Baseline::empty(&lock.state));
    let objects = Objects::create(&lock.state)?;
    for library in libraries {
        baseline.clear(library);
    }
    // To open a repository takes longer than to audit a skill.
    let mut repositories: BTreeMap<Option<PathBuf>, Option<Repo>> = BTreeMap::new();
    for (library, units) in libraries.iter().zip(taken) {
        let kept = units.par_iter().map(|(location, snapshot)| objects.keep(library, location, &snapshot.files));
        let kept: Vec<String> = kept.collect::<Result<_>>()?;
        for ((location, mut snapshot), kept) in units.into_iter().zip(kept) {
            let path = library.root.join(&location.dir);
            let top = path.ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned);
            let repo = repositories.entry(top).or_insert_with(|| repository_around(&path)).as_ref();
            let repo = repo.filter(|repo| tracked_path(repo, library, &location.dir).is_some());
            snapshot.commit = repo.and_then(Repo::head).map(|head| head.to_string());
            snapshot.kept = Some(kept);
            baseline.skills.insert(library.absolute(&location.dir), snapshot);
        }
    }
    Ok(baseline)
}

impl Baseline {
    /// Forgets what is about to be recorded again or is gone, and notes which places were looked at.
    fn clear(&mut self, library: &Library) {
        let roots = library.absolute_roots();
        self.skills.retain(|dir, _| {
            let is_in_root = roots.iter().any(|root| paths::within(root, dir));
            let is_watched = library.coverage().is_some_and(|coverage| coverage.holds(dir));
            // A file that is still there may be another client's, or one that only `--installed` reads.
            Path::new(dir).is_file() || !is_in_root && (!is_watched || Path::new(dir).exists())
        });
        self.skills.retain(|_, was| !was.site.as_ref().is_some_and(|site| site.is_vacant(library)));
        self.skills.retain(|dir, was| !was.is_unlinked(dir, &roots));
        self.covered_with_plugins.extend(roots.clone());
        self.covered.extend(roots);
        if let Some(coverage) = library.coverage() {
            self.watched.add(coverage);
        }
    }
}
