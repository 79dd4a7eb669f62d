//! `skilltriage lsp`

mod editor;
mod positions;
mod protocol;

use editor::{Editor, applied};
use serde_json::json;

use crate::support::{CONFIG, DECISIONS, LINKS_GUIDE, Project, RUNS_SCRIPT, UPLOADS_KEY, assert_has, described, skill};

const NOTES: &str = "skills/notes/SKILL.md";
const NONE: [&str; 0] = [];

fn healthy() -> String {
    skill("notes", "List the changes.")
}

/// What `check` says, in the form of [`Editor::brief`].
fn checked(project: &Project) -> Vec<String> {
    let mut all: Vec<String> = project.check(&[]).attention().iter().map(|line| line.replacen("new ", "", 1)).collect();
    all.sort();
    all.dedup();
    all
}

#[test]
fn an_unsaved_buffer_is_audited_and_the_disk_is_again_once_it_closes() {
    for project in [Project::repo(), Project::folder()] {
        project.skill("notes", "List the changes.");
        let mut editor = Editor::start(&project);
        assert_eq!(editor.open(NOTES, &healthy()).diagnostics()[NOTES].len(), 0);
        let must = ["must missing-file skills/notes/SKILL.md:6"];
        assert_eq!(editor.retype(NOTES, &skill("notes", RUNS_SCRIPT)).brief(), must);
        let should = ["should missing-file skills/notes/SKILL.md:6"];
        assert_eq!(editor.retype(NOTES, &skill("notes", LINKS_GUIDE)).brief(), should);
        assert_eq!(editor.open("skills/notes/references/guide.md", "Never saved.\n").brief(), NONE);
        assert_eq!(editor.close("skills/notes/references/guide.md").brief(), should);
        assert_eq!(editor.close(NOTES).brief(), NONE);
        assert_eq!(project.read(NOTES), healthy());
    }
}

#[test]
fn after_each_edit_the_findings_are_those_of_check() {
    let project = Project::repo();
    project.skill("notes", "Run `sh ../../tools/sync.sh` first.").skill("tables", "See [it](../notes/api.md#usage).");
    project.write("skills/notes/api.md", "# Usage\n").write("tools/sync.sh", "echo done\n").commit();
    let twin = healthy().replace("name: notes", "name: memo");
    let hook = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh tools/gone.sh"}]}]}}"#;
    let edits = [
        ("tools/sync.sh", UPLOADS_KEY),
        ("skills/notes/api.md", "# Use\n"),
        ("skills/memo/SKILL.md", &twin),
        (".claude/settings.json", hook),
        (".claude-plugin/plugin.json", r#"{"name": "kit", "skills": ["./skills/absent"]}"#),
        (CONFIG, "exclude = [\"skills/memo\"]\n[rules]\nanchor-dead = \"must\"\n"),
        ("tools/gone.sh", "echo here\n"),
        (CONFIG, ""),
        ("tools/sync.sh", "echo done\n"),
    ];
    let mut editor = Editor::start(&project);
    let mut seen = vec![editor.open(NOTES, &project.read(NOTES)).brief()];
    for (path, text) in edits {
        let before = std::fs::read_to_string(project.path(path)).unwrap_or_default();
        editor.open(path, &before).diagnostics();
        let mut typed = editor.retype(path, text).brief();
        // A fault between skills is also shown in each of them that is open.
        typed.retain(|line| !line.contains("trigger-overlap skills/memo"));
        project.write(path, text);
        assert_eq!(typed, checked(&project), "after {path}");
        assert_ne!(Some(&typed), seen.last(), "the edit to {path} tests nothing");
        seen.push(typed);
    }
}

#[test]
fn a_clash_is_shown_in_the_skill_that_is_being_edited() {
    let project = Project::repo();
    project.skill("notes", "List them.").skill("tables", "Sort them.");
    let mut editor = Editor::start(&project);
    editor.open(NOTES, &skill("tables", "List them.").replace("name: tables", "name: notes"));
    let both = ["should trigger-overlap skills/notes/SKILL.md:3", "should trigger-overlap skills/tables/SKILL.md:3"];
    assert_eq!(editor.brief(), both);
}

#[test]
fn files_that_change_on_disk_are_followed() {
    let project = Project::repo();
    project.skill("notes", RUNS_SCRIPT).commit();
    let (mut watching, mut plain) = (Editor::start(&project), Editor::with(&project, json!({})));
    for editor in [&mut watching, &mut plain] {
        assert_eq!(editor.open(NOTES, &project.read(NOTES)).brief().len(), 1);
    }
    assert!(watching.others.iter().any(|message| message["method"] == "client/registerCapability"));
    project.write("skills/notes/scripts/build.py", "print(1)\n");
    assert_eq!(watching.changed_on_disk("skills/notes/scripts/build.py").brief(), NONE);
    assert_eq!(plain.listen()["params"]["diagnostics"], json!([]));
    project.remove("skills/notes/scripts");
    assert_eq!(watching.changed_on_disk("skills/notes/scripts").brief().len(), 1);
}

#[test]
fn a_broken_config_is_marked_and_the_last_good_one_holds() {
    let (project, config) = (Project::repo(), "[rules]\nmissing-file = \"off\"\n");
    project.skill("notes", RUNS_SCRIPT).write(CONFIG, config);
    let mut editor = Editor::start(&project);
    assert_eq!(editor.open(CONFIG, config).brief(), NONE);
    assert_eq!(editor.retype(CONFIG, "[rules]\nmissing-file = ").brief(), [format!("must policy-invalid {CONFIG}:2")]);
    assert_eq!(editor.retype(CONFIG, "").brief(), ["must missing-file skills/notes/SKILL.md:6"]);
}

#[test]
fn what_git_ignores_is_audited_only_where_a_client_loads_it() {
    let project = Project::repo();
    let key = format!("GITHUB_TOKEN=ghp_{}\n", "aB3x".repeat(9));
    project.write(".gitignore", ".claude/\n.env\n").write(".env", &key).write("CLAUDE.md", "Read `.env` never.\n");
    project.write(".claude/skills/notes/SKILL.md", healthy());
    let mut editor = Editor::start(&project);
    editor.open(".env", &key).open(".claude/skills/notes/SKILL.md", &skill("notes", RUNS_SCRIPT));
    assert_eq!(editor.brief(), ["must missing-file .claude/skills/notes/SKILL.md:6"]);
}

#[test]
fn a_skill_outside_any_project_is_audited_alone_under_the_users_decisions() {
    let project = Project::folder();
    let file = project.outside("home").join(".claude/skills/notes/SKILL.md");
    let path = file.to_str().unwrap();
    project.write(path, healthy());
    let mut editor = Editor::start(&project);
    assert_eq!(editor.open(path, &skill("notes", LINKS_GUIDE)).brief().len(), 1);
    let accept = editor.actions(path, 5).remove(0);
    editor.ask("workspace/executeCommand", accept["command"].clone());
    assert_eq!(editor.brief(), NONE);
    assert!(!project.path(DECISIONS).exists());
    project.write(path, skill("notes", LINKS_GUIDE)).check(&["--installed"]).assert_quiet();
}

#[test]
fn a_fix_edits_the_buffer_and_ends_the_finding() {
    let (project, text) = (Project::repo(), healthy().replace("name: notes", "name: other"));
    project.skill("notes", "List the changes.");
    let mut editor = Editor::start(&project);
    assert_eq!(editor.open(NOTES, &text).actions(NOTES, 5).len(), 0);
    let fix = editor.actions(NOTES, 1).remove(0);
    assert_eq!((&fix["kind"], &fix["diagnostics"][0]["code"]), (&json!("quickfix"), &json!("name-mismatch")));
    assert_eq!(applied(&text, &fix, "utf-16"), healthy());
}

#[test]
fn a_file_is_renamed_only_by_an_editor_that_can() {
    let (project, path) = (Project::repo(), "skills/notes/SKILLS.md");
    project.write(path, healthy());
    let renaming = json!({"workspace": {"workspaceEdit": {"documentChanges": true, "resourceOperations": ["rename"]}}});
    let mut editor = Editor::with(&project, renaming);
    let change = editor.open(path, &healthy()).actions(path, 0)[0]["edit"]["documentChanges"][0].clone();
    assert_eq!(change, json!({"kind": "rename", "oldUri": editor.uri(path), "newUri": editor.uri(NOTES)}));
    assert!(Editor::start(&project).open(path, &healthy()).actions(path, 0).iter().all(|it| it["edit"].is_null()));
}

#[test]
fn accepting_records_a_decision_that_check_obeys() {
    let project = Project::repo();
    project.skill("notes", LINKS_GUIDE);
    let mut editor = Editor::start(&project);
    let mut command = editor.open(NOTES, &project.read(NOTES)).actions(NOTES, 5)[0]["command"].clone();
    assert_eq!(command["arguments"][0], project.check(&[]).one("missing-file").id);
    command["arguments"][1] = json!("TODO");
    assert_has(&editor.ask("workspace/executeCommand", command.clone())["error"].to_string(), "say why");
    command["arguments"][1] = json!("The build writes it.");
    assert_eq!(editor.ask("workspace/executeCommand", command.clone())["error"], json!(null));
    assert_eq!(editor.brief(), NONE);
    assert_has(&project.read(DECISIONS), "The build writes it.");
    project.check(&[]).assert_quiet();
    assert_has(&editor.ask("workspace/executeCommand", command)["error"].to_string(), "nothing was recorded");
}

#[test]
fn hover_gives_the_tokens_of_the_buffer() {
    let project = Project::repo();
    let text = described("notes", "Drafts notes. Use when asked for them.", &LINKS_GUIDE.repeat(9));
    project.skill("notes", "List them.").write("skills/notes/references/guide.md", "Be brief. ".repeat(40));
    let mut editor = Editor::start(&project);
    editor.open(NOTES, &text).open("README.md", "Hello.\n");
    let mut hover = |path: &str| {
        let params = json!({"textDocument": {"uri": editor.uri(path)}, "position": {"line": 1, "character": 2}});
        editor.ask("textDocument/hover", params)["result"].clone()
    };
    assert_eq!(hover("README.md"), json!(null));
    let shown = hover(NOTES)["contents"]["value"].as_str().unwrap().to_owned();
    let tokens = project.write(NOTES, &text).check(&[]).json["skills"][0]["tokens"].clone();
    assert_has(&shown, &format!("- {} in every conversation", tokens["always_loaded"]));
    assert_has(&shown, &format!("- {} when it is used", tokens["on_activation"]));
    assert_has(&shown, &format!("- {} in the documents", tokens["on_demand"]));
}
