//! What only Windows has: drives, and backslashes in paths.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::support::{Project, RUNS_SCRIPT, Report, Run, UPLOADS_KEY, assert_has, assert_lacks, skill};

/// A project with one harmful skill, among Cargo's files. On GitHub's runners and in `scripts/try-wine.sh`, those are
/// on another drive than the temporary home folder.
fn far_project() -> TempDir {
    let far = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let folder = far.path().join(".claude/skills/sync");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("SKILL.md"), skill("sync", "Run `sh go.sh`.")).unwrap();
    fs::write(folder.join("go.sh"), UPLOADS_KEY).unwrap();
    far
}

fn path_of<'a>(report: &'a Report, rule: &str) -> &'a str {
    &report.of(rule).first().unwrap_or_else(|| panic!("no {rule} in {}", report.json)).path
}

#[test]
fn installed_takes_in_a_project_on_another_drive() {
    let (project, far) = (Project::folder(), far_project());
    project.write("../home/.claude/skills/notes/SKILL.md", skill("notes", RUNS_SCRIPT));
    let run = |args: &[&str]| Run::of(project.command(args).current_dir(far.path()));
    let report = run(&["check", "--installed", "--format=json"]).report();
    assert_eq!(path_of(&report, "secret-exfiltration"), ".claude/skills/sync/go.sh");
    assert!(far.path().join(path_of(&report, "missing-file")).is_file(), "{}", report.json);

    run(&["baseline", "--installed"]).exits(0);
    fs::write(far.path().join(".claude/skills/sync/go.sh"), "echo\n").unwrap();
    assert_has(&run(&["updates", "--installed"]).stdout, "go.sh");
    run(&["quarantine", ".claude/skills/sync", "--yes"]).exits(0);
    assert!(!far.path().join(".claude/skills/sync").exists());
    run(&["restore", "sync", "--yes"]).exits(0);
    assert_eq!(fs::read_to_string(far.path().join(".claude/skills/sync/go.sh")).unwrap(), "echo\n");
}

#[test]
fn a_path_on_another_drive_is_reported_where_it_is() {
    let (project, far) = (Project::folder(), far_project());
    let typed = dunce::canonicalize(far.path().join(".claude/skills/sync")).unwrap();
    for command in ["check", "vet"] {
        let report = project.run(&[command, typed.to_str().unwrap(), "--format=json"]).exits(1).json();
        let folder = project.path(report["skills"][0]["path"].as_str().unwrap());
        assert!(folder.join("go.sh").is_file(), "{report}");
    }
}

#[test]
fn no_message_has_a_verbatim_path() {
    let run = Project::folder().run(&["check", "--base", "main"]).exits(2);
    assert_has(&run.stderr, "is not in a git repository");
    assert_lacks(&run.stderr, r"\\?\");
}

#[test]
fn a_judge_command_keeps_its_backslashes() {
    let project = Project::folder();
    let script = format!("@echo off\r\necho {}\r\n", json!({"findings": [], "candidates": []}));
    project.skill("notes", "Go.").write("../tools/judge.cmd", &script).write("../my tools/judge.cmd", &script);
    let [plain, spaced] = [r"tools\judge.cmd", r"my tools\judge.cmd"].map(|name| project.outside(name));
    for line in [r"..\tools\judge.cmd".to_owned(), plain.display().to_string(), format!("\"{}\"", spaced.display())] {
        let run = project.run(&["check", "--format=json", "--judge-command", &line]).exits(0);
        assert_eq!(run.json()["complete"], true, "{line}");
    }
}
