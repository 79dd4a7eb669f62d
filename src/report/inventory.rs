//! The reports of `status` and `list`.

use serde_json::json;

use super::terminal::{self, DIM};
use super::{json, summary};
use crate::audit::Outcome;
use crate::finding::Tier;
use crate::survey::{Entry, Profile, Survey};
use crate::text::{clip, count, paths, thousands, visible};

const BAR_CELLS: usize = 10;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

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
    if entry.metadata.listed && (entry.standings.is_empty() || !entry.loaders().is_empty()) {
        entry.metadata.tokens
    } else {
        0
    }
}

/// The tightest budget in tokens, and whose it is. Where no client has one, the library's own total.
fn budget(outcome: &Outcome) -> (usize, String) {
    let tightest = outcome.listings.iter().filter(|usage| usage.unit == "tokens").min_by_key(|usage| usage.limit);
    tightest.map_or((outcome.always_loaded.max(1), "all".to_owned()), |usage| {
        (usage.limit.max(1), format!("{}'s budget", usage.name))
    })
}

fn rows(survey: &Survey) -> impl Iterator<Item = (&Profile, &Entry)> {
    survey.profiles.iter().filter_map(|profile| Some((profile, survey.entries.get(&profile.path)?)))
}

/// The folder that a skill is in. That of an installed plugin is too long for a table.
fn place(entry: &Entry, dir: &str) -> String {
    let plugin = dir.split_once("/plugins/cache/").and_then(|(_, rest)| rest.split('/').nth(1));
    match plugin.filter(|_| entry.is_in_plugin) {
        Some(name) => visible(&format!("plugin {name}")),
        None => visible(paths::shown(paths::parent(dir))),
    }
}

pub fn list(survey: &Survey, with_quality: bool) -> String {
    let (limit, whose) = budget(&survey.outcome);
    let most = rows(survey).map(|(_, entry)| always_loaded(entry)).max().unwrap_or(0).max(1);
    let row = |(profile, entry): (&Profile, &Entry)| {
        let tokens = always_loaded(entry);
        let eighths = (8 * BAR_CELLS * tokens).div_ceil(most);
        let bar = "█".repeat(eighths / 8) + EIGHTHS[eighths % 8];
        let quality = &profile.quality;
        let lacks =
            if quality.lacks.is_empty() { String::new() } else { format!(" lacks {}", quality.lacks.join(", ")) };
        [
            clip(&visible(&profile.name), 40),
            thousands(tokens),
            format!("{bar:BAR_CELLS$} {:4.1}%", 100.0 * tokens as f64 / limit as f64),
            thousands(profile.cost.total()),
            thousands(profile.cost.on_demand.values().sum()),
            place(entry, &profile.path)
                + if !entry.standings.is_empty() && entry.loaders().is_empty() { " (not loaded)" } else { "" },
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
    let table = terminal::table(head, &rows(survey).map(row).collect::<Vec<_>>());
    format!("{table}\n{}. {DIM}{}{DIM:#}\n", count(survey.profiles.len(), "skill"), summary::budget(&survey.outcome))
}

pub fn list_json(survey: &Survey, with_quality: bool) -> String {
    let (limit, _) = budget(&survey.outcome);
    let skill = |(profile, entry): (&Profile, &Entry)| {
        let mut skill = json!({
            "name": profile.name,
            "path": paths::shown(&profile.path),
            "description": visible(&entry.metadata.description),
            "version": profile.version,
            "origin": profile.origin,
            "standings": entry.standings,
            "use": entry.usage,
            "always_loaded": always_loaded(entry),
            "share": always_loaded(entry) as f64 / limit as f64,
            "tokens": profile.tokens,
            "cost": profile.cost,
        });
        if with_quality {
            skill["quality"] = json!(profile.quality);
        }
        skill
    };
    json::to_string(&json!({
        "schema": json::SCHEMA,
        "skills": rows(survey).map(skill).collect::<Vec<_>>(),
        "always_loaded": survey.outcome.always_loaded,
        "listings": survey.outcome.listings,
    }))
}
