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

/// One rule's page, with its prose fitted to the terminal and its examples as they are.
pub fn explain(rules: &[&Rule]) -> String {
    let page = markdown(rules);
    let (prose, examples) = page.split_at(page.find("\nReported:").unwrap_or(page.len()));
    layout::paragraph(prose.trim_end(), "") + examples
}

pub fn markdown(rules: &[&Rule]) -> String {
    let mut out = String::new();
    if rules.len() > 1 {
        out += "# Rules\n\n";
        out += "| Rule | Category | Up to | Finds |\n|---|---|---|---|\n";
        for Rule { id, category, tier, summary, .. } in rules {
            let _ = writeln!(out, "| [{id}](#{id}) | {} | {} | {summary} |", category.name(), tier.label());
        }
        out.push('\n');
    }
    for rule in rules {
        let _ = write!(out, "## {}\n\n{} {}\n\n", rule.id, rule.summary, rule.why);
        if is_vet_only(rule.id) {
            out += "Only `vet` reports it.\n\n";
        }
        if !rule.tags.is_empty() {
            let _ = write!(out, "Tags: {}.\n\n", rule.tags.join(", "));
        }
        // A page of working attacks would trip the scanners of everyone who has a copy.
        if let Some((flagged, quiet)) = rule.examples.filter(|_| rules.len() == 1) {
            let block = |example: &str| escape::block("", &example.lines().map(visible).collect::<Vec<_>>().join("\n"));
            let _ = write!(out, "Reported:\n\n{}\nLeft alone:\n\n{}\n", block(flagged), block(quiet));
        }
    }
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
