//! The reasons for which a fix that would work is not made.

use std::collections::BTreeMap;

use super::copies::Copies;
use crate::audit::Outcome;
use crate::disk::RealPath;
use crate::finding::{Category, Finding, Tier};
use crate::machine::custody::{self, Custody};
use crate::machine::{Entry, Library, LoadState, Paths, advice};
use crate::registry::Locks;
use crate::source::{path_in_tree, tree_path};
use crate::text::{paths, shell_word};

pub struct Guard<'a> {
    library: &'a Library,
    outcome: &'a Outcome,
    /// The library's skills and the installed ones, by their whole paths.
    entries: BTreeMap<String, Entry>,
    locks: Locks<'a>,
    pub copies: Copies,
}

impl<'a> Guard<'a> {
    /// `installed` tells what the clients make of a project's skills.
    pub fn new(library: &'a Library, installed: Option<&'a Library>, outcome: &'a Outcome) -> Self {
        let all: Vec<_> = [library].into_iter().chain(installed).map(|one| (one, Entry::all(one))).collect();
        let copies = Copies::find(all.iter().map(|(library, entries)| (*library, entries)));
        let mut entries = BTreeMap::new();
        for (library, found) in all {
            entries.extend(found.into_iter().map(|(dir, entry)| (library.absolute(&dir), entry)));
        }
        Self { library, outcome, entries, locks: Locks::new(&library.tree), copies }
    }

    fn is_locked(&self, dir: &str) -> bool {
        let name = self.entries.get(&self.library.absolute(dir)).map(|entry| entry.metadata.name.as_str());
        self.library.layout.location(dir).is_some_and(|unit| self.locks.locked(unit, name).is_some())
    }

    /// Why the unit at `dir` is left as it is, when the fix of `finding` would change `path`.
    pub fn objection(&self, finding: &Finding, dir: &str, path: &str) -> Option<String> {
        let library = self.library;
        let is_its = |found: &&Finding| found.skill.as_ref().is_some_and(|unit| unit.dir == dir);
        if self.outcome.findings.iter().filter(is_its).any(advice::is_malware) {
            let command = library.layout.skill(dir).map(|_| format!(":\n{}", advice::quarantine_command(library, dir)));
            return Some(format!("harm is confirmed in it, which no fix mends{}", command.unwrap_or_default()));
        }
        if library.policy.config.calls_vendored(dir) || self.is_locked(dir) {
            return Some("it is vendored, so mend it where it comes from".to_owned());
        }
        // The file may be a link to another place.
        let real = library.root.join(path).real_path().ok()?;
        let real = path_in_tree(&library.root, &real).unwrap_or_else(|| path.to_owned());
        if custody::is_managed(library, path) || custody::is_managed(library, &real) {
            return Some("its client manages it, and would overwrite the fix".to_owned());
        }
        if library.loading.is_some() && library.selection.holds("") && Custody::of(library, &real).is_tracked {
            let command = format!("skilltriage fix {}", shell_word(&library.shown(Paths::ForPeople)(dir)));
            return Some(format!("git tracks it, so it is fixed only if you name it:\n{command}"));
        }
        self.change_in_loading(finding, &library.absolute(dir))
    }

    /// How the fix could change which skills a client loads. `folder` is the skill's whole path.
    fn change_in_loading(&self, finding: &Finding, folder: &str) -> Option<String> {
        // No client refuses a skill for a COULD.
        let entry = self.entries.get(folder).filter(|_| finding.tier > Tier::Could)?;
        let is_about_loading = matches!(finding.category, Category::Spec | Category::Library);
        if is_about_loading && entry.load_states.iter().any(LoadState::is_off) {
            return Some("it is switched off, and the fix could switch it on".to_owned());
        }
        let names = |entry: &'_ Entry| {
            [entry.metadata.name.to_lowercase(), paths::name(paths::parent(&entry.file)).to_lowercase()]
        };
        // A copy under the same name gets the same fix, so the two clash no more than they did.
        let copies = self.copies.of(folder);
        let is_copy = |other: &Entry| {
            names(other) == names(entry) && copies.is_some_and(|all| all.contains(&tree_path(&other.folder)))
        };
        let is_rival = |other: &&Entry| {
            other.folder != entry.folder
                && !is_copy(other)
                && other.meets(entry)
                && names(other).iter().any(|name| names(entry).contains(name))
        };
        let rival = self.entries.values().find(is_rival)?;
        Some(format!("it would clash with {}; rename or remove one of the two first", rival.folder.display()))
    }
}
