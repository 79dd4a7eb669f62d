//! How each skill differs from its baseline, and whether anything explains that.

use std::collections::BTreeSet;

use serde::Serialize;

use super::baseline::{self, Baseline, Snapshot};
use super::{Profile, Shelf};
use crate::audit::Change;
use crate::dataflow::Capability;
use crate::finding::{Finding, Id, Owner, Place, Tier};
use crate::rules::security::drift::RULE;
use crate::rules::{Draft, Drafts};
use crate::text::{diff, join_and, paths, visible};

#[derive(Clone, Serialize)]
pub struct Drift {
    /// Whether the baseline lacks the whole skill.
    pub is_new: bool,
    pub files: Vec<FileChange>,
    pub gains: Vec<Capability>,
    pub explanation: Option<String>,
    /// Of the changed files as they are now.
    #[serde(skip)]
    key: String,
}

#[derive(Clone, Serialize)]
pub struct FileChange {
    /// From the skill's folder.
    pub path: String,
    pub change: Change,
    pub runs: bool,
    /// The lines of a unified diff, safe to show.
    pub diff: Vec<String>,
}

/// Sets the drift of each profile, and gives the folders of the skills that are gone.
pub fn compare(profiles: &mut [Profile], baseline: &Baseline, shelf: &Shelf) -> Vec<String> {
    let roots: Vec<String> = shelf.roots().iter().map(|root| shelf.absolute(root)).collect();
    let is_gone = |dir: &&String| {
        shelf.layout.location(&inside(shelf, dir)).is_none() && !std::path::Path::new(dir).join("SKILL.md").exists()
    };
    let mut gone: BTreeSet<&String> = baseline.skills.keys().filter(is_gone).collect();
    for profile in profiles {
        let (Some(now), dir) = (profile.snapshot.take(), shelf.absolute(&profile.path)) else { continue };
        // Each version of a plugin has a folder of its own.
        let versions = profile.location.plugin.as_ref().map(|plugin| shelf.absolute(paths::parent(plugin)));
        let is_former = |(old, was): &(&String, &Snapshot)| {
            was.name == now.name
                && versions.as_ref().is_some_and(|versions| paths::within(versions, old))
                && shelf.layout.location(&inside(shelf, old)).is_none()
        };
        profile.drift = match baseline.skills.get_key_value(&dir).or_else(|| baseline.skills.iter().rfind(is_former)) {
            Some((old, was)) => {
                gone.remove(old);
                between(was, &now, &profile.path, baseline, shelf)
            }
            None => {
                let is_covered = profile
                    .location
                    .folders()
                    .any(|place| baseline.covered.iter().any(|part| paths::within(part, &shelf.absolute(place))));
                let key = Id::of(now.files.values().map(|file| &file.id)).to_string();
                is_covered.then_some(Drift {
                    is_new: true,
                    files: Vec::new(),
                    gains: now.capabilities,
                    explanation: None,
                    key,
                })
            }
        };
    }
    gone.into_iter()
        .filter(|dir| roots.iter().any(|root| paths::within(root, dir)))
        .map(|dir| inside(shelf, dir))
        .collect()
}

fn inside(shelf: &Shelf, absolute: &str) -> String {
    absolute.strip_prefix(&shelf.absolute("")).unwrap_or(absolute).trim_start_matches('/').to_owned()
}

fn between(was: &Snapshot, now: &Snapshot, dir: &str, baseline: &Baseline, shelf: &Shelf) -> Option<Drift> {
    let all: BTreeSet<&String> = was.files.keys().chain(now.files.keys()).collect();
    let changed = |inner: &String| {
        let (old, new) = (was.files.get(inner), now.files.get(inner));
        (old.map(|file| &file.id) != new.map(|file| &file.id)).then(|| {
            let before = old.map_or(Some(Vec::new()), |old| std::fs::read(baseline.object(old)).ok());
            let after = paths::resolve(dir, inner)
                .and_then(|path| shelf.tree.get(&path))
                .map(|entry| baseline::content(shelf, &entry));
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
                diff: before.map(|before| diff::unified(before, after.unwrap_or_default())).unwrap_or_default(),
            }
        })
    };
    let files: Vec<FileChange> = all.into_iter().filter_map(changed).collect();
    let is_changed = |path: &str| {
        files.iter().any(|file| paths::relative(dir, path.split("!/").next().unwrap_or(path)) == file.path)
    };
    let is_gain =
        |gain: &&Capability| is_changed(&gain.place.path) && !was.powers.contains(&(gain.kind, gain.subject.clone()));
    let gains = now.capabilities.iter().filter(is_gain).cloned().collect();
    let key =
        Id::of(files.iter().map(|file| format!("{} {:?}", file.path, now.files.get(&file.path).map(|new| &new.id))))
            .to_string();
    (!files.is_empty()).then(|| Drift {
        is_new: false,
        explanation: explain(was, now, &files, dir, shelf),
        files,
        gains,
        key,
    })
}

fn explain(was: &Snapshot, now: &Snapshot, files: &[FileChange], dir: &str, shelf: &Shelf) -> Option<String> {
    let by_commit = || {
        let (repo, inside) = baseline::repository_of(shelf, dir).filter(|_| now.commit != was.commit)?;
        let is_committed = |file: &FileChange| {
            let both = paths::resolve(&inside, &file.path).zip(paths::resolve(dir, &file.path));
            both.is_some_and(|(theirs, ours)| repo.has_committed(&theirs, &shelf.tree, &ours))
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

/// The skill's drift as a finding, if it has any.
pub fn finding(profile: &Profile) -> Vec<Finding> {
    let Some(drift) = &profile.drift else { return Vec::new() };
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
            .and_then(|file| paths::resolve(&profile.path, &file.path))
            .unwrap_or_else(|| profile.location.file.clone()),
    );
    let advice = match drift.is_new {
        true => "Review it with `skilltriage vet`, then record it with `skilltriage baseline`.",
        false => "Read the change with `skilltriage updates`. If it is meant, record it with `skilltriage baseline`.",
    };
    let mut drafts = Drafts::default();
    drafts.push(Draft::at(tier, place, message, advice).key(&drift.key));
    drafts.finish(&RULE, Some(&Owner { dir: profile.path.clone(), name: profile.name.clone() }))
}
