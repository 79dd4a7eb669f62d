//! Moves a folder or a link, even across file systems, so that a whole copy exists at every moment.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::files::{self, beside};
use crate::catalog::files::is_skill_file;
use crate::disk::remove_folder;
use crate::finding::Id;
use crate::source::tree_path;

pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub fn relocate(from: &Path, to: &Path) -> Result<()> {
    ensure!(!exists(to), "{} is in the way; move it, and try again", to.display());
    let moved = fs::create_dir_all(to.parent().unwrap_or(to)).and_then(|()| match fs::rename(from, to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => copy_then_remove(from, to),
        renamed => renamed,
    });
    files::sync_folder_of(to);
    moved.with_context(|| format!("cannot move {} to {}", from.display(), to.display()))
}

fn copy_then_remove(from: &Path, to: &Path) -> io::Result<()> {
    tidy(from);
    tidy(to);
    let arriving = beside(to, "arriving");
    if let Err(error) = copy(from, &arriving).and_then(|()| fs::rename(&arriving, to)) {
        tidy(to);
        return Err(error);
    }
    files::sync_folder_of(to);
    let discarded = discard(from);
    if discarded.is_err() {
        let _ = discard(to);
    }
    discarded
}

/// Removes what has a whole copy elsewhere. It first loses its name, so that no part of it is ever taken for the whole.
pub fn discard(path: &Path) -> io::Result<()> {
    tidy(path);
    fs::rename(path, beside(path, "leaving"))?;
    tidy(path);
    Ok(())
}

/// Removes the partial copies that a stopped move of `path` left beside it.
pub fn tidy(path: &Path) {
    for partial in ["arriving", "leaving"].map(|purpose| beside(path, purpose)).iter().filter(|partial| exists(partial))
    {
        let _ = remove_folder(partial).or_else(|_| fs::remove_file(partial));
    }
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let mut entries = WalkDir::new(from).follow_root_links(false).into_iter().collect::<Result<Vec<_>, _>>()?;
    // SKILL.md comes last, so that no client loads half a skill.
    entries.sort_by_key(|entry| !entry.file_type().is_dir() && is_skill_file(&tree_path(entry.path())));
    let there = |path: &Path| -> PathBuf { to.join(path.strip_prefix(from).unwrap_or(path)).components().collect() };
    for entry in &entries {
        let (path, kind) = (entry.path(), entry.file_type());
        if kind.is_dir() {
            fs::create_dir(there(path))?;
        } else if kind.is_symlink() {
            files::link(&path.read_link()?, &there(path))?;
        } else if kind.is_file() {
            let (mut file, old) = (File::create_new(there(path))?, path.metadata()?);
            io::copy(&mut File::open(path)?, &mut file)?;
            file.set_modified(old.modified()?)?;
            file.set_permissions(old.permissions())?;
            file.sync_all()?;
        } else {
            return Err(io::Error::other(format!(
                "{} is a pipe, socket or device, which cannot be copied",
                path.display()
            )));
        }
    }
    for folder in entries.iter().rev().filter(|entry| entry.file_type().is_dir()) {
        fs::set_permissions(there(folder.path()), folder.path().metadata()?.permissions())?;
    }
    Ok(())
}

/// Whether two paths hold the same names, bytes and links.
pub fn are_same(one: &Path, other: &Path) -> bool {
    let contents = |root: &Path| -> Option<Vec<(PathBuf, Id)>> {
        let describe = |entry: walkdir::DirEntry| {
            let content = match entry.file_type() {
                kind if kind.is_file() => fs::read(entry.path()).ok()?,
                kind if kind.is_symlink() => entry.path().read_link().ok()?.into_os_string().into_encoded_bytes(),
                _ => Vec::new(),
            };
            Some((entry.path().strip_prefix(root).ok()?.to_owned(), Id::of([content])))
        };
        WalkDir::new(root)
            .follow_root_links(false)
            .sort_by_file_name()
            .into_iter()
            .map(|entry| describe(entry.ok()?))
            .collect()
    };
    contents(one).is_some_and(|ours| Some(ours) == contents(other))
}
