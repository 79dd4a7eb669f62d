//! The JSON report. Fields may be added to it, and never removed or changed.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use super::{Verbosity, headline};
use crate::audit::{Comparison, Outcome, Outside, Overview, SkillSummary};
use crate::finding::{By, Category, Finding, Fix, Id, Opinion, Place, Related, Signal, State, Tier, Unread};
use crate::judge::Judgement;
use crate::policy::config::ClientId;
use crate::text::{Span, masked, paths};
use crate::unit::UnitKind;
use crate::unit::instructions::Preamble;
use crate::unit::listing::Usage;

pub const SCHEMA: u32 = 1;

#[derive(Serialize)]
pub struct Report<'a> {
    schema: u32,
    verdict: String,
    complete: bool,
    must: usize,
    should: usize,
    skills: Vec<SkillSummary>,
    units: Vec<JsonUnit<'a>>,
    findings: Vec<JsonFinding<'a>>,
    unread: &'a [Unread],
    notices: &'a [String],
    benign: usize,
    clients: &'a [ClientId],
    always_loaded: usize,
    listings: &'a [Usage],
    instructions: &'a [Preamble],
    #[serde(skip_serializing_if = "Option::is_none")]
    comparison: Option<&'a Comparison>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(rename = "vitals")]
    overview: Option<&'a Overview>,
    #[serde(skip_serializing_if = "Option::is_none")]
    judge: Option<&'a Judgement>,
}

#[derive(Serialize)]
struct JsonUnit<'a> {
    #[serde(flatten)]
    summary: SkillSummary,
    kind: UnitKind,
    outside: &'a [Outside],
}

#[derive(Serialize)]
pub struct JsonFinding<'a> {
    id: Id,
    rule: &'a str,
    by: By,
    /// What the judge makes of one of the engine's findings.
    #[serde(skip_serializing_if = "Option::is_none")]
    judge: Option<&'a Opinion>,
    tier: Tier,
    state: State,
    category: Category,
    /// Empty for a finding that belongs to no one skill.
    skill: &'a str,
    #[serde(flatten)]
    place: &'a Place,
    message: String,
    evidence: String,
    advice: &'a str,
    related: Vec<Related>,
    range: &'a Span,
    signals: &'a [Signal],
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<&'a Fix>,
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<&'a str>,
}

impl<'a> From<&'a Finding> for JsonFinding<'a> {
    fn from(finding: &'a Finding) -> Self {
        Self {
            id: finding.id,
            rule: finding.rule,
            by: finding.by,
            judge: finding.opinion.as_ref(),
            tier: finding.tier,
            state: finding.state,
            category: finding.category,
            skill: finding.skill.as_ref().map_or("", |skill| paths::shown(&skill.dir)),
            place: &finding.place,
            message: headline(finding),
            evidence: finding.evidence(),
            advice: &finding.advice,
            related: finding.related(),
            range: &finding.place.range,
            signals: &finding.signals,
            fix: finding.fix.as_ref(),
            accepted: finding.accepted.as_deref(),
        }
    }
}

pub fn render(outcome: &Outcome, verbosity: Verbosity) -> String {
    let shown = |unit: &SkillSummary| SkillSummary { path: paths::shown(&unit.path).to_owned(), ..unit.clone() };
    to_string(&Report {
        schema: SCHEMA,
        verdict: outcome.verdict(),
        complete: outcome.is_complete(),
        must: outcome.count(Tier::Must),
        should: outcome.count(Tier::Should),
        skills: outcome.skills.iter().filter(|unit| unit.kind == UnitKind::Skill).map(shown).collect(),
        units: outcome
            .skills
            .iter()
            .map(|unit| JsonUnit { summary: shown(unit), kind: unit.kind, outside: &unit.outside })
            .collect(),
        findings: outcome
            .findings
            .iter()
            .filter(|finding| verbosity == Verbosity::All || finding.accepted.is_none())
            .map(JsonFinding::from)
            .collect(),
        unread: &outcome.unread,
        notices: &outcome.notices,
        benign: outcome.benign,
        clients: &outcome.clients,
        always_loaded: outcome.always_loaded,
        listings: &outcome.listings,
        instructions: &outcome.instructions,
        comparison: outcome.comparison.as_ref(),
        overview: outcome.overview.as_ref(),
        judge: outcome.judgement.as_ref(),
    })
}

/// A secret may stand in any name or path, so every string is masked.
pub fn to_string(value: &impl Serialize) -> String {
    let mut value = serde_json::to_value(value).expect("a report has only string keys");
    mask(&mut value);
    unmasked(&value)
}

fn mask(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Cow::Owned(shown) = masked(text) {
                *text = shown;
            }
        }
        Value::Array(items) => {
            for item in items {
                mask(item);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                mask(field);
            }
        }
        _ => {}
    }
}

/// Indented JSON in which no name or path can act as a workflow command when it is logged.
pub fn unmasked(value: &impl Serialize) -> String {
    let mut json = serde_json::to_string_pretty(value).expect("a report has only string keys");
    for mark in super::inert::COMMAND_MARKS {
        json = json.replace(&format!("{mark}["), &format!("{mark}\\u005b"));
    }
    json + "\n"
}
