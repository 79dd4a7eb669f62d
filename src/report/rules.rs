//! The rule reference, made from the rules themselves.

use std::fmt::Write;

use super::{escape, json, layout};
use crate::rules::Rule;
use crate::rules::vetting::is_vet_only;
use crate::text::visible;

pub fn list(rules: &[&Rule]) -> String {
    let row = |rule: &&Rule| [rule.id, rule.category.name(), rule.tier.label(), rule.summary].map(str::to_owned);
    layout::table(["Rule", "Category", "Up to", "Finds"], &rules.iter().map(row).collect::<Vec<_>>())
}

/// One rule's page, fitted to the terminal.
pub fn explain(rule: &Rule) -> String {
    let mut out = layout::paragraph(prose(rule).trim_end(), "");
    for line in format!("\n{}", examples(rule)).trim_end().lines() {
        out += &layout::quotation(line, "");
    }
    out
}

fn prose(rule: &Rule) -> String {
    let mut out = format!("## {}\n\n{} {}\n\n", rule.id, rule.summary, rule.why);
    if is_vet_only(rule.id) {
        out += "Only `vet` reports it.\n\n";
    }
    if !rule.tags.is_empty() {
        let _ = write!(out, "Tags: {}.\n\n", rule.tags.join(", "));
    }
    out
}

fn examples(rule: &Rule) -> String {
    let Some((flagged, quiet)) = rule.examples else { return String::new() };
    let block = |example: &str| escape::block("", &example.lines().map(visible).collect::<Vec<_>>().join("\n"));
    format!("Reported:\n\n{}\nLeft alone:\n\n{}\n", block(flagged), block(quiet))
}

/// Only a rule by itself has its examples. A page of working attacks would trip the scanners of all who have a copy.
pub fn markdown(rules: &[&Rule]) -> String {
    if let [only] = rules {
        return (prose(only) + &examples(only)).trim_end().to_owned() + "\n";
    }
    let mut out = "# Rules\n\n| Rule | Category | Up to | Finds |\n|---|---|---|---|\n".to_owned();
    for Rule { id, category, tier, summary, .. } in rules {
        let _ = writeln!(out, "| [{id}](#{id}) | {} | {} | {summary} |", category.name(), tier.label());
    }
    out.push('\n');
    out.extend(rules.iter().map(|rule| prose(rule)));
    out.trim_end().to_owned() + "\n"
}

pub fn to_json(rules: &[&Rule]) -> String {
    let entry = |rule: &&Rule| {
        serde_json::json!({
            "id": rule.id,
            "category": rule.category,
            "tier": rule.tier,
            "command": rule.command(),
            "summary": rule.summary,
            "why": rule.why,
            "tags": rule.tags,
            "examples": rule.examples.map(|(flagged, quiet)| serde_json::json!({"flagged": flagged, "quiet": quiet})),
        })
    };
    json::unmasked(&serde_json::json!({"schema": json::SCHEMA, "rules": rules.iter().map(entry).collect::<Vec<_>>()}))
}
