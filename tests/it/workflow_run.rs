//! The Action on `workflow_run`, which follows a run that a fork may have written.

use serde_json::{Value, json};

use crate::support::github::{REPOSITORY, Review, error, in_hours};
use crate::support::pull::{Job, Pull};
use crate::support::{CONFIG, QUIET, RUNS_SCRIPT, assert_has, assert_lacks};

const FORK: &str = "stranger/skills";
const EXCLUDES: &str = "exclude = [\"skills/tables\"]\n";

/// `charts` is broken at the base, and `tables` by the change.
fn breaking() -> Pull {
    let pull = Pull::open(|base| base.skill("charts", RUNS_SCRIPT));
    pull.project.skill("tables", RUNS_SCRIPT);
    pull
}

/// Publishes the work tree, and gives the event for a run on it that `cause` started.
fn after(pull: &Pull, cause: &str, source: &str) -> Value {
    pull.publish();
    json!({"ref": "refs/heads/main", "repository": {"full_name": REPOSITORY, "default_branch": "main"}, "workflow_run": {
        "id": 41, "event": cause, "conclusion": "success", "pull_requests": [],
        "head_sha": head(pull), "head_branch": "topic", "head_repository": {"full_name": source},
    }})
}

fn follow(pull: &Pull, event: &Value, variables: &[(&str, &str)]) -> Job {
    let main = pull.project.git(&["rev-parse", "main"]);
    pull.job("workflow_run", event, &main, &pull.project.outside("empty"), variables)
}

fn head(pull: &Pull) -> String {
    pull.github.state().head.clone()
}

/// Takes the statuses so far, all of which must be on the head, as `CONTEXT: STATE`.
#[track_caller]
fn statuses(pull: &Pull) -> Vec<String> {
    let (head, sent) = (head(pull), std::mem::take(&mut pull.github.state().statuses));
    assert!(sent.iter().all(|(commit, _)| *commit == head), "{sent:?}");
    let shown = |status: &Value| ["context", "state"].map(|field| status[field].as_str().unwrap()).join(": ");
    sent.iter().map(|(_, status)| shown(status)).collect()
}

#[test]
fn a_forks_pull_request_gets_a_comment_and_a_status() {
    let pull = breaking();
    let job = follow(&pull, &after(&pull, "pull_request", FORK), &[("GITHUB_RUN_ID", "42")]).exits(1);
    assert_has(&job.outputs, "must=1\n");
    assert_has(&pull.github.comment(), "skills/tables/SKILL.md");
    assert_eq!(pull.github.uploads()[0].reference, "refs/pull/7/merge");
    let status = pull.github.state().statuses[0].1.clone();
    assert_eq!(status["description"], "1 item needs attention (1 must, 0 should)");
    assert_eq!(status["target_url"], format!("{}/{REPOSITORY}/actions/runs/42", pull.github.server.url));
    assert_eq!(statuses(&pull), ["skilltriage: failure"]);

    pull.project.skill("tables", "Sort the rows.");
    follow(&pull, &after(&pull, "pull_request", FORK), &[]).exits(0);
    assert_has(&pull.github.comment(), QUIET);
    assert_eq!(statuses(&pull), ["skilltriage: success"]);
}

#[test]
fn a_checkout_of_the_default_branch_is_not_what_is_audited() {
    let pull = breaking();
    let (event, workspace) = (after(&pull, "pull_request", FORK), pull.project.outside("workspace"));
    pull.project.git(&["update-ref", "-d", "refs/pull/7/merge"]);
    let origin = format!("file://{}", pull.project.root().display());
    pull.project.git(&["clone", "--quiet", "--depth=1", "--branch=main", &origin, workspace.to_str().unwrap()]);
    let job = pull.job("workflow_run", &event, &pull.project.git(&["rev-parse", "main"]), &workspace, &[]).exits(1);
    assert_has(&job.annotations("error").concat(), "skills/tables/SKILL.md");
    assert_eq!(pull.github.uploads()[0].commit, head(&pull));
    assert!(!workspace.join("skills/tables").exists());
}

#[test]
fn nothing_that_the_first_run_says_or_made_is_trusted() {
    let pull = breaking();
    pull.project.write(CONFIG, EXCLUDES);
    for (cause, conclusion) in [("pull_request", "success"), ("push", "skipped")] {
        let mut event = after(&pull, cause, FORK);
        event["workflow_run"]["conclusion"] = json!(conclusion);
        event["workflow_run"]["pull_requests"] = json!([{"number": 8, "head": {"sha": head(&pull)}}]);
        follow(&pull, &event, &[]).exits(1);
        assert_eq!(statuses(&pull), ["skilltriage: failure"]);
    }
    assert_has(&pull.github.comment(), CONFIG);
    assert_eq!((pull.github.calls("GET", "/actions/"), pull.github.calls("GET", "/8")), (0, 0));
}

#[test]
fn a_review_run_finds_the_fork_and_counts_what_was_approved() {
    let pull = breaking();
    let id = pull.project.check(&["skills/tables"]).one("missing-file").id.clone();
    pull.project.run(&["accept", &id, "--reason=built later"]).exits(0);
    for source in [FORK, REPOSITORY] {
        let event = after(&pull, "pull_request_review", source);
        pull.github.state().reviews.clear();
        follow(&pull, &event, &[]).exits(1);
        let approval = Review { login: "maintainer", state: "APPROVED", commit: head(&pull), at: in_hours(1) };
        pull.github.state().reviews.push(approval);
        follow(&pull, &event, &[]).exits(0);
        assert_eq!(statuses(&pull), ["skilltriage: failure", "skilltriage: success"]);
    }
}

#[test]
fn an_audit_that_cannot_be_done_is_an_error_status() {
    let pull = breaking();
    let event = after(&pull, "pull_request", FORK);
    (0..9).for_each(|_| pull.github.refuse("GET", "/info/refs", error(403, "Forbidden")));
    follow(&pull, &event, &[("INPUT_FAIL-ON", "never")]).exits(2);
    assert_eq!(statuses(&pull), ["skilltriage: error"]);
}

#[test]
fn a_status_that_is_refused_is_a_warning_with_the_remedy() {
    let pull = breaking();
    let event = after(&pull, "pull_request", FORK);
    pull.github.refuse("POST", head(&pull).leak(), error(403, "Resource not accessible by integration"));
    assert_has(&follow(&pull, &event, &[]).exits(1).annotations("warning").concat(), "statuses: write");
}

#[test]
fn a_run_for_a_commit_that_is_no_longer_the_head_tells_nothing() {
    let pull = breaking();
    let older = after(&pull, "pull_request", FORK);
    pull.publish();
    assert_has(&follow(&pull, &older, &[]).exits(0).run.stdout, "later commit");
    assert!(pull.github.server.requests().iter().all(|request| request.method == "GET"));
}

#[test]
fn without_its_pull_request_it_does_not_pass() {
    let pull = breaking();
    let event = after(&pull, "pull_request", FORK);
    pull.github.refuse("GET", "/pulls", error(403, "Resource not accessible by integration"));
    assert_has(&follow(&pull, &event, &[]).exits(2).run.stderr, "pull-requests: read");
    assert_has(&follow(&pull, &event, &[("INPUT_GITHUB-TOKEN", "")]).exits(2).run.stderr, "github-token");
    pull.github.state().pulls[0]["head"]["repo"]["full_name"] = json!("stranger/other");
    assert_has(&follow(&pull, &event, &[]).exits(2).run.stderr, "no open pull request");
    pull.github.state().pulls.clear();
    assert_lacks(&follow(&pull, &event, &[]).exits(2).outputs, "verdict");
    assert!(pull.github.server.requests().iter().all(|request| request.method == "GET"));
}

#[test]
fn a_pull_request_into_a_looser_branch_does_not_answer_for_the_default_one() {
    let pull = breaking();
    let event = after(&pull, "pull_request", FORK);
    let loose = pull.advance_main(|main| main.write(CONFIG, EXCLUDES));
    pull.project.git(&["branch", "loose", &loose]);
    pull.advance_main(|main| main.remove(CONFIG));
    let into_main = pull.github.state().pulls[0].clone();
    pull.github.state().pulls[0]["base"]["ref"] = json!("loose");
    follow(&pull, &event, &[]).exits(0);
    pull.github.state().pulls.push(into_main);
    follow(&pull, &event, &[("INPUT_CATEGORY", "docs")]).exits(1);
    assert_eq!(statuses(&pull), ["skilltriage (loose): success", "skilltriage/docs: failure"]);
}

#[test]
fn a_push_to_a_branch_is_audited_but_does_not_answer_for_its_pull_request() {
    let pull = breaking();
    assert_has(&follow(&pull, &after(&pull, "push", REPOSITORY), &[]).exits(1).outputs, "must=1\n");
    assert_eq!(statuses(&pull), ["skilltriage (no pull request): failure"]);
    assert_eq!((pull.github.comments().len(), pull.github.uploads()[0].reference.as_str()), (0, "refs/heads/topic"));

    pull.project.write(CONFIG, EXCLUDES);
    let mut event = after(&pull, "pull_request", REPOSITORY);
    pull.github.state().pulls[0]["head"]["repo"] = json!({"full_name": REPOSITORY});
    follow(&pull, &event, &[]).exits(1);
    event["workflow_run"]["event"] = json!("push");
    follow(&pull, &event, &[]).exits(0);
    assert_eq!(statuses(&pull), ["skilltriage: failure", "skilltriage (no pull request): success"]);
}

#[test]
fn the_merge_queue_and_the_default_branch_get_the_required_status() {
    let pull = breaking();
    for (cause, branch, must) in [("merge_group", "gh-readonly-queue/main/pr-7", 1), ("push", "main", 2)] {
        let mut event = after(&pull, cause, REPOSITORY);
        event["workflow_run"]["head_branch"] = json!(branch);
        assert_has(&follow(&pull, &event, &[]).exits(1).outputs, &format!("must={must}\n"));
        assert_eq!(statuses(&pull), ["skilltriage: failure"]);
    }
}
