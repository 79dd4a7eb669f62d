//! The counts and figures that the terminal report and the comment both give.

use std::collections::BTreeSet;

use super::Triaged;
use crate::audit::{Change, Comparison, Item, Outcome, SkillSummary};
use crate::catalog::clients::Client;
use crate::finding::{Category, Tier};
use crate::rules::security::drift;
use crate::text::{count, join_and, thousands, visible};
use crate::unit::UnitKind;
use crate::unit::instructions::Preamble;
use crate::unit::listing::Usage;

const SKILLS_TAKE: &str = ". Skills take ";
const INSTRUCTIONS_TAKE: &str = ". Instruction files take ";

fn counted(findings: &[Item<'_>], what: &str) -> Option<String> {
    (!findings.is_empty()).then(|| count(findings.len(), &format!("{what} item")))
}

/// `1 fixed item`, `3 existing items`.
pub fn history(triaged: &Triaged<'_>) -> Vec<String> {
    counted(&triaged.fixed, "fixed").into_iter().chain(counted(&triaged.existing, "existing")).collect()
}

/// `2 accepted items`, `15 skills need nothing`.
pub fn tally(outcome: &Outcome, triaged: &Triaged<'_>) -> Vec<String> {
    let open = super::open_findings(outcome);
    let owners = open.flat_map(|found| found.skill.iter().chain(found.members.iter().map(|(member, _)| member)));
    let troubled: BTreeSet<&str> = owners.map(|skill| skill.dir.as_str()).collect();
    let audited = outcome.skills.iter().filter(|skill| skill.change != Some(Change::Removed));
    let healthy = audited.clone().filter(|skill| !troubled.contains(skill.path.as_str()));
    let mut parts = Vec::from_iter(counted(&triaged.accepted, "accepted"));
    let (healthy, audited) = (by_kind(healthy), by_kind(audited));
    parts.extend(
        units(healthy).map(|all| format!("{all} need{} nothing", if healthy.0 + healthy.1 == 1 { "s" } else { "" })),
    );
    let untouched = (outcome.skill_count.saturating_sub(audited.0), outcome.other_count.saturating_sub(audited.1));
    parts.extend(units(untouched).map(|all| format!("{all} not affected")));
    parts
}

/// How many are skills, and how many are not.
fn by_kind<'a>(all: impl Iterator<Item = &'a SkillSummary>) -> (usize, usize) {
    let (skills, others): (Vec<_>, Vec<_>) = all.partition(|unit| unit.kind == UnitKind::Skill);
    (skills.len(), others.len())
}

/// `3 skills and 2 other units`.
fn units((skills, others): (usize, usize)) -> Option<String> {
    let counts = [(skills, "skill"), (others, if skills == 0 { "unit" } else { "other unit" })];
    let parts = counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun));
    Some(join_and(parts)).filter(|text| !text.is_empty())
}

/// `2,140 (+60)`.
fn with_change(now: usize, before: Option<usize>) -> String {
    match before.filter(|&before| before != now) {
        Some(before) => {
            format!("{} ({}{})", thousands(now), if now > before { '+' } else { '-' }, thousands(now.abs_diff(before)))
        }
        None => thousands(now),
    }
}

fn percent(usage: &Usage) -> usize {
    100 * usage.used / usage.limit.max(1)
}

fn share(usage: &Usage) -> String {
    format!("{}% of {}'s budget", thousands(percent(usage)), usage.name)
}

/// `1,900 tokens in Claude Code` and `300 in Codex`, given each amount and its client.
fn tokens_in<'a>(amounts: impl Iterator<Item = (String, &'a str)>) -> Vec<String> {
    let phrase = |(index, (amount, client))| format!("{amount}{} in {client}", if index == 0 { " tokens" } else { "" });
    amounts.enumerate().map(phrase).collect()
}

/// `start` and then `list`, unless that is empty.
fn led_by(start: &str, list: &str) -> String {
    if list.is_empty() { String::new() } else { format!("{start}{list}") }
}

/// What the instruction files of the same client took at the base.
fn tokens_before(base: &Comparison, now: &Preamble) -> usize {
    base.base_instructions.iter().find(|was| was.client == now.client).map_or(0, |was| was.tokens)
}

/// What the library's listing costs in every conversation, against each client's budget.
pub fn budget(outcome: &Outcome) -> String {
    let (base, each) = (outcome.comparison.as_ref(), per_client(outcome));
    let shares: Vec<String> = outcome.listings.iter().filter(|_| outcome.skill_count > 0).map(share).collect();
    let is_only_of_skills = each.is_none() && outcome.instructions.is_empty();
    let shares = led_by(if is_only_of_skills { ": " } else { SKILLS_TAKE }, &shares.join(", "));
    let costs = outcome.instructions.iter();
    let costs = costs.map(|now| (with_change(now.tokens, base.map(|base| tokens_before(base, now))), now.name));
    let costs = led_by(INSTRUCTIONS_TAKE, &tokens_in(costs).join(", "));
    let total = with_change(outcome.always_loaded, base.map(|base| base.base_always_loaded));
    match each {
        Some(each) => format!("Always loaded: {each}{shares}{costs}"),
        None => format!("About {total} tokens are always loaded{shares}{costs}"),
    }
}

/// What a change does to the cost of every conversation, with each share of a budget that it moves.
pub fn moved_budget(outcome: &Outcome) -> Option<String> {
    let base = outcome.comparison.as_ref().filter(|base| base.base_always_loaded != outcome.always_loaded)?;
    let figures = |usage: &Usage| (usage.client, usage.unit, percent(usage));
    let has_moved =
        |now: &&Usage| percent(now) > 0 && base.base_listings.iter().all(|was| figures(was) != figures(now));
    let shares = led_by(SKILLS_TAKE, &join_and(outcome.listings.iter().filter(has_moved).map(share)));
    let costs = outcome.instructions.iter().filter(|now| tokens_before(base, now) != now.tokens);
    let costs = costs.map(|now| (with_change(now.tokens, Some(tokens_before(base, now))), now.name));
    let costs = led_by(INSTRUCTIONS_TAKE, &join_and(tokens_in(costs)));
    let total = with_change(outcome.always_loaded, Some(base.base_always_loaded));
    Some(format!("About {total} tokens are always loaded{shares}{costs}"))
}

/// `about 1,900 tokens in Claude Code, 300 in Codex`, if there are several clients.
fn per_client(outcome: &Outcome) -> Option<String> {
    let budgets = outcome.overview.iter().flat_map(|overview| &overview.budgets).filter(|budget| budget.tokens > 0);
    let each = tokens_in(budgets.map(|budget| (thousands(budget.tokens), Client::of(budget.client).name)));
    (each.len() > 1).then(|| format!("about {}", each.join(", ")))
}

/// What an audit of the installed skills covered and weighed.
pub fn overview(outcome: &Outcome) -> Vec<(&'static str, String)> {
    let Some(overview) = &outcome.overview else { return Vec::new() };
    let candidates =
        outcome.findings.iter().filter(|found| found.category == Category::Security && found.rule != drift::RULE.id);
    let confirmed = candidates.clone().filter(|found| found.tier == Tier::Must).count();
    let drift = match overview.drifted {
        None => "unknown, since there is no baseline".to_owned(),
        Some(0) if !overview.gone.is_empty() => "none in what is still there".to_owned(),
        Some(0) if overview.no_baseline.is_empty() => "none".to_owned(),
        Some(0) => "none in what the baseline has".to_owned(),
        Some(units) => count(units, "unit"),
    };
    let mut rows = vec![
        ("Skills", thousands(outcome.skill_count)),
        ("Roots", if overview.roots.is_empty() { "none".to_owned() } else { visible(&join_and(&overview.roots)) }),
        (
            "Always loaded",
            per_client(outcome).unwrap_or_else(|| format!("about {} tokens", thousands(outcome.always_loaded))),
        ),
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
    ];
    let gaps = [
        ("Gone", visible(&join_and(&overview.gone))),
        ("No baseline", visible(&join_and(&overview.no_baseline))),
        ("Not read", visible(&overview.not_read.join("; "))),
    ];
    rows.extend(gaps.into_iter().filter(|(_, places)| !places.is_empty()));
    rows
}

/// The units that are neither new nor reviewed, if there are any.
pub fn no_baseline(outcome: &Outcome) -> Option<String> {
    let units = &outcome.overview.as_ref().filter(|overview| !overview.no_baseline.is_empty())?.no_baseline;
    let verb = if units.len() == 1 { "has" } else { "have" };
    Some(visible(&format!("{} {verb} no baseline yet: {}.", count(units.len(), "unit"), join_and(units))))
}

/// The places on this machine that were not read.
pub fn not_read(outcome: &Outcome) -> Option<String> {
    let places = &outcome.overview.as_ref().filter(|overview| !overview.not_read.is_empty())?.not_read;
    Some(visible(&format!("Not read: {}.", places.join("; "))))
}
