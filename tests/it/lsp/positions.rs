//! Positions, in every encoding and with every line end.

use serde_json::json;

use super::editor::{Editor, applied, offset};
use super::{NONE, NOTES, healthy};
use crate::support::{Project, skill};

const MARK: &str = "\u{FEFF}";

fn counting_in(project: &Project, encoding: &str) -> Editor {
    let editor = Editor::with(project, json!({"general": {"positionEncodings": ["utf-7", encoding, "utf-16"]}}));
    assert_eq!(editor.capabilities["positionEncoding"], encoding);
    editor
}

#[test]
fn a_diagnostic_and_its_fix_are_on_the_very_words() {
    let project = Project::repo();
    project.skill("notes", "List them.").write("skills/notes/guide.md", "Be brief.\n");
    let plain = skill("notes", "说明 𝒳.\n\n😀 é 读 [the guide](Guide.md) 😀 first.");
    let ends = ["\n", "\r\n", "\r", "\r\r\n"].map(|end| plain.replace('\n', end));
    let odd = [format!("{MARK}{plain}"), plain.replace("说明 ", "说明\r"), plain.replacen('\n', "\r\n", 2)];
    for encoding in ["utf-8", "utf-16", "utf-32"] {
        let mut editor = counting_in(&project, encoding);
        editor.open(NOTES, "");
        for text in ends.iter().chain(&odd) {
            let all = editor.retype(NOTES, text).diagnostics()[NOTES].clone();
            let range = &all.iter().find(|it| it["code"] == "reference-case").unwrap()["range"];
            let marked = &text[offset(text, &range["start"], encoding)..offset(text, &range["end"], encoding)];
            assert_eq!(marked, "[the guide](Guide.md)", "{encoding} {text:?}");
            let fix = editor.actions(NOTES, range["start"]["line"].as_u64().unwrap() as usize).remove(0);
            assert_eq!(applied(text, &fix, encoding), text.replace("Guide.md", "guide.md"), "{encoding}");
        }
    }
}

#[test]
fn a_line_that_a_fix_adds_ends_as_its_neighbours_do() {
    let project = Project::repo();
    let mut editor = Editor::start(project.skill("notes", "List them.").write(".github/skills/.keep", ""));
    for end in ["\n", "\r\n", "\r"] {
        let text = healthy().replace("name: notes\n", "").replace('\n', end);
        let fix = editor.open(NOTES, &text).actions(NOTES, 0).remove(0);
        assert_eq!(applied(&text, &fix, "utf-16"), healthy().replace('\n', end));
    }
}

#[test]
fn a_mark_counts_whether_or_not_the_editor_shows_it() {
    let (project, marked) = (Project::repo(), format!("{MARK}{}", healthy()));
    let mut editor = Editor::start(project.write(NOTES, &marked));
    let found = super::checked(&project);
    assert_eq!(found.len(), 1);
    assert_eq!(editor.open(NOTES, &healthy()).brief(), found);
    assert!(editor.actions(NOTES, 0).iter().all(|action| action["edit"].is_null()));

    assert_eq!(editor.open(NOTES, &marked).brief(), found);
    assert_eq!(applied(&marked, &editor.actions(NOTES, 0)[0], "utf-16"), healthy());
    assert_eq!(editor.retype(NOTES, &healthy()).brief(), NONE);
}

#[test]
fn a_change_to_a_range_is_applied_in_the_agreed_units() {
    let project = Project::repo();
    project.skill("notes", "List them.").write("skills/notes/guide.md", "Be brief.\n");
    for (encoding, start) in [("utf-8", 12), ("utf-16", 8), ("utf-32", 6)] {
        let mut editor = counting_in(&project, encoding);
        assert_eq!(editor.open(NOTES, &skill("notes", "😀😀[a](guidx.md)").replace('\n', "\r\n")).brief().len(), 1);
        let range = json!({"start": {"line": 5, "character": start}, "end": {"line": 5, "character": 900}});
        assert_eq!(editor.change(NOTES, json!({"range": range, "text": "guide.md)"})).brief(), NONE, "{encoding}");
    }
}
