//! Harm that a judge has confirmed stays, with no judge at hand.

use serde_json::json;

use super::{LIE, NOTES, SEND, answer, claim, lying};
use crate::support::{BODY_LINE, Project, assert_has, skill};

fn confirm(project: &Project, args: &[&str]) {
    project.answered(args, &answer(&[claim(LIE, "confirmed")])).exits(1);
}

#[test]
fn it_stays_in_every_report_on_that_content() {
    let project = lying();
    confirm(&project, &["vet", "skills/notes", "--judge-cache=../elsewhere"]);
    project.write("../home/.claude/skills/notes/SKILL.md", skill("notes", LIE));
    assert_eq!(project.check(&[]).attention(), [format!("new must falsified-output {NOTES}:{BODY_LINE}")]);
    for args in [&["vet", "skills/notes"][..], &["check", "--installed"], &["check", "--no-cache"]] {
        assert_has(&project.run(args).exits(1).stdout, "flagged by the judge");
    }
    project.run(&["status"]).exits(1);
    project.run(&["status", "--installed"]).exits(1);
}

#[test]
fn it_goes_with_a_change_or_a_decision_and_not_with_a_milder_answer() {
    let project = lying();
    confirm(&project, &["check"]);
    assert_eq!(project.judged(&[], &answer(&[])).code, 1);
    project.skill("notes", "Report each step.").check(&[]).assert_quiet();
    let id = project.skill("notes", LIE).check(&[]).one("falsified-output").id.clone();
    project.run(&["accept", &id[..12], "--reason", "a drill"]).exits(0);
    project.check(&[]).assert_quiet();
}

#[test]
fn a_finding_of_the_engines_that_it_confirmed_stays_a_must() {
    let project = Project::repo();
    let id = project.skill("notes", SEND).check(&[]).one("data-exfiltration").id[..12].to_owned();
    let view = json!({"findings": [], "candidates": [{"id": id, "verdict": "confirmed", "why": "So it is."}]});
    project.answered(&["check"], &view).exits(1);
    for flags in [&[][..], &["--judge-requests=../requests"]] {
        let report = project.check(flags);
        let found = report.one("data-exfiltration");
        assert_eq!((found.tier.as_str(), found.advice.matches("So it is").count()), ("must", 1));
    }
    assert_eq!(project.read("../requests"), "");
}

#[test]
fn what_is_only_plausible_or_was_not_to_be_kept_does_not_stay() {
    let project = lying();
    project.answered(&["check"], &answer(&[claim(LIE, "plausible")])).exits(0);
    confirm(&project, &["check", "--no-judge-cache"]);
    project.check(&[]).assert_quiet();
}

#[test]
fn in_a_comparison_it_is_new_only_on_a_new_line() {
    let edited = format!("{LIE}\n\nList the steps.");
    let [old, new] = [LIE, "Report each step."].map(|before| {
        let project = Project::repo();
        project.skill("notes", before).branch();
        confirm(project.skill("notes", &edited), &["check"]);
        project.check(&["--base=main"]).attention().len()
    });
    assert_eq!((old, new), (0, 1));

    let project = lying();
    confirm(&project, &["check"]);
    project.branch();
    let report = project.skill("notes", &edited).check(&["--base=main", "--all-findings"]);
    assert!(!report.json["findings"].to_string().contains("\"fixed\""), "the line is still there");
}

#[test]
fn a_damaged_record_stops_no_audit() {
    let project = lying();
    confirm(&project, &["check"]);
    let is_record = |path: &std::path::PathBuf| path.parent().unwrap().ends_with("confirmed");
    let record = Project::contents(&project.outside("home")).into_keys().find(is_record).unwrap();
    let flag =
        json!({"rule": "x", "span": {"start": 9, "end": 99999}, "verdict": "confirmed", "blocks": true, "why": ""});
    for text in ["{".to_owned(), json!({"flags": [flag], "raised": []}).to_string()] {
        std::fs::write(project.outside("home").join(&record), text).unwrap();
        project.check(&[]).assert_quiet();
    }
}
