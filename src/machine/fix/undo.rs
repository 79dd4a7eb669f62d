//! What each fixed file held before, so that `restore` can put it back.
//!
//! The record is written before the file changes, and removed after the file is back.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::machine::amendment::{After, Amendment};
use crate::machine::files::{self, Lock};
use crate::machine::records::{self, RECORD, Run, free_id};
use crate::machine::reviewed::{Objects, id_of};
use crate::policy::state::{self, State};

/// The fixes of one run to one skill.
#[derive(Serialize, Deserialize)]
pub struct Undo {
    version: u32,
    pub name: String,
    pub date: Timestamp,
    /// The first two releases did not record it.
    #[serde(default)]
    pub run: Option<String>,
    /// In the order in which they were made. What an edited file held is kept under its number here.
    changes: Vec<Made>,
    #[serde(skip)]
    pub id: String,
    #[serde(skip)]
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Made {
    summary: String,
    path: PathBuf,
    renamed_to: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    made_executable: bool,
    /// Of the content that the change left.
    after: String,
}

/// The oldest first, and the error of each record that cannot be read.
pub fn list(state: &State) -> (Vec<Undo>, Vec<anyhow::Error>) {
    let (mut all, damaged) =
        records::read_all(&state.folder().join("fixes"), |undo, id, folder| Undo { id, folder, ..undo });
    all.sort_by_key(|undo| undo.date);
    (all, damaged)
}

impl Undo {
    pub fn new(lock: &Lock, name: &str, run: &Run) -> Self {
        let (fixes, date) = (lock.state.folder().join("fixes"), Timestamp::now());
        let id = free_id(&fixes, "fix", name, date);
        let (name, run) = (name.to_owned(), Some(run.id.clone()));
        Self { version: state::VERSION, name, date, run, changes: Vec::new(), folder: fixes.join(&id), id }
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = self.changes.iter().map(|made| made.path.clone()).collect();
        paths.dedup();
        paths
    }

    pub fn summary(&self) -> String {
        self.changes.iter().map(|made| made.summary.as_str()).collect::<Vec<_>>().join("; ")
    }

    /// Notes that `path` is about to go from one content to another, to a new name or to a new mode.
    pub(super) fn note(
        &mut self,
        summary: &str,
        path: &Path,
        [before, after]: [&[u8]; 2],
        to: Option<PathBuf>,
        made_executable: bool,
    ) -> Result<()> {
        files::create_private(&self.folder)?;
        files::replace(&self.kept(self.changes.len()), before)?;
        self.changes.push(Made {
            summary: summary.to_owned(),
            made_executable,
            path: path.to_owned(),
            renamed_to: to,
            after: id_of(after),
        });
        let json = serde_json::to_vec_pretty(self).context("a path that is not UTF-8 cannot be recorded")?;
        files::replace(&self.folder.join(RECORD), &json)
    }

    fn kept(&self, index: usize) -> PathBuf {
        self.folder.join(index.to_string())
    }

    /// Fails unless each file holds what it did before the fixes, or after one of them.
    fn require_unedited(&self) -> Result<()> {
        for (index, made) in self.changes.iter().enumerate() {
            let is_first = self.changes[..index].iter().all(|other| other.path != made.path);
            if !is_first {
                continue;
            }
            let same = || self.changes.iter().filter(|other| other.path == made.path);
            let renamed = same().find_map(|other| other.renamed_to.as_ref()).filter(|_| !made.path.exists());
            let (now, kept) = (files::read(renamed.unwrap_or(&made.path))?, self.kept(index));
            let is_known = now == files::read(&kept)? || same().any(|other| other.after == id_of(&now));
            ensure!(is_known, "{} has changed since; what it held is in {}", made.path.display(), kept.display());
        }
        Ok(())
    }

    /// A file that has been edited since is not overwritten. A change that is not in place is passed over.
    /// Gives what the baseline is to follow.
    pub fn restore(&self, lock: &Lock) -> Result<Vec<Amendment>> {
        ensure!(self.folder.join(RECORD).exists(), "`{}` has been undone already", self.id);
        self.require_unedited()?;
        let mut amendments = Vec::new();
        for (index, made) in self.changes.iter().enumerate().rev() {
            let path = made.renamed_to.as_ref().unwrap_or(&made.path).clone();
            let undone = self.undo(lock, index, made)?;
            amendments.extend(undone.map(|after| Amendment { path, before: made.after.clone(), after }));
        }
        records::remove(&self.folder).map(|()| amendments)
    }

    /// Gives what the file is now, unless nothing was done or it now holds what was never reviewed.
    fn undo(&self, lock: &Lock, index: usize, made: &Made) -> Result<Option<After>> {
        Ok(match &made.renamed_to {
            _ if made.made_executable => {
                set_executable(&made.path, false)?;
                Some(After::IsExecutable(false))
            }
            Some(to) if to.exists() => {
                fs::rename(to, &made.path).with_context(|| format!("cannot rename {}", to.display()))?;
                Some(After::IsAt(made.path.clone()))
            }
            None if id_of(&files::read(&made.path)?) == made.after => {
                let before = files::read(&self.kept(index))?;
                files::replace_in_unit(lock, &made.path, &before)?;
                Objects::of(&lock.state).read(&id_of(&before)).map(After::Holds)
            }
            _ => {
                files::remove_drafts(lock, &made.path);
                None
            }
        })
    }
}

#[cfg(unix)]
pub(super) fn set_executable(path: &Path, is_executable: bool) -> Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let failure = || format!("cannot change the mode of {}", path.display());
    let mode = path.metadata().with_context(failure)?.permissions().mode();
    let mode = files::executable_mode(mode, is_executable);
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).with_context(failure)
}

#[cfg(not(unix))]
pub(super) fn set_executable(path: &Path, _: bool) -> Result<()> {
    anyhow::bail!("this system keeps no mode for {}", path.display())
}
