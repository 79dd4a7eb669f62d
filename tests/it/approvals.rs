//! A fork's decisions count once a writer has approved those same decisions.

use crate::support::github::{Review, error, in_hours};
use crate::support::pull::{Job, Pull};
use crate::support::{DECISIONS, QUIET, RUNS_SCRIPT, assert_has};

/// Adds a broken skill, and the decision that accepts it.
fn decide(pull: &Pull, name: &str) {
    let id = pull.project.skill(name, RUNS_SCRIPT).check(&[&format!("skills/{name}")]).one("missing-file").id.clone();
    pull.project.run(&["accept", &id, "--reason=built later"]).exits(0);
}

/// The pull request, and its head, which holds one decision.
fn deciding() -> (Pull, String) {
    let pull = Pull::open(|base| base);
    decide(&pull, "tables");
    let head = pull.project.commit();
    (pull, head)
}

fn review(login: &'static str, state: &'static str, commit: &str) -> Review {
    Review { login, state, commit: commit.to_owned(), at: in_hours(1) }
}

/// Runs on `topic` as it is, with an approval that GitHub says is of `commit`.
fn approved_at(pull: &Pull, commit: &str) -> Job {
    pull.github.state().reviews = vec![review("maintainer", "APPROVED", commit)];
    let (event, merge) = pull.publish();
    pull.bare_job("pull_request_review", &event, &merge)
}

/// Moves `topic` to a merge of `parents` that holds the work tree.
fn merge(pull: &Pull, parents: [&str; 2]) -> String {
    pull.project.git(&["add", "--all"]);
    let tree = pull.project.git(&["write-tree"]);
    let merge = pull.project.git(&["commit-tree", "-p", parents[0], "-p", parents[1], "-m", "Merge", &tree]);
    pull.project.git(&["update-ref", "refs/heads/topic", &merge]);
    merge
}

#[test]
fn only_a_writers_last_verdict_counts() {
    let (pull, head) = deciding();
    let ((event, merge), older) = (pull.publish(), pull.project.git(&["rev-parse", "main"]));
    let approval = review("maintainer", "APPROVED", &head);
    for (reviews, code) in [
        (vec![], 1),
        (vec![review("passerby", "APPROVED", &head)], 1),
        (vec![review("maintainer", "APPROVED", &older)], 1),
        (vec![review("maintainer", "DISMISSED", &head)], 1),
        (vec![approval.clone(), review("maintainer", "CHANGES_REQUESTED", &head)], 1),
        (vec![approval, review("maintainer", "COMMENTED", &head)], 0),
    ] {
        pull.github.state().reviews.clone_from(&reviews);
        let job = pull.bare_job("pull_request_review", &event, &merge);
        assert_eq!(job.run.code, code, "{reviews:?}: {:?}", job.run);
    }
    assert_has(&pull.github.comment(), QUIET);
}

#[test]
fn it_outlasts_a_push_that_leaves_the_decisions_alone_and_no_other() {
    let (pull, seen) = deciding();
    pull.project.write("README.md", "Hello.\n");
    approved_at(&pull, &seen).exits(0);

    let decisions = pull.project.read(DECISIONS);
    pull.project.write(DECISIONS, decisions.replace("built later", "always fine"));
    approved_at(&pull, &seen).exits(1);

    pull.project.write(DECISIONS, decisions);
    decide(&pull, "charts");
    assert_has(&approved_at(&pull, &seen).exits(1).outputs, "must=2\n");
}

#[test]
fn a_force_push_voids_the_approvals_before_it() {
    let (pull, head) = deciding();
    pull.github.state().force_pushes.push(in_hours(-1));
    approved_at(&pull, &head).exits(0);
    pull.github.state().force_pushes.push(in_hours(2));
    assert_has(&approved_at(&pull, &head).exits(1).summary, "A force push needs a new approval");
}

#[test]
fn a_commit_made_after_the_review_was_not_reviewed() {
    let (pull, _) = deciding();
    let date = format!("{} +0000", in_hours(2).as_second());
    pull.project.git_with(&[("GIT_COMMITTER_DATE", &date)], &["commit", "--quiet", "--amend", "--no-edit"]);
    approved_at(&pull, &pull.project.git(&["rev-parse", "topic"])).exits(1);
}

#[test]
fn an_approval_that_was_moved_to_a_merge_covers_nothing_that_the_merge_added() {
    let (pull, seen) = deciding();
    let main = pull.advance_main(|main| main.write("README.md", "Hello.\n"));
    pull.advance_main(|main| main.write("NOTES.md", "Hello.\n"));
    pull.project.write("README.md", "Hello.\n");
    approved_at(&pull, &merge(&pull, [&seen, &main])).exits(0);

    decide(&pull, "charts");
    approved_at(&pull, &merge(&pull, [&seen, &main])).exits(1);
}

#[test]
fn a_merge_cannot_put_an_unseen_commit_in_the_place_of_the_reviewed_one() {
    let (pull, seen) = deciding();
    decide(&pull, "charts");
    pull.project.git(&["add", "--all"]);
    let unseen = pull.project.git(&["commit-tree", "-p", "main", "-m", "More", &pull.project.git(&["write-tree"])]);
    approved_at(&pull, &merge(&pull, [&unseen, &seen])).exits(1);
}

#[test]
fn what_cannot_be_read_approves_nothing() {
    let (pull, head) = deciding();
    for path in ["/reviews", "/permission", "/timeline"] {
        pull.github.refuse("GET", path, error(403, "Resource not accessible by integration"));
        assert_has(&approved_at(&pull, &head).exits(1).summary, "pull-requests: read");
    }
}
