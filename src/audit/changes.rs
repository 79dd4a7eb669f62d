//! Which skills a change can affect.

use std::collections::BTreeSet;

use super::Change;
use super::tree_audit::TreeAudit;
use crate::source::EntryKind;
use crate::text::{SHORTCUTS, paths};
use crate::unit::Location;

pub fn is_plain(side: &TreeAudit<'_>, path: &str) -> bool {
    side.tree.get(path).is_some_and(|entry| entry.kind == EntryKind::File)
}

/// The paths that differ between the two sides.
pub struct Changes<'a> {
    paths: BTreeSet<&'a str>,
    /// The same in lower case, since a file can stand in for one whose name differs only so.
    folded: BTreeSet<String>,
}

impl<'a> Changes<'a> {
    pub fn new(base: &TreeAudit<'a>, head: &TreeAudit<'a>) -> Self {
        let paths: BTreeSet<&str> = head.tree.changes(base.tree).into_iter().collect();
        Self { folded: paths.iter().map(|path| path.to_lowercase()).collect(), paths }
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

    /// The changed paths that belong to the skill on either side.
    pub fn own<'s>(
        &'s self,
        base: &'s TreeAudit<'_>,
        head: &'s TreeAudit<'_>,
        location: &'s Location,
    ) -> impl Iterator<Item = &'s str> {
        let is_own = move |path: &&str| {
            [&base.layout, &head.layout]
                .iter()
                .any(|layout| layout.owner(path).is_some_and(|owner| owner.dir == location.dir))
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
        let owner =
            |side: &TreeAudit<'_>, path: &str| side.layout.owner(path).map(|owner| (owner.dir.clone(), owner.fixture));
        let is_reached = !*SHORTCUTS
            || self.touch(&location.dir)
            || head.probes(location).iter().any(|probe| self.touch(probe) || owner(base, probe) != owner(head, probe));
        is_reached && head.unit(location).digest() != base.unit(location).digest()
    }
}
