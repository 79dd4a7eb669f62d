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

    /// A whole path that some text gives, as a path in this tree.
    pub fn path_of(&self, written: &str) -> Option<String> {
        let root = self.folder.as_ref()?;
        // Git Bash, which runs hooks on Windows, has the drive `C:` at `/c`.
        let whole = match written.as_bytes() {
            [b'/', drive, b'/', ..] if cfg!(windows) => format!("{}:{}", char::from(*drive), &written[2..]),
            _ => written.to_owned(),
        };
        paths::resolve("", &path_in_tree(root, &root.join(whole))?)
    }

    /// Whether `path` is on another drive, or on a share that was listed. Merely to look at any other share would give
    /// the user's login to its server.
    pub(super) fn is_on_other_volume(&self, path: &str) -> bool {
        let (volume, rest) = path.split_once('/').unwrap_or((path, ""));
        let is_drive = matches!(volume.as_bytes(), [b'A'..=b'Z', b':']);
        self.is_whole_machine() && is_plain(rest) && (is_drive || self.listed().any(|it| paths::within(volume, it)))
    }
}

/// A relative path of this platform as a path in a tree.
pub fn tree_path(path: &Path) -> String {
    let text = path_from_bytes(path.as_os_str().as_encoded_bytes());
    if cfg!(windows) { text.replace('\\', "/") } else { text }
}

/// A real path as a path in the tree at `root`. On Windows, a tree at the top of one drive holds each other drive and
/// each network share as one folder, such as `D:` or `\\server\share`. `root.join` undoes that too.
pub fn path_in_tree(root: &Path, path: &Path) -> Option<String> {
    if let Ok(inside) = path.strip_prefix(root) {
        return Some(tree_path(inside));
    }
    let mut parts = path.components();
    let (Component::Prefix(prefix), Component::RootDir, None) = (parts.next()?, parts.next()?, root.parent()) else {
        return None;
    };
    let volume = match prefix.kind() {
        Prefix::Disk(letter) => format!("{}:", char::from(letter.to_ascii_uppercase())),
        Prefix::UNC(server, share) => format!(r"\\{}\{}", server.display(), share.display()),
        _ => return None,
    };
    Some(paths::join(&volume, &tree_path(parts.as_path())))
}

/// Whether the system reads `path` as the tree does. On Windows a backslash or a colon could lead anywhere.
pub(super) fn is_plain(path: &str) -> bool {
    !cfg!(windows) || !path.contains(['\\', ':'])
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
