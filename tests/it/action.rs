//! `skilltriage action` on a `pull_request` event: inputs, outputs, the summary, annotations and the upload.

use std::sync::{Arc, Mutex};

use crate::sarif::{assert_valid, results, uri};
use crate::support::github::error;
use crate::support::pull::Pull;
use crate::support::{CONFIG, LINKS_GUIDE, Project, QUIET, RUNS_SCRIPT, Run, assert_has, assert_lacks, server, skill};

fn adding(body: &str) -> Pull {
    let pull = Pull::open(|base| base);
    pull.project.skill("tables", body);
    pull
}

#[test]
fn the_verdict_is_in_the_outputs_the_summary_and_the_annotations() {
    let job = adding(&format!("{RUNS_SCRIPT}\n\n{LINKS_GUIDE}")).push(&[]).exits(1);
    let verdict = "2 items need attention (1 must, 1 should)";
    for output in [&format!("verdict={verdict}"), "must=1", "should=1", "sarif-file=skilltriage.sarif"] {
        assert!(job.outputs.lines().any(|line| line == output), "{output} in {}", job.outputs);
    }
    assert_has(&job.summary, verdict);
    for (level, line) in [("error", 6), ("warning", 8)] {
        assert_eq!(job.annotations(level).len(), 1, "{}", job.run.stdout);
        assert_has(job.annotations(level)[0], &format!("file=skills/tables/SKILL.md,line={line},"));
    }
}

#[test]
fn the_exit_code_follows_fail_on() {
    for (body, codes) in [(LINKS_GUIDE, [0, 1, 0]), (RUNS_SCRIPT, [1, 1, 0])] {
        let pull = adding(body);
        assert_eq!(["", "should", "never"].map(|tier| pull.push(&[("fail-on", tier)]).run.code), codes, "{body}");
    }
}

#[test]
fn sarif_of_the_whole_head_is_written_and_uploaded() {
    let pull = Pull::open(|base| base.skill("charts", RUNS_SCRIPT));
    pull.project.skill("tables", LINKS_GUIDE);
    let job = pull.push(&[("sarif-file", "out/skills.sarif")]).exits(0);
    assert_has(&job.outputs, "sarif-file=out/skills.sarif\n");
    let [upload] = &pull.github.uploads()[..] else { panic!("not one upload: {:?}", job.run) };
    assert_eq!((&upload.commit, upload.reference.as_str()), (&job.merge, "refs/pull/7/merge"));
    assert_valid(&upload.sarif);
    let paths: Vec<&str> = results(&upload.sarif).iter().map(uri).collect();
    assert_eq!(paths, ["skills/charts/SKILL.md", "skills/tables/SKILL.md"]);
    assert_eq!(pull.project.read("out/skills.sarif").parse::<serde_json::Value>().unwrap(), upload.sarif);
    assert_eq!(pull.github.calls("GET", "/sarifs/"), 1);
    assert_eq!(job.annotations("error"), [""; 0]);
}

#[test]
fn a_refused_upload_is_a_warning_that_says_why() {
    for (status, message, said) in [
        (403, "Code Security must be enabled for this repository to use code scanning.", "upload-sarif"),
        (403, "Resource not accessible by integration", "security-events: write"),
        (413, "Payload Too Large", "413"),
    ] {
        let pull = adding("Sort the rows.");
        pull.github.refuse("POST", "/sarifs", error(status, message));
        assert_has(&pull.push(&[]).exits(0).annotations("warning").concat(), said);
        assert_has(&pull.github.comment(), QUIET);
    }
}

#[test]
fn a_404_on_upload_is_not_always_blamed_on_the_token() {
    let pull = adding("Sort the rows.");
    let warning = |message| {
        pull.github.refuse("POST", "/sarifs", error(404, message));
        pull.push(&[]).exits(0).annotations("warning").concat()
    };
    for message in ["commit not found", "ref 'refs/pull/7/merge' not found in this repository"] {
        let warning = warning(message);
        assert_has(&warning, "has probably moved");
        assert_lacks(&warning, "security-events");
    }
    assert_has(&warning("Not Found"), "no code scanning, or the token lacks `security-events: write`");
}

#[test]
fn an_upload_that_only_a_proxy_answered_is_a_warning() {
    let pull = adding("Sort the rows.");
    for body in ["<html>Sign in</html>", "", "{}", "[]"] {
        pull.github.garble("POST", "/sarifs", body, false);
    }
    assert_has(&pull.push(&[]).exits(0).annotations("warning").concat(), "not GitHub's JSON");
}

#[test]
fn the_summary_is_written_before_github_is_called() {
    let pull = adding(RUNS_SCRIPT);
    let (summary, seen) = (pull.project.outside("summary"), Arc::new(Mutex::new(Vec::new())));
    let log = seen.clone();
    let api = server::Server::start(move |_| {
        log.lock().unwrap().push(std::fs::read_to_string(&summary).unwrap());
        error(403, "Resource not accessible by integration")
    });
    let (event, merge) = pull.publish();
    pull.job("pull_request", &event, &merge, &pull.project.root(), &[("GITHUB_API_URL", &api.url)]).exits(1);
    assert_has(&seen.lock().unwrap()[0], "1 item needs attention");
}

#[test]
fn sarif_outside_the_workspace_is_output_as_a_copy_inside_it() {
    let pull = adding(RUNS_SCRIPT);
    let asked = pull.project.outside("temp/skills.sarif");
    for written in [asked.to_str().unwrap(), "../temp/skills.sarif"] {
        assert_has(&pull.push(&[("sarif-file", written)]).exits(1).outputs, "sarif-file=skilltriage.sarif\n");
        assert_eq!(std::fs::read_to_string(&asked).unwrap(), pull.project.read("skilltriage.sarif"));
        std::fs::remove_file(&asked).unwrap();
        pull.project.remove("skilltriage.sarif");
    }
    let inside = pull.project.path("out/skills.sarif");
    assert_has(&pull.push(&[("sarif-file", inside.to_str().unwrap())]).outputs, "sarif-file=out/skills.sarif\n");
}

#[test]
fn an_upload_that_fails_in_processing_is_reported() {
    let pull = adding("Sort the rows.");
    pull.github.refuse("GET", "/receipt", server::Reply::new(200, r#"{"processing_status": "pending"}"#));
    pull.github.state().sarif_errors.push("no such commit".to_owned());
    assert_has(&pull.push(&[]).exits(0).annotations("warning").concat(), "no such commit");
}

#[test]
fn with_the_comment_and_upload_off_github_is_not_called() {
    let pull = adding(RUNS_SCRIPT);
    pull.push(&[("comment", "false"), ("upload-sarif", "false")]).exits(1);
    assert!(pull.github.server.requests().is_empty());
    assert!(pull.project.path("skilltriage.sarif").is_file());
}

#[test]
fn empty_inputs_take_their_defaults() {
    let pull = adding(RUNS_SCRIPT);
    pull.push(&["path", "fail-on", "comment", "sarif-file", "upload-sarif", "category"].map(|name| (name, "")))
        .exits(1);
    assert_eq!((pull.github.comments().len(), pull.github.uploads().len()), (1, 1));
}

#[test]
fn a_bad_input_is_exit_2() {
    let pull = adding("Sort the rows.");
    for (name, value) in [("fail-on", "always"), ("comment", "maybe"), ("path", "skils"), ("path", "../up")] {
        assert_has(&pull.push(&[(name, value)]).exits(2).run.stderr, value);
    }
    assert!(pull.github.server.requests().is_empty());
}

#[test]
fn outside_a_workflow_it_points_to_check() {
    let (project, server) = (Project::folder(), server::Server::start(|_| error(404, "Not Found")));
    let servers = [("GITHUB_API_URL", &server.url), ("GITHUB_SERVER_URL", &server.url)];
    assert_has(&Run::of(project.command(&["action"]).envs(servers)).exits(2).stderr, "skilltriage check");
}

#[test]
fn path_narrows_the_audit() {
    assert_has(&adding(RUNS_SCRIPT).push(&[("path", "skills/notes")]).exits(0).summary, QUIET);
}

#[test]
fn the_test_merge_shows_a_name_that_main_has_since_taken() {
    let pull = adding("Sort the rows.");
    pull.push(&[]).exits(0);
    pull.project.git(&["checkout", "--quiet", "main"]);
    pull.project.write("skills/grids/SKILL.md", skill("tables", "Draw a grid.")).commit();
    pull.project.git(&["checkout", "--quiet", "topic"]);
    let job = pull.push(&[]).exits(1);
    assert_has(job.annotations("error")[0], "name-clash");
    assert_has(job.annotations("error")[0], "file=skills/tables/SKILL.md,line=2,");
}

#[test]
fn a_strangers_pull_request_cannot_approve_itself() {
    let pull = adding(RUNS_SCRIPT);
    pull.project.run(&["accept", &pull.project.check(&[]).one("missing-file").id, "--reason=trust me"]).exits(0);
    pull.project.write(CONFIG, "exclude = [\"skills/tables\"]\n");
    pull.push(&[]).exits(1);
    assert_has(&pull.github.comment(), CONFIG);
    assert_eq!(results(&pull.github.uploads()[0].sarif).len(), 1);
}

#[cfg(unix)]
#[test]
fn sarif_is_not_written_through_a_committed_link() {
    let pull = adding("Sort the rows.");
    let target = pull.project.outside("precious");
    std::fs::write(&target, "kept").unwrap();
    pull.project.link("skilltriage.sarif", &target).git(&["add", "--force", "skilltriage.sarif"]);
    pull.push(&[]).exits(0);
    assert_eq!(std::fs::read_to_string(target).unwrap(), "kept");
}
