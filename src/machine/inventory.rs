//! An audit of a library with all that looking after it needs: use, origins, drift and measurements.

use std::collections::BTreeMap;

use anyhow::Result;

use jiff::Timestamp;

use super::baseline::{self, Baseline};
use super::plugins::{self, Plugin};
use super::sightings::Sightings;
use super::usage::{Use, Uses};
use super::{AuditedSkill, Entry, Library, Paths, advice, drift, runtime, shadows};
use crate::audit::{self, Budget, Detail, Outcome, Overview, links};
use crate::finding::{Category, Finding, Tier};
use crate::judge::{Judge, JudgeInput, Task};
use crate::net::{Answer, Prober};
use crate::policy::Config;
use crate::policy::state::State;
use crate::registry::Locks;
use crate::text::{paths, shell_word, visible};
use crate::unit::{Metadata, listing};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub prober: Option<&'a Prober>,
    pub judge: Option<&'a Judge>,
    pub drift: bool,
    /// Whether to leave no note of the dependencies that are seen for the first time.
    pub is_dry_run: bool,
    /// Whether to add the findings that depend on use and on the environment.
    pub runtime: bool,
    pub paths: Paths,
    /// Of the units in the outcome.
    pub detail: Detail,
}

/// Every path in it is as the reader would write it.
#[derive(Default)]
pub struct Inventory {
    pub outcome: Outcome,
    /// The skills that were asked about.
    pub skills: Vec<AuditedSkill>,
    /// Their plugins, and any that have no skill.
    pub plugin_units: Vec<AuditedSkill>,
    /// The installed plugins.
    pub plugins: Vec<Plugin>,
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
        let mut sightings = if baseline.is_some() { Sightings::read(&State::locate()?)? } else { Sightings::none() };
        let mut all = Self::default();
        for (index, library) in libraries.iter().enumerate() {
            let mut one = Self::of_one(library, options, baseline.as_ref(), &mut sightings);
            all.outcome = if index == 0 { one.outcome } else { all.outcome.merge(one.outcome) };
            all.skills.extend(one.skills.into_iter().map(|skill| AuditedSkill { library: index, ..skill }));
            all.plugins.append(&mut one.plugins);
            all.plugin_units
                .extend(one.plugin_units.into_iter().map(|plugin| AuditedSkill { library: index, ..plugin }));
            all.entries.append(&mut one.entries);
            all.removed.append(&mut one.removed);
            all.consulted.append(&mut one.consulted);
            if let Some(answers) = one.answers {
                all.answers.get_or_insert_default().extend(answers);
            }
        }
        if baseline.is_some()
            && !options.is_dry_run
            && let Err(error) = sightings.save(&State::locate()?)
        {
            all.outcome.notices.push(visible(&format!("A change to new dependencies will go unseen: {error:#}.")));
        }
        Ok(all)
    }

    fn of_one(library: &Library, options: Options<'_>, baseline: Option<&Baseline>, sightings: &mut Sightings) -> Self {
        let config = &library.policy.config;
        let baseline = baseline.filter(|baseline| baseline.concerns(library));
        let (mut outcome, mut skills) = audit_skills(library, options, baseline);
        let all_links: Vec<_> = skills.iter().map(|skill| &skill.links).collect();
        let answers = links::check(&mut outcome, &all_links, options.prober, config);
        let mut entries = Entry::all(library);
        let (mut more, mut plugins) = (Vec::new(), Vec::new());
        if let Some(loading) = &library.loading {
            let uses = Uses::read(loading);
            note_usage(&mut entries, &skills, &uses, library);
            plugins = plugins::all(library, entries.values(), &uses);
            more.append(&mut shadows::find(&mut outcome, &entries, library));
            outcome.notices.extend_from_slice(&loading.notices);
        }
        let budgets =
            if library.loading.is_some() { measure(&mut outcome, &skills, &entries, config) } else { Vec::new() };
        if options.runtime {
            more.extend(skills.iter().flat_map(|skill| runtime::findings(skill, entries.get(&skill.path), &plugins)));
        }
        let mut removed = Vec::new();
        if let Some(baseline) = baseline {
            removed = drift::compare(&mut skills, baseline, library, sightings);
            more.extend(skills.iter().flat_map(drift::finding));
        }
        outcome.unread.extend(library.generated());
        outcome.findings.extend(audit::at_configured_tier(more, config));
        let mut outcome = outcome.decided(&library.policy, &library.selection);

        let shown = library.shown(options.paths);
        fit_advice(&mut outcome, library, &plugins);
        let removals = advice::removals(&outcome, library, &plugins);
        note_dangling_links(&mut outcome, library);
        outcome.relocate(&shown);
        for skill in &mut skills {
            skill.relocate(&shown);
        }
        plugins.retain(|plugin| {
            library.selection.holds(&plugin.path)
                || library.selection.0.iter().any(|part| paths::within(&plugin.path, part))
        });
        for plugin in &mut plugins {
            plugin.path = shown(&plugin.path);
        }
        let drifted = baseline.map(|_| skills.iter().filter(|skill| skill.drift.is_some()).count());
        outcome.overview =
            Some(Overview { roots: library.roots().into_iter().map(&shown).collect(), drifted, budgets, removals });
        let (skills, plugin_units) = skills.into_iter().partition(|unit| unit.location.is_skill());
        Self {
            outcome: outcome.sorted(),
            skills,
            plugin_units,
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

    /// Leaves only what has changed since the baseline: the drift, and the security findings that came with it.
    pub fn narrow_to_changes(&mut self) {
        self.skills.extend(self.plugin_units.extract_if(.., |plugin| plugin.drift.is_some()));
        let drifts: BTreeMap<&str, _> =
            self.skills.iter().filter_map(|skill| Some((&*skill.path, skill.drift.as_ref()?))).collect();
        let plugins: Vec<&str> = self.skills.iter().filter(|it| !it.location.is_skill()).map(|it| &*it.path).collect();
        self.outcome.findings.retain(|finding| {
            let dir = finding.skill.as_ref().map_or("", |unit| &unit.dir);
            let is_prompt = |plugin: &&&str| paths::within(plugin, dir) && !self.entries.contains_key(dir);
            let drift = drifts.get(dir).or_else(|| drifts.get(plugins.iter().find(is_prompt)?));
            finding.category == Category::Security && drift.is_some_and(|drift| drift.brings(finding))
        });
    }

    pub fn plugin_of(&self, path: &str) -> Option<&Plugin> {
        self.plugins.iter().find(|plugin| paths::within(&plugin.path, path))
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

fn audit_skills(library: &Library, options: Options<'_>, baseline: Option<&Baseline>) -> (Outcome, Vec<AuditedSkill>) {
    let (locks, judge) = (Locks::new(&library.tree), options.judge);
    let (mut outcome, skills) = library.inspect(options.detail, |skill| {
        let is_kept = baseline::is_recorded(skill.location) && !skill.location.fixture;
        let judge_input = judge.map(|_| JudgeInput::of(skill, None, Task::Audit, library.tree.is_whole_machine()));
        (is_kept.then(|| AuditedSkill::of(skill, library, &locks, baseline)), judge_input)
    });
    let (skills, judge_inputs): (Vec<_>, _) = skills.into_iter().unzip();
    outcome.judged(judge, judge_inputs, &library.policy.config);
    (outcome, skills.into_iter().flatten().collect())
}

fn note_usage(entries: &mut BTreeMap<String, Entry>, skills: &[AuditedSkill], uses: &Uses, library: &Library) {
    let installed_at: BTreeMap<&str, Timestamp> =
        skills.iter().filter_map(|skill| Some((&*skill.path, skill.provenance.as_ref()?.installed_at?))).collect();
    for (dir, entry) in entries {
        let saved = || library.root.join(&entry.file).metadata().ok()?.modified().ok()?.try_into().ok();
        entry.usage = uses.of_skill(&entry.load_states, installed_at.get(&**dir).copied().or_else(saved));
    }
}

fn fit_advice(outcome: &mut Outcome, library: &Library, plugins: &[Plugin]) {
    for finding in &mut outcome.findings {
        advice::fit(finding, library, plugins);
    }
}

fn note_dangling_links(outcome: &mut Outcome, library: &Library) {
    let typed = library.shown(Paths::ForPeople);
    for link in library.dangling() {
        let link = shell_word(&typed(link));
        outcome.notices.push(visible(&format!("A link leads to nothing; remove it with: rm {link}")));
    }
}

/// Each client lists only the skills that it loads. Gives the tokens that each always has, instructions included.
fn measure(
    outcome: &mut Outcome,
    skills: &[AuditedSkill],
    entries: &BTreeMap<String, Entry>,
    config: &Config,
) -> Vec<Budget> {
    outcome.listings.clear();
    let mut budgets = Vec::new();
    for &client in &outcome.clients {
        let cards: Vec<Metadata> =
            skills.iter().filter_map(|skill| entries.get(&skill.path)?.listed_in(client)).collect();
        outcome.listings.extend(listing::measure(&Vec::from_iter(&cards), &[client], config.budgets.context_tokens));
        let instructions = outcome.instructions.iter().filter(|preamble| preamble.client == client);
        let tokens = cards.iter().map(|card| card.tokens).chain(instructions.map(|preamble| preamble.tokens)).sum();
        budgets.push(Budget { client, skills: cards.len(), tokens });
    }
    outcome.always_loaded = budgets.iter().map(|budget| budget.tokens).max().unwrap_or(0);
    budgets
}
