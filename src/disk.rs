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
