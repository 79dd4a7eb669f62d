//! Writes a file whole or not at all, and keeps two runs from writing at once.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::policy::state::State;

/// Held while anything is changed. The system lets go of it when the process ends, however it ends.
pub struct Lock {
    pub state: State,
    _file: File,
}

impl Lock {
    pub fn take(state: &State) -> Result<Self> {
        let take = || {
            // The baseline holds copies of skills' files, which may be private.
            let mut folder = fs::DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
            folder.recursive(true).create(state.folder())?;
            let file = File::options().create(true).append(true).open(state.folder().join("lock"))?;
            file.lock().map(|()| file)
        };
        let file = take().with_context(|| format!("cannot write to {}", state.folder().display()))?;
        Ok(Self { state: state.clone(), _file: file })
    }
}

/// A hidden path beside `path`, which the next run reuses if this one is killed.
pub fn beside(path: &Path, purpose: &str) -> PathBuf {
    let mut name = std::ffi::OsString::from(".");
    name.extend([path.file_name().unwrap_or_default(), format!(".skilltriage-{purpose}").as_ref()]);
    path.with_file_name(name)
}

/// Makes a new name in a folder survive a power cut. Not every system can.
pub fn sync_folder_of(path: &Path) {
    let _ = path.parent().map(|folder| File::open(folder).and_then(|folder| folder.sync_all()));
}

/// Keeps the permissions of what is there.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let draft = beside(path, "new");
    let write = || -> io::Result<()> {
        // Whatever has that name, even a link, is not written through.
        let _ = fs::remove_file(&draft);
        let mut file = File::create_new(&draft)?;
        path.metadata().map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&draft, path)
    };
    write()
        .inspect_err(|_| drop(fs::remove_file(&draft)))
        .with_context(|| format!("cannot write {}", path.display()))?;
    sync_folder_of(path);
    Ok(())
}

pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, path);
    #[cfg(windows)]
    return match path.parent().unwrap_or(path).join(target).is_file() {
        true => std::os::windows::fs::symlink_file(target, path),
        false => std::os::windows::fs::symlink_dir(target, path),
    };
}
