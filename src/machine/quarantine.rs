//! The quarantine: one folder for each skill, with a record and the skill itself.
//!
//! The record is written before anything moves and removed after everything is back, so a run that
//! is stopped always leaves enough for `restore` to finish.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::baseline::{self, Baseline};
use super::files::{self, Lock};
use super::moving::{self, exists};
use super::records::{self, RECORD, Run, free_id};
use super::{Library, Loading, places, plugins};
use crate::policy::state::{self, State};
use crate::source::tree_path;
use crate::text::paths;
use crate::unit::{Location, UnitKind};

#[derive(Clone, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    pub name: String,
    pub reason: String,
    pub date: Timestamp,
    /// Where the skill was, and each link to it. Each is kept under its number in this list.
    pub paths: Vec<PathBuf>,
    /// The target of the link that took the skill's place, if one did.
    pub link: Option<PathBuf>,
    /// The run that moved it, which the first two releases did not record.
    #[serde(default)]
    pub run: Option<String>,
}

pub struct Quarantined {
    pub id: String,
    pub folder: PathBuf,
    pub record: Record,
}

impl Record {
    pub fn new(name: &str, reason: &str, paths: Vec<PathBuf>, link: Option<PathBuf>) -> Self {
        Self {
            version: state::VERSION,
            name: name.to_owned(),
            reason: reason.to_owned(),
            date: Timestamp::now(),
            paths,
            link,
            run: None,
        }
    }
}

impl Quarantined {
    /// Each path that it came from, and where that is kept.
    fn items(&self) -> impl Iterator<Item = (&Path, PathBuf)> {
        self.record.paths.iter().enumerate().map(|(index, path)| (path.as_path(), self.folder.join(index.to_string())))
    }

    /// False if a run was stopped before it moved anything, or after it moved everything back.
    fn holds_anything(&self) -> bool {
        self.items().any(|(_, kept)| exists(&kept))
    }

    fn move_in(&self) -> Result<()> {
        for (path, kept) in self.items() {
            moving::relocate(path, &kept)?;
        }
        if let Some((target, path)) = self.record.link.as_ref().zip(self.record.paths.first()) {
            files::link(target, path).with_context(|| format!("cannot make the link {}", path.display()))?;
        }
        Ok(())
    }

    /// Removes the partial copies that a stopped move left at either end.
    fn tidy(&self) {
        for (path, kept) in self.items() {
            moving::tidy(path);
            moving::tidy(&kept);
        }
    }

    fn close(&self) -> Result<()> {
        self.tidy();
        let removed = fs::remove_file(self.folder.join(RECORD)).and_then(|()| fs::remove_dir(&self.folder));
        removed.with_context(|| format!("cannot remove {}", self.folder.display()))
    }
}

/// Whether a client can do without the whole unit. It cannot without the user's settings or standing instructions.
pub fn can_hold(library: &Library, unit: &Location) -> bool {
    match unit.kind {
        UnitKind::Skill => true,
        _ if library.loading.is_none() => false,
        UnitKind::Plugin if !baseline::is_single_file(unit) => plugins::in_cache(&unit.dir).is_some(),
        UnitKind::Command | UnitKind::Subagent | UnitKind::Plugin => unit.plugin.is_none(),
        _ => places::is_daily_note(unit),
    }
}

/// Everything that is held, the oldest first, and the error of each record that cannot be read.
pub fn list(state: &State) -> (Vec<Quarantined>, Vec<anyhow::Error>) {
    let (mut all, damaged) = read_all(state);
    all.retain(Quarantined::holds_anything);
    (all, damaged)
}

/// The way to switch off each plugin that the baseline has, and that is now in quarantine.
pub(super) fn plugins_held(library: &Library, baseline: &Baseline) -> Vec<String> {
    let (Some(Loading { machine, .. }), Ok(state)) = (&library.loading, State::locate()) else { return Vec::new() };
    let command = |path: &PathBuf| {
        let whole = tree_path(path);
        let (versions, _) = plugins::in_cache(&whole)?;
        baseline.skills.keys().find(|dir| paths::within(versions, dir))?;
        let id = format!("{}@{}", paths::name(versions), paths::name(paths::parent(versions)));
        let mut clients = plugins::CLIENTS.into_iter();
        plugins::switch_off(clients.find(|client| path.starts_with(machine.real_folder(*client)))?, &id, machine)
    };
    let held = list(&state).0;
    held.iter().filter_map(|one| command(one.record.paths.first()?)).collect()
}

fn read_all(state: &State) -> (Vec<Quarantined>, Vec<anyhow::Error>) {
    let place = |record, id, folder| Quarantined { id, folder, record };
    let (mut all, damaged) = records::read_all(&state.folder().join("quarantine"), place);
    all.sort_by_key(|held: &Quarantined| held.record.date);
    (all, damaged)
}

/// Clears away what stopped runs left half done. It touches no whole copy.
fn recover(lock: &Lock) {
    for held in read_all(&lock.state).0 {
        held.tidy();
        if !held.holds_anything() {
            let _ = held.close();
        }
    }
}

pub fn hold(lock: &Lock, record: Record, run: &mut Run) -> Result<Quarantined> {
    if run.made == 0 {
        recover(lock);
    }
    let record = Record { date: Timestamp::now(), run: Some(run.id.clone()), ..record };
    for path in &record.paths {
        ensure!(exists(path), "{} is no longer there", path.display());
        ensure!(!lock.state.folder().starts_with(path), "{} holds skilltriage's own state", path.display());
    }
    let json = serde_json::to_vec_pretty(&record)
        .context("a path that is not UTF-8 cannot be recorded; rename the folder first")?;
    let quarantine = lock.state.folder().join("quarantine");
    let id = free_id(&quarantine, "", &record.name, record.date);
    let held = Quarantined { folder: quarantine.join(&id), id, record };
    files::create_private(&held.folder)?;
    if let Err(error) = files::replace(&held.folder.join(RECORD), &json) {
        let _ = fs::remove_dir(&held.folder);
        return Err(error);
    }
    if let Err(error) = held.move_in() {
        let _ = restore(lock, &held);
        return Err(error);
    }
    run.made += 1;
    Ok(held)
}

pub fn restore(_: &Lock, held: &Quarantined) -> Result<()> {
    ensure!(exists(&held.folder.join(RECORD)), "`{}` is no longer in quarantine", held.record.name);
    let is_our_link = |path: &Path| held.record.link.is_some() && path.read_link().ok() == held.record.link;
    let items: Vec<_> = held.items().filter(|(_, kept)| exists(kept)).collect();
    for (path, kept) in &items {
        let is_free = !exists(path) || is_our_link(path) || moving::are_same(path, kept);
        ensure!(is_free, "{} is in the way; move or quarantine it, and try again", path.display());
    }
    for (path, kept) in &items {
        if is_our_link(path) {
            fs::remove_file(path)
                .or_else(|_| fs::remove_dir(path))
                .with_context(|| format!("cannot remove the link {}", path.display()))?;
        }
        if exists(path) {
            moving::discard(kept).with_context(|| format!("cannot remove {}", kept.display()))?;
        } else {
            moving::relocate(kept, path)?;
        }
    }
    held.close()
}
