//! The health report: one skill in full, or a table of several.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use serde_json::json;

use super::inventory::place;
use super::terminal::{self, BOLD, DIM};
use super::{json, layout, plugins};
use crate::limits;
use crate::machine::Inventory;
use crate::machine::health::{Check, CheckResult, Health, Label};
use crate::machine::runtime::UNUSED;
use crate::machine::usage::Use;
use crate::text::{clip, count, paths, shell_word, thousands, visible};

fn word(label: Label) -> (&'static str, Style) {
    match label {
        Label::Fail => ("FAIL", AnsiColor::Red.on_default().bold()),
        Label::Warn => ("WARN", AnsiColor::Yellow.on_default().bold()),
        Label::Info => ("INFO", DIM),
    }
}

/// The skills that a line is about, as the items of a list.
fn members(line: &CheckResult) -> impl Iterator<Item = String> {
    let more = (line.member_count > line.members.len())
        .then(|| format!("and {} more", line.member_count - line.members.len()));
    line.members.iter().cloned().chain(more).map(|member| format!("- {member}"))
}

fn written(line: &CheckResult) -> String {
    let severity = match (line.check, line.label) {
        (Check::Cost, _) => " LOW",
        (_, Label::Info) | (Check::Security, _) => "",
        (Check::Url | Check::Variable, _) => " MEDIUM",
        _ => " HIGH",
    };
    let (label, style) = word(line.label);
    let members = members(line).map(|member| format!("    {}\n", visible(&member)));
    let details = line.details.iter().cloned().chain(line.id.map(|id| format!("Id: {}", id.short())));
    let details = members.chain(details.map(|detail| format!("         {}\n", visible(&detail))));
    format!(
        "  {style}[{label}]{style:#} {}{severity} -- {}\n{}",
        line.check,
        visible(&line.message),
        details.collect::<String>()
    )
}

fn single(health: &Health<'_>) -> String {
    let mut out = format!(
        "{BOLD}## Skill Health Check: {}{BOLD:#}\n{DIM}{}{DIM:#}\n",
        visible(&health.entry.handle),
        visible(paths::shown(&health.skill.path))
    );
    let sections: [(&str, &[Check]); 3] = [
        ("RUNTIME", &[Check::Security, Check::Orphan, Check::Dependency, Check::Url, Check::Variable, Check::Cost]),
        ("DUPLICATES", &[Check::Duplicate]),
        ("TRIGGER COLLISIONS", &[Check::Collision]),
    ];
    for (title, checks) in sections {
        let lines: String = health.lines.iter().filter(|line| checks.contains(&line.check)).map(written).collect();
        let _ = write!(out, "\n{title}\n{}", if lines.is_empty() { "  None\n" } else { &lines });
    }
    let [fail, warn, info] = [Label::Fail, Label::Warn, Label::Info]
        .map(|label| health.lines.iter().filter(|line| line.label == label).count());
    format!("{out}\nSummary: {fail} FAIL (must fix) | {warn} WARN (runtime risk) | {info} INFO\n")
}

fn cell(health: &Health<'_>, check: Check) -> String {
    let own = health.lines.iter().filter(|line| line.check == check);
    match own.rev().max_by_key(|line| line.label) {
        Some(line) if line.label > Label::Info => word(line.label).0.to_owned(),
        line => line.map_or("OK", |line| &line.brief).to_owned(),
    }
}

/// With its library, if another has its name.
fn title(health: &Health<'_>, inventory: &Inventory) -> String {
    let name = clip(&visible(&health.entry.handle), limits::TABLE_NAME_CHARS);
    let is_shared = inventory.entries.values().filter(|other| other.handle == health.entry.handle).count() > 1;
    if is_shared { format!("{name} ({})", place(inventory, &health.skill.path)) } else { name }
}

fn to_do(all: &[&Health<'_>], inventory: &Inventory, scope: &str) -> String {
    let having = |wanted: &dyn Fn(&CheckResult) -> bool| -> Vec<&&Health<'_>> {
        all.iter().filter(|health| !health.entry.custody.is_managed && health.faults().any(wanted)).collect()
    };
    let broken = having(&|line| line.check == Check::Dependency || line.check == Check::Orphan && line.brief != UNUSED);
    let (copies, unused) = (
        having(&|line| matches!(line.check, Check::Duplicate | Check::Collision)),
        having(&|line| line.brief == UNUSED),
    );
    let tokens = thousands(unused.iter().map(|health| health.entry.always_loaded()).sum());
    let idle = inventory.plugins.iter().filter(|plugin| plugin.is_on && plugin.usage == Use::Unused).count();
    let first = broken.first().map_or("", |health| &health.skill.path);
    let steps = [
        (
            broken.len(),
            format!(
                "Mend {}; to see how:\nskilltriage health {}",
                count(broken.len(), "broken skill"),
                shell_word(first)
            ),
        ),
        (
            copies.len(),
            format!("Sort out {} with a copy or a rival:\nskilltriage dedupe{scope}", count(copies.len(), "skill")),
        ),
        (idle, format!("Switch off {}, as shown below.", count(idle, "unused plugin"))),
        (
            unused.len(),
            format!(
                "Quarantine what you do not need of {} ({tokens} tokens always loaded):\n\
                skilltriage list{scope} --unused",
                count(unused.len(), "unused skill")
            ),
        ),
    ];
    let steps: String =
        steps.iter().filter(|(number, _)| *number > 0).map(|(_, text)| layout::advice(text, "  ")).collect();
    if steps.is_empty() { steps } else { format!("{BOLD}What to do{BOLD:#}\n{steps}\n") }
}

fn batch(all: &[Health<'_>], inventory: &Inventory, scope: &str) -> String {
    let mut sorted: Vec<&Health<'_>> = all.iter().collect();
    sorted.sort_by_key(|health| {
        let is_unsafe = health.faults().any(|line| line.check == Check::Security);
        Reverse((
            is_unsafe,
            health.faults().filter(|line| line.brief != UNUSED).map(|line| line.label).max(),
            health.worst(),
        ))
    });
    let mut out = format!("{BOLD}## Batch Health Check{BOLD:#}\n\n{}", to_do(&sorted, inventory, scope));
    out += &plugins::section(&inventory.plugins);
    sorted
        .retain(|health| all.len() <= limits::HEALTH_ROWS || health.worst() > Label::Info && !health.is_only_unused());
    let row = |health: &&Health<'_>| {
        let checks = [Check::Orphan, Check::Duplicate, Check::Dependency, Check::Url, Check::Variable, Check::Cost];
        let [orphan, copies, files, urls, variables, tokens] = checks.map(|check| cell(health, check));
        let orphan =
            if health.faults().any(|line| line.check == Check::Security) { "UNSAFE".to_owned() } else { orphan };
        [title(health, inventory), orphan, copies, files, urls, variables, tokens]
    };
    let rows: Vec<_> = sorted.iter().map(row).collect();
    if !rows.is_empty() {
        out += &layout::table(["Skill", "Orphan", "Copies", "Deps", "URLs", "Env", "Tokens"], &rows);
    }
    let hidden = all.len() - rows.len();
    if hidden > 0 {
        out += &{ format!("{DIM}{} only unused, or clean; `--format json` has all{DIM:#}\n", count(hidden, "other")) };
    }
    let overlaps = all.iter().flat_map(|health| health.faults()).filter(|line| line.check == Check::Collision);
    let collisions: BTreeSet<&str> = overlaps.map(|line| line.brief.as_str()).collect();
    out += if collisions.is_empty() { "\nTrigger Collisions: none\n" } else { "\nTrigger Collisions:\n" };
    out.extend(collisions.iter().map(|collision| layout::paragraph(&visible(collision), "  ")));
    let ([fail, warn, clean], notes) = (tally(all), layout::notes(&inventory.outcome.notices));
    // The headline has scrolled away by now.
    let harms =
        if out.lines().count() > limits::SCREEN_LINES { terminal::harms(&inventory.outcome) } else { String::new() };
    format!(
        "{out}{notes}\n{harms}Summary: {} checked | {fail} with FAIL | {warn} with WARN | {clean} clean\n",
        count(all.len(), "skill")
    )
}

fn tally(all: &[Health<'_>]) -> [usize; 3] {
    [Label::Fail, Label::Warn, Label::Info].map(|label| all.iter().filter(|health| health.worst() == label).count())
}

/// Copies of one name are one skill to the user, and each gets its full report.
pub fn text(all: &[Health<'_>], inventory: &Inventory, scope: &str) -> String {
    let is_one = all.first().is_some_and(|first| all.iter().all(|health| health.skill.name == first.skill.name));
    let harms = terminal::harms(&inventory.outcome);
    if !is_one {
        return harms + &batch(all, inventory, scope);
    }
    let each = all.iter().map(single).collect::<Vec<_>>().join("\n") + &layout::notes(&inventory.outcome.notices);
    let again = if each.lines().count() > limits::SCREEN_LINES { harms.as_str() } else { "" };
    format!("{harms}{each}{again}")
}

pub fn to_json(all: &[Health<'_>], inventory: &Inventory) -> String {
    let skill = |health: &Health<'_>| {
        let safe = |line: &CheckResult| {
            let details: Vec<String> =
                members(line).chain(line.details.iter().cloned()).map(|detail| visible(&detail)).collect();
            let message = visible(&line.message);
            let mut safe = json!({"check": line.check, "label": line.label, "message": message, "details": details});
            if let Some(id) = line.id {
                safe["id"] = json!(id);
            }
            safe
        };
        json!({
            "name": health.skill.name,
            "path": paths::shown(&health.skill.path),
            "label": health.worst(),
            "checks": health.lines.iter().map(safe).collect::<Vec<_>>(),
            "tokens": health.skill.tokens,
            "cost": health.skill.cost,
        })
    };
    let [fail, warn, clean] = tally(all);
    json::to_string(&json!({
        "schema": json::SCHEMA, "fail": fail, "warn": warn, "clean": clean,
        "complete": inventory.outcome.is_complete(),
        "skills": all.iter().map(skill).collect::<Vec<_>>(), "notices": inventory.outcome.notices,
        "plugins": inventory.plugins,
    }))
}
