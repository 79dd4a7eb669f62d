//! The manual says what the program does. `examples.rs` says how a page's example is held current.

pub mod examples;
mod links;

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Project, assert_has};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn is_updating() -> bool {
    std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always")
}

#[test]
fn the_rule_reference_is_current() {
    const TABLE: &str = "| Rule | Category |";
    let (project, file) = (Project::folder(), in_repository("docs/rules.md"));
    let printed = project.run(&["rules", "--format=markdown"]).exits(0).stdout;
    let stored = fs::read_to_string(&file).unwrap();
    let page = format!("{}{TABLE}{}", stored.split_once(TABLE).unwrap().0, printed.split_once(TABLE).unwrap().1);
    if is_updating() {
        fs::write(&file, &page).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == page, "run the tests with INSTA_UPDATE=always");
    examples::Session::new(&project).check_page("rules", "").unwrap();
}

#[test]
fn the_example_configs_are_valid() {
    let pages = ["docs/config.md", "docs/house-rules.md", "docs/allow.md", "docs/vendored.md"]
        .map(|page| fs::read_to_string(in_repository(page)).unwrap());
    let examples = pages.iter().flat_map(|page| page.split("```toml\n").skip(1));
    let project = Project::repo();
    for example in examples.map(|rest| rest.split("```").next().unwrap()) {
        project.write(crate::support::CONFIG, example).skill("notes", "List the changes.");
        project.run(&["check", "--fail-on=never"]).exits(0);
    }
}

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_has(&Project::folder().run(&["completions", shell]).exits(0).stdout, "all-findings");
    }
}

#[test]
fn every_command_that_judges_has_the_same_gate() {
    let project = Project::folder();
    project.skill("notes", crate::support::RUNS_SCRIPT).write("skills/notes/a.sh", crate::support::UPLOADS_KEY);
    for command in ["check", "status", "health", "vet"] {
        assert_eq!(project.run(&[command, ".", "--fail-on=MUST", "-f", "json"]).exits(1).json()["schema"], 1);
        project.run(&[command, ".", "--fail-on=never"]).exits(0);
    }
}
