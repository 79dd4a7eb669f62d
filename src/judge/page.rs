//! One file as the judge is to read it.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::OnceLock;

use similar::{ChangeTag, TextDiff};

use super::condense;
use super::shown::{shown, shown_file, without_keys};
use super::withheld::is_ordered_read;
use crate::finding::Id;
use crate::limits;
use crate::syntax::{Format, Language};
use crate::text::{FileKind, Text, paths};
use crate::unit::{File, Role, Unit};

/// Unchanged lines that are shown on each side of a change.
const CONTEXT_LINES: usize = 20;

/// What the judge is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Audit,
    Vet,
}

/// How much of a file a request holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// All but the words that could be passwords.
    WithoutKeys,
    /// A large script whose indentation means nothing, without that.
    Unindented,
    /// The strings of a large data file, without its markup.
    Strings,
    Nothing,
}

pub struct Page {
    pub path: String,
    /// The path that the judge is given, which holds nothing of where the user keeps their files.
    pub label: String,
    pub role: &'static str,
    pub text: Text,
    pub digest: Id,
    pub extent: Extent,
    /// The file at the base, if only the change is to be judged.
    before: Option<Text>,
    /// Equal for two pages only if the judge would be shown the same of both, and told the same of their use.
    identity: Id,
    // Most copies of a file are never sent, so these are worked out on demand.
    shown: OnceLock<String>,
    change: OnceLock<Change>,
}

struct Change {
    hunks: String,
    /// The lines from 1 that are new, or beside a removal.
    lines: BTreeSet<usize>,
}

impl Page {
    /// `top` is the folder that its label starts from.
    pub fn of(file: &File, extent: Extent, before: Option<&Text>, top: &str) -> Self {
        let (text, role) = (file.text_as_used(), role(file));
        // A file's name decides what is masked in it, so a copy under another name may show more.
        let treatment = format!("{role} {extent:?} {} {}", FileKind::of(&file.path) as u8, text.is_run);
        let former = before.map(|before| before.as_str().as_bytes());
        Self {
            path: file.path.clone(),
            label: shown(&paths::relative(top, &file.path)),
            role,
            text: text.clone(),
            digest: file.digest,
            extent,
            before: before.cloned(),
            identity: Id::of([file.digest.as_bytes(), treatment.as_bytes()].into_iter().chain(former)),
            shown: OnceLock::new(),
            change: OnceLock::new(),
        }
    }

    /// What its answer is kept under. It holds no path, so the answer follows the file wherever it is copied.
    pub fn key(&self, task: Task) -> Id {
        Id::of([self.identity.as_bytes(), &[task as u8]])
    }

    pub fn is_change(&self) -> bool {
        self.before.is_some()
    }

    pub fn is_new(&self, line: usize) -> bool {
        self.change().is_none_or(|change| change.lines.contains(&line))
    }

    /// Line for line with `text`.
    pub fn shown(&self) -> &str {
        self.shown.get_or_init(|| self.show(&self.text))
    }

    /// The whole file, or its change.
    pub fn in_full(&self) -> &str {
        self.change().map_or_else(|| self.shown(), |change| &change.hunks)
    }

    /// What a request holds of it.
    pub fn sent(&self) -> Cow<'_, str> {
        let text = condense::without_blobs(self.in_full());
        match self.extent {
            _ if self.is_change() => text,
            Extent::Strings => condense::strings(&text).into(),
            Extent::Unindented => condense::unindented(&text).into(),
            _ => text,
        }
    }

    fn show(&self, text: &Text) -> String {
        let whole = shown_file(&self.path, text);
        if self.extent == Extent::WithoutKeys { without_keys(&whole) } else { whole }
    }

    fn change(&self) -> Option<&Change> {
        let before = self.before.as_ref()?;
        Some(self.change.get_or_init(|| Change::between(&self.show(before), self.shown())))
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

/// Of a file that is not stray data.
pub fn extent(unit: &Unit, file: &File) -> Extent {
    if !file.reached && file.role() == Role::Informs && file.format == Format::Markdown {
        Extent::WithoutKeys
    } else if file.source().len() <= limits::JUDGE_WHOLE_BYTES {
        Extent::Whole
    } else if is_plain_data(file) && !is_ordered_read(unit, file) {
        Extent::Strings
    } else if matches!(file.format, Format::Code(Language::JavaScript | Language::TypeScript | Language::PowerShell)) {
        Extent::Unindented
    } else {
        Extent::Whole
    }
}

/// A schema, a table or the like: nothing runs it, and no client loads it.
fn is_plain_data(file: &File) -> bool {
    file.format == Format::Data
        && file.role() == Role::Informs
        && file.form.is_none()
        && file.facts().iter().all(|fact| fact.context.unasked.is_none())
        && condense::is_markup(file.source())
}

impl Change {
    fn between(before: &str, now: &str) -> Self {
        let diff = TextDiff::configure().timeout(limits::JUDGE_DIFF_TIME).diff_lines(before, now);
        let (mut hunks, mut lines) = (Vec::new(), BTreeSet::new());
        for group in diff.grouped_ops(CONTEXT_LINES) {
            let mut hunk = String::new();
            for operation in &group {
                let range = operation.new_range();
                for line in diff.iter_changes(operation) {
                    hunk += &format!("{}{}\n", line.tag(), line.value().trim_end_matches('\n'));
                    match line.tag() {
                        ChangeTag::Insert => lines.extend(line.new_index().map(|index| index + 1)),
                        // Taking out a safeguard changes what the lines around it do.
                        ChangeTag::Delete if range.is_empty() => {
                            lines.extend(range.start.saturating_sub(1)..=range.start + 2)
                        }
                        _ => {}
                    }
                }
            }
            hunks.push(hunk);
        }
        Self { hunks: hunks.join("…\n"), lines }
    }
}
