//! The findings that depend on how a skill is used, and on the environment: R1 and R6.

use super::plugins::Plugin;
use super::usage::{DAYS, Use};
use super::{AuditedSkill, Entry, Status};
use crate::finding::{Finding, Owner, Place, Tier};
use crate::rules::health::{skill_idle, variable_unset};
use crate::rules::{Draft, Drafts};
use crate::text::paths;

pub const UNUSED: &str = "unused";

pub fn findings(skill: &AuditedSkill, entry: Option<&Entry>, plugins: &[Plugin]) -> Vec<Finding> {
    let Some(entry) = entry else { return Vec::new() };
    // Under its handle, a plugin's skill has other ids than the user's own of that name.
    let owner = Owner { dir: skill.path.clone(), name: entry.handle.clone() };
    let draft = |tier: Tier, message: String, advice: &str| Draft::at(tier, Place::file(&entry.file), message, advice);
    let plugin = plugins.iter().find(|plugin| paths::within(&plugin.path, &skill.path));
    let (mut idle, mut unset) = (Drafts::default(), Drafts::default());
    let is_refused = |state: &super::LoadState| matches!(state.status, Status::Refused(_));
    if !entry.load_states.is_empty() && entry.load_states.iter().all(is_refused) {
        idle.push(
            draft(Tier::Must, "is loaded by no client".to_owned(), "Mend that, or quarantine it.").key("refused"),
        );
    } else if entry.usage == Use::Unused && plugin.is_none_or(|plugin| plugin.usage == Use::Unused) {
        let message = format!("was not used in the last {DAYS} days");
        idle.push(draft(Tier::Must, message, "Quarantine it, unless you want it at hand.").key(UNUSED));
    }
    let is_off = entry.loaders().is_empty() && entry.load_states.iter().any(super::LoadState::is_off);
    for variable in skill.variables.iter().filter(|variable| !variable.is_set && !is_off) {
        let message = format!("needs `${}`, which is not set", variable.name);
        unset.push(draft(Tier::Should, message, "Set the variable.").key(&variable.name));
    }
    [idle.finish(&skill_idle::RULE, Some(&owner)), unset.finish(&variable_unset::RULE, Some(&owner))].concat()
}
