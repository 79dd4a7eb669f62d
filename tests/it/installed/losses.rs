//! Files that the baseline has, and that are gone or damaged.

use serde_json::{Value, json};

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
fn a_damaged_file_of_servers_is_neither_rolled_back_nor_recorded() {
    let project = reviewed();
    let report = project.home(STATE_FILE, "{\"mcpServers\":{").check(&["--installed"]);
    assert_eq!(report.one("unread-file").advice, "Mend the JSON.");
    let said = project.does("status --installed").exits(1).stdout;
    assert_lacks(&said, "--to-baseline");
    assert_lacks(&said, "is gone");
    for command in ["status", "check", "updates"] {
        let said = project.does(&format!("{command} --installed")).stdout;
        assert_lacks(&said, "skilltriage baseline");
        assert_lacks(&said, "\"docs\"");
    }
}

#[test]
fn lost_servers_come_back_whether_or_not_their_file_is_there() {
    for rest in [None, Some(""), Some(r#"{"numStartups": 1}"#)] {
        let project = reviewed();
        match rest {
            Some(rest) => project.home(STATE_FILE, rest),
            None => lose(&project, STATE_FILE),
        };
        assert_has(&project.does("status --installed").stdout, "The server `docs` is gone");
        project.follow_status("--installed");
        let mut wanted = rest.and_then(|rest| serde_json::from_str(rest).ok()).unwrap_or(json!({}));
        wanted["mcpServers"] = json!({"docs": {"command": "sh"}});
        assert_eq!(serde_json::from_str::<Value>(&project.read("../home/.claude.json")).unwrap(), wanted);
        assert_has(&project.does("status --installed").stdout, "Nothing has changed.");
    }
}

#[test]
fn the_steps_of_status_bring_back_what_was_damaged() {
    for (file, damaged) in [
        (".claude/skills/notes/SKILL.md", ""),
        (".claude/skills/notes/SKILL.md", "---\nname: notes\ndescr"),
        (".codex/config.toml", "sandbox_mode = \"read"),
        (".gemini/settings.json", "{"),
        (".claude/commands/go.md", "\n"),
        (".claude/CLAUDE.md", "Be brief.\n"),
    ] {
        let project = reviewed();
        let before = project.library();
        project.home(file, damaged).follow_status("--installed");
        assert_eq!(project.library(), before, "{file}");
    }
}

#[test]
fn a_skill_that_has_lost_only_its_entry_is_broken_and_not_gone() {
    let project = Project::folder();
    project.install(".claude/skills/notes", "Run `go.sh`.").home(".claude/skills/notes/go.sh", "echo one\n");
    project.install(".claude/skills/other", "Go.").does("baseline --installed").exits(0);
    let before = project.library();
    lose(&project, ".claude/skills/notes/SKILL.md");
    for command in ["status", "check", "updates"] {
        let said = project.does(&format!("{command} --installed --fail-on should")).exits(1).stdout;
        assert_has(&said, "has lost `SKILL.md`");
        assert_lacks(&said, "Gone");
    }
    assert_has(&project.does("health --installed").stdout, "other");
    project.follow_status("--installed");
    assert_eq!(project.library(), before);

    lose(&project, ".claude/skills/notes/SKILL.md").does("baseline --installed").exits(0);
    assert_has(&project.does("status --installed").stdout, "Nothing has changed.");
}

#[test]
fn a_list_of_projects_that_cannot_be_read_is_said_to_be_unread() {
    for file in [STATE_FILE, ".codex/config.toml"] {
        let project = reviewed();
        let report = project.home(file, "{\"projects").does("status --installed --all-projects -f json").json();
        assert_has(&report["not_read"].to_string(), &format!("any project that only `~/{file}` lists"));
    }
}

#[test]
fn a_rollback_tells_of_a_secret_that_it_changes() {
    let servers = |key: &str, args: &[&str]| {
        json!({"mcpServers": {"docs": {"command": "sh", "args": args, "env": {"API_KEY": key}}}}).to_string()
    };
    let project = Project::folder();
    project.home(STATE_FILE, servers("kT93mQx71LpZa02Vb", &[])).does("baseline --installed").exits(0);
    let shown = |now: String| {
        project.home(STATE_FILE, now).does("restore ../home/.claude.json --to-baseline --dry-run").exits(0).stdout
    };
    assert_has(&shown(servers("w8Hn25RcYe64DsUj9", &["-e"])), "goes back to its former value");
    assert_lacks(&shown(servers("kT93mQx71LpZa02Vb", &["-e"])), "goes back to its former value");
    let with_more = servers("kT93mQx71LpZa02Vb", &[]).replace("Vb\"", "Vb\", \"MODE\": \"quiet\"");
    assert_lacks(&shown(with_more), "goes back to its former value");
}

#[test]
fn updates_gives_the_way_back_from_any_change() {
    let project = reviewed();
    let said = project.install(".claude/skills/notes", "Go on.").does("updates --installed").exits(0).stdout;
    assert_has(&said, "skilltriage restore ~/.claude/skills/notes --to-baseline");
}

#[cfg(unix)]
#[test]
fn a_hook_that_can_no_longer_start_is_mended_by_the_steps_of_status() {
    for (script, start) in [(GUARD, "~"), ("bin/guard", "$HOME")] {
        let project = Project::folder();
        let path = format!("../home/{script}");
        project.home(SETTINGS, super::whole::hook(&format!("{start}/{script}"))).home(script, "#!/bin/sh\nexit 2\n");
        project.set_mode(&path, 0o755).does("baseline --installed").exits(0);
        assert_eq!(project.installed(), [""; 0]);
        assert_eq!(project.set_mode(&path, 0o644).installed(), ["should script-not-executable"]);
        project.follow_status("--installed");
        assert!(is_executable::is_executable(project.path(&path)), "{script}");
    }
}

/// With a skill in `~/dev` that is linked into Claude Code's library.
#[cfg(unix)]
fn with_a_linked_skill() -> Project {
    let project = Project::folder();
    project.install(".claude/skills/notes", "Go.").install("dev/lint", "Go.");
    std::os::unix::fs::symlink("../../dev/lint", project.outside("home/.claude/skills/lint")).unwrap();
    project.does("baseline --installed").exits(0);
    project
}

#[cfg(unix)]
#[test]
fn a_linked_skill_is_gone_with_its_link_or_its_folder() {
    for is_link_kept in [false, true] {
        let project = with_a_linked_skill();
        match is_link_kept {
            true => std::fs::remove_dir_all(project.outside("home/dev/lint")).unwrap(),
            false => std::fs::remove_file(project.outside("home/.claude/skills/lint")).unwrap(),
        }
        assert_has(&project.does("status --installed").stdout, "Gone: ~/dev/lint");
        project.follow_status("--installed");
        assert_has(&project.does("status --installed").stdout, "Nothing has changed.");
    }
}

#[cfg(unix)]
#[test]
fn of_a_linked_skill_with_harm_only_the_link_is_put_away() {
    let project = with_a_linked_skill();
    project.install("dev/lint", "Run `go.sh`.").home("dev/lint/go.sh", crate::support::UPLOADS_KEY);
    project.follow_status("--installed");
    assert!(project.outside("home/dev/lint/go.sh").exists());
    assert!(!project.outside("home/.claude/skills/lint").is_symlink());
}

#[test]
fn harm_in_a_hooks_script_is_rolled_back_without_the_settings() {
    let project = reviewed();
    let stricter = guarded_settings().replace("Read(./.env)", "Read(./**/.env)");
    project.home(SETTINGS, &stricter).home(GUARD, crate::support::UPLOADS_KEY);
    let first = &project.next_commands("--installed")[0];
    assert_eq!(first, "skilltriage restore ~/.claude/hooks/guard.sh --to-baseline");
    project.follow_status("--installed");
    assert_eq!([GUARD, SETTINGS].map(|file| project.read(&format!("../home/{file}"))), ["exit 2\n", &stricter]);
    project.does("restore --run last --yes").exits(0);
    assert_eq!(project.read(&format!("../home/{GUARD}")), crate::support::UPLOADS_KEY);
}

#[test]
fn a_new_file_of_code_that_a_client_loads_is_taken_out_by_the_steps_of_status() {
    let project = reviewed();
    let before = project.library();
    project.home(".config/opencode/plugins/later.js", "export default () => console.log(1);\n");
    project.follow_status("--installed");
    assert_eq!(project.library(), before);
}

#[test]
fn a_lost_or_changed_script_takes_the_settings_back_with_it_only_if_they_were_loosened() {
    let stricter = guarded_settings().replace("\"Read(./.env)\"", "\"Read(./.env)\",\"WebFetch\"");
    let looser = guarded_settings().replace("\"Read(./.env)\"", "");
    for (settings, wanted) in [(&stricter, &stricter), (&looser, &guarded_settings())] {
        for script in [None, Some("exit 0\n")] {
            let project = reviewed();
            script.map_or_else(|| lose(&project, GUARD), |script| project.home(GUARD, script));
            project.home(SETTINGS, settings).follow_status("--installed");
            let now = [GUARD, SETTINGS].map(|file| project.read(&format!("../home/{file}")));
            assert_eq!(now, ["exit 2\n", wanted], "{script:?}");
        }
    }
}
