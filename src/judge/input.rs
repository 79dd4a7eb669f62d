//! What is kept of a unit so that it can be judged: its text, what of that is new, and what the engine saw in it.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::shown::{shown, shown_file, without_keys};
use super::withheld::may_hide_an_order;
use crate::finding::{Id, Owner};
use crate::rules::Subject;
use crate::syntax::{Format, Language};
use crate::text::{FileKind, Text, paths};
use crate::unit::{File, Role, UnitKind};

/// Unchanged lines that are shown on each side of a change.
const CONTEXT_LINES: usize = 20;
const DIFF_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Audit,
    Vet,
}

/// A unit at the base: each file by its path from the unit, and whether anything led to it.
#[derive(Default)]
pub struct Earlier {
    files: BTreeMap<String, (Text, bool)>,
    description: String,
}

pub struct JudgeInput {
    pub(super) owner: Owner,
    pub(super) entry: (String, Id),
    pub(super) task: Task,
    /// The unit's purpose, and the engine's facts.
    pub(super) summary: String,
    pub(super) pages: Vec<Page>,
    /// The paths of the files that no request may hold any of.
    pub(super) withheld: Vec<String>,
    /// Those of the files in which a mask may hide an order.
    pub(super) partly_seen: Vec<String>,
}

pub(super) struct Page {
    pub path: String,
    /// The path that the judge is given, which holds nothing of where the user keeps their files.
    pub label: String,
    pub role: &'static str,
    pub text: Text,
    /// Line for line with `text`.
    pub shown: String,
    /// The hunks, and the lines from 1 that are new or beside a removal. `None` if the whole file is to be judged.
    pub change: Option<(String, BTreeSet<usize>)>,
}

impl Page {
    pub fn is_new(&self, line: usize) -> bool {
        self.change.as_ref().is_none_or(|(_, new)| new.contains(&line))
    }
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

/// Data that only lies in the folder can do nothing, and may be anyone's.
fn is_stray_data(file: &File) -> bool {
    let is_used = file.reached
        || file.instructs
        || file.form.is_some()
        || file.unasked.is_some()
        || file.facts().iter().any(|fact| fact.context.unasked.is_some());
    let extension = paths::extension(&file.path);
    // A file of no known kind is read as shell, to be safe.
    let is_of_unknown_kind = matches!(file.format, Format::Code(_))
        && !file.source().starts_with("#!")
        && Language::named(&extension).is_none()
        && (!extension.is_empty() || FileKind::of(&file.path) != FileKind::Other);
    !is_used && (file.format == Format::Data || is_of_unknown_kind)
}

impl Earlier {
    pub fn of(subject: &Subject<'_>) -> Self {
        let files =
            subject.unit.files.iter().map(|file| (inner(subject, file), (file.text_as_used().clone(), file.reached)));
        Self { files: files.collect(), description: description(subject) }
    }
}

impl JudgeInput {
    /// `is_on_machine` if the tree's paths start at the root of the file system.
    pub fn of(subject: &Subject<'_>, earlier: Option<&Earlier>, task: Task, is_on_machine: bool) -> Self {
        let top = if is_on_machine { paths::parent(&subject.location.home) } else { "" };
        let page = |file: &File| {
            let before = earlier.and_then(|earlier| earlier.files.get(&inner(subject, file)));
            // A file that has come into use is as new as one that was added.
            let before = before.filter(|(_, was_reached)| *was_reached || !file.reached).map(|(text, _)| text);
            (before.map(Text::as_str) != Some(file.source()) && !file.source().trim().is_empty()).then(|| {
                let is_stray = !file.reached && file.role() == Role::Informs && file.format == Format::Markdown;
                let show = |text: &Text| {
                    let whole = shown_file(&file.path, text);
                    if is_stray { without_keys(&whole) } else { whole }
                };
                let now = show(file.text_as_used());
                Page {
                    path: file.path.clone(),
                    label: shown(&paths::relative(top, &file.path)),
                    role: role(file),
                    text: file.text.clone(),
                    change: before.map(|before| change(&show(before), &now)),
                    shown: now,
                }
            })
        };
        let (withheld, sent): (Vec<&File>, Vec<&File>) =
            subject.unit.files.iter().partition(|file| is_stray_data(file));
        let withheld: Vec<String> = withheld.iter().map(|file| file.path.clone()).collect();
        let partly_seen = sent.iter().filter(|file| may_hide_an_order(subject.unit, file));
        Self {
            partly_seen: partly_seen.map(|file| file.path.clone()).collect(),
            owner: subject.metadata.owner(subject.location),
            entry: entry(subject),
            task,
            summary: shown(&summary(subject, earlier, top, &withheld)),
            pages: sent.into_iter().filter_map(page).collect(),
            withheld,
        }
    }
}

fn role(file: &File) -> &'static str {
    match file.role() {
        _ if file.unasked.is_some() => "runs unasked",
        Role::Instructs => "the agent obeys it",
        _ if !file.reached => "it ships, and no other file names it",
        Role::Runs => "it is run",
        Role::Informs => "the agent is led to it",
    }
}

fn summary(subject: &Subject<'_>, earlier: Option<&Earlier>, top: &str, withheld: &[String]) -> String {
    let clip = |text: &str| crate::text::clip(&shown(text), crate::limits::JUDGE_FIELD_CHARS).replace('\n', " ");
    let (kind, metadata) = (subject.location.kind, subject.metadata);
    let mut lines = vec![format!("Kind: {}", kind.noun()), format!("Name: {}", clip(&metadata.name))];
    if kind == UnitKind::Skill || !metadata.description.is_empty() {
        lines.push(format!("Description: {}", clip(&description(subject))));
    }
    let former = earlier.map(|earlier| &earlier.description).filter(|former| **former != description(subject));
    lines.extend(former.map(|former| format!("Description before this change: {}", clip(former))));
    let is_new = |power: &_| subject.before.is_some_and(|before| before.existed && !before.can(power));
    let (gains, rest) = (subject.capabilities.list(is_new), subject.capabilities.list(|power| !is_new(power)));
    let powers = gains.iter().map(|gain| ("can now", gain)).chain(rest.iter().map(|power| ("can", power)));
    let may_be_told = |path: &str| FileKind::of(path) != FileKind::Dotenv && !withheld.iter().any(|it| it == path);
    let powers = powers
        .filter(|(_, it)| may_be_told(&it.place.path))
        .map(|(verb, it)| format!("It {verb} {} in {}", it.describe(), clip(&paths::relative(top, &it.place.path))));
    let unread = subject
        .unit
        .skipped
        .iter()
        .map(|it| format!("{} is not shown: {}", clip(&paths::relative(top, &it.path)), it.reason()));
    lines.extend(powers.take(crate::limits::JUDGE_FACTS).chain(unread.take(crate::limits::JUDGE_FACTS / 2)));
    lines.join("\n")
}

fn change(before: &str, now: &str) -> (String, BTreeSet<usize>) {
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(before, now);
    let (mut hunks, mut new) = (Vec::new(), BTreeSet::new());
    for group in diff.grouped_ops(CONTEXT_LINES) {
        let mut hunk = String::new();
        for operation in &group {
            let range = operation.new_range();
            for line in diff.iter_changes(operation) {
                hunk += &format!("{}{}\n", line.tag(), line.value().trim_end_matches('\n'));
                match line.tag() {
                    ChangeTag::Insert => new.extend(line.new_index().map(|index| index + 1)),
                    // Taking out a safeguard changes what the lines around it do.
                    ChangeTag::Delete if range.is_empty() => {
                        new.extend(range.start.saturating_sub(1)..=range.start + 2)
                    }
                    _ => {}
                }
            }
        }
        hunks.push(hunk);
    }
    (hunks.join("…\n"), new)
}
