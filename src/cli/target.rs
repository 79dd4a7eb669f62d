//! Turns the paths that the user typed into trees to audit.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::org;
use crate::audit::{self, Asking, Comparing, Detail, Outcome, PolicyFrom, Selection};
use crate::cache::Cache;
use crate::disk::RealPath;
use crate::machine::Library;
use crate::machine::project::set_aside_installed;
pub use crate::machine::project::skill_holding;
use crate::policy::{DECISIONS_PATH, Policy};
use crate::source::{Repo, Tree, tree_path, way_to};
use crate::text::paths;
use crate::unit::Layout;

/// Some paths in one repository, or under one folder.
pub struct Target {
    /// `Err` says why there is none.
    repo: Result<Repo, String>,
    /// Whether it is a repository, even one that cannot be opened.
    is_repository: bool,
    pub root: PathBuf,
    pub selection: Selection,
}

/// Which two trees to compare.
pub enum Diff<'a> {
    /// A revision's merge base, against another revision or else the work tree.
    Revisions(&'a str, Option<&'a str>),
    Staged,
}

/// Which skills a comparison audits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Affected,
    Whole,
}

pub fn current_folder() -> Result<PathBuf> {
    std::env::current_dir().and_then(|here| here.real_path()).context("cannot find the current folder")
}

impl Target {
    /// One target for each tree that `paths` lie in.
    pub fn find(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let mut targets: Vec<Self> = Vec::new();
        for path in paths.iter().map(PathBuf::as_path).chain(paths.is_empty().then_some(Path::new("."))) {
            let real = path.real_path().map_err(|error| match error.kind() {
                std::io::ErrorKind::NotFound => {
                    anyhow!("{} does not exist; give a skill, or a folder that holds skills", path.display())
                }
                kind => anyhow!("cannot open {}: {kind}", path.display()),
            })?;
            let mut target = Self::at(&real)?;
            match targets.iter_mut().find(|known| known.root == target.root) {
                Some(known) => known.selection.0.append(&mut target.selection.0),
                None => targets.push(target),
            }
        }
        Ok(targets)
    }

    fn at(path: &Path) -> Result<Self> {
        let folder = if path.is_dir() { path } else { skill_holding(path).unwrap_or(path) };
        let here = current_folder()?;
        let repo = match Repo::discover(if folder.is_dir() { folder } else { folder.parent().unwrap_or(folder) }) {
            Ok(Some(repo)) => Ok(repo),
            Ok(None) => Err(format!("{} is not in a git repository", folder.display())),
            Err(error) => Err(error.to_string()),
        };
        let repository_root = match &repo {
            Ok(repo) => repo.root().filter(|root| folder.starts_with(root)),
            Err(_) => folder.ancestors().find(|above| above.join(".git/HEAD").is_file()).map(Path::to_owned),
        };
        let is_repository = repository_root.is_some();
        let root = repository_root.unwrap_or_else(|| {
            if folder.starts_with(&here) {
                here
            } else {
                // The folders above may hold its plugin, and the files that it shares with others.
                folder.ancestors().last().unwrap_or(folder).to_owned()
            }
        });
        let selection = Selection(vec![tree_path(folder.strip_prefix(&root)?)]);
        Ok(Self { repo, is_repository, root, selection })
    }

    /// The repository or folder that the user stands in, with `paths` in it. They need not be on disk.
    pub fn here(paths: &[PathBuf]) -> Result<Self> {
        let here = current_folder()?;
        let mut target = Self::at(&here)?;
        if !paths.is_empty() {
            let inside = |path: &PathBuf| {
                let whole = path.real_path().unwrap_or_else(|_| here.join(path));
                let inside =
                    whole.strip_prefix(&target.root).ok().and_then(|inside| paths::resolve("", &tree_path(inside)));
                inside.with_context(|| {
                    format!("{} is outside the repository at {}", path.display(), target.root.display())
                })
            };
            target.selection = Selection(paths.iter().map(inside).collect::<Result<_>>()?);
        }
        Ok(target)
    }

    pub fn repo(&self) -> Result<&Repo> {
        self.repo
            .as_ref()
            .map_err(|reason| anyhow!("{reason}, so there is nothing to compare with; run `skilltriage check` alone"))
    }

    pub fn tree(&self) -> Result<Tree> {
        let mut tree = match &self.repo {
            Ok(repo) if self.is_repository || repo.root().is_none() => repo.work_tree(&self.selection.0)?,
            _ => {
                let mut tree = Tree::folder(self.root.clone(), self.selection.0.clone());
                tree.name.take_if(|_| self.is_repository);
                tree
            }
        };
        set_aside_installed(&mut tree, &self.root);
        Ok(tree)
    }

    /// Outside a repository the policy is the current folder's, and never that of what is audited.
    fn policy_root(&self) -> Result<PathBuf> {
        if self.is_repository { Ok(self.root.clone()) } else { current_folder() }
    }

    pub fn policy(&self) -> Result<Policy> {
        Ok(audit::read_policy(&Tree::folder(self.policy_root()?, Vec::new()), org::config())?)
    }

    pub fn decisions_file(&self) -> Result<PathBuf> {
        Ok(self.policy_root()?.join(DECISIONS_PATH))
    }

    pub fn library(&self) -> Result<Library> {
        let (mut policy, here) = (self.policy()?, self.policy_root()?);
        let here = (here != self.root).then(|| tree_path(here.strip_prefix(&self.root).unwrap_or(&here)));
        if here.is_some() {
            policy.config.forget_roots();
        }
        let tree = self.tree()?;
        let layout = Layout::find(&tree, &policy.config);
        audit::require_roots(&tree, &layout, &policy.config)?;
        let (selection, root) = (self.selection.clone(), self.root.clone());
        Ok(Library {
            tree,
            layout,
            policy,
            selection,
            root,
            here,
            loading: None,
            decisions_file: self.decisions_file()?,
        })
    }

    pub fn audit(&self, detail: Detail, asking: Asking<'_>) -> Result<Outcome> {
        let library = self.library()?;
        let generated: Vec<_> = library.generated().collect();
        let mut outcome =
            audit::audit(&library.tree, library.layout, &library.policy, &library.selection, detail, asking);
        outcome.unread.extend(generated);
        library.tree.require_intact()?;
        if let Some(here) = &library.here {
            outcome.relocate(|path| way_to(&self.root, here, path));
        }
        Ok(outcome)
    }

    pub fn compare(&self, diff: &Diff<'_>, policy: PolicyFrom, extent: Extent, asking: Asking<'_>) -> Result<Outcome> {
        let repo = self.repo()?;
        let fork = match *diff {
            Diff::Staged => repo.head(),
            Diff::Revisions(base, head) => {
                Some(repo.merge_base(repo.commit(base)?, repo.commit(head.unwrap_or("HEAD"))?)?)
            }
        };
        let read_head = || match *diff {
            Diff::Staged => repo.index_tree(),
            Diff::Revisions(_, Some(head)) => repo.commit_tree(repo.commit(head)?),
            Diff::Revisions(_, None) => self.tree(),
        };
        let (base, head) = match fork {
            Some(base) => repo.commit_tree_and(base, read_head),
            None => (Ok(Tree::default()), read_head()),
        };
        let (head, base) = (head?, base?);
        let tip = match *diff {
            Diff::Revisions(named, _) if !policy.is_head() => {
                Some(repo.commit(named)?).filter(|tip| Some(*tip) != fork)
            }
            _ => None,
        };
        let tip = tip.map(|tip| repo.commit_tree(tip)).transpose()?;
        require_paths(&self.selection, &[&base, &head])?;
        audit::compare(&Comparing {
            base: &base,
            head: &head,
            tip: tip.as_ref().unwrap_or(&base),
            is_staged: matches!(diff, Diff::Staged),
            selection: &self.selection,
            policy,
            org: org::config(),
            whole: extent == Extent::Whole,
            asking,
            cache: Cache::of(std::slice::from_ref(&self.root)),
        })
    }
}

/// A mistyped path must not pass as "no skills".
pub fn require_paths(selection: &Selection, trees: &[&Tree]) -> Result<()> {
    for path in &selection.0 {
        if !trees.iter().any(|tree| !matches!(tree.resolve(path, &mut |_| {}), crate::source::Resolved::Missing)) {
            bail!("{path} does not exist in the commits being audited; give a skill, or a folder that holds skills");
        }
    }
    Ok(())
}
