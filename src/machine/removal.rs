//! What moves when a unit is put in quarantine, why it might be, and what that does to the rest of its library.

use std::path::PathBuf;

use super::baseline::{Baseline, Snapshot};
use super::custody::Custody;
use super::{Library, LoadState, Paths, Status, advice, runtime};
use crate::audit::Outcome;
use crate::audit::recall::Recall;
use crate::finding::{Finding, Tier};
use crate::policy::state::State;
use crate::rules::Subject;
use crate::source::EntryKind;
use crate::text::{paths, visible};
use crate::unit::Location;

pub struct Removal {
    pub name: String,
    /// What moves, as people write it.
    pub shown: Vec<String>,
    pub gravest: Option<Finding>,
    /// Whether a file of it is new or changed since the baseline.
    pub has_drifted: bool,
    pub notes: Vec<String>,
}

impl Removal {
    /// Only the unit is audited, with those inside it and any that would load in its place.
    pub fn of(library: &Library, location: &Location) -> Self {
        let (config, shown) = (&library.policy.config, library.shown(Paths::ForPeople));
        let (recall, successors) = (Recall::of(&library.tree, &library.layout, config), successors(library, location));
        let own = library.layout.locations.iter().map(|unit| &unit.dir).filter(|dir| paths::within(&location.dir, dir));
        let part = recall.around_units(successors.iter().copied().chain(own).cloned().collect());
        // A damaged baseline must not keep a harmful skill in place.
        let baseline = State::locate().ok().and_then(|state| Baseline::read(&state).ok()?);
        let was = baseline.as_ref().and_then(|baseline| baseline.skills.get(&library.absolute(&location.dir)));
        let look = |unit: &Subject<'_>| {
            let has_drifted = || was.is_some_and(|was| has_changed(was, &Snapshot::of(unit, library, None)));
            (unit.location.dir == location.dir).then(|| (unit.metadata.name.clone(), has_drifted()))
        };
        let (outcome, seen) = part.inspect(&library.tree, &library.layout, config, look);
        let (name, has_drifted) = seen.into_iter().flatten().next().unwrap_or_else(|| ("skill".to_owned(), false));
        let outcome = outcome.decided(&library.policy, &part.selection);

        let mut notes: Vec<String> = successors.iter().map(|dir| succession(library, dir, &outcome)).collect();
        notes.extend(neighbours(library, location, &recall));
        let custody = Custody::of(library, &location.dir);
        if custody.is_tracked {
            notes.push("git tracks it, and will show it as deleted.".to_owned());
        }
        if custody.is_managed {
            notes.push("Its client may bring it back with the next update.".to_owned());
        }
        let is_grave = |found: &Finding| found.counts() && found.tier > Tier::Could && is_about(found, &location.dir);
        let mut gravest = outcome.findings.into_iter().find(is_grave);
        if let Some(finding) = &mut gravest {
            finding.relocate(&shown);
        }
        let notes = notes.iter().map(|note| visible(note)).collect();
        Self {
            name,
            shown: what_moves(library, location).into_iter().map(shown).collect(),
            gravest,
            has_drifted,
            notes,
        }
    }
}

fn has_changed(was: &Snapshot, now: &Snapshot) -> bool {
    now.files.iter().any(|(inner, file)| was.files.get(inner).is_none_or(|old| old.id != file.id))
}

/// Whether it is about the unit at `dir`, or one inside that.
fn is_about(finding: &Finding, dir: &str) -> bool {
    runtime::owners(finding).any(|unit| paths::within(dir, &unit.dir))
}

/// The skills that a client passes over for this one.
fn successors<'a>(library: &'a Library, location: &Location) -> Vec<&'a String> {
    let is_behind_it = |state: &LoadState| matches!(&state.status, Status::Shadowed(winner) if *winner == location.dir);
    let all = library.loading.iter().flat_map(|loading| &loading.load_states);
    all.filter(|(_, states)| states.iter().any(is_behind_it)).map(|(dir, _)| dir).collect()
}

fn succession(library: &Library, dir: &str, outcome: &Outcome) -> String {
    let shown = library.shown(Paths::ForPeople)(dir);
    if outcome.findings.iter().any(|found| advice::is_malware(found) && is_about(found, dir)) {
        format!("{shown} will load in its place, and harm is confirmed in it. Quarantine it too.")
    } else {
        format!("{shown} will load in its place.")
    }
}

fn neighbours(library: &Library, location: &Location, recall: &Recall) -> Vec<String> {
    let (shown, mut notes) = (library.shown(Paths::ForPeople), Vec::new());
    for moved in what_moves(library, location) {
        let inside = library.layout.locations.iter().filter(|unit| paths::within(moved, &unit.dir));
        for unit in inside.filter(|unit| unit.dir != location.dir) {
            notes.push(format!("{} is inside it, and goes with it.", shown(&unit.dir)));
        }
        for user in recall.users_of(moved).into_iter().filter(|user| *user != location.dir) {
            notes.push(format!("{} uses its files, and will miss them.", shown(user)));
        }
    }
    notes.dedup();
    notes
}

/// The whole paths of what moves.
pub fn paths(library: &Library, location: &Location) -> Vec<PathBuf> {
    what_moves(library, location).iter().map(|path| library.root.join(path).components().collect()).collect()
}

/// The folder and each link to it. A folder that is only linked into the libraries stays where it is.
fn what_moves<'a>(library: &Library, location: &'a Location) -> Vec<&'a str> {
    let is_link = |alias: &&str| library.tree.get(alias).is_some_and(|entry| matches!(entry.kind, EntryKind::Link(_)));
    let links: Vec<&str> = location.aliases.iter().map(String::as_str).filter(is_link).collect();
    let roots = || library.loading.iter().flat_map(|loading| &loading.machine.roots);
    // A SKILL.md can lie at the root of a library, whose other skills are not part of it.
    if location.is_skill() && roots().any(|root| root.path == location.dir) {
        return vec![&location.file];
    }
    let is_elsewhere = library.loading.is_some() && !roots().any(|root| paths::within(&root.path, &location.dir));
    let stays = is_elsewhere && !links.is_empty() && links.len() == location.aliases.len();
    let mut moved = if stays { Vec::new() } else { vec![location.dir.as_str()] };
    moved.extend(links);
    moved
}
