//! `skilltriage hook`: the entry point for pre-commit, which says only by its files how it was run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::target::{Diff, Extent, Target};
use super::{Exit, output};
use crate::audit::{Asking, PolicyFrom};
use crate::finding::Id;
use crate::report::{Verbosity, terminal};
use crate::source::{Repo, tree_path};
use crate::text::visible;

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
    let batches = target.repo().ok().map(|repo| Batches::of(repo, args));
    if let Some(exit) = batches.as_ref().and_then(Batches::earlier_verdict) {
        batches.inspect(|batches| batches.remember(exit));
        return Ok(exit);
    }
    let outcome = match range() {
        [from, to] if !from.is_empty() && !to.is_empty() => {
            target.compare(&Diff::Revisions(&from, Some(&to)), PolicyFrom::Head, Extent::Affected, Asking::default())?
        }
        _ => match target.repo().and_then(|repo| is_commit(repo, &args.files)) {
            Ok(true) => target.compare(&Diff::Staged, PolicyFrom::Head, Extent::Affected, Asking::default())?,
            known => {
                let mut outcome = target.audit(crate::audit::Detail::Findings, Asking::default())?;
                let notice = |why| visible(&format!("Everything was audited, old findings included: {why}."));
                outcome.notices.extend(known.err().map(notice));
                outcome
            }
        },
    };
    output::print(&terminal::render(&outcome, Verbosity::Normal))?;
    let exit = Exit::failing_if(args.gate.fail_on.is_met(&outcome));
    batches.inspect(|batches| batches.remember(exit));
    Ok(exit)
}

/// pre-commit splits a long list of files, and starts the hook for each part. The first part's audit covers them all.
struct Batches<'a> {
    /// In git's folder. It holds the verdict, the run's stamp and the last file of the part before.
    note: PathBuf,
    stamp: Id,
    files: &'a [PathBuf],
}

/// No part but the last is shorter than this, on any system.
const FULL_BATCH_BYTES: usize = 4_000;
/// The next part starts as soon as this one ends.
const BETWEEN_BATCHES: Duration = Duration::from_secs(5);

impl<'a> Batches<'a> {
    fn of(repo: &Repo, args: &'a Args) -> Self {
        let index = repo.pending_index().unwrap_or_else(|| repo.git_folder().join("index"));
        let state = (index.metadata().and_then(|file| file.modified()).ok(), repo.head(), range(), args.gate.fail_on);
        Self {
            note: repo.git_folder().join("skilltriage-hook"),
            stamp: Id::of([format!("{state:?}")]),
            files: &args.files,
        }
    }

    /// The list is sorted, so a later part starts after the last file of the one before.
    fn earlier_verdict(&self) -> Option<Exit> {
        let is_fresh = self.note.metadata().ok()?.modified().ok()?.elapsed().ok()? < BETWEEN_BATCHES;
        let (has_failed, stamp, last): (bool, String, String) =
            serde_json::from_slice(&std::fs::read(&self.note).ok()?).ok()?;
        (is_fresh && stamp == self.stamp.to_string() && tree_path(self.files.first()?) > last)
            .then_some(Exit::failing_if(has_failed))
    }

    /// Without the note, the next part only repeats the audit.
    fn remember(&self, exit: Exit) {
        let bytes: usize = self.files.iter().map(|file| file.as_os_str().len() + 1).sum();
        let _ = match self.files.last().filter(|_| bytes >= FULL_BATCH_BYTES) {
            Some(last) => {
                std::fs::write(&self.note, json!([exit == Exit::Findings, self.stamp, tree_path(last)]).to_string())
            }
            None => std::fs::remove_file(&self.note),
        };
    }
}

fn range() -> [String; 2] {
    ["PRE_COMMIT_FROM_REF", "PRE_COMMIT_TO_REF"].map(|name| std::env::var(name).unwrap_or_default())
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
