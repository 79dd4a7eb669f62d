//! The report of `updates`: drift from the baseline, and where each skill stands against its origin.

use std::fmt::Write;

use serde_json::json;

use super::headline;
use super::json::{self, JsonFinding};
use super::terminal::{self, BOLD, DIM};
use crate::audit::Change;
use crate::finding::Tier;
use crate::limits;
use crate::machine::upstream::{Latest, Upstream};
use crate::machine::{AuditedSkill, Inventory};
use crate::text::{clip, count, paths, visible};

fn has_baseline(inventory: &Inventory) -> bool {
    inventory.outcome.overview.as_ref().is_some_and(|overview| overview.drifted.is_some())
}

fn provenance<'a>(skill: &'a AuditedSkill, upstream: &'a Upstream) -> Option<&'a str> {
    skill.provenance.as_ref().map(|provenance| provenance.source.as_str()).or(upstream.remote.as_deref())
}

/// The inventory's outcome holds only drift, and `upstreams` go with its skills.
pub fn text(inventory: &Inventory, upstreams: &[Upstream]) -> String {
    let mut out = terminal::verdict_line(&inventory.outcome);
    if !has_baseline(inventory) {
        out += "There is no baseline yet, so drift is unknown. Review the skills, then run `skilltriage baseline`.\n";
    }
    // The drift comes last, where a long table cannot push it off the screen.
    out += &origins(inventory, upstreams);
    for finding in inventory.outcome.findings.iter().filter(|finding| finding.counts()) {
        let skill =
            inventory.skills.iter().find(|skill| finding.skill.as_ref().is_some_and(|owner| owner.dir == skill.path));
        let Some((skill, drift)) = skill.and_then(|skill| Some((skill, skill.drift.as_ref()?))) else {
            continue;
        };
        let _ = writeln!(
            out,
            "\n{BOLD}{} · {}{BOLD:#}\n{DIM}{} · id {}{DIM:#}",
            finding.tier.label(),
            headline(finding),
            visible(paths::shown(&skill.path)),
            finding.id.short()
        );
        for gain in &drift.gains {
            let _ = writeln!(out, "  can now {} {DIM}at {}{DIM:#}", gain.describe(), gain.place.label());
        }
        for file in &drift.files {
            let change = match file.change {
                Change::Added => "added",
                Change::Removed => "removed",
                _ if file.diff.is_empty() => "modified, in a way that cannot be shown as text",
                _ => "modified",
            };
            let _ = writeln!(
                out,
                "  {BOLD}{}{BOLD:#} ({change}{})",
                visible(&file.path),
                if file.runs { "; it runs" } else { "" }
            );
            out += &terminal::short_diff(&file.diff, limits::DRIFT_DIFF_LINES);
        }
    }
    out += if inventory.removed.is_empty() { "" } else { "\n" };
    inventory.removed.iter().for_each(|dir| _ = writeln!(out, "Gone since the baseline: {}", visible(dir)));
    out
}

fn origins(inventory: &Inventory, upstreams: &[Upstream]) -> String {
    let mut out = String::new();
    let all = || inventory.skills.iter().zip(upstreams);
    let is_known = |(skill, upstream): &(&AuditedSkill, &Upstream)| {
        provenance(skill, upstream).is_some() || skill.version.is_some() || upstream.commit.is_some()
    };
    let row = |(skill, upstream): (&AuditedSkill, &Upstream)| {
        let commit =
            upstream.commit.as_ref().map(|last| format!("{:.10} {}", last.commit, last.date.strftime("%Y-%m-%d")));
        let latest = match &upstream.latest {
            Some(Latest::Current) => "up to date".to_owned(),
            Some(Latest::Newer(what)) => format!("newer: {what}"),
            Some(Latest::Unknown(why)) => format!("unknown: {why}"),
            None => String::new(),
        };
        let cells = [
            Some(skill.name.as_str()),
            provenance(skill, upstream),
            skill.version.as_deref(),
            commit.as_deref(),
            Some(&latest),
        ];
        cells.map(|cell| clip(&visible(cell.unwrap_or("-")), limits::INLINE_CHARS))
    };
    let (rows, is_online): (Vec<_>, _) =
        (all().filter(is_known).map(row).collect(), upstreams.iter().any(|upstream| upstream.latest.is_some()));
    if !rows.is_empty() {
        let _ = write!(
            out,
            "\n{}",
            terminal::table(
                ["Skill", "Origin", "Version", "Last commit", if is_online { "Upstream" } else { "" }],
                &rows
            )
        );
    }
    let unknown = inventory.skills.len() - rows.len();
    out.extend(
        (unknown > 0).then(|| {
            format!("\n{DIM}{} with no origin, version or commit on record{DIM:#}\n", count(unknown, "skill"))
        }),
    );
    out
}

pub fn to_json(inventory: &Inventory, upstreams: &[Upstream]) -> String {
    let skill = |(skill, upstream): (&AuditedSkill, &Upstream)| {
        json!({
            "name": skill.name,
            "path": paths::shown(&skill.path),
            "version": skill.version,
            "origin": skill.provenance,
            "remote": upstream.remote,
            "last_commit": upstream.commit,
            "upstream": upstream.latest,
            "drift": skill.drift,
        })
    };
    json::to_string(&json!({
        "schema": json::SCHEMA,
        "verdict": inventory.outcome.verdict(),
        "must": inventory.outcome.count(Tier::Must),
        "should": inventory.outcome.count(Tier::Should),
        "has_baseline": has_baseline(inventory),
        "skills": inventory.skills.iter().zip(upstreams).map(skill).collect::<Vec<_>>(),
        "removed": inventory.removed,
        "findings": inventory.outcome.findings.iter().filter(|finding| finding.counts()).map(JsonFinding::from).collect::<Vec<_>>(),
    }))
}
