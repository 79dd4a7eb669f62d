//! Carries out a rollback, and undoes it.
//!
//! The reviewed files are first laid out beside the record, and the record is written before anything moves. So a run
//! that is stopped always leaves enough for `restore` to bring back what was there.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{Plan, Step, Wanted};
use crate::finding::Id;
use crate::machine::files::{self, Lock};
use crate::machine::moving::{self, exists};
use crate::machine::records::{self, RECORD, Run, free_id};
use crate::machine::reviewed::id_of;
use crate::machine::servers;
use crate::policy::state::{self, State};

#[derive(Serialize, Deserialize)]
pub struct Rollback {
    version: u32,
    pub name: String,
    pub date: Timestamp,
    pub run: String,
    pub place: PathBuf,
    /// What each path held is kept under its number here.
    changes: Vec<Made>,
    #[serde(skip)]
    pub id: String,
    #[serde(skip)]
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Made {
    path: PathBuf,
    kind: Kind,
    /// The id of what was put there, if anything was.
    put: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    /// What was there is moved beside the record.
    Replaced,
    /// Nothing was there.
    Added,
    /// It lies in a folder that is itself replaced or added.
    Inner,
    Servers,
}

fn shelf(state: &State) -> PathBuf {
    state.folder().join("rollbacks")
}

/// Each of them, and the error of each record that cannot be read.
pub fn list(state: &State) -> (Vec<Rollback>, Vec<anyhow::Error>) {
    records::read_all(&shelf(state), |record, id, folder| Rollback { id, folder, ..record })
}

/// The id of a file or a link.
fn id_at(path: &Path) -> Option<String> {
    match path.read_link() {
        Ok(target) => Some(Id::of([b"link", target.as_os_str().as_encoded_bytes()]).to_string()),
        Err(_) => Some(id_of(&path.is_file().then(|| fs::read(path))?.ok()?)),
    }
}

impl Rollback {
    /// If a step fails, those before it are undone.
    pub fn make(lock: &Lock, plan: &Plan, run: &mut Run) -> Result<Self> {
        let (shelf, date) = (shelf(&lock.state), Timestamp::now());
        let id = free_id(&shelf, "rollback", &plan.name, date);
        let (name, place, folder) = (plan.name.clone(), plan.place.clone(), shelf.join(&id));
        let mut rollback =
            Self { version: state::VERSION, name, date, run: run.id.clone(), place, changes: Vec::new(), id, folder };
        files::create_private(&rollback.folder)?;
        if let Err(error) = rollback.prepare(&plan.steps) {
            let _ = fs::remove_dir_all(&rollback.folder);
            return Err(error);
        }
        match rollback.carry_out(&plan.steps) {
            Ok(()) => {
                run.made += 1;
                Ok(rollback)
            }
            Err(error) if rollback.undo(lock).is_ok() => Err(error.context("nothing was changed")),
            Err(error) => Err(error.context(format!("what was there is kept as {}", rollback.id))),
        }
    }

    /// How many files and folders it changed.
    pub fn size(&self) -> usize {
        self.changes.iter().filter(|made| made.put.is_some() || made.kind == Kind::Replaced).count()
    }

    fn kept(&self, index: usize) -> PathBuf {
        self.folder.join(index.to_string())
    }

    fn staged(&self, index: usize) -> PathBuf {
        self.folder.join(format!("{index}.reviewed"))
    }

    fn prepare(&mut self, steps: &[Step]) -> Result<()> {
        let mut outer: Option<&Path> = None;
        for (index, Step { path, wanted }) in steps.iter().enumerate() {
            ensure!(!self.folder.starts_with(path), "{} holds skilltriage's own state", path.display());
            let kind = match wanted {
                Wanted::Servers(_) => Kind::Servers,
                _ if outer.is_some_and(|outer| path.starts_with(outer)) => Kind::Inner,
                _ if exists(path) => Kind::Replaced,
                _ => Kind::Added,
            };
            if kind != Kind::Inner {
                outer = Some(path);
            }
            let put = self.stage(index, path, wanted)?;
            self.changes.push(Made { path: path.clone(), kind, put });
        }
        let json = serde_json::to_vec_pretty(self).context("a path that is not UTF-8 cannot be recorded")?;
        files::replace(&self.folder.join(RECORD), &json)
    }

    /// Gives the id of what is to be put at `path`.
    fn stage(&self, index: usize, path: &Path, wanted: &Wanted) -> Result<Option<String>> {
        let staged = self.staged(index);
        let failed = || format!("cannot write {}", staged.display());
        match wanted {
            Wanted::Nothing => return Ok(None),
            Wanted::Servers(wanted) => {
                files::replace(&self.kept(index), &servers::read(path)?)?;
                return Ok(Some(id_of(&servers::steady(wanted))));
            }
            Wanted::Link(target) => files::link(target, &staged).with_context(failed)?,
            Wanted::File { bytes, mode } => {
                files::replace(&staged, bytes)?;
                mode.map_or(Ok(()), |mode| files::set_mode(&staged, mode)).with_context(failed)?;
            }
        }
        Ok(id_at(&staged))
    }

    fn carry_out(&self, steps: &[Step]) -> Result<()> {
        for (index, (made, step)) in self.changes.iter().zip(steps).enumerate() {
            if made.kind == Kind::Replaced {
                moving::relocate(&made.path, &self.kept(index))?;
            }
            match &step.wanted {
                Wanted::Nothing => {}
                Wanted::Servers(wanted) => servers::write(&made.path, wanted)?,
                Wanted::File { .. } | Wanted::Link(_) => moving::relocate(&self.staged(index), &made.path)?,
            }
        }
        Ok(())
    }

    /// The changes that are in place, or were begun, with their numbers.
    fn begun(&self) -> impl Iterator<Item = (usize, &Made)> {
        self.changes.iter().enumerate().filter(|(index, made)| match made.kind {
            Kind::Replaced => exists(&self.kept(*index)),
            Kind::Added | Kind::Servers => true,
            Kind::Inner => false,
        })
    }

    /// Whether all that is at or in `path` was put there by this rollback, so that the baseline has it too.
    fn is_ours(&self, path: &Path) -> bool {
        let was_put = |file: &Path| {
            let made = self.changes.binary_search_by(|made| made.path.as_path().cmp(file));
            made.is_ok_and(|index| self.changes[index].put.is_some() && self.changes[index].put == id_at(file))
        };
        moving::tidy(path);
        let mut entries = WalkDir::new(path).follow_root_links(false).into_iter();
        !exists(path) || entries.all(|entry| entry.is_ok_and(|it| it.file_type().is_dir() || was_put(it.path())))
    }

    /// Brings back what was there. A file that has been edited since is not overwritten.
    pub fn undo(&self, _: &Lock) -> Result<()> {
        ensure!(self.folder.join(RECORD).exists(), "`{}` has been undone already", self.id);
        for (index, made) in self.begun() {
            let is_known = match made.kind {
                Kind::Servers => {
                    let now = servers::steady(&servers::read(&made.path)?);
                    made.put == Some(id_of(&now))
                        || fs::read(self.kept(index)).is_ok_and(|it| servers::steady(&it) == now)
                }
                _ => self.is_ours(&made.path) || moving::are_same(&made.path, &self.kept(index)),
            };
            let (path, folder) = (made.path.display(), self.folder.display());
            ensure!(is_known, "{path} has changed since, and was left as it is; what it held is in {folder}");
        }
        for (index, made) in self.begun() {
            let (path, kept) = (&made.path, self.kept(index));
            if made.kind == Kind::Servers {
                servers::write(path, &files::read(&kept)?)?;
                continue;
            }
            if exists(path) {
                moving::discard(path).with_context(|| format!("cannot remove {}", path.display()))?;
            }
            if made.kind == Kind::Replaced {
                moving::relocate(&kept, path)?;
            }
        }
        records::remove(&self.folder)
    }
}
