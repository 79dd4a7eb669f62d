//! Sorts a library's skills into the groups that its rules compare.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalog::files::is_skill_file;
use crate::rules::{Library, Member};
use crate::text::{join_and, paths};
use crate::unit::{Location, Scope};

impl<'a> Library<'a> {
    /// The skills of each load scope. Scopes with the same skills are given once.
    pub fn by_scope(&self) -> Vec<(Scope<'a>, Vec<Member<'a>>)> {
        self.grouped(|scope| scope)
    }

    /// The skills that a model chooses between. On a machine, that is all that one client loads, in any namespace.
    pub fn by_listing(&self) -> Vec<(Scope<'a>, Vec<Member<'a>>)> {
        self.grouped(|scope| match scope {
            Scope::Client(_, client) if self.layout.visibility.is_some() => Scope::Client("", client),
            _ => scope,
        })
    }

    fn grouped(&self, widen: impl Fn(Scope<'a>) -> Scope<'a>) -> Vec<(Scope<'a>, Vec<Member<'a>>)> {
        let mut scopes: BTreeMap<Scope<'a>, Vec<usize>> = BTreeMap::new();
        for (scope, members) in &self.scopes {
            scopes.entry(widen(*scope)).or_default().extend(members);
        }
        for members in scopes.values_mut() {
            members.sort_unstable();
        }
        let mut seen = BTreeSet::new();
        let distinct = scopes.iter().filter(|(_, members)| seen.insert(*members));
        distinct.map(|(&scope, members)| (scope, members.iter().map(|&index| self.skills[index]).collect())).collect()
    }

    /// In each scope, every group of two or more skills to which `key` gives the same value.
    pub fn alike<K: Ord>(&self, key: impl Fn(&Member<'a>) -> K) -> Vec<Vec<Member<'a>>> {
        distinct(self.by_scope().into_iter().flat_map(|(_, members)| group(&self.seen(members), &key)).collect())
    }

    /// `members`, less each whose entry cannot be read. Nothing is known of its name or its content.
    pub fn seen(&self, mut members: Vec<Member<'a>>) -> Vec<Member<'a>> {
        members.retain(|(location, metadata)| {
            !metadata.description.is_empty() || self.tree.read_path(&location.file).is_some_and(|read| read.is_ok())
        });
        members
    }

    /// Whether two skills have the same files, with the same content.
    pub fn are_identical(&self, (ours, our_metadata): &Member<'_>, (theirs, their_metadata): &Member<'_>) -> bool {
        let listing = |dir: &str| -> Vec<_> {
            let entries = self.tree.under(dir);
            let files = entries.iter().filter(|entry| !is_skill_file(&entry.path));
            files.map(|entry| (entry.path[dir.len()..].to_owned(), self.tree.stored_id(entry))).collect()
        };
        our_metadata.digest == their_metadata.digest && listing(&ours.dir) == listing(&theirs.dir)
    }
}

/// Every group of two or more of `members` to which `key` gives the same value.
pub fn group<'a, K: Ord>(members: &[Member<'a>], key: impl Fn(&Member<'a>) -> K) -> Vec<Vec<Member<'a>>> {
    let mut groups: BTreeMap<K, Vec<Member<'a>>> = BTreeMap::new();
    for member in members {
        groups.entry(key(member)).or_default().push(*member);
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}

/// `groups`, less each that adds no skill to a larger one. Scopes overlap, and one fault is one finding.
pub fn distinct(mut groups: Vec<Vec<Member<'_>>>) -> Vec<Vec<Member<'_>>> {
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let mut seen = BTreeSet::new();
    groups.retain(|group| {
        let known = seen.len();
        seen.extend(group.iter().map(|(location, _)| location.dir.as_str()));
        seen.len() > known
    });
    groups
}

pub fn folders(members: &[Member<'_>]) -> String {
    join_and(members.iter().map(|(location, _)| format!("`{}`", paths::shown(&location.dir))))
}

pub fn names(members: &[Member<'_>]) -> String {
    join_and(members.iter().map(|(_, metadata)| format!("`{}`", metadata.name)))
}

/// The project that a skill is in, and the hidden client folder between that and `skills`, if any.
pub(super) fn home(location: &Location) -> Option<(&str, &str)> {
    let above = paths::parent(paths::ancestors(&location.dir).skip(1).find(|folder| paths::name(folder) == "skills")?);
    Some(if paths::name(above).starts_with('.') { (paths::parent(above), paths::name(above)) } else { (above, "") })
}
