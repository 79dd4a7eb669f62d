//! The counts and figures that the terminal report and the comment both give.

use std::collections::BTreeSet;

use super::{Triaged, quoted};
use crate::audit::{Change, Item, Outcome, SkillSummary};
use crate::finding::{Category, Tier};
use crate::rules::security::drift;
use crate::text::{count, join_and, thousands, visible};

fn counted(findings: &[Item<'_>], what: &str) -> Option<String> {
    (!findings.is_empty()).then(|| format!("{} {what}", thousands(findings.len())))
}

/// `1 fixed`, `3 existing`.
pub fn history(triaged: &Triaged<'_>) -> Vec<String> {
    counted(&triaged.fixed, "fixed").into_iter().chain(counted(&triaged.existing, "existing")).collect()
}

/// `2 accepted`, `15 skills need nothing`.
pub fn tally(outcome: &Outcome, triaged: &Triaged<'_>) -> Vec<String> {
    let open = outcome.findings.iter().filter(|found| {
        found.tier > Tier::Could && found.accepted.is_none() && found.state != crate::finding::State::Fixed
    });
    let owners = open.flat_map(|found| found.skill.iter().chain(found.members.iter().map(|(member, _)| member)));
    let troubled: BTreeSet<&str> = owners.map(|skill| skill.dir.as_str()).collect();
    let audited = outcome.skills.iter().filter(|skill| skill.change != Some(Change::Removed));
    let healthy = audited.clone().filter(|skill| !troubled.contains(skill.path.as_str())).count();
    let mut parts = Vec::from_iter(counted(&triaged.accepted, "accepted"));
    if healthy > 0 {
        parts.push(format!("{} need{} nothing", count(healthy, "skill"), if healthy == 1 { "s" } else { "" }));
    }
    let untouched = outcome.skill_count.saturating_sub(audited.count());
    parts.extend((untouched > 0).then(|| format!("{} not affected", count(untouched, "skill"))));
    parts
}

/// `2,140 (+60)`.
pub fn with_change(now: usize, before: Option<usize>) -> String {
    match before.filter(|&before| before != now) {
        Some(before) => {
            format!("{} ({}{})", thousands(now), if now > before { '+' } else { '-' }, thousands(now.abs_diff(before)))
        }
        None => thousands(now),
    }
}

/// What the library's listing costs in every conversation, against each client's budget.
pub fn budget(outcome: &Outcome) -> String {
    let before = outcome.comparison.as_ref().map(|comparison| comparison.base_always_loaded);
    let shares: Vec<String> = outcome
        .listings
        .iter()
        .map(|usage| format!("{}% of {}'s budget", thousands(100 * usage.used / usage.limit.max(1)), usage.name))
        .collect();
    let shares = if shares.is_empty() { String::new() } else { format!(": {}", shares.join(", ")) };
    format!("About {} tokens are always loaded{shares}", with_change(outcome.always_loaded, before))
}

/// One changed skill: its name, how it changed, and its tokens on activation and on demand.
pub fn row(skill: &SkillSummary) -> [String; 4] {
    let change = match (skill.change, &skill.base_path) {
        (Some(Change::Renamed), Some(from)) => format!("moved from {}", quoted(from)),
        (Some(Change::Added), _) => "added".to_owned(),
        (Some(Change::Removed), _) => "removed".to_owned(),
        (Some(Change::Affected), _) => "affected".to_owned(),
        _ => "modified".to_owned(),
    };
    let (now, before) = (skill.tokens, skill.base_tokens);
    [
        quoted(&skill.name),
        change,
        with_change(now.on_activation, before.map(|before| before.on_activation)),
        with_change(now.on_demand, before.map(|before| before.on_demand)),
    ]
}

/// What an audit of the installed skills covered and weighed.
pub fn overview(outcome: &Outcome) -> Vec<(&'static str, String)> {
    let Some(overview) = &outcome.overview else { return Vec::new() };
    let candidates =
        outcome.findings.iter().filter(|found| found.category == Category::Security && found.rule != drift::RULE.id);
    let confirmed = candidates.clone().filter(|found| found.tier == Tier::Must).count();
    let drift = match overview.drifted {
        None => "unknown, since there is no baseline".to_owned(),
        Some(0) => "none".to_owned(),
        Some(skills) => count(skills, "skill"),
    };
    vec![
        ("Skills", thousands(outcome.skill_count)),
        ("Roots", if overview.roots.is_empty() { "none".to_owned() } else { visible(&join_and(&overview.roots)) }),
        ("Always loaded", format!("about {} tokens", thousands(outcome.always_loaded))),
        ("Drift", drift),
        (
            "Candidates",
            format!(
                "{confirmed} confirmed, {} plausible, {} benign",
                candidates.count() - confirmed,
                thousands(outcome.benign)
            ),
        ),
        ("Accepted", count(outcome.findings.iter().filter(|found| found.accepted.is_some()).count(), "finding")),
    ]
}
