//! Finds copies and skills that overlap, and proposes what to do with them.

mod merge;
mod steps;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub use steps::{Action, Step};

use super::quarantine::Record;
use super::{Entry, Inventory, advice};
use crate::finding::{Category, Finding, Tier};
use crate::rules::library::{ABOUT_NAMESAKES, ABOUT_RIVALS};
use crate::source::{Keeper, Tree, is_cache_file, tree_path};
use crate::text::{diff, paths, visible};

pub struct Member<'a> {
    pub path: &'a str,
    pub entry: &'a Entry,
    /// Its own security findings and MUSTs.
    faults: Vec<&'a Finding>,
    /// Whether another unit runs or reads one of its files.
    is_needed: bool,
    /// Whether it uses files outside its folder, which another place might not have beside it.
    uses_outside_files: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// They have one name.
    Copies,
    /// They answer to the same requests.
    Rivals,
}

pub struct Cluster<'a> {
    pub title: String,
    pub kind: Kind,
    /// The likeliest one to keep comes first.
    pub members: Vec<Member<'a>>,
}

impl<'a> Member<'a> {
    /// `findings` are those that it has a part in. `None` if `dir` is no skill's folder.
    fn of(dir: &'a str, findings: &[&'a Finding], inventory: &'a Inventory) -> Option<Self> {
        let is_fault = |found: &&Finding| {
            found.members.len() <= 1 && (found.category == Category::Security || found.tier == Tier::Must)
        };
        let mut used = inventory.outcome.skills.iter().flat_map(|unit| &unit.outside);
        Some(Self {
            path: dir,
            entry: inventory.entries.get(dir)?,
            faults: findings.iter().copied().filter(is_fault).collect(),
            is_needed: used.any(|file| paths::within(dir, &file.path))
                || inventory.entries.keys().any(|other| other != dir && paths::within(dir, other)),
            uses_outside_files: inventory
                .outcome
                .skills
                .iter()
                .any(|unit| unit.path == dir && !unit.outside.is_empty()),
        })
    }

    fn files(&self) -> Tree {
        let mut files = Tree::folder(self.entry.folder.clone(), vec![String::new()]);
        files.set_aside_generated(Keeper::User, |_| true);
        files
    }

    pub fn is_harmful(&self) -> bool {
        self.faults.iter().any(|finding| advice::is_malware(finding))
    }
}

impl Cluster<'_> {
    pub fn are_identical(&self) -> bool {
        self.members.iter().all(|member| member.entry.content == self.members[0].entry.content)
    }

    /// The members that could be kept in place of some other.
    pub fn choices(&self) -> Vec<usize> {
        let moves_any = |&kept: &usize| self.steps(Some(kept)).iter().any(|step| step.action.moves());
        (0..self.members.len()).filter(moves_any).collect()
    }

    /// Whether each of its skills is still a real folder.
    pub fn is_still_so(&self) -> bool {
        self.members.iter().all(|member| member.entry.folder.symlink_metadata().is_ok_and(|found| found.is_dir()))
    }

    /// How each copy differs from the one at `kept`, as the lines of a diff.
    pub fn differences(&self, kept: usize) -> Vec<String> {
        let (ours, mut lines) = (self.members[kept].files(), Vec::new());
        for member in self.members.iter().filter(|member| member.entry.content != self.members[kept].entry.content) {
            let theirs = member.files();
            for path in theirs.changes(&ours).into_iter().filter(|path| !is_cache_file(path)) {
                let [before, after] = [&theirs, &ours].map(|tree| tree.read_path(path).and_then(Result::ok));
                lines.push(visible(&format!("--- {}", paths::join(member.path, path))));
                lines.push(visible(&format!("+++ {}", paths::join(self.members[kept].path, path))));
                lines.extend(diff::unified(path, before.unwrap_or_default(), after.unwrap_or_default()));
            }
        }
        lines
    }

    /// What to put in quarantine, so that only the member at `kept` is left.
    pub fn records(&self, kept: usize) -> Vec<Record> {
        let (steps, kept) = (self.steps(Some(kept)), &self.members[kept]);
        let record = |step: &Step<'_>| {
            let Entry { folder, metadata, .. } = step.member.entry;
            let link =
                (step.action == Action::Link).then(|| relative(folder.parent().unwrap_or(folder), &kept.entry.folder));
            Record::new(
                &metadata.name,
                &format!("retired by dedupe in favour of {}", kept.path),
                vec![folder.clone()],
                link,
            )
        };
        steps.iter().filter(|step| step.action.moves()).map(record).collect()
    }
}

/// A relative link still works when a repository or a home folder is moved.
fn relative(from: &Path, to: &Path) -> PathBuf {
    let top = from.ancestors().last().unwrap_or(from);
    let [Ok(folder), Ok(target)] = [from, to].map(|path| path.strip_prefix(top).map(tree_path)) else {
        // It is on another drive.
        return to.to_owned();
    };
    // Windows follows a link only if it is written with backslashes.
    paths::relative(&folder, &target).split('/').collect()
}

/// The clusters that hold one of the `chosen` folders.
pub fn plan<'a>(inventory: &'a Inventory, chosen: &BTreeSet<PathBuf>) -> Vec<Cluster<'a>> {
    let by_skill = inventory.findings_by_skill();
    let members = |dirs: Vec<&'a str>| -> Vec<Member<'a>> {
        let findings = |dir: &str| by_skill.get(dir).map_or(&[][..], Vec::as_slice);
        let mut members: Vec<_> =
            dirs.into_iter().filter_map(|dir| Member::of(dir, findings(dir), inventory)).collect();
        members.sort_by_key(Member::rank);
        members
    };
    let mut clusters = Vec::new();
    for dirs in namesakes(inventory) {
        let title = format!("{} skills are named `{}`", dirs.len(), inventory.entries[dirs[0]].metadata.name);
        clusters.push(Cluster { title, kind: Kind::Copies, members: members(dirs) });
    }
    let mut seen = BTreeSet::new();
    for finding in inventory.outcome.findings.iter().filter(|finding| is_rivalry(finding)) {
        let dirs: BTreeSet<&str> = finding.members.iter().map(|(unit, _)| unit.dir.as_str()).collect();
        if seen.insert(dirs.clone()) {
            let title = finding.message.clone();
            clusters.push(Cluster { title, kind: Kind::Rivals, members: members(dirs.into_iter().collect()) });
        }
    }
    clusters.retain(|cluster| cluster.members.iter().any(|member| chosen.contains(&member.entry.folder)));
    clusters
}

fn is_rivalry(finding: &Finding) -> bool {
    finding.counts() && finding.tier > Tier::Could && ABOUT_RIVALS.contains(&finding.rule)
}

/// The folders of the skills that share a name, in groups, less those whose clash is accepted.
fn namesakes(inventory: &Inventory) -> Vec<Vec<&str>> {
    let findings = inventory.outcome.findings.iter();
    let accepted = findings.filter(|finding| finding.accepted.is_some() && ABOUT_NAMESAKES.contains(&finding.rule));
    let meant: BTreeSet<&str> = accepted.flat_map(|finding| &finding.members).map(|(unit, _)| &*unit.dir).collect();
    let is_nested = |dir: &str| paths::ancestors(dir).skip(1).any(|above| inventory.entries.contains_key(above));
    let mut groups: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    // A plugin's skills have a namespace of their own.
    for (dir, entry) in &inventory.entries {
        if !entry.is_in_plugin && !is_nested(dir) && !meant.contains(dir.as_str()) {
            let project = entry.custody.project.as_ref().filter(|_| entry.load_states.is_empty());
            groups.entry((entry.metadata.name.to_lowercase(), project)).or_default().push(dir);
        }
    }
    groups.into_values().filter(|group| group.len() > 1).collect()
}
