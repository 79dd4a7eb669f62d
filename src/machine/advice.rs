//! Advice for whoever installed a skill, who is seldom its author.

use std::collections::BTreeSet;

use super::plugins::Plugin;
use super::skill::rollback_command;
use super::{AuditedSkill, Library, Paths, baseline, custody, quarantine};
use crate::audit::{Outcome, Removal};
use crate::finding::{Finding, Id, Tier};
use crate::rules::health::{program_missing, variable_unset};
use crate::rules::security::{drift, unread_file};
use crate::text::{paths, shell_word, visible};

/// Whether it shows harm, and not only a change or a file that could not be read.
pub fn is_malware(finding: &Finding) -> bool {
    finding.is_security_must() && finding.counts() && ![drift::RULE.id, unread_file::RULE.id].contains(&finding.rule)
}

fn plugin_of<'a>(plugins: &'a [Plugin], path: &str) -> Option<&'a Plugin> {
    plugins.iter().find(|plugin| paths::within(&plugin.path, path))
}

/// A client overwrites what it manages, so nobody is told to edit that.
pub fn fit(finding: &mut Finding, library: &Library, plugins: &[Plugin]) {
    let is_managed = |path: &str| library.loading.is_some() && custody::is_managed(library, path);
    let is_theirs = is_managed(&finding.place.path) && finding.members.iter().all(|(unit, _)| is_managed(&unit.dir));
    if finding.rule == drift::RULE.id {
        finding.advice = on_drift(library, finding.skill.as_ref().map_or("", |unit| &unit.dir));
    } else if finding.rule == unread_file::RULE.id && library.is_excerpt(&finding.place.path) {
        word_as_damaged(finding, library);
    } else if is_theirs && ![variable_unset::RULE.id, program_missing::RULE.id].contains(&finding.rule) {
        finding.fix = None;
        finding.advice = match plugin_of(plugins, &finding.place.path).filter(|_| finding.tier > Tier::Could) {
            Some(plugin) => {
                visible(&format!("It is for the plugin's author to mend. To do without it: {}", plugin.switch_off))
            }
            None => "It is for its author to mend.".to_owned(),
        };
    } else if finding.members.iter().any(|(unit, _)| is_managed(&unit.dir)) {
        finding.advice = "Change or quarantine your own, or switch the plugin off.".to_owned();
    }
}

fn on_drift(library: &Library, dir: &str) -> String {
    if library.why_unread(dir).is_some() {
        return "Mend the file, so that the change can be reviewed.".to_owned();
    }
    let scope = match library.layout.location(dir) {
        Some(_) => typed(library, dir) + scope_of(library, dir),
        // What is gone cannot be named.
        None if library.is_listed_project() => "--all-projects".to_owned(),
        None => "--installed".to_owned(),
    };
    format!("Review it with `skilltriage updates {scope}`. If it is meant: `skilltriage baseline {scope}`")
}

/// For a file such as `~/.claude.json`, which is no part of any skill.
fn word_as_damaged(finding: &mut Finding, library: &Library) {
    let Some(why) = library.why_unread(&finding.place.path) else { return };
    let can_open = std::fs::File::open(library.root.join(&finding.place.path)).is_ok();
    finding.message = visible(&format!("cannot be read ({why}), so its servers were not audited"));
    finding.advice = if can_open { "Mend the JSON." } else { "Make the file readable." }.to_owned();
}

/// A unit's path as one word of a command.
fn typed(library: &Library, dir: &str) -> String {
    visible(&shell_word(paths::shown(&library.shown(Paths::ForPeople)(dir))))
}

/// The flags without which a command would not take the unit at `dir` for an installed one.
fn scope_of(library: &Library, dir: &str) -> &'static str {
    if library.is_listed_project() {
        " --all-projects"
    } else if library.loading.is_some() && library.layout.location(dir).is_some_and(baseline::is_single_file) {
        " --installed"
    } else {
        ""
    }
}

pub fn quarantine_command(library: &Library, dir: &str) -> String {
    format!("skilltriage quarantine {}", typed(library, dir))
}

/// How to be rid of the harm in one unit.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum WayOut {
    /// One command a line.
    Run(String),
    /// Settings and instructions hold much else, so only the user can take the harm out of those.
    ByHand { file: String, command_to_see: String },
    /// The user may not change the file.
    ByAdministrator { file: String, command_to_see: String },
}

impl WayOut {
    pub fn removal(&self, finding: Id) -> Removal {
        let how = match self {
            Self::Run(commands) => commands.clone(),
            Self::ByHand { file, .. } => format!("Take it out of {file} yourself."),
            Self::ByAdministrator { file, .. } => format!("Have an administrator take it out of {file}."),
        };
        Removal { finding, how }
    }
}

/// For each unit in which harm is confirmed, the first such finding and the way to be rid of it.
pub fn ways_out(outcome: &Outcome, units: &[AuditedSkill], library: &Library, plugins: &[Plugin]) -> Vec<(Id, WayOut)> {
    let harms: Vec<&Finding> = outcome.findings.iter().filter(|finding| is_malware(finding)).collect();
    let (mut rollbacks, mut others) = (Vec::new(), Vec::new());
    for finding in &harms {
        let Some(owner) = &finding.skill else { continue };
        let own = harms.iter().copied().filter(|harm| harm.skill == finding.skill);
        let audited = units.iter().find(|unit| unit.path == owner.dir && baseline::is_single_file(&unit.location));
        if let Some(unit) = audited.filter(|unit| is_cured_by_rollback(unit, own.clone())) {
            // The settings may have honest changes too, so harm that is only in their scripts leaves them alone.
            let is_script = |path: &String| unit.drift.as_ref().is_some_and(|drift| drift.scripts.contains(path));
            let is_in_scripts = own.clone().all(|harm| is_script(&harm.place.path));
            let path = if is_in_scripts { &finding.place.path } else { &owner.dir };
            let command = rollback_command(&typed(library, path), library.is_listed_project());
            rollbacks.push((finding.id, WayOut::Run(command)));
        } else {
            others.push((finding.id, way_out(finding, &owner.dir, library, plugins)));
        }
    }
    // Settings that go back later would switch on again a plugin that was just switched off.
    let mut seen = BTreeSet::new();
    rollbacks.into_iter().chain(others).filter(|(_, way)| seen.insert(way.clone())).collect()
}

/// Whether all of the unit's `harms` came after the baseline, which still has what was there before.
fn is_cured_by_rollback<'a>(unit: &AuditedSkill, mut harms: impl Iterator<Item = &'a Finding>) -> bool {
    unit.drift.as_ref().is_some_and(|drift| drift.can_roll_back && harms.all(|harm| drift.brings(harm)))
}

fn way_out(finding: &Finding, dir: &str, library: &Library, plugins: &[Plugin]) -> WayOut {
    let is_skill = library.layout.skill(dir).is_some();
    let can_move = |dir: &str| library.layout.location(dir).is_some_and(|unit| quarantine::can_hold(library, unit));
    let file = typed(library, &finding.place.path);
    let command_to_see = format!("skilltriage check {}{}", typed(library, dir), scope_of(library, dir));
    if custody::needs_administrator(library, dir) {
        return WayOut::ByAdministrator { file, command_to_see };
    }
    WayOut::Run(match plugin_of(plugins, dir) {
        Some(plugin) if plugin.is_on && is_skill => {
            format!("{}\n{}", quarantine_command(library, dir), visible(&plugin.switch_off))
        }
        Some(plugin) if plugin.is_on => visible(&plugin.switch_off),
        Some(plugin) if !is_skill && can_move(&plugin.path) => quarantine_command(library, &plugin.path),
        _ if is_skill => quarantine_command(library, dir),
        _ if can_move(dir) => quarantine_command(library, dir) + scope_of(library, dir),
        _ => return WayOut::ByHand { file, command_to_see },
    })
}
