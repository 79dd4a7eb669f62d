//! `.skilltriage/decisions.jsonl`: one decision a line, only ever appended to.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{DECISIONS_PATH, Invalid};
use crate::finding::Finding;
use crate::text::is_hexadecimal;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    #[serde(default = "first_version")]
    version: u32,
    pub id: String,
    /// The ids of the other findings that have the same cause, and that it accepts too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
    pub status: Status,
    pub reason: String,
    pub date: Date,
    /// The last day on which it holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires: Option<Date>,
    /// It has no say in what is accepted. It only spares a notice where not every run looks for that rule.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub rule: String,
    /// These two are for readers, and for working out an id by which the first release knew a plugin's hook.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub skill: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub path: String,
    /// It is among the user's own decisions and about one project's unit, which an audit elsewhere does not see.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_project: bool,
    /// The change that is being audited makes it, and no one else has approved it.
    #[serde(skip)]
    pub is_unapproved: bool,
}

fn first_version() -> u32 {
    1
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[serde(alias = "Accepted", alias = "ACCEPTED")]
    Accepted,
    #[serde(alias = "Revoked", alias = "REVOKED")]
    Revoked,
}

/// The date in UTC, so that every machine agrees on what has expired.
pub fn today() -> Date {
    jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC).date()
}

/// A date, which has only one spelling, since `04/03/2030` could be either of two.
pub fn day(written: &str) -> Result<Date, String> {
    written.parse().map_err(|_| format!("`{written}` is not a date written as YYYY-MM-DD"))
}

impl Decision {
    pub fn accepting(finding: &Finding, reason: &str, expires: Option<Date>) -> Self {
        Self {
            version: VERSION,
            id: finding.id.to_string(),
            also: Vec::new(),
            status: Status::Accepted,
            reason: reason.to_owned(),
            date: today(),
            expires,
            rule: finding.rule_in_id().to_owned(),
            skill: finding.skill.as_ref().map(|skill| crate::text::visible(&skill.name)).unwrap_or_default(),
            path: crate::text::visible(finding.inner_path()),
            in_project: false,
            is_unapproved: false,
        }
    }

    pub fn revoking(&self, reason: &str) -> Self {
        Self { status: Status::Revoked, reason: reason.to_owned(), date: today(), expires: None, ..self.clone() }
    }

    pub fn is_expired(&self) -> bool {
        self.expires.is_some_and(|last| last < today())
    }

    pub fn to_line(&self) -> String {
        serde_json::to_string(self).expect("a decision holds only strings and numbers")
    }

    /// The short id, and what it is about if the line says.
    pub fn label(&self) -> String {
        let about = match (self.rule.as_str(), self.skill.as_str()) {
            ("", _) => String::new(),
            (rule, "") => format!(" ({rule})"),
            (rule, skill) => format!(" ({rule} in `{skill}`)"),
        };
        format!("`{}`{about}", &self.id[..12])
    }
}

/// The latest decision on each id.
#[derive(Clone, Debug, Default)]
pub struct Decisions(BTreeMap<String, Decision>);

impl Decisions {
    pub fn parse(bytes: Vec<u8>) -> Result<Self, Invalid> {
        let text = super::decode(DECISIONS_PATH, bytes)?;
        let mut latest = BTreeMap::new();
        for (index, line) in text.as_str().lines().enumerate() {
            // Files that were joined carry a byte order mark in the middle.
            let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}');
            if !line.is_empty() {
                let decision =
                    parse_line(line).map_err(|reason| Invalid { path: DECISIONS_PATH, line: index + 1, reason })?;
                latest.insert(decision.id.clone(), decision);
            }
        }
        Ok(Self(latest))
    }

    /// Every acceptance that has not been revoked, expired or not.
    pub fn accepted(&self) -> impl Iterator<Item = &Decision> {
        self.0.values().filter(|decision| decision.status == Status::Accepted)
    }

    /// The decisions that `earlier` does not have in just that form.
    pub fn since(&self, earlier: &Self) -> impl Iterator<Item = &Decision> {
        self.0.values().filter(|decision| earlier.latest(&decision.id) != Some(decision))
    }

    /// Makes here the edit that leads from `earlier` to `later`.
    pub fn follow(&mut self, earlier: &Self, later: &Self) {
        self.0.retain(|id, _| later.latest(id).is_some() || earlier.latest(id).is_none());
        self.0.extend(later.since(earlier).map(|decision| (decision.id.clone(), decision.clone())));
    }

    /// Marks the decisions that `standing` lacks.
    pub fn await_approval(&mut self, standing: &Self) {
        for decision in self.0.values_mut() {
            decision.is_unapproved = standing.latest(&decision.id) != Some(decision);
        }
    }

    pub fn latest(&self, id: &str) -> Option<&Decision> {
        self.0.get(id)
    }

    /// The decision that accepts `id` today.
    pub fn in_force(&self, id: &str) -> Option<&Decision> {
        self.latest(id).filter(|decision| decision.status == Status::Accepted && !decision.is_expired())
    }
}

fn parse_line(line: &str) -> Result<Decision, String> {
    let explain = |error: serde_json::Error| {
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default().replace("unknown field", "unknown key");
        let remedy = match line.chars().next_back() {
            _ if line.starts_with("<<<<<<<") => "this is a merge conflict, so keep both sides and delete the markers",
            _ if line.starts_with(['#', '/']) => "comments are not allowed, so put the words in `reason`",
            Some(',') => "a line must not end with a comma",
            _ => "each line must be one whole decision, as `skilltriage accept` writes it",
        };
        format!("{cause}; {remedy}")
    };
    let value: serde_json::Value = serde_json::from_str(line).map_err(explain)?;
    if let Some(version) = value["version"].as_u64().filter(|&version| version != u64::from(VERSION)) {
        return Err(format!("version {version} is not one that this skilltriage reads; use {VERSION}, or upgrade"));
    }
    for key in ["date", "expires"] {
        value[key].as_str().map(day).transpose().map_err(|reason| format!("in `{key}`, {reason}"))?;
    }
    let mut decision: Decision = serde_json::from_str(line).map_err(explain)?;
    for id in std::iter::once(&mut decision.id).chain(&mut decision.also) {
        *id = id.trim().to_ascii_lowercase();
        if !is_hexadecimal(id, 32) {
            return Err("`id` must be a finding's whole id: 32 hexadecimal digits".to_owned());
        }
    }
    if decision.reason.trim().is_empty() {
        return Err("`reason` is empty; say why".to_owned());
    }
    Ok(decision)
}
