//! How each skill differs from its baseline, and whether anything explains that.

use std::collections::BTreeSet;

use super::baseline::{self, Baseline, Recorded, Snapshot};
use super::sightings::Sightings;
use super::{AuditedSkill, Drift, FileChange, Library};
use crate::audit::Change;
use crate::dataflow::Capability;
use crate::finding::{Finding, Id, Owner, Place, Tier};
use crate::rules::security::drift::RULE;
use crate::rules::{Draft, Drafts};
use crate::text::{diff, join_and, paths, visible};

/// Sets the drift of each skill, and gives the folders of the skills that are gone.
pub fn compare(
    skills: &mut [AuditedSkill],
    baseline: &Baseline,
    library: &Library,
    sightings: &mut Sightings,
) -> Vec<String> {
    let roots: Vec<String> = library.roots().iter().map(|root| library.absolute(root)).collect();
    let is_gone = |dir: &&String| {
        library.layout.location(&inside(library, dir)).is_none() && !std::path::Path::new(dir).join("SKILL.md").exists()
    };
    let mut gone: BTreeSet<&String> = baseline.skills.keys().filter(is_gone).collect();
    for skill in skills {
        let (Some(mut now), dir) = (skill.snapshot.take(), library.absolute(&skill.path)) else { continue };
        let recorded = baseline.skills.get_key_value(&dir);
        skill.drift = match recorded.or_else(|| former_version(skill, &now, baseline, library)) {
            Some((old, was)) => {
                gone.remove(old);
                add_plugin_files(&mut now, was, &skill.path, library);
                let was = &mut was.clone();
                let tampered = sightings.changes(library, &skill.location, was, &mut now);
                let cached = super::plugins::in_cache(&dir);
                let version = cached.filter(|_| *old != dir).and_then(|(_, rest)| rest.split('/').next());
                between(was, &now, tampered, &skill.path, baseline, library).map(|drift| match (cached, version) {
                    (None, _) => drift,
                    (_, Some(version)) => Drift {
                        explanation: drift.explanation.or(Some(visible(&format!("version {version}")))),
                        ..drift
                    },
                    // In place, only the client's own record can explain it: the manifest is the plugin's word.
                    _ if was.lock.is_some() && was.lock != now.lock => drift,
                    _ => Drift { explanation: None, ..drift },
                })
            }
            None => of_unrecorded(skill, now, baseline, library),
        };
    }
    gone.into_iter()
        .filter(|dir| roots.iter().any(|root| paths::within(root, dir)))
        .map(|dir| inside(library, dir))
        .collect()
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

/// A skill that the baseline lacks is new only if the baseline covers its place.
fn of_unrecorded(skill: &AuditedSkill, now: Snapshot, baseline: &Baseline, library: &Library) -> Option<Drift> {
    let covered = if skill.location.is_skill() { &baseline.covered } else { &baseline.covered_with_plugins };
    let is_covered =
        skill.location.folders().any(|place| covered.iter().any(|part| paths::within(part, &library.absolute(place))));
    let key = Id::of(now.files.values().map(|file| &file.id)).to_string();
    is_covered.then_some(Drift {
        is_new: true,
        files: Vec::new(),
        gains: now.capabilities,
        explanation: None,
        known: Some(BTreeSet::new()),
        key,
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
    dir: &str,
    baseline: &Baseline,
    library: &Library,
) -> Option<Drift> {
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
        explanation: explain(was, now, &files, dir, library).filter(|_| is_explicable),
        files,
        gains,
        known: was.findings.clone(),
        key,
    })
}

fn explain(was: &Snapshot, now: &Snapshot, files: &[FileChange], dir: &str, library: &Library) -> Option<String> {
    let by_commit = || {
        let (repo, inside) = baseline::repository_of(library, dir).filter(|_| now.commit != was.commit)?;
        let is_committed = |file: &FileChange| {
            let both = paths::resolve(&inside, &file.path).zip(paths::resolve(dir, &file.path));
            both.is_some_and(|(theirs, ours)| repo.has_committed(&theirs, &library.tree, &ours))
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

/// The skill's drift as a finding, if it has any.
pub fn finding(skill: &AuditedSkill) -> Vec<Finding> {
    let Some(drift) = &skill.drift else { return Vec::new() };
    let running = drift.files.iter().find(|file| file.runs && file.change != Change::Removed);
    let runs = drift.files.iter().any(|file| file.runs) || drift.gains.iter().any(|gain| gain.kind.is_execution());
    let tier = if runs && drift.explanation.is_none() && !drift.is_new { Tier::Must } else { Tier::Should };
    let files = join_and(drift.files.iter().map(|file| format!("`{}`", file.path)));
    let message = match &drift.explanation {
        _ if drift.is_new => "has appeared since the baseline".to_owned(),
        Some(why) => format!("has changed {files} since the baseline, which {why} explains"),
        None => format!("has changed {files} since the baseline, with no new version, lock entry or commit"),
    };
    let present = running.or(drift.files.iter().find(|file| file.change != Change::Removed));
    let place = Place::file(
        &present
            .and_then(|file| paths::resolve(&skill.path, &file.path))
            .unwrap_or_else(|| skill.location.file.clone()),
    );
    let mut drafts = Drafts::default();
    drafts.push(Draft::at(tier, place, message, "Review it, and record it if it is meant.").key(&drift.key));
    drafts.finish(&RULE, Some(&Owner { dir: skill.path.clone(), name: skill.name.clone() }))
}
