//! `restore --run`.

use super::STATE;
use crate::support::{Project, Run, assert_has, skill};

fn run_id(run: Run) -> String {
    run.exits(0).stderr.split("skilltriage restore --run ").nth(1).unwrap().trim().to_owned()
}

fn three_skills() -> Project {
    let project = Project::folder();
    for name in ["notes", "tables", "charts"] {
        project.install(&format!(".claude/skills/{name}"), "Go.");
    }
    project
}

#[test]
fn each_commands_run_is_undone_by_the_id_that_it_printed() {
    let project = three_skills();
    for name in ["one", "two"] {
        project.home(&format!(".claude/skills/{name}/SKILL.md"), skill(&format!("{name}x"), "Go."));
    }
    project.install(".codex/skills/notes", "Go.").install(".codex/skills/charts", "Go.");
    let before = project.library();
    for line in ["fix --installed", "dedupe --installed", "quarantine tables one"] {
        // It makes links.
        if cfg!(not(unix)) && line.starts_with("dedupe") {
            continue;
        }
        let id = run_id(project.does(&format!("{line} --yes")));
        let listed = project.does("restore -f json").json();
        let records = ["skills", "fixes"].iter().flat_map(|list| listed[list].as_array().unwrap());
        assert_eq!(records.filter(|record| record["run"] == id).count(), 2, "{line}");
        let changed = project.library();
        project.does(&format!("restore --run {id}")).exits(2);
        project.does(&format!("restore {id} --yes")).fails_with(&[&format!("restore --run {id}")]);
        assert_eq!(project.library(), changed);
        project.does(&format!("restore --run {id} --yes")).exits(0);
        assert_eq!(project.library(), before, "{line}");
        project.does(&format!("restore --run {id} --yes")).fails_with(&["nothing of the run"]);
    }
}

#[test]
fn last_takes_one_run_at_a_time() {
    let project = three_skills();
    let whole = project.library();
    project.does("quarantine notes --yes").exits(0);
    let less = project.library();
    project.does("quarantine tables charts --yes").exits(0);
    for expected in [less, whole] {
        project.does("restore --run last --yes").exits(0);
        assert_eq!(project.library(), expected);
    }
    project.does("restore --run last --yes").fails_with(&["nothing of the run"]);
}

#[test]
fn what_is_in_the_way_holds_up_nothing_else_and_stays_kept() {
    let project = three_skills();
    let before = project.library();
    let id = run_id(project.does("quarantine notes tables charts --yes"));
    let said = project.install(".claude/skills/tables", "Mine.").does("restore --run last --yes").exits(2).stderr;
    assert_has(&said, "undid 2 of 3 changes");
    assert_has(&project.read("../home/.claude/skills/tables/SKILL.md"), "Mine.");
    project.remove("../home/.claude/skills/tables").does(&format!("restore --run {id} --yes")).exits(0);
    assert_eq!(project.library(), before);
}

#[test]
fn a_record_with_no_run_is_a_run_by_itself() {
    let project = three_skills();
    project.does("quarantine notes tables --yes").exits(0);
    for folder in project.path(STATE).join("quarantine").read_dir().unwrap() {
        let file = folder.unwrap().path().join("record.json");
        let mut record: serde_json::Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        record.as_object_mut().unwrap().remove("run").unwrap();
        std::fs::write(file, record.to_string()).unwrap();
    }
    project.does("restore --run last --yes").exits(0);
    let is_back = ["notes", "tables"].map(|name| project.outside("home/.claude/skills").join(name).exists());
    assert_eq!(is_back, [false, true]);
}
