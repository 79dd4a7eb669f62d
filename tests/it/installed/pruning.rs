//! `quarantine --unused` and `--to-budget`.

use super::{KIT, STATE};
use crate::support::{Project, assert_has, skill};

fn names(project: &Project) -> Vec<String> {
    let folders = project.outside("home/.claude/skills").read_dir().unwrap();
    let mut names: Vec<String> = folders.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn with_skills(names: &[&str]) -> Project {
    let project = Project::folder();
    for name in names {
        project.settle(&format!(".claude/skills/{name}"), "Go.");
    }
    project
}

/// What Claude Code's list takes, in tokens.
fn listed(project: &Project) -> u64 {
    let report = project.does("list --installed -f json").json();
    let skills = report["skills"].as_array().unwrap();
    skills.iter().map(|skill| skill["tokens"]["always_loaded"].as_u64().unwrap()).sum()
}

/// Claude Code's budget is a hundredth of the context.
fn set_budget(project: &Project, tokens: u64) {
    project.write(&format!("{STATE}/config.toml"), format!("[budgets]\ncontext-tokens = {}\n", tokens * 100));
}

#[test]
fn the_client_whose_logs_are_lacking_is_named() {
    let project = with_skills(&["daily", "idle"]);
    project.claude_log(&[("daily", 2)]).home(".cursor/mcp.json", "{}");
    let said = |line: &str| project.does(line).exits(0).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(&said("quarantine --unused --yes"), "No logs that cover 30 days were read for Cursor.");
    assert_has(&said("health idle"), "loaded by Claude Code and Cursor, with no logs of Cursor that cover 30 days");
}

#[test]
fn only_what_the_logs_show_as_unused_is_moved() {
    let project = with_skills(&["daily", "idle", "spare", "wanted", "helper"]);
    project.install(".claude/skills/fresh", "Go.").settle(&format!("{KIT}/skills/lint"), "Go.");
    project.home(".claude/skills/helper/go.sh", "echo").settle(".claude/skills/daily", "Run `bash ../helper/go.sh`.");
    assert_has(&project.does("quarantine --unused --yes").exits(0).stdout, "do not tell the use of 7 other skills");

    let report = project.claude_log(&[("daily", 2)]).does("health wanted -f json").json();
    let id = report["skills"][0]["checks"][0]["id"].as_str().unwrap();
    project.does(&format!("accept {id} --installed --reason seasonal")).exits(0);
    let before = project.library();
    let shown = project.does("quarantine --unused").exits(2).stdout;
    assert_eq!(project.library(), before);
    assert_has(&shown, "~/.claude/skills/daily uses its files");
    assert_has(&shown, "claude plugin disable kit@shop");

    project.does("quarantine --unused --yes").exits(0);
    assert_eq!(names(&project), ["daily", "fresh", "helper", "wanted"]);
    assert!(project.outside("home").join(KIT).join("skills/lint/SKILL.md").exists());
    project.does("restore --run last --yes").exits(0);
    assert_eq!(project.library(), before);
}

#[test]
fn a_skill_that_another_client_may_use_stays() {
    let project = with_skills(&["notes"]);
    project.claude_log(&[]).home(".cursor/mcp.json", "{}");
    project.does("quarantine --unused --client claude-code --yes").exits(0);
    assert_eq!(names(&project), ["notes"]);
}

#[test]
fn the_budget_is_met_with_the_fewest_and_least_used() {
    let project = with_skills(&["daily", "weekly", "idle", "spare"]);
    project.claude_log(&[("daily", 1), ("weekly", 9)]);
    let (whole, before) = (listed(&project), project.library());
    set_budget(&project, whole);
    assert_has(&project.does("quarantine --to-budget claude-code --yes").exits(0).stdout, "within its budget");
    assert_eq!(project.library(), before);

    for (budget, left) in [(whole - 1, 3), (whole * 5 / 8, 2), (whole * 3 / 8, 1)] {
        set_budget(&project, budget);
        let plan = project.does("quarantine --to-budget claude-code").exits(2).stdout;
        assert_eq!(project.library(), before);
        project.does("quarantine --to-budget claude-code --yes").exits(0);
        assert_has(&plan, &format!("It will then take {} of {budget} tokens", listed(&project)));
        let names = names(&project);
        assert_eq!((names.len(), names[0].as_str(), names.contains(&"weekly".to_owned())), (left, "daily", left > 1));
        project.does("restore --run last --yes").exits(0);
    }
}

#[test]
fn an_unused_plugin_goes_before_a_skill_in_use() {
    let project = with_skills(&["daily"]);
    project.settle(&format!("{KIT}/skills/lint"), "Go.").claude_log(&[("daily", 1)]);
    set_budget(&project, listed(&project) - 1);
    let before = project.library();
    assert_has(&project.does("quarantine --to-budget claude-code --yes").exits(0).stdout, "plugin disable kit@shop");
    assert_eq!(project.library(), before);
}

#[test]
fn a_budget_that_is_unknown_or_out_of_reach_moves_nothing() {
    let project = Project::repo();
    project.settle(".claude/skills/mine", "Go.").write(".claude/skills/ours/SKILL.md", skill("ours", "Go.")).commit();
    set_budget(&project, 10);
    let before = project.everything();
    assert_has(&project.does("quarantine --to-budget claude-code --yes").exits(2).stderr, "must stay");
    project.does("quarantine --to-budget gemini --yes").fails_with(&["no known budget"]);
    project.does("quarantine mine --unused --yes").fails_with(&["cannot be used with"]);
    assert_eq!(project.everything(), before);
}
