//! Runs the rules, applies the policy, and compares two audits.

mod changes;
mod compare;
mod decide;
mod items;
pub mod links;
mod outcome;
mod pairing;
mod policy;
mod progress;
mod released;
#[cfg(test)]
mod rewording;
mod states;
mod tree_audit;
#[cfg(any(test, fuzzing))]
pub mod trial;
mod vendored;
mod versions;
mod woken;

use std::collections::BTreeSet;

pub use compare::{Comparing, compare};
pub use items::Item;
use links::Links;
pub use outcome::{Budget, Change, Comparison, Outcome, Outside, Overview, Removal, SkillSummary, Tokens};
pub use policy::{PolicyEdit, PolicyFrom, read_policy, require_roots};
use rayon::prelude::*;
use tree_audit::TreeAudit;
pub use tree_audit::at_configured_tier;

use crate::judge::{Dossier, Judge, Task};
use crate::net::Prober;
use crate::policy::{Config, Policy};
use crate::rules::{History, Subject};
use crate::source::Tree;
use crate::text::paths;
use crate::unit::{Contents, Layout, Location, Metadata};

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
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Findings,
    /// Also its tokens and capabilities, which take a tenth of the time.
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
        (prober.map(|_| Links::of(unit)), judge.map(|_| Dossier::of(unit, None, Task::Audit, tree.is_whole_machine())))
    };
    let (mut outcome, looks) = inspect(tree, layout, &policy.config, selection, detail, look);
    let (links, dossiers): (Vec<_>, Vec<_>) = looks.into_iter().unzip();
    links::check(&mut outcome, &links.iter().flatten().collect::<Vec<_>>(), prober, &policy.config);
    outcome.judged(judge, dossiers, &policy.config);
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
    let contents = Contents::default();
    run(&TreeAudit::new(tree, layout, config, &contents, detail), selection, look)
}

/// Audits one tree, with no decision applied. Fixes may draw on `history`.
pub fn with_history(
    tree: &Tree,
    layout: Layout,
    config: &Config,
    selection: &Selection,
    history: &dyn History,
) -> Outcome {
    let contents = Contents::default();
    let mut side = TreeAudit::new(tree, layout, config, &contents, Detail::Findings);
    side.history = Some(history);
    run(&side, selection, |_| ()).0
}

fn run<T: Send>(
    side: &TreeAudit<'_>,
    selection: &Selection,
    look: impl Fn(&Subject<'_>) -> T + Sync,
) -> (Outcome, Vec<T>) {
    let chosen = selection.dirs(&side.layout);
    let progress = progress::bar(chosen.len());
    let audit =
        |location: &Location| match chosen.contains(location.dir.as_str()).then(|| side.audit(location, None, &look)) {
            Some((metadata, audited, seen)) => {
                progress.inc(1);
                (metadata, Some((audited, seen)))
            }
            None => (side.metadata(location), None),
        };
    let (metadata, audited): (Vec<Metadata>, Vec<_>) =
        side.layout.locations.par_iter().with_max_len(1).map(audit).unzip();
    let metadata: Vec<&Metadata> = metadata.iter().collect();

    let mut outcome = side.outcome(&metadata, &[], &chosen, selection);
    progress.finish_and_clear();
    let mut looks = Vec::with_capacity(chosen.len());
    for (audited, seen) in audited.into_iter().flatten() {
        outcome.add(audited);
        looks.push(seen);
    }
    (outcome, looks)
}

impl Outcome {
    /// This comes before the decisions, so that they cover what the judge finds.
    pub fn judged(&mut self, judge: Option<&Judge>, dossiers: Vec<Option<Dossier>>, config: &Config) {
        judge.inspect(|judge| {
            judge.review(&dossiers.into_iter().flatten().collect::<Vec<_>>(), &mut self.findings, config)
        });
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
