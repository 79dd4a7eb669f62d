//! The seven run-time checks, R1 to R7, read off an inventory.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use serde::Serialize;

use super::runtime::UNUSED;
use super::usage::{DAYS, Use};
use super::{AuditedSkill, Entry, Inventory};
use super::{LoadState, Status};
use crate::finding::{Category, Finding, Id, Place, Tier};
use crate::limits;
use crate::net::Answer;
use crate::rules::health::{missing_file, reference_case, skill_idle, url_dead, variable_unset};
use crate::rules::library::{self, manifest_omits_skill, overlap, trigger_overlap};
use crate::rules::spec::{frontmatter_invalid, name_mismatch};
use crate::text::{clip, count, join_and, paths, shell_word, thousands};

const BUDGET_TOKENS: usize = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Label {
    Info,
    Warn,
    Fail,
}

/// The manual and the JSON call the checks by these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// Not one of the seven, and no skill is healthy without it.
    Security,
    Orphan,
    Duplicate,
    Collision,
    Dependency,
    Url,
    Variable,
    Cost,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::Security { f.write_str("SECURITY") } else { write!(f, "R{}", *self as u8) }
    }
}

impl Serialize for Check {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Clone)]
pub struct CheckResult {
    pub check: Check,
    pub label: Label,
    pub message: String,
    /// The skills that it is about, if there are several.
    pub members: Vec<String>,
    /// How many they are, listed or not.
    pub member_count: usize,
    pub details: Vec<String>,
    /// The finding that `accept` takes, if there is one.
    pub id: Option<Id>,
    /// A few words for a list.
    pub brief: String,
}

pub struct Health<'a> {
    pub skill: &'a AuditedSkill,
    pub entry: &'a Entry,
    pub lines: Vec<CheckResult>,
}

impl Health<'_> {
    pub fn faults(&self) -> impl Iterator<Item = &CheckResult> + Clone {
        self.lines.iter().filter(|line| line.label > Label::Info)
    }

    pub fn is_only_unused(&self) -> bool {
        self.worst() > Label::Info && self.faults().all(|line| line.brief == UNUSED)
    }

    pub fn worst(&self) -> Label {
        self.lines.iter().map(|line| line.label).max().unwrap_or(Label::Info)
    }
}

fn line(
    check: Check,
    label: Label,
    brief: impl Into<String>,
    message: impl Into<String>,
    details: Vec<String>,
) -> CheckResult {
    CheckResult {
        check,
        label,
        message: message.into(),
        members: Vec::new(),
        member_count: 0,
        details,
        id: None,
        brief: brief.into(),
    }
}

pub fn of(inventory: &Inventory) -> Vec<Health<'_>> {
    let by_skill = inventory.findings_by_skill();
    let mut by_name: BTreeMap<String, Vec<&Entry>> = BTreeMap::new();
    for entry in inventory.entries.values() {
        by_name.entry(entry.metadata.name.to_lowercase()).or_default().push(entry);
    }
    let healths = inventory.skills.iter().filter_map(|skill| {
        let entry = inventory.entries.get(&skill.path)?;
        let all = by_skill.get(skill.path.as_str()).map(Vec::as_slice).unwrap_or_default();
        let of = |rules: &'static [&str]| {
            all.iter().copied().filter(move |finding| finding.tier > Tier::Could && rules.contains(&finding.rule))
        };
        let harms = all.iter().filter(|finding| finding.is_security_must());
        let mut lines: Vec<CheckResult> = harms.map(|finding| fault(Check::Security, finding, skill)).collect();
        let of_any_tier = |rule: &'static str| all.iter().copied().filter(move |finding| finding.rule == rule);
        lines.push(orphan(
            entry,
            of(&[manifest_omits_skill::RULE.id]).next(),
            of_any_tier(skill_idle::RULE.id).next(),
            inventory,
        ));
        let is_broken = |found: &&&Finding| match found.tier {
            Tier::Could => found.rule == frontmatter_invalid::RULE.id,
            tier => found.category == Category::Spec && (tier == Tier::Must || found.rule != name_mismatch::RULE.id),
        };
        lines.extend(all.iter().filter(is_broken).map(|finding| fault(Check::Orphan, finding, skill)));
        lines.extend(duplicates(
            entry,
            &by_name[&entry.metadata.name.to_lowercase()],
            of(library::ABOUT_NAMESAKES).next(),
            inventory,
        ));
        lines.extend(of(&[trigger_overlap::RULE.id]).map(|finding| collision(finding, inventory)));
        lines.extend(of(&[missing_file::RULE.id, reference_case::RULE.id]).map(|finding| dependency(finding, skill)));
        lines.extend(urls(skill, of(&[url_dead::RULE.id]).collect(), inventory.answers.as_ref()));
        lines.extend(variables(skill, of_any_tier(variable_unset::RULE.id).collect()));
        lines.push(cost(skill));
        Some(Health { skill, entry, lines })
    });
    healths.collect()
}

/// A finding of the audit that keeps a skill from loading, or from being safe to use.
fn fault(check: Check, finding: &Finding, skill: &AuditedSkill) -> CheckResult {
    let label = if finding.tier == Tier::Must { Label::Fail } else { Label::Warn };
    let (title, brief) =
        if check == Check::Security { ("Unsafe", "unsafe") } else { ("Broken frontmatter", "broken frontmatter") };
    let details = vec![format!("At: {}", at(&finding.place, &skill.path)), format!("Action: {}", finding.advice)];
    CheckResult {
        id: Some(finding.id),
        ..line(check, label, brief, format!("{title}: it {}", finding.message), details)
    }
}

/// `idle` is the finding, unless there is none or it is accepted.
fn orphan(entry: &Entry, omitted: Option<&Finding>, idle: Option<&Finding>, inventory: &Inventory) -> CheckResult {
    let loaders = join_and(entry.loaders());
    let explain = |state: &LoadState| match &state.status {
        Status::Loads => None,
        Status::Off(why) | Status::Refused(why) => Some(format!("{} does not load it: {why}", state.client_name())),
        Status::Shadowed(winner) => Some(format!("{} loads {winner} instead", state.client_name())),
    };
    let mut details: Vec<String> = entry.load_states.iter().filter_map(explain).collect();
    if let Some(finding) = idle.or(omitted.filter(|_| loaders.is_empty())) {
        let (brief, message) = match entry.usage {
            Use::Unused => (UNUSED, format!("not used in the last {DAYS} days")),
            _ => ("not loaded", format!("it {}", finding.message)),
        };
        if !loaders.is_empty() {
            details.push(format!("It is loaded by {loaders}, whose logs cover that time"));
        }
        if !inventory.consulted.is_empty() {
            details.push(format!("Settings read: {}", inventory.consulted.join(", ")));
        }
        details.push(format!("Action: {}", finding.advice));
        let label = if finding.tier == Tier::Must || idle.is_none() { Label::Fail } else { Label::Warn };
        return CheckResult {
            id: Some(finding.id),
            ..line(Check::Orphan, label, brief, format!("Orphan skill: {message}"), details)
        };
    }
    let is_shadowed = entry.load_states.iter().any(|state| matches!(state.status, Status::Shadowed(_)));
    let (brief, message) = match entry.usage {
        _ if entry.load_states.is_empty() => ("?", "Use unknown: it is not in an installed library".to_owned()),
        _ if loaders.is_empty() && is_shadowed => ("OK", "Another copy is loaded in its place".to_owned()),
        _ if loaders.is_empty() => ("off", "No client loads it at present".to_owned()),
        Use::Used(last) => ("OK", format!("In use: loaded by {loaders}, last used on {}", last.strftime("%Y-%m-%d"))),
        Use::Unused => ("idle", format!("Not used in the last {DAYS} days, but accepted, or its plugin is in use")),
        Use::New => ("new", format!("New: loaded by {loaders}, and here for less than {DAYS} days")),
        Use::Unknown => ("?", format!("Use unknown: loaded by {loaders}, with no logs that cover {DAYS} days")),
    };
    line(Check::Orphan, Label::Info, brief, message, details)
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

fn duplicates(
    entry: &Entry,
    namesakes: &[&Entry],
    finding: Option<&Finding>,
    inventory: &Inventory,
) -> Option<CheckResult> {
    // Claude Code goes by the folder, so a clash may be between skills that declare different names.
    let members = finding
        .into_iter()
        .flat_map(|finding| &finding.members)
        .filter_map(|(member, _)| inventory.entries.get(&member.dir));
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
    let (name, brief) = (
        &entry.metadata.name,
        if copies.len() > 2 { format!("{} copies", copies.len()) } else { "duplicate".to_owned() },
    );
    let (label, message) = match finding {
        _ if copies.len() < 2 => return None,
        Some(found) if found.tier == Tier::Must => (Label::Fail, format!("Duplicate name \"{name}\" found in:")),
        Some(_) => (Label::Warn, format!("The copies of \"{name}\" for different clients have diverged:")),
        None if copies.values().all(|copy| copy.content == entry.content) => {
            (Label::Info, format!("Identical copies of \"{name}\" are in:"))
        }
        None => (Label::Info, format!("Skills named \"{name}\" do not get in each other's way in:")),
    };
    let details = Vec::from_iter(
        finding.map(|_| format!("Action: keep or rename one, as `skilltriage dedupe {}` proposes", shell_word(name))),
    );
    Some(CheckResult {
        id: finding.map(|found| found.id),
        members,
        member_count: copies.len(),
        ..line(Check::Duplicate, label, if finding.is_some() { &brief } else { "OK" }, message, details)
    })
}

fn collision(finding: &Finding, inventory: &Inventory) -> CheckResult {
    let mut metadata: Vec<_> = finding
        .members
        .iter()
        .filter_map(|(member, _)| inventory.entries.get(&member.dir))
        .map(|entry| &entry.metadata)
        .collect();
    let member_count = metadata.len();
    metadata.truncate(limits::GROUP_MEMBERS);
    let percent = 100.0
        * metadata
            .iter()
            .skip(1)
            .map(|other| overlap::similarity(&metadata[0].description, &other.description))
            .fold(0.0, f64::max);
    let shared = metadata
        .iter()
        .map(|metadata| overlap::words(&metadata.description))
        .reduce(|all, words| &all & &words)
        .unwrap_or_default();
    let shared = clip(&shared.into_iter().collect::<Vec<_>>().join(", "), limits::PASSAGE_CHARS);
    let members = metadata
        .iter()
        .map(|metadata| format!("{}: \"{}\"", metadata.name, clip(&metadata.description, limits::SENTENCE_CHARS)))
        .collect();
    let details = vec![format!("Shared terms: {shared}"), format!("Action: {}", finding.advice)];
    let entries = finding.members.iter().filter_map(|(member, _)| inventory.entries.get(&member.dir));
    let names: Vec<&str> = entries.take(limits::GROUP_MEMBERS).map(|entry| entry.handle.as_str()).collect();
    let brief = format!("{} ({percent:.0}% overlap on: {})", names.join(" ↔ "), clip(&shared, limits::PHRASE_CHARS));
    CheckResult {
        id: Some(finding.id),
        members,
        member_count,
        ..line(Check::Collision, Label::Warn, brief, format!("Trigger overlap {percent:.0}% between:"), details)
    }
}

fn at(place: &Place, dir: &str) -> String {
    format!("{} line {} ({})", paths::relative(dir, &place.path), place.line, place.excerpt.trim())
}

fn dependency(finding: &Finding, skill: &AuditedSkill) -> CheckResult {
    let is_it = |(place, _): &&(Place, String)| *place == finding.place;
    let missing = finding.cause.key();
    let written = skill.unresolved.iter().find(is_it).map_or(&*missing, |(_, written)| written);
    let mut details = vec![format!("Referenced at: {}", at(&finding.place, &skill.path))];
    if missing != ".." {
        details.push(format!("Resolved path: {}", paths::join(&skill.path, &missing)));
    }
    details.push(format!("Action: {}", finding.advice));
    CheckResult {
        id: Some(finding.id),
        ..line(
            Check::Dependency,
            Label::Fail,
            format!("lacks {written}"),
            format!("Broken dep: {written} referenced but file not found"),
            details,
        )
    }
}

fn urls(skill: &AuditedSkill, dead: Vec<&Finding>, answers: Option<&BTreeMap<String, Answer>>) -> Vec<CheckResult> {
    let Some(answers) = answers else {
        let note = format!("{} not checked; add --online", count(skill.links.urls.len(), "URL"));
        return Vec::from_iter(
            (!skill.links.urls.is_empty()).then(|| line(Check::Url, Label::Info, "?", note, Vec::new())),
        );
    };
    let stale = |finding: &Finding| {
        let fault = answers.get(&*finding.cause.key()).and_then(Answer::fault).unwrap_or_default();
        let checked = format!("Checked at: {}", Timestamp::now().strftime("%Y-%m-%d %H:%M UTC"));
        let details = vec![
            format!("Found in: {}", at(&finding.place, &skill.path)),
            checked,
            format!("Action: {}", finding.advice),
        ];
        CheckResult {
            id: Some(finding.id),
            ..line(
                Check::Url,
                Label::Warn,
                "a dead URL",
                format!("Stale endpoint: {} {fault}", clip(&finding.cause.key(), limits::VALUE_CHARS)),
                details,
            )
        }
    };
    let skipped = skill
        .links
        .urls
        .iter()
        .filter(|(url, _)| answers.get(url).is_none_or(|answer| *answer == Answer::Skipped))
        .count();
    let note = format!("{} not contacted: placeholders, private addresses or a busy host", count(skipped, "URL"));
    dead.into_iter()
        .map(stale)
        .chain((skipped > 0).then(|| line(Check::Url, Label::Info, "OK", note, Vec::new())))
        .collect()
}

fn variables<'a>(skill: &'a AuditedSkill, unset: Vec<&'a Finding>) -> impl Iterator<Item = CheckResult> {
    skill.variables.iter().map(move |variable| {
        let name = format!("${}", variable.name);
        if variable.is_set {
            return line(Check::Variable, Label::Info, "OK", format!("Env var OK: {name} (set)"), Vec::new());
        }
        let Some(finding) = unset.iter().find(|finding| finding.cause.key() == variable.name) else {
            return line(
                Check::Variable,
                Label::Info,
                "OK",
                format!("Env var not needed: {name} (not set)"),
                Vec::new(),
            );
        };
        let places = variable.places.chunk_by(|one, next| one.path == next.path).map(|places| {
            let mut lines: Vec<String> = places.iter().map(|place| format!("line {}", place.line)).collect();
            lines.dedup();
            format!("{} {}", places[0].path, lines.join(", "))
        });
        let more = (variable.more_places > 0).then(|| format!("and {}", count(variable.more_places, "more place")));
        let details = vec![
            format!("Referenced at: {}", places.chain(more).collect::<Vec<_>>().join("; ")),
            format!("Action: {}", finding.advice),
        ];
        let message = format!("Missing env var: {name} not set");
        CheckResult {
            id: Some(finding.id),
            ..line(Check::Variable, Label::Warn, format!("needs {name}"), message, details)
        }
    })
}

fn cost(skill: &AuditedSkill) -> CheckResult {
    let (cost, total) = (&skill.cost, skill.cost.total());
    let listed = |files: &BTreeMap<String, usize>| match files.is_empty() {
        true => "none".to_owned(),
        false => join_and(files.iter().map(|(path, tokens)| format!("{path} (~{} tokens)", thousands(*tokens)))),
    };
    let details = vec![
        format!("SKILL.md: ~{} tokens", thousands(cost.main)),
        format!("Auto-loaded refs: {}", listed(&cost.auto_loaded)),
        format!("On-demand refs: {}", listed(&cost.on_demand)),
        format!(
            "Total auto-load budget: {} tokens ({} the {} token guideline)",
            thousands(total),
            if total > BUDGET_TOKENS { "over" } else { "within" },
            thousands(BUDGET_TOKENS)
        ),
    ];
    line(
        Check::Cost,
        Label::Info,
        thousands(total),
        format!("Token cost: ~{} tokens loaded per session", thousands(total)),
        details,
    )
}
