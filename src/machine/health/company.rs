//! R1 to R3: whether a skill is loaded and used, and whether another gets in its way.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{Brief, Check, CheckResult};
use crate::finding::Finding;
use crate::limits;
use crate::machine::usage::{DAYS, Use};
use crate::machine::{Entry, Inventory, LoadState, Status};
use crate::rules::library::{copies_diverged, overlap};
use crate::text::{clip, count, join_and, shell_word};

/// `idle` is the finding, unless there is none or it is accepted.
pub fn orphan(entry: &Entry, omitted: Option<&Finding>, idle: Option<&Finding>, inventory: &Inventory) -> CheckResult {
    let loaders = join_and(entry.loaders());
    let explain = |state: &LoadState| match &state.status {
        Status::Loads => None,
        Status::Off(why) | Status::Refused(why) => Some(format!("{} does not load it: {why}", state.client_name())),
        Status::Shadowed(winner) => Some(format!("{} loads {winner} instead", state.client_name())),
    };
    let mut details: Vec<String> = entry.load_states.iter().filter_map(explain).collect();
    if let Some(finding) = idle.or(omitted.filter(|_| loaders.is_empty())) {
        let (brief, message) = match entry.usage {
            Use::Unused => ("unused", format!("not used in the last {DAYS} days")),
            _ => ("not loaded", format!("it {}", finding.message)),
        };
        if !loaders.is_empty() {
            details.push(format!("It is loaded by {loaders}, whose logs cover that time"));
        }
        if !inventory.consulted.is_empty() {
            details.push(format!("Settings read: {}", inventory.consulted.join(", ")));
        }
        let message = format!("Orphan skill: {message}");
        let result = CheckResult::fault(Check::Orphan, finding, Brief::words(brief), message, details);
        return CheckResult { is_disuse: entry.usage == Use::Unused, ..result };
    }
    let is_shadowed = entry.load_states.iter().any(|state| matches!(state.status, Status::Shadowed(_)));
    let (brief, message) = match entry.usage {
        _ if entry.load_states.is_empty() => ("?", "Use unknown: it is not in an installed library".to_owned()),
        _ if loaders.is_empty() && is_shadowed => ("OK", "Another copy is loaded in its place".to_owned()),
        _ if loaders.is_empty() => ("off", "No client loads it at present".to_owned()),
        _ if let Some(subagent) = &entry.preloaded_by => ("OK", format!("The subagent {subagent} preloads it")),
        Use::Used(last) => ("OK", format!("In use: loaded by {loaders}, last used on {}", last.strftime("%Y-%m-%d"))),
        Use::Unused => ("idle", format!("Not used in the last {DAYS} days, but accepted, or its plugin is in use")),
        Use::New => ("new", format!("New: loaded by {loaders}, and here for less than {DAYS} days")),
        Use::Unknown if entry.unlogged != entry.loaders() => {
            let unlogged = join_and(&entry.unlogged);
            ("?", format!("Use unknown: loaded by {loaders}, with no logs of {unlogged} that cover {DAYS} days"))
        }
        Use::Unknown => ("?", format!("Use unknown: loaded by {loaders}, with no logs that cover {DAYS} days")),
    };
    CheckResult::info(Check::Orphan, brief, message, details)
}

pub fn age(time: Option<Timestamp>) -> String {
    match time.map(|time| Timestamp::now().duration_since(time).as_hours().max(0) as usize / 24) {
        None => "unknown".to_owned(),
        Some(0) => "today".to_owned(),
        Some(days @ ..14) => format!("{} ago", count(days, "day")),
        Some(days @ ..60) => format!("{} ago", count(days / 7, "week")),
        Some(days @ ..730) => format!("{} ago", count(days / 30, "month")),
        Some(days) => format!("{} ago", count(days / 365, "year")),
    }
}

fn members_of<'a>(finding: &'a Finding, inventory: &'a Inventory) -> impl Iterator<Item = &'a Entry> {
    finding.members.iter().filter_map(|(member, _)| inventory.entries.get(&member.dir))
}

pub fn duplicates(
    entry: &Entry,
    namesakes: &[&Entry],
    finding: Option<&Finding>,
    inventory: &Inventory,
) -> Option<CheckResult> {
    // Claude Code goes by the folder, so a clash may be between skills that declare different names.
    let members = finding.into_iter().flat_map(|finding| members_of(finding, inventory));
    let copies: BTreeMap<&str, &Entry> =
        namesakes.iter().copied().chain(members).map(|copy| (copy.file.as_str(), copy)).collect();
    let describe = |copy: &&Entry| {
        let loaded = match copy.loaders() {
            _ if copy.load_states.is_empty() => String::new(),
            loaders if loaders.is_empty() => ", loaded by no client".to_owned(),
            loaders => format!(", loaded by {}", join_and(loaders)),
        };
        format!("{} (modified: {}){loaded}", copy.file, age(copy.modified))
    };
    let members = copies.values().take(limits::GROUP_MEMBERS).map(describe).collect();
    let name = &entry.metadata.name;
    let info = |message: String| CheckResult::info(Check::Duplicate, "OK", message, Vec::new());
    let result = match finding {
        _ if copies.len() < 2 => return None,
        Some(found) => {
            let brief = if copies.len() > 2 { format!("{} copies", copies.len()) } else { "duplicate".to_owned() };
            let message = if found.rule == copies_diverged::RULE.id {
                format!("The copies of \"{name}\" for different clients have diverged:")
            } else {
                format!("Duplicate name \"{name}\" found in:")
            };
            let action = format!("Action: keep or rename one, as `skilltriage dedupe {}` proposes", shell_word(name));
            let result = CheckResult::fault(Check::Duplicate, found, Brief::Words(brief), message, Vec::new());
            CheckResult { details: vec![action], ..result }
        }
        None if copies.values().all(|copy| copy.content == entry.content) => {
            info(format!("Identical copies of \"{name}\" are in:"))
        }
        None => info(format!("Skills named \"{name}\" do not get in each other's way in:")),
    };
    Some(CheckResult { members, member_count: copies.len(), ..result })
}

pub fn collision(finding: &Finding, inventory: &Inventory) -> CheckResult {
    let mut entries: Vec<&Entry> = members_of(finding, inventory).collect();
    let member_count = entries.len();
    entries.truncate(limits::GROUP_MEMBERS);
    let descriptions: Vec<&str> = entries.iter().map(|entry| entry.metadata.description.as_str()).collect();
    let similarities = descriptions.iter().skip(1).map(|other| overlap::similarity(descriptions[0], other));
    let percent = 100.0 * similarities.fold(0.0, f64::max);
    let shared = descriptions.iter().map(|it| overlap::words(it)).reduce(|all, words| &all & &words);
    let shared = clip(&Vec::from_iter(shared.unwrap_or_default()).join(", "), limits::PASSAGE_CHARS);
    let describe = |Entry { metadata, .. }: &Entry| {
        format!("{}: \"{}\"", metadata.name, clip(&metadata.description, limits::SENTENCE_CHARS))
    };
    let members = entries.iter().copied().map(describe).collect();
    let details = vec![format!("Shared terms: {shared}")];
    let names: Vec<&str> = entries.iter().map(|entry| entry.handle.as_str()).collect();
    let brief = format!("{} ({percent:.0}% overlap on: {})", names.join(" ↔ "), clip(&shared, limits::PHRASE_CHARS));
    let message = format!("Trigger overlap {percent:.0}% between:");
    let result = CheckResult::fault(Check::Collision, finding, Brief::Words(brief), message, details);
    CheckResult { members, member_count, ..result }
}
