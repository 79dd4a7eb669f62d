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
        self.resolve_plainly(path, probe).unwrap_or_else(|| self.walk_to(path, probe))
    }

    /// The same, with the entries that differ from `path` only in letter case.
    pub fn resolve_in_any_case(&self, path: &str, probe: &mut dyn FnMut(&str)) -> (Resolved<'_>, Vec<&Entry>) {
        match self.resolve_plainly(path, probe) {
            Some(resolved) => (resolved, Vec::new()),
            None => (self.walk_to(path, probe), self.in_other_case(path)),
        }
    }

    fn resolve_plainly(&self, path: &str, probe: &mut dyn FnMut(&str)) -> Option<Resolved<'_>> {
        let (decisive, resolved) = match self.look_up(path)? {
            Plainly::File(entry) => (path, Resolved::Entry(Cow::Borrowed(entry))),
            Plainly::Folder => (path, Resolved::Folder(path.to_owned())),
            Plainly::Absent(outermost) => (outermost, Resolved::Missing),
        };
        probe(decisive);
        Some(resolved)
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
