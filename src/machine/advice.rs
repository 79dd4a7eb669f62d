//! Advice for whoever installed a skill, who is seldom its author.

use std::collections::BTreeSet;

use super::plugins::Plugin;
use super::{Library, Paths, baseline, custody};
use crate::audit::{Outcome, Removal};
use crate::finding::{Finding, Tier};
use crate::rules::health::{program_missing, variable_unset};
use crate::rules::security::{drift, unread_file};
use crate::text::{paths, shell_word, visible};
use crate::unit::Location;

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
        let dir = finding.skill.as_ref().map(|unit| library.shown(Paths::ForPeople)(&unit.dir)).unwrap_or_default();
        let unit = finding.skill.as_ref().and_then(|unit| library.layout.location(&unit.dir));
        let flags = match unit {
            _ if library.is_listed_project() => " --all-projects",
            Some(unit) if baseline::is_single_file(unit) && library.loading.is_some() => " --installed",
            _ => "",
        };
        let path = shell_word(paths::shown(&dir)) + flags;
        let advice =
            format!("Review it with `skilltriage updates {path}`. If it is meant: `skilltriage baseline {path}`");
        finding.advice = visible(&advice);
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

pub fn quarantine_command(library: &Library, dir: &str) -> String {
    visible(&format!("skilltriage quarantine {}", shell_word(paths::shown(&library.shown(Paths::ForPeople)(dir)))))
}

pub fn removals(outcome: &Outcome, library: &Library, plugins: &[Plugin]) -> Vec<Removal> {
    let removal = |finding: &Finding| {
        let unit = finding.skill.as_ref()?;
        let is_skill = library.layout.location(&unit.dir).is_some_and(Location::is_skill);
        let how = match plugin_of(plugins, &unit.dir) {
            Some(plugin) if is_skill => {
                format!("{}\n{}", quarantine_command(library, &unit.dir), visible(&plugin.switch_off))
            }
            Some(plugin) => visible(&plugin.switch_off),
            None if is_skill => quarantine_command(library, &unit.dir),
            None => visible(&format!("edit {}", library.shown(Paths::ForPeople)(&finding.place.path))),
        };
        Some(Removal { finding: finding.id, how })
    };
    let mut seen = BTreeSet::new();
    let all = outcome.findings.iter().filter(|finding| is_malware(finding)).filter_map(removal);
    all.filter(|removal| seen.insert(removal.how.clone())).collect()
}
