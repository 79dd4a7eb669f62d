//! Paths of this machine, in one spelling.

use std::io;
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
