//! The table of several skills' health.

use super::word;
use crate::limits;
use crate::machine::Inventory;
use crate::machine::health::{Brief, Check, CheckResult, Health, Label};
use crate::report::inventory::titles;
use crate::report::layout;
use crate::text::{clip, count, visible};

/// What the audit found beyond the seven checks. The column is left out if every cell is empty.
const AUDIT: &[Check] = &[Check::Security, Check::Policy];

const COLUMNS: [(&str, &[Check]); 7] = [
    ("Audit", AUDIT),
    ("Orphan", &[Check::Orphan]),
    ("Duplicates", &[Check::Duplicate]),
    ("Broken Deps", &[Check::Dependency]),
    ("Stale URLs", &[Check::Url]),
    ("Missing Env", &[Check::Variable]),
    ("Est. Tokens", &[Check::Cost]),
];

/// `FAIL 2 files`, `WARN $HA_TOKEN +1`, or a word for a check that found nothing wrong.
fn cell(health: &Health<'_>, checks: &[Check]) -> String {
    let own = || health.lines.iter().filter(|line| checks.contains(&line.check));
    let Some(first) = own().rev().max_by_key(|line| line.label) else {
        return if checks == AUDIT { "" } else { "OK" }.to_owned();
    };
    let worst: Vec<&CheckResult> = own().filter(|line| line.label == first.label).collect();
    let alike = worst.iter().filter(|line| line.brief == first.brief).count();
    let detail = match &first.brief {
        brief if first.label == Label::Info => return brief.text().to_owned(),
        Brief::One(noun) => count(alike, noun),
        Brief::Words(words) => clip(&visible(words), limits::CELL_CHARS),
    };
    let more = if worst.len() > alike { format!(" +{}", worst.len() - alike) } else { String::new() };
    format!("{} {detail}{more}", word(first.label).0)
}

pub fn of(rows: &[&Health<'_>], inventory: &Inventory) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let titles = titles(inventory);
    let row = |health: &&Health<'_>| -> [String; COLUMNS.len() + 1] {
        std::array::from_fn(|at| match at {
            0 => titles[&*health.skill.path].clone(),
            _ => cell(health, COLUMNS[at - 1].1),
        })
    };
    let rows = Vec::from_iter(rows.iter().map(row));
    // A column with neither a head nor a cell takes no room.
    let head = std::array::from_fn(|at| match at {
        0 => "Skill",
        _ if rows.iter().all(|row| row[at].is_empty()) => "",
        _ => COLUMNS[at - 1].0,
    });
    layout::table(head, &rows)
}
