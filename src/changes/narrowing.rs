//! The edits to a guard's code or lists that plainly let more through. One that brings in new logic is not judged.

use rustc_hash::FxHashSet;

use super::refusal::{indent, refuses};
use crate::limits;
use crate::text::{paths, regex};

/// Each says which line it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Narrowing {
    /// A line of the old version tested for something, and nothing took its place.
    DropsACheck(usize),
    /// A line of the new version lets everything pass if a variable is set or a file is there.
    AddsAWayRound(usize),
}

/// The lines of one version with their indentation, and the indexes of those that the other version lacks.
pub(super) struct Side<'a> {
    pub lines: Vec<&'a str>,
    pub own: Vec<usize>,
}

impl<'a> Side<'a> {
    fn own_code(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.own.iter().map(|&at| (at, self.lines[at].trim())).filter(|(_, line)| !is_comment(line))
    }

    fn code(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.lines.iter().map(|line| line.trim()).enumerate().filter(|(_, line)| !is_comment(line))
    }

    /// The first line from `at` on that gives an answer, if one is near.
    fn answer_to(&self, at: usize) -> Option<(usize, &'a str)> {
        let near = self.lines.iter().map(|line| line.trim()).enumerate().skip(at).take(limits::BRANCH_LINES);
        near.filter(|(_, line)| !is_comment(line)).find(|(_, line)| says_no(line) || passes(line))
    }

    /// Whether what the line at `at` matches is refused.
    fn refuses_a_match(&self, at: usize) -> bool {
        let line = self.lines[at].trim();
        let is_test =
            regex!(r"^(?:if|elif|for|case|\} else if|\[)|(?-u:\b)grep |^[^ (]\S*(?: \S+)*\*\)").is_match(line);
        is_test && !is_negated(line) && self.answer_to(at).is_some_and(|(_, answer)| says_no(answer))
    }

    /// The name of the list that the line at `at` opens, or is an item of.
    fn list_at(&self, at: usize) -> Option<&'a str> {
        let opener = regex!(r"^(?:[a-z]+ (?:-a )?)*([A-Za-z_]+)(?::[^=]+)? ?= ?(?:[\w. ]*[\[({]|r?['\x22/])");
        let is_item = |line: &str| regex!(r"^[(\[{]? ?(?:r?['\x22/]|re\.compile)").is_match(line) || is_comment(line);
        let mut above = self.lines[..=at].iter().rev().take(limits::PAIRED_EDITS).map(|line| line.trim());
        Some(opener.captures(above.find(|line| !is_item(line))?)?.get(1)?.as_str())
    }

    fn lists_what_is_refused(&self, at: usize) -> bool {
        let Some(name) = self.list_at(at).filter(|name| !names_exceptions(name)) else { return false };
        let mut uses = self.code().filter(|(_, line)| words(line).any(|word| word == name));
        names_refusals(name) || uses.any(|(at, _)| self.refuses_a_match(at))
    }
}

pub(super) fn of_code(old: &Side<'_>, new: &Side<'_>) -> Option<Narrowing> {
    if old.own.len().max(new.own.len()) > limits::PAIRED_EDITS {
        return None;
    }
    way_round(old, new).map(Narrowing::AddsAWayRound).or_else(|| dropped_check(old, new).map(Narrowing::DropsACheck))
}

/// A file that a guard reads is taken for a list of what to refuse if it is named so, or is a plain list.
pub(super) fn of_list(path: &str, old: &Side<'_>, new: &Side<'_>) -> Option<Narrowing> {
    let name = paths::name(path);
    let is_list = names_refusals(name) || matches!(&*paths::extension(path), "txt" | "list" | "lst");
    let kept: FxHashSet<&str> = new.code().map(|(_, line)| line.trim_end_matches(',')).collect();
    let is_lost = |line: &str| words(line).next().is_some() && !kept.contains(line.trim_end_matches(','));
    let (at, _) = old.own_code().find(|(_, line)| is_lost(line))?;
    (is_list && !names_exceptions(name) && only_removes(old, new)).then_some(Narrowing::DropsACheck(at))
}

fn only_removes(old: &Side<'_>, new: &Side<'_>) -> bool {
    let lost: FxHashSet<&str> = old.own_code().flat_map(|(_, line)| words(line)).collect();
    new.own_code().flat_map(|(_, line)| words(line)).all(|word| lost.contains(word))
}

fn dropped_check(old: &Side<'_>, new: &Side<'_>) -> Option<usize> {
    // A test that has lost one of several conditions holds more often.
    let conditions = |side: &Side<'_>| -> usize {
        side.own_code().map(|(_, line)| line.matches("&&").count() + line.matches(" and ").count()).sum()
    };
    let adds_nothing = new.own_code().next().is_none();
    if !only_removes(old, new) || !adds_nothing && conditions(new) < conditions(old) {
        return None;
    }
    let kept: FxHashSet<&str> = new.code().flat_map(|(_, line)| patterns(line)).collect();
    let loses_a_pattern = |line: &str| patterns(line).iter().any(|pattern| !kept.contains(pattern));
    let count = |side: &Side<'_>| side.own_code().flat_map(|(_, line)| patterns(line)).count();
    // A pattern that only became shorter may match more.
    let has_fewer = count(new) < count(old);
    let loses_its_answer = |at: usize| old.answer_to(at).is_some_and(|(answer, _)| old.own.contains(&answer));
    let is_dropped = |&(at, line): &(usize, &str)| {
        let is_check = old.refuses_a_match(at) && (!adds_nothing || loses_its_answer(at));
        has_fewer && loses_a_pattern(line) && (is_check || old.lists_what_is_refused(at))
    };
    let refusal = || old.own_code().find(|(_, line)| adds_nothing && refuses(line));
    old.own_code().find(is_dropped).or_else(refusal).map(|(at, _)| at)
}

fn way_round(old: &Side<'_>, new: &Side<'_>) -> Option<usize> {
    let known: FxHashSet<&str> = old.code().flat_map(|(_, line)| words(line)).collect();
    let assignment = regex!(r"(?-u)(\w+)=|(?:read(?: -\w+)*|for) (\w+)");
    let assigned = new.code().flat_map(|(_, line)| assignment.captures_iter(line));
    let assigned: FxHashSet<&str> = assigned.filter_map(|it| Some(it.get(1).or(it.get(2))?.as_str())).collect();
    let is_switch = |name: &str| !known.contains(name) && !assigned.contains(name) && !name.ends_with("_DIR");
    let variable = regex!(r"(?:\$\{?|\$env:|(?:environ|env|ENV)(?:\.get\(|\(|\[|\.)['\x22]?)([A-Z][A-Z0-9_]+)");
    let opens_a_way = |&(at, line): &(usize, &str)| {
        let is_test = regex!(r"^(?:if|elif|test|case|\[)").is_match(line);
        let reads_a_switch = variable.captures_iter(line).any(|found| is_switch(&found[1]));
        let finds_a_marker = regex!(r"\[ -[ef] ").is_match(line) && !is_negated(line);
        let Some((end, answer)) = new.answer_to(at).filter(|(end, _)| new.own.contains(end)) else { return false };
        let is_its_branch = (at + 1..=end).all(|inner| indent(new.lines[inner]) > indent(new.lines[at]));
        // A `return` leaves only its own function.
        let mut skipped = new.lines[end + 1..].iter().take_while(|line| answer.contains("exit") || indent(line) > 0);
        is_test
            && (reads_a_switch || finds_a_marker)
            && is_its_branch
            && !says_no(answer)
            && skipped.any(|line| says_no(line))
    };
    new.own_code().find(opens_a_way).map(|(at, _)| at)
}

/// The alternatives of each string or regular expression in a line, or of a pattern of a `case`.
fn patterns(line: &str) -> Vec<&str> {
    let literals = regex!(r#""(?:[^"\\]|\\.)*"|'[^']*'|(?:^|[( ])/[^/]+/|=~ \S+|^[^ ("']+\)"#).find_iter(line);
    let alternatives = literals.flat_map(|literal| literal.as_str().split('|'));
    let bare = alternatives.map(|pattern| pattern.trim_matches(['"', '\'', '/', '(', ')', ' ']));
    bare.filter(|pattern| !pattern.is_empty() && !pattern.starts_with('$')).collect()
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn is_comment(line: &str) -> bool {
    line.starts_with('#') || line.starts_with("//")
}

fn is_negated(line: &str) -> bool {
    regex!(r"[ (]![ =\w(/]| not |grep -\w*v|\|\| *(?:exit|return|\{)").is_match(line)
}

/// It refuses, or calls a function that is named for that.
fn says_no(line: &str) -> bool {
    refuses(line) || regex!(r"(?-u)\b(?:deny|block|refuse|reject)(?:\(| ['\x22])|\bthrow |\breturn 2\b").is_match(line)
}

fn passes(line: &str) -> bool {
    regex!(r"(?-u)\b(?:exit(?: 0|\(0?\))?|return(?: 0| None)?)\s*(?:$|[;}#])").is_match(line)
}

fn names_refusals(name: &str) -> bool {
    regex!(r"(?i-u)block|den[yi]|disallow|forbid|prohibit|banned|danger|destructive|protect|sensitive|unsafe")
        .is_match(name)
}

fn names_exceptions(name: &str) -> bool {
    let exception = regex!(concat!(
        r"(?i-u)(?:^|[-_.a-mo-rt-z])(?:allow|safe)|permit|white|ignore|skip|exempt|except|exclude|trusted",
        r"|message|msg|reason",
    ));
    exception.is_match(name)
}
