//! The health report: one skill in full, or a table of several.

mod table;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use serde_json::json;

use super::layout::{BOLD, DIM};
use super::next::Steps;
use super::{json, layout, plugins, summary, terminal};
use crate::finding::Tier;
use crate::limits;
use crate::machine::Inventory;
use crate::machine::health::{Check, CheckResult, Health, Label};
use crate::text::{count, join_and, paths, shell_word, thousands, visible};

const INDENT: &str = "         ";
const RUNTIME: &[Check] =
    &[Check::Security, Check::Policy, Check::Orphan, Check::Dependency, Check::Url, Check::Variable, Check::Cost];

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
        .then(|| format!("and {}", count(line.member_count - line.members.len(), "more skill")));
    line.members.iter().cloned().chain(more).map(|member| format!("- {member}"))
}

fn written(line: &CheckResult) -> String {
    let severity = match (line.check, line.label) {
        (Check::Cost, _) => " LOW",
        (_, Label::Info) | (Check::Security | Check::Policy, _) => "",
        (Check::Url | Check::Variable, _) => " MEDIUM",
        _ => " HIGH",
    };
    let (label, style) = word(line.label);
    let start = format!("  {style}[{label}]{style:#} ");
    let mut out = layout::labelled(&start, &format!("{}{severity} -- {}", line.check, visible(&line.message)));
    for member in members(line) {
        out += &layout::hanging(&format!("    {}", visible(&member)), "      ");
    }
    for detail in line.details.iter().cloned().chain(line.id.map(|id| format!("Id: {}", id.short()))) {
        out += &layout::hanging(&format!("{INDENT}{}", visible(&detail)), &format!("{INDENT}  "));
    }
    out
}

fn single(health: &Health<'_>) -> String {
    let title = format!("{BOLD}## Skill Health Check: {}{BOLD:#}", visible(&health.entry.handle));
    let mut out = layout::hanging(&title, "   ");
    out += &layout::hanging(&format!("{DIM}{}{DIM:#}", visible(paths::shown(&health.skill.path))), "  ");
    let sections: [(&str, &[Check]); 3] =
        [("RUNTIME", RUNTIME), ("DUPLICATES", &[Check::Duplicate]), ("TRIGGER COLLISIONS", &[Check::Collision])];
    for (title, checks) in sections {
        let lines: String = health.lines.iter().filter(|line| checks.contains(&line.check)).map(written).collect();
        let _ = write!(out, "\n{title}\n{}", if lines.is_empty() { "  None\n" } else { &lines });
    }
    let [fail, warn, info] = [Label::Fail, Label::Warn, Label::Info]
        .map(|label| health.lines.iter().filter(|line| line.label == label).count());
    let counts = format!("{fail} FAIL (must fix) | {warn} WARN (runtime risk) | {info} INFO");
    out + "\n" + &layout::labelled("Summary: ", &counts)
}

/// A step for the skills with FAIL and one for those with WARN, which count them as the table and the summary do.
fn look_into(steps: &mut Steps, all: &[&Health<'_>]) {
    for label in [Label::Fail, Label::Warn] {
        let skills: Vec<_> = all.iter().filter(|health| health.worst() == label).collect();
        // To be unused has a step of its own.
        let first = skills.iter().find(|health| label == Label::Fail || !health.is_only_unused());
        let how = if skills.len() == 1 { "" } else { ", starting with this one" };
        steps.add(
            format!("Look into {} with {}{how}", count(skills.len(), "skill"), word(label).0),
            first.map(|health| format!("skilltriage health {}", shell_word(paths::shown(&health.skill.path)))),
        );
    }
}

fn to_do(all: &[&Health<'_>], scope: &str) -> Steps {
    let having = |wanted: &dyn Fn(&CheckResult) -> bool| -> Vec<&&Health<'_>> {
        all.iter().filter(|health| !health.entry.custody.is_managed && health.faults().any(wanted)).collect()
    };
    let copies = having(&|line| matches!(line.check, Check::Duplicate | Check::Collision)).len();
    let unused = having(&CheckResult::is_disuse);
    let tokens = thousands(unused.iter().map(|health| health.entry.always_loaded()).sum());
    let mut steps = Steps::default();
    look_into(&mut steps, all);
    let why = format!("Sort out {} with a copy or a rival", count(copies, "skill"));
    steps.add_if(copies > 0, why, format!("skilltriage dedupe{scope}"));
    let why = format!("Put away {} ({tokens} tokens always loaded)", count(unused.len(), "unused skill"));
    steps.add_if(!unused.is_empty(), why, "skilltriage quarantine --unused --installed".to_owned());
    steps
}

/// What a table of many skills leaves out.
fn not_shown(hidden: &[&Health<'_>]) -> String {
    let unused = hidden.iter().filter(|health| health.is_only_unused()).count();
    let kinds = [(unused, "with a WARN only for being unused"), (hidden.len() - unused, "with no fault")];
    let parts = kinds.into_iter().filter(|(number, _)| *number > 0);
    let parts = join_and(parts.map(|(number, words)| format!("{} {words}", count(number, "skill"))));
    if parts.is_empty() {
        parts
    } else {
        layout::paragraph(&format!("Not shown: {parts}. `--format json` has all."), "")
    }
}

/// What `check` has and no row can show.
fn beyond_skills(inventory: &Inventory, scope: &str) -> String {
    let outcome = &inventory.outcome;
    let is_a_skills = |dir: &str| inventory.entries.contains_key(dir);
    let musts = outcome.items(|found| {
        found.counts() && found.tier == Tier::Must && !found.skill.as_ref().is_some_and(|unit| is_a_skills(&unit.dir))
    });
    let mut out = summary::not_read(outcome).map(|line| layout::paragraph(&line, "")).unwrap_or_default();
    if !musts.is_empty() {
        let items = count(musts.len(), "MUST item");
        out += &layout::advice(&format!("For {items} in settings, hooks and the like:\nskilltriage status{scope}"), "");
    }
    out
}

fn batch(all: &[Health<'_>], inventory: &Inventory, scope: &str) -> String {
    let mut sorted: Vec<&Health<'_>> = all.iter().collect();
    sorted.sort_by_key(|health| {
        let is_unsafe = health.faults().any(|line| line.check == Check::Security);
        Reverse((is_unsafe, health.worst(), !health.faults().any(CheckResult::is_disuse)))
    });
    let mut out = format!("{BOLD}## Batch Health Check{BOLD:#}\n{}\n", to_do(&sorted, scope).section("What to do"));
    out += &plugins::section(&inventory.plugins);
    let needs_a_row = |health: &&Health<'_>| health.worst() > Label::Info && !health.is_only_unused();
    let (rows, hidden): (Vec<_>, Vec<_>) =
        sorted.into_iter().partition(|it| all.len() <= limits::HEALTH_ROWS || needs_a_row(it));
    out += &table::of(&rows, inventory);
    out += &not_shown(&hidden);
    let overlaps = all.iter().flat_map(|health| health.faults()).filter(|line| line.check == Check::Collision);
    let collisions: BTreeSet<&str> = overlaps.map(|line| line.brief.text()).collect();
    out += if collisions.is_empty() { "\nTrigger Collisions: none\n" } else { "\nTrigger Collisions:\n" };
    out.extend(collisions.iter().map(|collision| layout::labelled("  - ", &visible(collision))));
    out += &(beyond_skills(inventory, scope) + &layout::notes(&inventory.outcome.notices) + "\n");
    // The headline has scrolled away by now.
    if out.lines().count() > limits::SCREEN_LINES {
        out += &terminal::harms(&inventory.outcome);
    }
    let [fail, warn, clean] = tally(all);
    let checked = count(all.len(), "skill");
    out + &layout::labelled(
        "Summary: ",
        &format!("{checked} checked | {fail} with FAIL | {warn} with WARN | {clean} clean"),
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
