//! The table of several skills' health. A cell is never broken, so a name that leaves it no room gets its own line.

use std::collections::BTreeMap;

use textwrap::core::display_width;

use super::word;
use crate::limits;
use crate::machine::Inventory;
use crate::machine::health::{Brief, Check, CheckResult, Health, Label};
use crate::report::inventory::places;
use crate::report::layout::{self, BOLD};
use crate::text::{clip, count, visible};

const COLUMNS: [(&str, &[Check]); 6] = [
    ("Orphan", &[Check::Security, Check::Orphan]),
    ("Duplicates", &[Check::Duplicate]),
    ("Broken Deps", &[Check::Dependency]),
    ("Stale URLs", &[Check::Url]),
    ("Missing Env", &[Check::Variable]),
    ("Est. Tokens", &[Check::Cost]),
];
const GAP: usize = 2;

type Cells = [String; COLUMNS.len()];
type Widths = [usize; COLUMNS.len()];

/// `FAIL 2 files`, `WARN $HA_TOKEN +1`, or a word for a check that found nothing wrong.
fn cell(health: &Health<'_>, checks: &[Check]) -> String {
    let own = || health.lines.iter().filter(|line| checks.contains(&line.check));
    let Some(first) = own().rev().max_by_key(|line| line.label) else { return "OK".to_owned() };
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

/// With its library, if another skill has its name.
fn titles(rows: &[&Health<'_>], inventory: &Inventory) -> Vec<String> {
    let (places, mut uses) = (places(inventory), BTreeMap::<&str, usize>::new());
    for entry in inventory.entries.values() {
        *uses.entry(&entry.handle).or_default() += 1;
    }
    let title = |health: &&Health<'_>| {
        let name = clip(&visible(&health.entry.handle), limits::TABLE_NAME_CHARS);
        if uses[&*health.entry.handle] > 1 { format!("{name} ({})", places[&*health.skill.path]) } else { name }
    };
    rows.iter().map(title).collect()
}

pub fn of(rows: &[&Health<'_>], inventory: &Inventory) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let titles = titles(rows, inventory);
    let cells: Vec<Cells> = rows.iter().map(|health| COLUMNS.map(|(_, checks)| cell(health, checks))).collect();
    let longest = titles.iter().map(|title| display_width(title)).fold("Skill".len(), usize::max);
    let mut heads = vec![COLUMNS.map(|(head, _)| head.to_owned())];
    if longest + total(&widths(&heads, &cells)) > layout::width() {
        let halves = COLUMNS.map(|(head, _)| head.split_once(' ').unwrap_or(("", head)));
        heads = vec![halves.map(|(upper, _)| upper.to_owned()), halves.map(|(_, lower)| lower.to_owned())];
    }
    let mut widths = widths(&heads, &cells);
    if longest + total(&widths) > layout::width() {
        widths = usual_widths(&heads, &cells);
    }
    let first = longest.min(layout::width().saturating_sub(total(&widths))).max("Skill".len());
    let mut out = String::new();
    for (index, head) in heads.iter().enumerate() {
        let title = if index + 1 == heads.len() { "Skill" } else { "" };
        out += &format!("{BOLD}{}{BOLD:#}\n", row(title, head, first, &widths).trim_end());
    }
    out.extend(titles.iter().zip(&cells).map(|(title, cells)| row(title, cells, first, &widths)));
    out
}

fn widths(heads: &[Cells], cells: &[Cells]) -> Widths {
    std::array::from_fn(|column| heads.iter().chain(cells).map(|row| display_width(&row[column])).max().unwrap_or(0))
}

/// Wide enough for four cells in five. A longer one pushes its neighbours aside, and the other rows stay aligned.
fn usual_widths(heads: &[Cells], cells: &[Cells]) -> Widths {
    let least = widths(heads, &[]);
    std::array::from_fn(|column| {
        let mut all: Vec<usize> = cells.iter().map(|row| display_width(&row[column])).collect();
        all.sort_unstable();
        all[all.len() * 4 / 5].max(least[column])
    })
}

fn total(widths: &Widths) -> usize {
    widths.iter().map(|width| width + GAP).sum()
}

/// `first` is the width of the column of names.
fn row(title: &str, cells: &Cells, first: usize, widths: &Widths) -> String {
    let (mut out, mut line) = (String::new(), title.to_owned());
    if display_width(title) > first {
        (out, line) = (layout::hanging(title, "  "), String::new());
    }
    let mut start = first + GAP;
    for (cell, width) in cells.iter().zip(widths) {
        let mut blanks = start.saturating_sub(display_width(&line)).max(GAP);
        if display_width(&line) + blanks + display_width(cell) > layout::width() {
            out += &format!("{}\n", std::mem::take(&mut line));
            blanks = start.min(layout::width().saturating_sub(display_width(cell)));
        }
        line += &format!("{:blanks$}{cell}", "");
        start += width + GAP;
    }
    out + line.trim_end() + "\n"
}
