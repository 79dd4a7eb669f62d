//! `vet`: its inputs, its five checks and its reports.

mod checks;
mod installed;
mod local;
mod modules;
mod remote;

use serde_json::Value;

use crate::support::Run;

/// The lights of one skill's five checks, as `gyrgg`.
fn lights(skill: &Value) -> String {
    skill["checks"].as_array().unwrap().iter().map(|check| &check["light"].as_str().unwrap()[..1]).collect()
}

/// The only report of a run with `--format json`.
#[track_caller]
fn only(run: &Run) -> Value {
    let report = run.json();
    assert_eq!(report["skills"].as_array().unwrap().len(), 1, "{report:#}");
    report["skills"][0].clone()
}

/// Each trust signal's status, in order.
fn statuses(skill: &Value) -> Vec<&str> {
    skill["trust"].as_array().unwrap().iter().map(|signal| signal["status"].as_str().unwrap()).collect()
}
