//! Git's index, in any of its forms, and what it tells of the files on disk.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, anyhow, ensure};
use git2::{IndexEntry, IndexEntryExtendedFlag, IndexTime, Repository};

use super::{git_program, path_from_bytes};

/// The bits of an entry's flags that say which side of a conflict it is.
const STAGE: u16 = 0x3000;

pub struct Index {
    /// By path. A sparse index's folders are given as the files in them.
    pub items: BTreeMap<String, IndexEntry>,
    written: Option<SystemTime>,
}

pub fn named(git: &Repository) -> Option<PathBuf> {
    let named = std::env::var_os("GIT_INDEX_FILE").filter(|path| !path.is_empty())?;
    Some(git.workdir().unwrap_or(Path::new("")).join(named))
}

/// A hook in a container is not told. `commit PATH` makes the first of these, and `commit -a` the second.
pub fn locked(git: &Repository) -> Option<PathBuf> {
    let files: Vec<_> = git.path().read_dir().ok()?.flatten().map(|file| file.path()).collect();
    let find = |start: &str| {
        let is_it = |name: &str| name.starts_with(start) && name.ends_with(".lock");
        files.iter().find(|file| file.file_name().is_some_and(|name| is_it(&name.to_string_lossy())))
    };
    let lock = find("index.")?;
    Some(find("next-index-").unwrap_or(lock).clone()).filter(|file| file.metadata().is_ok_and(|file| file.len() > 0))
}

/// The index in `file`, or else the repository's own. Without it nobody knows what ships, so this must not fail.
pub fn read(git: &Repository, file: Option<PathBuf>) -> Result<Index> {
    ensure!(file.as_ref().is_none_or(|file| file.exists()), "cannot read git's index: GIT_INDEX_FILE names no file");
    let file = file.unwrap_or_else(|| git.path().join("index"));
    let written = file.metadata().and_then(|found| found.modified()).ok();
    let items = match git2::Index::open(&file) {
        Ok(index) => index.iter().collect(),
        Err(error) => listed_by_git(git, &file).map_err(|why| {
            anyhow!(
                "cannot read git's index ({}), and {why}; an index that is sparse or split needs git on PATH",
                error.message()
            )
        })?,
    };
    Ok(Index { items: items.into_iter().map(|item| (path_from_bytes(&item.path), item)).collect(), written })
}

fn listed_by_git(git: &Repository, file: &Path) -> Result<Vec<IndexEntry>> {
    let root = git.workdir().context("the repository has no work tree")?;
    let mut program = git_program::command(git.path());
    program.env("GIT_INDEX_FILE", file).env("GIT_WORK_TREE", root).current_dir(root);
    let listing = git_program::output(program.args(["ls-files", "--stage", "--debug", "-z"]))?;
    let (mut items, mut rest) = (Vec::new(), &listing[..]);
    while !rest.is_empty() {
        items.push(next_item(&mut rest).context("git lists it in a form that is not known")?);
    }
    Ok(items)
}

/// Takes `MODE ID STAGE\tPATH\0` off the listing, and the five lines of labelled numbers that follow it.
fn next_item(listing: &mut &[u8]) -> Option<IndexEntry> {
    let mut until = |end: u8| {
        let (part, rest) = listing.split_at(memchr::memchr(end, listing)?);
        *listing = &rest[1..];
        Some(part)
    };
    let mut header = std::str::from_utf8(until(b'\t')?).ok()?.split(' ');
    let (mode, id) = (u32::from_str_radix(header.next()?, 8).ok()?, header.next()?.parse().ok()?);
    let path = until(0)?.to_vec();
    let mut pair = |label: &str, radix: u32| {
        let line = std::str::from_utf8(until(b'\n')?).ok()?.trim_start().strip_prefix(label)?;
        let mut words = line.split([':', ' ', '\t']).filter(|word| !word.is_empty());
        Some((words.next()?.parse::<u32>().ok()?, u32::from_str_radix(words.next_back()?, radix).ok()?))
    };
    let time = |(seconds, nanoseconds): (u32, u32)| IndexTime::new(seconds.cast_signed(), nanoseconds);
    let (ctime, mtime) = (time(pair("ctime", 10)?), time(pair("mtime", 10)?));
    let ((dev, ino), (uid, gid), (file_size, flags)) = (pair("dev", 10)?, pair("uid", 10)?, pair("size", 16)?);
    let (flags, flags_extended) = (flags as u16, (flags >> 16) as u16);
    Some(IndexEntry { ctime, mtime, dev, ino, mode, uid, gid, file_size, id, flags, flags_extended, path })
}

pub fn flags(item: &IndexEntry) -> IndexEntryExtendedFlag {
    IndexEntryExtendedFlag::from_bits_truncate(item.flags_extended)
}

impl Index {
    pub fn has_conflicts(&self) -> bool {
        self.items.values().any(|item| item.flags & STAGE != 0)
    }

    pub fn has_any_under(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        self.items.range(prefix.clone()..).next().is_some_and(|(next, _)| next.starts_with(&prefix))
    }

    /// Git's own test: the file is as the index recorded it, and was so before the index was written.
    pub fn is_unchanged(&self, file: &Path, item: &IndexEntry) -> bool {
        let (Ok(found), Some(written)) = (file.metadata(), self.written) else { return false };
        let modified = instant(item.mtime);
        found.len() == u64::from(item.file_size)
            && found.modified().is_ok_and(|time| time == modified)
            && modified.max(instant(item.ctime)) < written
            && is_same_file(&found, item)
            && !flags(item).is_intent_to_add()
    }
}

fn instant(time: IndexTime) -> SystemTime {
    UNIX_EPOCH + Duration::new(time.seconds().cast_unsigned().into(), time.nanoseconds())
}

/// Any program can set a file's time of modification back. None can set that of its last change of status.
#[cfg(unix)]
fn is_same_file(found: &Metadata, item: &IndexEntry) -> bool {
    use std::os::unix::fs::MetadataExt;
    let recorded = (item.ctime.seconds().cast_unsigned(), item.ctime.nanoseconds(), item.ino);
    (found.ctime() as u32, found.ctime_nsec() as u32, found.ino() as u32) == recorded
}

/// Git for Windows records when the file was made.
#[cfg(not(unix))]
fn is_same_file(found: &Metadata, item: &IndexEntry) -> bool {
    found.created().is_ok_and(|time| time == instant(item.ctime))
}
