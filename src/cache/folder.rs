//! The cache's files. Each is written whole under another name and then renamed, so no reader sees half of one.

use std::cmp::Reverse;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::disk::{path_in_variable, resolved};
use crate::finding::Id;
use crate::limits;

const CHECKSUM_BYTES: usize = size_of::<u32>();

/// Unset unless the command that is running keeps a cache.
static FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Has this process keep a cache, in `SKILLTRIAGE_CACHE` or else in the system's place for caches.
pub fn enable() {
    let chosen = path_in_variable("SKILLTRIAGE_CACHE");
    if let Some(folder) = chosen.or_else(|| Some(dirs::cache_dir()?.join("skilltriage"))) {
        // Old files are deleted to make room, and the chosen folder may hold others.
        FOLDER.get_or_init(|| folder.join("summaries"));
    }
}

/// What this build of the program keeps about one repository or folder.
#[derive(Clone)]
pub struct Cache {
    folder: PathBuf,
    name: Id,
}

impl Cache {
    /// The cache for `audited`. There is none if it would lie in one of those folders, whose author could then fill it.
    pub fn of(audited: &[PathBuf]) -> Option<Self> {
        let folder = resolved(FOLDER.get()?)?;
        if audited.iter().any(|root| folder.starts_with(root)) {
            return None;
        }
        let roots = audited.iter().map(|root| root.to_string_lossy().into_owned());
        Some(Self { folder, name: Id::of(roots.chain([build()?])) })
    }

    /// The bytes that were last written as `kind`, if they are intact.
    pub fn read(&self, kind: &str) -> Option<Vec<u8>> {
        let mut bytes = fs::read(self.file(kind)).ok()?;
        let (content, stored) = bytes.split_last_chunk::<CHECKSUM_BYTES>()?;
        if self.checksum(kind, &[content]) != *stored {
            return None;
        }
        bytes.truncate(bytes.len() - CHECKSUM_BYTES);
        Some(bytes)
    }

    /// Stores `parts`, one after another.
    pub fn write(&self, kind: &str, parts: &[&[u8]]) {
        if parts.iter().map(|part| part.len()).sum::<usize>() <= limits::CACHE_BYTES / 2 {
            let _ = self.replace(kind, parts).and_then(|()| self.evict());
        }
    }

    fn file(&self, kind: &str) -> PathBuf {
        self.folder.join(format!("{}.{kind}", self.name))
    }

    /// It covers the name too, so that a file of another repository or build is no more use than a damaged one.
    fn checksum(&self, kind: &str, parts: &[&[u8]]) -> [u8; CHECKSUM_BYTES] {
        let mut checksum = crc32fast::Hasher::new();
        checksum.update(format!("{}.{kind}", self.name).as_bytes());
        for part in parts {
            checksum.update(part);
        }
        checksum.finalize().to_le_bytes()
    }

    fn replace(&self, kind: &str, parts: &[&[u8]]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        // Summaries quote the audited files, and a temporary file is private to its user.
        let mut file = io::BufWriter::new(tempfile::NamedTempFile::new_in(&self.folder)?);
        for part in parts {
            file.write_all(part)?;
        }
        file.write_all(&self.checksum(kind, parts))?;
        file.into_inner().map_err(io::IntoInnerError::into_error)?.persist(self.file(kind))?;
        Ok(())
    }

    /// Deletes the oldest files that are past the limits. That includes what a killed run left.
    fn evict(&self) -> io::Result<()> {
        let mut files = Vec::new();
        for entry in fs::read_dir(&self.folder)?.flatten() {
            // Another run may have just deleted it.
            if let Ok(metadata) = entry.metadata() {
                files.push((Reverse(metadata.modified()?), metadata.len(), entry.path()));
            }
        }
        files.sort();
        let mut bytes = 0;
        for (newer, (_, size, path)) in files.into_iter().enumerate() {
            bytes += size;
            if newer >= limits::CACHE_FILES || bytes > limits::CACHE_BYTES as u64 {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

/// What tells this program from any other build, of the same version or not.
fn build() -> Option<String> {
    let program = std::env::current_exe().ok()?;
    let file = program.metadata().ok()?;
    Some(format!("{} {} {} {:?}", env!("CARGO_PKG_VERSION"), program.display(), file.len(), file.modified().ok()?))
}
