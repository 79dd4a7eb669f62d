//! The commits that a run needs: from the workspace where it has them whole, and else from the server.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use git2::Oid;

use crate::source::{Remote, Repo, Tree};

/// How far back to look for a merge base, at each try. Zero is all the way.
const DEPTHS: [i32; 3] = [32, 512, 0];

pub struct History {
    /// The workspace, if it is a repository that libgit2 can open, and then whatever has been fetched.
    repos: Vec<Repo>,
    remote: Remote,
}

impl History {
    pub fn new(workspace: &Path, remote: Remote) -> Self {
        Self { repos: Repo::discover(workspace).ok().flatten().into_iter().collect(), remote }
    }

    /// Asks each repository, and failing that a new one that holds `commit`.
    fn find<T>(&mut self, commit: Oid, ask: impl Fn(&Repo) -> Option<T>) -> Result<T> {
        if let Some(found) = self.repos.iter().find_map(&ask) {
            return Ok(found);
        }
        let fetched = self.fetch(&[commit.to_string()], 1)?;
        ask(fetched).ok_or_else(|| lacking(&commit.to_string(), "the server did not send it"))
    }

    fn fetch(&mut self, wanted: &[String], depth: i32) -> Result<&Repo> {
        let fetched = self.remote.fetch(wanted, depth);
        Ok(self.repos.push_mut(fetched.map_err(|why| lacking(&wanted.join(" and "), &format!("{why:#}")))?))
    }

    /// The tree can be read for as long as this lives.
    pub fn tree(&mut self, commit: Oid) -> Result<Tree> {
        self.find(commit, |repo| repo.whole_tree(commit))
    }

    pub fn parents(&mut self, commit: Oid) -> Result<Vec<Oid>> {
        self.find(commit, |repo| repo.parents(commit).ok())
    }

    /// The commit that `object` is, or that it leads to if it is an annotated tag.
    pub fn peel(&mut self, object: Oid) -> Result<Oid> {
        self.find(object, |repo| repo.commit(&object.to_string()).ok())
    }

    /// When a commit says that it was made.
    pub fn time(&mut self, commit: Oid) -> Option<jiff::Timestamp> {
        self.find(commit, |repo| repo.time(commit)).ok()
    }

    /// The commit that a ref names on the server now.
    pub fn tip(&mut self, name: &str) -> Result<Oid> {
        self.fetch(&[name.to_owned()], 1)?.commit(name)
    }

    pub fn merge_base(&mut self, base: Oid, head: Oid) -> Result<Oid> {
        if self.parents(head)?.contains(&base) {
            return Ok(base);
        }
        let mut whole = self.repos.iter().filter(|repo| !repo.is_shallow());
        if let Some(found) = whole.find_map(|repo| repo.merge_base(base, head).ok()) {
            return Ok(found);
        }
        for depth in DEPTHS {
            let fetched = self.fetch(&[base.to_string(), head.to_string()], depth)?;
            match fetched.merge_base(base, head) {
                Err(_) if fetched.is_shallow() => {}
                found => return found,
            }
        }
        bail!("{base:.10} and {head:.10} have no common ancestor")
    }
}

fn lacking(what: &str, why: &str) -> anyhow::Error {
    anyhow!(
        "the workspace lacks {what}, and it cannot be fetched ({why}); give the job's token `contents: read`, \
         or check out with `fetch-depth: 0` and no filter"
    )
}
