//! How each unit differs from its baseline, and whether anything explains that.

use std::collections::BTreeSet;
use std::path::Path;

use super::baseline::{self, Baseline, Recorded, Snapshot};
use super::sightings::Sightings;
use super::{AuditedSkill, Drift, FileChange, Library};
use crate::audit::Change;
use crate::changes::{self, Detail, Edit, EditKind, Outline};
use crate::dataflow::Capability;
use crate::finding::{Finding, Id, Owner, Place, Tier};
use crate::rules::security::drift::RULE;
use crate::rules::{Draft, Drafts};
use crate::text::{diff, join_and, paths, visible};
use crate::unit::{Location, UnitKind};

/// What is not drift of a unit that is still there, by folder or file.
#[derive(Default)]
pub struct Rest {
    pub gone: Vec<String>,
    /// The baseline has no record of these, and was not taken of their places.
    pub no_baseline: Vec<String>,
}

/// Sets the drift of each unit.
pub fn compare(units: &mut [AuditedSkill], baseline: &Baseline, library: &Library, sightings: &mut Sightings) -> Rest {
    let roots: Vec<String> = library.roots().iter().map(|root| library.absolute(root)).collect();
    let is_gone = |dir: &&String| {
        let is_in_root = roots.iter().any(|root| paths::within(root, dir));
        let is_watched = || library.coverage().is_some_and(|coverage| coverage.holds(dir));
        let path = Path::new(dir);
        library.layout.location(&inside(library, dir)).is_none()
            && (is_in_root && !path.is_file() && !path.join("SKILL.md").exists() || is_watched() && !path.exists())
    };
    let mut gone: BTreeSet<&String> = baseline.skills.keys().filter(is_gone).collect();
    let mut no_baseline = Vec::new();
    for unit in units {
        let (Some(mut now), dir) = (unit.snapshot.clone(), library.absolute(&unit.path)) else { continue };
        match baseline.skills.get_key_value(&dir).or_else(|| former_version(unit, &now, baseline, library)) {
            Some((old, was)) => {
                gone.remove(old);
                if unit.location.is_skill() {
                    add_plugin_files(&mut now, was, &unit.path, library);
                }
                let was = &mut was.clone();
                let tampered = sightings.changes(library, &unit.location, was, &mut now);
                let drift = between(was, &now, tampered, &unit.location, baseline, library);
                unit.drift = drift.map(|drift| in_a_cache(drift, (old, was), (&dir, &now)));
            }
            None if is_covered(&unit.location, baseline, library) => unit.drift = of_new(&unit.location, now),
            None => no_baseline.push(unit.path.clone()),
        }
    }
    Rest { gone: gone.into_iter().map(|dir| inside(library, dir)).collect(), no_baseline }
}

/// In a client's cache, only a new folder or the client's own record explains drift. The manifest is the plugin's word.
fn in_a_cache(drift: Drift, (old, was): (&str, &Snapshot), (dir, now): (&str, &Snapshot)) -> Drift {
    let Some((_, rest)) = super::plugins::in_cache(dir) else { return drift };
    if old != dir {
        let version = rest.split('/').next().unwrap_or_default();
        Drift { explanation: drift.explanation.or(Some(visible(&format!("version {version}")))), ..drift }
    } else if was.lock.is_some() && was.lock != now.lock {
        drift
    } else {
        Drift { explanation: None, ..drift }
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
    let cached = super::plugins::in_cache(&dir);
    let versions = skill.location.plugin.as_ref().map(|plugin| library.absolute(paths::parent(plugin)));
    let versions = cached.map(|(versions, _)| versions.to_owned()).or(versions)?;
    baseline.skills.iter().rfind(|(old, was)| {
        let place = |dir| super::plugins::in_cache(dir).map(|(_, rest)| rest.split_once('/').map(|(_, inner)| inner));
        let is_namesake = was.name == now.name && place(old).flatten().is_some() == place(&dir).flatten().is_some();
        let is_in_its_place = cached.is_some() && place(old) == place(&dir);
        (is_namesake || is_in_its_place)
            && paths::within(&versions, old)
            && library.layout.location(&inside(library, old)).is_none()
    })
}

/// The first release recorded a plugin's hooks with each of its skills.
fn add_plugin_files(now: &mut Snapshot, was: &Snapshot, skill_path: &str, library: &Library) {
    for (inner, file) in was.files.iter().filter(|(inner, _)| inner.starts_with("../")) {
        if let Some(id) = paths::resolve(skill_path, inner).and_then(|path| baseline::id_of(library, &path)) {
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
        files: Vec::new(),
        changes,
        gains: now.capabilities,
        explanation: None,
        can_roll_back: unit.kind != UnitKind::Plugin && unit.plugin.is_none(),
        known: Some(BTreeSet::new()),
        key: Id::of(now.files.values().map(|file| &file.id)).to_string(),
    })
}

fn inside(library: &Library, absolute: &str) -> String {
    absolute.strip_prefix(&library.absolute("")).unwrap_or(absolute).trim_start_matches('/').to_owned()
}

/// `tampered` are the folders of dependencies that have changed while their lock has not, which nothing explains.
fn between(
    was: &Snapshot,
    now: &Snapshot,
    tampered: Vec<FileChange>,
    unit: &Location,
    baseline: &Baseline,
    library: &Library,
) -> Option<Drift> {
    let dir = &unit.home;
    let all: BTreeSet<&String> = was.files.keys().chain(now.files.keys()).collect();
    let changed = |inner: &String| {
        let (old, new) = (was.files.get(inner), now.files.get(inner));
        (old.map(|file| &file.id) != new.map(|file| &file.id)).then(|| {
            let before = old.map_or(Some(Vec::new()), |old| std::fs::read(baseline.object(old)).ok());
            let after = paths::resolve(dir, inner)
                .and_then(|path| library.tree.get(&path))
                .map(|entry| library.content(&entry));
            FileChange {
                path: inner.clone(),
                change: if old.is_none() {
                    Change::Added
                } else if new.is_none() {
                    Change::Removed
                } else {
                    Change::Modified
                },
                runs: old.into_iter().chain(new).any(|file| file.runs),
                diff: before.map(|before| diff::unified(inner, before, after.unwrap_or_default())).unwrap_or_default(),
            }
        })
    };
    let is_explicable = tampered.is_empty();
    let files: Vec<FileChange> = all.into_iter().filter_map(changed).chain(tampered).collect();
    let is_gain = |gain: &&Capability| {
        let path = paths::relative(dir, gain.place.path.split("!/").next().unwrap_or_default());
        let adds = |text: &str| {
            files.iter().flat_map(|file| &file.diff).any(|line| line.starts_with('+') && line.contains(text))
        };
        let was_overlooked = || {
            was.listed_by != now.listed_by && !adds(gain.place.excerpt.trim_matches(['…', ' '])) && !adds(&gain.subject)
        };
        files.iter().any(|file| file.path == path && (file.change == Change::Added || !was_overlooked()))
            && !was.powers.contains(&(gain.kind, gain.subject.clone()))
    };
    let gains = now.capabilities.iter().filter(is_gain).cloned().collect();
    let id_now = |path: &String| {
        let of_file = now.files.get(path).map(|new| new.id.clone());
        of_file.or_else(|| Some(now.installations.get(path)?.id()))
    };
    let key = Id::of(files.iter().map(|file| format!("{} {:?}", file.path, id_now(&file.path)))).to_string();
    (!files.is_empty()).then(|| Drift {
        is_new: false,
        explanation: explain(was, now, &files, unit, library).filter(|_| is_explicable),
        changes: was
            .outline
            .as_ref()
            .zip(now.outline.as_ref())
            .map_or(Vec::new(), |(was, now)| changes::compare(was, now)),
        can_roll_back: was.kept.is_some()
            || files.iter().filter_map(|file| was.files.get(&file.path)).all(|old| baseline.object(old).exists()),
        files,
        gains,
        known: was.findings.clone(),
        key,
    })
}

fn explain(was: &Snapshot, now: &Snapshot, files: &[FileChange], unit: &Location, library: &Library) -> Option<String> {
    let by_commit = || {
        let (repo, inside) = baseline::repository_of(library, &unit.dir)?;
        repo.head().filter(|head| Some(head.to_string()) != was.commit)?;
        let is_committed = |file: &FileChange| {
            let Some(ours) = paths::resolve(&unit.home, &file.path) else { return false };
            let theirs = baseline::path_in(&repo, library, &ours);
            theirs.is_some_and(|theirs| repo.has_committed(&theirs, &library.tree, &ours))
        };
        let commit = repo.history(&inside).map(|history| history.commit)?;
        files.iter().all(is_committed).then(|| format!("commit {commit:.10}"))
    };
    let by_version = || {
        let new = now.version.as_ref().filter(|_| now.version != was.version)?;
        Some(visible(&format!("version {new} (was {})", was.version.as_deref().unwrap_or("none"))))
    };
    let by_lock = || (now.lock.is_some() && now.lock != was.lock).then(|| "a new lock entry".to_owned());
    by_version().or_else(by_lock).or_else(by_commit)
}

impl Drift {
    /// Whether a finding came with it. Where the baseline does not say, the lines that were added do.
    pub(super) fn brings(&self, finding: &Finding) -> bool {
        let is_added = |place: &Place| {
            let file = self.files.iter().find(|file| paths::strip_tail(place.in_repository().0, &file.path).is_some());
            let text = place.excerpt.trim_matches(['…', ' ']);
            file.is_some_and(|file| {
                file.diff.is_empty() || file.diff.iter().any(|line| line.starts_with('+') && line.contains(text))
            })
        };
        match &self.known {
            _ if finding.rule == RULE.id => true,
            Some(known) => !known.contains(&finding.id.to_string()),
            None => finding.flow.iter().map(|step| &step.place).chain([&finding.place]).any(is_added),
        }
    }
}

/// Whether an edit sets something up to run that did not before.
fn sets_up(edit: &Edit) -> bool {
    edit.after.is_some() && matches!(edit.detail, Detail::Hook(_) | Detail::Server)
}

/// Settings hold much that runs nothing, so there the outline decides. A new skill or plugin waits to be reviewed, but
/// a new file of the user's settings is as much a change to them as a new line.
fn changes_what_runs(unit: &Location, drift: &Drift) -> bool {
    let gains_execution = drift.gains.iter().any(|gain| gain.kind.is_execution());
    if !baseline::is_single_file(unit) || unit.plugin.is_some() {
        return !drift.is_new && (gains_execution || drift.files.iter().any(|file| file.runs));
    }
    let is_code = unit.kind == UnitKind::Plugin;
    let entry = paths::relative(&unit.home, &unit.file);
    let is_script = |file: &FileChange| file.runs && file.path != entry && file.change == Change::Modified;
    is_code || gains_execution || drift.changes.iter().any(sets_up) || drift.files.iter().any(is_script)
}

/// `its hooks and grants`, or the files if their outline is the same.
fn what_changed(unit: &Location, drift: &Drift) -> String {
    let noun = |edit: &Edit| match edit.kind {
        EditKind::Trigger => "triggers",
        EditKind::Grant => "grants",
        EditKind::Hook => "hooks",
        EditKind::Server => "servers",
        EditKind::Script => "scripts",
        EditKind::Directive => "directives",
        EditKind::Setting | EditKind::Origin | EditKind::Version => "settings",
    };
    let nouns: BTreeSet<&str> = drift.changes.iter().map(noun).collect();
    if baseline::is_single_file(unit) && !nouns.is_empty() {
        format!("its {}", join_and(nouns))
    } else {
        join_and(drift.files.iter().map(|file| format!("`{}`", file.path)))
    }
}

fn place_of(unit: &Location, drift: &Drift) -> Place {
    if let Some(edit) = drift.changes.iter().find(|edit| baseline::is_single_file(unit) && sets_up(edit)) {
        return Place { line: edit.spot.line, ..Place::file(&edit.spot.path) };
    }
    let mut present = drift.files.iter().filter(|file| file.change != Change::Removed);
    let first = present.clone().find(|file| file.runs).or_else(|| present.next());
    Place::file(&first.and_then(|file| paths::resolve(&unit.home, &file.path)).unwrap_or_else(|| unit.file.clone()))
}

/// The unit's drift as a finding, if it has any.
pub fn finding(unit: &AuditedSkill) -> Vec<Finding> {
    let (Some(drift), location) = (&unit.drift, &unit.location) else { return Vec::new() };
    let tier =
        if drift.explanation.is_none() && changes_what_runs(location, drift) { Tier::Must } else { Tier::Should };
    let what = what_changed(location, drift);
    let message = match &drift.explanation {
        _ if drift.is_new => "has appeared since the baseline".to_owned(),
        Some(why) => format!("has changed {what} since the baseline, which {why} explains"),
        None if baseline::is_single_file(location) => format!("has changed {what} since the baseline"),
        None => format!("has changed {what} since the baseline, with no new version, lock entry or commit"),
    };
    let mut drafts = Drafts::default();
    let advice = "Review it, and record it if it is meant.";
    drafts.push(Draft::at(tier, place_of(location, drift), message, advice).key(&drift.key));
    drafts.finish(&RULE, Some(&Owner { dir: unit.path.clone(), name: unit.name.clone() }))
}
