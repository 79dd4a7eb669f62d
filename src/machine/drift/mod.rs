//! How each unit differs from its baseline, and whether anything explains that.

mod difference;
mod finding;
mod loss;

use std::collections::BTreeSet;
use std::path::Path;

use difference::Versions;
pub use finding::finding;

use super::baseline::{self, Baseline, Snapshot};
use super::plugins::in_cache;
use super::reviewed::Recorded;
use super::sightings::Sightings;
use super::{AuditedSkill, Drift, FileChange, Library, custody};
use crate::audit::Change;
use crate::changes::{self, Edit, EditKind, Outline};
use crate::finding::{Finding, Id, Place};
use crate::rules::security::drift::RULE;
use crate::text::{paths, visible};
use crate::unit::{Location, UnitKind};

impl FileChange {
    /// Whether it has lost all of its lines, and gained none that holds anything.
    pub fn is_emptied(&self) -> bool {
        let is_kept = |line: &String| line.strip_prefix(['+', ' ']).is_some_and(|text| !text.trim().is_empty());
        self.change == Change::Modified && !self.diff.is_empty() && !self.diff.iter().any(is_kept)
    }

    /// Whether `text` is in a line that was added.
    fn adds(&self, text: &str) -> bool {
        self.diff.iter().any(|line| line.starts_with('+') && line.contains(text))
    }
}

impl Drift {
    /// Whether a finding came with it. Where the baseline does not say, the lines that were added do.
    pub fn brings(&self, finding: &Finding) -> bool {
        let is_added = |place: &Place| {
            let file = self.files.iter().find(|file| paths::strip_tail(place.in_repository().0, &file.path).is_some());
            let text = place.excerpt.trim_matches(['…', ' ']);
            file.is_some_and(|file| file.diff.is_empty() || file.adds(text))
        };
        match &self.known {
            _ if finding.rule == RULE.id => true,
            Some(known) => !known.contains(&finding.id.to_string()),
            None => finding.flow.iter().map(|step| &step.place).chain([&finding.place]).any(is_added),
        }
    }
}

/// What is not drift of a unit that is still there, by folder or file.
#[derive(Default)]
pub struct Rest {
    pub gone: Vec<String>,
    /// The baseline has no record of these, and was not taken of their places.
    pub no_baseline: Vec<String>,
}

/// Sets the drift of each unit, and adds the units whose loss is drift.
pub fn compare(
    units: &mut Vec<AuditedSkill>,
    baseline: &Baseline,
    library: &Library,
    sightings: &mut Sightings,
) -> Rest {
    let roots = library.absolute_roots();
    let recorded = baseline.skills.iter();
    let gone = recorded.filter(|(dir, was)| is_gone(dir, &roots, library) || was.is_unlinked(dir, &roots));
    let mut gone: BTreeSet<&String> = gone.map(|(dir, _)| dir).collect();
    let mut no_baseline = Vec::new();
    for unit in units.iter_mut() {
        let (Some(mut now), dir) = (unit.snapshot.clone(), library.absolute(&unit.path)) else { continue };
        match baseline.skills.get_key_value(&dir).or_else(|| former_version(unit, &now, baseline, library)) {
            Some((old_dir, was)) => {
                gone.remove(old_dir);
                add_plugin_files(&mut now, was, &unit.location, library);
                let mut was = was.clone();
                let tampered = sightings.changes(library, &unit.location, &mut was, &mut now);
                unit.drift = Versions { was: &was, now: &now, unit: &unit.location, baseline, library }.drift(tampered);
                let has_new_record = was.lock.is_some() && was.lock != now.lock;
                match &mut unit.drift {
                    Some(drift) if *old_dir != dir => note_new_folder(drift, &dir),
                    // In a client's cache, only that client's record explains it. The manifest is the plugin's word.
                    Some(drift) if in_cache(&dir).is_some() && !has_new_record => drift.explanation = None,
                    _ => {}
                }
            }
            None if is_covered(&unit.location, baseline, library) => unit.drift = of_new(&unit.location, now),
            None => no_baseline.push(unit.path.clone()),
        }
    }
    let mut lost = loss::all(baseline, library);
    lost.extend(gone.iter().filter_map(|dir| loss::of_entry(dir, baseline, library)));
    let gone = gone.into_iter().map(|dir| inside(library, dir));
    let gone = gone.filter(|dir| lost.iter().all(|unit| unit.path != *dir)).collect();
    units.extend(lost);
    for unit in units {
        if let Some(drift) = &mut unit.drift {
            drift.can_roll_back &= !custody::needs_administrator(library, &unit.path);
        }
    }
    Rest { gone, no_baseline }
}

/// Whether the unit has no drift from `was`. What would not count as drift is taken out of `now`.
pub fn is_as_recorded(
    library: &Library,
    unit: &Location,
    was: &Snapshot,
    now: &mut Snapshot,
    sightings: &mut Sightings,
) -> bool {
    let mut was = was.clone();
    add_plugin_files(now, &was, unit, library);
    sightings.changes(library, unit, &mut was, now).is_empty() && contents(&was).eq(contents(now))
}

fn contents(snapshot: &Snapshot) -> impl Iterator<Item = (&String, &String)> {
    snapshot.files.iter().map(|(inner, file)| (inner, &file.id))
}

/// Whether the baseline's unit at `dir` is no longer there, as far as this library can tell.
fn is_gone(dir: &str, roots: &[String], library: &Library) -> bool {
    let is_in_root = roots.iter().any(|root| paths::within(root, dir));
    let is_watched = || library.coverage().is_some_and(|coverage| coverage.holds(dir));
    let path = Path::new(dir);
    library.layout.location(&inside(library, dir)).is_none()
        && (is_in_root && !path.is_file() && !path.join("SKILL.md").exists() || is_watched() && !path.exists())
}

/// A new version's folder in a client's cache explains the drift. The former's files cannot be put back into it.
fn note_new_folder(drift: &mut Drift, dir: &str) {
    drift.can_roll_back = false;
    if let Some((_, rest)) = in_cache(dir) {
        let version = rest.split('/').next().unwrap_or_default();
        drift.explanation.get_or_insert_with(|| visible(&format!("version {version}")));
    }
}

/// Each version of a plugin has a folder of its own, so the baseline may have a skill under another.
fn former_version<'b>(
    skill: &AuditedSkill,
    now: &Snapshot,
    baseline: &'b Baseline,
    library: &Library,
) -> Option<(&'b String, &'b Snapshot)> {
    let dir = library.absolute(&skill.path);
    let versions = match in_cache(&dir) {
        Some((versions, _)) => versions.to_owned(),
        None => library.absolute(paths::parent(skill.location.plugin.as_ref()?)),
    };
    let place = place_in_version(&dir);
    baseline.skills.iter().rfind(|(old_dir, was)| {
        let old_place = place_in_version(old_dir);
        let is_inner = |place: Option<&str>| place.is_some_and(|place| !place.is_empty());
        let is_namesake = was.name == now.name && is_inner(old_place) == is_inner(place);
        let is_in_its_place = place.is_some() && old_place == place;
        (is_namesake || is_in_its_place)
            && paths::within(&versions, old_dir)
            && library.layout.location(&inside(library, old_dir)).is_none()
    })
}

/// Where a unit in a client's cache lies in its version's folder. That is the empty path for the plugin itself.
fn place_in_version(dir: &str) -> Option<&str> {
    in_cache(dir).map(|(_, rest)| rest.split_once('/').map_or("", |(_, inner)| inner))
}

/// The first release recorded a plugin's hooks with each of its skills.
fn add_plugin_files(now: &mut Snapshot, was: &Snapshot, unit: &Location, library: &Library) {
    for (inner, file) in was.files.iter().filter(|(inner, _)| unit.is_skill() && inner.starts_with("../")) {
        if let Some(id) = paths::resolve(&unit.dir, inner).and_then(|path| baseline::id_of(library, &path)) {
            now.files.entry(inner.clone()).or_insert(Recorded { id, runs: file.runs });
        }
    }
}

/// A unit that the baseline lacks is new only if the baseline was taken of its place, and of units of its kind.
fn is_covered(unit: &Location, baseline: &Baseline, library: &Library) -> bool {
    let roots = match unit.kind {
        UnitKind::Skill => Some(&baseline.covered),
        UnitKind::Plugin => Some(&baseline.covered_with_plugins),
        _ => None,
    };
    unit.folders().map(|place| library.absolute(place)).any(|place| {
        baseline.watched.holds(&place) || roots.into_iter().flatten().any(|root| paths::within(root, &place))
    })
}

/// Settings that set nothing are no news.
fn of_new(unit: &Location, now: Snapshot) -> Option<Drift> {
    let outline = now.outline.unwrap_or_default();
    let mut changes = changes::compare(&Outline::default(), &outline);
    // Of a new skill or plugin, its name and the like go without saying.
    let is_a_power = |edit: &Edit| matches!(edit.kind, EditKind::Hook | EditKind::Server | EditKind::Grant);
    changes.retain(|edit| baseline::is_single_file(unit) || is_a_power(edit));
    (unit.kind != UnitKind::Settings || outline != Outline::default()).then(|| Drift {
        is_new: true,
        is_gone: false,
        is_unread: false,
        scripts: Vec::new(),
        files: Vec::new(),
        changes,
        gains: now.capabilities,
        explanation: None,
        can_roll_back: unit.plugin.is_none() && (unit.is_skill() || baseline::is_single_file(unit)),
        known: Some(BTreeSet::new()),
        key: Id::of(now.files.values().map(|file| &file.id)).to_string(),
    })
}

fn inside(library: &Library, absolute: &str) -> String {
    library.inside(absolute).unwrap_or_else(|| absolute.trim_start_matches('/').to_owned())
}
