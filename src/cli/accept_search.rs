//! Finds the findings that `accept` was given the ids of, with no more work than those ids need.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;

use super::scope::Machine;
use super::target::{Diff, Extent, Target};
use crate::audit::recall::{self, Part, Recall};
use crate::audit::{Asking, Detail, Outcome, PolicyFrom, Selection};
use crate::finding::{By, Finding, Id, State};
use crate::judge;
use crate::machine::{AuditedSkill, Inventory, Library, Options, Paths, upstream};
use crate::rules::health::missing_file;
use crate::unit::Location;

/// Some findings exist only in a comparison. These are the bases that a pull request most often has.
const LIKELY_BASES: [&str; 6] = ["HEAD", "origin/HEAD", "origin/main", "origin/master", "main", "master"];

/// The findings of one repository, or of this machine.
pub struct Known {
    /// By id.
    pub findings: BTreeMap<String, Finding>,
    /// Where decisions on them go.
    pub file: PathBuf,
    /// Whether it took an inventory to find them.
    has_inventory: bool,
}

impl Known {
    fn new(file: PathBuf) -> Self {
        Self { findings: BTreeMap::new(), file, has_inventory: false }
    }

    fn add(&mut self, findings: impl IntoIterator<Item = Finding>) {
        let present = findings.into_iter().filter(|found| found.state != State::Fixed);
        self.findings.extend(present.map(|found| (found.id.to_string(), found)));
    }

    pub fn has_all(&self, prefixes: &[String]) -> bool {
        let has = |prefix: &String| {
            self.findings.range(prefix.clone()..).next().is_some_and(|(id, _)| id.starts_with(prefix))
        };
        prefixes.iter().all(has)
    }

    /// Only a comparison shows which other paths went with a missing one, and are one item with it.
    fn may_be_of_a_loss(&self, prefixes: &[String]) -> bool {
        let mut named = self.findings.iter().filter(|(id, _)| prefixes.iter().any(|prefix| id.starts_with(prefix)));
        named.any(|(_, found)| found.rule == missing_file::RULE.id && found.owed_to.is_none())
    }

    /// What an earlier audit says where to look for. A finding between units is left to the full search, since an
    /// inventory may put another in its place.
    fn add_recalled(&mut self, library: &Library, prefixes: &[String]) {
        let recall = library.selection.holds("").then(|| Recall::read(&library.tree, &library.layout)).flatten();
        if let Some(part) = recall.and_then(|recall| recall.around_findings(prefixes)).filter(|it| !it.with_library) {
            self.add(audited(library, &part).findings);
        }
    }

    /// The findings of an inventory, and those that only a run with `--online` makes.
    fn add_inventory(&mut self, libraries: &[Library]) -> Result<()> {
        let inventory = Inventory::of(libraries, Options { drift: true, runtime: true, ..Options::default() })?;
        let online = |skill: &AuditedSkill| [skill.links.as_if_dead(), upstream::possible_findings(skill)].concat();
        self.add(inventory.skills.iter().flat_map(online));
        self.add(inventory.outcome.findings);
        self.has_inventory = true;
        Ok(())
    }

    /// A judge's finding may be on any line. A short prefix would fit one by chance.
    fn add_judges(&mut self, library: &Library, prefixes: &[String]) {
        let long: Vec<&String> = prefixes.iter().filter(|it| it.len() >= Id::default().short().len()).collect();
        let is_wanted = |id: Id| long.iter().any(|prefix| id.to_string().starts_with(*prefix));
        if !long.is_empty() && !self.has_all(prefixes) {
            let (_, found) = library.inspect(Detail::Findings, |unit| judge::possible_findings(unit, is_wanted));
            self.add(found.into_iter().flatten());
        }
    }
}

fn audited(library: &Library, part: &Part) -> Outcome {
    let (outcome, _) = part.inspect(&library.tree, &library.layout, &library.policy.config, |_| ());
    let mut outcome = outcome.decided(&library.policy, &part.selection);
    outcome.relocate(library.shown(Paths::ForPeople));
    outcome
}

pub fn in_libraries(libraries: &[Library], prefixes: &[String]) -> Result<Known> {
    let mut known = Known::new(libraries[0].decisions_file.clone());
    if let [library] = libraries {
        known.add_recalled(library, prefixes);
    }
    if !known.has_all(prefixes) {
        known.add_inventory(libraries)?;
    }
    for library in libraries {
        known.add_judges(library, prefixes);
    }
    Ok(known)
}

/// `base` is a revision to compare with, whatever else is found.
pub fn in_target(target: &Target, base: Option<&str>, prefixes: &[String]) -> Result<Known> {
    let compare = |base: &str| {
        target.compare(&Diff::Revisions(base, None), PolicyFrom::Head, Extent::Affected, Asking::default())
    };
    let (library, mut known) = (target.library()?, Known::new(target.decisions_file()?));
    known.add_recalled(&library, prefixes);
    if !known.has_all(prefixes) {
        known.add(audited(&library, &Part { selection: library.selection.clone(), with_library: true }).findings);
    }
    library.tree.require_intact()?;
    known.add(base.map(compare).transpose()?.into_iter().flat_map(|outcome| outcome.findings));
    for base in LIKELY_BASES {
        if !known.has_all(prefixes) || known.may_be_of_a_loss(prefixes) {
            known.add(compare(base).into_iter().flat_map(|outcome| outcome.findings));
        }
    }
    if !known.has_all(prefixes) {
        known.add_inventory(std::slice::from_ref(&library))?;
    }
    known.add_judges(&library, prefixes);
    Ok(known)
}

/// What the audit of the installed units has of the findings that were `found` in a repository.
///
/// An id holds its unit's name, so only units of those names are audited. A project's plain `skills` folder is left
/// out, since no client loads it.
pub fn among_loaded(machine: &Machine, found: &[&Finding], source: Option<&Known>) -> Option<Known> {
    let units = found.iter().flat_map(|it| it.skill.iter().chain(it.members.iter().map(|(member, _)| member)));
    let names: BTreeSet<&str> = units.map(|unit| unit.name.as_str()).collect();
    let mut library = machine.open().ok()?;
    let mut layout = library.layout.clone();
    layout.retain(|unit| !unit.is_skill() || !library.load_states(&unit.dir).is_empty());
    library.layout = layout;
    let is_named = |unit: &&Location| {
        let front = unit.fields(unit.text(&library.tree).as_str());
        [front.name(), unit.folder.as_deref()].into_iter().flatten().any(|name| names.contains(name))
    };
    let dirs: Vec<String> = library.layout.locations.iter().filter(is_named).map(|unit| unit.dir.clone()).collect();
    if dirs.is_empty() {
        return None;
    }
    library.selection = Selection(dirs);
    let mut known = Known::new(library.decisions_file.clone());
    if source.is_some_and(|source| source.has_inventory) || found.iter().any(|it| recall::is_of_library(it)) {
        known.add_inventory(std::slice::from_ref(&library)).ok()?;
    } else {
        known.add(audited(&library, &Part { selection: library.selection.clone(), with_library: false }).findings);
    }
    let judges = found.iter().filter(|it| it.by == By::Judge).map(|it| it.id.to_string());
    known.add_judges(&library, &Vec::from_iter(judges));
    Some(known)
}
