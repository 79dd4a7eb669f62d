//! Applies decisions and `[[ignore]]` to findings, and notices those that no longer do anything.

use std::collections::BTreeSet;

use super::Outcome;
use super::matching::Matcher;
use crate::finding::{JUDGE, State};
use crate::judge;
use crate::policy::{Config, Decision, Decisions, Policy};
use crate::rules::health::{skill_idle, url_dead, variable_unset};
use crate::rules::house::version_not_raised;
use crate::rules::security::{capability_gain, drift, new_party, package_malicious, upstream_unsafe};
use crate::text::{join_and, visible};

/// Not every run looks for these, so an exception for one is not stale for matching nothing.
const NOT_ALWAYS_SOUGHT: [&str; 8] = [
    drift::RULE.id,
    skill_idle::RULE.id,
    variable_unset::RULE.id,
    upstream_unsafe::RULE.id,
    url_dead::RULE.id,
    package_malicious::RULE.id,
    version_not_raised::RULE.id,
    JUDGE,
];

/// `is_whole` says that every skill was audited, so that a decision which matches nothing is stale.
pub fn apply(outcome: &mut Outcome, Policy { config, decisions }: &Policy, is_whole: bool) {
    apply_ignores(outcome, config, is_whole);
    if decisions.accepted().next().is_some() {
        let matched = apply_decisions(outcome, decisions);
        let notices = idle_decisions(outcome, decisions, &matched, is_whole);
        outcome.notices.extend(notices);
    }
}

fn apply_ignores(outcome: &mut Outcome, config: &Config, is_whole: bool) {
    for ignore in &config.ignore {
        let mut is_used = false;
        for finding in outcome.findings.iter_mut().filter(|finding| ignore.covers(finding)) {
            finding.accepted = Some(visible(&ignore.reason));
            is_used |= finding.state != State::Fixed;
        }
        let rule = ignore.rule.as_str();
        let is_of_comparisons = [capability_gain::RULE.id, new_party::RULE.id].contains(&rule);
        if !is_used && is_whole && !NOT_ALWAYS_SOUGHT.contains(&rule) && !is_of_comparisons {
            let paths = join_and(ignore.paths.written.iter().map(|path| format!("`{path}`")));
            let unless = if judge::can_report(rule) { ", unless a run with the judge needs it" } else { "" };
            let notice = format!("The `[[ignore]]` for `{rule}` at {paths} matches nothing; remove it{unless}.");
            outcome.notices.push(visible(&notice));
        }
    }
}

/// Gives every id by which a finding that is still there can be known.
fn apply_decisions(outcome: &mut Outcome, decisions: &Decisions) -> BTreeSet<String> {
    let matcher = Matcher::new(decisions, &outcome.findings);
    let mut matched = BTreeSet::new();
    for finding in &mut outcome.findings {
        let ids = matcher.ids(finding);
        if let Some(decision) = ids.iter().find_map(|id| decisions.in_force(id)) {
            finding.accepted = Some(visible(&decision.reason));
        }
        if finding.state != State::Fixed {
            matched.extend(ids);
        }
    }
    matched
}

/// A notice for each decision that has expired, or that matches nothing.
fn idle_decisions(outcome: &Outcome, decisions: &Decisions, matched: &BTreeSet<String>, is_whole: bool) -> Vec<String> {
    let audited: BTreeSet<&str> = outcome.skills.iter().map(|skill| skill.name.as_str()).collect();
    let quoted_in_notices: BTreeSet<&str> = outcome.notices.iter().flat_map(|notice| notice.split('`')).collect();
    let is_stale = |decision: &Decision| {
        !NOT_ALWAYS_SOUGHT.contains(&decision.rule.as_str())
            && (is_whole || audited.contains(decision.skill.as_str()))
            && !quoted_in_notices.contains(&decision.id[..12])
    };
    let mut notices = Vec::new();
    for decision in decisions.accepted() {
        let what = match (matched.contains(&decision.id), decision.expires) {
            (true, Some(day)) if decision.is_expired() => format!("expired on {day}, so its finding counts again"),
            (false, _) if is_stale(decision) => {
                format!("matches nothing; revoke it with `skilltriage decisions --revoke {}`", &decision.id[..12])
            }
            _ => continue,
        };
        notices.push(visible(&format!("The decision {} {what}.", decision.label())));
    }
    notices
}
