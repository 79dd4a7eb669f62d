//! The seven run-time checks, R1 to R7, read off an inventory.
//!
//! Each FAIL is one of the inventory's MUSTs. Each MUST about a skill is a FAIL and each SHOULD a WARN, so `health` and
//! `check` agree.

mod company;
mod needs;
mod result;

use std::collections::BTreeMap;

pub use company::age;
pub use result::{Brief, Check, CheckResult, Label};

use super::{AuditedSkill, Entry, Inventory};
use crate::finding::{Category, Finding, Tier};
use crate::rules::health::{self, missing_file, program_missing, reference_case, skill_idle, url_dead, variable_unset};
use crate::rules::library::{self, manifest_omits_skill, trigger_overlap};
use crate::rules::security::drift;
use crate::rules::spec::{frontmatter_invalid, name_mismatch};

pub struct Health<'a> {
    pub skill: &'a AuditedSkill,
    pub entry: &'a Entry,
    pub lines: Vec<CheckResult>,
}

impl Health<'_> {
    pub fn faults(&self) -> impl Iterator<Item = &CheckResult> + Clone {
        self.lines.iter().filter(|line| line.label > Label::Info)
    }

    pub fn is_only_unused(&self) -> bool {
        self.worst() > Label::Info && self.faults().all(CheckResult::is_disuse)
    }

    pub fn worst(&self) -> Label {
        self.lines.iter().map(|line| line.label).max().unwrap_or(Label::Info)
    }
}

/// `inventory` is weighed, and has every runtime finding.
pub fn of(inventory: &Inventory) -> Vec<Health<'_>> {
    let by_skill = inventory.findings_by_skill();
    let mut by_name: BTreeMap<String, Vec<&Entry>> = BTreeMap::new();
    for entry in inventory.entries.values() {
        by_name.entry(entry.metadata.name.to_lowercase()).or_default().push(entry);
    }
    let healths = inventory.skills.iter().filter_map(|skill| {
        let entry = inventory.entries.get(&skill.path)?;
        let findings = by_skill.get(skill.path.as_str()).map(Vec::as_slice).unwrap_or_default();
        let namesakes = &by_name[&entry.metadata.name.to_lowercase()];
        Some(Health { skill, entry, lines: checks(skill, entry, findings, namesakes, inventory) })
    });
    healths.collect()
}

fn checks(
    skill: &AuditedSkill,
    entry: &Entry,
    all: &[&Finding],
    namesakes: &[&Entry],
    inventory: &Inventory,
) -> Vec<CheckResult> {
    let matters = |finding: &Finding| finding.tier > Tier::Could || inventory.lowered.contains(&finding.id);
    let of = |rules: &[&str]| -> Vec<&Finding> {
        all.iter().copied().filter(|finding| matters(finding) && rules.contains(&finding.rule)).collect()
    };
    let first_of = |rules: &[&str]| of(rules).first().copied();
    let is_in_frontmatter = |found: &&Finding| match found.category {
        Category::Spec if matters(found) => found.rule != name_mismatch::RULE.id,
        _ => found.rule == frontmatter_invalid::RULE.id,
    };
    let (omitted, idle) = (first_of(&[manifest_omits_skill::RULE.id]), first_of(&[skill_idle::RULE.id]));
    let mut lines = vec![company::orphan(entry, omitted, idle, inventory)];
    lines.extend(all.iter().copied().filter(is_in_frontmatter).map(|finding| fault(finding, skill)));
    lines.extend(company::duplicates(entry, namesakes, first_of(library::ABOUT_NAMESAKES), inventory));
    lines.extend(of(&[trigger_overlap::RULE.id]).into_iter().map(|finding| company::collision(finding, inventory)));
    lines.extend(of(&[missing_file::RULE.id, reference_case::RULE.id]).into_iter().map(|it| needs::file(it, skill)));
    lines.extend(of(&[program_missing::RULE.id]).into_iter().map(|finding| needs::program(finding, skill)));
    lines.extend(of(health::ABOUT_SCRIPTS).into_iter().map(|finding| fault(finding, skill)));
    lines.extend(needs::urls(skill, &of(&[url_dead::RULE.id]), inventory.answers.as_ref()));
    lines.extend(needs::variables(skill, &of(&[variable_unset::RULE.id])));
    lines.push(needs::cost(skill));
    for finding in all.iter().filter(|finding| finding.tier > Tier::Could) {
        if lines.iter().all(|line| line.id != Some(finding.id)) {
            lines.push(fault(finding, skill));
        }
    }
    lines.sort_by_key(|line| line.check);
    lines
}

/// A finding of the audit that has no check of its own.
fn fault(finding: &Finding, skill: &AuditedSkill) -> CheckResult {
    let is_about_copies = [library::ABOUT_NAMESAKES, library::ABOUT_RIVALS].concat().contains(&finding.rule);
    let (check, title, brief) = match finding.category {
        Category::Security if finding.rule == drift::RULE.id => (Check::Security, "Changed", "changed"),
        Category::Security if finding.tier == Tier::Must => (Check::Security, "Unsafe", "unsafe"),
        Category::Security => (Check::Security, "Risky", "risky"),
        Category::Spec if finding.rule == name_mismatch::RULE.id => (Check::Orphan, "Wrong name", "name"),
        Category::Spec => (Check::Orphan, "Broken frontmatter", "broken"),
        Category::Health => (Check::Dependency, "Broken", "broken"),
        Category::Library if is_about_copies => (Check::Duplicate, "Duplicate", "duplicate"),
        Category::Library => (Check::Orphan, "Fault", "fault"),
        Category::Quality => (Check::Policy, "Fault", "quality"),
        Category::House => (Check::Policy, "Fault", "policy"),
    };
    let subject = if finding.members.len() > 1 { "" } else { "it " };
    let details = vec![format!("At: {}", needs::at(&finding.place, skill))];
    CheckResult::fault(check, finding, Brief::words(brief), format!("{title}: {subject}{}", finding.message), details)
}
