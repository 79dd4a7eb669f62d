//! Trees from the file system.

use std::fs::FileType;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf, Prefix};

use rayon::prelude::*;

use super::{Content, Entry, EntryKind, Tree, path_from_bytes};
use crate::text::paths;

impl Tree {
    /// The folder `root`, with `parts` of it listed.
    pub fn folder(root: PathBuf, parts: Vec<String>) -> Self {
        let outermost = |part: &&String| !parts.iter().any(|other| other != *part && paths::within(other, part));
        let mut listed: Vec<String> = parts.iter().filter(outermost).cloned().collect();
        listed.sort();
        listed.dedup();
        let entries = listed.iter().flat_map(|part| walk(&root, part, &|_, _| true)).collect();
        let name = root.file_name().map(|name| tree_path(Path::new(name)));
        Self { entries, folder: Some(root), listed: Some(listed), name, ..Self::default() }.sorted()
    }
}

/// A relative path of this platform as a path in a tree.
pub fn tree_path(path: &Path) -> String {
    let text = path_from_bytes(path.as_os_str().as_encoded_bytes());
    if cfg!(windows) { text.replace('\\', "/") } else { text }
}

/// A real path as a path in the tree at `root`. On Windows, a tree at the top of one drive holds each other drive as a
/// folder, such as `D:`. `root.join` undoes that too.
pub fn path_in_tree(root: &Path, path: &Path) -> Option<String> {
    let is_a_drive = |part| matches!(part, Component::Prefix(prefix) if matches!(prefix.kind(), Prefix::Disk(_)));
    match path.strip_prefix(root) {
        Ok(inside) => Some(tree_path(inside)),
        Err(_) if root.parent().is_none() && path.components().next().is_some_and(is_a_drive) => {
            Some(tree_path(path).trim_end_matches('/').to_owned())
        }
        Err(_) => None,
    }
}

/// The way from `here` to `path`, both in the tree at `root`. No relative path leads to another drive.
pub fn way_to(root: &Path, here: &str, path: &str) -> String {
    if cfg!(windows) && root.join(here).components().next() != root.join(path).components().next() {
        return tree_path(&root.join(path));
    }
    paths::relative(here, path)
}

/// Whether to list a path, given whether it is a folder.
pub(super) type Keep<'a> = &'a (dyn Fn(&str, bool) -> bool + Sync);

/// Lists `part` of `root`, in no order.
pub(super) fn walk(root: &Path, part: &str, keep: Keep<'_>) -> Vec<Entry> {
    let real = root.join(part);
    if real.is_dir() {
        list(&real, part, keep)
    } else {
        vec![probe(root, part).unwrap_or_else(|| unreadable(part, &ErrorKind::NotFound.into()))]
    }
}

fn list(real: &Path, path: &str, keep: Keep<'_>) -> Vec<Entry> {
    let (mut entries, mut folders) = (Vec::new(), Vec::new());
    let mut read = || -> io::Result<()> {
        for found in real.read_dir()? {
            let found = found?;
            let (real, kind) = (found.path(), found.file_type()?);
            let path = paths::join(path, &tree_path(Path::new(&found.file_name())));
            if kind.is_dir() && is_git_store(&real) || !keep(&path, kind.is_dir()) {
                continue;
            }
            if kind.is_dir() {
                folders.push((real, path));
            } else {
                entries.push(entry(path, &real, kind));
            }
        }
        Ok(())
    };
    if let Err(error) = read() {
        entries.push(unreadable(path, &error));
    }
    let inside = |(real, path): &(PathBuf, String)| list(real, path, keep);
    entries.par_extend(folders.par_iter().flat_map_iter(inside));
    entries
}

fn unreadable(path: &str, error: &io::Error) -> Entry {
    Entry::new(path.to_owned(), EntryKind::Unreadable(error.kind().to_string()), Content::None)
}

/// A folder that is only named `.git` is listed like any other, so that nothing can hide in one.
fn is_git_store(path: &Path) -> bool {
    path.ends_with(".git") && path.join("HEAD").is_file() && path.join("objects").is_dir()
}

pub(super) fn probe(root: &Path, path: &str) -> Option<Entry> {
    let real = root.join(path);
    let kind = real.symlink_metadata().ok()?.file_type();
    (!kind.is_dir()).then(|| entry(path.to_owned(), &real, kind))
}

fn entry(path: String, real: &Path, kind: FileType) -> Entry {
    if kind.is_file() {
        let real = real.to_str().is_none().then(|| real.to_owned());
        return Entry::new(path, EntryKind::File, Content::Disk { real, oid: None });
    }
    let kind = match kind.is_symlink().then(|| real.read_link()) {
        Some(Ok(target)) => EntryKind::Link(tree_path(&target)),
        Some(Err(error)) => EntryKind::Unreadable(error.kind().to_string()),
        None => EntryKind::Special,
    };
    Entry::new(path, kind, Content::None)
}
