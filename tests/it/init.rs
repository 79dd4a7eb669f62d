//! `init`

use crate::support::pull::Pull;
use crate::support::registries::{COMMIT, GitHub};
use crate::support::{CONFIG, DECISIONS, Project, RUNS_SCRIPT, Run, UPLOADS_KEY, assert_has, assert_lacks};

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

#[test]
fn a_tag_is_pinned_to_its_commit_when_github_may_be_asked() {
    let (project, github) = (broken(), GitHub::start(Vec::new()));
    let init = |from: &str| {
        let mut command = project.command(&["init", "--online", "--from", from]);
        github.serve(&mut command);
        Run::of(&mut command)
    };
    init("acme/skills@gone").fails_with(&["cannot pin acme/skills@gone"]);
    assert!(!project.path(CONFIG).exists());
    assert_lacks(&init("acme/skills@main").exits(0).stderr, "can be moved");
    assert_has(&project.read(WORKFLOW), &format!("uses: acme/skills@{COMMIT} # main\n"));
    assert_has(&project.read(HOOKS), &format!("rev: {COMMIT}  # frozen: main\n"));
}

#[test]
fn a_commit_that_the_repository_uses_already_is_pinned_and_a_tag_is_called_out() {
    let hooks = format!("repos:\n  - repo: https://github.com/acme/skilltriage\n    rev: {COMMIT}\n");
    let project = broken();
    project.write(HOOKS, &hooks).run(&["init"]).exits(0);
    assert_has(&project.read(WORKFLOW), &format!("uses: acme/skilltriage@{COMMIT}\n"));

    let workflow = format!("jobs:\n  gate:\n    steps:\n      - uses: acme/skilltriage@{COMMIT}\n");
    let project = broken();
    project.write(".github/workflows/ci.yml", &workflow).run(&["init"]).exits(0);
    assert_has(&project.read(HOOKS), &format!("rev: {COMMIT}\n"));

    assert_has(&broken().run(&INIT).exits(0).stderr, "names `v1.2.3`, which can be moved");
}

#[test]
fn code_owners_are_offered_and_added_once_to_the_file_that_github_reads() {
    let project = broken();
    assert_has(&project.run(&INIT).exits(0).stderr, "/.skilltriage/ @OWNER/TEAM");
    assert!(!project.path(".github/CODEOWNERS").exists());
    project.write("CODEOWNERS", "* @acme/all");
    for _ in 0..2 {
        project.run(&["init", "--code-owner", "@acme/security"]).exits(0);
        let expected = format!("* @acme/all\n/.skilltriage/ @acme/security\n/{WORKFLOW} @acme/security\n");
        assert_eq!(project.read("CODEOWNERS"), expected);
    }
    assert_lacks(&project.run(&INIT).exits(0).stderr, "CODEOWNERS");
    project.run(&["init", "--code-owner", "security team"]).exits(2);
}

#[test]
fn the_job_and_the_sarif_tool_are_not_named_as_the_status_is() {
    let pull = Pull::open(|base| base);
    pull.project.run(&INIT).exits(0);
    let workflow = pull.project.read(WORKFLOW);
    assert_has(&workflow, "  audit:\n    name: Audit agent files\n");
    assert_has(&workflow, "sarif-tool: skilltriage alerts\n");
    pull.push(&[("sarif-tool", "skilltriage alerts")]).exits(0);
    assert_eq!(pull.github.uploads()[0].sarif["runs"][0]["tool"]["driver"]["name"], "skilltriage alerts");
}
