//! Keeps count of the objects that git was asked for and could not give.

use std::collections::BTreeSet;

use git2::Oid;

use super::{Content, Entry, Need, Tree};

impl Tree {
    pub(super) fn note_damage(&self, path: &str, need: Need) {
        self.damaged.lock().insert((path.to_owned(), need));
    }

    /// Forgets the listed files whose objects `other` has to go without too, since they cannot tell the two apart.
    pub fn excuse_damage_shared_with(&self, other: &Self) {
        let stored = |entry: &Entry| entry.oid().filter(|_| matches!(entry.content, Content::Git(_)));
        let theirs = std::cell::LazyCell::new(|| other.entries.iter().filter_map(stored).collect::<BTreeSet<Oid>>());
        let is_shared =
            |path: &str| self.get(path).and_then(|entry| stored(&entry)).is_some_and(|id| theirs.contains(&id));
        let mut damaged = self.damaged.lock();
        damaged.retain(|(path, need)| *need == Need::Vital || !is_shared(path));
    }

    /// Fails if git could not give something that was asked for. That is the clone's fault, and voids the audit.
    pub fn require_intact(&self) -> anyhow::Result<()> {
        match self.damaged.lock().first() {
            Some((path, _)) => anyhow::bail!(
                "git's object for {} is missing or damaged; run `git fsck`, or clone again without `--filter`",
                crate::text::visible(path)
            ),
            None => Ok(()),
        }
    }
}
