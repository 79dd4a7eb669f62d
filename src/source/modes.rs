//! Which files may be started by their path.

use super::{Content, Entry, EntryKind, Tree};

impl Tree {
    /// By the mode that git has for the file, or would give it. `None` where no mode is kept, as in a download.
    pub fn is_executable(&self, entry: &Entry) -> Option<bool> {
        entry.is_executable.or_else(|| {
            let Content::Disk { real, .. } = &entry.content else { return None };
            let root =
                self.folder.as_ref().filter(|_| self.takes_modes_from_disk() && entry.kind == EntryKind::File)?;
            Some(is_executable::is_executable(real.clone().unwrap_or_else(|| root.join(&entry.path))))
        })
    }

    /// Whether `chmod` changes what [`Self::is_executable`] says.
    pub fn takes_modes_from_disk(&self) -> bool {
        cfg!(unix) && self.folder.is_some() && !self.distrusts_disk_modes
    }

    /// Whether it may be a copy that lost its modes on the way, as one out of a zip file does.
    pub fn may_have_lost_modes(&self) -> bool {
        let has_none = || !self.entries.iter().any(|entry| self.is_executable(entry) == Some(true));
        self.objects.is_none() && *self.has_no_executable.get_or_init(has_none)
    }

    /// The files of both trees that are executable in only one.
    pub fn mode_changes<'a>(&'a self, other: &Self) -> Vec<&'a str> {
        let (mut changed, mut theirs) = (Vec::new(), other.entries.iter().peekable());
        for ours in &self.entries {
            while theirs.next_if(|entry| entry.path < ours.path).is_some() {}
            if let Some(entry) = theirs.next_if(|entry| entry.path == ours.path)
                && self.is_executable(ours).zip(other.is_executable(entry)).is_some_and(|(now, then)| now != then)
            {
                changed.push(ours.path.as_str());
            }
        }
        changed
    }
}
