//! Paths of this machine in one spelling, and files that only their owner may read.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[cfg(not(windows))]
use std::fs::canonicalize;

#[cfg(windows)]
use dunce::canonicalize;

pub trait RealPath {
    /// The absolute path, with links resolved. On Windows `Path::canonicalize` would put `\\?\` before it, which
    /// equals no path from a variable or a link, and which git and people do not expect.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        canonicalize(self)
    }
}

/// `path` with links resolved, though its last parts may not exist yet.
pub fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let real = |above: &Path| Some(above.real_path().ok()?.join(path.strip_prefix(above).ok()?));
    // Joining nothing leaves a slash at the end.
    Some(path.ancestors().find_map(real)?.components().collect())
}

/// The home folder, with links resolved.
pub fn real_home() -> Option<PathBuf> {
    std::env::home_dir()?.real_path().ok()
}

/// The path that a variable holds, unless it is unset or empty.
pub fn path_in_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Puts a whole file at `path`, in place of any that is there. Only its owner may read it, which is how a temporary
/// file is made. It does not wait for the disk.
pub fn replace_privately(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    draft.write_all(bytes)?;
    draft.persist(path)?;
    Ok(())
}
