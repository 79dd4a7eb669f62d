use std::os::unix::fs::PermissionsExt;

use super::{assert_rows, changed, every_kind, faults, faults_every_way, hook};
use crate::support::{Project, assert_has, skill};

const SCRIPT: (&str, &str) = ("tools/a.sh", "#!/bin/sh\necho checked\n");
const SHOULD: &str = "should script-not-executable";

fn without_the_bit(path: &str, text: &str) -> Project {
    let project = Project::repo();
    project.write(path, text).write(SCRIPT.0, SCRIPT.1);
    project.set_executable(SCRIPT.0, false);
    project
}

#[test]
fn a_change_of_the_mode_alone_is_seen_by_every_kind_of_unit() {
    let mut units = every_kind("Run `./tools/a.sh --all` first.");
    units.push((".claude/settings.json", hook("tools/a.sh")));
    for (path, text) in units {
        let project = changed(&[(path, &text), SCRIPT], &[]);
        project.set_executable(SCRIPT.0, false);
        assert_eq!(faults_every_way(&project), ["must script-not-executable"], "{path}");
    }
}

#[test]
fn the_comment_tells_of_a_new_mode() {
    let text = skill("work", "Run `sh scripts/a.sh`.");
    let project = changed(&[("skills/work/SKILL.md", &text), ("skills/work/scripts/a.sh", SCRIPT.1)], &[]);
    project.set_executable("skills/work/scripts/a.sh", false);
    let run = project.run(&["check", "--base=main", "--format=markdown"]).exits(0);
    assert_has(&run.stdout, "`scripts/a.sh` is no longer executable");
}

#[test]
fn only_a_script_that_is_started_by_its_path_needs_the_bit() {
    let hooks = [
        ("\"$CLAUDE_PROJECT_DIR\"/tools/a.sh", SHOULD),
        ("cd tools && MODE=ci timeout 5 ./a.sh", SHOULD),
        ("bash tools/a.sh", ""),
        ("source tools/a.sh", ""),
        ("uv run tools/a.sh", ""),
        ("chmod +x tools/a.sh && tools/a.sh", ""),
    ];
    assert_rows(&hooks, |command| without_the_bit(".claude/settings.json", &hook(command)).check(&[]));
    let texts = [
        ("Run `./tools/a.sh`.", SHOULD),
        ("Run `${CLAUDE_PROJECT_DIR}/tools/a.sh`.", SHOULD),
        ("Run `bash ${CLAUDE_PROJECT_DIR}/tools/a.sh`.", ""),
        ("Read `${CLAUDE_PROJECT_DIR}/tools/a.sh`.", ""),
        ("```bash\ntools/a.sh --all\n```", SHOULD),
        ("The checks are in `tools/a.sh`.", ""),
        ("```\ntools/a.sh   the checks\n```", ""),
    ];
    assert_rows(&texts, |text| without_the_bit("CLAUDE.md", text).check(&[]));
    let python = [("#!/usr/bin/env python3\nprint(1)\n", SHOULD), ("print(1)\n", "")];
    assert_rows(&python, |code| {
        let project = without_the_bit("CLAUDE.md", "Run `./tools/b.py --all`.");
        project.write("tools/b.py", code).set_executable("tools/b.py", false).check(&[])
    });
}

#[test]
fn where_git_distrusts_the_disk_its_own_mode_counts() {
    let project = without_the_bit(".claude/settings.json", &hook("tools/a.sh"));
    project.commit();
    project.git(&["config", "core.fileMode", "false"]);
    project.set_executable(SCRIPT.0, true);
    assert_has(&project.check(&[]).one("script-not-executable").advice, "git update-index --chmod=+x tools/a.sh");
    project.git(&["update-index", "--chmod=+x", SCRIPT.0]);
    project.set_executable(SCRIPT.0, false);
    assert_eq!(faults(&project.check(&[])), [""; 0]);
}

#[test]
fn fix_sets_the_bit_and_restore_takes_it_back() {
    let project = without_the_bit(".claude/settings.json", &hook("tools/a.sh"));
    let mode = || project.path(SCRIPT.0).metadata().unwrap().permissions().mode() & 0o777;
    let run = project.run(&["fix", ".", "--yes"]).exits(0);
    assert_eq!(mode(), 0o755, "{run:?}");
    assert_eq!(faults(&project.check(&[])), [""; 0]);
    let said = run.stdout + &run.stderr;
    let id = said.split("skilltriage restore ").nth(1).unwrap().split_whitespace().next().unwrap();
    project.run(&["restore", id, "--yes"]).exits(0);
    assert_eq!(mode(), 0o644);
}

#[test]
fn links_into_one_missing_folder_are_one_item_and_no_matter_of_security() {
    let project = Project::repo();
    for name in ["one", "two", "three"] {
        project.link(&format!(".gemini/skills/{name}/SKILL.md"), format!("../../../library/{name}/SKILL.md"));
    }
    let report = project.check(&[]);
    assert_eq!(report.attention().len(), 3);
    assert_eq!(faults(&report), ["should link-dangling"; 3]);
    assert_eq!(report.json["complete"], true);
    let run = project.run(&["check"]).exits(0);
    assert_has(&run.stdout, "1 item needs attention");
}

#[test]
fn a_change_that_breaks_a_link_is_told_of_it() {
    let project = Project::repo();
    project.write("AGENTS.md", "Be brief.\n").link("CLAUDE.md", "AGENTS.md");
    project.write("text/work.md", skill("work", "Be brief.")).link("skills/work/SKILL.md", "../../text/work.md");
    project.branch().remove("AGENTS.md").remove("text");
    assert_eq!(faults_every_way(&project), ["must link-dangling", "should link-dangling"]);
}
