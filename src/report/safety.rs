//! The safety report of `vet`.

use serde_json::json;

use super::json::{self, JsonFinding};
use super::layout::{BOLD, DIM};
use super::{FailOn, escape, fit, layout, sarif};
use crate::audit::Outcome;
use crate::finding::{Finding, Place};
use crate::judge::Judgement;
use crate::limits;
use crate::rules::vetting::trust_lacking;
use crate::text::{clip, count, join_and, paths, visible};
use crate::unit::UnitKind;
use crate::vet::{Light, Proof, Review, Signal, Verdict};

const RULE: &str = "══════════════════════════════════════════";
/// Those above the verdict.
const PANEL_LINES: usize = 12;
const LIMITS: &str = "Static analysis cannot see what a skill fetches or decides at run time; \
    check its GitHub issues and ClawHub reviews too.";
const ONLY_UNTRUSTED: &str = "Nothing harmful was found. If you know where it came from, add `--skip-trust`.";

fn lamp(light: Light) -> &'static str {
    match light {
        Light::Green => "🟢",
        Light::Yellow => "🟡",
        Light::Red => "🔴",
    }
}

/// The fixed part, from the title to the overall verdict. `row` makes a line of a label and its text.
fn panel(review: &Review, source: &str, row: fn(&str, &str) -> String) -> String {
    let [author, version, ..] = &review.signals;
    let name = clip(&visible(&review.skill.name), limits::PHRASE_CHARS);
    let mut out = format!("🔍 Skill Security Report\n{RULE}\n");
    out += &row("Skill:   ", &format!("{name} by {}", author.value.as_deref().unwrap_or("unknown")));
    out += &row("Version: ", version.value.as_deref().unwrap_or("not specified"));
    out += &row("Source:  ", source);
    out += &format!("{RULE}\n");
    for check in &review.checks {
        out += &row(&format!("{} {:23} → ", lamp(check.light), check.topic.title()), &check.summary);
    }
    out + RULE + "\n" + &row("Overall: ", overall(review))
}

/// Where each review's unit is from. One archive may hold several.
fn sources(reviews: &[Review]) -> Vec<String> {
    layout::told_apart(&Vec::from_iter(reviews.iter().map(|it| (visible(&it.source), paths::shown(&it.skill.path)))))
}

fn overall(review: &Review) -> &'static str {
    match review.verdict() {
        Verdict::Safe => "SAFE ✅",
        Verdict::Caution if !review.is_complete() => "CAUTION ⚠️ (the review is not complete)",
        Verdict::Caution => "CAUTION ⚠️",
        Verdict::Danger if review.is_only_untrusted() => "DANGER 🚫 (for trust alone: who is behind it is unknown)",
        Verdict::Danger => "DANGER 🚫",
    }
}

/// What follows the panel, in a form that both text and Markdown are made from. Backticks mark code.
enum Section {
    Sentence(String),
    /// A title, and items of one or more lines.
    List(&'static str, Vec<Vec<Line>>),
}

enum Line {
    Prose(String),
    /// A place, and the text that stands there.
    Quote(String, String),
}

/// A place as seen from the skill's folder.
fn label_within(review: &Review, place: &Place) -> String {
    Place { path: paths::relative(&review.skill.path, &place.path), ..place.clone() }.label()
}

fn concern(review: &Review, title: &str, finding: &Finding) -> Vec<Line> {
    let head = format!("{} {title}: {} ({})", lamp(Light::of(finding.tier)), finding.message, finding.rule);
    let mut lines = vec![Line::Prose(head)];
    // Trust is about the whole skill, so there is no line to quote.
    if finding.rule != trust_lacking::RULE.id {
        let steps = finding.flow.iter().map(|step| &step.place);
        let places: Vec<&Place> = [&finding.place].into_iter().chain(steps).chain(&finding.repeats).collect();
        let (shown, rest) = places.split_at(places.len().min(limits::PLACES_SHOWN));
        for place in shown {
            lines.push(Line::Quote(label_within(review, place), place.excerpt.trim().to_owned()));
        }
        if !rest.is_empty() {
            lines.push(Line::Prose(format!("and {}", count(rest.len(), "more place"))));
        }
    }
    lines.push(Line::Prose(format!("To resolve: {}", finding.advice)));
    lines
}

fn sections(review: &Review) -> Vec<Section> {
    let mut sections = Vec::new();
    let is_safe = review.verdict() == Verdict::Safe;
    if is_safe {
        sections.push(Section::Sentence(format!("Looks good. {}", visible(&review.install))));
    }
    sections.extend(review.gaps.iter().map(|gap| Section::Sentence(format!("Not complete: {}.", visible(gap)))));
    let [of_content @ .., _] = &review.checks;
    let is_clean = review.is_complete() && of_content.iter().all(|check| check.light == Light::Green);
    if review.is_only_untrusted() && is_clean {
        sections.push(Section::Sentence(ONLY_UNTRUSTED.to_owned()));
    }
    let mut concerns = Vec::new();
    for check in &review.checks {
        concerns.extend(check.findings.iter().map(|finding| concern(review, check.topic.title(), finding)));
    }
    sections.push(Section::List(if is_safe { "Worth knowing" } else { "Concerns" }, concerns));
    for (title, lines) in [
        ("What it can do", capabilities(review)),
        ("Beside your installed skills", fit::collisions(review)),
        ("What it costs", fit::costs(review)),
        ("Trust", review.signals.iter().map(signal).collect()),
    ] {
        sections.push(Section::List(title, lines.into_iter().map(|line| vec![Line::Prose(line)]).collect()));
    }
    sections.extend(review.notices.iter().map(|notice| Section::Sentence(format!("Note: {}", visible(notice)))));
    let unread = match review.unread.iter().filter(|unread| !unread.is_generated()).count() {
        0 => String::new(),
        files => format!("{} could not be read as text. ", count(files, "file")),
    };
    sections.push(Section::Sentence(format!("{unread}{LIMITS}")));
    sections.retain(|section| !matches!(section, Section::List(_, items) if items.is_empty()));
    sections
}

fn capabilities(review: &Review) -> Vec<String> {
    let all = &review.skill.capabilities;
    if all.is_empty() && review.is_complete() {
        return vec!["instruct the agent; no address, package, script, secret or pre-approved tool was found".into()];
    }
    let (shown, rest) = all.split_at(all.len().min(limits::CAPABILITIES_SHOWN));
    let mut lines = Vec::new();
    for one in shown {
        lines.push(format!("{} ({})", one.describe(), label_within(review, &one.place).replace('`', "'")));
    }
    if !rest.is_empty() {
        lines.push(format!("and {}, which `--format json` lists", count(rest.len(), "more thing")));
    }
    lines
}

fn signal(Signal { signal, status, value, basis, .. }: &Signal) -> String {
    match (status, value) {
        (Proof::Verified, Some(value)) => format!("{signal}: {value} (verified: {basis})"),
        (_, Some(value)) => format!("{signal}: {value} (claimed: {basis})"),
        (Proof::Unknown, _) => format!("{signal}: unknown ({basis})"),
        _ => format!("{signal}: missing"),
    }
}

fn tally(reviews: &[Review]) -> String {
    let of = |verdict: Verdict| reviews.iter().filter(|review| review.verdict() == verdict).count();
    if reviews.len() < 2 {
        return String::new();
    }
    let number = |kind: UnitKind| reviews.iter().filter(|review| review.skill.kind == kind).count();
    let (skills, plugins) = (number(UnitKind::Skill), number(UnitKind::Plugin));
    let kinds = [(skills, "skill"), (plugins, "plugin"), (reviews.len() - skills - plugins, "other unit")];
    let all = join_and(kinds.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun)));
    let [safe, caution, danger] = [Verdict::Safe, Verdict::Caution, Verdict::Danger].map(of);
    layout::paragraph(&format!("\n{all}: {safe} safe, {caution} caution, {danger} danger"), "")
}

fn quote(place: &str, text: &str) -> String {
    let line = format!("{place}  {text}");
    if text.is_empty() || layout::columns(&line) <= layout::width() {
        return layout::hanging(line.trim_end(), "    ");
    }
    layout::hanging(place, "    ") + &layout::quotation(text, "      ")
}

/// An item of a list, for a terminal.
fn item(lines: &[Line]) -> String {
    let mut out = String::new();
    for line in lines {
        let margin = if out.is_empty() { "  - " } else { "    " };
        out += &match line {
            Line::Prose(text) => layout::labelled(margin, text),
            Line::Quote(place, text) => quote(&format!("{margin}{DIM}{place}{DIM:#}"), text),
        };
    }
    out
}

pub fn text(reviews: &[Review]) -> String {
    let section = |section: Section| match section {
        Section::Sentence(text) => format!("\n{}", layout::paragraph(&text, "")),
        Section::List(title, items) => {
            format!("\n{BOLD}{title}{BOLD:#}\n{}", items.iter().map(|lines| item(lines)).collect::<String>())
        }
    };
    let reports = reviews.iter().zip(sources(reviews)).map(|(review, source)| {
        panel(review, &source, layout::labelled) + &sections(review).into_iter().map(section).collect::<String>()
    });
    let text = reports.collect::<Vec<_>>().join("\n") + &tally(reviews);
    match reviews {
        [only] if text.lines().count() > limits::SCREEN_LINES + PANEL_LINES => {
            format!("{text}\nVerdict: {}\n", overall(only))
        }
        _ => text,
    }
}

pub fn markdown(reviews: &[Review]) -> String {
    let line = |line: &Line| match line {
        Line::Prose(text) => escape::prose(text),
        Line::Quote(place, text) => format!("{} {}", escape::code(place), escape::code(text)).trim_end().to_owned(),
    };
    let section = |section: Section| match section {
        Section::Sentence(text) => format!("\n{}\n", escape::prose(&text)),
        Section::List(title, items) => {
            let items =
                items.iter().map(|lines| format!("- {}\n", lines.iter().map(line).collect::<Vec<_>>().join("  \n  ")));
            format!("\n**{title}**\n\n{}", items.collect::<String>())
        }
    };
    let reports = reviews.iter().zip(sources(reviews)).map(|(review, source)| {
        let panel = panel(review, &source, |label, text| format!("{label}{text}\n"));
        escape::block("text", panel.trim_end()) + &sections(review).into_iter().map(section).collect::<String>()
    });
    reports.collect::<Vec<_>>().join("\n---\n\n") + &tally(reviews)
}

/// The worst verdict, and whether every target was reviewed in full.
fn of_all(reviews: &[Review], failures: &[(String, String)]) -> (Verdict, bool) {
    let best = if failures.is_empty() { Verdict::Safe } else { Verdict::Caution };
    let verdict = reviews.iter().map(Review::verdict).fold(best, Verdict::max);
    (verdict, failures.is_empty() && reviews.iter().all(Review::is_complete))
}

/// `failures` holds each target that could not be vetted, and why.
pub fn to_json(reviews: &[Review], failures: &[(String, String)], judgement: Option<&Judgement>) -> String {
    let report = |review: &Review| {
        let checks = review.checks.iter().map(|check| {
            let findings: Vec<JsonFinding<'_>> = check.findings.iter().map(JsonFinding::from).collect();
            json!({
                "check": check.topic,
                "title": check.topic.title(),
                "light": check.light,
                "summary": check.summary,
                "findings": findings,
            })
        });
        json!({
            "name": review.skill.name,
            "kind": review.skill.kind,
            "path": paths::shown(&review.skill.path),
            "source": review.source,
            "verdict": review.verdict(),
            "complete": review.is_complete(),
            "gaps": review.gaps,
            "checks": checks.collect::<Vec<_>>(),
            "trust": review.signals,
            "capabilities": review.skill.capabilities,
            "tokens": review.skill.tokens,
            "installed": review.fit,
            "unread": review.unread,
            "notices": review.notices,
            "install": (review.verdict() == Verdict::Safe).then_some(&review.install),
        })
    };
    let (verdict, is_complete) = of_all(reviews, failures);
    json::to_string(&json!({
        "schema": json::SCHEMA,
        "verdict": verdict,
        "complete": is_complete,
        "skills": reviews.iter().map(report).collect::<Vec<_>>(),
        "judge": judgement,
        "errors": failures.iter().map(|(target, why)| json!({"target": target, "error": why})).collect::<Vec<_>>(),
    }))
}

pub fn to_sarif(reviews: &[Review], failures: &[(String, String)], judgement: Option<Judgement>) -> String {
    let mut findings: Vec<Finding> = reviews.iter().flat_map(Review::findings).cloned().collect();
    let mut seen = std::collections::BTreeSet::new();
    findings.retain(|finding| seen.insert((finding.id, finding.place.path.clone())));
    let (outcome, (verdict, is_complete)) =
        (Outcome { findings, judgement, ..Outcome::default() }, of_all(reviews, failures));
    sarif::with_verdict(
        sarif::TOOL,
        &outcome,
        (json!(verdict).as_str().unwrap_or_default(), is_complete),
        FailOn::Must,
        "vet",
    )
}
