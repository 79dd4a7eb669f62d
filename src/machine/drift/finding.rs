//! A unit's drift as a finding: its tier, its words and its place.

use std::collections::BTreeSet;

use super::{Drift, FileChange};
use crate::audit::Change;
use crate::changes::{Detail, Edit, EditKind};
use crate::finding::{Finding, Owner, Place, Tier};
use crate::machine::{AuditedSkill, baseline};
use crate::rules::security::drift::RULE;
use crate::rules::{Draft, Drafts};
use crate::text::{join_and, paths};
use crate::unit::{Location, UnitKind};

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

/// What has happened to the unit, such as ``changed `a.sh` and lost `b.sh` ``.
fn what_happened(unit: &Location, drift: &Drift) -> String {
    let files = |change: Change| {
        let own = drift.files.iter().filter(|file| file.change == change);
        join_and(own.map(|file| format!("`{}`", file.path)))
    };
    let (gained, lost) = (files(Change::Added), files(Change::Removed));
    let parts = match baseline::is_single_file(unit).then(|| parts_changed(unit, drift)).flatten() {
        Some(parts) => vec![("changed", parts), ("lost", lost)],
        None => vec![("changed", files(Change::Modified)), ("gained", gained), ("lost", lost)],
    };
    join_and(parts.into_iter().filter(|(_, what)| !what.is_empty()).map(|(verb, what)| format!("{verb} {what}")))
}

/// Of a unit that is one file: `its hooks and grants`, or `its text`. `None` if only its files' names can tell.
fn parts_changed(unit: &Location, drift: &Drift) -> Option<String> {
    if drift.files.iter().all(|file| file.change == Change::Removed) {
        return None;
    }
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
    let entry = paths::relative(&unit.home, &unit.file);
    if nouns.is_empty() {
        drift.files.iter().all(|file| file.path == entry).then(|| "its text".to_owned())
    } else {
        Some(format!("its {}", join_and(nouns)))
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
    let what = what_happened(location, drift);
    let message = match &drift.explanation {
        _ if drift.is_new => "has appeared since the baseline".to_owned(),
        _ if drift.is_gone && location.is_skill() => format!("has {what} since the baseline, so no client loads it"),
        _ if drift.is_gone => "has gone from its place since the baseline".to_owned(),
        Some(why) => format!("has {what} since the baseline, which {why} explains"),
        None if baseline::is_single_file(location) => format!("has {what} since the baseline"),
        None => format!("has {what} since the baseline, with no new version, lock entry or commit"),
    };
    let mut drafts = Drafts::default();
    let advice = "Review it, and record it if it is meant.";
    drafts.push(Draft::at(tier, place_of(location, drift), message, advice).key(&drift.key));
    drafts.finish(&RULE, Some(&Owner { dir: unit.path.clone(), name: unit.name.clone() }))
}
