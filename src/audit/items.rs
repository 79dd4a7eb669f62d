//! Groups findings into the items that a person looks at.

use std::collections::BTreeMap;

use super::Outcome;
use crate::finding::{Category, Cause, Finding, Id, State, Tier};
use crate::limits;

/// One thing to look at: a finding, and those in other units that have the same cause.
pub struct Item<'a> {
    pub finding: &'a Finding,
    pub copies: Vec<&'a Finding>,
}

impl Item<'_> {
    /// What it takes to accept all of it.
    pub fn distinct(&self) -> Vec<&Finding> {
        let mut seen = std::collections::BTreeSet::new();
        std::iter::once(self.finding).chain(self.copies.iter().copied()).filter(|it| seen.insert(it.id)).collect()
    }
}

impl Outcome {
    /// The findings that `wanted` keeps, grouped, gravest first.
    pub fn items(&self, wanted: impl Fn(&Finding) -> bool) -> Vec<Item<'_>> {
        let findings = self.findings.iter().filter(|finding| wanted(finding));
        let findings: Vec<_> =
            findings.map(|it| (it, common_cause(it).map(|cause| (cause, it.state, it.tier)))).collect();
        let mut sharers: BTreeMap<(Id, State, Tier), usize> = BTreeMap::new();
        findings.iter().filter_map(|(_, key)| *key).for_each(|key| *sharers.entry(key).or_default() += 1);

        let (mut items, mut index) = (Vec::<Item<'_>>::new(), BTreeMap::new());
        for (finding, common) in findings {
            let common = common.filter(|key| sharers[key] >= limits::SHARED_CAUSE);
            let key = common.unwrap_or_else(|| (own_cause(finding), finding.state, finding.tier));
            let at = *index.entry(key).or_insert(items.len());
            match items.get_mut(at) {
                Some(item) => item.copies.push(finding),
                None => items.push(Item { finding, copies: Vec::new() }),
            }
        }
        items
    }
}

/// Identical copies have one id. Units that share a file share its findings too.
fn own_cause(finding: &Finding) -> Id {
    let is_shared = finding.members.is_empty() && finding.inner_path() == finding.place.path;
    if is_shared { Id::of([finding.rule, &finding.place.path, &finding.cause.key()]) } else { finding.id }
}

/// What one decision or one edit would settle in many units: a host, a pasted line, a field or a house rule.
fn common_cause(finding: &Finding) -> Option<Id> {
    let key = match &finding.cause {
        Cause::Effect(effect) if finding.tier < Tier::Must && !effect.host.is_empty() => effect.host.as_str().into(),
        Cause::Effect(_) => finding.cause.key(),
        Cause::Named(name) if !name.is_empty() && matches!(finding.category, Category::House | Category::Spec) => {
            name.into()
        }
        _ => return None,
    };
    Some(Id::of([finding.rule, &key]))
}
