//! Applies decisions and `[[ignore]]` to findings, and notices those that no longer do anything.

use std::collections::BTreeSet;

use super::Outcome;
use crate::finding::{Finding, Id, JUDGE, State};
use crate::judge;
use crate::policy::{Decision, Decisions, Policy};
use crate::rules::health::{skill_idle, url_dead, variable_unset};
use crate::rules::house::version_not_raised;
use crate::rules::security::{capability_gain, drift, upstream_unsafe};
use crate::text::{join_and, visible};

/// The decision in force on a finding.
pub fn decision_on<'a>(finding: &Finding, decisions: &'a Decisions) -> Option<&'a Decision> {
    ids(finding, decisions).into_iter().find_map(|id| decisions.in_force(&id))
}

/// A finding's id, those that earlier releases gave it, and those it would have if another of its places came first.
fn ids(finding: &Finding, decisions: &Decisions) -> Vec<String> {
    let mut keys = vec![finding.cause.key().into_owned()];
    if decisions.accepted().any(|decision| decision.rule.is_empty() || decision.rule == finding.rule) {
        keys.extend(super::released::keys(finding));
    }
    let elsewhere = finding.repeats.iter().filter(|place| place.path != finding.place.path);
    let places = std::iter::once(&finding.place).chain(elsewhere);
    let others = places.flat_map(|place| keys.iter().map(|key| finding.id_at(place, key)));
    let mut ids: Vec<String> = std::iter::once(finding.id).chain(others).map(|id| id.to_string()).collect();
    ids.extend(super::released::shared_id(finding).map(|id| id.to_string()));
    // A plugin's hooks, and any agent file that a skill led to, were once audited as a part of that skill.
    if finding.is_in_agent_file {
        let same_place = decisions.accepted().filter(|it| it.rule == finding.rule && it.path == finding.place.path);
        let former = same_place.flat_map(|it| keys.iter().map(|key| Id::of([finding.rule, &it.skill, &it.path, key])));
        ids.extend(former.map(|id| id.to_string()));
    }
    ids
}

/// Not every run looks for the others, so an exception for one is not stale for matching nothing.
fn is_always_sought(rule: &str) -> bool {
    let of_the_machine = [&drift::RULE, &skill_idle::RULE, &variable_unset::RULE, &upstream_unsafe::RULE];
    !of_the_machine.iter().any(|known| known.id == rule)
        && ![url_dead::RULE.id, version_not_raised::RULE.id, JUDGE].contains(&rule)
}

/// `is_whole` says that every skill was audited, so that a decision which matches nothing is stale.
pub fn apply(outcome: &mut Outcome, Policy { config, decisions }: &Policy, is_whole: bool) {
    for ignore in &config.ignore {
        let mut is_used = false;
        for finding in outcome.findings.iter_mut().filter(|finding| ignore.covers(finding)) {
            finding.accepted = Some(visible(&ignore.reason));
            is_used |= finding.state != State::Fixed;
        }
        if !is_used && is_whole && is_always_sought(&ignore.rule) && ignore.rule != capability_gain::RULE.id {
            let (rule, paths) = (&ignore.rule, join_and(ignore.paths.written.iter().map(|path| format!("`{path}`"))));
            let unless = if judge::can_report(rule) { ", unless a run with the judge needs it" } else { "" };
            let notice = format!("The `[[ignore]]` for `{rule}` at {paths} matches nothing; remove it{unless}.");
            outcome.notices.push(visible(&notice));
        }
    }
    if decisions.accepted().next().is_none() {
        return;
    }
    let mut matched = BTreeSet::new();
    for finding in &mut outcome.findings {
        if let Some(decision) = decision_on(finding, decisions) {
            finding.accepted = Some(visible(&decision.reason));
        }
        if finding.state != State::Fixed {
            matched.extend(ids(finding, decisions));
        }
    }
    for decision in decisions.accepted() {
        let was_audited = is_always_sought(&decision.rule)
            && (is_whole || outcome.skills.iter().any(|skill| skill.name == decision.skill));
        let is_explained = outcome.notices.iter().any(|notice| notice.contains(&decision.id[..12]));
        let what = match decision.expires {
            Some(day) if decision.is_expired() && matched.contains(&decision.id) => {
                format!("expired on {day}, so its finding counts again")
            }
            _ if was_audited && !is_explained && !matched.contains(&decision.id) => {
                format!("matches nothing; revoke it with `skilltriage decisions --revoke {}`", &decision.id[..12])
            }
            _ => continue,
        };
        outcome.notices.push(visible(&format!("The decision {} {what}.", decision.label())));
    }
}
