//! What a repository's own commits say of a folder in it.

use std::path::Path;

use git2::{Commit, Oid};
use jiff::Timestamp;
use serde::Serialize;

use super::{EntryKind, Repo, Tree};
use crate::limits;
use crate::text::paths;

/// The last commit that changed a folder.
#[derive(Clone, Debug, Serialize)]
pub struct History {
    pub commit: String,
    pub author: String,
    pub date: Timestamp,
    /// False if the clone's history ends before the change was found, which may then be older.
    pub is_exact: bool,
}

impl Repo {
    /// The address of `origin`, without any password in it.
    pub fn remote_url(&self) -> Option<String> {
        let url = self.git.config().ok()?.get_string("remote.origin.url").ok()?;
        Some(match url.split_once("://") {
            Some((scheme, rest)) => {
                let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
                format!("{scheme}://{}/{path}", authority.rsplit('@').next().unwrap_or(authority))
            }
            None => url,
        })
    }

    pub fn time(&self, commit: Oid) -> Option<Timestamp> {
        Timestamp::from_second(self.git.find_commit(commit).ok()?.time().seconds()).ok()
    }

    pub fn tracks(&self, path: &str) -> bool {
        self.committed(path).is_some()
    }

    /// Whether the index has `path`, or a file under it. If the index cannot be read, it may have.
    pub fn has_staged(&self, path: &str) -> bool {
        let Ok(index) = self.index() else { return true };
        index.has_any_under(path) || index.items.contains_key(path)
    }

    fn committed(&self, path: &str) -> Option<Oid> {
        content_at(&self.git.find_commit(self.head()?).ok()?, path)
    }

    /// The last commit that had a file, and what the file held there.
    pub fn last_content(&self, path: &str) -> Option<(Oid, Oid)> {
        let commits = std::iter::successors(self.git.find_commit(self.head()?).ok(), |commit| commit.parent(0).ok());
        commits.take(limits::HISTORY_COMMITS).find_map(|commit| Some((commit.id(), content_at(&commit, path)?)))
    }

    pub fn had(&self, commit: Oid, path: &str) -> bool {
        self.git.find_commit(commit).is_ok_and(|commit| content_at(&commit, path).is_some())
    }

    /// `None` if `HEAD` does not hold the folder.
    pub fn history(&self, folder: &str) -> Option<History> {
        let mut commit = self.git.find_commit(self.head()?).ok()?;
        let content = content_at(&commit, folder)?;
        let mut is_exact = false;
        for _ in 0..limits::HISTORY_COMMITS {
            match commit.parents().find(|parent| content_at(parent, folder) == Some(content)) {
                Some(parent) => commit = parent,
                None => {
                    is_exact = self.parents(commit.id()).is_ok_and(|named| named.len() == commit.parents().count());
                    break;
                }
            }
        }
        Some(History {
            commit: commit.id().to_string(),
            author: String::from_utf8_lossy(commit.author().name_bytes()).into_owned(),
            date: Timestamp::from_second(commit.time().seconds()).ok()?,
            is_exact,
        })
    }

    /// Whether `HEAD` has at `path` what `tree` has at `its_path`: the same file, or none.
    pub fn has_committed(&self, path: &str, tree: &Tree, its_path: &str) -> bool {
        let committed = self.committed(path);
        match tree.get(its_path) {
            None => committed.is_none(),
            Some(entry) => match &entry.kind {
                EntryKind::Link(target) => committed == super::blob_id(target.as_bytes()),
                _ => committed.is_some() && committed == tree.stored_id(&entry),
            },
        }
    }

    /// Whether every file that `tree` has in `its_folder` is as `HEAD` has it in `folder`.
    pub fn has_all_committed(&self, folder: &str, tree: &Tree, its_folder: &str) -> bool {
        tree.under(its_folder).iter().all(|entry| {
            let inner = paths::below(its_folder, &entry.path).unwrap_or_default();
            self.has_committed(&paths::join(folder, inner), tree, &entry.path)
        })
    }
}

fn content_at(commit: &Commit<'_>, path: &str) -> Option<Oid> {
    match path {
        "" => Some(commit.tree_id()),
        _ => Some(commit.tree().ok()?.get_path(Path::new(path)).ok()?.id()),
    }
}
