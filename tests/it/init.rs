//! `init`

use crate::support::{CONFIG, DECISIONS, Project, RUNS_SCRIPT, UPLOADS_KEY, assert_has};

const WORKFLOW: &str = ".github/workflows/skilltriage.yml";
const HOOKS: &str = ".pre-commit-config.yaml";
const INIT: [&str; 4] = ["init", "--yes", "--from", "acme/skilltriage@v1.2.3"];

fn broken() -> Project {
    let project = Project::repo();
    project.skill("notes", RUNS_SCRIPT).commit();
    project
}

#[test]
fn init_leads_to_a_green_gate_that_new_harm_fails() {
    let project = broken();
    project.run(&INIT).exits(0);
    assert_has(&project.read(WORKFLOW), "uses: acme/skilltriage@v1.2.3");
    assert_has(&project.read(WORKFLOW), "branches: [\"main\"]");
    assert_has(&project.read(HOOKS), "rev: v1.2.3");
    project.check(&[]).assert_quiet();
    assert_eq!(project.branch().write("skills/notes/a.sh", UPLOADS_KEY).compare().code, 1);
}

#[test]
fn a_security_must_is_never_accepted_with_the_rest() {
    let project = broken();
    assert_has(&project.write("skills/notes/a.sh", UPLOADS_KEY).run(&INIT).exits(0).stderr, "Not accepted");
    assert_eq!(project.check(&[]).attention(), ["new must secret-exfiltration skills/notes/a.sh:2"]);
}

#[test]
fn nothing_is_accepted_unasked_and_a_dry_run_writes_nothing() {
    let project = broken();
    let before = Project::contents(&project.root());
    project.run(&["init", "--dry-run"]).exits(0);
    assert_eq!(Project::contents(&project.root()), before);
    assert_has(&project.run(&["init"]).exits(0).stderr, "init --yes");
    assert!(project.path(CONFIG).exists() && !project.path(DECISIONS).exists());
}

#[test]
fn what_is_there_is_kept_and_a_second_run_changes_nothing() {
    for (indent, end) in [("", "\n"), ("  ", "\n"), ("    ", "\r\n")] {
        let hooks =
            format!("# ours{end}repos:{end}{indent}- repo: meta{end}{indent}  hooks: []{end}fail_fast: true{end}");
        let project = broken();
        project.write(HOOKS, &hooks).write(CONFIG, "version = 1 # ours\n").run(&INIT).exits(0);
        assert_eq!(project.read(CONFIG), "version = 1 # ours\n");
        let entry =
            ["- repo: https://github.com/acme/skilltriage", "  rev: v1.2.3", "  hooks:", "    - id: skilltriage"];
        let entry = entry.map(|line| format!("{indent}{line}{end}")).concat();
        assert_eq!(project.read(HOOKS), hooks.replace(&format!("repos:{end}"), &format!("repos:{end}{entry}")));
        let before = Project::contents(&project.root());
        project.run(&INIT).exits(0);
        assert_eq!(Project::contents(&project.root()), before);
    }
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    let project = broken();
    project.link(".skilltriage", project.outside("home")).run(&INIT).exits(2);
    assert!(Project::contents(&project.outside("home")).is_empty());
}

#[test]
fn a_folder_that_is_no_repository_is_an_error() {
    Project::folder().run(&INIT).fails_with(&["git init"]);
}
