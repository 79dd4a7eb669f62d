//! This repository as a plugin.

use std::path::Path;

use serde_json::Value;

use crate::support::Project;

const FILES: &[&str] = &[
    ".claude-plugin/marketplace.json",
    ".claude-plugin/plugin.json",
    ".lsp.json",
    "hooks/hooks.json",
    "skills/skilltriage/SKILL.md",
    "skills/skilltriage/references/batches.md",
];

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn json(path: &str) -> Value {
    serde_json::from_str(&read(path)).unwrap()
}

#[test]
fn it_passes_its_own_audit_and_its_own_guard() {
    let project = Project::repo();
    for path in FILES {
        project.write(path, read(path));
    }
    project.check(&[]).assert_quiet();
    let install = "claude plugin install skilltriage --marketplace ./";
    assert_eq!(super::Agent::new(&project, "claude").propose(install), Value::Null);
}

/// A client updates a plugin only when its version changes.
#[test]
fn it_has_the_programs_version() {
    assert_eq!(json(".claude-plugin/plugin.json")["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn each_hook_is_a_command_that_answers_its_event() {
    for (event, groups) in json("hooks/hooks.json")["hooks"].as_object().unwrap() {
        let words: Vec<&str> = groups[0]["hooks"][0]["command"].as_str().unwrap().split(' ').collect();
        assert_eq!(words[0], "skilltriage");
        Project::repo().run_with_input(&words[1..], format!(r#"{{"hook_event_name": "{event}"}}"#)).exits(0);
    }
}
