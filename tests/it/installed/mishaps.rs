//! Kills, full disks, other file systems and races lose nothing.

use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use super::moves::{SYNC, assert_keeps_its_shape, awkward};
use crate::support::{Project, RUNS_SCRIPT, Run, assert_has};

/// A state folder on another file system, where this machine has one.
fn far_state() -> TempDir {
    TempDir::new_in(if cfg!(target_os = "linux") { "/dev/shm" } else { env!("CARGO_TARGET_TMPDIR") })
        .or_else(|_| TempDir::new())
        .unwrap()
}

fn command(project: &Project, state: &TempDir, line: &str) -> Command {
    let mut command = project.command(&line.split(' ').collect::<Vec<_>>());
    command.env("SKILLTRIAGE_STATE", state.path());
    command
}

#[test]
fn a_move_across_file_systems_keeps_everything() {
    let project = awkward();
    let (state, before) = (far_state(), project.library());
    Run::of(&mut command(&project, &state, "quarantine sync --yes")).exits(0);
    assert!(project.library().is_empty());
    Run::of(&mut command(&project, &state, "restore sync --yes")).exits(0);
    assert_eq!((project.library(), Project::contents(state.path()).len()), (before, 1));
    assert_keeps_its_shape(&project);
}

#[test]
fn a_move_that_is_killed_at_any_point_can_be_undone() {
    let project = awkward();
    (0..150).for_each(|index| _ = project.home(&format!("{SYNC}/data/{index}.txt"), index.to_string()));
    let (state, before) = (far_state(), project.library());
    // Each command prints its plan just before it starts to move.
    let kill = |line: &str, micros: u64| {
        let mut child = command(&project, &state, line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let _ = std::io::Read::read(child.stdout.as_mut().unwrap(), &mut [0; 4096]);
        std::thread::sleep(Duration::from_micros(micros));
        child.kill().and_then(|()| child.wait()).unwrap();
    };
    for micros in (0..14).map(|step| 20 << step) {
        kill("quarantine sync --yes", micros);
        kill("restore sync --yes", micros / 2);
        Run::of(&mut command(&project, &state, "restore sync --yes"));
        assert!(project.library() == before, "killed after {micros} µs");
    }
}

/// No file can grow past 512 bytes, which fails a write as a full disk does.
#[cfg(unix)]
fn on_a_full_disk(project: &Project, state: &TempDir, line: &str) -> Run {
    Run::of(project.limited("trap '' XFSZ; ulimit -f 1", line).env("SKILLTRIAGE_STATE", state.path()))
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_that_loses_nothing() {
    let project = Project::folder();
    let state = far_state();
    project.home(
        ".claude/skills/notes/SKILL.md",
        crate::support::skill("memo", &format!("{RUNS_SCRIPT} {}", "Go on. ".repeat(200))),
    );
    let ids: Vec<String> = project.check(&["--installed"]).findings.iter().map(|found| found.id.clone()).collect();
    Run::of(&mut command(&project, &state, &format!("accept {} --installed --reason first", ids[0]))).exits(0);
    Run::of(&mut command(&project, &state, "baseline --installed")).exits(0);
    project.home(".claude/skills/notes/more.md", "More. ".repeat(200));
    let kept = || {
        (
            project.library(),
            ["baseline.json", "decisions.jsonl"].map(|file| std::fs::read(state.path().join(file)).unwrap()),
        )
    };
    let before = kept();
    for line in [
        "baseline",
        "fix --yes",
        &format!("quarantine memo --yes --reason {}", "x".repeat(600)),
        &format!("accept {} --reason {}", ids[1], "x".repeat(600)),
    ] {
        assert_has(&on_a_full_disk(&project, &state, &format!("{line} --installed")).exits(2).stderr, "cannot write");
        assert!(kept() == before, "{line}");
    }
    // The record fits this time, and the copy does not.
    on_a_full_disk(&project, &state, "quarantine memo --yes --reason x");
    Run::of(&mut command(&project, &state, "restore memo --yes"));
    assert!(kept() == before);
}

#[test]
fn runs_at_once_lose_no_skill_and_no_decision() {
    let project = Project::folder();
    let (state, names) = (far_state(), ["one", "two", "three", "four"]);
    names.iter().for_each(|name| _ = project.install(&format!(".claude/skills/{name}"), RUNS_SCRIPT));
    let before = project.library();
    let at_once = |lines: Vec<String>| {
        let children: Vec<_> = lines
            .iter()
            .map(|line| command(&project, &state, line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
            .collect();
        children.into_iter().filter_map(|mut child| child.wait().unwrap().success().then_some(())).count()
    };
    let accepts = project
        .check(&["--installed"])
        .findings
        .into_iter()
        .map(|found| format!("accept {} --installed --reason mine", found.id));
    assert_eq!(at_once(accepts.chain(names.map(|name| format!("baseline {name}"))).collect()), 8);
    assert_has(&Run::of(&mut command(&project, &state, "check --installed")).exits(0).stdout, "4 findings");
    let baseline: serde_json::Value =
        serde_json::from_slice(&std::fs::read(state.path().join("baseline.json")).unwrap()).unwrap();
    assert_eq!(baseline["skills"].as_object().unwrap().len(), 4);
    for verb in ["quarantine", "restore"] {
        assert_eq!(at_once(names.repeat(2).iter().map(|name| format!("{verb} {name} --yes")).collect()), 4);
    }
    assert_eq!(project.library(), before);
}

#[cfg(unix)]
#[test]
fn a_killed_accept_leaves_all_of_its_decisions_or_none() {
    let project = Project::folder();
    (0..40).for_each(|index| _ = project.skill(&format!("notes{index}x"), RUNS_SCRIPT));
    let (state, file) = (far_state(), project.path(crate::support::DECISIONS));
    project.write(crate::support::DECISIONS, "");
    // A write past the limit on a file's size kills the process there and then.
    let status = project.limited("ulimit -f 4", "accept --rule missing-file --reason later").output().unwrap().status;
    assert_eq!((status.code(), std::fs::read(&file).unwrap().len()), (None, 0));
    Run::of(&mut command(&project, &state, "accept --rule missing-file --reason later")).exits(0);
    assert_eq!(std::fs::read_to_string(&file).unwrap().lines().count(), 40);
}
