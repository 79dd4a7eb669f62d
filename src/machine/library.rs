//! One tree of skills on this machine, with its policy: a folder, or all the installed libraries together.

use std::path::{Path, PathBuf};

use super::coverage::Coverage;
use super::{LoadState, Loading, Root, excerpt};
use crate::audit::{self, Detail, Outcome, Selection};
use crate::catalog::agent_files::Base;
use crate::finding::Unread;
use crate::policy::Policy;
use crate::rules::{History, Subject};
use crate::source::{Entry, EntryKind, Tree, path_in_tree, tree_path, way_to};
use crate::text::paths;
use crate::unit::{Layout, Location};

pub struct Library {
    pub tree: Tree,
    pub layout: Layout,
    pub policy: Policy,
    pub selection: Selection,
    /// The folder that the tree's paths start from.
    pub root: PathBuf,
    /// Where in the tree the reader stands, if paths are not to be shown from its root.
    pub here: Option<String>,
    /// Set for the installed libraries.
    pub loading: Option<Loading>,
    pub decisions_file: PathBuf,
}

/// Who the paths of installed skills are written for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Paths {
    /// From `~`.
    #[default]
    ForPeople,
    /// From the current folder.
    ForPrograms,
}

impl Library {
    pub fn inspect<T: Send>(&self, detail: Detail, look: impl Fn(&Subject<'_>) -> T + Sync) -> (Outcome, Vec<T>) {
        audit::inspect(&self.tree, self.layout.clone(), &self.policy.config, &self.selection, detail, look)
    }

    /// An audit whose fixes may draw on `history`.
    pub fn audit_with(&self, history: &dyn History) -> Outcome {
        audit::with_history(&self.tree, self.layout.clone(), &self.policy.config, &self.selection, history)
    }

    /// The bytes that stand for an entry: a file's own, or a line that says what else it is.
    pub fn content(&self, entry: &Entry) -> Vec<u8> {
        match &entry.kind {
            EntryKind::Link(target) => format!("a link to {target}\n").into_bytes(),
            _ if self.is_excerpt(&entry.path) => {
                let bytes = self.tree.read(entry).unwrap_or_default();
                excerpt::steady(&bytes).unwrap_or(bytes)
            }
            _ => self.tree.read(entry).unwrap_or_else(|error| {
                let found = self.root.join(&entry.path).symlink_metadata().ok();
                format!("not read ({error}): {:?}\n", found.map(|found| (found.len(), found.modified().ok())))
                    .into_bytes()
            }),
        }
    }

    /// Whether the tree has only a part of the file at `path`, which therefore must never be written back.
    pub fn is_excerpt(&self, path: &str) -> bool {
        self.loading.as_ref().is_some_and(|loading| loading.excerpts.iter().any(|excerpt| excerpt == path))
    }

    /// Why the file at `path` cannot be read, if that is so.
    pub(super) fn why_unread(&self, path: &str) -> Option<String> {
        match &self.tree.get(path)?.kind {
            EntryKind::Unreadable(why) => Some(why.clone()),
            _ => None,
        }
    }

    /// Whether it is a project that a client lists, and not the one that the user is in.
    pub fn is_listed_project(&self) -> bool {
        self.loading.as_ref().is_some_and(|loading| loading.machine.is_listed_project)
    }

    /// Whether a unit other than a skill is one project's, and not the user's, an administrator's or a plugin's.
    pub(super) fn is_in_project(&self, unit: &Location) -> bool {
        let is_home = self.layout.homes.user.as_ref() == Some(&unit.home);
        self.loading.is_none() || !is_home && unit.parts.first().is_some_and(|entry| entry.base == Base::Project)
    }

    /// The places that were looked at, if all of the installed units are chosen.
    pub(super) fn coverage(&self) -> Option<&Coverage> {
        self.loading.as_ref().filter(|_| self.selection.holds("")).map(|loading| &loading.coverage)
    }

    /// The dependencies and caches of the chosen units, in brief.
    pub fn generated(&self) -> impl Iterator<Item = Unread> {
        self.tree.summarise_generated().into_iter().filter(|folder| self.selection.holds(&folder.path))
    }

    pub fn shown(&self, how: Paths) -> impl Fn(&str) -> String {
        move |path| match (&self.loading, &self.here) {
            (Some(loading), _) if how == Paths::ForPeople => loading.machine.shown(path),
            (_, Some(here)) => way_to(&self.root, here, path),
            _ => path.to_owned(),
        }
    }

    pub fn load_states(&self, dir: &str) -> &[LoadState] {
        self.loading.as_ref().and_then(|loading| loading.load_states.get(dir)).map_or(&[], Vec::as_slice)
    }

    /// The folders of the chosen skills that go by `name`: their own, their folder's, or `plugin:skill`.
    pub fn named(&self, name: &str) -> Vec<&str> {
        let is_it = |dir: &&str| {
            let Some(location) = self.layout.location(dir) else { return false };
            let is_in = |plugin: &str| {
                self.load_states(dir).iter().any(|state| state.namespace.split('@').next() == Some(plugin))
                    || self.layout.manifests.names_above(dir).any(|known| known == plugin)
            };
            location.is_called(&self.tree, name)
                || name
                    .split_once(':')
                    .is_some_and(|(plugin, own)| is_in(plugin) && location.is_called(&self.tree, own))
        };
        self.selection.skills(&self.layout).into_iter().filter(is_it).collect()
    }

    /// The links in the libraries that lead to nothing.
    pub fn dangling(&self) -> Vec<&str> {
        let roots = self.roots();
        let is_among_skills = |path: &str| {
            roots.iter().any(|root| paths::within(root, path))
                && paths::name(paths::parent(path)).starts_with("skill")
                && self.layout.owner(path).is_none()
        };
        let links = self.tree.entries().iter().filter(|entry| matches!(entry.kind, EntryKind::Link(_)));
        links
            .map(|link| link.path.as_str())
            .filter(|path| is_among_skills(path) && !self.root.join(path).exists())
            .collect()
    }

    /// A path of the tree as this machine knows it.
    pub fn absolute(&self, path: &str) -> String {
        tree_path(&self.root.join(path)).trim_end_matches('/').to_owned()
    }

    /// Undoes [`Self::absolute`].
    pub fn inside(&self, absolute: &str) -> Option<String> {
        path_in_tree(Path::new(&tree_path(&self.root)), Path::new(absolute))
    }

    pub fn absolute_roots(&self) -> Vec<String> {
        self.roots().iter().map(|root| self.absolute(root)).collect()
    }

    /// The folders in which skills were looked for.
    pub fn roots(&self) -> Vec<&str> {
        let libraries = self.loading.iter().flat_map(|loading| &loading.machine.roots).map(Root::library);
        let mut roots: Vec<&str> = if self.loading.is_some() && self.selection.holds("") {
            libraries.collect()
        } else {
            self.selection.0.iter().map(String::as_str).collect()
        };
        roots.sort_unstable();
        roots.dedup();
        roots
    }
}
