//! Which units a change can affect.

use std::collections::BTreeSet;

use super::Change;
use super::tree_audit::TreeAudit;

use crate::rules::History;
use crate::source::Tree;
use crate::source::{EntryKind, Resolved};
use crate::text::{SHORTCUTS, paths};
use crate::unit::Location;

pub fn is_plain(side: &TreeAudit<'_>, path: &str) -> bool {
    side.tree.get(path).is_some_and(|entry| entry.kind == EntryKind::File)
}

/// Whether each of `paths` is the entry of an audited skill, and only that skill can read it.
///
/// No unit follows a mention or a use into such a file, which leaves links.
fn are_private_entries(side: &TreeAudit<'_>, paths: &BTreeSet<&str>) -> bool {
    let is_entry = |path: &&str| {
        is_plain(side, path) && side.layout.owner(path).is_some_and(|owner| owner.file == *path && !owner.fixture)
    };
    let mut links = side.tree.entries().iter().filter(|entry| matches!(entry.kind, EntryKind::Link(_)));
    let leads_there = |link: &str| matches!(side.tree.resolve(link, &mut |_| {}), Resolved::Entry(entry) if paths.contains(entry.path.as_str()));
    paths.iter().all(is_entry) && !links.any(|link| leads_there(&link.path))
}

/// The paths that differ between the two sides.
pub struct Changes<'a> {
    paths: BTreeSet<&'a str>,
    /// The same in lower case, since a file can stand in for one whose name differs only so.
    folded: BTreeSet<String>,
    /// Whether the change only edits files that no unit reads from outside.
    are_contained: bool,
    have_units_changed: bool,
}

impl<'a> Changes<'a> {
    pub fn new(base: &TreeAudit<'a>, head: &TreeAudit<'a>) -> Self {
        let paths: BTreeSet<&str> = head.tree.changes(base.tree).into_iter().collect();
        let are_contained = are_private_entries(base, &paths) && are_private_entries(head, &paths);
        let have_units_changed = base.layout.locations != head.layout.locations;
        Self {
            folded: paths.iter().map(|path| path.to_lowercase()).collect(),
            paths,
            are_contained,
            have_units_changed,
        }
    }

    pub fn paths(&self) -> Vec<&str> {
        self.paths.iter().copied().collect()
    }

    fn below<'s>(&'s self, folder: &'s str) -> impl Iterator<Item = &'s str> {
        self.paths
            .range(folder..)
            .copied()
            .take_while(move |path| path.starts_with(folder))
            .filter(move |path| paths::within(folder, path))
    }

    /// Whether anything changed at, under or on the way to `path`.
    pub fn touch(&self, path: &str) -> bool {
        let path = path.to_lowercase();
        let mut from_here = self.folded.range(path.clone()..).take_while(|changed| changed.starts_with(&path));
        from_here.any(|changed| paths::within(&path, changed))
            || paths::ancestors(&path).any(|above| self.folded.contains(above))
    }

    /// The changed paths that belong to the unit on either side.
    pub fn own<'s>(
        &'s self,
        base: &'s TreeAudit<'_>,
        head: &'s TreeAudit<'_>,
        location: &'s Location,
    ) -> impl Iterator<Item = &'s str> {
        let is_own = move |path: &&str| {
            [&base.layout, &head.layout].iter().any(|layout| match location.is_skill() {
                true => layout.owner(path).is_some_and(|owner| owner.dir == location.dir),
                false => layout.location(&location.dir).is_some_and(|unit| unit.part(path).is_some()),
            })
        };
        self.below(&location.dir).filter(is_own)
    }

    pub fn of(
        &self,
        base: &TreeAudit<'_>,
        old: Option<&Location>,
        head: &TreeAudit<'_>,
        location: &Location,
    ) -> Change {
        let Some(old) = old else { return Change::Added };
        if old.dir != location.dir {
            Change::Renamed
        } else if self.own(base, head, location).next().is_some() {
            Change::Modified
        } else if old != location || base.layout.clients != head.layout.clients || self.reach(base, head, location) {
            Change::Affected
        } else {
            Change::Unchanged
        }
    }

    /// Whether loading the skill looks at anything that changed. If not, it loads the same on both sides.
    fn reach(&self, base: &TreeAudit<'_>, head: &TreeAudit<'_>, location: &Location) -> bool {
        let owner = |side: &TreeAudit<'_>, path: &str| {
            (side.layout.owner(path).map(|owner| (owner.dir.clone(), owner.fixture)), side.layout.is_entry(path))
        };
        let is_reached = !*SHORTCUTS
            || self.touch(&location.dir)
            || !self.are_contained
                && head.probes(location).iter().any(|probe| {
                    self.touch(probe) || self.have_units_changed && owner(base, probe) != owner(head, probe)
                });
        is_reached && head.unit(location).digest() != base.unit(location).digest()
    }
}

/// The two trees of a comparison, as a record of renames.
pub struct Renames<'a> {
    pub base: &'a Tree,
    pub head: &'a Tree,
}

impl History for Renames<'_> {
    fn renamed_to(&self, dir: &str, missing: &str) -> Option<String> {
        let content = self.base.content_id(&*self.base.get(&paths::resolve(dir, missing)?)?)?;
        let entries = self.head.under(dir);
        let added = entries.iter().filter(|entry| self.base.get(&entry.path).is_none());
        let mut same = added.filter(|entry| self.head.content_id(entry) == Some(content));
        same.next().filter(|_| same.next().is_none()).map(|entry| paths::relative(dir, &entry.path))
    }
}
