//! The server's life, and messages that are wrong.

use serde_json::{Value, json};

use super::NOTES;
use super::editor::Editor;
use crate::support::{Project, RUNS_SCRIPT, skill};

#[test]
fn requests_are_served_only_between_initialize_and_shutdown() {
    let project = Project::folder();
    let mut editor = Editor::spawn(&project);
    assert_eq!(editor.ask("textDocument/hover", json!({}))["error"]["code"], -32002);
    assert_eq!(editor.ask("initialize", json!({}))["result"]["capabilities"]["positionEncoding"], "utf-16");
    assert_eq!(editor.ask("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.ask("textDocument/hover", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.exit(), Some(0));
    assert_eq!(Editor::start(&project).exit(), Some(1));
    assert_eq!(project.run_with_input(&["lsp", "--stdio"], "").exits(1).stdout, "");
}

#[test]
fn a_bad_message_costs_only_itself() {
    let project = Project::repo();
    let mut editor = Editor::start(project.skill("notes", "List them."));
    let garbage: [&[u8]; 7] = [
        b"Content-Length: 5\r\n\r\n{nope",
        b"Content-Length: 2\r\n\r\n[]",
        b"Content-Length: 2\r\n\r\n\xFF\xFE",
        b"Content-Length: 3\r\n\r\n{\"longer\": \"than it said\"}",
        b"Content-Length: 99999999999999\r\n\r\n{}",
        b"Content-Length: many\r\n\r\n{}",
        b"Content-Length: 2\r\nno colon\r\n\r\n{}",
    ];
    for bytes in garbage {
        editor.write(bytes);
        assert_eq!(editor.ask("no/such/method", json!({}))["error"]["code"], -32601);
        assert_eq!(editor.others[editor.others.len() - 2]["error"]["code"], -32700);
    }
    assert_eq!(editor.ask("textDocument/hover", json!({"position": "here"}))["error"]["code"], -32602);
    editor.tell("textDocument/didOpen", json!(7));
    let untitled = json!({"uri": "untitled:1", "languageId": "any", "version": 1, "text": ""});
    editor.tell("textDocument/didOpen", json!({"textDocument": untitled}));
    editor.retype("never/opened.md", "text").close("never/opened.md").open("skills", "A folder.").close("skills");
    editor.open(NOTES, "\0\u{1}\u{2}\0").diagnostics();
    assert_eq!(editor.retype(NOTES, &skill("notes", RUNS_SCRIPT)).brief().len(), 1);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_opened_through_a_link_gets_its_diagnostics_there() {
    let (project, path) = (Project::repo(), ".claude/skills/notes/SKILL.md");
    project.skill("notes", "List them.").link(".claude/skills/notes", "../../skills/notes");
    let mut editor = Editor::start(&project);
    assert_eq!(editor.open(path, &skill("notes", RUNS_SCRIPT)).brief(), [format!("must missing-file {path}:6")]);
}
