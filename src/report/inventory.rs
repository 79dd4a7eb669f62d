//! The report of `list`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::json;

use super::{json, layout, plugins, summary};
use crate::audit::Outcome;
use crate::limits;
use crate::machine::usage::{DAYS, Use};
use crate::machine::{AuditedSkill, Entry, Inventory};
use crate::text::{clip, count, paths, thousands, visible};
use crate::unit::listing::Measure;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Order {
    #[default]
    Path,
    Name,
    /// The most tokens that are always loaded first
    #[value(alias = "cost")]
    Tokens,
    /// The last used first
    #[value(alias = "use", alias = "last-used")]
    Used,
}

/// Which skills `list` shows, and how.
#[derive(Clone, Copy)]
pub struct View {
    pub order: Order,
    pub only_unused: bool,
    pub with_quality: bool,
}

/// The tightest budget in tokens. Where no client has one, the library's own total.
fn budget(outcome: &Outcome) -> usize {
    let limits = outcome.listings.iter().filter(|usage| usage.unit == Measure::Tokens).map(|usage| usage.limit);
    limits.min().unwrap_or(outcome.always_loaded).max(1)
}

fn rows(inventory: &Inventory, view: View) -> Vec<(&AuditedSkill, &Entry)> {
    let all = inventory.skills.iter().filter_map(|skill| Some((skill, inventory.entries.get(&skill.path)?)));
    let mut rows: Vec<_> = all.filter(|(_, entry)| !view.only_unused || entry.usage == Use::Unused).collect();
    match view.order {
        Order::Path => {}
        Order::Name => rows.sort_by_key(|(_, entry)| entry.handle.to_lowercase()),
        Order::Tokens => rows.sort_by_key(|(_, entry)| Reverse(entry.always_loaded())),
        Order::Used => rows.sort_by_key(|(_, entry)| Reverse(entry.usage.last())),
    }
    rows
}

fn name(entry: &Entry) -> String {
    clip(&visible(&entry.handle), limits::TABLE_NAME_CHARS)
}

/// Whose library each skill is in, shortly, as `~/.claude`. Where that does not tell two rows apart, its folder.
fn places(inventory: &Inventory) -> BTreeMap<&str, String> {
    let mut copies: BTreeMap<(String, &str), Vec<&str>> = BTreeMap::new();
    for (dir, entry) in &inventory.entries {
        let folder = paths::parent(dir);
        let library = paths::shown(folder.strip_suffix("/skills").unwrap_or(folder));
        let place = if inventory.plugin_of(dir).is_some() { "plugin" } else { library };
        copies.entry((name(entry), place)).or_default().push(dir);
    }
    let mut places = BTreeMap::new();
    for ((_, place), dirs) in copies {
        places.extend(dirs.iter().map(|&dir| (dir, visible(if dirs.len() > 1 { dir } else { place }))));
    }
    places
}

/// What to call each skill in a table that has no column for its place, by its folder.
pub(super) fn titles(inventory: &Inventory) -> BTreeMap<&str, String> {
    let places = places(inventory);
    let named = Vec::from_iter(inventory.entries.iter().map(|(dir, entry)| (name(entry), places[&**dir].as_str())));
    inventory.entries.keys().map(String::as_str).zip(layout::told_apart(&named)).collect()
}

/// A cell of the column "Last used".
pub(super) fn last_use(usage: Use) -> String {
    match usage {
        Use::Used(last) => last.strftime("%Y-%m-%d").to_string(),
        Use::Unused => "unused".to_owned(),
        Use::New => "new".to_owned(),
        Use::Unknown => "unknown".to_owned(),
    }
}

fn cost_table(rows: &[(&AuditedSkill, &Entry)], inventory: &Inventory) -> String {
    let places = places(inventory);
    let row = |&(skill, entry): &(&AuditedSkill, &Entry)| {
        let is_unloaded = !entry.load_states.is_empty() && entry.loaders().is_empty();
        let used = if is_unloaded { "not loaded".to_owned() } else { last_use(entry.usage) };
        let [always, on_use] = [entry.always_loaded(), skill.cost.total()].map(thousands);
        [name(entry), always, on_use, used, places[&*skill.path].clone()]
    };
    layout::table(["Skill", "Always", "On use", "Last used", "In"], &Vec::from_iter(rows.iter().map(row))) + "\n"
}

fn quality_table(rows: &[(&AuditedSkill, &Entry)], inventory: &Inventory) -> String {
    let titles = titles(inventory);
    let row = |(AuditedSkill { path, quality, .. }, _): &(&AuditedSkill, &Entry)| {
        [titles[&**path].clone(), format!("{}/{}", quality.score, quality.out_of), quality.lacks.join(", ")]
    };
    layout::table(["Skill", "Quality", "Lacks"], &Vec::from_iter(rows.iter().map(row))) + "\n"
}

pub fn list(inventory: &Inventory, view: View) -> String {
    let rows = rows(inventory, view);
    let mut out = cost_table(&rows, inventory);
    if view.with_quality {
        out += &quality_table(&rows, inventory);
    }
    let shown = inventory.plugins.iter().filter(|plugin| !view.only_unused || plugin.usage == Use::Unused);
    out += &plugins::section(&Vec::from_iter(shown.cloned()));
    let totals = if view.only_unused {
        let tokens = thousands(rows.iter().map(|(_, entry)| entry.always_loaded()).sum());
        let unknown =
            inventory.entries.values().filter(|entry| entry.usage == Use::Unknown && !entry.loaders().is_empty());
        let (unused, unknown) = (count(rows.len(), "skill"), unknown.count());
        let cost = format!("{unused} unused for {DAYS} days, with {tokens} tokens always loaded.");
        format!("{cost} The logs cannot tell for {}.", count(unknown, "more skill"))
    } else {
        format!("{}. {}", count(rows.len(), "skill"), summary::budget(&inventory.outcome))
    };
    out + &layout::notes(&inventory.outcome.notices) + &layout::paragraph(&totals, "")
}

pub fn list_json(inventory: &Inventory, view: View) -> String {
    let limit = budget(&inventory.outcome);
    let row = |(skill, entry): (&AuditedSkill, &Entry)| {
        let mut row = json!({
            "name": skill.name,
            "handle": entry.handle,
            "path": paths::shown(&skill.path),
            "description": visible(&entry.metadata.description),
            "version": skill.version,
            "origin": skill.provenance,
            "standings": entry.load_states,
            "use": entry.usage,
            "always_loaded": entry.always_loaded(),
            "share": entry.always_loaded() as f64 / limit as f64,
            "tokens": skill.tokens,
            "cost": skill.cost,
        });
        if view.with_quality {
            row["quality"] = json!(skill.quality);
        }
        row
    };
    json::to_string(&json!({
        "schema": json::SCHEMA,
        "complete": inventory.outcome.is_complete(),
        "skills": rows(inventory, view).into_iter().map(row).collect::<Vec<_>>(),
        "always_loaded": inventory.outcome.always_loaded,
        "listings": inventory.outcome.listings,
        "budgets": inventory.outcome.overview.as_ref().map(|overview| &overview.budgets),
        "plugins": inventory.plugins,
    }))
}
