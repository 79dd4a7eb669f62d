//! The report of `updates`: drift from the baseline, and where each skill stands against its origin.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use serde_json::{Value, json};

use super::json::{self, JsonFinding};
use super::layout::{BOLD, DIM};
use super::{changed, diagnostic, headline, layout, summary, terminal};
use crate::audit::Change;
use crate::finding::{Finding, Tier};
use crate::limits;
use crate::machine::upstream::{Latest, Upstream};
use crate::machine::{AuditedSkill, Drift, FileChange, Inventory};
use crate::rules::security::drift;
use crate::text::{clip, count, paths, visible};

fn has_baseline(inventory: &Inventory) -> bool {
    inventory.outcome.overview.as_ref().is_some_and(|overview| overview.drifted.is_some())
}

fn provenance<'a>(skill: &'a AuditedSkill, upstream: &'a Upstream) -> Option<&'a str> {
    skill.provenance.as_ref().map(|provenance| provenance.source.as_str()).or(upstream.remote.as_deref())
}

/// The inventory's outcome holds only what has changed, and `upstreams` go with its skills.
pub fn text(inventory: &Inventory, upstreams: &[Upstream], scope: &str) -> String {
    let mut out = terminal::verdict_line(&inventory.outcome) + &terminal::harms(&inventory.outcome);
    if !has_baseline(inventory) {
        out += &layout::paragraph("There is no baseline yet, so drift is unknown. Review the skills, then run:", "");
        out += &layout::command(&format!("skilltriage baseline{scope}"));
    }
    out.extend(summary::no_baseline(&inventory.outcome).map(|line| layout::paragraph(&line, "")));
    // The findings come last, where a long table cannot push them off the screen.
    out += &origins(inventory, upstreams);
    for item in inventory.outcome.items(|found| found.needs_attention() && found.rule != drift::RULE.id) {
        let _ = writeln!(out, "\n{}", diagnostic::of(&item));
    }
    for finding in inventory.outcome.findings.iter().filter(|found| found.counts() && found.rule == drift::RULE.id) {
        out.extend(drifted(inventory, finding, scope));
    }
    out += if inventory.gone().is_empty() { "" } else { "\n" };
    for dir in inventory.gone() {
        out += &layout::side_by_side(&["Gone since the baseline: ", &visible(dir)], "  ");
    }
    let drifts: Vec<&Drift> = inventory.skills.iter().filter_map(|skill| skill.drift.as_ref()).collect();
    let is_unfit = drifts.iter().any(|drift| drift.is_unread) || inventory.outcome.removals().next().is_some();
    if !drifts.is_empty() && !is_unfit {
        out += &layout::paragraph("\nOnce you have read the changes, record them:", "");
        out += &layout::command(&format!("skilltriage baseline{scope}"));
    }
    terminal::with_verdict_again(out + &layout::notes(&inventory.outcome.notices), &inventory.outcome)
}

/// What has changed in the skill that a finding of drift is about.
fn drifted(inventory: &Inventory, finding: &Finding, scope: &str) -> Option<String> {
    let owner = finding.skill.as_ref()?;
    let skill = inventory.skills.iter().find(|skill| skill.path == owner.dir)?;
    let (drift, path) = (skill.drift.as_ref()?, visible(paths::shown(&skill.path)));
    let mut out = layout::paragraph(&format!("\n{BOLD}{} · {}{BOLD:#}", finding.tier.label(), headline(finding)), "");
    out += &layout::side_by_side(&[&format!("{DIM}{path}"), &format!(" · id {}{DIM:#}", finding.id.short())], "");
    for gain in &drift.gains {
        let line = format!("  can now {} {DIM}at {}{DIM:#}", gain.describe(), gain.place.label());
        out += &layout::hanging(&line, "    ");
    }
    out += &changed::listed(&changed::lines_at(&inventory.outcome, &skill.path), "  ");
    out += &changed_files(drift);
    if drift.can_roll_back {
        out += &layout::paragraph("If it is not meant:", "  ");
        out += &layout::command(&visible(&skill.rollback_command(&skill.path, scope)));
    }
    Some(out)
}

/// What runs comes first, so that no number of other files can push it out.
fn by_risk(drift: &Drift) -> Vec<&FileChange> {
    let mut files: Vec<&FileChange> = drift.files.iter().collect();
    files.sort_by_key(|file| !file.runs);
    files
}

fn changed_files(drift: &Drift) -> String {
    let (mut out, mut room) = (String::new(), limits::DRIFT_LINES);
    let mut files = by_risk(drift);
    let rest = files.split_off(files.len().min(limits::DRIFT_FILES));
    for file in files {
        let change = match file.change {
            Change::Added => "added",
            Change::Removed => "removed",
            _ if file.diff.is_empty() => "modified, in a way that cannot be shown as text",
            _ => "modified",
        };
        let runs = if file.runs { "; it runs" } else { "" };
        out += &layout::hanging(&format!("  {BOLD}{}{BOLD:#} ({change}{runs})", visible(&file.path)), "    ");
        let shown = file.diff.len().min(limits::DIFF_LINES).min(room);
        out += &terminal::short_diff(&file.diff, shown);
        room -= shown;
    }
    if !rest.is_empty() {
        let _ = writeln!(out, "  and {}, which --format json lists", count(rest.len(), "more file"));
    }
    out
}

/// Each file says how many lines of its diff were left out.
fn drift_json(drift: &Drift) -> Value {
    let (mut room, mut shown) = (limits::DRIFT_LINES_IN_JSON, BTreeMap::new());
    for file in by_risk(drift) {
        let lines = file.diff.len().min(room);
        shown.insert(&file.path, lines);
        room -= lines;
    }
    let file = |FileChange { path, change, runs, diff }: &FileChange| {
        let (diff, rest) = diff.split_at(shown[path].min(diff.len()));
        json!({"path": path, "change": change, "runs": runs, "diff": diff, "omitted_lines": rest.len()})
    };
    let files: Vec<Value> = drift.files.iter().map(file).collect();
    json!({
        "is_new": drift.is_new,
        "is_gone": drift.is_gone,
        "files": files,
        "changes": drift.changes,
        "gains": drift.gains,
        "explanation": drift.explanation,
    })
}

/// What each skill's row is called. A plugin's skills come and go together, and copies go by their paths.
fn row_names(inventory: &Inventory) -> Vec<String> {
    let mut names = Vec::new();
    for skill in &inventory.skills {
        let (name, path) = match inventory.plugin_of(&skill.path) {
            Some(plugin) => (format!("{}:*", plugin.id.split('@').next().unwrap_or_default()), plugin.path.as_str()),
            None => (skill.name.clone(), paths::shown(&skill.path)),
        };
        names.push((cell(&name), path));
    }
    let are_shared = layout::have_namesakes(&names);
    let name = |((name, path), is_shared)| if is_shared { visible(path) } else { name };
    names.into_iter().zip(are_shared).map(name).collect()
}

fn cell(text: &str) -> String {
    clip(&visible(text), limits::INLINE_CHARS)
}

/// `None` if nothing is on record of where the skill is from.
fn origin_row(name: String, skill: &AuditedSkill, upstream: &Upstream) -> Option<[String; 4]> {
    let commit = upstream.commit.as_ref().map(|last| format!("{:.7} {}", last.commit, last.date.strftime("%Y-%m-%d")));
    let version = skill.version.as_deref().or(commit.as_deref());
    let origin = provenance(skill, upstream).map(|origin| origin.trim_start_matches("https://"));
    if origin.is_none() && version.is_none() {
        return None;
    }
    let latest = match (&upstream.latest, &upstream.brings) {
        (Some(Latest::Current), _) => "up to date".to_owned(),
        (Some(Latest::Newer(what)), Some(Err(why))) => format!("newer: {what}, not audited: {why}"),
        (Some(Latest::Newer(what)), _) => format!("newer: {what}"),
        (Some(Latest::Condemned(_) | Latest::Suspected(_)), _) => "flagged".to_owned(),
        (Some(Latest::Withdrawn(_)), _) => "no longer served".to_owned(),
        (Some(Latest::Unknown(why)), _) => format!("unknown: {why}"),
        (None, _) => String::new(),
    };
    Some([name, cell(origin.unwrap_or("-")), cell(version.unwrap_or("-")), cell(&latest)])
}

fn origins(inventory: &Inventory, upstreams: &[Upstream]) -> String {
    let (mut rows, mut unknown) = (Vec::new(), 0);
    for ((skill, upstream), name) in inventory.skills.iter().zip(upstreams).zip(row_names(inventory)) {
        match origin_row(name, skill, upstream) {
            Some(row) => rows.push(row),
            None => unknown += usize::from(skill.location.is_skill()),
        }
    }
    let mut seen = BTreeSet::new();
    rows.retain(|row| seen.insert(row.clone()));
    let mut out = String::new();
    if !rows.is_empty() {
        let is_online = upstreams.iter().any(|upstream| upstream.latest.is_some());
        let head = ["Skill", "Origin", "Version", if is_online { "Upstream" } else { "" }];
        let _ = write!(out, "\n{}", layout::table(head, &rows));
    }
    if unknown > 0 {
        let line = format!("\n{DIM}{} with no origin, version or commit on record{DIM:#}", count(unknown, "skill"));
        out += &layout::paragraph(&line, "");
    }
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
            "update_findings": upstream.brings.iter().flatten().flatten().map(JsonFinding::from).collect::<Vec<_>>(),
            "drift": skill.drift.as_ref().map(drift_json),
        })
    };
    let counted = inventory.outcome.findings.iter().filter(|finding| finding.counts());
    json::to_string(&json!({
        "schema": json::SCHEMA,
        "verdict": inventory.outcome.verdict(),
        "complete": inventory.outcome.is_complete(),
        "must": inventory.outcome.count(Tier::Must),
        "should": inventory.outcome.count(Tier::Should),
        "has_baseline": has_baseline(inventory),
        "skills": inventory.skills.iter().zip(upstreams).map(skill).collect::<Vec<_>>(),
        "removed": inventory.gone(),
        "no_baseline": inventory.outcome.overview.as_ref().map(|overview| &overview.no_baseline),
        "findings": counted.map(JsonFinding::from).collect::<Vec<_>>(),
    }))
}
