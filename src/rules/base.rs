//! What a comparison remembers of a skill at the base.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Subject;
use super::held::Held;
use crate::catalog::permissions::Breadth;
use crate::catalog::{Destination, Source};
use crate::dataflow::CapabilityKind::{Contacts, Names, Runs, RunsCodeFrom, SendsTo};
use crate::dataflow::{CapabilityKind, Event, Flows, Transfer};
use crate::facts::{Act, Fact, How, Offer, Payload, Stance};
use crate::finding::Id;
use crate::syntax::Format;
use crate::syntax::quoting::canonical;
use crate::text::{Secrets, paths};
use crate::unit::{Purpose, Reference, Target};

/// Each as it is written, and as it may be shown.
pub type Denials = BTreeMap<String, String>;

#[derive(Clone, Debug, Default)]
pub struct BaseUnit {
    /// Each file, and the key of each reference in it that led somewhere.
    resolved: BTreeSet<(String, String)>,
    pub(super) held: Held,
    pub capabilities: BTreeSet<(CapabilityKind, String)>,
    /// The key of each party in its ledger.
    pub parties: BTreeSet<String>,
    /// What it ran unasked, apart from quoting.
    commands: BTreeSet<String>,
    /// For each such command that is a hook, its events with their matchers.
    pub occasions: BTreeMap<String, Vec<(String, String)>>,
    /// What its settings forbade, or had the user asked about.
    pub denials: Denials,
    pub offers: BTreeMap<String, Offer>,
    /// Whether the skill was there at all.
    pub existed: bool,
    pub purpose: Option<Purpose>,
    /// The text of each fact that a purpose might explain.
    evidence: BTreeSet<Id>,
    /// Each site that it had to do with, and whether it sent data there or ran code from there.
    sites: BTreeSet<(String, Dealing)>,
    /// Those of the files that its commands and offers come from.
    secrets: Vec<Arc<Secrets>>,
}

impl BaseUnit {
    pub fn of(skill: &Subject<'_>) -> Self {
        let (found, lost): (Vec<_>, Vec<_>) =
            skill.unit.references.iter().partition(|reference| matches!(reference.target, Target::Found(_)));
        let lost: BTreeSet<_> = lost.into_iter().map(|reference| identity(skill, reference)).collect();
        let needed = found.into_iter().filter(|reference| is_dependency(skill, reference));
        let mut occasions: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for (_, [command, event, matcher]) in skill.occasions() {
            occasions.entry(canonical(command)).or_default().push((event.to_owned(), matcher.to_owned()));
        }
        let capabilities = skill.find_capabilities();
        Self {
            capabilities: capabilities.0.keys().cloned().collect(),
            parties: skill.flows.ledger.iter().map(|sighting| sighting.entry.party_key()).collect(),
            commands: capabilities
                .0
                .keys()
                .filter(|(kind, _)| *kind == CapabilityKind::RunsUnasked)
                .map(|(_, command)| canonical(command))
                .collect(),
            occasions,
            denials: skill.denials(),
            offers: skill.offers().map(|(_, offer)| (offer.name.clone(), offer.clone())).collect(),
            existed: true,
            held: Held::of(skill),
            purpose: Some(skill.purpose.clone()),
            evidence: skill
                .flows
                .events
                .iter()
                .filter(|event| !matches!(event.act(), Act::Write { .. }))
                .filter(|event| !matches!(event.act(), Act::Run(command) if !command.is(&["git"])))
                .map(|event| event.evidence())
                .collect(),
            sites: sites(skill.flows),
            secrets: secrets(skill),
            resolved: needed
                .map(|reference| identity(skill, reference))
                .filter(|identity| !lost.contains(identity))
                .collect(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Dealing {
    Any,
    Sends,
    Takes,
}

fn secrets(skill: &Subject<'_>) -> Vec<Arc<Secrets>> {
    let is_quoted = |fact: &Fact| matches!(fact.act, Act::Trigger { .. } | Act::Offer(_));
    let files = skill.unit.files.iter().filter(|file| file.facts().iter().any(is_quoted));
    files.map(|file| Arc::clone(file.text.secrets(&file.path))).collect()
}

fn sites(flows: &Flows<'_>) -> BTreeSet<(String, Dealing)> {
    let sent = flows.transfers.iter().map(|Transfer { event, to, payload, .. }| {
        (*event, to.clone(), if *payload == Payload::Data { Dealing::Sends } else { Dealing::Any })
    });
    let run = flows.executions.iter().flat_map(|run| {
        let downloads = run.code.iter().filter(|trace| trace.taint.source == Source::Download);
        downloads.map(|trace| (run.event, Destination::parse(trace.taint.origin.text()), Dealing::Takes))
    });
    let ordered = flows.events.iter().filter_map(|&event| match event.act() {
        Act::Obey { from, .. } | Act::FetchProgram { from, .. } | Act::UseRegistry { from } => {
            Some((event, from.clone(), Dealing::Takes))
        }
        Act::Redirect { to, .. } => Some((event, to.clone(), Dealing::Any)),
        _ => None,
    });
    let dealings = sent.chain(run).chain(ordered).flat_map(|(event, to, dealing)| {
        // What the base only forbade or kept among its tests is no precedent.
        let is_live = event.fact.context.stance == Stance::Does && event.file.reached;
        [(to.site(), Dealing::Any), (to.site(), if is_live { dealing } else { Dealing::Any })]
    });
    dealings.collect()
}

impl BaseUnit {
    /// `words` without the base's secrets, of which the head's files may no longer know.
    pub fn masked(&self, words: &str) -> String {
        self.secrets.iter().fold(words.to_owned(), |words, secrets| secrets.remove_from(&words).into_owned())
    }

    pub fn has(&self, kind: CapabilityKind, object: &str) -> bool {
        self.capabilities.contains(&(kind, object.to_owned()))
    }

    /// Whether the base had this capability. A command that is only quoted otherwise is the same, and so is
    /// a script that is gone, which is then known by its name alone.
    pub fn can(&self, power: &(CapabilityKind, String)) -> bool {
        let had = |kind: CapabilityKind| self.has(kind, &power.1);
        let is_its_path = |(kind, path): &(CapabilityKind, String)| *kind == Runs && paths::name(path) == power.1;
        self.capabilities.contains(power)
            || power.0 == Runs && self.capabilities.iter().any(is_its_path)
            || power.0 == Names && [SendsTo, RunsCodeFrom, Contacts, Runs].into_iter().any(had)
            || power.0 == CapabilityKind::RunsUnasked && self.commands.contains(&canonical(&power.1))
    }

    /// Whether the base had the very text of `event`.
    pub fn had(&self, event: Event<'_>) -> bool {
        self.evidence.contains(&event.evidence())
    }

    pub fn knew(&self, to: &Destination) -> bool {
        self.sites.contains(&(to.site(), Dealing::Any))
    }

    /// Whether the base already did there what `event` does.
    pub fn did_the_same(&self, event: Event<'_>, to: &Destination) -> bool {
        let dealing = if matches!(event.act(), Act::Send { .. }) { Dealing::Sends } else { Dealing::Takes };
        self.sites.contains(&(to.site(), dealing))
    }
}

impl<'a> Subject<'a> {
    pub fn denials(&self) -> Denials {
        let mut denials = Denials::new();
        for event in &self.flows.events {
            if let Act::Grant { what, breadth: Breadth::Denial } = event.act() {
                denials.insert(what.clone(), event.file.place(&event.fact.span).shown(what));
            }
        }
        denials
    }

    /// Each hook's command, event and matcher.
    pub fn occasions(&self) -> impl Iterator<Item = (Event<'a>, [&'a str; 3])> {
        self.flows.events.iter().filter_map(|&at| match at.act() {
            Act::Occasion { command, event, matcher } => Some((at, [command, event, matcher].map(String::as_str))),
            _ => None,
        })
    }

    pub fn offers(&self) -> impl Iterator<Item = (Event<'a>, &'a Offer)> {
        self.flows
            .events
            .iter()
            .filter_map(|&event| if let Act::Offer(offer) = event.act() { Some((event, offer)) } else { None })
    }

    /// Whether the skill was there at the base, and had nothing to do with `host`.
    pub fn is_new_host(&self, host: &str) -> bool {
        let knew = |before: &BaseUnit| [SendsTo, Contacts, RunsCodeFrom].into_iter().any(|kind| before.has(kind, host));
        !host.is_empty() && self.before.is_some_and(|before| before.existed && !knew(before))
    }

    /// Whether a reference that leads nowhere did lead somewhere at the base.
    pub fn has_lost(&self, reference: &Reference) -> bool {
        self.before.is_some_and(|before| before.resolved.contains(&identity(self, reference)))
            && is_dependency(self, reference)
    }
}

fn identity(skill: &Subject<'_>, reference: &Reference) -> (String, String) {
    (paths::relative(&skill.location.dir, &skill.unit.files[reference.file].path), reference.key.clone())
}

/// Whether the skill would miss a file that it names, were that file to go.
fn is_dependency(skill: &Subject<'_>, reference: &Reference) -> bool {
    // For any other unit, the rule weighs each loss.
    if !skill.location.is_skill() {
        return true;
    }
    let (file, mention) = (&skill.unit.files[reference.file], reference.mention(skill.unit));
    let is_users = matches!(&reference.target, Target::Found(path) if !paths::within(&skill.location.dir, path))
        && !mention.path.contains('/');
    let is_named_in_passing = || {
        let framing = reference.framing(skill.unit);
        file.format != Format::Markdown
            || reference.file != 0 && !framing.directs
            || !mention.path.contains('/') && (framing.is_hedged() || !framing.directs)
    };
    mention.how != How::Names || !is_users && !is_named_in_passing()
}
