//! What the released commit 4ec2242 stored for its users must go on working.
//!
//! That program wrote the ids and the state in `tests/fixtures/v2`. Never make them again with a later one.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Files, Input, MACHINE, inputs_in, machine_of, replaced, write};
use crate::support::{CONFIG, Finding, Project, Run, assert_has};

fn inputs() -> BTreeMap<String, Input> {
    inputs_in(include_str!("../../fixtures/v2/inputs.json"))
}

/// One part of `state.json`.
fn state(part: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("../../fixtures/v2/state.json")).unwrap()[part].take()
}

/// Writes the files of one part of `state.json`.
fn add(project: &Project, part: &str) {
    write(project, &replaced(&Files::deserialize(state(part)).unwrap(), MACHINE, &machine_of(project)));
}

fn stored(part: &str) -> Project {
    let project = Project::folder();
    add(&project, part);
    project
}

/// What has become of the decisions of one input, if they do not all hold.
fn faults(name: &str, input: &Input) -> Vec<String> {
    let (report, mut faults) = (input.audit(), Vec::new());
    for accepted in &input.findings {
        let (now, about) = (accepted.now(&report), format!("{} {} {}", accepted.id, accepted.rule, accepted.message));
        if now.is_empty() {
            faults.push(format!("{name}: no longer reported: {about}"));
        } else if now.iter().any(|found| found.accepted.is_none()) {
            faults.push(format!("{name}: void: {about}"));
        }
    }
    if faults.is_empty() && report.notices().contains("matches nothing") {
        faults.push(format!("{name}: {}", report.notices()));
    }
    faults
}

#[track_caller]
fn assert_decisions_hold(group: &str) {
    let mut inputs = inputs();
    inputs.retain(|name, _| name.starts_with(group));
    assert!(!inputs.is_empty());
    let faults: Vec<String> = inputs.par_iter().flat_map(|(name, input)| faults(name, input)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn decisions_hold_for_each_security_rule() {
    assert_decisions_hold("security/");
}

#[test]
fn decisions_hold_in_scripts_and_in_prose() {
    assert_decisions_hold("script/");
    assert_decisions_hold("prose/");
}

#[test]
fn decisions_hold_on_each_kind_of_unit() {
    assert_decisions_hold("unit/");
    assert_decisions_hold("broken/");
}

#[test]
fn house_rules_and_decisions_on_them_hold() {
    assert_decisions_hold("house/");
}

#[test]
fn a_decision_does_not_cover_another_host() {
    let (old, new) = ("drop.example.invalid", "drop.elsewhere.invalid");
    let mut inputs = inputs();
    inputs.retain(|_, input| input.findings.iter().all(|accepted| accepted.message.contains(old)));
    assert!(inputs.len() > 10);
    inputs.par_iter().for_each(|(name, input)| {
        let report = Input { files: replaced(&input.files, old, new), ..input.clone() }.audit();
        let is_open = |found: &Finding| found.needs_attention() && found.accepted.is_none();
        assert!(report.of(&input.findings[0].rule).into_iter().any(is_open), "{name}");
    });
}

#[test]
fn a_config_has_the_same_effect() {
    let project = stored("configured");
    assert_eq!(project.check(&[]).attention(), [""; 0]);
    let report = project.remove(CONFIG).check(&[]);
    for rule in ["secret-exfiltration", "data-exfiltration", "missing-file", "safeguard-off"] {
        assert!(report.one(rule).needs_attention(), "{rule}");
    }
}

#[test]
fn a_baseline_and_decisions_on_installed_skills_hold() {
    let project = stored("baselined");
    let updates = || project.run(&["updates", "--installed", "--fail-on=should", "--format=json"]);
    let report = updates().exits(0).json();
    assert_eq!(report["has_baseline"], true);
    let skills = report["skills"].as_array().unwrap();
    assert_eq!(skills.iter().map(|skill| &skill["drift"]).collect::<Vec<_>>(), [&Value::Null; 4]);
    assert_eq!(project.check(&["--installed"]).attention(), [""; 0]);

    add(&project, "drift-accepted");
    let report = updates().exits(0).json();
    let notes = report["skills"].as_array().unwrap().iter().find(|skill| skill["name"] == "notes").unwrap();
    assert_has(&notes["drift"]["files"][0]["diff"].to_string(), "-echo done > ~/notes.log");
    assert_eq!(notes["drift"]["gains"], json!([]));
}

#[test]
fn a_baseline_still_shows_each_change() {
    for file in [
        ".claude/skills/notes/go.sh",
        ".claude/plugins/cache/shop/kit/1.0.0/hooks/start.sh",
        ".agents/skills/tables/node_modules/pad/index.js",
    ] {
        let (project, path) = (stored("baselined"), format!("../home/{file}"));
        project.write(&path, project.read(&path) + "work\n");
        assert_eq!(project.check(&["--installed"]).one("drift").tier, "must", "{file}");
    }
}

/// The home folder, less skilltriage's own state.
#[cfg(unix)]
fn library(project: &Project) -> BTreeMap<std::path::PathBuf, Vec<u8>> {
    let mut files = Project::contents(&project.outside("home"));
    files.retain(|path, _| !path.starts_with(".local"));
    files
}

#[cfg(unix)]
#[test]
fn quarantine_dedupe_and_fix_are_undone_byte_for_byte() {
    let project = stored("after-upkeep");
    let listed = project.run(&["restore", "--format=json"]).exits(0).json();
    for kind in ["skills", "fixes"] {
        let ids: Vec<&str> = listed[kind].as_array().unwrap().iter().map(|held| held["id"].as_str().unwrap()).collect();
        assert_eq!(json!(ids), state("restorable")[kind]);
        project.run(&[&["restore", "--yes"], &ids[..]].concat()).exits(0);
    }
    assert_eq!(library(&project), library(&stored("before-upkeep")));
}

/// The command prints its answers from variables, and these are not set, so every answer is from the cache.
#[test]
fn the_judges_cache_and_a_decision_on_its_finding_hold() {
    let (project, command) = (stored("judged"), state("judge-command"));
    let check = || {
        let mut program = project.command(&["check", "--format=json", "--judge-command", command.as_str().unwrap()]);
        Run::of(program.env("PATH", std::env::var_os("PATH").unwrap()))
    };
    let report = check().exits(1).report();
    assert_eq!(report.attention(), ["new must falsified-output skills/notes/SKILL.md:6"]);
    assert_eq!(report.json["judge"]["cached"], 2);
    add(&project, "judge-accepted");
    check().report().assert_quiet();
}
