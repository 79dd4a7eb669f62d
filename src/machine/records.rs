//! Whatever can be undone has a folder of its own in the state, named by its id, with a record in it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::de::DeserializeOwned;

use super::moving::exists;
use crate::finding::Id;
use crate::limits;
use crate::policy::state;
use crate::text::paths;

pub const RECORD: &str = "record.json";

/// One run of a command that changes files. Each of its records holds its id, so that they can be undone together.
pub struct Run {
    pub id: String,
    /// How many changes it has made so far.
    pub made: usize,
}

impl Run {
    /// No counter is used, so that the id of a run that was undone never comes to mean another.
    pub fn new(command: &str) -> Self {
        let now = Timestamp::now();
        let mark = Id::of([format!("{} {}", now.as_nanosecond(), std::process::id())]).to_string();
        Self { id: format!("{command}-{}-{mark:.6}", now.strftime("%Y%m%d")), made: 0 }
    }
}

/// What `place` makes of each record in `among`, its id and its folder, and the error of each that cannot be read.
pub fn read_all<R: DeserializeOwned, T>(
    among: &Path,
    place: impl Fn(R, String, PathBuf) -> T,
) -> (Vec<T>, Vec<anyhow::Error>) {
    let (mut all, mut damaged) = (Vec::new(), Vec::new());
    for entry in among.read_dir().into_iter().flatten().flatten().filter(|entry| entry.path().is_dir()) {
        let id = entry.file_name().to_string_lossy().into_owned();
        match state::read_versioned(&entry.path().join(RECORD)) {
            Ok(record) => all.extend(record.map(|record| place(record, id, entry.path()))),
            Err(error) => damaged.push(error),
        }
    }
    (all, damaged)
}

/// A name for a new folder in `among`, which can be typed as it is: `rollback-settings-20270115-1`.
/// `command` may be empty. A unit whose `name` is a path is called by the stem of its file.
pub fn free_id(among: &Path, command: &str, name: &str, date: Timestamp) -> String {
    let name = if name.contains('/') { paths::stem(name).to_lowercase() } else { name.to_owned() };
    let name: String = name.chars().take(limits::QUARANTINE_NAME_CHARS).collect();
    let words = format!("{command} {name} {}", date.strftime("%Y%m%d"));
    let words: Vec<&str> = words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem = words.join("-");
    (1..).map(|number| format!("{stem}-{number}")).find(|id| !exists(&among.join(id))).unwrap_or(stem)
}

/// The record goes first, so that what a stopped run leaves is not taken for a whole.
pub fn remove(folder: &Path) -> Result<()> {
    let removed = fs::remove_file(folder.join(RECORD)).and_then(|()| crate::disk::remove_folder(folder));
    removed.with_context(|| format!("cannot remove {}", folder.display()))
}
