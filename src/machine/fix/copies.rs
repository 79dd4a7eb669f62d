//! Identical copies of a skill are mended together or not at all, so that they stay identical.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::editor::{Step, StepKind};
use crate::machine::{Entry, Library, Paths};
use crate::text::{paths, shell_word};

/// The skills of each library that have identical copies, in groups, by their whole paths.
pub struct Copies(Vec<BTreeSet<String>>);

impl Copies {
    /// The first library is the one to mend. Of the others, only the skills that a client looks at count.
    /// A copy that a client manages follows its source by itself.
    pub fn find<'a>(libraries: impl Iterator<Item = (&'a Library, &'a BTreeMap<String, Entry>)>) -> Self {
        let mut all: Vec<BTreeSet<String>> = Vec::new();
        for (index, (library, entries)) in libraries.enumerate() {
            let mut groups: BTreeMap<_, BTreeSet<String>> = BTreeMap::new();
            for (dir, entry) in entries {
                if !entry.custody.is_managed && (index == 0 || !entry.load_states.is_empty()) {
                    // The same text may be saved in two ways, and then needs other edits.
                    let saved = library.tree.get(&entry.file).and_then(|file| library.tree.content_id(&file));
                    groups.entry((entry.content, saved)).or_default().insert(library.absolute(dir));
                }
            }
            for mut group in groups.into_values().filter(|group| group.len() > 1) {
                let overlapping: Vec<_> = all.extract_if(.., |known| !known.is_disjoint(&group)).collect();
                group.extend(overlapping.into_iter().flatten());
                all.push(group);
            }
        }
        Self(all)
    }

    /// The folder and its copies. `None` if it has none.
    pub fn of(&self, folder: &str) -> Option<&BTreeSet<String>> {
        self.0.iter().find(|group| group.contains(folder))
    }

    /// The other chosen skills that are copies of the one at `dir`, in folders of the same name.
    pub fn chosen<'a>(&self, library: &'a Library, dir: &str) -> Vec<&'a str> {
        let Some(group) = self.of(&library.absolute(dir)) else { return Vec::new() };
        let is_copy = |other: &&str| {
            *other != dir && paths::name(other) == paths::name(dir) && group.contains(&library.absolute(other))
        };
        library.selection.skills(&library.layout).into_iter().filter(is_copy).collect()
    }

    /// Gathers the steps that are one change to several copies. A change that some copy would not get is left out.
    pub fn together(&self, library: &Library, steps: Vec<Step>, left: &mut BTreeMap<String, String>) -> Vec<Vec<Step>> {
        let mut changes: Vec<Vec<Step>> = Vec::new();
        let mut places: FxHashMap<(&BTreeSet<String>, String, StepKind), usize> = FxHashMap::default();
        for step in steps {
            let key = self.of(&library.absolute(&step.dir)).zip(paths::below(&step.dir, &step.path));
            let key = key.map(|(group, inner)| (group, inner.to_owned(), step.kind.clone()));
            let place = key.map_or(changes.len(), |key| *places.entry(key).or_insert(changes.len()));
            match changes.get_mut(place) {
                Some(change) => change.push(step),
                None => changes.push(vec![step]),
            }
        }
        for ((group, ..), place) in places {
            let mended: BTreeSet<String> = changes[place].iter().map(|step| library.absolute(&step.dir)).collect();
            if mended != *group {
                let why = why_not(library, group, &mended);
                left.extend(changes[place].drain(..).map(|step| (step.dir, why.clone())));
            }
        }
        changes.retain(|change| !change.is_empty());
        changes
    }
}

fn why_not(library: &Library, group: &BTreeSet<String>, mended: &BTreeSet<String>) -> String {
    let shown = |folder: &String| {
        library.inside(folder).map_or_else(|| folder.clone(), |inside| library.shown(Paths::ForPeople)(&inside))
    };
    let others: Vec<String> = group.difference(mended).map(shown).collect();
    let why = format!("the fix would make it differ from its copy at {}", others.join(" and "));
    let chosen = library.selection.skills(&library.layout);
    let chosen: BTreeSet<String> = chosen.into_iter().map(|dir| library.absolute(dir)).collect();
    if group.is_subset(&chosen) {
        return why + ", which does not get it";
    }
    let all: Vec<String> = group.iter().map(|folder| shell_word(&shown(folder))).collect();
    let is_one_tree = library.loading.is_none()
        && group.iter().all(|folder| library.layout.skills().any(|skill| library.absolute(&skill.dir) == *folder));
    format!(
        "{why}. To mend them together:\nskilltriage fix {}{}",
        all.join(" "),
        if is_one_tree { "" } else { " --installed" }
    )
}
