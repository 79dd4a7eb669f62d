//! `skilltriage hook`: the entry point for pre-commit, which says only by its files how it was run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::target::{Diff, Extent, Target};
use super::{Exit, output};
use crate::audit::{Asking, PolicyFrom};
use crate::report::{Verbosity, terminal};
use crate::source::{Repo, tree_path};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    gate: output::Gate,
    /// The files that pre-commit passes
    #[arg(allow_hyphen_values = true)]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let target = Target::here(&[])?;
    let outcome = match ["PRE_COMMIT_FROM_REF", "PRE_COMMIT_TO_REF"].map(|name| std::env::var(name).unwrap_or_default())
    {
        [from, to] if !from.is_empty() && !to.is_empty() => {
            target.compare(&Diff::Revisions(&from, Some(&to)), PolicyFrom::Head, Extent::Affected, Asking::default())?
        }
        _ if target.repo().and_then(|repo| is_commit(repo, &args.files)).unwrap_or(false) => {
            target.compare(&Diff::Staged, PolicyFrom::Head, Extent::Affected, Asking::default())?
        }
        _ => target.audit(crate::audit::Detail::Findings, Asking::default())?,
    };
    output::print(&terminal::render(&outcome, Verbosity::Normal))?;
    Ok(Exit::failing_if(args.gate.fail_on.is_met(&outcome)))
}

/// Whether the run is about what is staged. In doubt it is not, and everything is audited.
fn is_commit(repo: &Repo, files: &[PathBuf]) -> Result<bool> {
    let (index, head) = (repo.index_tree()?, repo.head().map(|head| repo.commit_tree(head)).transpose()?);
    let head = head.unwrap_or_default();
    let staged: BTreeSet<&str> = index.changes(&head).into_iter().collect();
    let are_staged = files.iter().map(PathBuf::as_path).all(|file: &Path| staged.contains(tree_path(file).as_str()));
    Ok(match repo.pending_index() {
        // In a merge, pre-commit passes the files that had conflicts, changed or not.
        Some(_) => are_staged || repo.commit("MERGE_HEAD").is_ok(),
        None => are_staged && !staged.is_empty() && files.len() < index.entries().len(),
    })
}
