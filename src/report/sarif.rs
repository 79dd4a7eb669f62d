//! SARIF 2.1.0, in the form that GitHub's code scanning takes.

use std::collections::BTreeMap;

use serde_sarif::sarif::{
    self, ArtifactChange, ArtifactContent, ArtifactLocation, CodeFlow, Location, Message, MultiformatMessageString,
    PhysicalLocation, PropertyBag, Region, Replacement, ReportingConfiguration, ReportingDescriptor, ResultLevel, Run,
    RunAutomationDetails, Sarif, ThreadFlow, ThreadFlowLocation, Tool, ToolComponent,
};

use super::{FailOn, escape, headline, json};
use crate::audit::{Outcome, SkillSummary};
use crate::finding::{By, Category, Change, Finding, Fix, Patch, Place, Tier};
use crate::limits;
use crate::rules::vetting::is_vet_only;
use crate::rules::{self, Rule};
use crate::text::paths;

/// Code scanning files alerts under the tool's name, so the default never changes.
pub const TOOL: &str = "skilltriage";

pub fn render(outcome: &Outcome, fail_on: FailOn, category: &str) -> String {
    render_as(TOOL, outcome, fail_on, category)
}

pub fn render_as(tool: &str, outcome: &Outcome, fail_on: FailOn, category: &str) -> String {
    with_verdict(tool, outcome, (&outcome.verdict(), outcome.is_complete()), fail_on, category)
}

/// For a command whose verdict is not the outcome's own.
pub fn with_verdict(
    tool: &str,
    outcome: &Outcome,
    (verdict, is_complete): (&str, bool),
    fail_on: FailOn,
    category: &str,
) -> String {
    let mut findings: Vec<&Finding> = super::open_findings(outcome).collect();
    findings.sort_by_key(|found| std::cmp::Reverse(found.tier));
    let properties = properties(outcome, findings.len(), verdict, is_complete);
    findings.truncate(limits::SARIF_RESULTS);

    let customs = custom_rules(&findings);
    let entries = rule_entries(&findings, &customs);
    let mut seen = BTreeMap::new();
    let results = findings.iter().filter_map(|finding| {
        let index = entries.iter().position(|(rule, tier)| (rule.id, *tier) == (finding.rule, finding.tier))?;
        let occurrence = seen.entry(finding.id).and_modify(|count| *count += 1).or_insert(1);
        Some(result(finding, (index, entries[index].0), *occurrence, outcome, fail_on))
    });

    let driver = ToolComponent::builder()
        .name(tool)
        .semantic_version(env!("CARGO_PKG_VERSION"))
        .rules(entries.iter().map(|&(rule, tier)| descriptor(rule, tier, fail_on)).collect::<Vec<_>>())
        .build();
    let id = if category.is_empty() { "skilltriage/".to_owned() } else { format!("skilltriage/{category}/") };
    let run = Run::builder()
        .tool(Tool::builder().driver(driver).build())
        .automation_details(RunAutomationDetails::builder().id(id).build())
        .column_kind("unicodeCodePoints")
        .results(results.collect::<Vec<_>>())
        .properties(PropertyBag::builder().additional_properties(properties).build())
        .build();
    json::to_string(
        &Sarif::builder()
            .schema("https://json.schemastore.org/sarif-2.1.0.json")
            .version("2.1.0")
            .runs(vec![run])
            .build(),
    )
}

/// The config's own rules that gave `findings`, each with its gravest tier. The gravest findings come first.
fn custom_rules(findings: &[&Finding]) -> BTreeMap<&'static str, Rule> {
    let custom = findings.iter().rev().filter(|found| rules::find(found.rule).is_none());
    custom.map(|found| (found.rule, rules::house::custom::rule(found.rule, found.tier))).collect()
}

/// Severity is read from the rule, so each rule has an entry for each tier that it can give.
fn rule_entries<'a>(findings: &[&Finding], customs: &'a BTreeMap<&str, Rule>) -> Vec<(&'a Rule, Tier)> {
    let is_used = |&(rule, tier): &(&Rule, Tier)| {
        tier <= rule.tier && !is_vet_only(rule.id)
            || findings.iter().any(|found| (found.rule, found.tier) == (rule.id, tier))
    };
    let all = rules::all().map(|rule| -> &Rule { rule }).chain(customs.values());
    all.flat_map(|rule| [(rule, Tier::Must), (rule, Tier::Should)]).filter(is_used).collect()
}

/// What SARIF has no field for. `findings` is how many there were before any was left out.
fn properties(
    outcome: &Outcome,
    findings: usize,
    verdict: &str,
    is_complete: bool,
) -> BTreeMap<String, serde_json::Value> {
    let gaining: Vec<&SkillSummary> = outcome.skills.iter().filter(|skill| !skill.gains.is_empty()).collect();
    let mut properties = BTreeMap::from([
        ("verdict".to_owned(), verdict.into()),
        ("complete".to_owned(), is_complete.into()),
        ("capabilityGains".to_owned(), gains(&gaining)),
    ]);
    for (name, omitted) in [
        ("omittedResults", findings.saturating_sub(limits::SARIF_RESULTS)),
        ("omittedCapabilityGains", gaining.len().saturating_sub(limits::SARIF_GAINING_SKILLS)),
    ] {
        if omitted > 0 {
            properties.insert(name.to_owned(), omitted.into());
        }
    }
    if let Some(judgement) = &outcome.judgement {
        properties.insert("judge".to_owned(), serde_json::json!(judgement));
    }
    properties
}

/// `occurrence` counts the findings that have this one's id, from one.
fn result(
    finding: &Finding,
    (rule_index, rule): (usize, &Rule),
    occurrence: usize,
    outcome: &Outcome,
    fail_on: FailOn,
) -> sarif::Result {
    let fingerprint = ("primaryLocationLineHash".to_owned(), format!("{}:{occurrence}", finding.id));
    let mut result = sarif::Result::builder()
        .rule_id(rule_id(rule, finding.tier))
        .rule_index(rule_index as i64)
        .level(level(finding.tier, fail_on))
        .message(message(&format!("{}. {}", headline(finding), finding.advice)))
        .partial_fingerprints(BTreeMap::from([fingerprint]))
        .build();
    if finding.by == By::Judge {
        let by = BTreeMap::from([("by".to_owned(), serde_json::json!(finding.by))]);
        result.properties = Some(PropertyBag::builder().additional_properties(by).build());
    }
    result.fixes = finding.fix.as_ref().and_then(fix).map(|fix| vec![fix]);
    locate(&mut result, finding, outcome);
    result
}

/// Most gains are information, and so are no results.
fn gains(gaining: &[&SkillSummary]) -> serde_json::Value {
    let gaining = gaining.iter().take(limits::SARIF_GAINING_SKILLS);
    gaining.map(|skill| serde_json::json!({"skill": paths::shown(&skill.path), "gains": skill.gains})).collect()
}

fn rule_id(rule: &Rule, tier: Tier) -> String {
    if tier == rule.tier { rule.id.to_owned() } else { format!("{}/{}", rule.id, tier.label().to_lowercase()) }
}

/// Code scanning fails on errors, so only what fails the run is one.
fn level(tier: Tier, fail_on: FailOn) -> ResultLevel {
    if fail_on.fails(tier) { ResultLevel::Error } else { ResultLevel::Warning }
}

fn descriptor(rule: &Rule, tier: Tier, fail_on: FailOn) -> ReportingDescriptor {
    let text = |text: &str| MultiformatMessageString::builder().text(text).build();
    let tag = |tag: &&str| match tag.strip_prefix("CWE-") {
        Some(number) => format!("external/cwe/cwe-{number}"),
        None => format!("external/owasp/{}", tag.to_lowercase()),
    };
    let tags: Vec<String> = std::iter::once(rule.category.name().to_owned()).chain(rule.tags.iter().map(tag)).collect();
    // From 7.0 up, code scanning fails whatever the level is.
    let severity = match (tier, fail_on.fails(tier)) {
        (Tier::Must, true) => "9.1",
        (Tier::Must, false) => "6.9",
        _ => "5.0",
    };
    let severity = (rule.category == Category::Security).then(|| ("security-severity".to_owned(), severity.into()));
    let link = super::home::help_link(rule);
    ReportingDescriptor::builder()
        .id(rule_id(rule, tier))
        .name(rule.id)
        .short_description(text(rule.summary))
        .full_description(text(rule.why))
        .help(MultiformatMessageString {
            markdown: Some(format!("{} {}\n\n[More]({link})", rule.summary, rule.why)),
            ..text(&format!("{} {}", rule.summary, rule.why))
        })
        .help_uri(link)
        .default_configuration(ReportingConfiguration::builder().level(level(tier, fail_on).to_string()).build())
        .properties(PropertyBag::builder().tags(tags).additional_properties(BTreeMap::from_iter(severity)).build())
        .build()
}

/// SARIF has no way to rename a file.
fn fix(fix: &Fix) -> Option<sarif::Fix> {
    let change = |path: &str, replacements: Vec<Replacement>| {
        let file = ArtifactLocation::builder().uri(escape::uri(path)).build();
        ArtifactChange::builder().artifact_location(file).replacements(replacements).build()
    };
    let replacement = |patch: &Patch| {
        let [line, column, end_line, end_column] =
            [patch.line, patch.column, patch.end_line, patch.end_column].map(|it| it as i64);
        let region = Region::builder().start_line(line).start_column(column).end_line(end_line).end_column(end_column);
        let text = ArtifactContent::builder().text(&patch.text).build();
        Replacement::builder().deleted_region(region.build()).inserted_content(text).build()
    };
    let mark =
        || Replacement::builder().deleted_region(Region::builder().byte_offset(0).byte_length(3).build()).build();
    let by_file = fix.patches.chunk_by(|a, b| a.path == b.path);
    let edits = by_file.map(|patches| change(&patches[0].path, patches.iter().map(replacement).collect()));
    let marks =
        fix.edits.iter().filter(|edit| edit.change == Change::RemoveMark).map(|edit| change(&edit.path, vec![mark()]));
    let changes: Vec<ArtifactChange> = edits.chain(marks).collect();
    (!changes.is_empty())
        .then(|| sarif::Fix::builder().description(message(&fix.summary)).artifact_changes(changes).build())
}

fn locate(result: &mut sarif::Result, finding: &Finding, outcome: &Outcome) {
    // GitHub shows nothing at the path of a link, so such a finding stands at its skill.
    let is_link = outcome.unread.iter().any(|unread| unread.path == finding.place.path && unread.is_link);
    let skill = finding.skill.as_ref().filter(|_| is_link && !finding.is_in_agent_file);
    let at_skill = skill.map(|skill| Place::file(&paths::join(&skill.dir, "SKILL.md")));
    result.locations = Some(vec![location(at_skill.as_ref().unwrap_or(&finding.place), None)]);
    let related = finding
        .related()
        .into_iter()
        .zip(1..)
        .map(|(related, id)| Location { id: Some(id), ..location(&related.place, Some(&related.message)) });
    result.related_locations = Some(related.collect()).filter(|related: &Vec<_>| !related.is_empty());
    if !finding.flow.is_empty() {
        let steps = finding
            .flow
            .iter()
            .map(|step| location(&step.place, Some(&step.message)))
            .chain([location(&finding.place, Some(&headline(finding)))]);
        let steps: Vec<_> = steps.map(|step| ThreadFlowLocation::builder().location(step).build()).collect();
        result.code_flows =
            Some(vec![CodeFlow::builder().thread_flows(vec![ThreadFlow::builder().locations(steps).build()]).build()]);
    }
}

fn location(place: &Place, note: Option<&str>) -> Location {
    let (path, line) = place.in_repository();
    let [line, column, end_column] = [line, place.column, place.end_column].map(|number| number as i64);
    let region = Region::builder().start_line(line).end_line(line).start_column(column).end_column(end_column).build();
    let physical = PhysicalLocation::builder()
        .artifact_location(ArtifactLocation::builder().uri(escape::uri(path)).build())
        .region(region)
        .build();
    Location { message: note.map(message), ..Location::builder().physical_location(physical).build() }
}

/// In a SARIF message, square brackets make a link.
fn message(text: &str) -> Message {
    Message::builder().text(text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")).build()
}
