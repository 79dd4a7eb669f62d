//! `-o` and `--judge-requests` destroy nothing.

use crate::support::{CONFIG, Project, RUNS_SCRIPT, assert_has};

#[test]
fn what_is_audited_or_obeyed_is_not_overwritten() {
    let project = Project::repo();
    project.skill("notes", "Run `sh tools/go.sh`.").write("skills/notes/data.json", "{}").write("tools/go.sh", "echo");
    project.write("CLAUDE.md", "Be brief.").write(".mcp.json", "{}").write(CONFIG, "version = 1").commit();
    #[cfg(unix)]
    project.link("alias", "CLAUDE.md");
    project.write("../home/.claude/CLAUDE.md", "Be kind.").write("../pasted.txt", "Go.");
    let files_now = || ["project", "home"].map(|folder| Project::contents(&project.outside(folder)));
    let before = files_now();
    let files = ["skills/notes/SKILL.md", "skills/notes/data.json", "tools/go.sh", "CLAUDE.md", ".mcp.json", CONFIG];
    for file in files.into_iter().chain(cfg!(unix).then_some("alias")).chain(["../home/.claude/CLAUDE.md"]) {
        for command in [
            &["check", "-o"][..],
            &["check", "--base=main", "--head=main", "--judge-requests"],
            &["vet", "skills/notes", "-o"],
            &["list", "-o"],
        ] {
            project.run(&[command, &[file]].concat()).fails_with(&[file, "left as it is"]);
        }
    }
    project.run(&["vet", "../pasted.txt", "-o", "../pasted.txt"]).fails_with(&["left as it is"]);
    assert!(files_now() == before && project.read("../pasted.txt") == "Go.");
}

#[test]
fn an_earlier_output_or_any_other_file_is_replaced() {
    let project = Project::folder();
    project.skill("notes", RUNS_SCRIPT).write("old.txt", "Old.").run(&["check", "-o", "old.txt"]).exits(1);
    assert_has(&project.read("old.txt"), "missing-file");
    for flag in ["text", "json", "sarif", "markdown", "github", "gitlab"].map(|format| format!("--format={format}")) {
        for _ in 0..2 {
            project.run(&["check", &flag, "-o", "skills/notes/report"]).exits(1);
        }
    }
    for _ in 0..2 {
        project.run(&["vet", "skills/notes", "-o", "skills/notes/report"]).exits(1);
        project.run(&["check", "--judge-requests", "skills/notes/requests"]).exits(1);
    }
}

#[cfg(unix)]
#[test]
fn a_link_and_a_stream_are_written_through() {
    let project = Project::folder();
    project.skill("notes", RUNS_SCRIPT).write("old.txt", "Old.");
    project.link("latest", "old.txt").run(&["check", "--format=json", "-o", "latest"]).exits(1);
    assert!(project.path("latest").is_symlink() && project.read("old.txt").starts_with('{'));
    assert_has(&project.run(&["check", "-o", "/dev/stdout"]).stdout, "missing-file");
}

/// No file can grow past 512 bytes, which fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_report() {
    let project = Project::folder();
    let before = Project::contents(&project.skill("notes", RUNS_SCRIPT).write("report.json", "Old.").root());
    let mut check = project.limited("trap '' XFSZ; ulimit -f 1", "check -f json -o report.json");
    crate::support::Run::of(&mut check).fails_with(&["cannot write report.json"]);
    assert_eq!(Project::contents(&project.root()), before);
}
