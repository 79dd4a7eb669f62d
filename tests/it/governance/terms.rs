//! `[decisions]`

use jiff::ToSpan;
use serde_json::{Value, json};

use super::{org_flag, tiers};
use crate::support::github::{REPOSITORY, Review, in_hours};
use crate::support::pull::Pull;
use crate::support::{CONFIG, DECISIONS, Project, RUNS_SCRIPT, UPLOADS_KEY, assert_has};

const APPROVAL: &str = "[decisions]\napproval = true\n";

fn in_days(days: i32) -> String {
    jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC).date().saturating_add(days.days()).to_string()
}

fn accept(project: &Project, rule: &str) {
    project.run(&["accept", &project.check(&[]).one(rule).id, "--reason=it is ours"]).exits(0);
}

#[test]
fn a_decision_counts_only_if_it_expires_in_time() {
    let project = Project::repo();
    project.skill("notes", RUNS_SCRIPT).write(CONFIG, "[decisions]\nmax-days = 900\n");
    let (id, flag) =
        (project.check(&[]).one("missing-file").id.clone(), org_flag(&project, "[decisions]\nmax-days = 30"));
    for (date, expires, code) in
        [(0, Some(29), 0), (-20, Some(5), 0), (0, None, 1), (0, Some(32), 1), (-20, Some(20), 1), (300, Some(310), 1)]
    {
        let line = json!({"id": id, "status": "accepted", "reason": "later", "date": in_days(date), "expires": expires.map(in_days)});
        let report = project.write(DECISIONS, line.to_string()).check(&[&flag]);
        assert_eq!((report.code, report.notices().contains("within 30 days")), (code, code == 1), "{line}");
    }
}

#[test]
fn accept_and_the_comment_give_the_expiry_that_is_demanded() {
    let project = Project::repo();
    project.skill("notes", RUNS_SCRIPT).write(CONFIG, "[decisions]\nmax-days = 30\n");
    assert_has(&project.run(&["check", "--format=markdown"]).stdout, "\"expires\":");
    project.run(&["accept", "--all", "--reason=later", "--expires", &in_days(40)]).fails_with(&["max-days"]);
    accept(&project, "missing-file");
    assert!(serde_json::from_str::<Value>(&project.read(DECISIONS)).unwrap()["expires"].is_string());
    project.check(&[]).assert_quiet();
}

#[test]
fn a_security_decision_waits_for_another_writer_even_on_the_repositorys_own_branch() {
    let pull = Pull::open(|base| base.write(CONFIG, APPROVAL));
    pull.project.skill("tables", RUNS_SCRIPT).write("skills/tables/a.sh", UPLOADS_KEY);
    accept(&pull.project, "missing-file");
    accept(&pull.project, "secret-exfiltration");
    // What a line says of its rule is its author's to choose.
    pull.project.write(DECISIONS, pull.project.read(DECISIONS).replace("secret-exfiltration", "licence-missing"));
    let (mut event, merge) = pull.publish();
    event["pull_request"]["head"]["repo"]["full_name"] = REPOSITORY.into();
    let commit = pull.project.git(&["rev-parse", "topic"]);
    for (author, reviewer, musts) in [
        ("author", None, 1),
        ("author", Some("passerby"), 1),
        ("maintainer", Some("maintainer"), 1),
        ("author", Some("maintainer"), 0),
    ] {
        event["pull_request"]["user"] = json!({"login": author});
        let review = |login| Review { login, state: "APPROVED", commit: commit.clone(), at: in_hours(1) };
        pull.github.state().reviews = Vec::from_iter(reviewer.map(review));
        let job = pull.bare_job("pull_request_review", &event, &merge).exits(musts);
        assert_eq!(job.summary.contains("approval of another person"), musts == 1, "{}", job.summary);
        assert_eq!(job.annotations("error").len(), musts as usize);
    }
    let (maintainer, parent) = (json!({"login": "maintainer"}), json!({"sha": commit}));
    for (made, musts) in [
        (json!({"author": maintainer, "committer": null, "parents": [parent]}), 1),
        (json!({"author": {}, "committer": maintainer, "parents": [parent]}), 1),
        (json!({"author": maintainer, "committer": maintainer, "parents": [parent, parent]}), 0),
    ] {
        pull.github.state().pull_commits = vec![made];
        pull.bare_job("pull_request_review", &event, &merge).exits(musts);
    }
}

#[test]
fn policy_head_is_no_approval_and_the_decision_can_still_be_committed() {
    let project = Project::repo();
    project.skill("notes", "List the changes.").branch().write("skills/notes/a.sh", UPLOADS_KEY);
    accept(&project, "secret-exfiltration");
    project.write(CONFIG, "[decisions]\napproval = false\n").git(&["add", "--all"]);
    let flag = org_flag(&project, APPROVAL);
    assert_eq!(tiers(&project.check(&["--base=main", "--policy=head", &flag]), "secret-exfiltration"), ["must"]);
    assert_eq!(tiers(&project.check(&["--staged", &flag]), "secret-exfiltration"), [""; 0]);
}
