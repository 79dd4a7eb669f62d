//! Trees from git: a commit, the index, or the work tree less what does not ship.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use anyhow::{Context, Result, anyhow, bail, ensure};
use git2::{ErrorCode, ObjectType, Odb, Oid, Repository, RepositoryOpenFlags};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::index::{self, Index, flags};
use super::{Content, Entry, EntryKind, Need, Tree, folder, git_program, path_from_bytes, repository_owner};
use crate::disk::{RealPath, Scratch};
use crate::limits;
use crate::text::paths;

const EXECUTABLE: u32 = 0o100_755;
const LINK: u32 = 0o120_000;
const FOLDER: u32 = 0o040_000;
const SUBMODULE: u32 = 0o160_000;

pub struct Repo {
    pub(super) git: Repository,
    objects: Arc<Odb<'static>>,
    /// The folder of a scratch repository, which is removed with it. It comes last, so that its files are closed first.
    _scratch: Option<Scratch>,
}

/// Sets libgit2's process-wide options, before its first use.
#[expect(unsafe_code, reason = "libgit2's options are global")]
pub(super) fn configure() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // The owner check guards against a repository's hooks and helpers, and we run none. In a
        // container, the workspace always belongs to someone else.
        // SAFETY: every other use of libgit2 waits for this `Once`.
        unsafe {
            let _ = git2::opts::set_verify_owner_validation(false);
            let _ = git2::opts::set_extensions(&["partialclone", "refstorage"]);
        }
    });
}

impl Repo {
    /// The repository that `path` lies in, if any.
    pub fn discover(path: &Path) -> Result<Option<Self>> {
        let named =
            std::env::var_os("GIT_DIR").is_some() && std::env::current_dir().is_ok_and(|here| path.starts_with(here));
        // Starting libgit2 reads git's configuration, which a plain folder need not wait for.
        if !named
            && !path.ancestors().any(|above| {
                above.join(".git").exists() || above.join("objects").is_dir() && above.join("HEAD").is_file()
            })
        {
            return Ok(None);
        }
        configure();
        let opened = if named {
            Repository::open_from_env()
        } else {
            Repository::open_ext(path, RepositoryOpenFlags::CROSS_FS, std::iter::empty::<&Path>())
        };
        match opened {
            Ok(git) => {
                let repo = Self::new(git, None)?;
                let is_readable =
                    !repo.is_reftable() || git_program::rev_parse(repo.git.path(), &["--git-dir"]).is_some();
                ensure!(
                    is_readable,
                    "the repository at {} keeps its refs in a reftable, which only git 2.45 or later can read",
                    path.display()
                );
                Ok(Some(repo))
            }
            Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
            Err(error) => bail!("cannot open the git repository at {}: {}", path.display(), error.message()),
        }
    }

    pub(super) fn new(git: Repository, scratch: Option<Scratch>) -> Result<Self> {
        // A store of its own can be shared between threads, which a `Repository` cannot.
        let objects = Odb::new()?;
        objects.add_disk_alternate(&git.commondir().join("objects").to_string_lossy())?;
        Ok(Self { git, objects: Arc::new(objects), _scratch: scratch })
    }

    /// The work tree's folder. A bare repository has none.
    pub fn root(&self) -> Option<PathBuf> {
        self.git.workdir().and_then(|root| root.real_path().ok())
    }

    pub fn commit(&self, revision: &str) -> Result<Oid> {
        let asked =
            || git_program::rev_parse(self.git.path(), &["--verify", "--end-of-options", revision]).unwrap_or_default();
        let commit = self
            .git
            .revparse_single(&if self.is_reftable() { asked() } else { revision.to_owned() })
            .and_then(|object| object.peel_to_commit());
        commit.map(|commit| commit.id()).map_err(|_| {
            let remedy = "check the spelling, or fetch it (`git fetch origin BRANCH`)";
            anyhow!("`{revision}` is not a commit in this repository; {remedy}")
        })
    }

    fn is_reftable(&self) -> bool {
        self.git.commondir().join("reftable").is_dir()
    }

    /// What `origin` calls its default branch, or else the usual name.
    pub fn default_branch(&self) -> String {
        let origin = self.git.find_reference("refs/remotes/origin/HEAD").ok();
        let named = origin.and_then(|it| {
            Some(String::from_utf8_lossy(it.symbolic_target_bytes()?).strip_prefix("refs/remotes/origin/")?.to_owned())
        });
        let is_master = || self.commit("refs/heads/main").is_err() && self.commit("refs/heads/master").is_ok();
        named.unwrap_or_else(|| if is_master() { "master" } else { "main" }.to_owned())
    }

    /// The commit that is checked out. `None` before the first one.
    pub fn head(&self) -> Option<Oid> {
        self.commit("HEAD").ok()
    }

    pub fn merge_base(&self, base: Oid, head: Oid) -> Result<Oid> {
        // A shallow clone hides a commit's parents from libgit2, though they may have been fetched since.
        if self.parents(head).is_ok_and(|parents| parents.contains(&base)) {
            return Ok(base);
        }
        self.git.merge_base(base, head).map_err(|_| {
            let remedy = if self.git.is_shallow() {
                "this clone is shallow, so run `git fetch --unshallow`"
            } else {
                "give a base from the same history"
            };
            anyhow!("{base:.10} and {head:.10} have no common ancestor; {remedy}")
        })
    }

    /// The parents that a commit names, whether or not this clone has them.
    pub fn parents(&self, commit: Oid) -> Result<Vec<Oid>> {
        let object = self.objects.read(commit)?;
        let text = String::from_utf8_lossy(object.data());
        let header = text.lines().take_while(|line| !line.is_empty());
        Ok(header.filter_map(|line| line.strip_prefix("parent ")?.parse().ok()).collect())
    }

    pub fn commit_tree(&self, commit: Oid) -> Result<Tree> {
        let lacking =
            || format!("this clone lacks part of commit {commit:.10}, or it is damaged; fetch it without `--filter`");
        let mut entries = Vec::new();
        let mut folders = vec![(String::new(), self.git.find_commit(commit).with_context(lacking)?.tree_id())];
        let (mut seen, mut spelled) = (0, 0);
        while let Some((folder, oid)) = folders.pop() {
            for item in &self.git.find_tree(oid).with_context(lacking)? {
                seen += 1;
                ensure!(
                    seen <= limits::TREE_ENTRIES,
                    "commit {commit:.10} holds over {} files",
                    crate::text::thousands(limits::TREE_ENTRIES)
                );
                let path = paths::join(&folder, &path_from_bytes(item.name_bytes()));
                spelled += path.len();
                let most = limits::TREE_PATH_BYTES;
                ensure!(spelled <= most, "the paths of commit {commit:.10} come to over {} MiB", most >> 20);
                match item.filemode().cast_unsigned() {
                    FOLDER => folders.push((path, item.id())),
                    mode => entries.push(self.entry(path, mode, item.id())),
                }
            }
        }
        Ok(self.tree(entries))
    }

    /// Reads a commit's tree on another thread while `meanwhile` runs on this one.
    pub fn commit_tree_and<T>(&self, commit: Oid, meanwhile: impl FnOnce() -> T) -> (Result<Tree>, T) {
        let (path, objects) = (self.git.path(), Arc::clone(&self.objects));
        let read =
            move || Self { git: Repository::open_bare(path).ok()?, objects, _scratch: None }.commit_tree(commit).ok();
        let mut tree = None;
        let other = rayon::in_place_scope(|scope| {
            scope.spawn(|_| tree = read());
            meanwhile()
        });
        // Our own handle may know of more objects, from the environment, and else gives the error.
        (tree.map_or_else(|| self.commit_tree(commit), Ok), other)
    }

    /// A commit's tree, if this clone has the content of every file in it.
    pub fn whole_tree(&self, commit: Oid) -> Option<Tree> {
        let is_here = |entry: &Entry| {
            entry.kind == EntryKind::Submodule || entry.oid().is_some_and(|oid| self.objects.exists(oid))
        };
        self.commit_tree(commit).ok().filter(|tree| tree.entries.iter().all(is_here))
    }

    pub fn git_folder(&self) -> &Path {
        self.git.path()
    }

    pub fn is_shallow(&self) -> bool {
        self.git.is_shallow()
    }

    /// The index that git is about to commit, if it is running a hook.
    pub fn pending_index(&self) -> Option<PathBuf> {
        index::named(&self.git).or_else(|| index::locked(&self.git))
    }

    /// The repository's own index.
    pub(super) fn index(&self) -> Result<Index> {
        index::read(&self.git, None)
    }

    /// What would be committed now.
    pub fn index_tree(&self) -> Result<Tree> {
        let index = index::read(&self.git, self.pending_index())?;
        ensure!(!index.has_conflicts(), "the index has unmerged files; resolve the conflicts first");
        let staged = index.items.into_iter().filter(|(_, item)| !flags(item).is_intent_to_add());
        Ok(self.tree(staged.map(|(path, item)| self.entry(path, item.mode, item.id)).collect()))
    }

    /// The files on disk. Those that are both untracked and ignored are not listed, unless they lie in `wanted`.
    pub fn work_tree(&self, wanted: &[String]) -> Result<Tree> {
        let root = self.root().context("a bare repository has no files to check; give `--base` and `--head`")?;
        let index = index::read(&self.git, index::named(&self.git))?;
        let is_tracked =
            |path: &str, is_folder: bool| index.items.contains_key(path) || is_folder && index.has_any_under(path);
        // Threads cannot share our own handle. Without one nothing counts as ignored, so more is read and never less.
        let ignores = Repository::open(self.git.path()).ok();
        let ignores = ignores.filter(|git| git.set_workdir(&root, false).is_ok()).map(Mutex::new);
        let is_ignored = |path: &str, is_folder: bool| {
            let asked = || if is_folder { format!("{path}/") } else { path.to_owned() };
            let git = ignores.as_ref().filter(|_| !is_tracked(path, is_folder));
            git.is_some_and(|git| git.lock().is_path_ignored(asked()).unwrap_or(false))
        };
        let forced: Vec<&String> =
            wanted.iter().filter(|path| !path.is_empty() && is_ignored(path, root.join(path).is_dir())).collect();
        let ignored = Mutex::new(BTreeSet::new());
        let mut entries = folder::walk(&root, "", &|path, is_folder| {
            if path == ".git" || is_folder && index.items.get(path).is_some_and(|item| item.mode == SUBMODULE) {
                return false;
            }
            let asked_for = forced.iter().any(|wanted| paths::within(wanted, path) || paths::within(path, wanted));
            let is_listed = asked_for || !is_ignored(path, is_folder);
            if !is_listed {
                ignored.lock().insert(path.to_owned());
            }
            is_listed
        });

        if self.is_off("core.symlinks") {
            self.take_stand_ins_for_links(&root, &index, &mut entries);
        }
        let distrusts_disk_modes = self.is_off("core.filemode");
        entries.par_iter_mut().for_each(|entry| {
            if let (Content::Disk { oid, .. }, Some(item)) = (&mut entry.content, index.items.get(&entry.path)) {
                *oid = index.is_unchanged(&root.join(&entry.path), item).then_some(item.id);
                entry.is_executable = (oid.is_some() || distrusts_disk_modes).then_some(item.mode == EXECUTABLE);
            }
        });
        // A sparse checkout leaves files off the disk that still ship.
        let elsewhere = index.items.iter().filter(|(path, item)| {
            item.mode == SUBMODULE || flags(item).is_skip_worktree() && root.join(path).symlink_metadata().is_err()
        });
        entries.extend(elsewhere.map(|(path, item)| self.entry(path.clone(), item.mode, item.id)));
        let (folder, ignored) = (Some(root), ignored.into_inner());
        Ok(Tree { folder, checkout: ignores.map(Arc::new), ignored, distrusts_disk_modes, ..self.tree(entries) })
    }

    fn is_off(&self, setting: &str) -> bool {
        self.git.config().and_then(|config| config.get_bool(setting)) == Ok(false)
    }

    /// Where git can make no link, as is usual on Windows, it writes a file that holds the target. A link ships.
    fn take_stand_ins_for_links(&self, root: &Path, index: &Index, entries: &mut [Entry]) {
        for entry in entries.iter_mut().filter(|entry| entry.kind == EntryKind::File) {
            if let Some(item) = index.items.get(&entry.path).filter(|item| item.mode == LINK)
                && Oid::hash_file(ObjectType::Blob, root.join(&entry.path)) == Ok(item.id)
            {
                *entry = self.entry(entry.path.clone(), LINK, item.id);
            }
        }
    }

    fn entry(&self, path: String, mode: u32, oid: Oid) -> Entry {
        let kind = match mode {
            SUBMODULE => EntryKind::Submodule,
            LINK => match self.objects.read(oid) {
                Ok(target) => EntryKind::Link(path_from_bytes(target.data())),
                Err(_) => EntryKind::Unreadable("this clone lacks its content".to_owned()),
            },
            _ => EntryKind::File,
        };
        let is_executable = (kind == EntryKind::File).then_some(mode == EXECUTABLE);
        Entry { path, kind, content: Content::Git(oid), is_executable }
    }

    fn tree(&self, entries: Vec<Entry>) -> Tree {
        let owner = self.remote_url().filter(|url| url.contains(':'));
        let owner = owner.as_deref().and_then(repository_owner).map(str::to_owned);
        let tree = Tree { entries, owner, objects: Some(Arc::clone(&self.objects)), ..Tree::default() }.sorted();
        // A link that cannot be read could lead anywhere.
        let is_lost =
            |entry: &&Entry| matches!((&entry.kind, &entry.content), (EntryKind::Unreadable(_), Content::Git(_)));
        for entry in tree.entries.iter().filter(is_lost) {
            tree.note_damage(&entry.path, Need::Vital);
        }
        tree
    }
}
