//! One read-only tree of paths and bytes, wherever it came from.

pub mod archive;
mod folder;
mod generated;
mod git;
mod git_program;
mod history;
mod ignored;
mod index;
mod line_ends;
mod lookup;
mod memory;
mod modes;
mod outputs;
mod overlay;
mod owner;
mod remote;
mod resolve;
mod stamp;
mod tails;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use git2::{Odb, Oid};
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

use crate::limits;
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
        self.folder.as_ref().filter(|_| !self.listed().any(|part| paths::within(part, path)))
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
        match self.unlisted(path) {
            Some(root) => {
                folder::walk(root, path, &|inner, _| is_near(inner)).into_iter().map(|entry| entry.path).collect()
            }
            None => {
                let (all, mut near) = (self.under(path), self.ignored_paths_under(path, depth));
                let mut rest = &all[..];
                while let Some(entry) = rest.first() {
                    // A folder that lies too deep is passed over whole.
                    let passed = match paths::ancestors(&entry.path).take_while(|inner| !is_near(inner)).last() {
                        Some(deep) => {
                            let folder = &entry.path[..deep.len() - paths::name(deep).len()];
                            rest.partition_point(|entry| entry.path.starts_with(folder))
                        }
                        None => {
                            near.push(entry.path.clone());
                            1
                        }
                    };
                    rest = &rest[passed..];
                }
                near
            }
        }
    }

    /// The entries whose paths start with `start` in lower case, with those paths.
    fn folded_from(&self, start: &str) -> &[(String, usize)] {
        let folded = self.folded.get_or_init(|| {
            let mut all: Vec<_> = self.entries.iter().map(|entry| entry.path.to_lowercase()).zip(0..).collect();
            all.sort_unstable();
            all
        });
        let rest = &folded[folded.partition_point(|(path, _)| path.as_str() < start)..];
        &rest[..rest.partition_point(|(path, _)| path.starts_with(start))]
    }

    /// The other entries that are at `path` on a disk that ignores letter case.
    pub fn in_other_case(&self, path: &str) -> Vec<&Entry> {
        if self.look_up(path).is_some() {
            return Vec::new();
        }
        let lower = path.to_lowercase();
        let alike = self.folded_from(&lower).iter().take_while(|(folded, _)| *folded == lower);
        alike.map(|(_, index)| &self.entries[*index]).filter(|entry| entry.path != path).collect()
    }

    /// The other entries that are below the folder `path` on such a disk.
    pub fn under_other_case(&self, path: &str) -> Vec<&Entry> {
        if self.look_up(path).is_some() {
            return Vec::new();
        }
        let alike = self.folded_from(&format!("{}/", path.to_lowercase())).iter();
        alike.map(|(_, index)| &self.entries[*index]).filter(|entry| !paths::within(path, &entry.path)).collect()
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

    /// The bytes of a file. One past the size limit fails with [`io::ErrorKind::FileTooLarge`].
    pub fn read(&self, entry: &Entry) -> io::Result<Vec<u8>> {
        self.read_for(entry, Need::Vital)
    }

    pub fn read_for(&self, entry: &Entry, need: Need) -> io::Result<Vec<u8>> {
        let too_large = |size: u64| size > limits::FILE_BYTES as u64;
        match (&entry.content, &self.folder, &self.objects) {
            (Content::Disk { real, .. }, Some(root), _) => {
                let file = std::fs::File::open(real.clone().unwrap_or_else(|| root.join(&entry.path)))?;
                let size = file.metadata()?.len();
                if too_large(size) {
                    return Err(io::ErrorKind::FileTooLarge.into());
                }
                let mut bytes = Vec::with_capacity(size as usize + 1);
                file.take(limits::FILE_BYTES as u64).read_to_end(&mut bytes)?;
                Ok(bytes)
            }
            (Content::Git(oid), _, Some(objects)) => {
                let absent = |_| {
                    self.note_damage(&entry.path, need);
                    io::Error::new(io::ErrorKind::NotFound, "this clone lacks its content")
                };
                if too_large(objects.read_header(*oid).map_err(absent)?.0 as u64) {
                    return Err(io::ErrorKind::FileTooLarge.into());
                }
                Ok(objects.read(*oid).map_err(absent)?.data().to_vec())
            }
            (Content::Memory(bytes), ..) if too_large(bytes.len() as u64) => Err(io::ErrorKind::FileTooLarge.into()),
            (Content::Memory(bytes), ..) => Ok(bytes.to_vec()),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }

    /// A file's size in bytes, without reading it.
    pub fn size(&self, entry: &Entry) -> Option<u64> {
        match &entry.content {
            _ if entry.kind != EntryKind::File => None,
            Content::Disk { real, .. } => {
                Some(real.clone().unwrap_or(self.folder.as_ref()?.join(&entry.path)).metadata().ok()?.len())
            }
            Content::Git(oid) => Some(self.objects.as_ref()?.read_header(*oid).ok()?.0 as u64),
            Content::Memory(bytes) => Some(bytes.len() as u64),
            Content::None => None,
        }
    }

    fn note_damage(&self, path: &str, need: Need) {
        self.damaged.lock().unwrap_or_else(PoisonError::into_inner).insert((path.to_owned(), need));
    }

    /// Forgets the listed files whose objects `other` has to go without too, since they cannot tell the two apart.
    pub fn excuse_damage_shared_with(&self, other: &Self) {
        let stored = |entry: &Entry| entry.oid().filter(|_| matches!(entry.content, Content::Git(_)));
        let theirs = std::cell::LazyCell::new(|| other.entries.iter().filter_map(stored).collect::<BTreeSet<Oid>>());
        let is_shared =
            |path: &str| self.get(path).and_then(|entry| stored(&entry)).is_some_and(|id| theirs.contains(&id));
        let mut damaged = self.damaged.lock().unwrap_or_else(PoisonError::into_inner);
        damaged.retain(|(path, need)| *need == Need::Vital || !is_shared(path));
    }

    /// Fails if git could not give something that was asked for. That is the clone's fault, and voids the audit.
    pub fn require_intact(&self) -> anyhow::Result<()> {
        match self.damaged.lock().unwrap_or_else(PoisonError::into_inner).first() {
            Some((path, _)) => anyhow::bail!(
                "git's object for {} is missing or damaged; run `git fsck`, or clone again without `--filter`",
                crate::text::visible(path)
            ),
            None => Ok(()),
        }
    }

    /// The bytes at `path`, through links. `None` if there is no file there.
    pub fn read_path(&self, path: &str) -> Option<io::Result<Vec<u8>>> {
        match self.resolve(path, &mut |_| {}) {
            Resolved::Entry(entry) => Some(self.read(&entry)),
            _ => None,
        }
    }

    /// The text at `path`, through links.
    pub fn text(&self, path: &str) -> Option<crate::text::Text> {
        crate::text::Text::decode(self.read_path(path)?.ok()?).ok()
    }

    /// What git would call the very bytes that [`Self::read`] gives.
    pub fn content_id(&self, entry: &Entry) -> Option<Oid> {
        let is_as_stored = |oid: &Oid| {
            let stored_size = || Some(self.objects.as_ref()?.read_header(*oid).ok()?.0 as u64);
            matches!(entry.content, Content::Git(_)) || stored_size() == self.size(entry)
        };
        entry.oid().filter(is_as_stored).or_else(|| blob_id(&self.read(entry).ok()?))
    }

    /// What git has for the entry, which is the same whatever a checkout did to its line ends or its LFS pointer.
    pub fn stored_id(&self, entry: &Entry) -> Option<Oid> {
        entry.oid().or_else(|| blob_id(&self.read(entry).ok()?))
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
