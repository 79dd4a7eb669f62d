//! What `quarantine --unused` and `--to-budget` propose.

use std::collections::BTreeSet;

use super::inventory::last_use;
use super::layout;
use crate::machine::Entry;
use crate::machine::pruning::{Figures, Pruning, Skill};
use crate::machine::usage::DAYS;
use crate::text::{count, join_and, thousands, visible};

fn steps(pruning: &Pruning<'_>) -> String {
    let mut out = String::new();
    if !pruning.skills.is_empty() {
        let row = |(dir, entry): &Skill<'_>| [visible(dir), thousands(entry.always_loaded()), last_use(entry.usage)];
        out += &format!("\nMove {} to the quarantine:\n", count(pruning.skills.len(), "skill"));
        out += &layout::table(["Skill", "Tokens", "Last used"], &Vec::from_iter(pruning.skills.iter().map(row)));
        let clients: BTreeSet<&str> = pruning.skills.iter().flat_map(|(_, entry)| entry.loaders()).collect();
        if clients.len() > 1 {
            out += &layout::paragraph(&format!("They are taken from {}.", join_and(clients)), "");
        }
    }
    if !pruning.plugins.is_empty() {
        out += &format!("\nSwitch off {} yourself:\n", count(pruning.plugins.len(), "plugin"));
    }
    for plugin in &pruning.plugins {
        let (skills, tokens) = (count(plugin.skills, "skill"), count(plugin.always_loaded, "token"));
        let about = format!("{} ({skills}, {tokens}, last used: {})", plugin.id, last_use(plugin.usage));
        out += &(layout::paragraph(&visible(&about), "  ") + &layout::command(&plugin.switch_off));
    }
    if !pruning.left.is_empty() {
        out += "\nUnused, and moved only if you name them:\n";
    }
    for (dir, why) in &pruning.left {
        out += &layout::hanging(&visible(&format!("  {dir}: {why}")), "    ");
    }
    out
}

/// `unknown` are the skills whose use the logs do not tell.
pub fn unused(pruning: &Pruning<'_>, unknown: &[&Entry]) -> String {
    let mut head = match pruning.skills.len() + pruning.left.len() {
        0 => format!("The logs show no skill of your own as unused for {DAYS} days."),
        number => format!("The logs show {} of your own as unused for {DAYS} days.", count(number, "skill")),
    };
    if !unknown.is_empty() {
        head += &format!(" They do not tell the use of {}.", count(unknown.len(), "other skill"));
    }
    let unlogged: BTreeSet<&str> = unknown.iter().flat_map(|entry| &entry.unlogged).copied().collect();
    if !unlogged.is_empty() {
        head += &format!(" No logs that cover {DAYS} days were read for {}.", join_and(unlogged));
    }
    layout::paragraph(&head, "") + &steps(pruning)
}

pub fn to_budget(pruning: &Pruning<'_>, Figures { now, after_moving, at_last }: &Figures) -> String {
    let state = if now.is_over() { "over" } else { "within" };
    let head = format!("{}'s list of skills takes {}, which is {state} its budget.", now.name, now.describe());
    let tail = match (pruning.skills.is_empty(), pruning.plugins.is_empty()) {
        (true, true) => return layout::paragraph(&head, ""),
        (true, false) | (false, true) => format!("It will then take {}.", at_last.describe()),
        (false, false) => format!(
            "It will take {} after the move, and {} once the plugins are off.",
            after_moving.describe(),
            at_last.describe()
        ),
    };
    format!("{}{}\n{}", layout::paragraph(&head, ""), steps(pruning), layout::paragraph(&tail, ""))
}
