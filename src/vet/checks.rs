//! Sorts findings into the checks, gives each its light, and scores them.

use serde::Serialize;

use super::examined::Examined;
use crate::finding::{Category, Finding, Tier};
use crate::limits;
use crate::rules::Rule;
use crate::rules::quality::{body_placeholder, description_placeholder};
use crate::rules::security::excessive_permissions;
use crate::rules::vetting::{
    autonomy_claim, download_undisclosed, field_suspicious, is_vet_only, name_look_alike, purpose_mismatch,
    scope_unclear, script_unread,
};
use crate::text::{capitalised, clip};
use crate::unit::PurposeKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Light {
    Green,
    Yellow,
    Red,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Safe,
    Caution,
    Danger,
}

impl Verdict {
    pub(super) fn of(checks: &[Check]) -> Self {
        let lit = |light: Light| checks.iter().filter(|check| check.light == light).count();
        match (lit(Light::Red), lit(Light::Yellow)) {
            (1.., _) => Self::Danger,
            (_, 2..) => Self::Caution,
            _ if checks.iter().any(Check::has_pattern) => Self::Caution,
            _ => Self::Safe,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Frontmatter,
    Patterns,
    Permissions,
    Instructions,
    Trust,
}

impl Topic {
    pub fn title(self) -> &'static str {
        match self {
            Self::Frontmatter => "Frontmatter Integrity",
            Self::Patterns => "ClawHavoc Patterns",
            Self::Permissions => "Permission–Purpose Fit",
            Self::Instructions => "Instruction Quality",
            Self::Trust => "Trust Signals",
        }
    }
}

pub struct Check {
    pub topic: Topic,
    pub light: Light,
    pub summary: String,
    /// The gravest first. A MUST is red, and a SHOULD yellow.
    pub findings: Vec<Finding>,
}

impl Check {
    /// Whether it holds something that the security rules saw done. A hook in the frontmatter does as much as the body.
    fn has_pattern(&self) -> bool {
        match self.topic {
            Topic::Patterns => self.light > Light::Green,
            Topic::Frontmatter => self.findings.iter().any(is_effect),
            _ => false,
        }
    }

    /// For a skill whose files could not be had.
    pub(super) fn not_done(topic: Topic) -> Self {
        Self { topic, light: Light::Yellow, summary: "Not read".to_owned(), findings: Vec::new() }
    }
}

impl Light {
    pub fn of(tier: Tier) -> Self {
        if tier == Tier::Must { Self::Red } else { Self::Yellow }
    }
}

/// Whether the audit's own security rules saw it done.
pub(super) fn is_effect(finding: &Finding) -> bool {
    finding.category == Category::Security && !is_vet_only(finding.rule)
}

/// The check that a finding belongs to, and its tier there. What is only broken is never red.
fn place(finding: &Finding, skill: &Examined) -> Option<(Topic, Tier)> {
    let is_in_frontmatter = finding.place.path == skill.location.file && finding.place.line <= skill.front_lines;
    let is_by = |rules: &[&Rule]| rules.iter().any(|rule| rule.id == finding.rule);
    let is_placeholder = is_by(&[&description_placeholder::RULE, &body_placeholder::RULE]);
    let topic = match finding.category {
        _ if is_by(&[&name_look_alike::RULE, &field_suspicious::RULE]) => Topic::Frontmatter,
        _ if is_by(&[&purpose_mismatch::RULE, &excessive_permissions::RULE]) => Topic::Permissions,
        _ if is_by(&[
            &script_unread::RULE,
            &scope_unclear::RULE,
            &autonomy_claim::RULE,
            &download_undisclosed::RULE,
        ]) =>
        {
            Topic::Instructions
        }
        Category::Security if is_in_frontmatter => Topic::Frontmatter,
        Category::Security => Topic::Patterns,
        _ if finding.tier == Tier::Could => return None,
        Category::Spec => return Some((Topic::Frontmatter, Tier::Should)),
        category if category == Category::Health || is_placeholder => return Some((Topic::Instructions, Tier::Should)),
        _ => return None,
    };
    Some((topic, finding.tier.max(Tier::Should)))
}

/// The first four checks.
pub(super) fn sort(findings: Vec<Finding>, skill: &Examined) -> [Check; 4] {
    let mut placed: Vec<(Topic, Finding)> = findings
        .into_iter()
        .filter_map(|finding| place(&finding, skill).map(|(topic, tier)| (topic, Finding { tier, ..finding })))
        .collect();
    // One line of code that the audit has weighed already is not counted against the skill twice.
    let weighed: Vec<_> = placed
        .iter()
        .filter(|(_, found)| is_effect(found))
        .map(|(topic, found)| (*topic, found.place.path.clone(), found.place.line, found.tier))
        .collect();
    placed.retain(|(_, found)| {
        let covers = |(topic, path, line, tier): &(Topic, String, usize, Tier)| {
            *topic == Topic::Patterns && (path, *line) == (&found.place.path, found.place.line) && *tier >= found.tier
        };
        !is_vet_only(found.rule) || found.rule == script_unread::RULE.id || !weighed.iter().any(covers)
    });
    // What could not be read may hold any pattern.
    let unread = placed.iter().find(|(_, found)| found.rule == script_unread::RULE.id).map(|(_, found)| found.clone());
    let has_patterns = placed.iter().any(|(topic, _)| *topic == Topic::Patterns);
    placed.extend(unread.filter(|_| !has_patterns).map(|found| (Topic::Patterns, found)));
    placed.sort_by_key(|(_, found)| std::cmp::Reverse(found.tier));

    [Topic::Frontmatter, Topic::Patterns, Topic::Permissions, Topic::Instructions].map(|topic| {
        let findings: Vec<Finding> =
            placed.extract_if(.., |(of, _)| *of == topic).map(|(_, finding)| finding).collect();
        let summary = match (findings.first(), findings.len()) {
            (None, _) => all_clear(topic, skill),
            (Some(only), 1) => capitalised(&clip(&only.message, limits::CHECK_SUMMARY_CHARS)),
            (Some(first), all) => {
                format!("{} (and {} more)", capitalised(&clip(&first.message, limits::COUNTED_SUMMARY_CHARS)), all - 1)
            }
        };
        Check { topic, light: findings.first().map_or(Light::Green, |first| Light::of(first.tier)), summary, findings }
    })
}

fn all_clear(topic: Topic, skill: &Examined) -> String {
    match topic {
        Topic::Frontmatter => "Clean and consistent".to_owned(),
        Topic::Permissions if skill.kind == PurposeKind::Other => "Asks for nothing beyond its purpose".to_owned(),
        Topic::Permissions => format!("Fits {}", skill.kind.describe()),
        Topic::Instructions if skill.has_boundaries => "Clear and well scoped".to_owned(),
        Topic::Instructions => "Clear, though it does not say what it will not do".to_owned(),
        _ => "No patterns found".to_owned(),
    }
}
