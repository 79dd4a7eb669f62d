//! Finds the decisions that are about a finding.

use std::collections::{BTreeMap, BTreeSet};

use super::released;
use crate::finding::{Finding, Id};
use crate::policy::{Decision, Decisions};
use crate::rules::health::link_dangling;
use crate::rules::security::unread_file;
use crate::text::paths;

pub struct Matcher<'a> {
    decisions: &'a Decisions,
    /// The decisions that match no id of today, and so may hold one that an earlier release gave: for each of their
    /// paths, the names of their units.
    unmatched: BTreeMap<&'a str, BTreeSet<&'a str>>,
    /// For each id that decisions list under `also`, their own ids.
    listed_by: BTreeMap<&'a str, Vec<&'a str>>,
}

impl<'a> Matcher<'a> {
    pub fn new<'f>(decisions: &'a Decisions, findings: impl IntoIterator<Item = &'f Finding>) -> Self {
        let mut matcher = Self { decisions, unmatched: BTreeMap::new(), listed_by: BTreeMap::new() };
        if decisions.accepted().next().is_none() {
            return matcher;
        }
        for decision in decisions.accepted() {
            for id in &decision.also {
                matcher.listed_by.entry(id).or_default().push(&decision.id);
            }
        }
        let current: BTreeSet<String> = findings.into_iter().map(|finding| finding.id.to_string()).collect();
        for Decision { path, skill, .. } in decisions.accepted().filter(|it| !current.contains(&it.id)) {
            matcher.unmatched.entry(path).or_default().insert(skill);
        }
        matcher
    }

    pub fn in_force(&self, finding: &Finding) -> Option<&'a Decision> {
        self.ids(finding).iter().find_map(|id| self.decisions.in_force(id))
    }

    /// A finding's id, those it would have if another of its places came first, those of earlier releases, and those
    /// of the decisions that accept it along with another.
    pub fn ids(&self, finding: &Finding) -> Vec<String> {
        let mut keys = vec![finding.cause.key().into_owned()];
        let mut ids = vec![finding.id];
        if !self.unmatched.is_empty() {
            keys.extend(released::keys(finding));
            keys.extend(finding.cause.key_with_temporary_paths());
            ids.extend(released::shared_id(finding));
        }
        let elsewhere = finding.repeats.iter().filter(|place| place.path != finding.place.path);
        for place in std::iter::once(&finding.place).chain(elsewhere) {
            ids.extend(keys.iter().map(|key| finding.id_at(place, key)));
        }
        // A plugin's hooks, and any agent file that a skill led to, were once audited as a part of that skill.
        let path = finding.place.path.as_str();
        let skills = self.unmatched.get(path).filter(|_| finding.is_in_agent_file);
        for skill in skills.into_iter().flatten() {
            ids.extend(keys.iter().map(|key| Id::of([finding.rule, skill, path, key])));
        }
        // A skill whose entry leads nowhere was once reported as unread.
        if let Some(skill) = finding.skill.as_ref().filter(|_| finding.rule == link_dangling::RULE.id) {
            let entry = paths::name(path);
            ids.push(Id::of([unread_file::RULE.id, &skill.name, entry, &format!("{entry}\n")]));
        }
        let mut ids: Vec<String> = ids.iter().map(Id::to_string).collect();
        let listing: Vec<&str> =
            ids.iter().filter_map(|id| self.listed_by.get(id.as_str())).flatten().copied().collect();
        ids.extend(listing.into_iter().map(str::to_owned));
        ids
    }
}
