//! Follows symbolic links inside a tree, and never out of it.

use std::borrow::Cow;
use std::path::Path;

use super::{Entry, EntryKind, Plainly, Tree, path_in_tree};
use crate::limits;
use crate::text::paths;

/// Where a path leads.
pub enum Resolved<'a> {
    /// Anything but a link. A path inside a submodule leads to the submodule.
    Entry(Cow<'a, Entry>),
    Folder(String),
    Missing,
    Loop,
    Outside,
}

impl Tree {
    /// Follows `path`, telling `probe` each place whose state decided the answer.
    pub fn resolve(&self, path: &str, probe: &mut dyn FnMut(&str)) -> Resolved<'_> {
        let (decisive, resolved) = match self.look_up(path) {
            Some(Plainly::File(entry)) => (path, Resolved::Entry(Cow::Borrowed(entry))),
            Some(Plainly::Folder) => (path, Resolved::Folder(path.to_owned())),
            Some(Plainly::Absent(outermost)) => (outermost, Resolved::Missing),
            None => return self.walk_to(path, probe),
        };
        probe(decisive);
        resolved
    }

    /// Goes part by part, as the system would.
    fn walk_to(&self, path: &str, probe: &mut dyn FnMut(&str)) -> Resolved<'_> {
        let mut rest: Vec<Cow<'_, str>> = path.rsplit('/').map(Cow::Borrowed).collect();
        let (mut here, mut hops) = (String::new(), 0);
        while let Some(part) = rest.pop() {
            match &*part {
                "" | "." => continue,
                ".." if here.is_empty() => return Resolved::Outside,
                ".." => {
                    here.truncate(paths::parent(&here).len());
                    continue;
                }
                _ => here = paths::join(&here, &part),
            }
            let Some(entry) = self.get(&here) else { continue };
            probe(&here);
            let EntryKind::Link(target) = &entry.kind else {
                if hops > 0 && self.is_fenced_off(&here) {
                    return Resolved::Outside;
                }
                let whole = rest.iter().all(|part| part.is_empty());
                return if whole || entry.kind != EntryKind::File { Resolved::Entry(entry) } else { Resolved::Missing };
            };
            hops += 1;
            if hops > limits::LINK_HOPS {
                return Resolved::Loop;
            }
            let target = if target.starts_with('/') || Path::new(target).is_absolute() {
                // Only an uncommitted link can name the tree by its place on this machine.
                let inside = self
                    .folder
                    .as_ref()
                    .filter(|_| self.objects.is_none())
                    .and_then(|root| path_in_tree(root, Path::new(target)));
                let Some(inside) = inside else { return Resolved::Outside };
                here.clear();
                inside
            } else {
                here.truncate(paths::parent(&here).len());
                target.clone()
            };
            rest.extend(target.rsplit('/').map(|part| Cow::Owned(part.to_owned())));
        }
        probe(&here);
        if !self.is_folder(&here) {
            Resolved::Missing
        } else if hops > 0 && self.is_fenced_off(&here) {
            Resolved::Outside
        } else {
            Resolved::Folder(here)
        }
    }

    /// A tree that is the whole file system ends, for links, where its listing does.
    fn is_fenced_off(&self, path: &str) -> bool {
        self.unlisted(path).is_some_and(|root| root.parent().is_none())
    }
}
