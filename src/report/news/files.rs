//! Says which scripts and documents changed, and quotes an edit that is small.

use rustc_hash::{FxHashMap, FxHashSet};

use super::quoting::{difference, quote, quote_up_to, some};
use super::{Line, Rank, hooks};
use crate::audit::{Change, SkillSummary};
use crate::changes::{Detail, EditKind, FileEdit, Hook, Spot, Status};
use crate::dataflow::CapabilityKind;
use crate::limits;
use crate::text::{capitalised, count, thousands, visible};
use crate::unit::UnitKind;

/// A line as it was and as it is.
type Pair = (Option<String>, Option<String>);

pub fn lines(unit: &SkillSummary) -> Vec<Line> {
    match unit.change {
        Some(Change::Added) if unit.kind == UnitKind::Instructions => return Vec::from_iter(topics(unit)),
        Some(Change::Removed) if unit.kind == UnitKind::Plugin => return Vec::from_iter(lost_scripts(unit)),
        Some(Change::Added | Change::Removed) => return Vec::new(),
        _ => {}
    }
    let scripts: FxHashMap<&str, &[Option<Hook>; 2]> = unit
        .edits()
        .iter()
        .filter_map(|edit| if let Detail::Script(hooks) = &edit.detail { Some((&*edit.key, &**hooks)) } else { None })
        .collect();
    let (mut lines, mut code, mut texts) = (Vec::new(), Vec::new(), Vec::new());
    let run: FxHashSet<&str> =
        unit.gains.iter().filter(|gain| gain.kind == CapabilityKind::Runs).map(|gain| &*gain.subject).collect();
    // A new script that it runs is among its gains.
    let is_run = |file: &FileEdit| run.contains(file.name.as_str());
    for file in &unit.file_edits {
        match scripts.get(file.name.as_str()) {
            Some([was, Some(now)]) if file.status == Status::Edited => {
                lines.extend(of_hook(unit, file, was.as_ref(), now))
            }
            None if file.narrowing.is_some() => lines.extend(of_files(unit, &[file], Rank::Loosening)),
            Some(_) if file.status == Status::Added && is_run(file) => {}
            Some(_) => code.push(file),
            None => texts.push(file),
        }
    }
    for edit in &unit.mode_edits {
        let text =
            format!("{} is {} executable", quote(&edit.name), if edit.is_executable { "now" } else { "no longer" });
        lines.push(Line::new(Rank::Script, text).at(&edit.spot, false));
    }
    lines.extend(of_files(unit, &code, Rank::Script));
    lines.extend(of_files(unit, &texts, Rank::Text));
    lines
}

/// The edit that tells the most is on the same line, so that it is never folded away from it.
fn of_hook(unit: &SkillSummary, file: &FileEdit, was: Option<&Hook>, now: &Hook) -> Vec<Line> {
    let is_looser = file.narrowing.is_some() || was.is_some_and(|was| was.is_disarmed_in(now));
    let rank = if is_looser { Rank::Loosening } else { Rank::Power };
    let mut quotes = quotes(unit, file).0.into_iter();
    let first = quotes.next().map(|quote| format!(": {}", quote.text)).unwrap_or_default();
    let text = format!("{}. It runs {}{}{first}", summary(file), hooks::when(now), hooks::power(was, now));
    let mut lines = vec![at(file, rank, text)];
    lines.extend(quotes.map(|quote| quote.line(file, Rank::Script)));
    lines
}

fn lost_scripts(unit: &SkillSummary) -> Option<Line> {
    let scripts = || unit.edits().iter().filter(|edit| edit.kind == EditKind::Script);
    let text = format!("Its code is gone: {}", some(scripts().map(|edit| &edit.key)));
    scripts().next().map(|first| Line::new(Rank::Script, text).at(&first.spot, true))
}

/// An instruction file has no description, so its headings say what it is about.
fn topics(unit: &SkillSummary) -> Option<Line> {
    let file = unit.file_edits.iter().find(|file| file.name.is_empty() && !file.sections.is_empty())?;
    Some(at(file, Rank::Trigger, format!("Covers {}", some(file.sections.iter().map(|(_, name)| name)))))
}

/// What was done to one line.
struct Quoted {
    text: String,
    line: usize,
    is_at_base: bool,
}

impl Quoted {
    fn line(self, file: &FileEdit, rank: Rank) -> Line {
        let text = if file.name.is_empty() {
            capitalised(&self.text)
        } else {
            format!("{}: {}", quote(&file.name), self.text)
        };
        Line::new(rank, text).at(&Spot { path: file.spot.path.clone(), line: self.line }, self.is_at_base)
    }
}

/// The line that opens a fence, or that rules a table, says nothing.
fn has_words(file: &FileEdit, (was, now): &Pair) -> bool {
    let is_mark = |line: &String| line.starts_with("```") || !line.contains(char::is_alphanumeric);
    !file.is_prose || was != now && !was.iter().chain(now).all(is_mark)
}

/// One replacement, which may have been made in many lines.
struct Replacement<'a> {
    pair: &'a Pair,
    weight: usize,
    times: usize,
    first_line: usize,
}

/// Those of `file` that have words, and that no line on a directive tells already.
fn replacements<'a>(unit: &SkillSummary, file: &'a FileEdit) -> Vec<Replacement<'a>> {
    let directives = unit.edits().iter().filter(|edit| edit.kind == EditKind::Directive).take(limits::PAIRED_EDITS);
    let directives: Vec<[String; 2]> =
        directives.map(|it| [&it.before, &it.after].map(|text| letters(text.as_deref().unwrap_or_default()))).collect();
    let (mut distinct, mut index) = (Vec::<Replacement<'_>>::new(), FxHashMap::default());
    for (pair, &first_line) in file.lines.iter().zip(&file.numbers) {
        if !has_words(file, pair) || is_told_as_directive(&directives, pair) {
            continue;
        }
        let [lost, gained] = differing_words(pair);
        let weight = weight(file, pair, lost.len(), gained.len());
        let at = *index.entry([lost, gained]).or_insert(distinct.len());
        match distinct.get_mut(at) {
            Some(known) => known.times += 1,
            None => distinct.push(Replacement { pair, weight, times: 1, first_line }),
        }
    }
    distinct
}

/// The edits of `file` that say the most, and whether they are all that there are.
fn quotes(unit: &SkillSummary, file: &FileEdit) -> (Vec<Quoted>, bool) {
    let mut distinct = replacements(unit, file);
    // What a comment claims matters less than what the code beside it does.
    if !file.is_prose && distinct.iter().any(|it| !is_comment(it.pair)) {
        distinct.retain(|it| !is_comment(it.pair));
    }
    let are_all = distinct.len() <= limits::QUOTED_LINES && file.lines.len() < limits::SAMPLED_LINES;
    if !are_all || !file.is_prose {
        distinct.sort_by_key(|it| std::cmp::Reverse(it.weight * it.times));
    }
    if !are_all {
        distinct.truncate(limits::DIFFERENCES_SHOWN);
    }
    let quote_one = |Replacement { pair, times, first_line, .. }: Replacement<'_>| {
        let again =
            if times > 1 { format!(", and likewise in {}", count(times - 1, "more line")) } else { String::new() };
        Some(Quoted { text: quoted_line(pair)? + &again, line: first_line, is_at_base: pair.1.is_none() })
    };
    (distinct.into_iter().filter_map(quote_one).collect(), are_all)
}

/// The words that only the old line has, and those that only the new one has.
fn differing_words((was, now): &Pair) -> [Vec<&str>; 2] {
    let [was, now] = [was, now].map(|line| line.as_deref().unwrap_or_default());
    [(was, now), (now, was)].map(|(own, other)| {
        let other: FxHashSet<&str> = other.split(' ').collect();
        own.split(' ').filter(|word| !other.contains(word)).collect()
    })
}

/// How much an edit of one line tells. In code, a new way to end early tells the most.
fn weight(file: &FileEdit, (_, now): &Pair, lost: usize, gained: usize) -> usize {
    let leaves = |line: &String| line.split(|c: char| !c.is_alphanumeric()).any(|word| word == "exit");
    let is_way_out = !file.is_prose && now.as_ref().is_some_and(leaves);
    if is_way_out { limits::TELLING_WORDS + 1 } else { gained.max(lost / 2).min(limits::TELLING_WORDS) }
}

fn at(file: &FileEdit, rank: Rank, text: String) -> Line {
    Line::new(rank, text).at(&file.spot, file.added == 0 && file.removed > 0)
}

fn of_files(unit: &SkillSummary, files: &[&FileEdit], rank: Rank) -> Vec<Line> {
    let with = |status| files.iter().copied().filter(move |file| file.status == status);
    let mut lines = Vec::new();
    for (status, verb) in [(Status::Added, "Gains"), (Status::Removed, "Loses")] {
        let files: Vec<&FileEdit> = with(status).collect();
        lines.extend(files.first().map(|first| at(first, rank, format!("{verb} {}", together(&files)))));
    }
    let mut edited: Vec<&FileEdit> = with(Status::Edited).collect();
    edited.sort_by_key(|file| (!file.is_loaded, std::cmp::Reverse(file.added + file.removed)));
    let rank_of = |file: &FileEdit| if is_wording(file) { Rank::Wording } else { rank };
    let (first, rest) = edited.split_at(edited.len().min(limits::FILES_SHOWN));
    for file in first {
        let (quotes, are_all) = quotes(unit, file);
        if !are_all || !file.lines.iter().any(|pair| has_words(file, pair)) {
            lines.push(at(file, rank_of(file), summary(file)));
        }
        let rank = if are_all { rank_of(file) } else { rank_of(file).max(Rank::Sample) };
        lines.extend(quotes.into_iter().map(|quote| quote.line(file, rank)));
    }
    if let Some(rank) = rest.iter().map(|file| rank_of(file)).min() {
        lines.push(at(rest[0], rank, format!("Also edits {}", together(rest))));
    }
    lines
}

fn is_comment((was, now): &Pair) -> bool {
    was.iter().chain(now).all(|line| line == "#" || line.starts_with("# ") || line.starts_with("//"))
}

/// A few lines of prose or of comments, with every section and every command as it was.
fn is_wording(file: &FileEdit) -> bool {
    let edits_code = |pair: &Pair| differing_words(pair).concat().iter().any(|word| word.contains('`'));
    let is_text = if file.is_prose {
        !file.touches_a_fence && !file.lines.iter().any(edits_code)
    } else {
        !file.lines.is_empty() && file.lines.iter().all(is_comment)
    };
    let keeps_its_sections = file.sections.iter().all(|(status, _)| *status == Status::Edited);
    is_text && file.narrowing.is_none() && keeps_its_sections && file.added.max(file.removed) <= limits::QUOTED_LINES
}

/// Whether a line is little more than a directive that has a line of its own.
fn is_told_as_directive(directives: &[[String; 2]], (was, now): &Pair) -> bool {
    let mut left = [was, now].map(|line| letters(line.as_deref().unwrap_or_default()));
    let differs_in_letters = left[0] != left[1];
    for sentences in directives {
        for (line, sentence) in left.iter_mut().zip(sentences) {
            *line = if sentence.contains(line.as_str()) { String::new() } else { line.replacen(sentence, "", 1) };
        }
    }
    left[0] == left[1] && differs_in_letters
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}

fn quoted_line((was, now): &Pair) -> Option<String> {
    Some(match (was, now) {
        (Some(was), Some(now)) => difference(was, now),
        (None, Some(now)) => format!("adds {}", quote_up_to(now, limits::DESCRIPTION_CHARS)),
        (Some(was), None) => format!("drops {}", quote(was)),
        (None, None) => return None,
    })
}

/// `` `SKILL.md` changed (+9 −2 lines). New: `Setup`; edited: `Usage` ``
fn summary(file: &FileEdit) -> String {
    let mut parts = Vec::new();
    for (status, verb) in [(Status::Added, "new:"), (Status::Removed, "gone:"), (Status::Edited, "edited:")] {
        let names = some(file.sections.iter().filter(|(its, _)| *its == status).map(|(_, name)| name));
        if !names.is_empty() {
            parts.push(format!("{verb} {names}"));
        }
    }
    let sections = if parts.is_empty() { String::new() } else { format!(". {}", capitalised(&parts.join("; "))) };
    let name = if file.name.is_empty() { "Its text".to_owned() } else { quote(&file.name) };
    format!("{name} changed{}{sections}", extent(&[file]))
}

fn together(files: &[&FileEdit]) -> String {
    some(
        files
            .iter()
            .map(|file| if file.name.is_empty() { &file.spot.path } else { &file.name })
            .map(|name| visible(name)),
    ) + &extent(files)
}

/// ` (+9 −2 lines)`
fn extent(files: &[&FileEdit]) -> String {
    let (added, removed) = (files.iter().map(|file| file.added).sum(), files.iter().map(|file| file.removed).sum());
    match (added, removed) {
        (0, 0) => String::new(),
        (_, 0) => format!(" (+{})", count(added, "line")),
        (0, _) => format!(" (−{})", count(removed, "line")),
        _ => format!(" (+{} −{} lines)", thousands(added), thousands(removed)),
    }
}
