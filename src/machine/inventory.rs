//! An audit of a library with all that looking after it needs: use, origins, drift and measurements.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::Timestamp;

use super::advice::WayOut;
use super::baseline::{self, Baseline, Taken};
use super::notes::Note;
use super::plugins::{self, Plugin};
use super::sightings::Sightings;
use super::skill::Looking;
use super::usage::Uses;
use super::{AuditedSkill, Entry, Extent, Library, Paths, advice, drift, preloads, quarantine, runtime, shadows};
use crate::audit::{self, Budget, Detail, Outcome, Overview, SkillSummary, links};
use crate::finding::{Category, Finding, Id, Tier};
use crate::judge::{Judge, JudgeInput, Task};
use crate::net::{Answer, Prober};
use crate::policy::Config;
use crate::policy::state::State;
use crate::registry::Locks;
use crate::rules::health::missing_file;
use crate::rules::security::committed_secret;
use crate::text::{paths, shell_word, visible};
use crate::unit::{Location, Metadata, UnitKind, listing};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub prober: Option<&'a Prober>,
    pub judge: Option<&'a Judge>,
    pub drift: bool,
    /// Whether to leave no note of the dependencies that are seen for the first time.
    pub is_dry_run: bool,
    /// Whether to count every finding that depends on use and on the environment, and not only the MUSTs.
    pub runtime: bool,
    /// Whether to take what a new baseline needs.
    pub is_recording: bool,
    pub extent: Extent,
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
    /// Their plugins, any that have no skill, and on a machine the settings, commands and the like.
    pub other_units: Vec<AuditedSkill>,
    /// The installed plugins.
    pub plugins: Vec<Plugin>,
    /// The way to switch off each plugin that has been put in quarantine since the baseline, whole or in part.
    pub quarantined_plugins: Vec<String>,
    /// Every skill of the libraries, by folder.
    pub entries: BTreeMap<String, Entry>,
    /// What the skills' URLs answered, if they were asked.
    pub answers: Option<BTreeMap<String, Answer>>,
    /// What OpenClaw's daily notes name, and none did at the baseline.
    pub notes: Vec<Note>,
    /// For the harm that is confirmed, in the order in which to take them.
    pub ways_out: Vec<WayOut>,
    /// The clients' settings files that were read.
    pub consulted: Vec<String>,
    /// The findings that only `health` counts: unused skills, and variables and programs that may be missed.
    pub warnings: Vec<Finding>,
    /// The findings that have dropped a tier, since nobody uses their skills or their plugins are off.
    pub lowered: BTreeSet<Id>,
}

/// What the libraries of one inventory have in common.
struct Shared<'a> {
    options: Options<'a>,
    baseline: Option<Baseline>,
    uses: Uses,
    preloads: BTreeMap<String, String>,
}

impl Inventory {
    pub fn of(libraries: &[Library], options: Options<'_>) -> Result<Self> {
        let baseline = if options.drift { Baseline::read(&State::locate()?)? } else { None };
        let mut sightings = if baseline.is_some() { Sightings::read(&State::locate()?)? } else { Sightings::none() };
        let loadings: Vec<_> = libraries.iter().filter_map(|library| library.loading.as_ref()).collect();
        let preloads = if loadings.is_empty() { BTreeMap::new() } else { preloads::all(libraries) };
        let shared = Shared { options, baseline, uses: Uses::read(&loadings), preloads };
        let mut all = Self::default();
        for (index, library) in libraries.iter().enumerate() {
            all.add(Self::of_one(library, &shared, &mut sightings), index);
        }
        if let Some((library, baseline)) = libraries.first().zip(shared.baseline.as_ref()) {
            all.quarantined_plugins = quarantine::plugins_held(library, baseline);
        }
        if shared.baseline.is_some()
            && !options.is_dry_run
            && let Err(error) = sightings.save(&State::locate()?)
        {
            all.outcome.notices.push(visible(&format!("A change to new dependencies will go unseen: {error:#}.")));
        }
        Ok(all)
    }

    fn add(&mut self, mut one: Self, library: usize) {
        self.outcome = if library == 0 { one.outcome } else { std::mem::take(&mut self.outcome).merge(one.outcome) };
        self.skills.extend(one.skills.into_iter().map(|skill| AuditedSkill { library, ..skill }));
        self.other_units.extend(one.other_units.into_iter().map(|unit| AuditedSkill { library, ..unit }));
        self.plugins.append(&mut one.plugins);
        self.entries.append(&mut one.entries);
        self.notes.append(&mut one.notes);
        self.ways_out.append(&mut one.ways_out);
        self.warnings.append(&mut one.warnings);
        if self.consulted.is_empty() {
            self.consulted = one.consulted;
        }
        if let Some(answers) = one.answers {
            self.answers.get_or_insert_default().extend(answers);
        }
    }

    fn of_one(library: &Library, shared: &Shared<'_>, sightings: &mut Sightings) -> Self {
        let (config, options) = (&library.policy.config, shared.options);
        let baseline = shared.baseline.as_ref().filter(|it| library.is_listed_project() || it.concerns(library));
        let (mut outcome, mut units, notes) = audit_units(library, options, baseline);
        let all_links: Vec<_> = units.iter().map(|unit| &unit.links).collect();
        let answers = links::check(&mut outcome, &all_links, options.prober, config);
        let mut entries = Entry::all_to(options.extent, library);
        let (mut plugins, mut budgets) = (Vec::new(), Vec::new());
        if let Some(loading) = &library.loading {
            note_usage(&mut entries, &units, shared, library);
            plugins = plugins::all(library, entries.values(), &shared.uses);
            add_machines_findings(&mut outcome, &mut units, &entries, library);
            outcome.notices.extend_from_slice(&loading.notices);
            budgets = measure(&mut outcome, &units, &entries, config);
        }
        let has_runtime = options.runtime || library.loading.is_some();
        let at_runtime = if has_runtime { runtime::all(&units, &entries, &plugins, &outcome) } else { Vec::new() };
        let warnings: BTreeSet<Id> = at_runtime.iter().filter(|_| !options.runtime).map(|found| found.id).collect();
        let rest = baseline.map(|baseline| drift::compare(&mut units, baseline, library, sightings));
        let drifted = rest.as_ref().map(|_| units.iter().filter(|unit| unit.drift.is_some()).count());
        let drift::Rest { gone, no_baseline } = rest.unwrap_or_default();
        let more = units.iter().flat_map(drift::finding).chain(at_runtime).collect();
        outcome.findings.extend(audit::at_configured_tier(more, config));
        note_changes(&mut outcome, &units);
        outcome.unread.extend(library.generated());

        let mut outcome = settle(outcome, library, &units, &plugins, options);
        let ways_out = advice::ways_out(&outcome, &units, library, &plugins);
        outcome.overview = Some(Overview {
            roots: library.roots().into_iter().map(str::to_owned).collect(),
            drifted,
            no_baseline,
            gone,
            not_read: library.loading.iter().flat_map(|loading| loading.not_read.clone()).collect(),
            budgets,
            removals: ways_out.iter().map(|(finding, way)| way.removal(*finding)).collect(),
            ..Overview::default()
        });
        let is_warning = |found: &mut Finding| found.tier < Tier::Must && warnings.contains(&found.id);
        let consulted = library.loading.iter().flat_map(|loading| loading.consulted.clone()).collect();
        let (skills, other_units) = units.into_iter().partition(|unit| unit.location.is_skill() && !unit.is_gone());
        plugins.retain(|plugin| is_chosen(plugin, library));
        let rest = Self { ways_out: ways_out.into_iter().map(|(_, way)| way).collect(), notes, ..Self::default() };
        let mut one = Self { outcome, skills, other_units, plugins, entries, answers, consulted, ..rest };
        one.relocate(&library.shown(options.paths));
        one.warnings = one.outcome.findings.extract_if(.., is_warning).collect();
        Self { outcome: one.outcome.sorted(), ..one }
    }

    /// Writes each path of the library's tree as the reader would.
    fn relocate(&mut self, shown: &impl Fn(&str) -> String) {
        self.outcome.relocate(shown);
        for unit in self.skills.iter_mut().chain(&mut self.other_units) {
            unit.relocate(shown);
        }
        let entries = std::mem::take(&mut self.entries).into_iter();
        self.entries = entries.map(|(dir, entry)| (shown(&dir), entry.relocated(shown))).collect();
        let overviews = self.outcome.overview.iter_mut();
        let places = overviews.flat_map(|it| it.roots.iter_mut().chain(&mut it.no_baseline).chain(&mut it.gone));
        let plugins = self.plugins.iter_mut().map(|plugin| &mut plugin.path);
        for path in places.chain(plugins).chain(self.notes.iter_mut().map(|note| &mut note.path)) {
            *path = shown(path);
        }
    }

    /// The same, with the tiers that `check`, `status` and `health` all show.
    pub fn weighed(mut self) -> Self {
        for finding in &mut self.outcome.findings {
            if let Some(tier) = runtime::lowered(finding, &self.entries, &self.plugins) {
                finding.tier = tier;
                self.lowered.insert(finding.id);
            }
        }
        Self { outcome: self.outcome.sorted(), ..self }
    }

    pub fn triaged(self) -> Outcome {
        self.weighed().outcome
    }

    /// The units that the baseline has, that are no longer there, and that have no finding for it.
    pub fn gone(&self) -> &[String] {
        self.outcome.overview.as_ref().map_or(&[], |overview| &overview.gone)
    }

    /// Skills, and then the other units.
    pub fn units(&self) -> impl Iterator<Item = &AuditedSkill> {
        self.skills.iter().chain(&self.other_units)
    }

    /// For each of `libraries`, what a baseline is to record. It takes `is_recording`.
    pub fn take_snapshots(&mut self, libraries: usize) -> Vec<Taken> {
        let mut taken = vec![Taken::new(); libraries];
        for unit in self.skills.iter_mut().chain(&mut self.other_units) {
            taken[unit.library].extend(unit.snapshot.take().map(|snapshot| (unit.location.clone(), snapshot)));
        }
        taken
    }

    /// Leaves only what has changed since the baseline: the drift, and the security findings that came with it.
    pub fn narrow_to_changes(&mut self) {
        self.skills.extend(self.other_units.extract_if(.., |unit| unit.drift.is_some()));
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

fn audit_units(
    library: &Library,
    options: Options<'_>,
    baseline: Option<&Baseline>,
) -> (Outcome, Vec<AuditedSkill>, Vec<Note>) {
    let Options { judge, extent, is_recording, .. } = options;
    let looking = Looking { library, locks: Locks::new(&library.tree), baseline, extent, is_recording };
    let (mut outcome, units) = library.inspect(options.detail, |unit| {
        let judge_input = judge.map(|_| JudgeInput::of(unit, None, Task::Audit, library.tree.is_whole_machine()));
        let audited = baseline::is_recorded(library, unit.location).then(|| AuditedSkill::of(unit, &looking));
        (audited, Note::of(unit, &looking), judge_input)
    });
    let (units, notes, judge_inputs): (Vec<_>, Vec<_>, _) = units.into_iter().collect();
    let mut units: Vec<AuditedSkill> = units.into_iter().flatten().collect();
    outcome.findings.retain(|finding| !holds_only_in_a_repository(finding, library));
    if is_recording {
        note_known_findings(&mut units, &outcome);
    }
    outcome.judged(judge, judge_inputs, &library.policy.config);
    (outcome, units, notes.into_iter().flatten().collect())
}

/// Nobody shares the file in which a client keeps its servers' keys. And the user's own hooks run in every project, so
/// a path that starts at the project need not be in any one.
fn holds_only_in_a_repository(finding: &Finding, library: &Library) -> bool {
    let unit = || finding.skill.as_ref().and_then(|owner| library.layout.location(&owner.dir));
    let is_users_settings = |unit: &Location| unit.kind == UnitKind::Settings && !library.is_in_project(unit);
    finding.rule == committed_secret::RULE.id && library.is_excerpt(&finding.place.path)
        || finding.rule == missing_file::RULE.id && unit().is_some_and(is_users_settings)
}

/// A plugin's record has the findings of every unit in it.
fn note_known_findings(units: &mut [AuditedSkill], outcome: &Outcome) {
    let mut known: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for finding in outcome.findings.iter().filter(|finding| finding.category == Category::Security) {
        for folder in finding.skill.iter().flat_map(|unit| paths::ancestors(&unit.dir)) {
            known.entry(folder).or_default().insert(finding.id.to_string());
        }
    }
    for unit in units {
        if let Some(snapshot) = &mut unit.snapshot {
            snapshot.findings = Some(known.remove(unit.path.as_str()).unwrap_or_default());
        }
    }
}

fn note_changes(outcome: &mut Outcome, units: &[AuditedSkill]) {
    for AuditedSkill { path, name, location, .. } in units.iter().filter(|unit| unit.is_gone()) {
        let (kind, path, name) = (location.kind, path.clone(), name.clone());
        outcome.skills.push(SkillSummary { kind, path, name, ..SkillSummary::default() });
    }
    let drifts: BTreeMap<&str, _> = units.iter().filter_map(|it| Some((&*it.path, it.drift.as_ref()?))).collect();
    for summary in &mut outcome.skills {
        summary.changes = drifts.get(summary.path.as_str()).map(|drift| drift.changes.clone());
    }
}

/// Applies the decisions, and words each finding for someone who installed its unit.
fn settle(
    mut outcome: Outcome,
    library: &Library,
    units: &[AuditedSkill],
    plugins: &[Plugin],
    options: Options<'_>,
) -> Outcome {
    if library.is_listed_project() {
        // The budgets are those of a session here, and the notices on settings and on the policy are given once.
        (outcome.always_loaded, outcome.listings, outcome.instructions) = (0, Vec::new(), Vec::new());
        outcome.notices.clear();
    }
    let notices = outcome.notices.clone();
    let mut outcome = outcome.decided(&library.policy, &library.selection);
    if library.is_listed_project() || options.detail == Detail::NoFindings {
        outcome.notices = notices;
    }
    let typed = library.shown(Paths::ForPeople);
    let lost: Vec<&Location> = units.iter().filter(|unit| unit.is_gone()).map(|unit| &unit.location).collect();
    let unit_at = |dir: &str| library.layout.location(dir).or_else(|| lost.iter().copied().find(|it| it.dir == dir));
    for finding in &mut outcome.findings {
        advice::fit(finding, library, plugins);
        // Many files are called `settings.json` or `AGENTS.md`.
        if let Some(owner) = finding.skill.as_mut().filter(|_| library.loading.is_some())
            && let Some(unit) = unit_at(&owner.dir)
            && matches!(unit.kind, UnitKind::Settings | UnitKind::Instructions)
        {
            owner.name = typed(&owner.dir);
        }
    }
    for link in library.dangling() {
        let link = shell_word(&typed(link));
        outcome.notices.push(visible(&format!("A link leads to nothing; remove it with `rm {link}`.")));
    }
    outcome
}

fn is_chosen(plugin: &Plugin, Library { selection, .. }: &Library) -> bool {
    selection.holds(&plugin.path) || selection.0.iter().any(|part| paths::within(&plugin.path, part))
}

/// What only a machine can tell: which copy a client loads, which programs are gone, and which faults are in use.
fn add_machines_findings(
    outcome: &mut Outcome,
    units: &mut [AuditedSkill],
    entries: &BTreeMap<String, Entry>,
    library: &Library,
) {
    let config = &library.policy.config;
    let mut more = shadows::find(outcome, entries, library);
    more.extend(units.iter_mut().flat_map(|unit| std::mem::take(&mut unit.dead_wiring)));
    runtime::raise(&mut outcome.findings, units, entries, config);
    outcome.findings.extend(audit::at_configured_tier(more, config));
}

fn note_usage(entries: &mut BTreeMap<String, Entry>, skills: &[AuditedSkill], shared: &Shared<'_>, library: &Library) {
    let installed_at: BTreeMap<&str, Timestamp> =
        skills.iter().filter_map(|skill| Some((&*skill.path, skill.provenance.as_ref()?.installed_at?))).collect();
    for (dir, entry) in entries {
        let saved = || library.root.join(&entry.file).metadata().ok()?.modified().ok()?.try_into().ok();
        entry.usage = shared.uses.of_skill(&entry.load_states, installed_at.get(&**dir).copied().or_else(saved));
        entry.unlogged = shared.uses.unlogged(&entry.load_states);
        preloads::spare(entry, &shared.preloads);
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
