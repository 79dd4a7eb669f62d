//! Applies decisions to findings, and notices the decisions that no longer do anything.

use std::collections::BTreeSet;

use super::Outcome;
use crate::finding::{Finding, Id, JUDGE, State};
use crate::policy::{Decision, Decisions};
use crate::rules::health::url_dead;
use crate::rules::security::drift;
use crate::text::visible;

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

/// `is_whole` says that every skill was audited, so that a decision which matches nothing is stale.
pub fn apply(outcome: &mut Outcome, decisions: &Decisions, is_whole: bool) {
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
        // Not every run looks for these, so a decision on one is not stale for matching nothing.
        let is_always_sought = ![url_dead::RULE.id, drift::RULE.id, JUDGE].contains(&decision.rule.as_str());
        let was_audited =
            is_always_sought && (is_whole || outcome.skills.iter().any(|skill| skill.name == decision.skill));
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
