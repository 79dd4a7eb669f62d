//! The Action keeps one comment on a pull request.

use crate::support::github::{BOT, Fault, MOST_CHARACTERS, REPOSITORY, error};
use crate::support::pull::Pull;
use crate::support::{CONFIG, QUIET, RUNS_SCRIPT, assert_has, assert_lacks};

const ONE_MUST: &str = "1 item needs attention (1 must, 0 should)";

fn breaking() -> Pull {
    let pull = Pull::open(|base| base);
    pull.project.skill("notes", RUNS_SCRIPT);
    pull
}

#[test]
fn it_is_created_and_then_edited_in_place() {
    let pull = breaking();
    let job = pull.push(&[]).exits(1);
    assert_has(&pull.github.comment(), ONE_MUST);
    let link = format!("{}/{REPOSITORY}/blob/{}/skills/notes/SKILL.md", pull.github.server.url, job.merge);
    assert_has(&pull.github.comment(), &link);

    pull.project.write("skills/notes/scripts/build.py", "print(1)\n");
    pull.push(&[]).exits(0);
    assert_has(&pull.github.comment(), QUIET);
    assert_eq!((pull.github.calls("POST", "/comments"), pull.github.calls("PATCH", "/comments/1")), (1, 1));
}

#[test]
fn it_is_found_past_the_first_page() {
    let pull = breaking();
    (0..230).for_each(|n| pull.github.add_comment("reviewer", &format!("Remark {n}")));
    pull.push(&[]).exits(1);
    pull.project.skill("notes", "List every change.");
    pull.push(&[]).exits(0);
    let comments = pull.github.comments();
    assert_eq!(comments.len(), 231);
    assert_has(&comments[230].body, QUIET);
}

#[test]
fn a_strangers_copy_and_another_workflows_comment_are_left_alone() {
    let pull = breaking();
    pull.push(&[]).exits(1);
    pull.github.state().comments[0].author = "stranger".to_owned();
    pull.github.add_comment(BOT, "Coverage is unchanged.");
    let others = pull.github.comments();
    pull.push(&[]).exits(1);
    let comments = pull.github.comments();
    assert_eq!((&comments[..2], comments.len()), (&others[..], 3));
    assert_has(&comments[2].body, ONE_MUST);
}

#[test]
fn none_is_created_when_no_skill_or_policy_is_affected() {
    let pull = Pull::open(|base| base.skill("tables", RUNS_SCRIPT));
    pull.project.write("README.md", "Hello.\n");
    assert_has(&pull.push(&[]).exits(0).summary, QUIET);
    assert_eq!(pull.github.comments(), []);
    pull.project.write(CONFIG, "exclude = [\"drafts\"]\n");
    pull.push(&[]).exits(0);
    assert_has(&pull.github.comment(), CONFIG);
}

#[test]
fn it_is_cleared_when_the_change_is_taken_back() {
    let pull = breaking();
    pull.push(&[]).exits(1);
    pull.project.skill("notes", "List the changes.");
    pull.push(&[]).exits(0);
    assert_has(&pull.github.comment(), QUIET);
    assert_lacks(&pull.github.comment(), "build.py");
}

#[test]
fn it_stays_within_the_size_limit_and_keeps_the_must() {
    let pull = breaking();
    let links: String =
        (0..80).map(|n| format!("Read [part {n}](references/{}{n}.md).\n\n", "long-".repeat(12))).collect();
    for name in ["atlas", "budget", "charts", "diary", "essays"] {
        pull.project.skill(name, &links);
    }
    let whole = pull.project.run(&["check", "--base=main", "--format=markdown", "--all-findings"]).stdout;
    assert!(whole.len() > MOST_CHARACTERS);
    pull.push(&[]).exits(1);
    let comment = pull.github.comment();
    assert!(comment.chars().count() <= MOST_CHARACTERS);
    ["(1 must, 400 should)", "build.py", "more"].iter().for_each(|part| assert_has(&comment, part));
    assert_eq!(comment.matches("<details").count(), comment.matches("</details>").count());
}

#[test]
fn categories_keep_comments_and_uploads_apart() {
    let pull = breaking();
    for category in ["docs", "", "docs", ""] {
        pull.push(&[("category", category)]).exits(1);
    }
    assert_eq!(pull.github.comments().len(), 2);
    let uploads = pull.github.uploads();
    assert_ne!(uploads[0].sarif["runs"][0]["automationDetails"], uploads[1].sarif["runs"][0]["automationDetails"]);
}

#[test]
fn a_post_that_failed_but_went_through_is_not_repeated() {
    let pull = breaking();
    pull.github.inject(Fault {
        method: "POST",
        path: "/comments",
        reply: error(502, "Bad Gateway"),
        takes_effect: true,
    });
    pull.push(&[]).exits(1);
    assert_has(&pull.github.comment(), ONE_MUST);
}

#[test]
fn a_reply_that_is_not_githubs_neither_doubles_it_nor_leaves_it_stale() {
    for body in ["<html>Sign in</html>", "", "[{\"id\": 1, \"bo", "{}"] {
        let pull = breaking();
        pull.github.garble("POST", "/comments", body, true);
        pull.push(&[]).exits(1);
        assert_has(&pull.github.comment(), ONE_MUST);

        pull.project.skill("notes", "List every change.");
        pull.github.garble("GET", "/comments", body, false);
        pull.github.garble("PATCH", "/comments/1", body, false);
        assert_eq!(pull.push(&[]).exits(0).annotations("warning"), [""; 0]);
        assert_has(&pull.github.comment(), QUIET);
    }
}

#[test]
fn a_list_that_never_comes_is_a_warning_and_no_second_comment() {
    let pull = breaking();
    pull.push(&[]).exits(1);
    (0..4).for_each(|_| pull.github.garble("GET", "/comments", "<html>Sign in</html>", false));
    let job = pull.push(&[]).exits(1);
    assert_has(&job.annotations("warning").concat(), "not GitHub's JSON");
    assert_has(&job.summary, ONE_MUST);
    assert_eq!(pull.github.comments().len(), 1);
}

#[test]
fn a_persons_token_finds_its_comment_though_the_first_answer_about_it_is_garbled() {
    let pull = breaking();
    pull.github.state().person = Some("maintainer");
    pull.push(&[]).exits(1);
    pull.project.skill("notes", "List every change.");
    pull.github.garble("GET", "/user", "{}", false);
    pull.push(&[]).exits(0);
    assert_has(&pull.github.comment(), QUIET);
}

#[test]
fn a_comment_whose_author_is_gone_does_not_stop_ours() {
    let pull = breaking();
    pull.github.add_comment(crate::support::github::GONE, "<!-- skilltriage -->");
    assert_eq!(pull.push(&[]).exits(1).annotations("warning"), [""; 0]);
    assert_has(&pull.github.comments()[1].body, ONE_MUST);
}

#[test]
fn a_rate_limit_is_waited_out() {
    for status in [403, 429] {
        let pull = breaking();
        pull.github.refuse("POST", "/comments", error(status, "secondary rate limit").header("retry-after", "0"));
        pull.push(&[]).exits(1);
        assert_has(&pull.github.comment(), ONE_MUST);
    }
}

#[test]
fn a_read_only_token_changes_how_the_verdict_is_told_and_not_the_verdict() {
    let pull = breaking();
    pull.github.refuse("POST", "/comments", error(403, "Resource not accessible by integration"));
    let job = pull.push(&[]).exits(1);
    assert_eq!(pull.github.comments(), []);
    assert_has(&job.annotations("warning").concat(), "pull-requests: write");
    assert_has(&job.summary, ONE_MUST);
}
