//! Writes a file whole or not at all, and keeps two runs from writing at once.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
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
            // Windows cannot lock a file that is open only for appending.
            let file = File::options().create(true).read(true).append(true).open(state.folder().join("lock"))?;
            file.lock().map(|()| file)
        };
        let file = take().with_context(|| format!("cannot write to {}", state.folder().display()))?;
        Ok(Self { state: state.clone(), _file: file })
    }
}

/// Makes a folder that only its owner can look into, or makes it so if it is there.
pub fn create_private(folder: &Path) -> Result<()> {
    let created = fs::create_dir_all(folder).and_then(|()| set_mode(folder, 0o700));
    created.with_context(|| format!("cannot write to {}", folder.display()))
}

#[cfg(unix)]
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
pub fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}

/// `mode`, with whoever may read the file allowed to run it, or with nobody.
pub fn executable_mode(mode: u32, is_executable: bool) -> u32 {
    if is_executable { mode | (mode & 0o444) >> 2 } else { mode & !0o111 }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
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
    replace_by(&beside(path, "new"), path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

/// The same for a file of a skill, in which a run that is killed must leave no draft for a client to load.
pub fn replace_in_unit(lock: &Lock, path: &Path, bytes: &[u8]) -> Result<()> {
    remove_drafts(lock, path);
    let mut written = Ok(());
    for draft in drafts(lock, path) {
        written = replace_by(&draft, path, bytes);
        let is_misplaced = |error: &io::Error| {
            matches!(
                error.kind(),
                ErrorKind::CrossesDevices | ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem
            )
        };
        if !written.as_ref().is_err_and(is_misplaced) {
            break;
        }
    }
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// The places for a draft of `path`, the best first. It must be on the same file system.
fn drafts(lock: &Lock, path: &Path) -> Vec<PathBuf> {
    let skill =
        path.ancestors().skip(1).find(|folder| ["SKILL.md", "skill.md"].iter().any(|name| folder.join(name).exists()));
    let near = skill.map(|skill| beside(skill, "new"));
    [lock.state.folder().join("draft")].into_iter().chain(near).chain([beside(path, "new")]).collect()
}

pub fn remove_drafts(lock: &Lock, path: &Path) {
    for draft in drafts(lock, path) {
        let _ = fs::remove_file(draft);
    }
}

pub fn replace_by(draft: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let write = || -> io::Result<()> {
        // Whatever has that name, even a link, is not written through.
        let _ = fs::remove_file(draft);
        let mut file = File::create_new(draft)?;
        if let Ok(old) = path.metadata() {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
            }
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(draft, path)
    };
    let written = write();
    if written.is_ok() {
        sync_folder_of(path);
    } else {
        let _ = fs::remove_file(draft);
    }
    written
}

pub fn link(target: &Path, path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, path);
    #[cfg(windows)]
    return if path.parent().unwrap_or(path).join(target).is_file() {
        std::os::windows::fs::symlink_file(target, path)
    } else {
        std::os::windows::fs::symlink_dir(target, path)
    };
}
