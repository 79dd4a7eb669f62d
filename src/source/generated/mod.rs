//! What comes of using a skill: its installed dependencies, virtual environments and caches.
//!
//! These are taken out of the listing, so that no audit sweeps them. A file that a unit names by its path is still
//! found, and the rest is searched for proven harm. A folder's name alone takes nothing out: each file must be
//! accounted for, and must not be the author's.

mod node;
mod python;

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::{Entry, EntryKind, Repo, Tree, tree_path};
use crate::finding::Unread;
use crate::limits;
use crate::text::{count, paths};

/// The folders in which tools keep what they have worked out.
const CACHES: &[&str] = &[".mypy_cache", ".pytest_cache", ".ruff_cache"];
/// What those tools write. Anything else there may be a script.
const CACHED_DATA: &[&str] = &["", "db", "ff", "json", "tag"];
/// An archive is unpacked within this time, and an installer's files are no older than this when they are made.
const MOMENT: Duration = Duration::from_secs(60);

/// A folder of installed packages.
#[derive(Clone)]
pub struct Dependencies {
    pub folder: String,
    /// The paths of the files that each package accounts for, by its own path from the folder.
    pub packages: BTreeMap<String, Vec<String>>,
    /// The lock files beside the folder, which say what is to be installed. With none, the manifests do.
    pub locks: Vec<String>,
    pub manifests: Vec<String>,
    /// No manifest asks for it, or some of it was unpacked with its skill, as it also is when a home folder is moved.
    pub may_have_shipped: bool,
}

impl Dependencies {
    pub fn files(&self) -> impl Iterator<Item = &String> {
        self.packages.values().flatten()
    }

    /// The lock files that an installer writes, which a skill need not come with.
    pub fn written_locks(&self) -> impl Iterator<Item = &str> {
        self.locks.iter().map(String::as_str).filter(|path| paths::name(path).contains("lock"))
    }
}

#[derive(Clone, Default)]
pub struct Generated {
    pub dependencies: Vec<Dependencies>,
    /// The paths of the caches' files, in order.
    caches: Vec<String>,
    /// The entries of both, sorted by path.
    entries: Vec<Entry>,
}

/// Whose folder a tree is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keeper {
    /// The user has installed what is in it, and may since have moved it to another disk.
    User,
    /// It may have come with everything that is in it.
    Stranger,
}

impl Generated {
    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.path.as_str())
    }

    pub fn entry(&self, path: &str) -> Option<&Entry> {
        let index = self.entries.binary_search_by(|entry| entry.path.as_str().cmp(path)).ok()?;
        Some(&self.entries[index])
    }
}

/// What comes and goes by merely using a skill, or opening its folder.
pub fn is_cache_file(path: &str) -> bool {
    paths::name(path) == ".DS_Store" || path.ends_with(".pyc") && paths::name(paths::parent(path)) == "__pycache__"
}

/// Whether `folder` is where an installer puts packages, whatever it holds now.
pub(super) fn is_for_dependencies(root: &Path, folder: &str) -> bool {
    paths::name(folder) == node::FOLDER || !folder.is_empty() && root.join(folder).join(python::MARK).is_file()
}

fn is_cached_data(path: &str) -> bool {
    let is_cache = |folder: &str| {
        CACHES.contains(&paths::name(folder)) || paths::strip_tail(folder, "node_modules/.cache").is_some()
    };
    path.contains("cache/")
        && paths::ancestors(path).skip(1).any(is_cache)
        && (CACHED_DATA.contains(&paths::extension(path).as_str()) || path.ends_with("/.pytest_cache/README.md"))
}

impl Tree {
    pub fn generated(&self) -> &Generated {
        &self.generated
    }

    /// One entry for each folder of dependencies, and one for all the other caches of each skill.
    pub fn summarise_generated(&self) -> Vec<Unread> {
        let Generated { dependencies, caches, .. } = &self.generated;
        let mut summary = Vec::new();
        for found in dependencies {
            let what = format!("installed dependencies, in {}", count(found.files().count(), "file"));
            summary.push(Unread::generated(&found.folder, &what));
        }
        let mut by_skill: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for path in caches.iter().filter(|path| !dependencies.iter().any(|found| paths::within(&found.folder, path))) {
            by_skill.entry(self.home_of(path)).or_default().push(path);
        }
        for files in by_skill.into_values() {
            let what = format!("caches, in {} here and elsewhere in the unit", count(files.len(), "file"));
            summary.push(Unread::generated(paths::parent(files[0]), &what));
        }
        summary
    }

    /// Takes what is generated out of the listing, at the paths that `applies` to.
    pub fn set_aside_generated(&mut self, keeper: Keeper, applies: impl Fn(&str) -> bool) {
        let mut dependencies = node::find(self);
        dependencies.extend(python::find(self));
        dependencies.sort_by(|a, b| a.folder.cmp(&b.folder));
        dependencies.dedup_by(|inner, outer| paths::within(&outer.folder, &inner.folder));
        dependencies.retain(|found| applies(&found.folder) && !self.holds_skills_of_its_own(&found.folder));

        let mut author = Author { tree: self, keeper, tracked: BTreeMap::new() };
        let mut aside: BTreeSet<String> = BTreeSet::new();
        for found in &mut dependencies {
            let home = paths::parent(&found.folder);
            for files in found.packages.values_mut() {
                files.retain(|path| !author.has_put(path, home));
                aside.extend(files.iter().cloned());
                found.may_have_shipped |= files.iter().any(|path| author.came_with_its_skill(path));
            }
            found.packages.retain(|_, files| !files.is_empty());
        }
        dependencies.retain(|found| !found.packages.is_empty());

        let mut caches = Vec::new();
        for entry in self.entries.iter().filter(|entry| entry.kind == EntryKind::File) {
            let path = &entry.path;
            let is_cache = is_cached_data(path) || node::is_record(path) || python::is_cached_bytecode(self, entry);
            if is_cache && !aside.contains(path) && applies(path) && !author.has_put(path, self.home_of(path)) {
                caches.push(path.clone());
            }
        }
        aside.extend(caches.iter().cloned());
        if !aside.is_empty() {
            let entries = self.entries.extract_if(.., |entry| aside.contains(&entry.path)).collect();
            self.generated = Generated { dependencies, caches, entries };
            self.forget_indices();
        }
    }

    /// The skills that a package brings into a skill are a part of that package. Anywhere else, they are a library.
    fn holds_skills_of_its_own(&self, folder: &str) -> bool {
        let is_entry = |entry: &Entry| paths::name(&entry.path).eq_ignore_ascii_case("SKILL.md");
        self.is_skill(folder) || !self.is_in_skill(folder) && self.under(folder).iter().any(is_entry)
    }

    /// The skill that holds a file, or else the folder above the one that it is in.
    fn home_of<'a>(&self, path: &'a str) -> &'a str {
        paths::ancestors(path).find(|folder| self.is_skill(folder)).unwrap_or(paths::parent(paths::parent(path)))
    }

    fn is_skill(&self, folder: &str) -> bool {
        ["SKILL.md", "skill.md"].iter().any(|name| self.listed_entry(&paths::join(folder, name)).is_some())
    }

    pub(super) fn is_in_skill(&self, path: &str) -> bool {
        paths::ancestors(path).skip(1).any(|folder| self.is_skill(folder))
    }

    /// A link, a shim or a compiled program by which an installer lets a package, or Python itself, be started.
    pub(super) fn is_launcher(&self, entry: &Entry) -> bool {
        let (folder, root) = (paths::parent(&entry.path), self.folder.as_ref());
        matches!(paths::name(folder), ".bin" | "bin" | "Scripts")
            && root.is_some_and(|root| is_for_dependencies(root, paths::parent(folder)))
            && (matches!(entry.kind, EntryKind::Link(_)) || self.is_binary(entry) || node::is_shim(self, entry))
    }

    pub(super) fn is_binary(&self, entry: &Entry) -> bool {
        self.first_bytes(entry).contains(&0)
    }

    fn first_bytes(&self, entry: &Entry) -> Vec<u8> {
        let mut bytes = Vec::new();
        if let Some(root) = self.folder.as_ref().filter(|_| entry.kind == EntryKind::File)
            && let Ok(file) = std::fs::File::open(root.join(&entry.path))
        {
            let _ = file.take(limits::PROGRAM_HEAD_BYTES).read_to_end(&mut bytes);
        }
        bytes
    }

    /// Those of `names` that are in `folder`, as paths.
    fn present(&self, folder: &str, names: &[&str]) -> Vec<String> {
        let all = names.iter().map(|name| paths::join(folder, name));
        all.filter(|path| self.listed_entry(path).is_some()).collect()
    }
}

/// Tells what a skill's author has put among its generated files.
struct Author<'a> {
    tree: &'a Tree,
    keeper: Keeper,
    /// For each folder, the files in it that git tracks. `None` if git cannot say, so that all are taken as tracked.
    tracked: BTreeMap<String, Option<BTreeSet<String>>>,
}

impl Author<'_> {
    /// `home` is the folder that the file was generated for.
    fn has_put(&mut self, path: &str, home: &str) -> bool {
        let Some(root) = &self.tree.folder else { return true };
        if !self.tracked.contains_key(home) {
            self.tracked.insert(home.to_owned(), tracked_under(&root.join(home)).ok());
        }
        let inner = paths::below(home, path).unwrap_or(path);
        self.tracked[home].as_ref().is_none_or(|tracked| tracked.contains(inner))
            || self.keeper == Keeper::Stranger && self.came_with_its_skill(path)
    }

    /// Unpacking keeps the times at which files were last changed, so those lie well before the files were made.
    fn came_with_its_skill(&self, path: &str) -> bool {
        let Some(root) = &self.tree.folder else { return true };
        let Some(unpacked) = unpacked_at(&root.join(path)) else { return false };
        let entry = paths::join(self.tree.home_of(path), "SKILL.md");
        let with_skill = unpacked_at(&root.join(entry));
        with_skill.is_some_and(|time| time.max(unpacked) < time.min(unpacked) + MOMENT)
    }
}

fn unpacked_at(file: &Path) -> Option<SystemTime> {
    let found = file.symlink_metadata().ok()?;
    // macOS sets a file's date of birth back with its other times.
    #[cfg(unix)]
    let made =
        SystemTime::UNIX_EPOCH + Duration::from_secs(std::os::unix::fs::MetadataExt::ctime(&found).try_into().ok()?);
    #[cfg(not(unix))]
    let made = found.created().ok()?;
    (made.duration_since(found.modified().ok()?).ok()? > MOMENT).then_some(made)
}

/// By their paths from `folder`.
fn tracked_under(folder: &Path) -> anyhow::Result<BTreeSet<String>> {
    let Some(repo) = Repo::discover(folder)? else { return Ok(BTreeSet::new()) };
    let Some(root) = repo.root() else { return Ok(BTreeSet::new()) };
    let inside = tree_path(folder.strip_prefix(root)?);
    let index = repo.index()?;
    Ok(index.items.keys().filter_map(|path| paths::below(&inside, path)).map(str::to_owned).collect())
}
