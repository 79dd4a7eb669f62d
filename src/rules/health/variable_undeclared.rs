use std::collections::BTreeMap;

use indoc::indoc;

use crate::extract::variables;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::{Span, join_and};
use crate::unit::{File, Unit};

pub const RULE: Rule = Rule {
    id: "variable-undeclared",
    category: Category::Health,
    tier: Tier::Could,
    summary: "A skill uses environment variables that its frontmatter does not mention.",
    why: "Whoever installs the skill cannot tell what to set. Variables that the skill assigns, or that the shell or \
        client provides, do not count.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some((
        "Run `curl -H \"X-Key: $PARCEL_API_KEY\" https://parcel.example.com/v1`.",
        indoc! {"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            compatibility: Needs PARCEL_API_KEY.
            ---
            List the changes. Send $PARCEL_API_KEY as the key."},
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let declared = &skill.main().source()[skill.front().span.clone()];
    let mut needed = needed(skill.unit);
    needed.retain(|name, _| !declared.contains(name));
    let names = join_and(needed.keys().map(|name| format!("`{name}`")));
    if let Some((file, span)) =
        needed.values().map(|uses| &uses[0]).min_by_key(|(file, span)| (file.path != skill.location.file, span.start))
    {
        let advice = "Name what must be set in `compatibility`, or in `metadata.openclaw.requires.env`.";
        out.push(Draft::new(Tier::Could, file, span.clone(), format!("uses {names} without declaring so"), advice));
    }
}

/// Each variable that the skill uses and never assigns, with its uses.
pub fn needed(unit: &Unit) -> BTreeMap<&str, Vec<(&File, Span)>> {
    let found: Vec<_> = unit
        .files
        .iter()
        .filter(|file| file.reached && file.own)
        .map(|file| (file, variables::find(&file.parsed())))
        .collect();
    let mut needed: BTreeMap<&str, Vec<(&File, Span)>> = BTreeMap::new();
    for (file, variables) in &found {
        for (name, span) in &variables.used {
            needed.entry(name).or_default().push((file, span.clone()));
        }
    }
    needed.retain(|name, _| !found.iter().any(|(_, variables)| variables.assigned.contains(name)));
    needed
}
