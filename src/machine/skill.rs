//! What an inventory keeps of each unit that it audits.

use std::collections::BTreeSet;

use super::baseline::{Baseline, Snapshot};
use super::cost::Cost;
use super::programs::{self, Lack};
use super::variables::{self, Variable};
use super::{Library, Quality, wiring};
use crate::audit::links::Links;
use crate::audit::{Change, Tokens};
use crate::changes::Edit;
use crate::dataflow::Capability;
use crate::facts::How;
use crate::finding::{Finding, Place};
use crate::registry::{Locks, Provenance};
use crate::rules::Subject;
use crate::text::{Span, paths, shell_word};
use crate::unit::{Location, Reference, Target};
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

impl Extent {
    /// Whether it takes in what depends on this machine. That bears on a verdict only for installed skills.
    pub(super) fn has_runtime(self, library: &Library) -> bool {
        self == Self::Whole || self == Self::Verdict && library.loading.is_some()
    }
}

/// How a unit differs from its baseline.
#[derive(Clone)]
pub struct Drift {
    /// Whether the baseline lacks the whole unit.
    pub is_new: bool,
    /// Whether only the baseline still has it.
    pub is_gone: bool,
    /// Whether its entry cannot be read, so that what it now holds is unknown.
    pub is_unread: bool,
    pub files: Vec<FileChange>,
    /// Of a unit that is one file, the reviewed scripts that have changed or gone. Each can go back by itself.
    pub scripts: Vec<String>,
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
            version: version.or(Claims::of(unit).version),
            snapshot: snapshot(unit, looking, provenance.as_ref()),
            provenance,
            links: if looking.extent == Extent::Whole { Links::of(unit) } else { Links::default() },
            ..Self::unmeasured(location, unit.metadata.name.clone())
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

    /// With nothing that it would take its files to know.
    pub(super) fn unmeasured(location: &Location, name: String) -> Self {
        Self {
            path: location.dir.clone(),
            name,
            library: 0,
            location: location.clone(),
            version: None,
            provenance: None,
            tokens: Tokens::default(),
            cost: Cost::default(),
            quality: Quality::default(),
            variables: Vec::new(),
            lacks: Vec::new(),
            dead_wiring: Vec::new(),
            links: Links::default(),
            unresolved: Vec::new(),
            snapshot: None,
            drift: None,
        }
    }

    /// For `path`, which is its own or a script's. `scope` holds the flags that chose it.
    pub fn rollback_command(&self, path: &str, scope: &str) -> String {
        // With other projects, the user's own library is the first.
        let is_in_listed_project = self.library > 0 && scope.ends_with("--all-projects");
        rollback_command(&shell_word(paths::shown(path)), is_in_listed_project)
    }

    pub fn is_gone(&self) -> bool {
        self.drift.as_ref().is_some_and(|drift| drift.is_gone)
    }

    fn measure(&mut self, skill: &Subject<'_>, &Looking { library, extent, .. }: &Looking<'_>) {
        if extent != Extent::Verdict {
            (self.tokens, self.cost) = (Tokens::of(skill), Cost::of(skill));
        }
        if extent == Extent::Whole {
            self.quality = Quality::of(skill);
        }
        if extent.has_runtime(library) {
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
            let edits = drift.changes.iter_mut().map(|edit| &mut edit.spot.path);
            for path in gains.chain(edits).chain(&mut drift.scripts) {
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

/// `path` is one word of a command.
pub(super) fn rollback_command(path: &str, is_in_listed_project: bool) -> String {
    let flags = if is_in_listed_project { " --all-projects" } else { "" };
    format!("skilltriage restore {path} --to-baseline{flags}")
}
