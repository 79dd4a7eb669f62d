//! What has changed in an installed unit's hooks, servers, grants and the like, in the comment's words.

use super::layout::BOLD;
use super::{layout, news};
use crate::audit::{Change, Outcome, SkillSummary};
use crate::text::{paths, visible};

/// The riskiest first.
fn ranked(unit: &SkillSummary) -> Vec<news::Line> {
    let unit = SkillSummary { change: Some(Change::Modified), ..unit.clone() };
    let outcome = Outcome { skills: vec![unit], ..Outcome::default() };
    news::entries(&outcome).into_iter().flat_map(|entry| entry.lines).collect()
}

pub fn lines(unit: &SkillSummary) -> Vec<String> {
    ranked(unit).into_iter().map(|line| line.text).collect()
}

/// Whether the unit at `path` has lost a restraint, such as a guard or a rule that denies.
pub fn is_loosened(outcome: &Outcome, path: &str) -> bool {
    let unit = outcome.skills.iter().find(|unit| unit.path == path);
    unit.is_some_and(|unit| ranked(unit).iter().any(|line| line.rank == news::Rank::Loosening))
}

/// Those of the unit at `path`.
pub fn lines_at(outcome: &Outcome, path: &str) -> Vec<String> {
    outcome.skills.iter().find(|unit| unit.path == path).map(lines).unwrap_or_default()
}

pub fn listed(lines: &[String], indent: &str) -> String {
    lines.iter().map(|line| layout::labelled(&format!("{indent}- "), line)).collect()
}

/// For `check --installed`.
pub fn section(outcome: &Outcome) -> String {
    let mut out = String::new();
    for unit in outcome.skills.iter().filter(|unit| outcome.comparison.is_none() && !unit.edits().is_empty()) {
        let lines = listed(&lines(unit), "  ");
        if !lines.is_empty() {
            let title = format!("\n{BOLD}{}{BOLD:#}, since the baseline", visible(paths::shown(&unit.path)));
            out += &(layout::paragraph(&title, "") + &lines);
        }
    }
    out
}
