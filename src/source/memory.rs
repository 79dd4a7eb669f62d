//! Trees that are never on disk: an archive's members, a download, or pasted text.

use std::collections::BTreeMap;
use std::sync::Arc;

use git2::{ObjectType, Oid};

use super::archive::{Member, Members};
use super::{Content, Entry, EntryKind, Tree};
use crate::limits;
use crate::text::{count, paths};

impl Tree {
    /// A member that would be unpacked outside the tree, or over another, is kept as unreadable in
    /// each of the folders that `is_main` marks, so that none of them passes.
    pub fn memory(members: Members, name: Option<String>, is_main: fn(&str) -> bool) -> Self {
        let mut entries: BTreeMap<String, Entry> = BTreeMap::new();
        let mut strays: Vec<(String, &str)> = Vec::new();
        for (written, member) in members {
            let is_absolute = written.starts_with(['/', '\\']) || written.get(1..3) == Some(":/");
            let inside =
                paths::resolve("", &written.replace('\\', "/")).filter(|path| !is_absolute && !path.is_empty());
            let Some(path) = inside else {
                strays.push((written, "it would be unpacked outside its archive's folder"));
                continue;
            };
            let (kind, content) = match member {
                Member::File(bytes) => (EntryKind::File, Content::Memory(Arc::new(bytes))),
                Member::Link(target) => (EntryKind::Link(target), Content::None),
                Member::Submodule => (EntryKind::Submodule, Content::None),
                Member::Absent(reason) => (EntryKind::Unreadable(reason), Content::None),
            };
            if entries.insert(path.clone(), Entry::new(path, kind, content)).is_some() {
                strays.push((written, "its archive holds two files of that name"));
            }
        }
        let through_link = |path: &&String| paths::ancestors(path).skip(1).any(|above| entries.contains_key(above));
        strays.extend(
            entries.keys().filter(through_link).map(|path| (path.clone(), "it would be unpacked through a link")),
        );

        if strays.len() > limits::STRAY_MEMBERS {
            let rest = strays.drain(limits::STRAY_MEMBERS..).count();
            strays.push((count(rest, "more file"), "its archive holds more files that cannot be unpacked safely"));
        }
        let mains: Vec<String> = entries.keys().filter(|path| is_main(path)).cloned().collect();
        for ((written, reason), main) in strays.iter().flat_map(|stray| mains.iter().map(move |main| (stray, main))) {
            let path = paths::join(paths::parent(main), &format!("({})", written.replace('/', "\\")));
            entries.insert(path.clone(), Entry::new(path, EntryKind::Unreadable((*reason).to_owned()), Content::None));
        }
        Self { entries: entries.into_values().collect(), name, ..Self::default() }.sorted()
    }

    /// Has the listed file at `path` hold `content`, or be unreadable for that reason. What is on disk is never read.
    pub fn substitute(&mut self, path: &str, content: Result<Vec<u8>, String>) {
        let Some(entry) = self.entries.iter_mut().find(|entry| entry.path == path) else { return };
        (entry.kind, entry.content) = match content {
            Ok(bytes) => (EntryKind::File, Content::Memory(Arc::new(bytes))),
            Err(reason) => (EntryKind::Unreadable(reason), Content::None),
        };
        self.forget_indices();
    }
}

/// What git would call these bytes.
pub fn blob_id(bytes: &[u8]) -> Option<Oid> {
    super::git::configure();
    Oid::hash_object(ObjectType::Blob, bytes).ok()
}
