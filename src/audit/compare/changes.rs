//! What the two listings of a comparison say has changed.

use std::collections::BTreeSet;

use crate::audit::{Change, Workspace};
use crate::text::paths;
use crate::unit::{ChangedPaths, Layout, Location, Roles};

/// The paths that differ between the two sides.
pub struct Changes<'a> {
    paths: BTreeSet<&'a str>,
    pub folded: ChangedPaths,
}

impl<'a> Changes<'a> {
    pub fn new(base: &Workspace<'a>, head: &Workspace<'a>) -> Self {
        let paths: BTreeSet<&str> = head.tree.changes(base.tree).into_iter().collect();
        let is_folder_in_both = |folder: &str| base.tree.is_folder(folder) && head.tree.is_folder(folder);
        let mut folded = ChangedPaths::default();
        folded.add_roles(&Roles::of(&base.layout), &Roles::of(&head.layout));
        for path in paths.iter().copied().chain(head.tree.mode_changes(base.tree)) {
            folded.add(path, is_folder_in_both);
        }
        // What git ignores is in no commit, so a unit that reaches it may differ from its base.
        for path in head.tree.ignored() {
            folded.add_unlisted(path, is_folder_in_both);
        }
        Self { paths, folded }
    }

    pub fn paths(&self) -> impl Iterator<Item = &'a str> {
        self.paths.iter().copied()
    }

    pub fn has(&self, path: &str) -> bool {
        self.paths.contains(path)
    }

    fn below<'s>(&'s self, folder: &'s str) -> impl Iterator<Item = &'s str> {
        self.paths
            .range(folder..)
            .copied()
            .take_while(move |path| path.starts_with(folder))
            .filter(move |path| paths::within(folder, path))
    }

    /// The changed paths that belong to the unit on either side.
    pub fn own<'s>(
        &'s self,
        base: &'s Workspace<'_>,
        head: &'s Workspace<'_>,
        location: &'s Location,
    ) -> impl Iterator<Item = &'s str> {
        let is_own = move |path: &&str| owns(&base.layout, location, path) || owns(&head.layout, location, path);
        self.below(&location.dir).filter(is_own)
    }

    /// How a unit has changed. `None` if only what it reaches outside itself can tell.
    pub fn by_listing(
        &self,
        base: &Workspace<'_>,
        old: Option<&Location>,
        head: &Workspace<'_>,
        new: &Location,
    ) -> Option<Change> {
        let Some(old) = old else { return Some(Change::Added) };
        let plugins = |side: &Workspace<'_>| side.layout.manifests.plugins_above(&new.dir).count();
        if old.dir != new.dir {
            Some(Change::Renamed)
        } else if self.own(base, head, new).next().is_some() {
            Some(Change::Modified)
        } else if old != new || base.layout.clients != head.layout.clients || plugins(base) != plugins(head) {
            Some(Change::Affected)
        } else {
            None
        }
    }
}

fn owns(layout: &Layout, location: &Location, path: &str) -> bool {
    if location.is_skill() {
        layout.owner(path).is_some_and(|owner| owner.dir == location.dir)
    } else {
        layout.location(&location.dir).is_some_and(|unit| unit.part(path).is_some())
    }
}
