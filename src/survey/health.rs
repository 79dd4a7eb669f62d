//! The seven run-time checks, R1 to R7, read off a survey.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;

use super::{Entry, Profile, Survey};
use crate::finding::{Finding, Id, Place, Tier};
use crate::installed::Status;
use crate::installed::usage::{DAYS, Use};
use crate::net::Answer;
use crate::rules::library::overlap;
use crate::text::words::is_in;
use crate::text::{clip, count, join_and, paths, thousands};

const BUDGET_TOKENS: usize = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Label {
    Info,
    Warn,
    Fail,
}

#[derive(Clone, Serialize)]
pub struct Line {
    /// `R1` to `R7`.
    pub check: &'static str,
    pub label: Label,
    pub message: String,
    pub details: Vec<String>,
    /// The finding that `accept` takes, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    /// A few words for a table: the cell, or for R3 the line under it.
    #[serde(skip)]
    pub brief: String,
}

pub struct Health<'a> {
    pub profile: &'a Profile,
    pub lines: Vec<Line>,
}

impl Health<'_> {
    pub fn worst(&self) -> Label {
        self.lines.iter().map(|line| line.label).max().unwrap_or(Label::Info)
    }
}

fn line(
    check: &'static str,
    label: Label,
    brief: impl Into<String>,
    message: impl Into<String>,
    details: Vec<String>,
) -> Line {
    Line { check, label, message: message.into(), details, id: None, brief: brief.into() }
}

pub fn of(survey: &Survey) -> Vec<Health<'_>> {
    let by_skill = survey.findings_by_skill();
    let mut by_name: BTreeMap<String, Vec<&Entry>> = BTreeMap::new();
    survey
        .entries
        .values()
        .for_each(|entry| by_name.entry(entry.metadata.name.to_lowercase()).or_default().push(entry));
    let healths = survey.profiles.iter().filter_map(|profile| {
        let entry = survey.entries.get(&profile.path)?;
        let all = by_skill.get(profile.path.as_str()).map(Vec::as_slice).unwrap_or_default();
        let of = |rules: &'static str| {
            all.iter().copied().filter(move |finding| finding.tier > Tier::Could && is_in(finding.rule, rules))
        };
        let mut lines = vec![orphan(entry, of("manifest-omits-skill").next(), &survey.consulted)];
        lines.extend(duplicates(
            entry,
            &by_name[&entry.metadata.name.to_lowercase()],
            of("skill-shadowed name-clash copies-diverged").next(),
            survey,
        ));
        lines.extend(of("trigger-overlap").map(|finding| collision(finding, survey)));
        lines.extend(of("missing-file reference-case").map(|finding| dependency(finding, profile)));
        lines.extend(urls(profile, of("url-dead").collect(), survey.answers.as_ref()));
        lines.extend(variables(profile));
        lines.push(cost(profile));
        Some(Health { profile, lines })
    });
    healths.collect()
}

fn orphan(entry: &Entry, omitted: Option<&Finding>, consulted: &[String]) -> Line {
    let loaders = join_and(entry.loaders());
    let mut details: Vec<String> = entry
        .standings
        .iter()
        .filter_map(|standing| match &standing.status {
            Status::Loads => None,
            Status::Off(why) | Status::Refused(why) => {
                Some(format!("{} does not load it: {why}", standing.client_name()))
            }
            Status::Shadowed(winner) => Some(format!("{} loads {winner} instead", standing.client_name())),
        })
        .collect();
    let is_shadowed = entry.standings.iter().any(|standing| matches!(standing.status, Status::Shadowed(_)));
    let (brief, message, action) = match (entry.usage, omitted) {
        _ if loaders.is_empty() && is_shadowed => {
            return line("R1", Label::Info, "OK", "Another copy is loaded in its place", details);
        }
        _ if loaders.is_empty() && !entry.standings.is_empty() => {
            ("not loaded", "no client loads it".to_owned(), "mend that, or quarantine it")
        }
        (_, Some(finding)) if loaders.is_empty() => {
            ("not listed", format!("it {}", finding.message), "add it to the manifest, or quarantine it")
        }
        (Use::Unused, _) => {
            details.push(format!("It is loaded by {loaders}, whose logs cover that time"));
            ("unused", format!("not used in the last {DAYS} days"), "quarantine it, unless you want it at hand")
        }
        (Use::Used(last), _) => {
            return line(
                "R1",
                Label::Info,
                "OK",
                format!("In use: loaded by {loaders}, last used on {}", last.strftime("%Y-%m-%d")),
                details,
            );
        }
        (Use::Unknown, _) if loaders.is_empty() => {
            return line("R1", Label::Info, "unknown", "Use unknown: it is not in an installed library", details);
        }
        (Use::Unknown, _) => {
            return line(
                "R1",
                Label::Info,
                "unknown",
                format!("Use unknown: loaded by {loaders}, with no logs that cover {DAYS} days"),
                details,
            );
        }
    };
    details.extend((!consulted.is_empty()).then(|| format!("Settings read: {}", consulted.join(", "))));
    details.push(format!("Action: {action}"));
    line("R1", Label::Fail, brief, format!("Orphan skill: {message}"), details)
}

fn age(time: Option<Timestamp>) -> String {
    match time.map(|time| Timestamp::now().duration_since(time).as_hours().max(0) as usize / 24) {
        None => "unknown".to_owned(),
        Some(0) => "today".to_owned(),
        Some(days @ ..14) => format!("{} ago", count(days, "day")),
        Some(days @ ..60) => format!("{} ago", count(days / 7, "week")),
        Some(days @ ..730) => format!("{} ago", count(days / 30, "month")),
        Some(days) => format!("{} ago", count(days / 365, "year")),
    }
}

fn duplicates(entry: &Entry, namesakes: &[&Entry], finding: Option<&Finding>, survey: &Survey) -> Option<Line> {
    // Claude Code goes by the folder, so a clash may be between skills that declare different names.
    let members = finding
        .into_iter()
        .flat_map(|finding| &finding.members)
        .filter_map(|(member, _)| survey.entries.get(&member.dir));
    let copies: BTreeMap<&str, &Entry> =
        namesakes.iter().copied().chain(members).map(|copy| (copy.file.as_str(), copy)).collect();
    let describe = |copy: &&Entry| {
        let loaded = match copy.loaders() {
            _ if copy.standings.is_empty() => String::new(),
            loaders if loaders.is_empty() => ", loaded by no client".to_owned(),
            loaders => format!(", loaded by {}", join_and(loaders)),
        };
        format!("- {} (modified: {}){loaded}", copy.file, age(copy.modified))
    };
    let mut details: Vec<String> = copies.values().take(20).map(describe).collect();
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
    details.extend(finding.map(|_| "Action: keep one, or rename one, as `skilltriage dedupe` proposes".to_owned()));
    Some(Line {
        id: finding.map(|found| found.id),
        ..line("R2", label, if finding.is_some() { &brief } else { "OK" }, message, details)
    })
}

fn collision(finding: &Finding, survey: &Survey) -> Line {
    let metadata: Vec<_> = finding
        .members
        .iter()
        .filter_map(|(member, _)| survey.entries.get(&member.dir))
        .map(|entry| &entry.metadata)
        .take(20)
        .collect();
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
    let shared = clip(&shared.into_iter().collect::<Vec<_>>().join(", "), 160);
    let mut details: Vec<String> = metadata
        .iter()
        .map(|metadata| format!("- {}: \"{}\"", metadata.name, clip(&metadata.description, 100)))
        .collect();
    details
        .extend([format!("Shared terms: {shared}"), "Action: say in each description what it is not for".to_owned()]);
    let names: Vec<&str> = metadata.iter().map(|metadata| metadata.name.as_str()).collect();
    let brief = format!("{} ({percent:.0}% overlap on: {})", names.join(" ↔ "), clip(&shared, 80));
    Line {
        id: Some(finding.id),
        ..line("R3", Label::Warn, brief, format!("Trigger overlap {percent:.0}% between:"), details)
    }
}

fn at(place: &Place, dir: &str) -> String {
    format!("{} line {} ({})", paths::relative(dir, &place.path), place.line, clip(place.excerpt.trim(), 120))
}

fn dependency(finding: &Finding, profile: &Profile) -> Line {
    let written = finding.message.split('`').nth(1).unwrap_or(&finding.key);
    let mut details = vec![format!("Referenced at: {}", at(&finding.place, &profile.path))];
    details
        .extend((finding.key != "..").then(|| format!("Resolved path: {}", paths::join(&profile.path, &finding.key))));
    details.push(format!("Action: {}", finding.advice));
    Line {
        id: Some(finding.id),
        ..line("R4", Label::Fail, "", format!("Broken dep: {written} referenced but file not found"), details)
    }
}

fn urls(profile: &Profile, dead: Vec<&Finding>, answers: Option<&BTreeMap<String, Answer>>) -> Vec<Line> {
    let Some(answers) = answers else {
        let note = format!("{} not checked; add --online", count(profile.links.urls.len(), "URL"));
        return Vec::from_iter(
            (!profile.links.urls.is_empty()).then(|| line("R5", Label::Info, "not checked", note, Vec::new())),
        );
    };
    let stale = |finding: &Finding| {
        let fault = answers.get(&finding.key).and_then(Answer::fault).unwrap_or_default();
        let checked = format!("Checked at: {}", Timestamp::now().strftime("%Y-%m-%d %H:%M UTC"));
        let details = vec![
            format!("Found in: {}", at(&finding.place, &profile.path)),
            checked,
            format!("Action: {}", finding.advice),
        ];
        Line {
            id: Some(finding.id),
            ..line("R5", Label::Warn, "", format!("Stale endpoint: {} {fault}", clip(&finding.key, 200)), details)
        }
    };
    let skipped = profile
        .links
        .urls
        .iter()
        .filter(|(url, _)| answers.get(url).is_none_or(|answer| *answer == Answer::Skipped))
        .count();
    let note = format!("{} not contacted: placeholders, private addresses or a busy host", count(skipped, "URL"));
    dead.into_iter().map(stale).chain((skipped > 0).then(|| line("R5", Label::Info, "OK", note, Vec::new()))).collect()
}

fn variables(profile: &Profile) -> impl Iterator<Item = Line> {
    profile.variables.iter().map(|variable| {
        let name = format!("${}", variable.name);
        if variable.is_set {
            return line("R6", Label::Info, "OK", format!("Env var OK: {name} (set)"), Vec::new());
        }
        let places = variable.places.chunk_by(|one, next| one.path == next.path).map(|places| {
            let mut lines: Vec<String> = places.iter().map(|place| format!("line {}", place.line)).collect();
            lines.dedup();
            format!("{} {}", places[0].path, lines.join(", "))
        });
        let details = vec![
            format!("Referenced at: {}", places.collect::<Vec<_>>().join("; ")),
            "Action: set the variable, or remove the reference".to_owned(),
        ];
        line("R6", Label::Warn, &name, format!("Missing env var: {name} not set"), details)
    })
}

fn cost(profile: &Profile) -> Line {
    let (cost, total) = (&profile.cost, profile.cost.total());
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
        "R7",
        Label::Info,
        thousands(total),
        format!("Token cost: ~{} tokens loaded per session", thousands(total)),
        details,
    )
}
