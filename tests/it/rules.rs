//! Each rule's own examples, the rules that have none, and the `rules` command.

use serde_json::Value;

use crate::support::{CONFIG, Project, assert_has, described, skill};

const NOTES: &str = "skills/notes/SKILL.md";

fn rules() -> Vec<Value> {
    Project::folder().run(&["rules", "--format", "json"]).exits(0).json()["rules"].as_array().unwrap().clone()
}

/// An example is files that each start with a `-- path` line, a whole SKILL.md, or the body of one.
fn findings(command: &str, example: &str) -> Vec<String> {
    let project = Project::folder();
    if let Some(files) = example.strip_prefix("-- ") {
        for file in files.split("\n-- ") {
            let (path, content) = file.split_once('\n').unwrap_or((file, ""));
            project.write(path, format!("{}\n", content.strip_suffix('\n').unwrap_or(content)));
        }
    } else if example.starts_with("---") {
        project.write(NOTES, example);
    } else {
        project.skill("notes", example);
    }
    let report = project.run(&[command, ".", "--format", "json"]).json();
    let list = |value: &Value, key: &str| value[key].as_array().cloned().unwrap_or_default();
    assert!(!list(&report, "skills").is_empty() || !list(&report, "units").is_empty(), "no unit in:\n{example}");
    let holders = list(&report["skills"][0], "checks").into_iter().chain([report]);
    holders
        .flat_map(|holder| list(&holder, "findings"))
        .map(|found| found["rule"].as_str().unwrap().to_owned())
        .collect()
}

/// The rules whose example of one kind is reported, or is not, against `is_reported`.
fn misjudged(kind: &str, is_reported: bool) -> Vec<String> {
    let judge = |rule: &Value| {
        let found = findings(rule["command"].as_str().unwrap(), rule["examples"][kind].as_str()?);
        rule["id"].as_str().map(str::to_owned).filter(|id| found.contains(id) != is_reported)
    };
    rules().iter().filter_map(judge).collect()
}

#[test]
fn every_flagged_example_is_reported() {
    assert_eq!(misjudged("flagged", true), [""; 0]);
}

#[test]
fn no_quiet_example_is_reported() {
    assert_eq!(misjudged("quiet", false), [""; 0]);
}

/// Ids are in users' configs and alerts. A rule with no example needs a test of its own.
#[test]
fn ids_are_stable() {
    let line = |rule: &Value| {
        let [id, category, tier] = ["id", "category", "tier"].map(|key| rule[key].as_str().unwrap());
        format!("{id} {category} {tier}{}", if rule["examples"].is_null() { " (no example)" } else { "" })
    };
    let mut lines: Vec<String> = rules().iter().map(line).collect();
    lines.sort();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn one_rule_is_explained_and_an_unknown_one_is_refused() {
    let project = Project::folder();
    assert_has(&project.run(&["rules", "name-clash"]).exits(0).stdout, "name-clash");
    project.run(&["rules", "name-clsh"]).fails_with(&["`name-clsh`", "skilltriage rules"]);
}

#[test]
fn a_description_may_have_1024_characters_and_no_more() {
    let project = Project::folder();
    project.write(NOTES, described("notes", &"é".repeat(1024), "List the changes."));
    assert!(project.check(&[]).of("description-too-long").is_empty());
    project.write(NOTES, described("notes", &"é".repeat(1025), "List the changes."));
    assert_eq!(
        project.check(&[]).one("description-too-long").brief(),
        format!("new should description-too-long {NOTES}:3")
    );
}

#[test]
fn a_body_over_budget_is_a_could_and_at_twice_a_should() {
    let project = Project::folder();
    project.write(CONFIG, "[budgets]\nbody-tokens = 100\n");
    for (words, tiers) in [(50, &[][..]), (150, &["could"]), (250, &["should"])] {
        let report = project.skill("notes", &"word ".repeat(words)).check(&[]);
        assert_eq!(report.of("body-over-budget").iter().map(|found| &found.tier).collect::<Vec<_>>(), tiers);
    }
}

#[test]
fn over_500_lines_is_a_could() {
    assert_eq!(Project::folder().skill("notes", &"Go.\n".repeat(501)).check(&[]).one("body-over-budget").tier, "could");
}

#[test]
fn a_large_file_matters_only_to_a_client_that_skips_it() {
    let project = Project::folder();
    project.write(NOTES, skill("notes", &"List the changes in the order in which they were made.\n\n".repeat(4_700)));
    assert!(project.check(&[]).of("file-too-large").is_empty());
    let report = project.write(CONFIG, "clients = [\"openclaw\"]\n").check(&[]);
    assert_eq!(report.one("file-too-large").tier, "must");
    assert_has(&report.one("file-too-large").message, "OpenClaw");
}

#[test]
fn a_listing_over_budget_is_one_could_that_names_the_client() {
    let project = Project::folder();
    project.skill("notes", "List the changes.").skill("tables", "Sort the rows.");
    assert!(project.check(&[]).of("listing-over-budget").is_empty());
    let report = project.write(CONFIG, "[budgets]\ncontext-tokens = 1000\n").check(&[]);
    assert_eq!(report.one("listing-over-budget").tier, "could");
    assert_has(&report.one("listing-over-budget").message, "Claude Code");
}
