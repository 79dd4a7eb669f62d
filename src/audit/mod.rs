//! Runs the rules, applies the policy, and compares two audits.

mod compare;
mod decide;
mod installed;
mod items;
mod library;
pub mod links;
mod live;
mod matching;
mod outcome;
pub mod packages;
mod policy;
mod progress;
pub mod recall;
mod released;
#[cfg(test)]
mod rewording;
mod scrutiny;
mod surroundings;
#[cfg(any(test, fuzzing))]
pub mod trial;
mod workspace;

use std::collections::BTreeSet;

pub use compare::{Comparing, compare};
pub use items::{Item, group};
use library::Chosen;
use links::Links;
pub use live::{Edited, Live, link};
pub use matching::Matcher;
pub use outcome::{Budget, Change, Comparison, Outcome, Outside, Overview, Removal, SkillSummary, Tokens};
pub use policy::{PolicyEdit, PolicyFrom, read_decisions, read_policy, require_roots};
pub use workspace::at_configured_tier;
use workspace::{Past, Workspace};

use crate::cache::Cache;
use crate::judge::{Judge, JudgeInput, Task};
use crate::net::Prober;
use crate::policy::{Config, Policy};
use crate::rules::{History, Subject};
use crate::source::Tree;
use crate::text::paths;
use crate::unit::{Contents, Layout, Location, Metadata, room};

/// The parts of a tree that the user asked about. The empty path is all of it.
#[derive(Clone, Debug)]
pub struct Selection(pub Vec<String>);

impl Selection {
    pub fn all() -> Self {
        Self(vec![String::new()])
    }

    pub fn holds(&self, path: &str) -> bool {
        self.0.iter().any(|part| paths::within(part, path))
    }

    fn of<'a>(&'a self, layout: &'a Layout) -> Chosen<'a> {
        Chosen { selection: self, units: self.dirs(layout) }
    }

    /// The units under a chosen path, the skill that a chosen path lies in, and the plugins of those skills.
    pub fn dirs<'a>(&self, layout: &'a Layout) -> BTreeSet<&'a str> {
        let skills = self.skills(layout);
        let plugins = skills.iter().flat_map(|dir| layout.manifests.plugins_above(dir));
        let plugins: Vec<&Location> =
            plugins.filter_map(|plugin| layout.location(plugin).or_else(|| layout.owner(plugin))).collect();
        let is_chosen = |unit: &&Location| {
            !unit.is_skill()
                && (self.holds(&unit.dir)
                    || unit.parts.iter().flat_map(|part| part.paths()).any(|path| self.holds(path)))
        };
        layout.locations.iter().filter(is_chosen).chain(plugins).map(|unit| unit.dir.as_str()).chain(skills).collect()
    }

    /// The skills under a chosen path, and the skill that a chosen path lies in.
    pub fn skills<'a>(&self, layout: &'a Layout) -> BTreeSet<&'a str> {
        let is_chosen = |location: &&Location| {
            location.folders().any(|dir| self.holds(dir) || self.holds(&paths::join(dir, paths::name(&location.file))))
        };
        let owners = self.0.iter().filter_map(|part| layout.owner(part));
        layout.skills().filter(is_chosen).chain(owners).map(|location| location.dir.as_str()).collect()
    }
}

/// How much of each skill a report shows.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Detail {
    /// No rule is run. The units are only loaded, to be looked at.
    NoFindings,
    #[default]
    Findings,
    /// Also its tokens and capabilities.
    Measurements,
}

/// Whoever beyond the engine the user wants asked.
#[derive(Clone, Copy, Default)]
pub struct Asking<'a> {
    /// Whether URLs still answer.
    pub prober: Option<&'a Prober>,
    pub judge: Option<&'a Judge>,
}

/// Audits one tree. Every finding is new.
pub fn audit(
    tree: &Tree,
    layout: Layout,
    policy: &Policy,
    selection: &Selection,
    detail: Detail,
    Asking { prober, judge }: Asking<'_>,
) -> Outcome {
    let look = |unit: &Subject<'_>| {
        (
            prober.map(|_| Links::of(unit)),
            judge.map(|_| JudgeInput::of(unit, None, Task::Audit, tree.is_whole_machine())),
        )
    };
    let (mut outcome, looks) = inspect(tree, layout, &policy.config, selection, detail, look);
    let (links, judge_inputs): (Vec<_>, Vec<_>) = looks.into_iter().unzip();
    links::check(&mut outcome, &links.iter().flatten().collect::<Vec<_>>(), prober, &policy.config);
    outcome.judged(judge, judge_inputs, &policy.config);
    outcome.decided(policy, selection)
}

/// Audits one tree, with no decision applied, and takes a further `look` at each chosen skill while it is loaded.
/// What that gives is in the order of the outcome's skills.
pub fn inspect<T: Send>(
    tree: &Tree,
    layout: Layout,
    config: &Config,
    selection: &Selection,
    detail: Detail,
    look: impl Fn(&Subject<'_>) -> T + Sync,
) -> (Outcome, Vec<T>) {
    let contents = contents_of(tree);
    let is_whole = selection.holds("") && detail != Detail::NoFindings;
    let slot = is_whole.then(|| recall::Slot::of(tree, &layout)).flatten();
    let audited = run(&Workspace::new(tree, layout, config, &contents, detail), selection, look);
    contents.save();
    if let Some(slot) = slot {
        slot.remember(&audited.0);
    }
    audited
}

/// Audits one tree, with no decision applied. Fixes may draw on `history`.
pub fn with_history(
    tree: &Tree,
    layout: Layout,
    config: &Config,
    selection: &Selection,
    history: &dyn History,
) -> Outcome {
    let contents = contents_of(tree);
    let mut workspace = Workspace::new(tree, layout, config, &contents, Detail::Findings);
    workspace.history = Some(history);
    let (outcome, _) = run(&workspace, selection, |_| ());
    contents.save();
    outcome
}

fn contents_of(tree: &Tree) -> Contents {
    Contents::new(cache_of(tree))
}

/// Only what is on disk is likely to be audited again.
fn cache_of(tree: &Tree) -> Option<Cache> {
    let folders = tree.folders_on_disk();
    if folders.is_empty() { None } else { Cache::of(&folders) }
}

fn run<T: Send>(
    workspace: &Workspace<'_>,
    selection: &Selection,
    look: impl Fn(&Subject<'_>) -> T + Sync,
) -> (Outcome, Vec<T>) {
    let chosen = selection.of(&workspace.layout);
    let progress = progress::bar(chosen.units.len());
    let results = room::for_each(&workspace.layout.locations, |location, room| {
        if !chosen.units.contains(location.dir.as_str()) {
            return Ok((Metadata::read_within(workspace.tree, location, room)?, None));
        }
        let unit = workspace.load(location, room)?;
        let (metadata, audited, seen) = workspace.audit(location, &unit, Past::default(), &look);
        progress.inc(1);
        Ok((metadata, Some((audited, seen))))
    });
    let (metadata, units): (Vec<Metadata>, Vec<_>) = results.into_iter().unzip();

    let mut outcome = workspace.audit_library(workspace.members(&Vec::from_iter(&metadata)), &[], &chosen);
    progress.finish_and_clear();
    let mut looks = Vec::with_capacity(chosen.units.len());
    for (audited, seen) in units.into_iter().flatten() {
        outcome.add(audited);
        looks.push(seen);
    }
    (outcome, looks)
}

impl Outcome {
    /// This comes before the decisions, so that they cover what the judge finds.
    pub fn judged(&mut self, judge: Option<&Judge>, judge_inputs: Vec<Option<JudgeInput>>, config: &Config) {
        if let Some(judge) = judge {
            judge.review(&judge_inputs.into_iter().flatten().collect::<Vec<_>>(), &mut self.findings, config);
        }
    }

    /// Adds what the judge did, once it has been asked about everything.
    pub fn close(&mut self, judge: Option<&Judge>) {
        self.judgement = judge.map(Judge::finish);
        self.notices.extend(self.judgement.iter().flat_map(|judgement| judgement.notices()));
    }

    pub fn require_judged(&self) -> anyhow::Result<()> {
        self.judgement.as_ref().map_or(Ok(()), |judgement| judgement.require_success())
    }

    /// With the decisions applied, and the findings in order.
    pub fn decided(mut self, policy: &Policy, selection: &Selection) -> Self {
        decide::apply(&mut self, policy, selection.holds(""));
        self.sorted()
    }
}
