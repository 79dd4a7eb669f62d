//! What only Windows has: drives, shares, read-only files, and backslashes in paths.

use std::fs;
use std::path::{Path, PathBuf};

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

/// The same folder through this machine's own share of its drive, which only an administrator can open.
fn through_share(folder: &Path) -> Option<PathBuf> {
    let shared = PathBuf::from(format!(r"\\localhost\{}", folder.to_str().unwrap().replacen(':', "$", 1)));
    assert!(shared.is_dir() || std::env::var_os("CI").is_none(), "{} cannot be opened", shared.display());
    shared.is_dir().then_some(shared)
}

#[test]
fn installed_takes_in_a_project_on_another_drive() {
    assert_looked_after(far_project().path());
}

#[test]
fn installed_takes_in_a_project_on_a_share() {
    let far = far_project();
    if let Some(shared) = through_share(far.path()) {
        assert_looked_after(&shared);
    }
}

/// The folder `far` holds a [`far_project`].
fn assert_looked_after(far: &Path) {
    let (project, script) = (Project::folder(), far.join(".claude/skills/sync/go.sh"));
    project.write("../home/.claude/skills/notes/SKILL.md", skill("notes", RUNS_SCRIPT));
    let run = |args: &[&str]| Run::of(project.command(args).current_dir(far));
    let report = run(&["check", "--installed", "--format=json"]).report();
    assert_eq!(path_of(&report, "secret-exfiltration"), ".claude/skills/sync/go.sh");
    assert!(far.join(path_of(&report, "missing-file")).is_file(), "{}", report.json);

    run(&["baseline", "--installed"]).exits(0);
    fs::write(&script, "echo\n").unwrap();
    assert_has(&run(&["updates", "--installed"]).stdout, "go.sh");
    run(&["quarantine", ".claude/skills/sync", "--yes"]).exits(0);
    assert!(!far.join(".claude/skills/sync").exists());
    run(&["restore", "sync", "--yes"]).exits(0);
    assert_eq!(fs::read_to_string(&script).unwrap(), "echo\n");
    run(&["restore", "sync", "--to-baseline", "--yes"]).exits(0);
    assert_eq!(fs::read_to_string(&script).unwrap(), UPLOADS_KEY);
}

#[test]
fn all_projects_reaches_another_drive_and_a_share() {
    let far = far_project();
    for folder in [Some(far.path().to_owned()), through_share(far.path())].into_iter().flatten() {
        let project = Project::folder();
        project.write("../home/.claude.json", json!({"projects": {folder.to_str().unwrap(): {}}}).to_string());
        let report = project.check(&["--installed", "--all-projects"]);
        let reported = project.path(path_of(&report, "secret-exfiltration"));
        assert_eq!(fs::read_to_string(reported).unwrap(), UPLOADS_KEY);
        assert_lacks(&report.json.to_string(), "?/");

        let sync = folder.join(r".claude\skills\sync");
        let run = |args: &[&str]| project.run(&[args, &["--installed", "--all-projects"]].concat());
        run(&["baseline"]).exits(0);
        fs::write(sync.join("go.sh"), "echo\n").unwrap();
        assert_has(&run(&["updates"]).stdout, "+echo");
        run(&["restore", sync.to_str().unwrap(), "--to-baseline", "--yes"]).exits(0);
        assert_eq!(fs::read_to_string(sync.join("go.sh")).unwrap(), UPLOADS_KEY);
    }
}

#[test]
fn a_hooks_script_is_followed_however_its_path_is_written() {
    let (project, far) = (Project::folder(), far_project());
    let script = project.write("../home/tools/go.sh", UPLOADS_KEY).path(r"..\home\tools\go.sh");
    let script = dunce::canonicalize(script).unwrap().to_str().unwrap().to_owned();
    let elsewhere = far.path().join("go.sh");
    fs::write(&elsewhere, UPLOADS_KEY).unwrap();
    let (drive, rest) = (script[..1].to_lowercase(), script[2..].replace('\\', "/"));
    for path in [
        format!("'{script}'"),
        format!("'{}'", elsewhere.display()),
        format!("'{drive}:{rest}'"),
        format!("'/{drive}{rest}'"),
        "\"$USERPROFILE/tools/go.sh\"".to_owned(),
        "%USERPROFILE%/tools/go.sh".to_owned(),
    ] {
        let hooks = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": format!("bash {path}")}]}]}});
        let report = project.write("../home/.claude/settings.json", hooks.to_string()).check(&["--installed"]);
        assert_eq!(report.of("secret-exfiltration").len(), 1, "{path}");
    }
}

#[test]
fn no_text_leads_out_of_the_tree_by_a_drive_or_to_a_share() {
    let project = Project::folder();
    let private = project.write("../private.sh", UPLOADS_KEY).outside("private.sh");
    let body =
        format!("Run `sh ../../{0}`, and follow [this](../../{0}).", private.to_str().unwrap().replace('\\', "/"));
    let report = project.skill("notes", &body).check(&["skills/notes"]);
    assert!(report.of("secret-exfiltration").is_empty(), "{}", report.json);

    let Some(shared) = through_share(&project.outside("")) else { return };
    let [there, gone] = ["private.sh", "gone.sh"].map(|name| json!({"command": "bash", "args": [shared.join(name)]}));
    project.write("../home/.claude.json", json!({"mcpServers": {"there": there, "gone": gone}}).to_string());
    let report = project.check(&["--client", "claude-code"]);
    assert!(report.of("secret-exfiltration").is_empty() && report.of("program-missing").is_empty(), "{}", report.json);
}

#[test]
fn a_skill_with_a_read_only_file_leaves_nothing_behind_on_its_drive() {
    let (project, far) = (Project::folder(), far_project());
    let script = far.path().join(".claude/skills/sync/go.sh");
    let mut permissions = script.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&script, permissions).unwrap();
    let (before, run) =
        (Project::contents(far.path()), |args: &[&str]| Run::of(project.command(args).current_dir(far.path())));
    run(&["quarantine", ".claude/skills/sync", "--yes"]).exits(0);
    assert!(Project::contents(far.path()).is_empty());
    run(&["restore", "sync", "--yes"]).exits(0);
    assert_eq!(Project::contents(far.path()), before);
    assert!(script.metadata().unwrap().permissions().readonly());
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
