//! What a comparison tells a reviewer about each unit, the riskiest first. The comment and the terminal both give it.

mod edits;
mod files;
mod gains;
mod hooks;
mod markdown;
mod quoting;

pub use markdown::Section;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{quoted, quoted_path};
use crate::audit::{Change, Outcome, SkillSummary, Tokens};
use crate::changes::{Detail, Spot};
use crate::limits;
use crate::text::{count, join_and, paths, thousands};
use crate::unit::UnitKind;

/// What a line is about, from the riskiest to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rank {
    /// A restraint is gone.
    Loosening,
    /// It runs unasked, handles secrets, or acts beyond the machine.
    Power,
    Grant,
    Origin,
    Trigger,
    Prohibition,
    Script,
    /// It installs, contacts or starts something.
    Reach,
    Setting,
    Directive,
    Text,
    Size,
    /// A line of a large edit.
    Sample,
    /// It only names an address or a package.
    Mention,
    /// A directive in a document that is read on demand.
    Aside,
    Version,
    Wording,
    /// It describes the unit to people.
    Label,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub rank: Rank,
    /// Backticks mark what is quoted.
    pub text: String,
    pub spot: Option<Spot>,
    /// Whether `spot` is in the base, since what it is about is gone.
    pub is_at_base: bool,
    /// Whether it lists what the change brings in, and so may not be left out.
    pub is_gain: bool,
}

impl Line {
    fn new(rank: Rank, text: String) -> Self {
        Self { rank, text, spot: None, is_at_base: false, is_gain: false }
    }

    fn at(self, spot: &Spot, is_at_base: bool) -> Self {
        Self { spot: Some(spot.clone()), is_at_base, ..self }
    }
}

/// A unit, and those that changed in the same way.
pub struct Entry<'a> {
    pub units: Vec<&'a SkillSummary>,
    /// Sorted by rank.
    pub lines: Vec<Line>,
    /// Whether another entry has the same title, so that this one must say where it is.
    has_namesake: bool,
}

impl Entry<'_> {
    pub fn rank(&self) -> Rank {
        let of_lines = self.lines.first().map_or(Rank::Label, |line| line.rank);
        match self.units[0].change {
            Some(Change::Added) => of_lines.min(Rank::Trigger),
            Some(Change::Removed) => of_lines.min(Rank::Grant),
            Some(Change::Renamed) => of_lines.min(Rank::Text),
            _ => of_lines,
        }
    }

    /// Whether only its wording or its version changed.
    pub fn is_minor(&self) -> bool {
        self.rank() >= Rank::Version
    }

    /// `` `notes` and `charts` ``
    pub fn names(&self) -> String {
        let mut names: Vec<String> = self.units.iter().map(|unit| quoted(name_of(unit))).collect();
        names.sort();
        names.dedup();
        join_and(names)
    }

    /// `new skill, 2 copies`
    pub fn status(&self) -> String {
        let (first, total) = (self.units[0], self.units.len());
        let are_copies = self.units.iter().all(|unit| name_of(unit) == name_of(first));
        let noun = first.kind.noun();
        let noun = if are_copies || noun.ends_with('s') { noun.to_owned() } else { format!("{noun}s") };
        let status = match (first.change, &first.base_path) {
            (Some(Change::Added), _) if are_copies && tokens(first, first.tokens) >= limits::NOTABLE_TOKENS => {
                format!("new {noun} of {}", count(tokens(first, first.tokens), "token"))
            }
            (Some(Change::Added), _) => format!("new {noun}"),
            (Some(Change::Removed), _) => format!("{noun}, removed"),
            (Some(Change::Renamed), Some(from)) if total == 1 => {
                format!("{noun}, moved from {} to {}", quoted(from), quoted(&first.path))
            }
            (Some(Change::Renamed), _) => {
                format!("{noun}, moved to {}", quoted(paths::shown(paths::parent(&first.path))))
            }
            _ => noun,
        };
        let copies = if are_copies && total > 1 { format!(", {total} copies") } else { String::new() };
        let place = self.has_namesake.then(|| format!(", at {}", quoted_path(paths::shown(&first.path))));
        status + &copies + &place.unwrap_or_default()
    }
}

/// Many files are called `AGENTS.md` or `settings.json`, so those go by their paths.
fn name_of(unit: &SkillSummary) -> &str {
    if matches!(unit.kind, UnitKind::Instructions | UnitKind::Settings | UnitKind::Workflow) {
        &unit.path
    } else {
        &unit.name
    }
}

/// The folder above a unit's client folder, or above its plugin's `skills` or the like.
fn project_of(unit: &SkillSummary) -> &str {
    let is_clients = |name: &str| name.starts_with('.') || matches!(name, "skills" | "commands" | "agents");
    let outermost = paths::ancestors(&unit.path).filter(|folder| is_clients(paths::name(folder))).last();
    paths::parent(outermost.unwrap_or(&unit.path))
}

pub fn entries(outcome: &Outcome) -> Vec<Entry<'_>> {
    let changed = || outcome.skills.iter().filter(|unit| unit.is_changed());
    let moves = Moves::among(changed());
    let (mut entries, mut index) = (Vec::<Entry<'_>>::new(), FxHashMap::default());
    for copies in copies(changed().map(|unit| (unit, lines_of(unit, &moves)))) {
        let (units, lines) = merged(copies);
        // Units that changed alike still differ a little in size.
        let told = lines.iter().filter(|line| line.rank != Rank::Size).map(|line| line.text.clone());
        let key = (units[0].kind.noun(), units[0].change.map(|change| change as u8), Vec::from_iter(told));
        let at = *index.entry(key).or_insert(entries.len());
        match entries.get_mut(at) {
            Some(entry) => entry.units.extend(units),
            None => entries.push(Entry { units, lines, has_namesake: false }),
        }
    }
    let titles: Vec<_> = entries.iter().map(|entry| (entry.names(), entry.units[0].kind.noun())).collect();
    let mut uses = FxHashMap::<_, usize>::default();
    for title in &titles {
        *uses.entry(title).or_default() += 1;
    }
    for (entry, title) in entries.iter_mut().zip(&titles) {
        entry.has_namesake = uses[title] > 1;
    }
    entries.sort_by_key(Entry::rank);
    entries
}

/// A unit with its own lines.
type Told<'a> = (&'a SkillSummary, Vec<Line>);

/// Groups the units that have one kind and one name in one project, and that came, went or stayed together.
fn copies<'a>(units: impl Iterator<Item = Told<'a>>) -> Vec<Vec<Told<'a>>> {
    let mut groups: BTreeMap<_, Vec<Told<'a>>> = BTreeMap::new();
    // A unit that only uses a changed file is no news by that alone.
    for (unit, lines) in units.filter(|(unit, lines)| !lines.is_empty() || unit.change != Some(Change::Affected)) {
        let change = unit.change.filter(|change| *change != Change::Affected).unwrap_or(Change::Modified);
        groups
            .entry((name_of(unit), project_of(unit), unit.kind.noun(), change as u8))
            .or_default()
            .push((unit, lines));
    }
    groups.into_values().collect()
}

/// Each line of any copy, once. One that does not hold for them all says so.
fn merged(copies: Vec<Told<'_>>) -> (Vec<&SkillSummary>, Vec<Line>) {
    let (units, all): (Vec<_>, Vec<_>) = copies.into_iter().unzip();
    let (mut lines, mut index) = (Vec::<(Line, usize)>::new(), FxHashMap::default());
    for line in all.into_iter().flatten() {
        let key = if line.rank == Rank::Size { String::new() } else { line.text.clone() };
        let at = *index.entry(key).or_insert(lines.len());
        match lines.get_mut(at) {
            Some((_, times)) => *times += 1,
            None => lines.push((line, 1)),
        }
    }
    lines.sort_by_key(|(line, times)| (line.rank, std::cmp::Reverse(*times)));
    for (line, times) in lines.iter_mut().filter(|(_, times)| *times < units.len()) {
        line.text += &format!(" (in {times} of {} copies)", units.len());
    }
    (units, lines.into_iter().map(|(line, _)| line).collect())
}

/// Whether there is more to tell than that some words changed.
pub fn has_news(outcome: &Outcome) -> bool {
    entries(outcome).iter().any(|entry| entry.rank() < Rank::Wording)
}

/// The directives that one unit lost and another gained, with the paths that they went from and to.
struct Moves<'a>(FxHashMap<&'a str, [Option<&'a str>; 2]>);

impl<'a> Moves<'a> {
    fn among(units: impl Iterator<Item = &'a SkillSummary>) -> Self {
        let mut ends: FxHashMap<&str, [Option<&str>; 2]> = FxHashMap::default();
        for edit in units.flat_map(SkillSummary::edits).filter(|edit| matches!(edit.detail, Detail::Directive { .. })) {
            match (&edit.before, &edit.after) {
                (Some(lost), None) => ends.entry(lost).or_default()[0] = Some(&edit.spot.path),
                (None, Some(gained)) => ends.entry(gained).or_default()[1] = Some(&edit.spot.path),
                _ => {}
            }
        }
        Self(ends)
    }

    fn of(&self, sentence: &str) -> Option<(&'a str, &'a str)> {
        self.0.get(sentence).and_then(|[from, to]| from.zip(*to))
    }
}

fn lines_of(unit: &SkillSummary, moves: &Moves<'_>) -> Vec<Line> {
    let mut lines = edits::lines(unit, moves);
    lines.extend(files::lines(unit));
    lines.extend(gains::lines(unit));
    lines.extend(size(unit));
    lines.sort_by_key(|line| line.rank);
    // A plugin may have a manifest for each client.
    let mut seen = rustc_hash::FxHashSet::default();
    lines.retain(|line| seen.insert(line.text.clone()));
    lines
}

/// What it costs to use a unit. A skill's description is counted with the library's.
fn tokens(unit: &SkillSummary, tokens: Tokens) -> usize {
    tokens.on_activation + if unit.kind == UnitKind::Skill { 0 } else { tokens.always_loaded }
}

fn size(unit: &SkillSummary) -> Option<Line> {
    let (now, before) = (tokens(unit, unit.tokens), tokens(unit, unit.base_tokens?));
    if unit.change == Some(Change::Removed) || now.abs_diff(before) < limits::NOTABLE_TOKENS {
        return None;
    }
    let is_always = unit.kind != UnitKind::Skill && unit.tokens.always_loaded > 0;
    let when = if is_always { "in every conversation" } else { "when it is used" };
    let way = if now > before { "more" } else { "fewer" };
    Some(Line::new(Rank::Size, format!("{} {way} tokens {when}", thousands(now.abs_diff(before)))))
}

/// `3 other units changed only in wording or version`
pub fn minor_title(minor: &[Entry<'_>], are_alone: bool) -> String {
    let total = minor.iter().map(|entry| entry.units.len()).sum();
    let has = |rank: Rank| minor.iter().flat_map(|entry| &entry.lines).any(|line| line.rank == rank);
    let what = match (has(Rank::Version), has(Rank::Wording) || has(Rank::Label)) {
        (true, true) => "wording or version",
        (true, false) => "version",
        (false, true) => "wording",
        (false, false) => "form",
    };
    format!("{} changed only in {what}", count(total, if are_alone { "unit" } else { "other unit" }))
}
