//! Records a baseline, and keeps those that it supersedes, so that `restore` can bring each back.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Library;
use super::baseline::{self, Baseline};
use super::files::{self, Lock};
use super::notes::Note;
use super::records::{self, RECORD, free_id};
use super::sightings::Sightings;
use crate::policy::state::{self, State};

/// What `restore` knows each of them as.
pub const NAME: &str = "baseline";
const KEPT: &str = "baseline.json";

#[derive(Serialize, Deserialize)]
pub struct Superseded {
    version: u32,
    /// When it was replaced.
    pub date: Timestamp,
    #[serde(skip)]
    pub id: String,
    #[serde(skip)]
    folder: PathBuf,
}

fn shelf(state: &State) -> PathBuf {
    state.folder().join("baselines")
}

/// Each of them, and the error of each record that cannot be read.
pub fn list(state: &State) -> (Vec<Superseded>, Vec<anyhow::Error>) {
    records::read_all(&shelf(state), |record, id, folder| Superseded { id, folder, ..record })
}

/// Records the libraries' chosen units as reviewed. Gives the id under which the baseline before is kept.
pub fn record(
    lock: &Lock,
    libraries: &[Library],
    taken: Vec<baseline::Taken>,
    notes: &[Note],
) -> Result<Option<String>> {
    let mut baseline = baseline::updated(lock, libraries, taken)?;
    baseline.noted.extend(notes.iter().flat_map(|note| &note.names).cloned());
    let earlier = replace_baseline(lock, &serde_json::to_vec(&baseline)?)?;
    let roots: Vec<String> = libraries.iter().flat_map(Library::absolute_roots).collect();
    Sightings::forget(lock, &roots).map(|()| earlier)
}

/// Makes `json` the baseline. Gives the id under which the one before is kept, if there was one and it differs.
fn replace_baseline(lock: &Lock, json: &[u8]) -> Result<Option<String>> {
    let file = Baseline::file(&lock.state);
    let before = file.exists().then(|| files::read(&file)).transpose()?;
    let Some(before) = before.filter(|before| before != json) else {
        return files::replace(&file, json).map(|()| None);
    };
    let date = Timestamp::now();
    let id = free_id(&shelf(&lock.state), "", NAME, date);
    let kept = Superseded { version: state::VERSION, date, folder: shelf(&lock.state).join(&id), id };
    fs::create_dir_all(&kept.folder).with_context(|| format!("cannot write to {}", kept.folder.display()))?;
    let replaced = files::replace(&kept.folder.join(KEPT), &before)
        .and_then(|()| files::replace(&kept.folder.join(RECORD), &serde_json::to_vec_pretty(&kept)?))
        .and_then(|()| files::replace(&file, json));
    if replaced.is_err() {
        let _ = fs::remove_dir_all(&kept.folder);
    }
    replaced.map(|()| Some(kept.id))
}

impl Superseded {
    /// Gives the id under which the baseline that it replaces is kept in turn.
    pub fn restore(&self, lock: &Lock) -> Result<Option<String>> {
        ensure!(self.folder.join(RECORD).exists(), "`{}` has been restored already", self.id);
        let kept = self.folder.join(KEPT);
        state::read_versioned::<Baseline>(&kept)?;
        let replaced = replace_baseline(lock, &files::read(&kept)?)?;
        records::remove(&self.folder).map(|()| replaced)
    }
}
