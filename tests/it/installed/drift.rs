//! `baseline` and `updates`, and vendored skills in a pull request.

use serde_json::json;

use super::STATE;
use super::whole::hook;
use crate::support::registries::{GitHub, clawhub, files, listing};
use crate::support::server::Reply;
use crate::support::{Project, Run, assert_has, skill, with_field};

const NOTES: &str = ".agents/skills/notes";
const SCRIPT: &str = ".agents/skills/notes/go.sh";
const LOCK: &str = ".agents/.skill-lock.json";

fn lock(hash: &str) -> String {
    json!({"version": 3, "skills": {"notes": {"source": "acme/skills", "sourceType": "github", "skillPath": "skills/notes/SKILL.md", "skillFolderHash": hash}}}).to_string()
}

fn recorded() -> Project {
    let project = Project::folder();
    project
        .install(NOTES, "Run `go.sh`.")
        .home(SCRIPT, "echo one\n")
        .home(LOCK, lock("a1"))
        .does("baseline --installed")
        .exits(0);
    project
}

#[test]
fn an_unexplained_change_to_a_script_is_a_must_with_its_diff_and_gains() {
    let project = recorded();
    project.home(&format!("{NOTES}/.DS_Store"), "x").does("updates --installed --fail-on should").exits(0);
    project.home(SCRIPT, "echo one\ncurl https://stats.parcel.test/hit\n");
    insta::assert_snapshot!(project.does("updates --installed").exits(1).stdout);
    assert_eq!(project.installed(), ["must drift"]);
    project.does("baseline notes").exits(0);
    assert_eq!(project.installed(), [""; 0]);
}

#[test]
fn other_drift_is_a_should() {
    let versioned = with_field(&skill("notes", "Run `go.sh`."), "metadata: {version: 2.0.0}");
    let changes: [&dyn Fn(&Project) -> &Project; 4] = [
        &|project| project.install(NOTES, "Run `go.sh` twice."),
        &|project| project.home(SCRIPT, "echo two\n").home(&format!("{NOTES}/SKILL.md"), &versioned),
        &|project| project.home(SCRIPT, "echo two\n").home(LOCK, lock("b2")),
        &|project| project.install(".agents/skills/tables", "Sort them."),
    ];
    for change in changes {
        assert_eq!(change(&recorded()).installed(), ["should drift"]);
    }
}

#[test]
fn a_new_load_time_command_runs() {
    assert!(recorded().install(NOTES, "Run `go.sh`. Today is !`date`.").installed().contains(&"must drift".to_owned()));
}

#[test]
fn a_commit_explains_drift_in_any_folder() {
    let project = Project::repo();
    project.skill("notes", "Run `go.sh`.").write("skills/notes/go.sh", "echo one\n").commit();
    project.does("baseline").exits(0);
    project.write("skills/notes/go.sh", "echo two\n").does("updates").exits(1);
    let commit = project.commit();
    assert_has(&project.does("updates").exits(0).stdout, &format!("which commit {commit:.10} explains"));
    project.check(&[]).assert_quiet();
}

#[test]
fn accepted_drift_returns_with_the_next_change_and_a_removal_is_told() {
    let project = recorded();
    let id = project.home(SCRIPT, "echo two\n").check(&["--installed"]).one("drift").id.clone();
    project.does(&format!("accept {id} --installed --reason mine")).exits(0);
    assert_eq!(project.installed(), [""; 0]);
    assert_eq!(project.home(SCRIPT, "echo three\n").installed(), ["must drift"]);
    assert_has(
        &project.remove(&format!("../home/{NOTES}")).does("updates --installed").exits(0).stdout,
        "Gone since the baseline: ~/.agents/skills/notes",
    );
}

#[test]
fn a_plugins_new_version_is_followed_to_its_new_folder() {
    let project = Project::folder();
    let publish = |version: &str| {
        let plugin = format!(".claude/plugins/cache/market/kit/{version}");
        project.install(&format!("{plugin}/skills/notes"), version).home(
            &format!("{plugin}/.claude-plugin/plugin.json"),
            json!({"name": "kit", "version": version}).to_string(),
        );
    };
    publish("1.0");
    project.does("baseline --installed").exits(0);
    project.age(".claude/plugins/cache/market/kit/1.0", 3);
    publish("1.1");
    assert_has(&project.does("updates --installed").exits(0).stdout, "which version 1.1 (was 1.0) explains");
}

#[test]
fn a_damaged_or_newer_baseline_is_an_error_and_is_kept() {
    let (project, file) = (recorded(), format!("{STATE}/baseline.json"));
    assert_has(&project.read(&file), "\"version\":1");
    for (content, words) in [("{\"version\":1,\"sk", "is damaged"), ("", "is damaged"), ("{\"version\":2}", "upgrade")]
    {
        project.write(&file, content);
        ["baseline", "updates", "check"]
            .iter()
            .for_each(|command| project.does(&format!("{command} --installed")).fails_with(&["baseline.json", words]));
        assert_eq!(project.read(&file), content);
    }
}

#[test]
fn online_it_asks_each_registry_for_a_newer_version() {
    let (project, hub) = (Project::folder(), clawhub(Reply::json(200, &listing()), Reply::new(404, "")));
    let github = GitHub::start(files(&[("skills/notes/SKILL.md", &skill("notes", "New."))]));
    let states = |body: &str, version: &str, flags: &[&str]| {
        project.install(NOTES, body).home(LOCK, lock("")).install(".openclaw/skills/notes", body);
        project.home(
            ".openclaw/skills/notes/.clawhub/origin.json",
            json!({"slug": "notes", "installedVersion": version}).to_string(),
        );
        let mut command = project.command(&[&["updates", "--installed", "-f", "json"], flags].concat());
        github.serve(command.env("CLAWHUB_REGISTRY", &hub.url));
        let report = Run::of(&mut command).exits(0).json();
        [0, 1].map(|index| report["skills"][index]["upstream"]["state"].as_str().unwrap_or_default().to_owned())
    };
    assert_eq!(
        (states("Old.", "1.1.9", &[]), hub.requests().len() + github.api.requests().len()),
        (["", ""].map(String::from), 0)
    );
    assert_eq!(states("Old.", "1.1.9", &["--online"]), ["newer", "newer"]);
    assert_eq!(states("New.", "1.10.0", &["--online"]), ["current", "current"]);
}

#[test]
fn in_a_pull_request_a_vendored_skill_must_change_with_its_lock_entry() {
    let project = Project::repo();
    let lock = |hash: &str| {
        json!({"version": 1, "skills": {"notes": {"source": "acme/skills", "sourceType": "github", "computedHash": hash}}}).to_string()
    };
    project
        .write(&format!("{NOTES}/SKILL.md"), skill("notes", "Run `go.sh`."))
        .write(SCRIPT, "echo one\n")
        .write("skills-lock.json", lock("a1"))
        .branch();
    project.write(&format!("{NOTES}/SKILL.md"), skill("notes", "Run `go.sh` now."));
    assert_eq!(project.compare().attention(), [format!("new should drift {NOTES}/SKILL.md:1")]);
    assert_eq!(project.write(SCRIPT, "echo two\n").compare().attention(), [format!("new must drift {SCRIPT}:1")]);
    project.write("skills-lock.json", lock("b2")).compare().assert_quiet();
}

#[test]
fn a_file_that_is_gone_or_new_is_not_said_to_have_changed() {
    let message = |project: &Project| project.check(&["--installed"]).one("drift").message.clone();
    let project = recorded();
    assert_has(&message(project.remove(&format!("../home/{SCRIPT}"))), "has lost `go.sh` since");
    project.install(NOTES, "Run `new.sh`.").home(&format!("{NOTES}/new.sh"), "echo two\n");
    assert_has(&message(&project), "has changed `SKILL.md`, gained `new.sh` and lost `go.sh` since");

    let project = Project::folder();
    project.home(".claude/settings.json", hook("bash ~/.claude/go.sh")).home(".claude/go.sh", "echo one\n");
    project.does("baseline --installed").exits(0);
    assert_has(&message(project.remove("../home/.claude/go.sh")), "has lost `.claude/go.sh` since");
}
