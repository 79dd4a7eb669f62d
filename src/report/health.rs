//! The health report: one skill in full, or a table of several.

use std::collections::BTreeSet;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use serde_json::json;

use super::json;
use super::terminal::{BOLD, DIM};
use crate::limits;
use crate::machine::health::{Check, CheckResult, Health, Label};
use crate::text::{clip, count, paths, visible};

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
        (_, Label::Info) => "",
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
        visible(&health.skill.name),
        visible(paths::shown(&health.skill.path))
    );
    let sections: [(&str, &[Check]); 3] = [
        ("RUNTIME", &[Check::Orphan, Check::Dependency, Check::Url, Check::Variable, Check::Cost]),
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
    let (faults, others): (Vec<&CheckResult>, Vec<&CheckResult>) =
        health.lines.iter().filter(|line| line.check == check).partition(|line| line.label > Label::Info);
    let Some(first) = faults.first() else { return others.first().map_or("OK", |line| &line.brief).to_owned() };
    let what = match (check, faults.len()) {
        (Check::Dependency, files) => count(files, "file"),
        (Check::Url, urls) => count(urls, "URL"),
        (_, 1) => clip(&first.brief, limits::CELL_CHARS),
        (_, all) => format!("{} +{}", clip(&first.brief, limits::COUNTED_CELL_CHARS), all - 1),
    };
    format!("{} {what}", word(first.label).0)
}

fn batch(all: &[Health<'_>]) -> String {
    let mut out = format!("{BOLD}## Batch Health Check{BOLD:#}\n\n");
    out += "| Skill | Orphan | Duplicates | Broken Deps | Stale URLs | Missing Env | Est. Tokens |\n";
    out += "|-------|--------|------------|-------------|------------|-------------|-------------|\n";
    let mut collisions = BTreeSet::new();
    let mut sorted: Vec<&Health<'_>> = all.iter().collect();
    // Failures stand next to the summary.
    sorted.sort_by_key(|health| health.worst());
    for health in sorted {
        let (name, copies) = (&health.skill.name, health.lines.iter().find(|line| line.check == Check::Duplicate));
        let place =
            copies.map(|_| format!(" ({})", paths::shown(paths::parent(&health.skill.path)))).unwrap_or_default();
        let cells = [clip(name, limits::TABLE_NAME_CHARS) + &place].into_iter().chain(
            [Check::Orphan, Check::Duplicate, Check::Dependency, Check::Url, Check::Variable, Check::Cost]
                .map(|check| cell(health, check)),
        );
        let _ =
            writeln!(out, "| {} |", cells.map(|cell| visible(&cell).replace('|', "¦")).collect::<Vec<_>>().join(" | "));
        collisions
            .extend(health.lines.iter().filter(|line| line.check == Check::Collision).map(|line| line.brief.clone()));
        let clash = copies.filter(|line| line.label == Label::Fail);
        collisions.extend(clash.map(|line| format!("{name} ({} copies found, R2 failure)", line.member_count)));
    }
    out += if collisions.is_empty() { "\nTrigger Collisions: none\n" } else { "\nTrigger Collisions:\n" };
    collisions.iter().for_each(|collision| _ = writeln!(out, "  - {}", visible(collision)));
    let [fail, warn, clean] = tally(all);
    format!(
        "{out}\nSummary: {} checked | {fail} with FAIL | {warn} with WARN | {clean} clean\n",
        count(all.len(), "skill")
    )
}

fn tally(all: &[Health<'_>]) -> [usize; 3] {
    [Label::Fail, Label::Warn, Label::Info].map(|label| all.iter().filter(|health| health.worst() == label).count())
}

/// Copies of one name are one skill to the user, and each gets its full report.
pub fn text(all: &[Health<'_>], notices: &[String]) -> String {
    let is_one = all.first().is_some_and(|first| all.iter().all(|health| health.skill.name == first.skill.name));
    let report = if is_one { all.iter().map(single).collect::<Vec<_>>().join("\n") } else { batch(all) };
    notices.iter().fold(report, |report, notice| format!("{report}note: {notice}\n"))
}

pub fn to_json(all: &[Health<'_>], notices: &[String]) -> String {
    let skill = |health: &Health<'_>| {
        let safe = |line: &CheckResult| {
            let details: Vec<String> =
                members(line).chain(line.details.iter().cloned()).map(|detail| visible(&detail)).collect();
            let mut safe = json!({"check": line.check, "label": line.label, "message": visible(&line.message), "details": details});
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
        "skills": all.iter().map(skill).collect::<Vec<_>>(), "notices": notices,
    }))
}
