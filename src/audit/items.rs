//! Groups findings into the items that a person looks at.

use std::collections::BTreeMap;

use jiff::civil::Date;

use super::Outcome;
use crate::finding::{Category, Cause, Finding, Id, State, Tier};
use crate::policy::Decision;
use crate::rules::health::{link_dangling, missing_task};
use crate::rules::security::{capability_gain, package_malicious, package_unpinned};
use crate::{catalog, limits};

/// One thing to look at: a finding, and the others that have the same cause.
pub struct Item<'a> {
    pub finding: &'a Finding,
    pub copies: Vec<&'a Finding>,
}

impl Item<'_> {
    /// Its findings, once for each id.
    pub fn distinct(&self) -> Vec<&Finding> {
        let mut seen = std::collections::BTreeSet::new();
        std::iter::once(self.finding).chain(self.copies.iter().copied()).filter(|it| seen.insert(it.id)).collect()
    }

    /// The one decision that accepts all of it.
    pub fn decision(&self, reason: &str, expires: Option<Date>) -> Decision {
        let mut decision = Decision::accepting(self.finding, reason, expires);
        decision.also = self.distinct()[1..].iter().map(|copy| copy.id.to_string()).collect();
        decision
    }
}

impl Outcome {
    /// The findings that `wanted` keeps, grouped, gravest first.
    pub fn items(&self, wanted: impl Fn(&Finding) -> bool) -> Vec<Item<'_>> {
        group(self.findings.iter().filter(|finding| wanted(finding)))
    }
}

/// One item for each cause, in the order of the first finding of each.
pub fn group<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Item<'a>> {
    let findings: Vec<_> = findings.map(|it| (it, common_cause(it).map(|cause| (cause, it.state, it.tier)))).collect();
    let mut sharers: BTreeMap<(Id, State, Tier), usize> = BTreeMap::new();
    for key in findings.iter().filter_map(|(_, key)| *key) {
        *sharers.entry(key).or_default() += 1;
    }
    let (mut items, mut index) = (Vec::<Item<'_>>::new(), BTreeMap::new());
    for (finding, common) in findings {
        // A field that a few units lack is more likely a slip in each than one habit.
        let is_of_field = matches!(finding.category, Category::House | Category::Spec);
        let common = common.filter(|key| !is_of_field || sharers[key] >= limits::SHARED_CAUSE);
        let key = common.unwrap_or_else(|| (own_cause(finding), finding.state, finding.tier));
        let at = *index.entry(key).or_insert(items.len());
        match items.get_mut(at) {
            Some(item) => item.copies.push(finding),
            None => items.push(Item { finding, copies: Vec::new() }),
        }
    }
    items
}

/// Identical copies of a skill have one id. Units that share a file share its findings too, and so do the copies of an
/// agent file that is kept once for each client.
pub(super) fn own_cause(finding: &Finding) -> Id {
    let key = finding.cause.key();
    if !finding.members.is_empty() {
        finding.id
    } else if finding.is_in_agent_file && !key.is_empty() && !finding.place.excerpt.is_empty() {
        Id::of([finding.rule, &key, &finding.place.excerpt])
    } else if finding.inner_path() == finding.place.path {
        Id::of([finding.rule, &finding.place.path, &key])
    } else {
        finding.id
    }
}

/// What one decision or edit would settle in many units: a party, a pasted line, a command, a field or a house rule.
pub(super) fn common_cause(finding: &Finding) -> Option<Id> {
    if let Some(owed_to) = &finding.owed_to {
        return Some(Id::of([finding.rule, owed_to]));
    }
    let key = match &finding.cause {
        Cause::Effect(effect) if finding.tier < Tier::Must && is_one_party(&effect.host) => {
            [std::slice::from_ref(&effect.host), &effect.objects[..]].concat().join("\n").into()
        }
        Cause::Effect(_) => finding.cause.key(),
        Cause::Named(name) if name.is_empty() => return None,
        Cause::Named(name) if matches!(finding.category, Category::House | Category::Spec) => name.into(),
        Cause::Named(name) if ABOUT_WHAT_RUNS.contains(&finding.rule) => name.into(),
        Cause::Named(name) if ABOUT_WHAT_IS_GONE.contains(&finding.rule) => name.into(),
        // The paths of a project's agent files all start from its top.
        Cause::Path(path) if finding.is_in_agent_file && finding.category == Category::Health => path.into(),
        _ => return None,
    };
    Some(Id::of([finding.rule, &key]))
}

/// The rules whose cause is a command, a grant or a package, which is the same thing in whichever unit it stands.
const ABOUT_WHAT_RUNS: &[&str] = &[capability_gain::RULE.id, package_malicious::RULE.id, package_unpinned::RULE.id];

/// The rules whose cause is one thing that the tree lacks, whichever unit misses it.
const ABOUT_WHAT_IS_GONE: &[&str] = &[link_dangling::RULE.id, missing_task::RULE.id];

fn is_one_party(host: &str) -> bool {
    !host.is_empty() && !catalog::is_shared_host(host)
}
