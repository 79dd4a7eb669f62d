//! Proposes what to do with copies and with skills that overlap.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Status;
use super::quarantine::Record;
use super::{Entry, Inventory};
use crate::finding::Tier;
use crate::rules::library::{ABOUT_NAMESAKES, ABOUT_RIVALS, overlap, similar_names};
use crate::source::{Tree, tree_path};
use crate::text::{diff, paths, visible};

/// Skills of one name whose descriptions are less alike than this are not copies.
const ALIKE: f64 = 0.5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Keep,
    /// Retire it, and put a link to the kept one in its place.
    Link,
    Retire,
    /// For a person to do: change the description or the name.
    Sharpen,
}

pub struct Step<'a> {
    pub action: Action,
    pub path: &'a str,
    pub why: String,
    entry: &'a Entry,
}

pub struct Cluster<'a> {
    pub title: String,
    /// What is kept comes first.
    pub steps: Vec<Step<'a>>,
}

impl Cluster<'_> {
    /// Whether each of its skills is still a real folder.
    pub fn is_still_so(&self) -> bool {
        self.steps.iter().all(|step| step.entry.folder.symlink_metadata().is_ok_and(|found| found.is_dir()))
    }

    /// What each copy that is to go holds in place of the kept one's content, as the lines of a diff.
    pub fn losses(&self) -> Vec<String> {
        let tree = |step: &Step<'_>| Tree::folder(step.entry.folder.clone(), vec![String::new()]);
        let mut lines = Vec::new();
        for step in self.steps.iter().filter(|step| matches!(step.action, Action::Link | Action::Retire)) {
            let (going, kept) = (tree(step), tree(&self.steps[0]));
            for path in going.changes(&kept) {
                let [before, after] = [&going, &kept].map(|tree| tree.read_path(path).and_then(Result::ok));
                lines.push(visible(&paths::join(step.path, path)));
                lines.extend(diff::unified(before.unwrap_or_default(), after.unwrap_or_default()));
            }
        }
        lines
    }

    /// What to put in quarantine for the steps that we can carry out.
    pub fn records(&self) -> Vec<Record> {
        let kept = &self.steps[0];
        let moves = self.steps.iter().filter(|step| matches!(step.action, Action::Link | Action::Retire));
        let record = |step: &Step<'_>| {
            let link = (step.action == Action::Link)
                .then(|| relative(step.entry.folder.parent().unwrap_or(&step.entry.folder), &kept.entry.folder));
            Record::new(
                &step.entry.metadata.name,
                &format!("retired by dedupe in favour of {}", kept.path),
                vec![step.entry.folder.clone()],
                link,
            )
        };
        moves.map(record).collect()
    }
}

/// A relative link still works when a repository or a home folder is moved.
fn relative(from: &Path, to: &Path) -> PathBuf {
    paths::relative(tree_path(from).trim_start_matches('/'), tree_path(to).trim_start_matches('/')).into()
}

type Member<'a> = (&'a str, &'a Entry);

pub fn plan(inventory: &Inventory) -> Vec<Cluster<'_>> {
    let chosen: BTreeSet<&str> = inventory.skills.iter().map(|skill| skill.path.as_str()).collect();
    let accepted = inventory
        .outcome
        .findings
        .iter()
        .filter(|finding| finding.accepted.is_some() && ABOUT_NAMESAKES.contains(&finding.rule));
    let meant: BTreeSet<&str> =
        accepted.flat_map(|finding| &finding.members).map(|(member, _)| member.dir.as_str()).collect();
    let is_nested = |dir: &str| paths::ancestors(dir).skip(1).any(|above| inventory.entries.contains_key(above));
    let mut namesakes: BTreeMap<(String, &str), Vec<Member<'_>>> = BTreeMap::new();
    // A plugin's skills are its installer's to manage.
    for (dir, entry) in inventory
        .entries
        .iter()
        .filter(|(dir, entry)| !entry.is_in_plugin && !is_nested(dir) && !meant.contains(dir.as_str()))
    {
        let project = if entry.load_states.is_empty() { project_of(dir) } else { "~" };
        namesakes.entry((entry.metadata.name.to_lowercase(), project)).or_default().push((dir, entry));
    }
    let groups =
        namesakes.into_values().filter(|group| group.len() > 1 && group.iter().any(|(dir, _)| chosen.contains(dir)));
    let mut clusters: Vec<Cluster<'_>> = groups.map(copies).collect();

    for finding in inventory
        .outcome
        .findings
        .iter()
        .filter(|finding| finding.counts() && finding.tier > Tier::Could && ABOUT_RIVALS.contains(&finding.rule))
    {
        let is_leaving = |dir: &str| {
            clusters
                .iter()
                .flat_map(|cluster| &cluster.steps)
                .any(|step| step.path == dir && matches!(step.action, Action::Link | Action::Retire))
        };
        let members = finding
            .members
            .iter()
            .filter(|(member, _)| !is_leaving(&member.dir))
            .filter_map(|(member, _)| inventory.entries.get_key_value(&member.dir));
        let mut members: Vec<Member<'_>> = members.map(|(dir, entry)| (dir.as_str(), entry)).collect();
        members.sort_by_key(is_leftover);
        let has_leftovers =
            members.first().is_some_and(|first| !is_leftover(first)) && members.last().is_some_and(is_leftover);
        let step = |skill: &Member<'_>| match (has_leftovers, is_leftover(skill)) {
            (true, true) => (Action::Retire, "named like a backup"),
            (true, false) => (Action::Keep, "the original"),
            _ => (Action::Sharpen, "say in its description what it is not for"),
        };
        let steps: Vec<Step<'_>> = members
            .iter()
            .map(|skill| {
                let (action, why) = step(skill);
                Step { action, path: skill.0, why: why.to_owned(), entry: skill.1 }
            })
            .collect();
        clusters.extend((steps.len() > 1).then(|| Cluster { title: finding.message.clone(), steps }));
    }
    clusters
}

fn is_leftover((dir, entry): &Member<'_>) -> bool {
    !entry.is_in_plugin && similar_names::is_leftover(paths::name(dir))
}

/// The folder above a client's `.name/skills`, or above a plain `skills`.
fn project_of(dir: &str) -> &str {
    let library = paths::ancestors(dir).skip(1).find(|folder| paths::name(folder) == "skills");
    let above = library.map_or(paths::parent(dir), paths::parent);
    if library.is_some() && paths::name(above).starts_with('.') { paths::parent(above) } else { above }
}

fn copies(mut group: Vec<Member<'_>>) -> Cluster<'_> {
    let are_identical = group.iter().all(|(_, entry)| entry.content == group[0].1.content);
    // The latest edit is kept. Of identical copies, the one that most clients load.
    group.sort_by_key(|skill @ (_, entry)| {
        (is_leftover(skill), std::cmp::Reverse((entry.modified.filter(|_| !are_identical), entry.loaders().len())))
    });
    let kept = group[0].1;
    let step = |(index, &(_, entry)): (usize, &Member<'_>)| {
        let is_passed_over = !entry.load_states.is_empty()
            && entry.load_states.iter().all(|state| matches!(state.status, Status::Shadowed(_)));
        let how = if entry.content == kept.content { "identical" } else { "differs" };
        let (action, why) = match () {
            () if index == 0 => (
                Action::Keep,
                if are_identical {
                    "one real copy is enough".to_owned()
                } else {
                    "its files were saved last".to_owned()
                },
            ),
            () if entry.content != kept.content
                && overlap::similarity(&entry.metadata.description, &kept.metadata.description) < ALIKE =>
            {
                (Action::Sharpen, "a different skill; give it a name of its own".to_owned())
            }
            () if is_passed_over || entry.folder.parent() == kept.folder.parent() => {
                (Action::Retire, format!("{how}, and not needed here"))
            }
            () => (Action::Link, format!("{how}; a link keeps the two in step")),
        };
        (action, why)
    };
    let steps = group.iter().enumerate().map(|(index, skill)| {
        let (action, why) = step((index, skill));
        Step { action, path: skill.0, why, entry: skill.1 }
    });
    Cluster { title: format!("{} skills are named `{}`", group.len(), kept.metadata.name), steps: steps.collect() }
}
