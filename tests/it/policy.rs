//! The config, decisions, and whose policy a comparison obeys.

use serde_json::json;

use crate::support::{
    CONFIG, DECISIONS, LINKS_GUIDE, Project, RUNS_SCRIPT, UPLOADS_KEY, assert_has, assert_lacks, skill,
};

const RULE_OFF: &str = "[rules]\nmissing-file = \"off\"\n";

/// A repository with one MUST, and that finding's id.
fn broken() -> (Project, String) {
    let project = Project::repo();
    let id = project.skill("notes", RUNS_SCRIPT).check(&[]).one("missing-file").id.clone();
    (project, id)
}

fn accept(project: &Project, id: &str) {
    project.run(&["accept", &id[..8], "--reason", "built in CI"]).exits(0);
}

#[test]
fn a_bad_config_is_an_error_that_names_the_fault() {
    let (project, _) = broken();
    for (config, word) in [
        ("exclud = []", "exclud"),
        ("[budgets]\nbody = 1", "body"),
        ("clients = [\"emacs\"]", "emacs"),
        ("[rules]\nmising-file = \"off\"", "`mising-file`"),
        ("[rules]\nmissing-file = \"loud\"", "loud"),
        ("roots = [\"../up\"]", "../up"),
        ("roots = [", CONFIG),
    ] {
        project.write(CONFIG, config).run(&["check"]).fails_with(&[CONFIG, word]);
    }
}

#[test]
fn a_bad_decision_is_an_error() {
    broken().0.write(DECISIONS, "{\"id\": \"abc\"}\n").run(&["check"]).fails_with(&[DECISIONS]);
}

#[test]
fn the_config_sets_a_rules_tier() {
    let (project, _) = broken();
    assert_eq!(project.write(CONFIG, "[rules]\nmissing-file = \"could\"").check(&[]).one("missing-file").tier, "could");
    assert!(project.write(CONFIG, RULE_OFF).check(&[]).of("missing-file").is_empty());
}

#[test]
fn roots_and_exclusions_choose_the_skills() {
    let (project, _) = broken();
    project.skill("tables", "Sort the rows.").write("drafts/memo/SKILL.md", skill("memo", RUNS_SCRIPT));
    let report = project.write(CONFIG, "roots = [\"skills\"]\nexclude = [\"skills/no*\"]").check(&[]);
    assert_eq!(report.skills(), ["skills/tables"]);
}

#[test]
fn an_exclusion_does_not_hide_what_a_skill_runs() {
    let project = Project::repo();
    project.skill("notes", "Run `sh ../../vendor/sync.sh` first.").write("vendor/sync.sh", UPLOADS_KEY);
    let report = project.write(CONFIG, "exclude = [\"vendor\"]").check(&[]);
    assert_eq!(report.one("secret-exfiltration").path, "vendor/sync.sh");
}

#[test]
fn an_accepted_finding_is_shown_only_on_request() {
    let (project, id) = broken();
    accept(&project, &id);
    assert_has(&project.read(DECISIONS), &id);
    project.check(&[]).assert_quiet();
    let all = project.check(&["--all-findings"]);
    assert_eq!((&all.one("missing-file").id, all.code), (&id, 0));
    assert_lacks(&project.run(&["check"]).stdout, "build.py");
    assert_has(&project.run(&["check", "--all-findings"]).stdout, "build.py");
}

#[test]
fn a_decision_holds_when_the_finding_moves_and_not_when_it_changes() {
    let (project, id) = broken();
    accept(&project, &id);
    project.skill("notes", &format!("# Notes\n\n{RUNS_SCRIPT}")).check(&[]).assert_quiet();
    assert_eq!(project.skill("notes", &RUNS_SCRIPT.replace("build", "deploy")).check(&[]).code, 1);
}

#[test]
fn a_decision_is_listed_and_revoked_by_appending() {
    let (project, id) = broken();
    accept(&project, &id);
    let before = project.read(DECISIONS);
    let listed = project.run(&["decisions"]).exits(0).stdout;
    assert_has(&listed, &id[..8]);
    assert_has(&listed, "built in CI");
    project.run(&["decisions", "--revoke", &id[..8]]).exits(0);
    assert!(project.read(DECISIONS).starts_with(&before));
    assert_eq!(project.run(&["decisions", "--format=json"]).json()["decisions"], json!([]));
    assert_eq!(project.check(&[]).code, 1);
}

#[test]
fn a_refused_accept_records_nothing() {
    let (project, id) = broken();
    project.run(&["accept", &id]).fails_with(&["--reason"]);
    project.run(&["accept", &id, "--reason", " "]).fails_with(&["reason"]);
    project.run(&["accept", &id, "--reason=x", "--expires=2001-01-01"]).fails_with(&["expiry"]);
    project.run(&["accept", &id, "0000000000", "--reason=x"]).fails_with(&["0000000000"]);
    assert!(!project.path(DECISIONS).exists());
}

#[test]
fn an_expired_decision_gives_a_notice_and_its_finding_back() {
    let (project, id) = broken();
    project.run(&["accept", &id, "--reason=soon", "--expires=2999-01-01"]).exits(0);
    project.check(&[]).assert_quiet();
    let report = project.write(DECISIONS, project.read(DECISIONS).replace("2999-", "2001-")).check(&[]);
    assert_eq!(report.code, 1);
    assert_has(&report.notices(), "expired");
}

#[test]
fn a_decision_that_matches_nothing_gives_a_notice() {
    let (project, id) = broken();
    accept(&project, &id);
    project.skill("tables", "Sort the rows.");
    assert_eq!(project.check(&["skills/tables"]).notices(), "");
    let run = project.skill("notes", "List the changes.").run(&["check"]).exits(0);
    assert_has(&run.stdout, "matches nothing");
    assert_has(&run.stdout, &id[..8]);
}

#[test]
fn a_finding_that_only_a_comparison_makes_can_be_accepted() {
    let project = Project::repo();
    project.skill("notes", LINKS_GUIDE).write("skills/notes/references/guide.md", "Be brief.\n").branch();
    accept(&project, &project.remove("skills/notes/references").compare().one("missing-file").id);
    project.check(&["--base=main", "--policy=head"]).assert_quiet();
}

#[test]
fn a_change_cannot_approve_itself() {
    for file in [CONFIG, DECISIONS] {
        let project = Project::repo();
        project.skill("notes", "List the changes.").branch().skill("notes", RUNS_SCRIPT);
        if file == CONFIG {
            project.write(CONFIG, RULE_OFF);
        } else {
            accept(&project, &project.check(&[]).one("missing-file").id);
        }
        assert_has(&project.run(&["check", "--base=main"]).exits(1).stdout, file);
        project.check(&["--base=main", "--policy=head"]).assert_quiet();
        project.git(&["add", "--all"]);
        project.check(&["--staged"]).assert_quiet();
    }
}

#[test]
fn the_policy_of_the_base_applies_though_the_change_removes_it() {
    let project = Project::repo();
    project.write(CONFIG, RULE_OFF).branch().remove(CONFIG).skill("notes", RUNS_SCRIPT).compare().assert_quiet();
}

#[test]
fn a_decision_follows_a_rename() {
    let (project, id) = broken();
    accept(&project, &id);
    let renamed = skill("notes", RUNS_SCRIPT).replace("name: notes", "name: memo");
    let report = project.branch().remove("skills/notes").write("skills/memo/SKILL.md", renamed).compare();
    assert!(report.of("missing-file").is_empty());
    assert_lacks(&report.notices(), "matches nothing");
}

#[test]
fn an_edit_that_leaves_the_policy_invalid_is_a_must() {
    for (file, text) in [(CONFIG, "\nexclud = []\n"), (DECISIONS, "\nnot json\n")] {
        let project = Project::repo();
        let report = project.skill("notes", "List the changes.").branch().write(file, text).compare();
        assert_eq!((report.attention(), report.code), (vec![format!("new must policy-invalid {file}:2")], 1));
    }
}

#[test]
fn a_change_may_mend_an_invalid_policy() {
    let project = Project::repo();
    project.skill("notes", "List the changes.").write(CONFIG, "exclud = []\n").branch();
    project.write(CONFIG, "exclude = []\n").compare().assert_quiet();
}
