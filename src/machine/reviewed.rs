//! The content that a baseline keeps, so that a unit can be put back as it was reviewed.
//!
//! Each content is one file in `objects`, named by its id, and so is each unit's list of them. Settings hold secrets,
//! so only their owner can read any of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Library, files, servers};
use crate::disk;
use crate::finding::Id;
use crate::policy::state::State;
use crate::source::EntryKind;
use crate::text::paths;
use crate::unit::Location;

/// One file in a snapshot.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recorded {
    /// Of the content, which is kept under this name.
    pub id: String,
    pub runs: bool,
}

/// A unit's files, by their paths in its snapshot.
pub type Reviewed = BTreeMap<String, Kept>;

#[derive(Serialize, Deserialize)]
pub struct Kept {
    pub path: PathBuf,
    /// `None` if it could not be read.
    pub content: Option<Content>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    File {
        id: String,
        mode: Option<u32>,
    },
    Link(PathBuf),
    /// The id of the servers in a file that its client keeps much else in.
    Servers(String),
}

#[derive(Default)]
pub struct Objects {
    folder: PathBuf,
    /// The ids that this run has set out to write. Many units have one licence, and no two threads may replace a file.
    written: Mutex<FxHashSet<String>>,
}

impl Objects {
    pub fn of(state: &State) -> Self {
        Self { folder: state.folder().join("objects"), ..Self::default() }
    }

    /// Also closes a folder that an earlier release left open to other users.
    pub fn create(state: &State) -> Result<Self> {
        let objects = Self::of(state);
        files::create_private(&objects.folder).map(|()| objects)
    }

    pub fn path(&self, id: &str) -> PathBuf {
        self.folder.join(id.replace(|c: char| !c.is_ascii_hexdigit(), ""))
    }

    /// `None` unless it is there and intact.
    pub fn read(&self, id: &str) -> Option<Vec<u8>> {
        fs::read(self.path(id)).ok().filter(|bytes| id_of(bytes) == id)
    }

    /// To wait for the disk after each of thousands would take minutes. What a power cut damages is not taken for
    /// whole by [`Self::read`], and the next baseline writes it again.
    fn write(&self, id: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path(id);
        let is_first = self.written.lock().insert(id.to_owned());
        if !is_first || fs::read(&path).is_ok_and(|stored| stored == bytes) {
            return Ok(());
        }
        disk::replace_privately(&path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn add(&self, bytes: &[u8]) -> Result<String> {
        let id = id_of(bytes);
        self.write(&id, bytes).map(|()| id)
    }

    /// Stores a unit's `files`, which are given by their paths from its home. Gives the id of their list.
    pub fn keep(&self, library: &Library, unit: &Location, files: &BTreeMap<String, Recorded>) -> Result<String> {
        let keep = |(inner, recorded): (&String, &Recorded)| {
            let path = paths::resolve(&unit.home, inner).unwrap_or_default();
            let content = self.keep_file(library, &path, recorded)?;
            Ok((inner.clone(), Kept { path: library.absolute(&path).into(), content }))
        };
        let reviewed: Reviewed = files.par_iter().map(keep).collect::<Result<_>>()?;
        self.add_list(&reviewed)
    }

    pub fn add_list(&self, reviewed: &Reviewed) -> Result<String> {
        self.add(&serde_json::to_vec(reviewed)?)
    }

    /// Of a link or an excerpt, the text that stands for it is stored too, so that a diff can show what it was.
    fn keep_file(&self, library: &Library, path: &str, recorded: &Recorded) -> Result<Option<Content>> {
        let (Some(entry), on_disk) = (library.tree.get(path), library.root.join(path)) else { return Ok(None) };
        if let EntryKind::Link(target) = &entry.kind {
            self.write(&recorded.id, &library.content(&entry))?;
            return Ok(Some(Content::Link(target.into())));
        }
        if library.is_excerpt(path) {
            self.write(&recorded.id, &library.content(&entry))?;
            return servers::read(&on_disk).ok().map(|servers| self.add(&servers).map(Content::Servers)).transpose();
        }
        let Ok(bytes) = library.tree.read(&entry) else { return Ok(None) };
        Ok(Some(Content::File { id: self.add(&bytes)?, mode: mode_of(&on_disk) }))
    }

    /// The list that [`Self::keep`] made, unless it is lost.
    pub fn reviewed(&self, id: &str) -> Option<Reviewed> {
        serde_json::from_slice(&self.read(id)?).ok()
    }
}

pub fn id_of(bytes: &[u8]) -> String {
    Id::of([bytes]).to_string()
}

#[cfg(unix)]
pub fn mode_of(path: &Path) -> Option<u32> {
    Some(std::os::unix::fs::MetadataExt::mode(&path.metadata().ok()?) & 0o777)
}

#[cfg(not(unix))]
pub fn mode_of(_: &Path) -> Option<u32> {
    None
}
