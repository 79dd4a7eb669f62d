//! Audits a stranger's skills, and keeps of each what its review will need.

use std::collections::BTreeSet;

use super::claims::Claims;
use super::gaps;
use crate::audit::packages::{self, Packages};
use crate::audit::{self, Outcome, Selection};
use crate::finding::{Cause, Finding};
use crate::judge::{Judge, JudgeInput, Task};
use crate::policy::Config;
use crate::rules::health::missing_file;
use crate::rules::vetting::{scope_unclear, script_unread};
use crate::rules::{self, Drafts, Subject};
use crate::source::Tree;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::paths;
use crate::unit::{Layout, Location, Metadata, PurposeKind, UnitKind};

/// What is kept of a skill for its review, besides its findings.
pub struct Examined {
    pub location: Location,
    /// Not if it is only the plugin around a chosen skill.
    pub(super) is_asked_for: bool,
    pub front: Frontmatter,
    pub(super) claims: Claims,
    pub(super) metadata: Metadata,
    /// The last line of the frontmatter.
    pub(super) front_lines: usize,
    pub(super) kind: PurposeKind,
    pub(super) has_boundaries: bool,
    needed_files: Vec<String>,
    packages: Packages,
    /// Why it was not read or judged in full.
    pub(super) gaps: Vec<String>,
}

impl Examined {
    fn of(skill: &Subject<'_>, selection: &Selection, is_online: bool) -> Self {
        Self {
            is_asked_for: skill.location.parts.iter().any(|part| selection.holds(&part.path)),
            location: skill.location.clone(),
            front: skill.front().clone(),
            claims: Claims::of(skill),
            metadata: skill.metadata.clone(),
            front_lines: skill.main().source()[..skill.front().body].lines().count(),
            kind: skill.purpose.kind,
            has_boundaries: scope_unclear::has_boundaries(skill),
            needed_files: gaps::needed_files(skill),
            packages: if is_online { Packages::of(skill) } else { Packages::default() },
            gaps: Vec::new(),
        }
    }

    /// For a SKILL.md that came with no folder. What it refers to is not missing then, and was not read either.
    pub fn note_given_alone(&mut self, findings: &mut Vec<Finding>) {
        let missed = findings.extract_if(.., |found| found.rule == missing_file::RULE.id);
        let missed = missed.map(|found| found.place.shown(&found.cause.key()));
        self.gaps.extend(gaps::not_given(missed.chain(self.needed_files.drain(..)).collect()));
    }

    /// Whether installing `self` brings `other` along.
    pub(super) fn comes_with(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.location, &other.location);
        paths::within(&ours.dir, &theirs.dir)
            || theirs.kind == UnitKind::Plugin && paths::within(&theirs.dir, &ours.dir)
    }
}

/// Audits the chosen skills under the default policy, since a target's own is never read.
pub fn examine(tree: &Tree, selection: &Selection, judge: Option<&Judge>, is_online: bool) -> (Outcome, Vec<Examined>) {
    let config = Config::for_strangers();
    let look = |skill: &Subject<'_>| {
        let judge_input = judge.map(|_| JudgeInput::of(skill, None, Task::Vet, tree.is_whole_machine()));
        (vetting_findings(skill), Examined::of(skill, selection, is_online), judge_input)
    };
    let layout = chosen_units(tree, selection, &config);
    let (mut outcome, looks) = audit::inspect(tree, layout, &config, selection, audit::Detail::Measurements, look);
    let (findings, mut examined, judge_inputs): (Vec<_>, Vec<_>, Vec<_>) = looks.into_iter().collect();
    let mut findings: Vec<Finding> = findings.into_iter().flatten().collect();
    drop_users_scripts(&mut findings, &outcome);
    outcome.findings.append(&mut findings);
    packages::check(&mut outcome, &Vec::from_iter(examined.iter().map(|one| &one.packages)), &config);
    if outcome.unanswered > 0 {
        for one in &mut examined {
            one.gaps.push("its packages were not looked up".to_owned());
        }
    }
    if let Some(judge) = judge {
        let unfinished =
            judge.review(&Vec::from_iter(judge_inputs.into_iter().flatten()), &mut outcome.findings, &config);
        for one in &mut examined {
            one.gaps.extend(unfinished.get(&one.location.dir).map(|why| format!("it was not judged, since {why}")));
        }
    }
    (outcome.sorted(), examined)
}

/// No report will cover the other skills, so whatever a chosen one uses of theirs is read as its own.
fn chosen_units(tree: &Tree, selection: &Selection, config: &Config) -> Layout {
    let mut layout = Layout::find(tree, config);
    let chosen: BTreeSet<String> = selection.dirs(&layout).into_iter().map(str::to_owned).collect();
    // Whatever is installed loads, wherever it was kept before.
    for location in &mut layout.locations {
        location.fixture = false;
    }
    layout.retain(|location| chosen.contains(&location.dir));
    layout
}

/// Outside `scripts`, a script that the audit does not miss is the user's own, or one that the skill makes.
fn drop_users_scripts(findings: &mut Vec<Finding>, audit: &Outcome) {
    let missed: Vec<&Finding> = audit.findings.iter().filter(|found| found.rule == missing_file::RULE.id).collect();
    let is_the_users = |found: &Finding| {
        found.rule == script_unread::RULE.id
            && matches!(&found.cause, Cause::Path(path) if !path.starts_with("scripts/"))
            && !missed.iter().any(|it| (&it.skill, &it.cause) == (&found.skill, &found.cause))
    };
    findings.retain(|found| !is_the_users(found));
}

/// What the rules that run only in `vet` find.
fn vetting_findings(skill: &Subject<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in rules::all().filter(|_| skill.location.is_skill()) {
        if let rules::Check::Vet(check) = rule.check {
            let mut drafts = Drafts::default();
            check(skill, &mut drafts);
            findings.append(&mut drafts.finish(rule, Some(&skill.metadata.owner(skill.location))));
        }
    }
    findings
}
