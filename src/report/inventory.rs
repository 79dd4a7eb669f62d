//! The reports of `status` and `list`.

use serde_json::json;

use super::terminal::{self, DIM};
use super::{json, summary};
use crate::audit::Outcome;
use crate::finding::Tier;
use crate::limits;
use crate::machine::{AuditedSkill, Entry, Inventory};
use crate::text::{clip, count, paths, thousands, visible};
use crate::unit::listing::Measure;

const BAR_CELLS: usize = 10;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Columns {
    Usual,
    WithQuality,
}

pub fn status(outcome: &Outcome) -> String {
    format!(
        "{}{}. {}\n",
        terminal::verdict_line(outcome),
        count(outcome.skill_count, "skill"),
        summary::budget(outcome)
    )
}

pub fn status_json(outcome: &Outcome) -> String {
    json::to_string(&json!({
        "schema": json::SCHEMA,
        "verdict": outcome.verdict(),
        "must": outcome.count(Tier::Must),
        "should": outcome.count(Tier::Should),
        "skill_count": outcome.skill_count,
        "always_loaded": outcome.always_loaded,
        "listings": outcome.listings,
    }))
}

fn always_loaded(entry: &Entry) -> usize {
    if entry.metadata.listed && (entry.load_states.is_empty() || !entry.loaders().is_empty()) {
        entry.metadata.tokens
    } else {
        0
    }
}

/// The tightest budget in tokens, and whose it is. Where no client has one, the library's own total.
fn budget(outcome: &Outcome) -> (usize, String) {
    let tightest =
        outcome.listings.iter().filter(|usage| usage.unit == Measure::Tokens).min_by_key(|usage| usage.limit);
    tightest.map_or((outcome.always_loaded.max(1), "all".to_owned()), |usage| {
        (usage.limit.max(1), format!("{}'s budget", usage.name))
    })
}

fn rows(inventory: &Inventory) -> impl Iterator<Item = (&AuditedSkill, &Entry)> {
    inventory.skills.iter().filter_map(|skill| Some((skill, inventory.entries.get(&skill.path)?)))
}

/// The folder that a skill is in. That of an installed plugin is too long for a table.
fn place(entry: &Entry, dir: &str) -> String {
    let plugin = dir.split_once("/plugins/cache/").and_then(|(_, rest)| rest.split('/').nth(1));
    match plugin.filter(|_| entry.is_in_plugin) {
        Some(name) => visible(&format!("plugin {name}")),
        None => visible(paths::shown(paths::parent(dir))),
    }
}

pub fn list(inventory: &Inventory, columns: Columns) -> String {
    let with_quality = columns == Columns::WithQuality;
    let (limit, whose) = budget(&inventory.outcome);
    let most = rows(inventory).map(|(_, entry)| always_loaded(entry)).max().unwrap_or(0).max(1);
    let row = |(skill, entry): (&AuditedSkill, &Entry)| {
        let tokens = always_loaded(entry);
        let eighths = (8 * BAR_CELLS * tokens).div_ceil(most);
        let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
        let quality = &skill.quality;
        let lacks =
            if quality.lacks.is_empty() { String::new() } else { format!(" lacks {}", quality.lacks.join(", ")) };
        [
            clip(&visible(&skill.name), limits::WORD_CHARS),
            thousands(tokens),
            format!("{bar:BAR_CELLS$} {:4.1}%", 100.0 * tokens as f64 / limit as f64),
            thousands(skill.cost.total()),
            thousands(skill.cost.on_demand.values().sum()),
            place(entry, &skill.path)
                + if !entry.load_states.is_empty() && entry.loaders().is_empty() { " (not loaded)" } else { "" },
            if with_quality { format!("{}/{}{lacks}", quality.score, quality.out_of) } else { String::new() },
        ]
    };
    let head = [
        "Skill",
        "Always",
        &format!("Of {whose}"),
        "When used",
        "On demand",
        "In",
        if with_quality { "Quality" } else { "" },
    ];
    let table = terminal::table(head, &rows(inventory).map(row).collect::<Vec<_>>());
    format!(
        "{table}\n{}. {DIM}{}{DIM:#}\n",
        count(inventory.skills.len(), "skill"),
        summary::budget(&inventory.outcome)
    )
}

pub fn list_json(inventory: &Inventory, columns: Columns) -> String {
    let with_quality = columns == Columns::WithQuality;
    let (limit, _) = budget(&inventory.outcome);
    let row = |(skill, entry): (&AuditedSkill, &Entry)| {
        let mut row = json!({
            "name": skill.name,
            "path": paths::shown(&skill.path),
            "description": visible(&entry.metadata.description),
            "version": skill.version,
            "origin": skill.provenance,
            "standings": entry.load_states,
            "use": entry.usage,
            "always_loaded": always_loaded(entry),
            "share": always_loaded(entry) as f64 / limit as f64,
            "tokens": skill.tokens,
            "cost": skill.cost,
        });
        if with_quality {
            row["quality"] = json!(skill.quality);
        }
        row
    };
    json::to_string(&json!({
        "schema": json::SCHEMA,
        "skills": rows(inventory).map(row).collect::<Vec<_>>(),
        "always_loaded": inventory.outcome.always_loaded,
        "listings": inventory.outcome.listings,
    }))
}
