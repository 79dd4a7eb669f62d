//! A full audit of the head less a full audit of the base, without auditing what cannot differ.

mod changes;
mod edits;
mod excused;
mod gone_live;
mod pairing;
mod renames;
mod sides;
mod states;
mod units;
mod vendored;
mod versions;

use std::sync::Arc;

use renames::Renames;
use sides::Sides;
use states::Follower;
use units::{Compared, Units};

use super::policy::{self, Review};
use super::{Asking, Comparison, Outcome, PolicyFrom, Selection, Workspace, decide, links};
use crate::cache::Cache;
use crate::finding::{Finding, Place, Tier, UnreadKind};
use crate::policy::{Config, Invalid, Org, Policy};
use crate::rules::library::policy_invalid;
use crate::rules::{BaseParties, Draft, Drafts};
use crate::source::Tree;
use crate::text;
use crate::unit::{Contents, Graph};

pub struct Comparing<'a> {
    /// A commit, or nothing.
    pub base: &'a Tree,
    pub head: &'a Tree,
    /// The base branch as it is now, which holds the policy. A change's author can choose the merge base.
    pub tip: &'a Tree,
    /// Whether the head is only one commit of a change.
    pub is_staged: bool,
    pub selection: &'a Selection,
    pub policy: PolicyFrom,
    pub org: Option<&'a Arc<Org>>,
    /// Also audit the skills that the change cannot affect. SARIF needs every finding of the head.
    pub whole: bool,
    /// About the units that changed.
    pub asking: Asking<'a>,
    pub cache: Option<Cache>,
}

pub fn compare(request: &Comparing<'_>) -> anyhow::Result<Outcome> {
    let contents = Contents::new(request.cache.clone());
    let outcome = open_and_compare(request, &contents).and_then(|mut outcome| {
        excused::note(&mut outcome, request, &contents)?;
        Ok(outcome)
    });
    contents.save();
    if !request.whole {
        request.base.excuse_damage_shared_with(request.head);
        request.head.excuse_damage_shared_with(request.base);
    }
    request.base.require_intact()?;
    request.head.require_intact()?;
    Ok(outcome?)
}

fn open_and_compare(request: &Comparing<'_>, contents: &Contents) -> Result<Outcome, Invalid> {
    let (policy, review) = policy::choose([request.base, request.tip, request.head], request.policy, request.org)?;
    let config = &policy.config;
    let open = |tree| Workspace::to_compare(tree, config, contents);
    let renames = Renames::new(request.base, request.head);
    let (base, head) = rayon::join(|| open(request.base), || open(request.head));
    let base_parties = BaseParties::new(base.tree, &base.layout);
    let head = head.at_head_of(&renames, &base_parties);
    if review.edits.is_empty() {
        policy::require_roots(request.head, &head.layout, config)?;
    }
    // The graph only saves loading units, so it is no use where all are audited, or where it cannot be kept.
    let cache = request.cache.as_ref().filter(|_| !request.whole);
    let graph = cache.map(|cache| Graph::of(base.sources(), cache));
    Ok(difference(request, &Sides::new(&base, &head, graph.as_ref(), request.selection), &policy, review))
}

fn difference(request: &Comparing<'_>, sides: &Sides<'_>, policy: &Policy, review: Review) -> Outcome {
    let follower = Follower { moves: &sides.moves, decisions: &policy.decisions };
    let (before, mut outcome) = sides.audit_libraries();
    outcome.notices.extend(review.notices);
    outcome.unread.retain(|file| file.kind != UnreadKind::Unknown || sides.changes.has(&file.path));
    let renamed_decisions = follower.settle(before.findings, &mut outcome.findings);
    outcome.add_carried(renamed_decisions);

    let units = Units::new(request, sides, &follower);
    outcome.findings.extend(units.plugin_versions());
    add_units(&mut outcome, units.compare_all(), request.asking, &policy.config);

    decide::apply(&mut outcome, policy, request.whole && request.selection.holds(""));
    gone_live::reopen(&mut outcome, &policy.decisions, sides);
    outcome.findings.extend(invalid_policy(request.head, &review.broken));
    outcome.comparison = Some(Comparison {
        base_always_loaded: before.always_loaded,
        base_listings: before.listings,
        base_instructions: before.instructions,
        policy_edits: review.edits,
    });
    outcome.sorted()
}

/// Adds each unit's results, and what the network and the judge say of those that changed.
fn add_units(outcome: &mut Outcome, units: Vec<Compared>, asking: Asking<'_>, config: &Config) {
    let (mut all_links, mut judge_inputs) = (Vec::new(), Vec::new());
    for unit in units {
        outcome.add(unit.audited);
        outcome.add_carried(unit.carried);
        all_links.push(unit.links);
        judge_inputs.push(unit.judge_input);
    }
    links::check(outcome, &Vec::from_iter(&all_links), asking.prober, config);
    outcome.judged(asking.judge, judge_inputs, config);
}

/// These come after the decisions and take no tier from the config, since nothing may excuse them.
fn invalid_policy(head: &Tree, broken: &[Invalid]) -> Vec<Finding> {
    let mut drafts = Drafts::default();
    for Invalid { path, line, reason } in broken {
        let text = head.text(path).unwrap_or_default();
        let span = text::lines(text.as_str()).nth(line - 1).map_or(0..0, |(start, line)| start..start + line.len());
        let message = format!("`{path}` is no longer valid: {reason}");
        let advice = "Mend it, or every later audit will fail.";
        drafts.push(Draft::at(Tier::Must, Place::new(path, &text, &span), message, advice).key(*path));
    }
    drafts.finish(&policy_invalid::RULE, None)
}
