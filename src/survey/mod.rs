//! An audit of a library with all that looking after it needs: use, origins, drift and measurements.

pub mod baseline;
pub mod drift;
pub mod health;
mod profile;
mod quality;
mod shadows;
mod shelf;
pub mod upstream;

use std::collections::BTreeMap;

use anyhow::Result;
use baseline::Baseline;
pub use profile::{Entry, Profile};
pub use quality::Quality;
pub use shelf::{Paths, Shelf};

use crate::audit::{self, Outcome, Vitals, links};
use crate::finding::{Category, Finding, Tier};
use crate::installed::usage::{self, Use};
use crate::installed::{Locks, Status};
use crate::net::{Answer, Prober};
use crate::policy::state::State;
use crate::unit::{Metadata, listing};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub prober: Option<&'a Prober>,
    pub drift: bool,
    pub paths: Paths,
}

/// Every path in it is as the reader would write it.
#[derive(Default)]
pub struct Survey {
    pub outcome: Outcome,
    /// The skills that were asked about.
    pub profiles: Vec<Profile>,
    /// Every skill of the libraries, by folder.
    pub entries: BTreeMap<String, Entry>,
    /// What the skills' URLs answered, if they were asked.
    pub answers: Option<BTreeMap<String, Answer>>,
    /// The skills that the baseline has, and the libraries no longer do.
    pub removed: Vec<String>,
    /// The clients' settings files that were read.
    pub consulted: Vec<String>,
}

impl Survey {
    pub fn of(shelves: &[Shelf], options: Options<'_>) -> Result<Self> {
        let baseline = if options.drift { Baseline::read(&State::locate()?)? } else { None };
        let mut all = Self::default();
        for (index, shelf) in shelves.iter().enumerate() {
            let mut one = Self::of_one(shelf, options, baseline.as_ref());
            all.outcome = if index == 0 { one.outcome } else { all.outcome.merge(one.outcome) };
            all.profiles.extend(one.profiles.into_iter().map(|profile| Profile { shelf: index, ..profile }));
            all.entries.append(&mut one.entries);
            all.removed.append(&mut one.removed);
            all.consulted.append(&mut one.consulted);
            one.answers.into_iter().for_each(|answers| all.answers.get_or_insert_default().extend(answers));
        }
        Ok(all)
    }

    fn of_one(shelf: &Shelf, options: Options<'_>, baseline: Option<&Baseline>) -> Self {
        let (config, locks) = (&shelf.policy.config, Locks::new(&shelf.tree));
        let baseline = baseline.filter(|baseline| baseline.concerns(shelf));
        let (mut outcome, mut profiles) = shelf.inspect(|skill| Profile::of(skill, shelf, &locks, baseline.is_some()));
        profiles.retain(|profile| !profile.location.fixture);
        let answers = links::check(
            &mut outcome,
            &profiles.iter().map(|profile| &profile.links).collect::<Vec<_>>(),
            options.prober,
            config,
        );
        let mut entries = Entry::all(shelf);
        let mut more = Vec::new();
        if let Some(loading) = &shelf.loading {
            for (dir, used) in usage::read(loading) {
                entries.get_mut(dir).into_iter().for_each(|entry| entry.usage = used);
            }
            more.append(&mut shadows::find(&mut outcome, &entries, shelf));
            outcome.notices.extend_from_slice(&loading.notices);
            measure_listings(&mut outcome, &profiles, &entries, config.budgets.context_tokens);
        }
        let mut removed = Vec::new();
        if let Some(baseline) = baseline {
            removed = drift::compare(&mut profiles, baseline, shelf);
            more.extend(profiles.iter().flat_map(drift::finding));
        }
        outcome.findings.extend(audit::at_configured_tier(more, config));
        let mut outcome = outcome.decided(&shelf.policy, &shelf.selection);

        let shown = shelf.shown(options.paths);
        outcome.relocate(&shown);
        profiles.iter_mut().for_each(|profile| profile.relocate(&shown));
        let drifted = baseline.map(|_| profiles.iter().filter(|profile| profile.drift.is_some()).count());
        outcome.vitals = Some(Vitals { roots: shelf.roots().into_iter().map(&shown).collect(), drifted });
        Self {
            outcome: outcome.sorted(),
            profiles,
            entries: entries.into_iter().map(|(dir, entry)| (shown(&dir), entry.relocated(&shown))).collect(),
            answers,
            removed: removed.iter().map(|dir| shown(dir)).collect(),
            consulted: shelf.loading.iter().flat_map(|loading| loading.consulted.clone()).collect(),
        }
    }

    /// The outcome, in which an unused skill's faults other than security have dropped a tier.
    pub fn triaged(mut self) -> Outcome {
        let is_unused = |dir: &str| self.entries.get(dir).is_some_and(|entry| entry.usage == Use::Unused);
        for finding in self.outcome.findings.iter_mut().filter(|finding| finding.category != Category::Security) {
            let mut owners = finding.skill.iter().chain(finding.members.iter().map(|(member, _)| member)).peekable();
            if owners.peek().is_some() && owners.all(|owner| is_unused(&owner.dir)) {
                finding.tier = if finding.tier == Tier::Must { Tier::Should } else { Tier::Could };
            }
        }
        self.outcome.sorted()
    }

    /// For each skill's folder, the findings that it has a part in and that no decision accepts.
    pub fn findings_by_skill(&self) -> BTreeMap<&str, Vec<&Finding>> {
        let mut by_skill: BTreeMap<&str, Vec<&Finding>> = BTreeMap::new();
        for finding in self.outcome.findings.iter().filter(|finding| finding.counts()) {
            let owner = finding.skill.iter().filter(|_| finding.members.is_empty());
            for owner in owner.chain(finding.members.iter().map(|(member, _)| member)) {
                by_skill.entry(&owner.dir).or_default().push(finding);
            }
        }
        by_skill
    }
}

/// Each client lists only the skills that it loads.
fn measure_listings(
    outcome: &mut Outcome,
    profiles: &[Profile],
    entries: &BTreeMap<String, Entry>,
    context_tokens: usize,
) {
    let loaded_by = |client| -> Vec<&Metadata> {
        let loads = |entry: &&Entry| {
            entry.standings.iter().any(|standing| standing.client == client && standing.status == Status::Loads)
        };
        profiles
            .iter()
            .filter_map(|profile| entries.get(&profile.path))
            .filter(loads)
            .map(|entry| &entry.metadata)
            .collect()
    };
    outcome.listings = outcome
        .clients
        .iter()
        .flat_map(|&client| listing::measure(&loaded_by(client), &[client], context_tokens))
        .collect();
}
