//! What the guard remembers from one event of a session to the next: files as they were before a tool wrote them.
//!
//! Without it the guard still works, from what an event says and from git, so a failure to keep it is passed over.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::edits::Version;
use super::plan::Touched;
use crate::finding::Id;
use crate::limits;
use crate::policy::state::State;

#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    /// As each was last seen.
    pub files: BTreeMap<PathBuf, Version>,
    /// The folders in which every other file was as git has it, or else was not there.
    pub folders: BTreeSet<PathBuf>,
    /// For each command that has begun, its paths as they were read then.
    pub commands: BTreeMap<Id, Vec<Touched>>,
}

impl Memory {
    fn file(session: &str) -> Option<PathBuf> {
        Some(State::locate().ok()?.folder().join("guard").join(Id::of([session]).to_string()))
    }

    pub fn exists(session: &str) -> bool {
        Self::file(session).is_some_and(|file| file.exists())
    }

    /// Lends the session's memory to `work`. Subagents' hooks run at the same time, and take turns here.
    pub fn with<T>(session: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let Some(mut file) = Self::file(session).and_then(|path| open(&path).ok()) else {
            return work(&mut Self::default());
        };
        let mut stored = Vec::new();
        let _ = file.read_to_end(&mut stored);
        let mut memory = postcard::from_bytes(&stored).unwrap_or_default();
        let result = work(&mut memory);
        let bytes = postcard::to_stdvec(&memory).unwrap_or_default();
        if bytes != stored {
            let kept = if bytes.len() <= 2 * limits::GUARD_MEMORY_BYTES { &bytes[..] } else { &[] };
            let _ = file.set_len(0).and_then(|()| file.rewind()).and_then(|()| file.write_all(kept));
        }
        result
    }

    pub fn under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        self.files.range(folder.to_owned()..).map(|(path, _)| path).take_while(move |path| path.starts_with(folder))
    }
}

fn open(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent().filter(|_| !path.exists()) {
        fs::create_dir_all(folder)?;
        forget_old_sessions(folder);
    }
    let mut options = File::options();
    // Settings may hold keys.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.create(true).truncate(false).read(true).write(true).open(path)?;
    file.lock()?;
    Ok(file)
}

fn forget_old_sessions(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|found| found.modified()).ok().and_then(|time| time.elapsed().ok());
        if age.is_some_and(|age| age > limits::GUARD_MEMORY_AGE) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
