//! Which lines and sections of a unit's files differ between two versions.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::narrowing::{self, Narrowing, Side};
use super::outline::{Outline, Quote, Spot, inner_name, is_its_script, shown};
use super::pairing::Pairing;
use crate::limits;
use crate::syntax::Format;
use crate::syntax::markdown::BlockKind;
use crate::text::{self, Span, Text, paths, regex};
use crate::unit::{File, Location, Reach, Role, Unit, UnitKind};

/// The files of one version of a unit, by name.
#[derive(Clone, Debug, Default)]
pub struct Files(BTreeMap<String, Version>);

#[derive(Clone, Debug, Default)]
struct Version {
    path: String,
    digest: String,
    /// Empty if it is not text, or if the outline says all that is in it.
    text: Text,
    /// Where its frontmatter ends.
    body: usize,
    /// The start and the text of each heading.
    headings: Vec<(usize, String)>,
    fences: Vec<Span>,
    is_loaded: bool,
    is_prose: bool,
    is_code: bool,
    /// A guard runs it or reads it.
    is_of_guard: bool,
    is_executable: Option<bool>,
}

/// A script that has gained or lost its executable bit.
#[derive(Clone, Debug)]
pub struct ModeEdit {
    pub name: String,
    pub spot: Spot,
    pub is_executable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Added,
    Edited,
    Removed,
}

#[derive(Clone, Debug)]
pub struct FileEdit {
    /// As in [`super::Outline::scripts`]. Empty if the unit is this one file.
    pub name: String,
    /// The first line that differs.
    pub spot: Spot,
    pub status: Status,
    /// Whether a client puts it into the conversation with the unit.
    pub is_loaded: bool,
    pub is_prose: bool,
    /// Whether a line of a fenced block is among those that differ.
    pub touches_a_fence: bool,
    /// Lines that the other version has nowhere. Blank ones do not count.
    pub added: usize,
    pub removed: usize,
    /// The headings, or in code the functions, under which those lines stand.
    pub sections: Vec<(Status, String)>,
    /// Those lines as they were and are. Of a large edit, the first that were added.
    pub lines: Vec<(Option<String>, Option<String>)>,
    /// The number of each of `lines`, in the new version if that has it.
    pub numbers: Vec<usize>,
    /// Of the new version. Empty if there is none.
    pub digest: String,
    /// How a guard's file lets more through, by the number of the line, and that line.
    pub narrowing: Option<(Narrowing, String)>,
}

struct Line<'a> {
    number: usize,
    start: usize,
    text: &'a str,
}

impl Files {
    pub fn of(location: &Location, unit: &Unit, outline: &Outline) -> Self {
        let guards = outline.hooks.iter().filter(|hook| hook.is_guard());
        let of_guards: FxHashSet<&String> = guards.flat_map(|hook| hook.scripts.iter().chain(&hook.lists)).collect();
        let is_of_guard = |file: &File| !of_guards.is_empty() && of_guards.contains(&inner_name(location, &file.path));
        let mut files = BTreeMap::new();
        let is_its_own = |file: &&File| {
            file.own || file.instructs || !matches!(file.reach, Reach::Used { .. }) || is_its_script(location, file)
        };
        // What skills share lies beside them, or in their plugin. The project's own manual is not theirs.
        let shared = location.plugin.as_deref().filter(|root| !root.is_empty()).unwrap_or(paths::parent(&location.dir));
        let is_read_by_it = |file: &&File| {
            let is_shared = !shared.is_empty() && paths::within(shared, &file.path);
            file.format == Format::Markdown && location.kind != UnitKind::Instructions && is_shared
        };
        for file in unit.files.iter().filter(|file| is_its_own(file) || is_read_by_it(file) || is_of_guard(file)) {
            // An entry keeps its place when its unit is renamed.
            let is_single = file.reach == Reach::Entry && location.dir == location.file && !file.is_script();
            let name = if is_single { String::new() } else { inner_name(location, &file.path) };
            let is_executable = unit.claims.modes.get(&file.path).copied();
            files
                .insert(name, Version { is_of_guard: is_of_guard(file), is_executable, ..Version::of(location, file) });
        }
        for skipped in &unit.skipped {
            let version = Version { path: skipped.path.clone(), digest: skipped.digest.clone(), ..Version::default() };
            files.entry(inner_name(location, &skipped.path)).or_insert(version);
        }
        Self(files)
    }

    pub fn mode_edits(&self, after: &Self) -> Vec<ModeEdit> {
        let edit = |(name, new): (&String, &Version)| {
            let (was, is_executable) = (self.0.get(name)?.is_executable?, new.is_executable?);
            let spot = Spot::file(&new.path);
            (was != is_executable).then(|| ModeEdit { name: name.clone(), spot, is_executable })
        };
        after.0.iter().filter_map(edit).collect()
    }

    /// How `after` differs from these.
    pub fn edits(&self, after: &Self) -> Vec<FileEdit> {
        let mut edits = Vec::new();
        for (name, new) in &after.0 {
            let old = self.0.get(name);
            if old.is_none_or(|old| old.digest != new.digest) {
                edits.extend(edit(name, old, Some(new)));
            }
        }
        for (name, old) in self.0.iter().filter(|(name, _)| !after.0.contains_key(*name)) {
            edits.extend(edit(name, Some(old), None));
        }
        edits
    }
}

impl Version {
    fn of(location: &Location, file: &File) -> Self {
        let is_prompt = file.form.is_some_and(|form| form.is_prompt());
        let is_outlined = file.format == Format::Settings && !is_prompt
            || location.is_skill() && file.path.ends_with(super::fields::CODEX_METADATA);
        if is_outlined {
            return Self { path: file.path.clone(), ..Self::default() };
        }
        let blocks = file.document.iter().flat_map(|document| &document.blocks);
        let headings = blocks.filter(|block| block.kind == BlockKind::Heading).map(|block| {
            let title = file.source()[block.span.clone()].lines().next().unwrap_or_default();
            (block.span.start, title.trim_matches(['#', ' ', '*']).to_owned())
        });
        let has_outlined_fields = file.reach == Reach::Entry || is_prompt;
        Self {
            path: file.path.clone(),
            digest: file.digest.to_string(),
            text: file.text_as_used().clone(),
            body: if has_outlined_fields { file.front.body } else { 0 },
            headings: headings.collect(),
            fences: file.document.as_ref().map(|document| document.fences.clone()).unwrap_or_default(),
            is_loaded: file.role() == Role::Instructs,
            is_prose: file.format == Format::Markdown || is_prompt || file.instructs,
            is_code: file.is_script(),
            is_of_guard: false,
            is_executable: None,
        }
    }

    fn lines(&self) -> Vec<Line<'_>> {
        let numbered = text::lines(self.text.as_str()).zip(1..).filter(|((start, _), _)| *start >= self.body);
        let lines = numbered.map(|((start, text), number)| Line { number, start, text: text.trim() });
        lines.filter(|line| !line.text.is_empty()).collect()
    }

    fn is_fenced(&self, lines: &[&Line<'_>]) -> bool {
        lines.iter().any(|line| {
            let next = self.fences.partition_point(|fence| fence.end <= line.start);
            self.fences.get(next).is_some_and(|fence| fence.start <= line.start)
        })
    }

    /// Leaves out those of its `lines` whose words stand in `other` too, wrapped or aligned otherwise.
    fn drop_rewrapped(&self, lines: &mut Vec<&Line<'_>>, other: &Self) {
        let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let words = squeezed(other.text.as_str());
        lines.retain(|line| {
            let is_short = line.text.split_whitespace().nth(limits::LABEL_WORDS).is_none();
            is_short || self.is_fenced(&[line]) || !words.contains(&squeezed(line.text))
        });
    }

    /// `own` are those of `all` that the other version lacks.
    fn side(&self, all: &[Line<'_>], own: &[&Line<'_>]) -> Side<'_> {
        Side {
            lines: all.iter().map(|line| &self.text.as_str()[self.text.line_at(line.start).1]).collect(),
            own: own.iter().map(|line| all.partition_point(|other| other.number < line.number)).collect(),
        }
    }

    fn quote(&self, line: &Line<'_>) -> String {
        Quote::within(&self.text, &self.path, &self.text.line_at(line.start).1, line.text).text
    }

    /// The start and the name of each section.
    fn sections(&self) -> Vec<(usize, &str)> {
        if !self.is_code {
            return self.headings.iter().map(|(start, title)| (*start, title.as_str())).collect();
        }
        let definition = regex!(r"(?m-u)^(?:(?:export |async )*(?:def|class|function) +([\w-]+)|(\w+) *\(\) *\{)");
        let names = definition.captures_iter(self.text.as_str()).filter_map(|found| found.get(1).or(found.get(2)));
        names
            .map(|name| (self.text.as_str()[..name.start()].rfind('\n').map_or(0, |end| end + 1), name.as_str()))
            .collect()
    }
}

/// `None` if the outline says all that changed.
fn edit(name: &str, old: Option<&Version>, new: Option<&Version>) -> Option<FileEdit> {
    let latest = new.or(old).filter(|version| !version.digest.is_empty())?;
    let status = match (old, new) {
        (None, _) => Status::Added,
        (_, None) => Status::Removed,
        _ => Status::Edited,
    };
    let nothing = Version::default();
    let (old, new) = (old.unwrap_or(&nothing), new.unwrap_or(&nothing));
    let [old_body, new_body] = [old, new].map(|version| version.text.as_str()[version.body..].trim());
    if status == Status::Edited && old.body.max(new.body) > 0 && old_body == new_body {
        return None;
    }
    let (old_lines, new_lines) = (old.lines(), new.lines());
    let (mut removed, mut added) = (surplus(&old_lines, &new_lines), surplus(&new_lines, &old_lines));
    let narrowing = narrowing([(old, &old_lines, &removed), (new, &new_lines, &added)]);
    let is_middling = (limits::QUOTED_LINES + 1..limits::SAMPLED_LINES).contains(&removed.len().max(added.len()));
    if is_middling && old.is_prose && new.is_prose {
        old.drop_rewrapped(&mut removed, new);
        new.drop_rewrapped(&mut added, old);
    }
    let (mut lines, mut numbers) = (Vec::new(), Vec::new());
    if status == Status::Edited {
        let mut pairs = Pairing::new(&removed, &added, |line| line.text).by_likeness(|line| line.text).finish();
        pairs.sort_by_key(|(was, is)| is.map_or((true, was.map_or(0, |it| it.number)), |it| (false, it.number)));
        pairs.truncate(limits::SAMPLED_LINES);
        numbers.extend(pairs.iter().map(|(was, is)| is.or(*was).map_or(1, |line| line.number)));
        lines.extend(pairs.into_iter().map(|(was, is)| (was.map(|it| old.quote(it)), is.map(|it| new.quote(it)))));
    }
    Some(FileEdit {
        name: name.to_owned(),
        spot: Spot { path: latest.path.clone(), line: added.first().or(removed.first()).map_or(1, |line| line.number) },
        status,
        is_loaded: latest.is_loaded,
        is_prose: latest.is_prose,
        touches_a_fence: old.is_fenced(&removed) || new.is_fenced(&added),
        added: added.len(),
        removed: removed.len(),
        sections: sections([(old, &removed), (new, &added)]),
        lines,
        numbers,
        digest: new.digest.clone(),
        narrowing,
    })
}

/// Takes the old version and the new one, each with its lines and those that only it has.
fn narrowing([old, new]: [(&Version, &Vec<Line<'_>>, &Vec<&Line<'_>>); 2]) -> Option<(Narrowing, String)> {
    if !old.0.is_of_guard {
        return None;
    }
    let (was, now) = (old.0.side(old.1, old.2), new.0.side(new.1, new.2));
    let found =
        if old.0.is_code { narrowing::of_code(&was, &now) } else { narrowing::of_list(&old.0.path, &was, &now) };
    Some(match found? {
        Narrowing::DropsACheck(at) => (Narrowing::DropsACheck(old.1[at].number), old.0.quote(&old.1[at])),
        Narrowing::AddsAWayRound(at) => (Narrowing::AddsAWayRound(new.1[at].number), new.0.quote(&new.1[at])),
    })
}

/// The lines that `own` has more often than `other`.
fn surplus<'a, 't>(own: &'a [Line<'t>], other: &[Line<'t>]) -> Vec<&'a Line<'t>> {
    // Of lines that are alike, the one that is new lies between what the two start and end with.
    let is_same = |(one, other): &(&Line<'_>, &Line<'_>)| one.text == other.text;
    let start = own.iter().zip(other).take_while(is_same).count();
    let (own, other) = (&own[start..], &other[start..]);
    let end = own.iter().rev().zip(other.iter().rev()).take_while(is_same).count();
    let (own, other) = (&own[..own.len() - end], &other[..other.len() - end]);
    let mut left = rustc_hash::FxHashMap::<&str, usize>::default();
    for line in other {
        *left.entry(line.text).or_default() += 1;
    }
    let mut surplus = Vec::new();
    for line in own {
        match left.get_mut(line.text).filter(|times| **times > 0) {
            Some(times) => *times -= 1,
            None => surplus.push(line),
        }
    }
    surplus
}

/// Takes the old version with its lost lines, and the new one with its new lines.
fn sections(sides: [(&Version, &Vec<&Line<'_>>); 2]) -> Vec<(Status, String)> {
    let all = sides.map(|(version, _)| version.sections());
    let names = all.each_ref().map(|sections| sections.iter().map(|(_, name)| *name).collect::<FxHashSet<_>>());
    let (mut seen, mut touched) = (FxHashSet::default(), Vec::new());
    for side in [1, 0] {
        for line in sides[side].1 {
            let above = all[side].partition_point(|(start, _)| *start <= line.start);
            let Some(&(_, name)) = all[side][..above].last().filter(|(_, name)| seen.insert(*name)) else { continue };
            let status = match (names[0].contains(name), names[1].contains(name)) {
                (false, _) => Status::Added,
                (_, false) => Status::Removed,
                _ => Status::Edited,
            };
            touched.push((status, shown(name)));
        }
    }
    touched
}
