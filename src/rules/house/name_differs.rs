use unicode_normalization::UnicodeNormalization;

use super::fields;
use crate::finding::{Category, Finding, Tier};
use crate::rules::spec::name_mismatch;
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::unit::UnitKind;

pub const RULE: Rule = Rule {
    id: "name-differs",
    category: Category::House,
    tier: Tier::Must,
    summary: "A unit's name is not that of its folder or its file, and the config requires it to be.",
    why: "`name-matches` under `[require]` asks for this. A unit that declares no name goes by that of its file.",
    tags: &[],
    check: Check::Unit(check),
    examples: None,
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    let location = subject.location;
    if !subject.config.require.of(location.kind).name_matches {
        return;
    }
    let Some(expected) = location.folder.as_deref() else { return };
    let holder = if matches!(location.kind, UnitKind::Skill | UnitKind::Plugin) { "folder" } else { "file" };
    for file in fields::holders(subject) {
        let Some(name) = file.front.fields.get("name") else { continue };
        if name.as_str().is_some_and(|name| name.trim().nfkc().ne(expected.nfkc())) {
            let message = format!("is not named `{expected}` like its {holder}, as this repository requires");
            let advice = format!("Set `name` to `{expected}`, or rename the {holder}.");
            out.push(Draft::new(Tier::Must, file, name.span.clone(), message, advice));
        }
    }
}

/// `name-mismatch` has the same cause, so this takes its place and its fix.
pub fn drop_covered(findings: &mut Vec<Finding>) {
    let Some(own) = findings.iter().position(|found| found.rule == RULE.id) else { return };
    let is_covered = |found: &Finding| found.rule == name_mismatch::RULE.id && found.tier <= findings[own].tier;
    if let Some(other) = findings.iter().position(is_covered) {
        findings[own].fix = findings[other].fix.take();
        findings.remove(other);
    }
}
