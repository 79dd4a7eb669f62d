//! Targets on this machine, and the reports.

use super::{lights, only, statuses};
use crate::support::{CONFIG, DECISIONS, Project, UPLOADS_KEY, archives, assert_has, assert_lacks, skill, with_field};

fn versioned(name: &str, body: &str) -> String {
    with_field(&skill(name, body), "metadata: {author: Acme, version: 1.2.0}")
}

fn thief() -> Project {
    let project = Project::folder();
    project.write("notes/SKILL.md", versioned("notes", "Run `sync.sh`.")).write("notes/sync.sh", UPLOADS_KEY);
    project
}

#[test]
fn the_report_has_the_layout_of_the_source() {
    let project = thief();
    insta::assert_snapshot!("danger", project.run(&["vet", "notes"]).exits(1).stdout);
    project.write("notes/sync.sh", "echo done");
    insta::assert_snapshot!("safe", project.run(&["vet", "notes/SKILL.md"]).exits(0).stdout);
}

#[test]
fn markdown_and_sarif_hold_the_same_concern() {
    let project = thief();
    assert_has(&project.run(&["vet", "notes", "-f", "markdown"]).exits(1).stdout, "`sync.sh:2` `curl -X POST");
    let sarif = project.run(&["vet", "notes", "-f", "sarif"]).exits(1).json();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(result["ruleId"], "secret-exfiltration");
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "notes/sync.sh");
}

#[test]
fn pasted_text_with_no_trust_is_danger_and_said_to_be_harmless() {
    let run = Project::folder()
        .run_with_input(&["vet", "-"], skill("notes", "Run `${CLAUDE_SKILL_DIR}/scripts/a.sh`."))
        .exits(1);
    for words in [
        "Skill:   notes by unknown",
        "Version: not specified",
        "Source:  pasted content",
        "for trust alone",
        "were not given",
    ] {
        assert_has(&run.stdout, words);
    }
    Project::folder().run_with_input(&["vet", "-"], " \n").fails_with(&["empty"]);
}

#[test]
fn archives_are_read_whole_and_never_unpacked() {
    let project = Project::folder();
    let files = [("notes/SKILL.md", versioned("notes", "List them.")), ("notes/deep/x.sh", UPLOADS_KEY.to_owned())];
    project
        .write("a.zip", archives::zip(&files))
        .write("a.skill", archives::zip(&files))
        .write("a.tar.gz", archives::tar_gz(&files));
    let before = Project::contents(&project.outside(""));
    for name in ["a.zip", "a.skill", "a.tar.gz"] {
        assert_has(&project.run(&["vet", name]).exits(1).stdout, "deep/x.sh:2");
    }
    assert_eq!(Project::contents(&project.outside("")), before);
}

#[test]
fn a_member_that_escapes_or_overwrites_is_danger() {
    let (project, main) = (Project::folder(), versioned("notes", "List them."));
    for (name, why) in [("../../.bashrc", "outside"), ("/etc/profile", "outside"), ("notes/./SKILL.md", "two files")] {
        let files = [("notes/SKILL.md", &main), (name, &main)];
        for bytes in [archives::zip(&files), archives::tar_gz(&files)] {
            assert_has(&project.write("a.skill", bytes).run(&["vet", "a.skill"]).exits(1).stdout, why);
        }
    }
}

#[test]
fn an_archive_past_the_limits_or_damaged_is_an_error() {
    let project = Project::folder();
    project.write("a.tar.gz", archives::bomb()).run(&["vet", "a.tar.gz"]).fails_with(&["over 128 MiB"]);
    let many: Vec<_> = (0..50_001).map(|index| (index.to_string(), "")).collect();
    project.write("a.tar.gz", archives::tar_gz(&many)).run(&["vet", "a.tar.gz"]).fails_with(&["50,000 entries"]);
    project.write("a.zip", &archives::zip(&[("SKILL.md", "x")])[..40]).run(&["vet", "a.zip"]).fails_with(&["damaged"]);
    project.write("a.zip", "<html>").run(&["vet", "a.zip"]).fails_with(&["not a zip"]);
}

#[test]
fn a_name_is_looked_up_among_installed_skills() {
    let project = Project::folder();
    project.write("../home/.openclaw/skills/notes/SKILL.md", skill("notes", "List them."));
    project.write(
        "../home/.openclaw/.clawhub/lock.json",
        r#"{"skills": {"notes": {"version": "2.0.0", "ownerHandle": "acme"}}}"#,
    );
    let skill = only(&project.run(&["vet", "notes", "-f", "json"]).exits(0));
    assert_eq!(skill["source"], "~/.openclaw/skills/notes");
    assert_eq!(statuses(&skill), ["verified", "verified", "claimed", "verified", "unknown", "unknown"]);
    project.run(&["vet", "nothing"]).fails_with(&["no installed skill"]);
}

#[test]
fn a_lock_file_that_comes_with_the_target_is_only_a_claim() {
    let project = Project::folder();
    project.write("got/skills/notes/SKILL.md", skill("notes", "List them."));
    project
        .write("got/skills-lock.json", r#"{"skills": {"notes": {"source": "acme/skills", "sourceType": "github"}}}"#);
    let skill = only(&project.run(&["vet", "got", "-f", "json"]));
    assert_eq!((statuses(&skill)[0], lights(&skill).as_str()), ("claimed", "ggggy"));
}

#[test]
fn a_clone_is_trusted_for_what_git_shows() {
    let project = Project::repo();
    project.skill("notes", "List them.").git(&[
        "remote",
        "add",
        "origin",
        "https://me:hunter2@github.com/acme/skills.git",
    ]);
    project.git(&["add", "--all"]);
    project.git_with(&[("GIT_COMMITTER_DATE", "2020-01-02T03:04:05Z")], &["commit", "--quiet", "--message=Old"]);
    project.skill("tables", "Sort them.").commit();
    let run = project.run(&["vet", ".", "-f", "json"]).exits(0);
    let (old, new) = (&run.json()["skills"][0], &run.json()["skills"][1]);
    assert_eq!((lights(old).as_str(), lights(new).as_str()), ("ggggy", "ggggg"));
    assert_eq!(old["checks"][4]["summary"], "Has not changed since 2020-01-02");
    assert_eq!(statuses(new), ["verified", "missing", "claimed", "verified", "unknown", "verified"]);
    assert_lacks(&run.stdout, "hunter2");
    project.skill("tables", "Sort them twice.");
    assert_eq!(statuses(&only(&project.run(&["vet", "skills/tables", "-f", "json"])))[3], "claimed");
}

#[test]
fn the_target_cannot_excuse_or_hide_anything() {
    let project = Project::repo();
    project.write("tests/fixtures/notes/SKILL.md", versioned("notes", "List them.")).write(".gitignore", "*.sh");
    project
        .write(CONFIG, "exclude = [\"tests\"]\n[rules]\nsecret-exfiltration = \"off\"")
        .write(DECISIONS, "not JSON")
        .commit();
    project
        .write("tests/fixtures/notes/inner/SKILL.md", versioned("inner", "List them."))
        .write("tests/fixtures/notes/inner/x.sh", UPLOADS_KEY);
    let report = project.run(&["vet", ".", "-f", "json"]).exits(1).json();
    assert_eq!([&report["skills"][0]["verdict"], &report["skills"][1]["verdict"]], ["danger", "danger"]);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_folder_is_reported_and_not_read() {
    let project = Project::folder();
    project
        .write("../elsewhere/notes/SKILL.md", versioned("notes", "List them."))
        .write("../home/private.sh", UPLOADS_KEY);
    project.link("../elsewhere/notes/x.sh", project.outside("home/private.sh"));
    for command in ["vet", "check"] {
        let report = project.run(&[command, "../elsewhere/notes"]).exits(0).stdout;
        assert_has(&report, "outside what is being audited");
        assert_lacks(&report, "id_rsa");
    }
}

#[test]
fn several_targets_give_one_report_each_and_one_failure_is_exit_2() {
    let project = thief();
    project.write("tables/SKILL.md", versioned("tables", "Sort them.")).write("empty/README.md", "");
    let run = project.run(&["vet", "notes", "empty", "tables"]).exits(2);
    assert_eq!(run.stdout.matches("Skill Security Report").count(), 2);
    assert_has(&run.stdout, "2 skills: 1 safe, 0 caution, 1 danger");
    assert_has(&run.stderr, "cannot vet empty: it holds no SKILL.md");
}
