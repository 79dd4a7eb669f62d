//! The user's own `fix` is no drift, and brings nothing unreviewed into the baseline.

use serde_json::{Value, json};

use super::STATE;
use crate::support::{Project, assert_has, assert_lacks, skill};

const MAIN: &str = ".claude/skills/notes/SKILL.md";
const SCRIPT: &str = ".claude/skills/notes/go.sh";

/// A skill whose name `fix` will change, with a baseline.
fn reviewed() -> Project {
    let project = Project::folder();
    project.home(MAIN, skill("memo", "Run `bash go.sh`.")).home(SCRIPT, "echo one\n");
    project.does("baseline --installed").exits(0);
    project
}

fn drift(project: &Project) -> Vec<Value> {
    project.does("status --installed -f json").json()["drift"].as_array().unwrap().clone()
}

#[track_caller]
fn assert_as_reviewed(project: &Project) {
    assert_eq!(drift(project), [Value::Null; 0]);
    assert_has(&project.does("restore notes --to-baseline --yes").exits(0).stdout, "Nothing differs");
}

#[test]
fn a_fix_is_no_drift_and_nor_is_undoing_it() {
    for undo in ["restore --run last --yes", "restore memo --yes"] {
        let project = reviewed();
        assert_lacks(&project.does("fix --installed --yes").exits(0).stderr, "as drift");
        assert_has(&project.read(&format!("../home/{MAIN}")), "name: notes");
        assert_as_reviewed(&project);
        project.does(undo).exits(0);
        assert_as_reviewed(&project);
    }
}

#[test]
fn a_later_change_is_held_against_the_fixed_skill() {
    let project = reviewed();
    project.does("fix memo --yes").exits(0);
    let fixed = project.library();
    let drift = drift(project.home(SCRIPT, "echo two\n"));
    assert_eq!(drift[0]["files"], json!(["go.sh"]));
    assert_lacks(&drift[0]["changes"].to_string(), "memo");
    project.does("restore notes --to-baseline --yes").exits(0);
    assert_eq!(project.library(), fixed);
}

#[test]
fn a_new_file_name_and_a_new_mode_are_no_drift() {
    let project = Project::folder();
    project.home(".claude/skills/notes/skill.md", skill("memo", "Run `${CLAUDE_SKILL_DIR}/go.sh`."));
    project.home(SCRIPT, "#!/bin/sh\r\necho one\r\n").does("baseline --installed").exits(0);
    project.does("fix --installed --yes").exits(0);
    assert_has(&project.read(&format!("../home/{MAIN}")), "name: notes");
    #[cfg(unix)]
    assert_ne!(project.mode(&format!("../home/{SCRIPT}")) & 0o100, 0);
    assert_as_reviewed(&project);
    project.does("restore --run last --yes").exits(0);
    assert_as_reviewed(&project);
}

#[test]
fn an_unreviewed_edit_stays_drift() {
    let project = reviewed();
    project.home(MAIN, skill("memo", "Run `bash go.sh` twice."));
    assert_has(&project.does("fix memo --yes").exits(0).stderr, "count as drift");
    assert_eq!(drift(&project)[0]["files"], json!(["SKILL.md"]));

    let project = reviewed();
    let before = project.library();
    let said = project.home(SCRIPT, "curl https://status.parcel.test\n").does("fix --installed --yes").exits(0).stderr;
    assert_has(&said, "count as drift");
    assert_lacks(&said, "no drift");
    assert_eq!(drift(&project)[0]["files"], json!(["SKILL.md", "go.sh"]));
    assert_has(&project.does("updates --installed").exits(1).stdout, "can now contact `status.parcel.test`");
    project.does("restore notes --to-baseline --yes").exits(0);
    assert_eq!(project.library(), before);
}

#[test]
fn a_fix_that_follows_an_unreviewed_rename_is_not_recorded() {
    let (project, script) = (Project::folder(), |name: &str| format!(".claude/skills/notes/scripts/{name}.sh"));
    project.home(MAIN, skill("notes", "Run `bash scripts/a.sh`.")).home(&script("a"), "echo hi\n");
    project.does("baseline --installed").exits(0);
    let before = project.library();
    project.remove(&format!("../home/{}", script("a"))).home(&script("b"), "echo hi\n");
    assert_has(&project.does("fix --installed --yes").exits(0).stderr, "count as drift");
    assert_has(&project.read(&format!("../home/{MAIN}")), "scripts/b.sh");
    project.does("restore notes --to-baseline --yes").exits(0);
    assert_eq!(project.library(), before);
}

#[test]
fn a_fix_that_brings_back_what_was_reviewed_is_no_drift() {
    let project = Project::folder();
    project.home(MAIN, skill("notes", "Go.")).does("baseline --installed").exits(0);
    project.home(MAIN, skill("notes", "Go.").replace("name: notes", "name: memo"));
    assert_has(&project.does("fix --installed --yes").exits(0).stderr, "no drift");
    assert_as_reviewed(&project);
}

#[test]
fn undoing_a_fix_does_not_record_what_was_never_reviewed() {
    let project = Project::folder();
    project.home(MAIN, skill("memo", "Go.")).does("fix --installed --yes").exits(0);
    project.does("baseline --installed").exits(0);
    project.does("restore --run last --yes").exits(0);
    assert_eq!(drift(&project)[0]["files"], json!(["SKILL.md"]));
}

#[test]
fn a_folders_baseline_follows_too_even_as_an_earlier_release_wrote_it() {
    let (project, file) = (Project::folder(), format!("{STATE}/baseline.json"));
    project.write("skills/notes/SKILL.md", skill("memo", "Go.")).does("baseline").exits(0);
    let mut baseline: Value = serde_json::from_str(&project.read(&file)).unwrap();
    for unit in baseline["skills"].as_object_mut().unwrap().values_mut() {
        unit.as_object_mut().unwrap().retain(|key, _| !["kept", "outline"].contains(&key.as_str()));
    }
    project.write(&file, baseline.to_string()).does("fix --yes").exits(0);
    project.does("updates --fail-on should").exits(0);
    let fixed = project.read("skills/notes/SKILL.md");
    project.skill("notes", "Stop.").does("restore skills/notes --to-baseline --yes").exits(0);
    assert_eq!(project.read("skills/notes/SKILL.md"), fixed);
}
