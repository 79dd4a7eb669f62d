//! The report of `status`: what is new since the baseline, what is broken, what it costs, and what to run next.

mod rollbacks;
mod steps;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::json::{self, JsonFinding};
use super::layout::{BOLD, DIM};
use super::{changed, headline, layout, quoted, quoted_path, summary, terminal};
use crate::audit::{Item, Outcome};
use crate::finding::{Category, Finding, Tier};
use crate::limits;
use crate::machine::plugins::Plugin;
use crate::machine::runtime::UNUSED;
use crate::machine::usage::{DAYS, Use};
use crate::machine::{AuditedSkill, Entry, Inventory};
use crate::rules::health::{program_missing, variable_unset};
use crate::rules::security::drift;
use crate::text::{clip, count, join_and, paths, thousands, visible};

/// The scope as the user typed it, to follow another command.
pub struct Typed {
    pub whole: String,
    /// Without the names and paths.
    pub flags: String,
    /// Whether `--all-projects` would read more.
    pub has_other_projects: bool,
}

const INDENT: &str = "          ";

pub fn text(inventory: &Inventory, scope: &Typed) -> String {
    let outcome = &inventory.outcome;
    let is_of_security = |found: &Finding| found.category == Category::Security;
    let mut out = terminal::verdict_line(outcome) + &terminal::harms(outcome);
    out += &section("Since the baseline", &news(inventory));
    out += &section("Security", &entries(&open(outcome, |it| is_of_security(it) && !is_drift(it)), None));
    let broken = entries(&open(outcome, |found| !is_of_security(found)), None) + &needs(inventory);
    out += &section("Broken", if broken.is_empty() { "  Nothing.\n" } else { &broken });
    out += &section("Cost", &cost(inventory));
    out += &summary::not_read(outcome).map(|line| format!("\n{}", layout::paragraph(&line, ""))).unwrap_or_default();
    out += &layout::notes(&outcome.notices);
    out += &steps::of(inventory, scope).section("Next");
    if out.lines().count() > limits::SCREEN_LINES {
        out += &format!("\n{}", terminal::verdict_line(outcome));
    }
    out
}

fn section(title: &str, lines: &str) -> String {
    if lines.is_empty() { String::new() } else { format!("\n{BOLD}{title}{BOLD:#}\n{lines}") }
}

fn is_drift(finding: &Finding) -> bool {
    finding.rule == drift::RULE.id
}

/// The items that the verdict counts, of those that are `wanted`.
fn open(outcome: &Outcome, wanted: impl Fn(&Finding) -> bool) -> Vec<Item<'_>> {
    outcome.items(|found| found.needs_attention() && wanted(found))
}

/// Every MUST, and as many SHOULDs as there is room for. With `changes`, each has what changed in its unit.
fn entries(items: &[Item<'_>], changes: Option<&Outcome>) -> String {
    let musts = items.iter().filter(|item| item.finding.tier == Tier::Must).count();
    let (shown, rest) = items.split_at(items.len().min(limits::STATUS_ENTRIES.max(musts)));
    let mut out = String::new();
    for Item { finding, copies } in shown {
        out += &layout::labelled(&format!("  {:8}", finding.tier.label()), &shortened(&headline(finding)));
        let unit = finding.skill.as_ref().zip(changes);
        let mut lines = unit.map(|(unit, outcome)| changed::lines_at(outcome, &unit.dir)).unwrap_or_default();
        if lines.len() > limits::STATUS_DETAILS {
            let more = lines.drain(limits::STATUS_DETAILS - 1..).count();
            lines.push(format!("and {}", count(more, "more change")));
        }
        out += &changed::listed(&Vec::from_iter(lines.iter().map(|line| shortened(line))), INDENT);
        let (own, others): (Vec<&Finding>, _) = copies.iter().partition(|copy| copy.skill == finding.skill);
        let also = if own.is_empty() { String::new() } else { format!(" and {}", count(own.len(), "other place")) };
        let place = format!("{DIM}{}{also} · {}{DIM:#}", finding.place.label(), finding.id.short());
        out += &(layout::paragraph(&place, INDENT) + &same_in(&others));
    }
    if !rest.is_empty() {
        out += &format!("  and {}\n", count(rest.len(), "more SHOULD item"));
    }
    out
}

/// The other units that an item is in. They go by their paths, since copies have one name.
fn same_in(others: &[&Finding]) -> String {
    let unit_of = |found: &&Finding| quoted_path(found.skill.as_ref().map_or(&found.place.path, |unit| &unit.dir));
    let units: BTreeSet<String> = others.iter().map(unit_of).collect();
    if units.is_empty() {
        String::new()
    } else {
        layout::paragraph(&format!("The same in {}", join_and(units)), INDENT)
    }
}

/// Cuts each quoted command or sentence to what one line holds. `check` and `updates` have it whole.
fn shortened(text: &str) -> String {
    let room = layout::width().saturating_sub(INDENT.len() + "- `…`,".chars().count());
    let cut =
        |(index, part): (usize, &str)| clip(part, if index % 2 == 1 && part.contains(' ') { room } else { usize::MAX });
    text.split('`').enumerate().map(cut).collect::<Vec<_>>().join("`")
}

fn news(inventory: &Inventory) -> String {
    let outcome = &inventory.outcome;
    let Some(overview) = outcome.overview.as_ref().filter(|overview| overview.drifted.is_some()) else {
        return layout::paragraph("There is no baseline yet, so nothing is known to be new.", "  ");
    };
    let mut out = entries(&open(outcome, is_drift), Some(outcome)) + &daily_notes(inventory);
    if !inventory.gone().is_empty() {
        out += &layout::labelled("  Gone: ", &visible(&join_and(inventory.gone())));
    }
    if out.is_empty() {
        out += if overview.drifted == Some(0) { "  Nothing has changed.\n" } else { "  Each change is accepted.\n" };
    }
    out + &summary::no_baseline(outcome).map(|line| layout::paragraph(&line, "  ")).unwrap_or_default()
}

/// Each new name stands once, with the first note that has it.
fn daily_notes(inventory: &Inventory) -> String {
    let (mut out, mut seen) = (String::new(), BTreeSet::new());
    for note in &inventory.notes {
        let names = join_and(note.names.iter().filter(|name| seen.insert(*name)).map(|name| quoted(name)));
        if !names.is_empty() {
            let line = format!("The daily note {} is the first to name {names}.", quoted_path(&note.path));
            out += &layout::paragraph(&line, "  ");
        }
    }
    out
}

/// The skills that may miss a variable or a program, and that are not known to be unused.
fn in_need<'a>(inventory: &'a Inventory, rule: &str) -> Vec<&'a Finding> {
    let is_unused = |dir: &str| inventory.entries.get(dir).is_some_and(|entry| entry.usage == Use::Unused);
    let own = inventory.warnings.iter().filter(|found| found.counts() && found.rule == rule);
    own.filter(|found| found.skill.as_ref().is_some_and(|skill| !is_unused(&skill.dir))).collect()
}

fn needs(inventory: &Inventory) -> String {
    let mut out = String::new();
    for (rule, title, mark) in
        [(program_missing::RULE.id, "Not installed", ""), (variable_unset::RULE.id, "Not set", "$")]
    {
        let mut users: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
        for finding in in_need(inventory, rule) {
            let skills = users.entry(finding.place.shown(&finding.cause.key())).or_default();
            skills.extend(finding.skill.as_ref().map(|skill| skill.name.as_str()));
        }
        let each = users.iter().map(|(name, skills)| match skills.first().filter(|_| skills.len() == 1) {
            Some(skill) => format!("`{mark}{name}` for {}", visible(skill)),
            None => format!("`{mark}{name}` for {}", count(skills.len(), "skill")),
        });
        if !users.is_empty() {
            out += &layout::paragraph(&format!("{title}: {}.", join_and(each)), "  ");
        }
    }
    out
}

/// The skills that nobody uses, that are no plugin's, and that the user has not chosen to keep.
fn unused_skills(inventory: &Inventory) -> Vec<(&String, &Entry)> {
    let idle = inventory.warnings.iter().filter(|it| it.counts() && it.cause.key() == UNUSED);
    let entries = idle.filter_map(|finding| inventory.entries.get_key_value(&finding.skill.as_ref()?.dir));
    entries.filter(|(_, entry)| !entry.is_in_plugin).collect()
}

fn unused_plugins(inventory: &Inventory) -> Vec<&Plugin> {
    inventory.plugins.iter().filter(|plugin| plugin.is_on && plugin.usage == Use::Unused).collect()
}

fn cost(inventory: &Inventory) -> String {
    let outcome = &inventory.outcome;
    let mut out =
        layout::paragraph(&format!("{}. {}.", count(outcome.skill_count, "skill"), summary::budget(outcome)), "  ");
    let (skills, plugins) = (unused_skills(inventory), unused_plugins(inventory));
    let unused = [
        (skills.len(), "skill", skills.iter().map(|(_, entry)| entry.always_loaded()).sum()),
        (plugins.len(), "plugin", plugins.iter().map(|plugin| plugin.always_loaded).sum()),
    ];
    let parts = unused.into_iter().filter(|(number, ..)| *number > 0);
    let parts =
        join_and(parts.map(|(number, noun, tokens)| format!("{} ({} tokens)", count(number, noun), thousands(tokens))));
    if !parts.is_empty() {
        out += &layout::paragraph(&format!("Unused for {DAYS} days: {parts}."), "  ");
    }
    out
}

fn drift_json(unit: &AuditedSkill) -> Option<Value> {
    let drift = unit.drift.as_ref()?;
    Some(json!({
        "name": unit.name,
        "kind": unit.location.kind,
        "path": paths::shown(&unit.path),
        "is_new": drift.is_new,
        "is_gone": drift.is_gone,
        "files": Vec::from_iter(drift.files.iter().map(|file| &file.path)),
        "changes": drift.changes,
        "explanation": drift.explanation,
    }))
}

pub fn to_json(inventory: &Inventory, scope: &Typed) -> String {
    let (outcome, overview) = (&inventory.outcome, inventory.outcome.overview.clone().unwrap_or_default());
    let findings = outcome.findings.iter().filter(|found| found.needs_attention());
    let needs = [in_need(inventory, program_missing::RULE.id), in_need(inventory, variable_unset::RULE.id)].concat();
    json::to_string(&json!({
        "schema": json::SCHEMA,
        "verdict": outcome.verdict(),
        "complete": outcome.is_complete(),
        "must": outcome.count(Tier::Must),
        "should": outcome.count(Tier::Should),
        "skill_count": outcome.skill_count,
        "always_loaded": outcome.always_loaded,
        "listings": outcome.listings,
        "has_baseline": overview.drifted.is_some(),
        "drift": Vec::from_iter(inventory.units().filter_map(drift_json)),
        "removed": inventory.gone(),
        "daily_notes": inventory.notes,
        "no_baseline": overview.no_baseline,
        "findings": Vec::from_iter(findings.map(JsonFinding::from)),
        "needs": Vec::from_iter(needs.into_iter().map(JsonFinding::from)),
        "unused_skills": Vec::from_iter(unused_skills(inventory).into_iter().map(|(dir, _)| dir)),
        "unused_plugins": Vec::from_iter(unused_plugins(inventory).into_iter().map(|plugin| &plugin.id)),
        "not_read": overview.not_read,
        "notices": outcome.notices,
        "next": steps::of(inventory, scope),
    }))
}
