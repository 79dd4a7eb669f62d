//! `skilltriage hook`, called as pre-commit calls it.

use std::process::Command;

use crate::support::{Project, QUIET, RUNS_SCRIPT, Run, assert_has, assert_lacks};

const FILES: [&str; 3] = ["skills/charts/SKILL.md", "skills/tables/SKILL.md", "skills/tables/scripts/build.py"];

/// `charts` is broken already.
fn committed() -> Project {
    filled(Project::repo())
}

fn filled(project: Project) -> Project {
    project.skill("charts", RUNS_SCRIPT).skill("tables", RUNS_SCRIPT).write(FILES[2], "print(1)\n").branch();
    project
}

fn in_commit(project: &Project, files: &[&str]) -> Run {
    project.git(&["add", "--all"]);
    Run::of(project.command(&["hook"]).args(files).env("GIT_INDEX_FILE", ".git/index"))
}

#[test]
fn a_commit_answers_only_for_what_it_brings() {
    let project = committed();
    project.write(FILES[2], "print(2)\n");
    assert_has(&in_commit(&project, &FILES[2..]).exits(0).stdout, QUIET);
}

#[test]
fn a_commit_that_only_deletes_is_audited() {
    let run = in_commit(committed().remove(FILES[2]), &[]).exits(1);
    assert_has(&run.stdout, "no longer there");
    assert_lacks(&run.stdout, "charts");
}

#[test]
fn all_files_audits_everything_with_nothing_staged() {
    assert_has(&Run::of(committed().command(&["hook"]).args(FILES)).exits(1).stdout, "charts");
}

#[test]
fn all_files_audits_everything_with_something_staged() {
    let project = committed();
    project.write(FILES[2], "print(2)\n").git(&["add", "--all"]);
    assert_has(&Run::of(project.command(&["hook"]).args(FILES)).exits(1).stdout, "charts");
}

#[test]
fn a_range_is_compared() {
    let project = committed();
    project.remove(FILES[2]).commit();
    let range = [("PRE_COMMIT_FROM_REF", "main"), ("PRE_COMMIT_TO_REF", "topic")];
    let run = Run::of(project.command(&["hook"]).envs(range)).exits(1);
    assert_has(&run.stdout, "1 item needs attention");
    assert_has(&run.stdout, "tables");
}

/// `None` only if git is older than reftable.
fn in_reftable() -> Option<Project> {
    let project = Project::folder();
    let version = project.git(&["version"]);
    let numbers: Vec<u32> = version.split([' ', '.']).filter_map(|part| part.parse().ok()).collect();
    if (numbers[0], numbers[1]) < (2, 45) {
        eprintln!("skipped: {version} cannot make a reftable repository");
        return None;
    }
    project.git(&["init", "--quiet", "--initial-branch=main", "--ref-format=reftable"]);
    assert!(project.path(".git/reftable").is_dir());
    Some(filled(project))
}

fn with_git(project: &Project) -> Command {
    let mut hook = project.command(&["hook"]);
    hook.env("PATH", std::env::var_os("PATH").unwrap());
    hook
}

#[test]
fn a_commit_in_a_reftable_repository_answers_only_for_what_it_brings() {
    let Some(project) = in_reftable() else { return };
    project.write(FILES[2], "print(2)\n").git(&["add", "--all"]);
    let run = Run::of(with_git(&project).arg(FILES[2]).env("GIT_INDEX_FILE", ".git/index")).exits(0);
    assert_has(&run.stdout, QUIET);

    project.remove(FILES[2]).git(&["add", "--all"]);
    let run = Run::of(with_git(&project).env("GIT_INDEX_FILE", ".git/index")).exits(1);
    assert_has(&run.stdout, "no longer there");
    assert_lacks(&run.stdout, "charts");
}

#[test]
fn a_range_in_a_reftable_repository_is_compared_from_a_linked_worktree() {
    let Some(project) = in_reftable() else { return };
    project.remove(FILES[2]).commit();
    project.git(&["worktree", "add", "--quiet", "--detach", "../linked", "topic"]);
    project.git(&["checkout", "--quiet", "main"]);
    let range = [("PRE_COMMIT_FROM_REF", "main"), ("PRE_COMMIT_TO_REF", "HEAD")];
    let run = Run::of(with_git(&project).current_dir(project.outside("linked")).envs(range)).exits(1);
    assert_has(&run.stdout, "no longer there");
    assert_lacks(&run.stdout, "charts");
}

/// As in the container. The folder is all that marks a reftable, so any git can set this up.
#[test]
fn a_reftable_that_no_git_can_read_is_given_as_the_reason_for_a_full_audit() {
    let project = committed();
    project.write(".git/reftable/tables.list", "");
    let run = Run::of(project.command(&["hook"]).env("PATH", project.outside("home"))).exits(1);
    for words in ["charts", "Everything was audited", "reftable"] {
        assert_has(&run.stdout, words);
    }
}

/// Writes enough files to fill one part of a long list, and gives their names in order.
fn part(project: &Project, folder: &str) -> Vec<String> {
    let names: Vec<_> = (10..50).map(|number| format!("{folder}/{number}{}.txt", "x".repeat(100))).collect();
    for name in &names {
        project.write(name, "text\n");
    }
    names
}

fn given(project: &Project, files: &[String]) -> Run {
    Run::of(project.command(&["hook"]).args(files))
}

#[test]
fn a_long_list_is_reported_once_a_run_and_every_part_has_the_verdict() {
    let project = committed();
    let parts = [part(&project, "a"), part(&project, "b"), FILES.map(str::to_owned).to_vec()];
    project.commit();
    for _ in 0..2 {
        assert_has(&given(&project, &parts[0]).exits(1).stdout, "charts");
        assert_eq!(given(&project, &parts[1]).exits(1).stdout, "");
    }
    assert_eq!(given(&project, &parts[2]).exits(1).stdout, "");
    assert!(!project.path(".git/skilltriage-hook").exists());
}

#[test]
fn a_large_commit_is_reported_once() {
    let project = committed();
    let parts = [part(&project, "a"), part(&project, "b")];
    project.git(&["add", "--all"]);
    assert_has(&given(&project, &parts[0]).exits(0).stdout, QUIET);
    assert_eq!(given(&project, &parts[1]).exits(0).stdout, "");
}

#[test]
fn all_files_audits_everything_though_its_first_part_is_all_staged() {
    let project = committed();
    let staged = part(&project, "a");
    project.git(&["add", "--all"]);
    given(&project, &staged).exits(0);
    assert_has(&given(&project, &FILES.map(str::to_owned)).exits(1).stdout, "charts");
}

#[test]
fn a_pass_is_not_carried_over_to_another_index() {
    let project = committed();
    let parts = [part(&project, "a"), part(&project, "b")];
    project.git(&["add", "--all"]);
    given(&project, &parts[0]).exits(0);
    project.remove(FILES[2]).git(&["add", "--all"]);
    assert_has(&given(&project, &parts[1]).exits(1).stdout, "no longer there");
}

#[cfg(unix)]
#[test]
fn a_pass_is_not_carried_over_to_another_caller() {
    let project = Project::repo();
    let first = part(&project, "a");
    project.skill("tables", RUNS_SCRIPT).write(FILES[2], "print(1)\n").commit();
    given(&project, &first).exits(0);
    project.remove(FILES[2]);
    let mut shell = Command::new("/bin/sh");
    shell.env_clear().env("HOME", project.outside("home")).current_dir(project.root());
    shell.args(["-c", r#""$0" hook "$1"; exit $?"#, env!("CARGO_BIN_EXE_skilltriage"), FILES[1]]);
    assert_has(&Run::of(&mut shell).exits(1).stdout, "build.py");
}
