//! The findings that depend on how a skill is used and on what this machine has, and the tiers that its use gives.

use std::collections::BTreeMap;

use super::plugins::Plugin;
use super::usage::{DAYS, Use};
use super::{AuditedSkill, Entry, LoadState, Status};
use crate::audit::Outcome;
use crate::facts::How;
use crate::finding::{Category, Finding, Owner, Place, Tier};
use crate::policy::Config;
use crate::rules::health::{missing_file, program_missing, reference_case, skill_idle, variable_unset};
use crate::rules::{Draft, Drafts};
use crate::text::paths;

/// The key of the `skill-idle` finding that says so.
pub const UNUSED: &str = "unused";
/// `health` has these whatever their tier. The other commands count only their MUSTs.
pub const RULES: &[&str] = &[skill_idle::RULE.id, variable_unset::RULE.id, program_missing::RULE.id];

/// `outcome` is that of the audit.
pub fn all(
    skills: &[AuditedSkill],
    entries: &BTreeMap<String, Entry>,
    plugins: &[Plugin],
    outcome: &Outcome,
) -> Vec<Finding> {
    let known = skills.iter().filter_map(|skill| Some((skill, entries.get(&skill.path)?)));
    known.flat_map(|(skill, entry)| findings(skill, entry, plugins, &outcome.findings)).collect()
}

fn findings(skill: &AuditedSkill, entry: &Entry, plugins: &[Plugin], known: &[Finding]) -> Vec<Finding> {
    // Under its handle, a plugin's skill has other ids than the user's own of that name.
    let owner = Owner { dir: skill.path.clone(), name: entry.handle.clone() };
    let (mut unset, mut lacking) = (Drafts::default(), Drafts::default());
    let is_off = entry.loaders().is_empty() && entry.load_states.iter().any(LoadState::is_off);
    let tier = |is_sure: bool| if is_sure && entry.usage.last().is_some() { Tier::Must } else { Tier::Should };
    for variable in skill.variables.iter().filter(|variable| !variable.is_set && !is_off) {
        let message = format!("needs `${}`, which is not set", variable.name);
        let draft = Draft::at(tier(variable.is_vital), Place::file(&entry.file), message, "Set the variable.");
        unset.push(draft.key(&variable.name));
    }
    for lack in skill.lacks.iter().filter(|_| !is_off) {
        let message = format!("needs `{}`, which is not installed", lack.program);
        let draft =
            Draft::at(tier(lack.is_declared), lack.place.clone(), message, "Install it, or put it on the PATH.");
        lacking.push(draft.key(&lack.program));
    }
    [
        idle(skill, entry, plugins, known).finish(&skill_idle::RULE, Some(&owner)),
        unset.finish(&variable_unset::RULE, Some(&owner)),
        lacking.finish(&program_missing::RULE, Some(&owner)),
    ]
    .concat()
}

fn idle(skill: &AuditedSkill, entry: &Entry, plugins: &[Plugin], known: &[Finding]) -> Drafts<'static> {
    let draft = |tier: Tier, message: String, advice: &str| Draft::at(tier, Place::file(&entry.file), message, advice);
    let plugin = plugins.iter().find(|plugin| paths::within(&plugin.path, &skill.path));
    let is_refused = |state: &LoadState| matches!(state.status, Status::Refused(_));
    let says_why = |found: &Finding| {
        (found.tier, found.category) == (Tier::Must, Category::Spec)
            && found.skill.as_ref().is_some_and(|owner| owner.dir == skill.path)
    };
    let mut idle = Drafts::default();
    if !entry.load_states.is_empty() && entry.load_states.iter().all(is_refused) && !known.iter().any(says_why) {
        let message = "is loaded by no client".to_owned();
        idle.push(draft(Tier::Must, message, "Mend that, or quarantine it.").key("refused"));
    } else if entry.usage == Use::Unused && plugin.is_none_or(|plugin| plugin.usage == Use::Unused) {
        let message = format!("was not used in the last {DAYS} days");
        idle.push(draft(Tier::Should, message, "Quarantine it, unless you want it at hand.").key(UNUSED));
    }
    idle
}

/// A missing file is a MUST if a skill that is in use needs it, or if one that may be in use runs it.
pub fn raise(findings: &mut [Finding], skills: &[AuditedSkill], entries: &BTreeMap<String, Entry>, config: &Config) {
    let skills: BTreeMap<&str, &AuditedSkill> = skills.iter().map(|skill| (skill.path.as_str(), skill)).collect();
    let is_broken = |finding: &Finding| {
        let dir = finding.skill.as_ref()?.dir.as_str();
        let entry = entries.get(dir).filter(|entry| entry.usage != Use::Unused && !entry.loaders().is_empty())?;
        let reference = skills.get(dir)?.unresolved_at(&finding.place)?;
        let is_in_use = entry.usage.last().is_some();
        let is_its_own = finding.rule == missing_file::RULE.id && !finding.cause.key().starts_with("..");
        Some(match reference.how {
            How::Runs => is_in_use || reference.is_in_entry,
            _ => is_in_use && reference.is_in_entry && is_its_own,
        })
    };
    for finding in findings.iter_mut().filter(|finding| finding.tier == Tier::Should) {
        if [missing_file::RULE.id, reference_case::RULE.id].contains(&finding.rule) && is_broken(finding) == Some(true)
        {
            finding.tier = config.tier(finding.rule, Tier::Must).unwrap_or(finding.tier);
        }
    }
}

/// The faults of a skill that nobody uses matter one tier less, and those of a plugin that is off need no attention.
/// `None` for a finding that stays as it is, as each about security does.
pub fn lowered(finding: &Finding, entries: &BTreeMap<String, Entry>, plugins: &[Plugin]) -> Option<Tier> {
    let is_spared = finding.tier == Tier::Could || finding.category == Category::Security;
    if is_spared || RULES.contains(&finding.rule) || owners(finding).next().is_none() {
        return None;
    }
    let is_off = |owner: &Owner| plugins.iter().any(|plugin| !plugin.is_on && paths::within(&plugin.path, &owner.dir));
    let is_unused = |owner: &Owner| entries.get(&owner.dir).is_some_and(|entry| entry.usage == Use::Unused);
    if owners(finding).all(is_off) {
        Some(Tier::Could)
    } else if owners(finding).all(is_unused) {
        Some(if finding.tier == Tier::Must { Tier::Should } else { Tier::Could })
    } else {
        None
    }
}

/// The units that a finding is about.
pub(super) fn owners(finding: &Finding) -> impl Iterator<Item = &Owner> {
    finding.skill.iter().chain(finding.members.iter().map(|(member, _)| member))
}
