//! One read-only tree of paths and bytes, wherever it came from.

pub mod archive;
mod damage;
mod folder;
mod generated;
mod git;
mod git_program;
mod history;
mod ignored;
mod index;
mod letter_case;
mod line_ends;
mod lookup;
mod memory;
mod modes;
mod outputs;
mod overlay;
mod owner;
mod reading;
mod remote;
mod resolve;
mod stamp;
mod tails;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use git2::{Odb, Oid};
use parking_lot::Mutex;
use rayon::prelude::*;

pub use folder::{path_in_tree, tree_path, way_to};
use generated::Generated;
pub use generated::{Dependencies, Keeper, is_cache_file};
pub use git::Repo;
pub use history::History;
use lookup::{Names, Plainly};
pub use memory::blob_id;
pub use overlay::{KnownIds, Overlay};
pub use owner::{repository_owner, site_owner};
pub use remote::Remote;
pub use resolve::Resolved;

use crate::text::paths;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    /// A symbolic link, with its target as written.
    Link(String),
    Submodule,
    /// A pipe, socket or device, which could block whoever reads it.
    Special,
    Unreadable(String),
}

#[derive(Clone, Debug)]
enum Content {
    None,
    /// Under the tree's folder. `real` is set when the path is not UTF-8, and `oid` when git knows it unchanged.
    Disk {
        real: Option<PathBuf>,
        oid: Option<Oid>,
    },
    Git(Oid),
    Memory(Arc<Vec<u8>>),
}

/// Anything in a tree but a folder. Folders exist only as the paths of what they hold.
#[derive(Clone, Debug)]
pub struct Entry {
    pub path: String,
    pub kind: EntryKind,
    content: Content,
    /// By git's mode, where git has the file as it is.
    is_executable: Option<bool>,
}

impl Entry {
    fn new(path: String, kind: EntryKind, content: Content) -> Self {
        Self { path, kind, content, is_executable: None }
    }

    fn oid(&self) -> Option<Oid> {
        match self.content {
            Content::Git(oid) => Some(oid),
            Content::Disk { oid, .. } => oid,
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Tree {
    /// Sorted by path.
    entries: Vec<Entry>,
    names: OnceLock<Names>,
    tails: OnceLock<tails::Tails>,
    ignore_files: outputs::IgnoreFiles,
    has_no_executable: OnceLock<bool>,
    /// Git is told that the modes on this disk mean nothing.
    distrusts_disk_modes: bool,
    /// Each path in lower case, with the index of its entry, sorted.
    folded: OnceLock<Vec<(String, usize)>>,
    /// The folder on disk that paths are relative to.
    folder: Option<PathBuf>,
    objects: Option<Arc<Odb<'static>>>,
    /// The repository that `folder` is the work tree of.
    checkout: Option<Arc<Mutex<git2::Repository>>>,
    /// If only these parts of `folder` were listed, the rest is looked up when asked for.
    listed: Option<Vec<String>>,
    /// The files and the outermost folders in `folder` that git ignores, and that were not listed.
    ignored: BTreeSet<String>,
    /// What stands in for files that are not in `entries`.
    unlisted_overlay: Overlay,
    /// What was taken out of `entries`.
    generated: Generated,
    /// The name of the root, where it means something. A clone can have any name, so a repository has none.
    pub name: Option<String>,
    /// The account that the repository belongs to, where that is known.
    pub owner: Option<String>,
    /// The paths whose git objects were wanted and could not be read.
    damaged: Mutex<BTreeSet<(String, Need)>>,
}

/// What becomes of an audit that cannot have a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// It would be wrong without saying so.
    Vital,
    /// It lists the file as unread.
    Listed,
}

impl Tree {
    fn sorted(mut self) -> Self {
        let is_renamed = |entry: &Entry| matches!(entry.content, Content::Disk { real: Some(_), .. });
        let order = |a: &Entry, b: &Entry| a.path.cmp(&b.path).then(is_renamed(a).cmp(&is_renamed(b)));
        self.entries.par_sort_by(order);
        // A name that is not UTF-8 can be spelled like another file's, and neither may hide the other.
        while let Some(index) = self.entries.windows(2).position(|pair| pair[0].path == pair[1].path) {
            let mut last = self.entries[index].path.clone();
            for (number, entry) in self.entries.iter_mut().enumerate().skip(index + 1) {
                if entry.path == last {
                    entry.path = paths::join(paths::parent(&last), &format!("{number}~{}", paths::name(&last)));
                } else {
                    last.clone_from(&entry.path);
                }
            }
            self.entries.sort_by(order);
        }
        self
    }

    /// To be called once the listing has changed.
    fn forget_indices(&mut self) {
        (self.names, self.folded, self.tails) = Default::default();
    }

    /// Everything that was listed.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The folders that were listed.
    pub fn listed(&self) -> impl Iterator<Item = &str> {
        self.listed.iter().flatten().map(String::as_str).chain(self.listed.is_none().then_some(""))
    }

    /// The folders on disk that were listed. There are none for a commit or a download.
    pub fn folders_on_disk(&self) -> Vec<PathBuf> {
        self.folder.iter().flat_map(|root| self.listed().map(|part| root.join(part).components().collect())).collect()
    }

    /// Whether its paths start at the root of the file system.
    pub fn is_whole_machine(&self) -> bool {
        self.folder.as_ref().is_some_and(|root| root.parent().is_none())
    }

    /// The folder to look in for a `path` that the listing does not cover.
    fn unlisted(&self, path: &str) -> Option<&PathBuf> {
        let root = self.folder.as_ref().filter(|_| !self.listed().any(|part| paths::within(part, path)))?;
        (folder::is_plain(path) || self.is_on_other_volume(path)).then_some(root)
    }

    pub fn listed_entry(&self, path: &str) -> Option<&Entry> {
        let index = self.entries.binary_search_by(|entry| entry.path.as_str().cmp(path)).ok()?;
        Some(&self.entries[index])
    }

    /// The entry at exactly `path`, even if it is generated or ignored. Links are not followed.
    pub fn get(&self, path: &str) -> Option<Cow<'_, Entry>> {
        let generated = || self.generated.entry(path).filter(|entry| !self.is_launcher(entry));
        if let Some(entry) = self.listed_entry(path).or_else(generated) {
            return Some(Cow::Borrowed(entry));
        }
        let found = self.ignored_entry(path).or_else(|| folder::probe(self.unlisted(path)?, path))?;
        self.as_overlaid(found).map(Cow::Owned)
    }

    /// Everything below the folder `path`, at any depth.
    pub fn under(&self, path: &str) -> Cow<'_, [Entry]> {
        if let Some(root) = self.unlisted(path) {
            let mut entries = folder::walk(root, path, &|_, _| true);
            entries.sort_by(|a, b| a.path.cmp(&b.path));
            return Cow::Owned(entries);
        }
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        let start = self.entries.partition_point(|entry| entry.path < prefix);
        let length = self.entries[start..].partition_point(|entry| entry.path.starts_with(&prefix));
        Cow::Borrowed(&self.entries[start..start + length])
    }

    /// The paths that are at most `depth` levels below the folder `path`.
    pub fn paths_under(&self, path: &str, depth: usize) -> Vec<String> {
        let is_near = |inner: &str| paths::below(path, inner).is_none_or(|rest| rest.split('/').count() <= depth);
        if let Some(root) = self.unlisted(path) {
            return folder::walk(root, path, &|inner, _| is_near(inner)).into_iter().map(|entry| entry.path).collect();
        }
        let (all, mut near) = (self.under(path), self.ignored_paths_under(path, depth));
        let mut rest = &all[..];
        while let [entry, later @ ..] = rest {
            if let Some(deep) = paths::ancestors(&entry.path).take_while(|inner| !is_near(inner)).last() {
                // A folder that lies too deep is passed over whole.
                let folder = &entry.path[..deep.len() - paths::name(deep).len()];
                rest = &rest[rest.partition_point(|entry| entry.path.starts_with(folder))..];
            } else {
                near.push(entry.path.clone());
                rest = later;
            }
        }
        near
    }

    pub fn is_folder(&self, path: &str) -> bool {
        match self.unlisted(path) {
            Some(root) => root.join(path).symlink_metadata().is_ok_and(|found| found.is_dir()),
            None => {
                let prefix = [path, "/"].concat();
                let first = self.entries.get(self.entries.partition_point(|entry| entry.path < prefix));
                path.is_empty()
                    || first.is_some_and(|entry| entry.path.starts_with(&prefix))
                    || self.is_ignored_folder(path)
            }
        }
    }

    /// Every path that is not the same in `other`. In doubt, a path has changed.
    pub fn changes<'a>(&'a self, other: &'a Self) -> Vec<&'a str> {
        let same = |ours: &Entry, theirs: &Entry| {
            ours.kind == theirs.kind
                && (ours.kind != EntryKind::File
                    || self.stored_id(ours).is_some_and(|id| Some(id) == other.stored_id(theirs)))
        };
        let mut changed = Vec::new();
        let mut theirs = other.entries.iter().peekable();
        for ours in &self.entries {
            while let Some(only) = theirs.next_if(|entry| entry.path < ours.path) {
                changed.push(only.path.as_str());
            }
            if !theirs.next_if(|entry| entry.path == ours.path).is_some_and(|entry| same(ours, entry)) {
                changed.push(ours.path.as_str());
            }
        }
        changed.extend(theirs.map(|entry| entry.path.as_str()));
        changed
    }
}

/// A path as text. Bytes that are not UTF-8 are written as `%E9`.
fn path_from_bytes(bytes: &[u8]) -> String {
    let mut path = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        path.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(path, "%{byte:02X}");
        }
    }
    path
}
