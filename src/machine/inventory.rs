//! An audit of a library with all that looking after it needs: use, origins, drift and measurements.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Status;
use super::baseline::{self, Baseline};
use super::usage::{self, Use};
use super::{AuditedSkill, Entry, Library, Paths, drift, shadows};
use crate::audit::{self, Outcome, Overview, links};
use crate::finding::{Category, Finding, Tier};
use crate::judge::{Dossier, Judge, Task};
use crate::net::{Answer, Prober};
use crate::policy::state::State;
use crate::registry::Locks;
use crate::unit::{Metadata, listing};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub prober: Option<&'a Prober>,
    pub judge: Option<&'a Judge>,
    pub drift: bool,
    pub paths: Paths,
}

/// Every path in it is as the reader would write it.
#[derive(Default)]
pub struct Inventory {
    pub outcome: Outcome,
    /// The skills that were asked about.
    pub skills: Vec<AuditedSkill>,
    /// Their plugins, and any that have no skill.
    pub plugins: Vec<AuditedSkill>,
    /// Every skill of the libraries, by folder.
    pub entries: BTreeMap<String, Entry>,
    /// What the skills' URLs answered, if they were asked.
    pub answers: Option<BTreeMap<String, Answer>>,
    /// The skills that the baseline has, and the libraries no longer do.
    pub removed: Vec<String>,
    /// The clients' settings files that were read.
    pub consulted: Vec<String>,
}

impl Inventory {
    pub fn of(libraries: &[Library], options: Options<'_>) -> Result<Self> {
        let baseline = if options.drift { Baseline::read(&State::locate()?)? } else { None };
        let mut all = Self::default();
        for (index, library) in libraries.iter().enumerate() {
            let mut one = Self::of_one(library, options, baseline.as_ref());
            all.outcome = if index == 0 { one.outcome } else { all.outcome.merge(one.outcome) };
            all.skills.extend(one.skills.into_iter().map(|skill| AuditedSkill { library: index, ..skill }));
            all.plugins.extend(one.plugins.into_iter().map(|plugin| AuditedSkill { library: index, ..plugin }));
            all.entries.append(&mut one.entries);
            all.removed.append(&mut one.removed);
            all.consulted.append(&mut one.consulted);
            one.answers.into_iter().for_each(|answers| all.answers.get_or_insert_default().extend(answers));
        }
        Ok(all)
    }

    fn of_one(library: &Library, options: Options<'_>, baseline: Option<&Baseline>) -> Self {
        let (config, locks) = (&library.policy.config, Locks::new(&library.tree));
        let baseline = baseline.filter(|baseline| baseline.concerns(library));
        let (mut outcome, skills) = library.inspect(|skill| {
            let is_kept = baseline::is_recorded(skill.location) && !skill.location.fixture;
            let dossier = options.judge.map(|_| Dossier::of(skill, None, Task::Audit, library.tree.is_whole_machine()));
            (is_kept.then(|| AuditedSkill::of(skill, library, &locks, baseline)), dossier)
        });
        let (skills, dossiers): (Vec<_>, _) = skills.into_iter().unzip();
        outcome.judged(options.judge, dossiers, config);
        let mut skills: Vec<AuditedSkill> = skills.into_iter().flatten().collect();
        let answers = links::check(
            &mut outcome,
            &skills.iter().map(|skill| &skill.links).collect::<Vec<_>>(),
            options.prober,
            config,
        );
        let mut entries = Entry::all(library);
        let mut more = Vec::new();
        if let Some(loading) = &library.loading {
            for (dir, used) in usage::read(loading) {
                entries.get_mut(dir).into_iter().for_each(|entry| entry.usage = used);
            }
            more.append(&mut shadows::find(&mut outcome, &entries, library));
            outcome.notices.extend_from_slice(&loading.notices);
            measure_listings(&mut outcome, &skills, &entries, config.budgets.context_tokens);
        }
        let mut removed = Vec::new();
        if let Some(baseline) = baseline {
            removed = drift::compare(&mut skills, baseline, library);
            more.extend(skills.iter().flat_map(drift::finding));
        }
        outcome.findings.extend(audit::at_configured_tier(more, config));
        let mut outcome = outcome.decided(&library.policy, &library.selection);

        let shown = library.shown(options.paths);
        outcome.relocate(&shown);
        skills.iter_mut().for_each(|skill| skill.relocate(&shown));
        let drifted = baseline.map(|_| skills.iter().filter(|skill| skill.drift.is_some()).count());
        outcome.overview = Some(Overview { roots: library.roots().into_iter().map(&shown).collect(), drifted });
        let (skills, plugins) = skills.into_iter().partition(|unit| unit.location.is_skill());
        Self {
            outcome: outcome.sorted(),
            skills,
            plugins,
            entries: entries.into_iter().map(|(dir, entry)| (shown(&dir), entry.relocated(&shown))).collect(),
            answers,
            removed: removed.iter().map(|dir| shown(dir)).collect(),
            consulted: library.loading.iter().flat_map(|loading| loading.consulted.clone()).collect(),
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
    skills: &[AuditedSkill],
    entries: &BTreeMap<String, Entry>,
    context_tokens: usize,
) {
    let loaded_by = |client| -> Vec<&Metadata> {
        let loads = |entry: &&Entry| {
            entry.load_states.iter().any(|state| state.client == client && state.status == Status::Loads)
        };
        skills.iter().filter_map(|skill| entries.get(&skill.path)).filter(loads).map(|entry| &entry.metadata).collect()
    };
    outcome.listings = outcome
        .clients
        .iter()
        .flat_map(|&client| listing::measure(&loaded_by(client), &[client], context_tokens))
        .collect();
}
