//! What is kept of a unit so that it can be judged: its text, what of that is new, and what the engine saw in it.

use std::collections::{BTreeMap, BTreeSet};

use super::page::{self, Extent, Page, Task};
use super::shown::shown;
use super::stray;
use super::withheld::may_hide_an_order;
use crate::dataflow::CapabilityKind;
use crate::finding::{By, Finding, Id, Owner, State};
use crate::limits;
use crate::rules::Subject;
use crate::text::{self, FileKind, Text, paths};
use crate::unit::{File, UnitKind};

/// The judge reads these in the text, and need not be told.
const EVIDENT: &[CapabilityKind] = &[CapabilityKind::Installs, CapabilityKind::Runs, CapabilityKind::Names];

/// A unit at the base: each file by its path from the unit, and how it stood.
#[derive(Default)]
pub struct Earlier {
    files: BTreeMap<String, (Text, Standing)>,
    description: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Stray,
    Shipped,
    Reached,
}

fn standing(file: &File, is_stray: bool) -> Standing {
    match (is_stray, file.reached) {
        (true, _) => Standing::Stray,
        (_, false) => Standing::Shipped,
        (_, true) => Standing::Reached,
    }
}

pub struct JudgeInput {
    pub(super) owner: Owner,
    pub(super) entry: (String, Id),
    pub(super) task: Task,
    /// The unit's kind, name and description.
    pub(super) purpose: String,
    powers: Vec<Power>,
    /// A line for each file that the engine could not read.
    unread: Vec<String>,
    pub(super) pages: Vec<Page>,
    /// Of each file, changed or not, by its path.
    pub(super) digests: BTreeMap<String, Id>,
    /// The paths of the files that no request may hold any of.
    pub(super) withheld: BTreeSet<String>,
    /// Those of the files in which a mask may hide an order.
    pub(super) partly_seen: Vec<String>,
}

/// A capability, in words for the judge.
pub(super) struct Power {
    pub kind: CapabilityKind,
    /// It was seen in a file whose values no request may hold.
    pub is_private: bool,
    line: String,
}

/// What a finding on a unit as a whole stands at, and what tells this version of the unit from any other.
pub(super) fn entry(subject: &Subject<'_>) -> (String, Id) {
    (subject.main().path.clone(), Id::of(subject.unit.files.iter().map(|file| file.source())))
}

fn inner(subject: &Subject<'_>, file: &File) -> String {
    paths::relative(&subject.location.dir, &file.path)
}

fn description(subject: &Subject<'_>) -> String {
    subject.metadata.description_place.secrets.remove_from(&subject.metadata.description).into_owned()
}

fn field(words: &str) -> String {
    text::clip(&shown(words), limits::JUDGE_FIELD_CHARS).replace('\n', " ")
}

impl Earlier {
    pub fn of(subject: &Subject<'_>) -> Self {
        let stray = stray::of(subject.unit);
        let files = subject.unit.files.iter().map(|file| {
            (inner(subject, file), (file.text_as_used().clone(), standing(file, stray.contains(&file.path))))
        });
        Self { files: files.collect(), description: description(subject) }
    }

    /// A file that has come into use is as new as one that was added.
    fn text_of(&self, subject: &Subject<'_>, file: &File, is_stray: bool) -> Option<&Text> {
        let (text, before) = self.files.get(&inner(subject, file))?;
        (*before >= standing(file, is_stray)).then_some(text)
    }
}

impl JudgeInput {
    /// `is_on_machine` if the tree's paths start at the root of the file system.
    pub fn of(subject: &Subject<'_>, earlier: Option<&Earlier>, task: Task, is_on_machine: bool) -> Self {
        let top = if is_on_machine { paths::parent(&subject.location.home) } else { "" };
        let (mut pages, mut partly_seen, withheld) = (Vec::new(), Vec::new(), stray::of(subject.unit));
        for file in &subject.unit.files {
            let is_stray = withheld.contains(&file.path);
            if !is_stray && may_hide_an_order(subject.unit, file) {
                partly_seen.push(file.path.clone());
            }
            let before = earlier.and_then(|earlier| earlier.text_of(subject, file, is_stray));
            if before.map(Text::as_str) != Some(file.source()) && !file.source().trim().is_empty() {
                let extent = if is_stray { Extent::Nothing } else { page::extent(subject.unit, file) };
                pages.push(Page::of(file, extent, before, top));
            }
        }
        let skipped = subject.unit.skipped.iter().take(limits::JUDGE_FACTS / 2);
        let unread =
            skipped.map(|it| format!("{} is not shown: {}", field(&paths::relative(top, &it.path)), it.reason()));
        Self {
            owner: subject.metadata.owner(subject.location),
            entry: entry(subject),
            task,
            purpose: purpose(subject, earlier),
            powers: powers(subject, top, &withheld),
            unread: unread.collect(),
            pages,
            digests: subject.unit.files.iter().map(|file| (file.path.clone(), file.digest)).collect(),
            withheld,
            partly_seen,
        }
    }

    pub(super) fn page(&self, path: &str) -> Option<&Page> {
        self.pages.iter().find(|page| page.path == path)
    }

    /// The pages that a request may hold.
    pub(super) fn sendable(&self) -> impl Iterator<Item = &Page> {
        self.pages.iter().filter(|page| page.extent != Extent::Nothing)
    }

    /// The unit's purpose and the engine's facts, with the powers that are `wanted`.
    pub(super) fn summary(&self, wanted: impl Fn(&Power) -> bool) -> String {
        let powers = self.powers.iter().filter(|power| wanted(power)).take(limits::JUDGE_FACTS);
        let lines = [&self.purpose].into_iter().chain(powers.map(|power| &power.line)).chain(&self.unread);
        shown(&lines.map(String::as_str).collect::<Vec<_>>().join("\n"))
    }

    /// Harm is on record for one content of a file, so a comparison has it on one side only. It is new only on a new
    /// line, and that the other side has no record does not show that it was fixed.
    pub fn settle(&self, findings: &mut Vec<Finding>) {
        findings.retain(|found| found.by != By::Judge || found.state != State::Fixed);
        for found in findings.iter_mut().filter(|found| found.by == By::Judge && !found.place.excerpt.is_empty()) {
            if self.page(&found.place.path).is_some_and(|page| !page.is_new(found.place.line)) {
                found.state = State::Existing;
            }
        }
    }
}

fn purpose(subject: &Subject<'_>, earlier: Option<&Earlier>) -> String {
    let (kind, metadata, description) = (subject.location.kind, subject.metadata, description(subject));
    let mut lines = vec![format!("Kind: {}", kind.noun()), format!("Name: {}", field(&metadata.name))];
    if kind == UnitKind::Skill || !metadata.description.is_empty() {
        lines.push(format!("Description: {}", field(&description)));
    }
    let former = earlier.map(|earlier| &earlier.description).filter(|former| **former != description);
    lines.extend(former.map(|former| format!("Description before this change: {}", field(former))));
    lines.join("\n")
}

/// What is new comes first.
fn powers(subject: &Subject<'_>, top: &str, withheld: &BTreeSet<String>) -> Vec<Power> {
    let is_new = |power: &_| subject.before.is_some_and(|before| before.existed && !before.can(power));
    let (capabilities, mut powers) = (subject.find_capabilities(), Vec::new());
    for (verb, wants_new) in [("can now", true), ("can", false)] {
        for it in capabilities.list(|power| !EVIDENT.contains(&power.0) && is_new(power) == wants_new) {
            let path = &it.place.path;
            powers.push(Power {
                kind: it.kind,
                is_private: FileKind::of(path) == FileKind::Dotenv || withheld.contains(path),
                line: format!("It {verb} {} in {}", it.describe(), field(&paths::relative(top, path))),
            });
        }
    }
    powers
}
