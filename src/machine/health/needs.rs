//! R4 to R7: the files, programs, addresses, variables and tokens that a skill needs.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{Brief, Check, CheckResult};
use crate::finding::{Finding, Place};
use crate::limits;
use crate::machine::AuditedSkill;
use crate::machine::variables::Variable;
use crate::net::Answer;
use crate::text::{clip, count, join_and, paths, thousands};

const BUDGET_TOKENS: usize = 5_000;

pub fn at(place: &Place, skill: &AuditedSkill) -> String {
    let line = format!("{} line {}", paths::relative(&skill.path, &place.path), place.line);
    if place.excerpt.is_empty() { line } else { format!("{line} ({})", place.excerpt.trim()) }
}

pub fn file(finding: &Finding, skill: &AuditedSkill) -> CheckResult {
    let missing = finding.cause.key();
    let written = skill.unresolved_at(&finding.place).map_or(&*missing, |reference| &reference.written);
    let mut details = vec![format!("Referenced at: {}", at(&finding.place, skill))];
    if missing != ".." {
        details.push(format!("Resolved path: {}", paths::join(&skill.path, &missing)));
    }
    let message = format!("Broken dep: {written} referenced but file not found");
    CheckResult::fault(Check::Dependency, finding, Brief::One("file"), message, details)
}

pub fn program(finding: &Finding, skill: &AuditedSkill) -> CheckResult {
    let name = finding.place.shown(&finding.cause.key());
    let (message, place) = (format!("Missing program: {name} is not installed"), at(&finding.place, skill));
    CheckResult::fault(Check::Dependency, finding, Brief::Words(name), message, vec![format!("Needed at: {place}")])
}

pub fn urls(skill: &AuditedSkill, dead: &[&Finding], answers: Option<&BTreeMap<String, Answer>>) -> Vec<CheckResult> {
    let (urls, mut lines) = (&skill.links.urls, Vec::new());
    let Some(answers) = answers else {
        let note = format!("{} not checked; add --online", count(urls.len(), "URL"));
        return Vec::from_iter((!urls.is_empty()).then(|| CheckResult::info(Check::Url, "?", note, Vec::new())));
    };
    for finding in dead {
        let url = finding.cause.key();
        let fault = answers.get(&*url).and_then(Answer::fault).unwrap_or_default();
        let details = vec![
            format!("Found in: {}", at(&finding.place, skill)),
            format!("Checked at: {}", Timestamp::now().strftime("%Y-%m-%d %H:%M UTC")),
        ];
        let message = format!("Stale endpoint: {} {fault}", clip(&url, limits::VALUE_CHARS));
        lines.push(CheckResult::fault(Check::Url, finding, Brief::One("URL"), message, details));
    }
    let skipped = urls.iter().filter(|(url, _)| answers.get(url).is_none_or(|it| *it == Answer::Skipped)).count();
    if skipped > 0 {
        let note = format!("{} not contacted: placeholders, private addresses or a busy host", count(skipped, "URL"));
        lines.push(CheckResult::info(Check::Url, "OK", note, Vec::new()));
    }
    lines
}

pub fn variables(skill: &AuditedSkill, unset: &[&Finding]) -> Vec<CheckResult> {
    let result = |variable: &Variable| {
        let name = format!("${}", variable.name);
        let info = |message: String| CheckResult::info(Check::Variable, "OK", message, Vec::new());
        match unset.iter().find(|finding| finding.cause.key() == variable.name) {
            _ if variable.is_set => info(format!("Env var OK: {name} (set)")),
            None => info(format!("Env var not needed: {name} (not set)")),
            Some(finding) => {
                let (message, places) = (format!("Missing env var: {name} not set"), places_of(variable));
                let details = vec![format!("Referenced at: {places}")];
                CheckResult::fault(Check::Variable, finding, Brief::Words(name), message, details)
            }
        }
    };
    skill.variables.iter().map(result).collect()
}

/// `SKILL.md line 8, line 9; run.sh line 2`
fn places_of(variable: &Variable) -> String {
    let places = variable.places.chunk_by(|one, next| one.path == next.path).map(|places| {
        let mut lines: Vec<String> = places.iter().map(|place| format!("line {}", place.line)).collect();
        lines.dedup();
        format!("{} {}", places[0].path, lines.join(", "))
    });
    let more = (variable.more_places > 0).then(|| format!("and {}", count(variable.more_places, "more place")));
    places.chain(more).collect::<Vec<_>>().join("; ")
}

pub fn cost(skill: &AuditedSkill) -> CheckResult {
    let (cost, total) = (&skill.cost, skill.cost.total());
    let listed = |files: &BTreeMap<String, usize>| {
        if files.is_empty() {
            "none".to_owned()
        } else {
            join_and(files.iter().map(|(path, tokens)| format!("{path} (~{} tokens)", thousands(*tokens))))
        }
    };
    let details = vec![
        format!("SKILL.md: ~{} tokens", thousands(cost.main)),
        format!("Auto-loaded refs: {}", listed(&cost.auto_loaded)),
        format!("On-demand refs: {}", listed(&cost.on_demand)),
        format!(
            "Total auto-load budget: {} tokens ({} the {} token guideline)",
            thousands(total),
            if total > BUDGET_TOKENS { "over" } else { "within" },
            thousands(BUDGET_TOKENS)
        ),
    ];
    let message = format!("Token cost: ~{} tokens loaded per session", thousands(total));
    CheckResult::info(Check::Cost, &thousands(total), message, details)
}
