//! Gives the bytes of a tree's files, their sizes and their ids.

use std::io::{self, Read};

use git2::Oid;

use super::memory::blob_id;
use super::resolve::Resolved;
use super::{Content, Entry, EntryKind, Need, Tree};
use crate::limits;
use crate::text::Text;

impl Tree {
    /// The bytes of a file. One past the size limit fails with [`io::ErrorKind::FileTooLarge`].
    pub fn read(&self, entry: &Entry) -> io::Result<Vec<u8>> {
        self.read_for(entry, Need::Vital)
    }

    pub fn read_for(&self, entry: &Entry, need: Need) -> io::Result<Vec<u8>> {
        let too_large = |size: u64| size > limits::FILE_BYTES as u64;
        match (&entry.content, &self.folder, &self.objects) {
            (Content::Disk { real, .. }, Some(root), _) => {
                let file = std::fs::File::open(real.clone().unwrap_or_else(|| root.join(&entry.path)))?;
                let size = file.metadata()?.len();
                if too_large(size) {
                    return Err(io::ErrorKind::FileTooLarge.into());
                }
                let mut bytes = Vec::with_capacity(size as usize + 1);
                file.take(limits::FILE_BYTES as u64).read_to_end(&mut bytes)?;
                Ok(bytes)
            }
            (Content::Git(oid), _, Some(objects)) => {
                let absent = |_| {
                    self.note_damage(&entry.path, need);
                    io::Error::new(io::ErrorKind::NotFound, "this clone lacks its content")
                };
                if too_large(objects.read_header(*oid).map_err(absent)?.0 as u64) {
                    return Err(io::ErrorKind::FileTooLarge.into());
                }
                Ok(objects.read(*oid).map_err(absent)?.data().to_vec())
            }
            (Content::Memory(bytes), ..) if too_large(bytes.len() as u64) => Err(io::ErrorKind::FileTooLarge.into()),
            (Content::Memory(bytes), ..) => Ok(bytes.to_vec()),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }

    /// A file's size in bytes, without reading it.
    pub fn size(&self, entry: &Entry) -> Option<u64> {
        match &entry.content {
            _ if entry.kind != EntryKind::File => None,
            Content::Disk { real, .. } => {
                Some(real.clone().unwrap_or(self.folder.as_ref()?.join(&entry.path)).metadata().ok()?.len())
            }
            Content::Git(oid) => Some(self.objects.as_ref()?.read_header(*oid).ok()?.0 as u64),
            Content::Memory(bytes) => Some(bytes.len() as u64),
            Content::None => None,
        }
    }

    /// The bytes at `path`, through links. `None` if there is no file there.
    pub fn read_path(&self, path: &str) -> Option<io::Result<Vec<u8>>> {
        match self.resolve(path, &mut |_| {}) {
            Resolved::Entry(entry) => Some(self.read(&entry)),
            _ => None,
        }
    }

    /// The text at `path`, through links.
    pub fn text(&self, path: &str) -> Option<Text> {
        Text::decode(self.read_path(path)?.ok()?).ok()
    }

    /// What git would call the very bytes that [`Self::read`] gives.
    pub fn content_id(&self, entry: &Entry) -> Option<Oid> {
        let is_as_stored = |oid: &Oid| {
            let stored_size = || Some(self.objects.as_ref()?.read_header(*oid).ok()?.0 as u64);
            matches!(entry.content, Content::Git(_)) || stored_size() == self.size(entry)
        };
        entry.oid().filter(is_as_stored).or_else(|| blob_id(&self.read(entry).ok()?))
    }

    /// What git has for the entry, which is the same whatever a checkout did to its line ends or its LFS pointer.
    pub fn stored_id(&self, entry: &Entry) -> Option<Oid> {
        entry.oid().or_else(|| blob_id(&self.read(entry).ok()?))
    }
}
