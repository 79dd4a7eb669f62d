//! `skilltriage hook`: the entry point for pre-commit, which says only by its files how it was run.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::target::{Diff, Extent, Target};
use super::{Exit, output};
use crate::audit::{Asking, Detail, PolicyFrom};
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

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Scope {
    Range,
    Staged,
    Everything,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Verdict {
    scope: Scope,
    has_failed: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let (target, [from, to]) = (Target::here(&[])?, range());
    let batch = Batch::of(&target, args);
    let earlier = batch.earlier_verdict();
    let (scope, doubt) = if from.is_empty() || to.is_empty() {
        match target.repo().and_then(|repo| is_commit(repo, &args.files)) {
            Ok(true) => (Scope::Staged, None),
            known => (Scope::Everything, known.err()),
        }
    } else {
        (Scope::Range, None)
    };
    // A first part may be all staged when a later one is not, and then its audit was too narrow.
    let verdict = match earlier.filter(|earlier| [scope, Scope::Everything].contains(&earlier.scope)) {
        Some(verdict) => verdict,
        None => {
            let compare = |diff| target.compare(&diff, PolicyFrom::Author, Extent::Affected, Asking::default());
            let mut outcome = match scope {
                Scope::Range => compare(Diff::Revisions(&from, Some(&to)))?,
                Scope::Staged => compare(Diff::Staged)?,
                Scope::Everything => target.audit(Detail::Findings, Asking::default())?,
            };
            let notice = |why| visible(&format!("Everything was audited, old findings included: {why}."));
            outcome.notices.extend(doubt.map(notice));
            output::print(&terminal::render(&outcome, Verbosity::Normal))?;
            Verdict { scope, has_failed: args.gate.fail_on.is_met(&outcome) }
        }
    };
    batch.remember(verdict);
    Ok(Exit::failing_if(verdict.has_failed))
}

/// pre-commit splits a long list of files, and starts the hook for each part. One audit serves them all.
struct Batch<'a> {
    /// Holds the verdict, the run's stamp and the last file of the part before.
    note: PathBuf,
    stamp: String,
    files: &'a [PathBuf],
}

/// No part but the last is shorter than this, on any system.
const FULL_BATCH_BYTES: usize = 4_000;
/// The next part starts as soon as this one ends.
const BETWEEN_BATCHES: Duration = Duration::from_secs(5);

impl<'a> Batch<'a> {
    fn of(target: &Target, args: &'a Args) -> Self {
        let repo = target.repo().ok();
        let git_folder = repo.map_or_else(|| target.root.join(".git"), |repo| repo.git_folder().to_owned());
        let index = repo.and_then(Repo::pending_index).unwrap_or_else(|| git_folder.join("index"));
        let written = index.metadata().and_then(|file| file.modified()).ok();
        let org_config = super::org::config().map(|org| org.digest);
        let state = (caller(), written, repo.and_then(Repo::head), range(), args.gate.fail_on, org_config);
        let stamp = Id::of([format!("{state:?}")]).to_string();
        Self { note: git_folder.join("skilltriage-hook"), stamp, files: &args.files }
    }

    /// The list is sorted, so a later part starts after the last file of the one before.
    fn earlier_verdict(&self) -> Option<Verdict> {
        let is_fresh = self.note.metadata().ok()?.modified().ok()?.elapsed().ok()? < BETWEEN_BATCHES;
        let (verdict, stamp, last): (Verdict, String, String) =
            serde_json::from_slice(&std::fs::read(&self.note).ok()?).ok()?;
        (is_fresh && stamp == self.stamp && tree_path(self.files.first()?) > last).then_some(verdict)
    }

    /// Without the note, the next part only repeats the audit.
    fn remember(&self, verdict: Verdict) {
        let bytes: usize = self.files.iter().map(|file| file.as_os_str().len() + 1).sum();
        let _ = match self.files.last().filter(|_| bytes >= FULL_BATCH_BYTES) {
            Some(last) => std::fs::write(&self.note, json!([verdict, self.stamp, tree_path(last)]).to_string()),
            None => std::fs::remove_file(&self.note),
        };
    }
}

/// Tells one run of pre-commit from the next, where the system says who started us.
fn caller() -> Option<u32> {
    #[cfg(unix)]
    return Some(std::os::unix::process::parent_id());
    #[cfg(not(unix))]
    None
}

fn range() -> [String; 2] {
    ["PRE_COMMIT_FROM_REF", "PRE_COMMIT_TO_REF"].map(|name| std::env::var(name).unwrap_or_default())
}

/// Whether the run is about what is staged. In doubt it is not, and everything is audited.
fn is_commit(repo: &Repo, files: &[PathBuf]) -> Result<bool> {
    let (index, head) = (repo.index_tree()?, repo.head().map(|head| repo.commit_tree(head)).transpose()?);
    let head = head.unwrap_or_default();
    let staged: BTreeSet<&str> = index.changes(&head).into_iter().chain(index.mode_changes(&head)).collect();
    let are_staged = files.iter().map(PathBuf::as_path).all(|file: &Path| staged.contains(tree_path(file).as_str()));
    Ok(match repo.pending_index() {
        // In a merge, pre-commit passes the files that had conflicts, changed or not.
        Some(_) => are_staged || repo.commit("MERGE_HEAD").is_ok(),
        None => are_staged && !staged.is_empty() && files.len() < index.entries().len(),
    })
}
