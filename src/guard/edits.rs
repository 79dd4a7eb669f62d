//! What a tool's own arguments say of a file as it was before the tool wrote it.

use std::path::{Path, PathBuf};

pub const PATCH_START: &str = "*** Begin Patch";

pub struct Write {
    pub path: PathBuf,
    pub earlier: Earlier,
}

pub enum Earlier {
    Unknown,
    Absent,
    Text(String),
    /// The file that is now at this path, without these replacements.
    Undone(PathBuf, Vec<Replacement>),
}

#[derive(Default)]
pub struct Replacement {
    pub old: String,
    pub new: String,
}

/// A file's bytes, or `None` for no file.
pub type Version = Option<Vec<u8>>;

impl Earlier {
    /// `None` if that cannot be told.
    pub fn version(&self) -> Option<Version> {
        match self {
            Self::Unknown => None,
            Self::Absent => Some(None),
            Self::Text(text) => Some(Some(text.clone().into_bytes())),
            Self::Undone(file, replacements) => {
                let mut text = String::from_utf8(read(file)?).ok()?;
                for Replacement { old, new } in replacements.iter().rev() {
                    // New text that stands twice, or is empty, does not show where the old text was.
                    if new.is_empty() || text.matches(new.as_str()).count() != 1 {
                        return None;
                    }
                    text = text.replacen(new.as_str(), old, 1);
                }
                Some(Some(text.into_bytes()))
            }
        }
    }
}

/// Anything but a plain file could block whoever reads it.
pub fn read(file: &Path) -> Version {
    let is_readable = file.metadata().is_ok_and(|it| it.is_file() && it.len() <= crate::limits::FILE_BYTES as u64);
    is_readable.then(|| std::fs::read(file).ok()).flatten()
}

/// The files that a patch in Codex's format adds, changes, moves or deletes.
pub fn of_patch(patch: &str, folder: &Path) -> Vec<Write> {
    let (mut writes, mut moved_to) = (Vec::<Write>::new(), Vec::new());
    for line in patch.lines() {
        let header = line.strip_prefix("*** ").and_then(|header| header.split_once(": "));
        let header = header.map(|(kind, path)| (kind, folder.join(path.trim())));
        match (header, writes.last_mut().map(|write| &mut write.earlier)) {
            // "Add" also overwrites a file that is there.
            (Some(("Add File" | "Delete File", path)), _) => writes.push(Write { path, earlier: Earlier::Unknown }),
            (Some(("Update File", path)), _) => {
                writes.push(Write { earlier: Earlier::Undone(path.clone(), Vec::new()), path });
            }
            (Some(("Move to", path)), Some(Earlier::Undone(file, _))) => {
                file.clone_from(&path);
                moved_to.push(Write { path, earlier: Earlier::Absent });
            }
            (None, Some(Earlier::Undone(_, hunks))) if !line.starts_with("***") => add_to_hunk(hunks, line),
            _ => {}
        }
    }
    writes.append(&mut moved_to);
    writes
}

fn add_to_hunk(hunks: &mut Vec<Replacement>, line: &str) {
    if hunks.last().is_none_or(|hunk| line.starts_with("@@") && hunk.old.len() + hunk.new.len() > 0) {
        hunks.push(Replacement::default());
    }
    let Some(Replacement { old, new }) = hunks.last_mut() else { return };
    let (sign, text) = line.split_at_checked(1).unwrap_or((" ", ""));
    for (side, own_sign) in [(old, "-"), (new, "+")] {
        if sign == own_sign || sign == " " {
            side.extend([text, "\n"]);
        }
    }
}
