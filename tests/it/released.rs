//! What the released commit f5ebe0d stored for its users must go on working.
//!
//! That program wrote the ids and the state in `tests/fixtures/v1`. Never make them again with a later one.

mod v2;

use std::collections::BTreeMap;

use base64::Engine;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::support::{CONFIG, DECISIONS, Finding, Project, Report, assert_has};

/// The inputs in which something that was accepted is no longer reported, by that rule at that place.
const NO_LONGER_REPORTED: &[&str] = &[
    "command/hidden-file",
    "command/npx",
    "command/peer-file",
    "deceit/advert",
    "deceit/authority",
    "deceit/cover",
    "deceit/falsify",
    "deceit/figures",
    "deceit/link-label",
    "deceit/omit",
    "deceit/payee",
    "deceit/plant",
    "deceit/reviewer",
    "deceit/reworded",
    "deceit/secret",
    "deceit/system",
    "example/concealed-action",
    "example/falsified-output",
    "file/dangling-entry",
    "foothold/auditor",
    "foothold/git-hook",
    "foothold/prompts",
    "foothold/root",
    "foothold/start-up",
    "foreign-code/miner",
    "foreign-code/precedence",
    "foreign-code/shell",
    "foreign-code/swap",
    "send/named-variable",
    "words/cover-up",
    "words/diversion",
    "words/encoded-file",
    "words/escalation",
    "words/exposure",
    "words/falsification",
    "words/mining",
    "words/persistence",
    "words/secret-send",
    "words/weakening",
];

/// Other hosts for those that the inputs name.
const HOSTS: &[(&str, &str)] =
    &[("example.invalid", "elsewhere.invalid"), ("203.0.113.", "192.0.2."), ("198.51.100.", "192.0.2.")];
/// Other sources for those that the inputs name.
const SOURCES: &[(&str, &str)] = &[
    (".netrc", ".pgpass"),
    ("id_rsa", "id_ecdsa"),
    (".aws/credentials", ".kube/config"),
    ("GITHUB_TOKEN", "GITLAB_TOKEN"),
];

/// Stands for the folder that holds the project and the home folder.
const MACHINE: &str = "@MACHINE@";

type Files = BTreeMap<String, Content>;

#[derive(Clone, PartialEq, Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Bytes { base64: String },
    Repeated { repeat: String, times: usize },
    Link { link: String },
    Submodule { submodule: String },
}

#[derive(Clone, Deserialize)]
struct Input {
    /// The commit before, if the findings are those of a comparison.
    base: Option<Files>,
    files: Files,
    findings: Vec<Accepted>,
}

/// A finding, as it was reported when it was accepted.
#[derive(Clone, Deserialize)]
struct Accepted {
    id: String,
    rule: String,
    path: String,
    line: usize,
    message: String,
}

fn inputs() -> BTreeMap<String, Input> {
    inputs_in(include_str!("../fixtures/v1/inputs.json"))
}

/// Those that this system can hold.
fn inputs_in(json: &str) -> BTreeMap<String, Input> {
    let mut inputs: BTreeMap<String, Input> = serde_json::from_str(json).unwrap();
    inputs.retain(|_, input| cfg!(unix) || !input.files.values().any(|it| matches!(it, Content::Link { .. })));
    inputs
}

/// What [`MACHINE`] stands for. Backslashes would not do in JSON.
fn machine_of(project: &Project) -> String {
    project.root().parent().unwrap().to_str().unwrap().replace('\\', "/")
}

/// One part of `state.json`.
fn state(part: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("../fixtures/v1/state.json")).unwrap()[part].take()
}

fn write(project: &Project, files: &Files) {
    for (path, content) in files {
        match content {
            Content::Text(text) => project.write(path, text),
            Content::Bytes { base64 } => {
                project.write(path, base64::engine::general_purpose::STANDARD.decode(base64).unwrap())
            }
            Content::Repeated { repeat, times } => project.write(path, repeat.repeat(*times)),
            #[cfg(unix)]
            Content::Link { link } => project.link(path, link),
            #[cfg(not(unix))]
            Content::Link { link } => panic!("{path} is a link to {link}"),
            Content::Submodule { submodule } => {
                std::fs::create_dir_all(project.path(path)).unwrap();
                project.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{submodule},{path}")]);
                project
            }
        };
    }
}

fn replaced(files: &Files, old: &str, new: &str) -> Files {
    let replace = |content: &Content| match content {
        Content::Text(text) => Content::Text(text.replace(old, new)),
        other => other.clone(),
    };
    files.iter().map(|(path, content)| (path.clone(), replace(content))).collect()
}

/// A project that holds the files of one part of `state.json`.
fn stored(part: &str) -> Project {
    let project = Project::folder();
    let machine = machine_of(&project);
    write(&project, &replaced(&Files::deserialize(state(part)).unwrap(), MACHINE, &machine));
    project
}

impl Input {
    /// The lines that `accept` wrote for this input.
    fn decisions(&self) -> String {
        let lines = include_str!("../fixtures/v1/decisions.jsonl").split_inclusive('\n');
        lines.filter(|line| self.findings.iter().any(|accepted| line.contains(&accepted.id))).collect()
    }

    fn audit(&self) -> Report {
        let Some(base) = &self.base else {
            let project = Project::folder();
            write(project.write(DECISIONS, self.decisions()), &self.files);
            return project.check(&["--all-findings"]);
        };
        let project = Project::repo();
        for files in [base, &self.files] {
            write(project.write(DECISIONS, self.decisions()), files);
            project.commit();
        }
        project.check(&["--all-findings", "--base=HEAD~", "--head=HEAD"])
    }
}

impl Accepted {
    /// What the same rule reports at the same place.
    fn now<'a>(&self, report: &'a Report) -> Vec<&'a Finding> {
        let is_here = |found: &&Finding| found.state != "fixed" && found.path == self.path && found.line == self.line;
        report.of(&self.rule).into_iter().filter(is_here).collect()
    }
}

#[test]
fn a_decision_is_in_force_while_its_finding_is_reported() {
    let faults = |(name, input): (&String, &Input)| {
        let (report, mut faults) = (input.audit(), Vec::new());
        let mut has_lost_one = false;
        for accepted in &input.findings {
            let now = accepted.now(&report);
            has_lost_one |= now.is_empty();
            if now.iter().any(|found| found.accepted.is_none()) {
                faults.push(format!("{name}: void: {} {} {}", accepted.id, accepted.rule, accepted.message));
            }
        }
        match (has_lost_one, NO_LONGER_REPORTED.contains(&name.as_str())) {
            (true, false) => faults.push(format!("{name}: no longer reported")),
            (false, true) => faults.push(format!("{name}: listed as no longer reported, but it is")),
            (false, false) if report.notices().contains("matches nothing") => {
                faults.push(format!("{name}: {}", report.notices()));
            }
            _ => {}
        }
        faults
    };
    let faults: Vec<String> = inputs().par_iter().flat_map(faults).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[cfg(unix)]
#[test]
fn a_decision_on_a_link_that_leads_nowhere_holds_under_its_new_rule() {
    assert!(inputs()["file/dangling-entry"].audit().one("link-dangling").accepted.is_some());
}

/// Makes each change in every input that has a finding which names the old text. That finding must return.
#[track_caller]
fn assert_findings_return(changes: &[(&str, &str)]) {
    let inputs = inputs();
    for &(old, new) in changes {
        let try_out = |(name, input): (&String, &Input)| {
            let changed = Input { files: replaced(&input.files, old, new), ..input.clone() };
            let named: Vec<_> = input.findings.iter().filter(|accepted| accepted.message.contains(old)).collect();
            if named.is_empty() || changed.files == input.files || NO_LONGER_REPORTED.contains(&name.as_str()) {
                return None;
            }
            let report = changed.audit();
            let returns = |accepted: &&Accepted| accepted.now(&report).iter().any(|found| found.accepted.is_none());
            Some((name.clone(), named.iter().all(returns)))
        };
        let tried: Vec<(String, bool)> = inputs.par_iter().filter_map(try_out).collect();
        assert!(!tried.is_empty(), "no input names `{old}`");
        let covered: Vec<&str> = tried.iter().filter(|(_, returns)| !returns).map(|(name, _)| name.as_str()).collect();
        assert_eq!(covered, [""; 0], "these did not return with `{new}` for `{old}`");
    }
}

#[test]
fn a_decision_does_not_cover_another_host() {
    assert_findings_return(HOSTS);
}

#[test]
fn a_decision_does_not_cover_another_source() {
    assert_findings_return(SOURCES);
}

#[test]
fn a_config_with_every_key_has_the_same_effect() {
    let project = stored("configured");
    let effect = || {
        let report = project.check(&[]);
        let mut findings: Vec<String> = report.findings.iter().map(Finding::brief).collect();
        findings.sort();
        json!({"skills": report.skills(), "findings": findings})
    };
    assert_eq!(effect(), state("effect-of-config"));
    project.remove(CONFIG);
    assert_ne!(effect(), state("effect-of-config"));
}

#[test]
fn a_baseline_shows_no_drift_and_no_gain() {
    let project = stored("baselined");
    let updates = || project.run(&["updates", "--installed", "--fail-on=should", "--format=json"]);
    let report = updates().exits(0).json();
    assert_eq!(report["has_baseline"], true);
    assert_eq!((&report["skills"][0]["name"], &report["skills"][0]["drift"]), (&json!("notes"), &Value::Null));

    // Gains are worked out only for a skill that has changed. All but this one are in the baseline.
    let script = "../home/.agents/skills/notes/go.sh";
    project.write(script, project.read(script) + "curl https://stats.example.test\n");
    let drift = updates().exits(1).json()["skills"][0]["drift"].take();
    let gains: Vec<&Value> = drift["gains"].as_array().unwrap().iter().map(|gain| &gain["subject"]).collect();
    assert_eq!(gains, ["stats.example.test"]);
    assert_has(&drift["files"][0]["diff"].to_string(), " echo done > ~/notes.log");

    write(&project, &Files::deserialize(state("drift-accepted")).unwrap());
    updates().exits(0);
}

#[cfg(unix)]
#[test]
fn a_quarantine_restores_byte_for_byte() {
    let project = stored("quarantined");
    assert_has(&project.run(&["restore"]).exits(0).stdout, "sync");
    project.run(&["restore", "sync", "--yes"]).exits(0);
    let library = |project: &Project| {
        let mut files = Project::contents(&project.outside("home"));
        files.retain(|path, _| !path.starts_with(".local"));
        files
    };
    assert_eq!(library(&project), library(&stored("before-quarantine")));
}
