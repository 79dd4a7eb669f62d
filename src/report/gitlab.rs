//! GitLab's Code Quality report. GitLab compares it with the target branch's, so it holds old findings too.

use std::collections::BTreeMap;

use serde_json::json;

use super::{headline, json, open_findings};
use crate::audit::Outcome;
use crate::finding::{Category, Finding, Id, Tier};
use crate::policy::DECISIONS_PATH;
use crate::text::capitalised;

pub fn render(outcome: &Outcome) -> String {
    let mut seen = BTreeMap::new();
    let issue = |finding: &Finding| {
        let (path, line) = finding.place.in_repository();
        // GitLab shows one issue for each fingerprint, and copies of a skill share their ids.
        let fingerprint = match *seen.entry(finding.id).and_modify(|copies| *copies += 1).or_insert(0) {
            0 => finding.id,
            copies => Id::of([format!("{} {copies}", finding.id)]),
        };
        let severity = match (finding.tier, finding.category) {
            (Tier::Must, Category::Security) => "blocker",
            (Tier::Must, _) => "critical",
            (_, Category::Security) => "major",
            _ => "minor",
        };
        json!({
            "type": "issue",
            "check_name": finding.rule,
            "description": format!("{}. {}", headline(finding), finding.advice),
            "fingerprint": fingerprint,
            "severity": severity,
            "location": {"path": path, "lines": {"begin": line}},
        })
    };
    // The format has no place for a verdict, and an empty list would pass for an all-clear.
    let reservation = |words: &String| {
        json!({
            "type": "issue",
            "check_name": "verdict",
            "description": capitalised(words),
            "fingerprint": Id::of([words]),
            "severity": "info",
            "location": {"path": DECISIONS_PATH, "lines": {"begin": 1}},
        })
    };
    let reservations = outcome.reservations();
    json::to_string(&open_findings(outcome).map(issue).chain(reservations.iter().map(reservation)).collect::<Vec<_>>())
}
