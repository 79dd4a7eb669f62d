//! Files that the baseline has, and that are gone or damaged.

use serde_json::json;

use crate::support::{Project, assert_has, assert_lacks};

const SETTINGS: &str = ".claude/settings.json";
const GUARD: &str = ".claude/hooks/guard.sh";
const STATE_FILE: &str = ".claude.json";

fn guarded_settings() -> String {
    let hooks = json!([{"type": "command", "command": format!("sh ~/{GUARD}")}]);
    let hooks = json!({"PreToolUse": [{"matcher": "Bash", "hooks": hooks}]});
    json!({"permissions": {"deny": ["Read(./.env)"]}, "hooks": hooks}).to_string()
}

fn reviewed() -> Project {
    let project = Project::folder();
    project.install(".claude/skills/notes", "Go.").home(SETTINGS, guarded_settings()).home(GUARD, "exit 2\n");
    project.home(".claude/CLAUDE.md", "Never push to main.\n").home(".claude/commands/go.md", "Go on.\n");
    project.home(".codex/config.toml", "sandbox_mode = \"read-only\"\n").home(".gemini/settings.json", "{}");
    project.home(STATE_FILE, json!({"mcpServers": {"docs": {"command": "sh"}}}).to_string());
    project.does("baseline --installed").exits(0);
    project
}

fn lose<'a>(project: &'a Project, file: &str) -> &'a Project {
    project.remove(&format!("../home/{file}"))
}

#[test]
fn to_delete_settings_is_told_as_to_empty_them_is() {
    for is_deleted in [false, true] {
        let project = reviewed();
        let _ = if is_deleted { lose(&project, SETTINGS) } else { project.home(SETTINGS, "{}") };
        for command in ["status", "check", "updates"] {
            let said = project.does(&format!("{command} --installed --fail-on should")).exits(1).stdout;
            assert_has(&said, "`permissions.deny` no longer holds back `Read(./.env)`");
            assert_has(&said, "could refuse it, is gone");
        }
        assert_has(&project.next_commands("--installed").join("\n"), "restore ~/.claude/settings.json --to-baseline");
    }
}

#[test]
fn the_steps_of_status_bring_back_what_was_lost() {
    for file in [SETTINGS, GUARD, ".claude/CLAUDE.md", ".codex/config.toml"] {
        let project = reviewed();
        let before = project.library();
        lose(&project, file).follow_status("--installed");
        assert_eq!(project.library(), before, "{file}");
    }
}

#[test]
fn a_loss_can_be_accepted_or_recorded() {
    let project = reviewed();
    let report = lose(&project, SETTINGS).check(&["--installed"]);
    assert_has(&report.one("drift").advice, "`skilltriage baseline --installed`");
    project.does("status --client codex --fail-on should").exits(0);
    project.does(&format!("accept {} --installed --reason mine", report.one("drift").id)).exits(0);
    assert_lacks(&project.does("status --installed --fail-on should").exits(0).stdout, "--to-baseline");
    project.does("baseline --installed").exits(0);
    assert_has(&project.does("status --installed").stdout, "Nothing has changed.");
}

#[test]
fn what_held_nothing_back_is_only_named() {
    for file in [".claude/commands/go.md", ".gemini/settings.json"] {
        let project = reviewed();
        lose(&project, file);
        for command in ["status", "check"] {
            let said = project.does(&format!("{command} --installed --fail-on should")).exits(0);
            assert_has(&said.stdout, &format!("~/{file}"));
        }
    }
}

#[cfg(unix)]
#[test]
fn to_delete_the_link_to_settings_is_drift_too() {
    let project = Project::folder();
    project.home("dotfiles/claude.json", guarded_settings()).home(GUARD, "exit 2\n");
    let link = project.outside("home").join(SETTINGS);
    std::os::unix::fs::symlink("../dotfiles/claude.json", &link).unwrap();
    project.does("baseline --installed").exits(0);
    project.does("status --installed --fail-on should").exits(0);
    std::fs::remove_file(link).unwrap();
    let said = project.does("status --installed --fail-on should").exits(1).stdout;
    assert_has(&said, "no longer holds back");
    assert_lacks(&said, "--to-baseline");
    project.does("baseline --installed").exits(0);
    project.does("status --installed --fail-on should").exits(0);
}

#[test]
fn servers_are_not_to_be_rolled_back_into_a_file_that_is_damaged_or_gone() {
    let project = reviewed();
    let report = project.home(STATE_FILE, "{\"mcpServers\":{").check(&["--installed"]);
    assert_eq!(report.one("unread-file").advice, "Mend the JSON.");
    let said = project.does("status --installed").exits(1).stdout;
    assert_lacks(&said, "--to-baseline");
    assert_lacks(&said, "is gone");
    let said = lose(&project, STATE_FILE).does("status --installed --fail-on should").exits(1).stdout;
    assert_has(&said, "The server `docs` is gone");
    assert_lacks(&said, "--to-baseline");
}
