//! Paths of this machine in one spelling, files that only their owner may read, and scratch folders.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[cfg(not(windows))]
use std::fs::canonicalize;

/// `dunce` leaves the prefix on a network share, which is also what a mapped drive resolves to.
#[cfg(windows)]
fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    let real = dunce::canonicalize(path)?;
    let on_share = real.to_str().and_then(|text| text.strip_prefix(r"\\?\UNC\")).map(|rest| format!(r"\\{rest}"));
    Ok(on_share.map_or(real, PathBuf::from))
}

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

/// Removes a folder with all that it holds. Git makes its objects read-only, and on Windows only some file systems
/// let such a file go.
pub fn remove_folder(folder: &Path) -> io::Result<()> {
    match std::fs::remove_dir_all(folder) {
        Err(error) if cfg!(windows) && error.kind() == io::ErrorKind::PermissionDenied => {}
        removed => return removed,
    }
    for entry in walkdir::WalkDir::new(folder).follow_root_links(false) {
        let entry = entry?;
        let mut permissions = entry.path().symlink_metadata()?.permissions();
        if permissions.readonly() && !entry.path_is_symlink() {
            #[expect(clippy::permissions_set_readonly_false, reason = "on Windows it clears one attribute")]
            permissions.set_readonly(false);
            std::fs::set_permissions(entry.path(), permissions)?;
        }
    }
    std::fs::remove_dir_all(folder)
}

/// A temporary folder that is removed with this, even if git has written to it.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        std::fs::create_dir_all(parent)?;
        Ok(Self(tempfile::tempdir_in(parent)?.keep()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = remove_folder(&self.0);
    }
}
