//! Applies decisions and `[[ignore]]` to findings, and notices those that no longer do anything.

use std::collections::{BTreeMap, BTreeSet};

use super::Outcome;
use super::matching::Matcher;
use crate::finding::{Category, Finding, JUDGE, State};
use crate::judge;
use crate::policy::allow::List;
use crate::policy::{Config, Decision, Decisions, Ignore, Policy};
use crate::rules::health::{program_missing, skill_idle, url_dead, variable_unset};
use crate::rules::house::version_not_raised;
use crate::rules::security::{capability_gain, drift, new_party, package_malicious, upstream_unsafe};
use crate::text::{join_and, visible};
use crate::unit::UnitKind;

/// Not every run looks for these, so an exception for one is not stale for matching nothing.
const NOT_ALWAYS_SOUGHT: &[&str] = &[
    drift::RULE.id,
    program_missing::RULE.id,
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
    (outcome.org, outcome.terms) = (config.org().cloned(), config.decisions);
    apply_ignores(outcome, &config.ignore, is_whole);
    if let Some(org) = config.org() {
        // The org's are for all of its repositories, and need not match in each.
        apply_ignores(outcome, &org.config.ignore, false);
        let notices = overruled_scope(outcome, config.own());
        outcome.notices.extend(notices);
    }
    if decisions.accepted().next().is_some() {
        let matched = apply_decisions(outcome, decisions, config);
        let notices = idle_decisions(outcome, decisions, &matched, is_whole);
        outcome.notices.extend(notices);
    }
}

/// A notice for each setting of the repository's `own` config that would have left out an open finding.
fn overruled_scope(outcome: &Outcome, own: &Config) -> Vec<String> {
    let kinds: BTreeMap<&str, UnitKind> = outcome.skills.iter().map(|unit| (unit.path.as_str(), unit.kind)).collect();
    let mut rules: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for finding in outcome.findings.iter().filter(|found| found.counts() && found.members.is_empty()) {
        let path = finding.skill.as_ref().map_or(&finding.place.path, |owner| &owner.dir);
        let setting = match kinds.get(path.as_str()) {
            _ if own.excludes(path) => "exclude",
            Some(kind) if !own.audits(*kind) => "[units]",
            Some(UnitKind::Skill) if !own.includes(path) => "roots",
            _ => continue,
        };
        rules.entry(setting).or_default().insert(format!("`{}`", finding.rule));
    }
    let notice = |(setting, rules): (&str, BTreeSet<String>)| {
        visible(&format!("The org config overrules `{setting}` for {}.", join_and(rules)))
    };
    rules.into_iter().map(notice).collect()
}

fn apply_ignores(outcome: &mut Outcome, ignores: &[Ignore], is_whole: bool) {
    for ignore in ignores {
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
fn apply_decisions(outcome: &mut Outcome, decisions: &Decisions, config: &Config) -> BTreeSet<String> {
    let matcher = Matcher::new(decisions, &outcome.findings);
    let (mut matched, mut notices) = (BTreeSet::new(), BTreeSet::new());
    for finding in &mut outcome.findings {
        let ids = matcher.ids(finding);
        for decision in ids.iter().filter_map(|id| decisions.in_force(id)) {
            let Some(why) = objection(decision, finding, config) else {
                finding.accepted = Some(visible(&decision.reason));
                break;
            };
            if finding.state != State::Fixed {
                notices.insert(visible(&format!("The decision {} does not count, since {why}.", decision.label())));
            }
        }
        if finding.state != State::Fixed {
            matched.extend(ids);
        }
    }
    outcome.notices.extend(notices);
    matched
}

/// Why a decision that is in force does not accept `finding`.
fn objection(decision: &Decision, finding: &Finding, config: &Config) -> Option<String> {
    let is_of_security = finding.category == Category::Security || List::is_rule(finding.rule);
    if config.org().is_some_and(|org| org.requires(finding.rule)) {
        Some("the org config requires that rule".to_owned())
    } else if let Some(days) = config.decisions.max_days.filter(|_| config.decisions.outlasted_by(decision)) {
        Some(format!("it does not expire within {days} days of its date"))
    } else {
        (decision.is_unapproved && is_of_security)
            .then(|| "it needs the approval of another person with write access".to_owned())
    }
}

/// A notice for each decision that has expired, or that matches nothing.
fn idle_decisions(outcome: &Outcome, decisions: &Decisions, matched: &BTreeSet<String>, is_whole: bool) -> Vec<String> {
    let audited: BTreeSet<&str> = outcome.skills.iter().map(|skill| skill.name.as_str()).collect();
    let is_stale = |decision: &Decision| {
        !NOT_ALWAYS_SOUGHT.contains(&decision.rule.as_str())
            && !decision.in_project
            && (is_whole || audited.contains(decision.skill.as_str()))
            && !outcome.carried.contains(&decision.id)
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
