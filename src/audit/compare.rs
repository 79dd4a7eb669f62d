//! A full audit of the head less a full audit of the base, without auditing what cannot differ.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::changes::{Changes, Renames, is_plain};
use super::links::{self, Links};
use super::outcome::Audited;
use super::tree_audit::{TreeAudit, at_configured_tier};
use super::{
    Asking, Change, Comparison, Detail, Outcome, PolicyFrom, Selection, decide, pairing, policy, states, vendored,
    versions, woken,
};
use crate::finding::{Place, State, Tier};
use crate::judge::{Dossier, Earlier, Task};
use crate::policy::Invalid;
use crate::registry::{Locks, Provenance};
use crate::rules::security::capability_gain;
use crate::rules::{self, BaseUnit, Draft, Drafts, Subject};
use crate::source::Tree;
use crate::text::Text;
use crate::unit::{Contents, Layout, Location, Metadata};

pub struct Comparing<'a> {
    pub base: &'a Tree,
    pub head: &'a Tree,
    /// The base branch as it is now, which holds the policy. A change's author can choose the merge base.
    pub tip: &'a Tree,
    /// Whether the head is only one commit of a change.
    pub is_staged: bool,
    pub selection: &'a Selection,
    pub policy: PolicyFrom,
    /// Also audit the skills that the change cannot affect. SARIF needs every finding of the head.
    pub whole: bool,
    /// About the units that changed.
    pub asking: Asking<'a>,
}

pub fn compare(request: &Comparing<'_>) -> anyhow::Result<Outcome> {
    let outcome = difference(request);
    if !request.whole {
        request.base.excuse_damage_shared_with(request.head);
        request.head.excuse_damage_shared_with(request.base);
    }
    request.base.require_intact()?;
    request.head.require_intact()?;
    Ok(outcome?)
}

fn difference(request: &Comparing<'_>) -> Result<Outcome, Invalid> {
    let (policy, review) = policy::choose([request.base, request.tip, request.head], request.policy)?;
    let contents = Contents::default();
    let side = |tree| {
        TreeAudit::new(tree, Layout::find(tree, &policy.config), &policy.config, &contents, Detail::Measurements)
    };
    let renames = Renames { base: request.base, head: request.head };
    let (base, mut head) = rayon::join(|| side(request.base), || side(request.head));
    head.history = Some(&renames);
    if review.edits.is_empty() {
        policy::require_roots(request.head, &head.layout, &policy.config)?;
    }
    let changes = Changes::new(&base, &head);

    let head_metadata: Vec<Metadata> =
        head.layout.locations.par_iter().map(|location| head.metadata(location)).collect();
    let same_metadata = |location: &Location| {
        let index = head.layout.index_of(&location.dir)?;
        (head.layout.locations[index] == *location && !changes.touch(&location.file) && is_plain(&base, &location.file))
            .then(|| &head_metadata[index])
    };
    let other_metadata: Vec<Option<Metadata>> = base
        .layout
        .locations
        .par_iter()
        .map(|location| same_metadata(location).is_none().then(|| base.metadata(location)))
        .collect();
    let base_metadata: Vec<&Metadata> = base
        .layout
        .locations
        .iter()
        .zip(&other_metadata)
        .filter_map(|(location, metadata)| metadata.as_ref().or_else(|| same_metadata(location)))
        .collect();
    let head_metadata: Vec<&Metadata> = head_metadata.iter().collect();
    let pairs = pairing::pair(&base, &base_metadata, &head, &head_metadata);
    let pairs: Vec<(&Location, Option<&Location>)> = head
        .layout
        .locations
        .iter()
        .zip(pairs)
        .map(|(location, old)| (location, old.map(|old| &base.layout.locations[old])))
        .collect();
    let moves: BTreeMap<&str, &str> =
        pairs.iter().filter_map(|(new, old)| Some(((*old)?.dir.as_str(), new.dir.as_str()))).collect();

    let chosen = request.selection.dirs(&head.layout);
    let mut base_chosen = request.selection.dirs(&base.layout);
    base_chosen.extend(moves.iter().filter(|(_, new)| chosen.contains(*new)).map(|(old, _)| *old));
    let former = base.layout.locations.iter().zip(base_metadata.iter().copied());
    let former: Vec<_> = former.filter(|(location, _)| !location.fixture).collect();
    let (before, mut outcome) = rayon::join(
        || base.outcome(&base_metadata, &[], &base_chosen, request.selection),
        || head.outcome(&head_metadata, &former, &chosen, request.selection),
    );
    let follower = states::Follower { moves: &moves, decisions: &policy.decisions };
    outcome.notices.extend(review.notices);
    let mut notices = follower.settle(before.findings, &mut outcome.findings);

    let Asking { prober, judge } = request.asking;
    let tier = if request.is_staged { Tier::Should } else { Tier::Must };
    let versions = policy.config.require.version_bump.then_some(versions::Sides { base: &base, head: &head, tier });
    let selected = || Vec::from_iter(changes.paths().into_iter().filter(|path| request.selection.holds(path)));
    outcome.findings.extend(versions.iter().flat_map(|sides| sides.of_plugins(&selected())));
    let locks = [request.base, request.head].map(Locks::new);
    let audit_pair =
        |&(location, old): &(&Location, Option<&Location>)| -> Option<(Audited, Vec<String>, Links, Option<Dossier>)> {
            let change = changes.of(&base, old, &head, location);
            // A change cannot explain a host by naming it in a manifest.
            let in_known_plugin = || base.layout.manifests.plugin_of(&location.dir).map(|_| location);
            let owners =
                || old.or_else(in_known_plugin).map_or_else(|| head.owners(location), |known| base.owners(known));
            if change == Change::Unchanged {
                let mut audited = request.whole.then(|| head.audit_under(owners(), location, None, |_| ()).1)?;
                audited.findings.iter_mut().for_each(|finding| finding.state = State::Existing);
                audited.summary.change = Some(change);
                return Some((audited, Vec::new(), Links::default(), None));
            }
            let links_of = |skill: &Subject<'_>| prober.map(|_| Links::of(skill)).unwrap_or_default();
            let remember = |skill: &Subject<'_>| {
                (
                    BaseUnit::of(skill),
                    links_of(skill),
                    vendored::record(skill, &locks[0]),
                    judge.map(|_| Earlier::of(skill)),
                )
            };
            let (before, remembered) =
                old.map(|old| base.audit(old, None, remember)).map(|(_, audited, seen)| (audited, seen)).unzip();
            let (base_unit, old_links, record, earlier) = remembered.unwrap_or_default();
            let look = |skill: &Subject<'_>| {
                let is_stale = |origin: &Provenance| {
                    change == Change::Modified && record.as_ref().is_some_and(|old| old.entry == origin.entry)
                };
                let changed = || changes.own(&base, &head, location).collect::<Vec<_>>();
                let drift = vendored::record(skill, &locks[1])
                    .filter(is_stale)
                    .map(|origin| vendored::drift(skill, head.tree, &origin, &changed()));
                (
                    Links { known: old_links.urls.into_iter().map(|(url, _)| url).collect(), ..links_of(skill) },
                    drift.unwrap_or_default(),
                    // A fixture that is now loaded is as new as a unit that was added.
                    judge.map(|_| {
                        Dossier::of(
                            skill,
                            earlier.as_ref().filter(|_| old.is_some_and(|old| !old.fixture || location.fixture)),
                            Task::Audit,
                            false,
                        )
                    }),
                )
            };
            let (_, mut audited, (links, drift, dossier)) =
                head.audit_under(owners(), location, Some(&base_unit), look);
            audited.findings.extend(at_configured_tier(drift, &policy.config));
            audited.summary.change = Some(change);
            let versioned = versions.as_ref().zip(old).filter(|_| location.is_skill() && !location.fixture);
            audited.findings.extend(versioned.into_iter().flat_map(|(sides, old)| sides.of_skill(old, location)));
            audited.summary.base_tokens = before.as_ref().map(|before| before.summary.tokens);
            audited.summary.base_path = old.filter(|old| old.dir != location.dir).map(|old| old.dir.clone());
            let notices =
                follower.settle(before.map(|before| before.findings).unwrap_or_default(), &mut audited.findings);
            Some((audited, notices, links, dossier))
        };
    let audit_removed = |location: &Location| {
        let (metadata, mut audited, denials) =
            base.audit(location, None, |unit| unit.denials().map(str::to_owned).collect());
        audited.findings.iter_mut().for_each(|finding| finding.state = State::Fixed);
        let mut drafts = Drafts::default();
        let lifted = capability_gain::lifted(&denials, std::iter::empty(), Place::file(&location.file));
        lifted.into_iter().filter(|_| !location.fixture).for_each(|draft| drafts.push(draft));
        audited.findings.extend(base.finish(&capability_gain::RULE, drafts, Some(&metadata.owner(location))));
        audited.summary.change = Some(Change::Removed);
        audited.summary.capabilities.clear();
        audited.summary.base_tokens = Some(std::mem::take(&mut audited.summary.tokens));
        (Audited { unread: Vec::new(), benign: 0, ..audited }, Vec::new(), Links::default(), None)
    };
    let kept = pairs.par_iter().filter(|(location, _)| chosen.contains(location.dir.as_str())).filter_map(audit_pair);
    let removed =
        base.layout.locations.par_iter().filter(|location| {
            base_chosen.contains(location.dir.as_str()) && !moves.contains_key(location.dir.as_str())
        });
    let (mut all_links, mut dossiers) = (Vec::new(), Vec::new());
    for (audited, mut more, links, dossier) in kept.chain(removed.map(audit_removed)).collect::<Vec<_>>() {
        outcome.add(audited);
        notices.append(&mut more);
        all_links.push(links);
        dossiers.push(dossier);
    }
    links::check(&mut outcome, &all_links.iter().collect::<Vec<_>>(), prober, &policy.config);
    outcome.judged(judge, dossiers, &policy.config);
    outcome.notices.append(&mut notices);

    decide::apply(&mut outcome, &policy, request.whole && request.selection.holds(""));
    woken::reopen(&mut outcome, &policy.decisions, &base, &base_metadata);
    outcome.findings.extend(invalid_policy(request.head, &review.broken));
    outcome.comparison = Some(Comparison {
        base_always_loaded: before.always_loaded,
        base_listings: before.listings,
        base_instructions: before.instructions,
        policy_edits: review.edits,
    });
    Ok(outcome.sorted())
}

/// These come after the decisions and take no tier from the config, since nothing may excuse them.
fn invalid_policy(head: &Tree, broken: &[Invalid]) -> Vec<crate::finding::Finding> {
    let mut drafts = Drafts::default();
    for Invalid { path, line, reason } in broken {
        let text = head.read_path(path).and_then(|bytes| Text::decode(bytes.ok()?).ok()).unwrap_or_default();
        let span =
            crate::text::lines(text.as_str()).nth(line - 1).map_or(0..0, |(start, line)| start..start + line.len());
        let message = format!("`{path}` is no longer valid: {reason}");
        drafts.push(
            Draft::at(Tier::Must, Place::new(path, &text, &span), message, "Mend it, or every later audit will fail.")
                .key(*path),
        );
    }
    drafts.finish(&rules::library::policy_invalid::RULE, None)
}
