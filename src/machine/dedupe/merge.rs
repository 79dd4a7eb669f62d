//! What a person would have to carry over, to make one skill of several that overlap.

use std::collections::BTreeSet;

use super::{Cluster, Member};
use crate::catalog::files::is_skill_file;
use crate::rules::library::overlap;
use crate::source::is_cache_file;
use crate::text::{join_and, paths};

/// Its trigger words, its sections and its files.
fn parts(member: &Member<'_>) -> [BTreeSet<String>; 3] {
    let tree = member.files();
    let text = tree.text(paths::name(&member.entry.file)).unwrap_or_default();
    let headings =
        text.as_str().lines().filter_map(|line| Some(line.strip_prefix("##")?.trim_start_matches('#').trim()));
    let files =
        tree.entries().iter().map(|entry| &entry.path).filter(|path| !is_skill_file(path) && !is_cache_file(path));
    [
        overlap::words(&member.entry.metadata.description),
        headings.map(str::to_owned).collect(),
        files.cloned().collect(),
    ]
}

impl Cluster<'_> {
    /// One sentence for each member but the one at `kept`.
    pub fn merge_plan(&self, kept: usize) -> Vec<String> {
        let (into, ours) = (&self.members[kept].entry.handle, parts(&self.members[kept]));
        let plan = |member: &Member<'_>| {
            let kinds = ["trigger words", "sections", "files"].into_iter().zip(parts(member)).zip(&ours);
            let own = kinds.filter(|((_, theirs), ours)| !theirs.is_subset(ours));
            let own = own.map(|((kind, theirs), ours)| format!("{kind} ({})", join_and(theirs.difference(ours))));
            match join_and(own) {
                own if own.is_empty() => {
                    format!("`{}` has no trigger word, section or file that `{into}` lacks.", member.entry.handle)
                }
                own => format!("Move into `{into}` what only `{}` has: {own}.", member.entry.handle),
            }
        };
        self.members.iter().enumerate().filter(|(index, _)| *index != kept).map(|(_, member)| plan(member)).collect()
    }
}
