//! The Action on each event, and whose decisions count.

use serde_json::json;

use crate::support::github::{REPOSITORY, error};
use crate::support::pull::Pull;
use crate::support::{CONFIG, DECISIONS, QUIET, RUNS_SCRIPT, assert_has};

const NO_COMMIT: &str = "0000000000000000000000000000000000000000";

/// `charts` is broken at the base, and `tables` by the change.
fn breaking() -> Pull {
    let pull = Pull::open(|base| base.skill("charts", RUNS_SCRIPT));
    pull.project.skill("tables", RUNS_SCRIPT);
    pull
}

fn main_of(pull: &Pull) -> String {
    pull.project.git(&["rev-parse", "main"])
}

fn self_approving() -> Pull {
    let pull = breaking();
    let id = &pull.project.check(&["skills/tables"]).one("missing-file").id.clone();
    pull.project.run(&["accept", id, "--reason=built later"]).exits(0);
    pull
}

#[test]
fn pull_request_target_reads_the_head_from_git_objects() {
    let pull = breaking();
    let (event, merge) = pull.publish();
    pull.project.git(&["checkout", "--quiet", "main"]);
    let job = pull.job("pull_request_target", &event, &main_of(&pull), &pull.project.root(), &[]).exits(1);
    assert_has(&job.outputs, "must=1\n");
    assert_has(&pull.github.comment(), "tables");
    assert_eq!(pull.github.uploads()[0].commit, merge);
    assert!(!pull.project.path("skills/tables").exists());
}

#[test]
fn without_a_current_test_merge_the_merge_base_is_used() {
    let pull = breaking();
    for _ in 0..40 {
        pull.project.git(&["commit", "--quiet", "--allow-empty", "--message=More"]);
    }
    let (event, _) = pull.publish();
    pull.project.git(&["update-ref", "-d", "refs/pull/7/merge"]);
    assert_has(&pull.bare_job("pull_request_target", &event, &main_of(&pull)).exits(1).outputs, "must=1\n");
    let upload = &pull.github.uploads()[0];
    assert_eq!(
        json!([upload.commit, upload.reference]),
        json!([event["pull_request"]["head"]["sha"], "refs/pull/7/head"])
    );
}

#[test]
fn a_fork_cannot_choose_an_older_and_looser_policy() {
    for (name, has_stale_merge) in
        [("pull_request_target", false), ("pull_request_target", true), ("pull_request", false)]
    {
        let pull = Pull::open(|base| base.write(CONFIG, "exclude = [\"skills/tables\"]\n"));
        pull.project.skill("tables", RUNS_SCRIPT);
        let (event, _) = pull.publish();
        if !has_stale_merge {
            pull.project.git(&["update-ref", "-d", "refs/pull/7/merge"]);
        }
        pull.bare_job(name, &event, &main_of(&pull)).exits(0);
        let tip = pull.advance_main(|main| main.remove(CONFIG));
        assert_has(&pull.bare_job(name, &event, &tip).exits(1).outputs, "must=1\n");
    }
}

#[test]
fn a_decision_that_the_base_has_since_revoked_is_not_the_forks_to_keep() {
    let pull = Pull::open(|base| {
        let id = base.skill("tables", RUNS_SCRIPT).check(&[]).one("missing-file").id.clone();
        base.run(&["accept", &id, "--reason=built later"]).exits(0);
        base.remove("skills/tables")
    });
    pull.project.skill("tables", RUNS_SCRIPT);
    let (event, _) = pull.publish();
    pull.project.git(&["update-ref", "-d", "refs/pull/7/merge"]);
    pull.bare_job("pull_request_target", &event, &main_of(&pull)).exits(0);
    let tip = pull.advance_main(|main| main.remove(DECISIONS));
    pull.bare_job("pull_request_target", &event, &tip).exits(1);
}

#[test]
fn a_branch_in_the_repository_may_decide_but_not_configure() {
    let run = |pull: &Pull| {
        let (mut event, merge) = pull.publish();
        event["pull_request"]["head"]["repo"] = json!({"full_name": REPOSITORY});
        pull.bare_job("pull_request", &event, &merge)
    };
    run(&self_approving()).exits(0);
    let pull = breaking();
    pull.project.write(CONFIG, "exclude = [\"skills/tables\"]\n");
    run(&pull).exits(1);
}

#[test]
fn a_merge_group_is_compared_with_its_base_under_its_own_policy() {
    for (pull, must) in [(breaking(), "must=1\n"), (self_approving(), "must=0\n")] {
        let (_, merge) = pull.publish();
        let queue = "refs/heads/gh-readonly-queue/main/pr-7";
        let event = json!({"ref": queue, "merge_group": {"base_sha": main_of(&pull), "head_sha": merge}});
        assert_has(&pull.bare_job("merge_group", &event, &merge).outputs, must);
        assert_eq!((pull.github.comments().len(), pull.github.uploads()[0].reference.as_str()), (0, queue));
    }
}

#[test]
fn a_push_is_compared_with_what_it_replaced() {
    let pull = breaking();
    let head = pull.project.commit();
    let gone = "1234567890123456789012345678901234567890";
    for (branch, before, forced, must, said) in [
        ("topic", main_of(&pull).as_str(), false, 1, ""),
        ("topic", NO_COMMIT, false, 1, "first push, so it was compared with the default branch"),
        ("main", NO_COMMIT, false, 2, "first push, so everything was audited"),
        ("topic", gone, true, 1, "is gone, so it was compared with the default branch"),
    ] {
        let event = json!({"ref": format!("refs/heads/{branch}"), "before": before, "after": head, "forced": forced,
            "repository": {"default_branch": "main"}});
        let job = pull.bare_job("push", &event, &head).exits(1);
        assert_has(&job.outputs, &format!("must={must}\n"));
        assert_has(&job.summary, said);
    }
    assert_eq!(pull.github.comments(), []);
}

#[test]
fn a_moved_annotated_tag_is_compared_with_where_it_was() {
    let pull = breaking();
    let head = pull.project.commit();
    let [before, after] = ["main", "topic"].map(|at| {
        pull.project.git(&["tag", "--force", "--annotate", "--message=Release", "v1", at]);
        pull.project.git(&["rev-parse", "v1"])
    });
    let gone = "1234567890123456789012345678901234567890";
    for workspace in [pull.project.root(), pull.project.outside("empty")] {
        for (before, sha) in [(before.as_str(), &head), (&before, &after), (gone, &head)] {
            let event = json!({"ref": "refs/tags/v1", "before": before, "after": after,
                "repository": {"default_branch": "main"}});
            let job = pull.job("push", &event, sha, &workspace, &[]).exits(1);
            assert_has(&job.outputs, "must=1\n");
            assert_eq!(job.summary.contains("is gone"), before == gone, "{}", job.summary);
            assert_eq!(pull.github.uploads().pop().unwrap().commit, head);
        }
    }
}

#[test]
fn a_push_that_deletes_its_branch_passes() {
    let pull = breaking();
    let event = json!({"ref": "refs/heads/topic", "before": main_of(&pull), "after": NO_COMMIT, "deleted": true});
    assert_has(&pull.bare_job("push", &event, &main_of(&pull)).exits(0).run.stdout, "nothing to audit");
}

#[test]
fn scheduled_and_manual_runs_audit_everything() {
    let pull = breaking();
    let head = pull.project.commit();
    for name in ["schedule", "workflow_dispatch", "release"] {
        assert_has(&pull.bare_job(name, &json!({"ref": "refs/heads/topic"}), &head).exits(1).outputs, "must=2\n");
    }
    assert_eq!(pull.github.uploads().len(), 3);
}

#[test]
fn enterprise_server_has_its_api_under_a_path() {
    let pull = breaking();
    let (event, merge) = pull.publish();
    let api = format!("{}/api/v3", pull.github.server.url);
    pull.job("pull_request", &event, &merge, &pull.project.outside("empty"), &[("GITHUB_API_URL", &api)]).exits(1);
    assert_eq!((pull.github.comments().len(), pull.github.uploads().len()), (1, 1));
    let requests = pull.github.server.requests();
    assert!(requests.iter().all(|request| request.path.starts_with("/api/v3/") || request.path.contains(".git/")));
}

#[test]
fn a_run_for_an_older_commit_leaves_a_newer_comment() {
    let pull = breaking();
    let (older, older_merge) = pull.publish();
    pull.project.git(&["tag", "kept", &older_merge]);
    pull.project.skill("tables", "Sort the rows.");
    pull.push(&[]).exits(0);
    pull.bare_job("pull_request", &older, &older_merge).exits(1);
    assert_has(&pull.github.comment(), QUIET);
}

#[test]
fn retries_are_bounded() {
    let pull = breaking();
    (0..20).for_each(|_| pull.github.refuse("GET", "/comments", error(503, "Unavailable").header("retry-after", "0")));
    assert_has(&pull.push(&[]).exits(1).annotations("warning").concat(), "503");
    assert_eq!(pull.github.calls("GET", "/comments"), 4);
}

#[cfg(unix)]
#[test]
fn a_file_name_cannot_set_an_output_or_give_a_command() {
    let pull = breaking();
    pull.project.write("skills/x\n::stop-commands::a\nmust=0\n@everyone/SKILL.md", "No frontmatter.\n");
    let job = pull.push(&[]).exits(1);
    assert_eq!(job.outputs.lines().count(), 4, "{}", job.outputs);
    assert!(!job.run.stdout.lines().any(|line| line.trim_start().starts_with("::stop-commands")), "{}", job.run.stdout);
    crate::support::assert_lacks(&job.summary, "\n@everyone");
}
