//! Targets on GitHub and ClawHub.

use std::io::{Read, Write};
use std::net::TcpListener;

use serde_json::json;

use super::{lights, only, statuses};
use crate::support::registries::{COMMIT, Files, GitHub, clawhub, files, listing};
use crate::support::server::{Reply, Server};
use crate::support::{Project, Run, UPLOADS_KEY, archives, assert_has, skill};

const PASTE: &str = "skilltriage vet -";

fn repository() -> Files {
    let (notes, tables) = (skill("notes", "List them."), skill("tables", "Sort them."));
    files(&[
        ("skills/notes/SKILL.md", &notes),
        ("skills/tables/SKILL.md", &tables),
        ("skills/tables/lib/x.sh", UPLOADS_KEY),
    ])
}

fn vet(variables: &[(&str, &str)], url: &str) -> Run {
    Run::of(Project::folder().command(&["vet", url, "-f", "json"]).envs(variables.iter().copied()))
}

fn on_github(github: &GitHub, url: &str) -> Run {
    vet(&[("GITHUB_API_URL", &github.api.url)], url)
}

fn on_clawhub(server: &Server, url: &str) -> Run {
    vet(&[("CLAWHUB_REGISTRY", &server.url), ("GITHUB_API_URL", &server.url)], url)
}

fn bundle() -> Reply {
    Reply::new(200, archives::zip(&[("SKILL.md", skill("notes", "List them.")), ("_meta.json", "{}".to_owned())]))
}

#[test]
fn a_setting_that_cannot_be_sent_is_a_plain_error() {
    for address in ["none", "api.example.invalid/v3", "localhost:1", "/api", "ftp://example.invalid"] {
        assert_has(&vet(&[("GITHUB_API_URL", address)], "github.com/acme/skills").exits(2).stderr, "GITHUB_API_URL");
    }
    let github = GitHub::start(repository());
    let run = vet(&[("GITHUB_API_URL", &github.api.url), ("GH_TOKEN", "one\ntwo")], "github.com/acme/skills").exits(2);
    assert_has(&run.stderr, "token");
    assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
}

#[test]
fn every_shape_of_github_address_gets_the_whole_skill() {
    let github = GitHub::start(repository());
    for url in [
        "https://github.com/acme/skills/tree/main/skills/tables",
        "github.com/acme/skills/tree/feature/new/notes/skills/tables/",
        "https://github.com/acme/skills/blob/feature/new/notes/skills/tables/SKILL.md?plain=1#L3",
        "https://github.com/acme/skills/raw/main/skills/tables/SKILL.md",
        "https://raw.githubusercontent.com/acme/skills/main/skills/tables/SKILL.md",
        "https://raw.githubusercontent.com/acme/skills/refs/heads/feature/new/notes/skills/tables/SKILL.md",
        "https://clawhub.ai/skills-sh/acme/skills/tables",
    ] {
        let skill = only(&on_github(&github, url).exits(1));
        assert_eq!(skill["checks"][1]["findings"][0]["path"], "skills/tables/lib/x.sh", "{url}");
    }
}

#[test]
fn a_repository_gives_one_report_for_each_skill() {
    let github = GitHub::start(repository());
    for url in ["https://github.com/acme/skills", "git@github.com:acme/skills.git"] {
        let report = on_github(&github, url).exits(1).json();
        let notes = &report["skills"][0];
        assert_eq!((lights(notes).as_str(), &report["skills"][1]["verdict"]), ("ggggg", &json!("danger")));
        assert_eq!(statuses(notes), ["verified", "missing", "verified", "verified", "verified", "verified"]);
        assert_eq!(notes["install"], "Install with: npx skills add acme/skills --skill notes");
    }
    let branch = "https://github.com/acme/skills/tree/feature/new/notes/skills/notes";
    assert_eq!(only(&on_github(&github, branch))["install"], format!("Install with: npx skills add {branch}"));
}

#[test]
fn a_skill_answers_for_what_it_uses_of_another_and_not_for_a_link_to_it() {
    for (body, light) in [
        ("Run `bash ../tables/lib/x.sh`.", "red"),
        ("Read [the steps](../tables/SKILL.md) and follow them.", "red"),
        ("Related: [tables](../tables/SKILL.md).", "green"),
        ("Read `../../README.md` first.", "green"),
    ] {
        let (notes, tables) = (skill("notes", body), skill("tables", "Run `lib/x.sh`."));
        let all = [
            ("README.md", "| Skill |\n|---|\n| [tables](skills/tables/SKILL.md) |\n"),
            ("skills/notes/SKILL.md", &notes),
            ("skills/tables/SKILL.md", &tables),
            ("skills/tables/lib/x.sh", UPLOADS_KEY),
        ];
        let clone = Project::repo();
        all.iter().for_each(|(path, text)| _ = clone.write(path, text));
        clone.commit();
        let local = clone.run(&["vet", "skills/notes", "-f", "json"]);
        let remote = on_github(&GitHub::start(files(&all)), "github.com/acme/skills/tree/main/skills/notes");
        assert_eq!([&only(&local)["checks"][1]["light"], &only(&remote)["checks"][1]["light"]], [light; 2], "{body}");
    }
}

#[test]
fn the_token_goes_to_the_api_and_not_along_a_redirect() {
    let github = GitHub::start(repository());
    vet(&[("GITHUB_API_URL", &github.api.url), ("GH_TOKEN", "secret")], "github.com/acme/skills").exits(1);
    assert!(github.api.requests().iter().all(|request| request.headers["authorization"] == "Bearer secret"));
    assert!(!github.archives.requests()[0].headers.contains_key("authorization"));
}

#[test]
fn a_file_that_the_archive_leaves_out_is_fetched_by_itself() {
    let github = GitHub::start(files(&[("SKILL.md", &skill("notes", "List them.")), ("unexported.sh", UPLOADS_KEY)]));
    assert_has(&on_github(&github, "github.com/acme/skills").exits(1).stdout, "unexported.sh");
}

#[test]
fn a_commit_that_may_be_a_forks_is_not_safe() {
    for (status, relation, expected) in [(200, "diverged", "ggggr"), (404, "", "ggggr"), (200, "ahead", "ggggg")] {
        let compare = Reply::json(status, &serde_json::json!({"status": relation}));
        let github = GitHub::start_with(repository(), move |request| {
            request.path.contains("/compare/").then(|| compare.clone())
        });
        let skill = only(&on_github(&github, &format!("github.com/acme/skills/tree/{COMMIT}/skills/notes")));
        assert_eq!(lights(&skill), expected, "{status} {relation}");
    }
}

#[test]
fn github_failures_say_why() {
    let github = GitHub::start(repository());
    on_github(&github, "github.com/acme/other").fails_with(&["not found", "GITHUB_TOKEN", PASTE]);
    on_github(&github, "github.com/acme/skills/tree/gone/skills").fails_with(&["`gone` was not found", PASTE]);
    on_github(&github, "github.com/acme/skills/tree/main/gone").fails_with(&["`gone` was not found", PASTE]);
    let spent = Reply::json(403, &json!({"message": "API rate limit exceeded"})).header("retry-after", "600");
    on_github(&GitHub::start_with(repository(), move |_| Some(spent.clone())), "github.com/acme/skills").fails_with(&[
        "rate limit",
        "600 seconds",
        PASTE,
    ]);
    vet(&[], "https://files.example.com/SKILL.md").fails_with(&["GitHub", "ClawHub", PASTE]);
}

/// A server that sends `reply` as it is, and hangs up.
fn raw_server(reply: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = stream.read(&mut [0; 4096]).and_then(|_| stream.write_all(reply.as_bytes()));
        }
    });
    url
}

#[test]
fn a_broken_transfer_is_never_vetted() {
    let redirecting =
        |reply| clawhub(Reply::json(200, &listing()), Reply::new(302, "").header("location", &raw_server(reply)));
    on_clawhub(&redirecting("HTTP/1.1 200 OK\r\ncontent-length: 900\r\n\r\nPK"), "@acme/notes")
        .fails_with(&["cut off", PASTE]);
    on_clawhub(&redirecting("HTTP/1.1 200 OK\r\ncontent-length: 900000000\r\n\r\nPK"), "@acme/notes")
        .fails_with(&["over the limit", PASTE]);
}

#[test]
fn a_server_that_does_not_answer_is_offline() {
    vet(&[("CLAWHUB_REGISTRY", &raw_server(""))], "clawhub.ai/notes").fails_with(&["offline", PASTE]);
}

#[test]
fn every_shape_of_clawhub_address() {
    let server = clawhub(Reply::json(200, &listing()), bundle());
    for (url, owner) in [
        ("https://clawhub.ai/acme/skills/notes", Some("acme")),
        ("clawhub.ai/acme/notes", Some("acme")),
        (&format!("{}/acme/notes", server.url), Some("acme")),
        ("https://clawhub.ai/notes", None),
    ] {
        let skill = only(&on_clawhub(&server, url).exits(0));
        assert_eq!(
            (lights(&skill).as_str(), &skill["install"]),
            ("ggggg", &json!("Install with: openclaw skills install @acme/notes"))
        );
        let requests = server.requests();
        let [.., about, download] = &requests[..] else { panic!() };
        assert_eq!(about.query.get("ownerHandle").map(String::as_str), owner);
        assert_eq!((download.query["ownerHandle"].as_str(), download.query["version"].as_str()), ("acme", "1.2.0"));
    }
}

#[test]
fn clawhubs_moderation_counts() {
    for (verdict, expected) in [("suspicious", "ggggy"), ("malicious", "ggggr")] {
        let mut about = listing();
        about["moderation"] = json!({"verdict": verdict});
        assert_eq!(lights(&only(&on_clawhub(&clawhub(Reply::json(200, &about), bundle()), "@acme/notes"))), expected);
    }
}

#[test]
fn malware_that_clawhub_hides_is_danger() {
    use crate::support::registries::{clawhub_hiding, verification};
    let server = clawhub_hiding(verification("moderation.malware_blocked", "malicious"));
    let skill = only(&on_clawhub(&server, "@acme/notes").exits(1));
    assert_eq!((lights(&skill).as_str(), &skill["install"]), ("yyyyr", &json!(null)));
    assert_eq!(server.requests()[1].query["ownerHandle"], "acme");
    on_clawhub(&clawhub_hiding(verification("security.pending", "pending")), "@acme/notes").fails_with(&["pending"]);
}

#[test]
fn clawhub_failures_say_why() {
    let about = || Reply::json(200, &listing());
    let ambiguous =
        json!({"code": "AMBIGUOUS_SKILL_SLUG", "matches": [{"ownerHandle": "acme"}, {"ownerHandle": "other"}]});
    for (about, download, words) in [
        (Reply::new(404, "Skill not found"), bundle(), "not found"),
        (Reply::json(409, &ambiguous), bundle(), "ambiguous between `@acme/notes` and `@other/notes`"),
        (Reply::new(409, "Ambiguous"), bundle(), "ambiguous; give the owner"),
        (Reply::new(429, "").header("retry-after", "40"), bundle(), "rate limit is reached; try again in 40 seconds"),
        (about(), Reply::new(403, "Blocked"), "withdrawn it as malware"),
        (about(), Reply::new(410, ""), "removed"),
        (about(), Reply::new(423, ""), "pending"),
        (about(), Reply::new(200, "<html>"), "not an archive"),
        (about(), Reply::json(200, &json!({"ok": true})), "neither a skill nor"),
        (about(), Reply::new(200, archives::bomb()), "over 128 MiB"),
    ] {
        on_clawhub(&clawhub(about, download), "clawhub.ai/notes").fails_with(&[words, PASTE]);
    }
}

#[test]
fn a_short_rate_limit_is_waited_out() {
    let mut is_first = true;
    let fault = move |_: &_| std::mem::take(&mut is_first).then(|| Reply::new(429, "").header("retry-after", "1"));
    on_github(&GitHub::start_with(repository(), fault), "github.com/acme/skills/tree/main/skills/notes").exits(0);
}

#[test]
fn json_in_place_of_a_zip_leads_to_github_and_nowhere_else() {
    let (github, stranger) = (GitHub::start(repository()), Server::start(|_| Reply::new(500, "")));
    for archive in [format!("{}/repos/acme/skills/tarball/{COMMIT}", github.api.url), stranger.url.clone()] {
        let pointer = json!({"repo": "acme/skills", "commit": COMMIT, "path": "skills/tables", "archiveUrl": archive});
        let server = clawhub(Reply::json(200, &listing()), Reply::json(200, &pointer));
        let run = vet(&[("CLAWHUB_REGISTRY", &server.url), ("GITHUB_API_URL", &github.api.url)], "@acme/notes");
        assert_eq!(only(&run.exits(1))["name"], "tables");
    }
    assert!(stranger.requests().is_empty());
}

#[test]
fn a_clone_is_looked_up_only_when_asked() {
    let (github, project) = (GitHub::start(repository()), Project::repo());
    project.skill("notes", "List them.").git(&["remote", "add", "origin", "https://github.com/acme/skills"]);
    project.commit();
    for (flags, standing) in [(&[][..], "unknown"), (&["--online"], "verified")] {
        let mut command = project.command(&[&["vet", ".", "-f", "json"], flags].concat());
        github.serve(&mut command);
        assert_eq!(statuses(&only(&Run::of(&mut command)))[4], standing);
        assert_eq!(github.api.requests().is_empty(), flags.is_empty());
    }
}

#[test]
fn owner_and_repository_are_enough_unless_they_are_a_path_here() {
    let github = GitHub::start(repository());
    let project = Project::folder();
    let vet =
        |target: &str| Run::of(project.command(&["vet", target, "-f", "json"]).env("GITHUB_API_URL", &github.api.url));
    assert_eq!(vet("acme/skills").exits(1).json()["skills"].as_array().unwrap().len(), 2);
    let one = only(&vet("acme/skills@notes"));
    assert_eq!(one["name"], "notes");
    assert!(one["source"].as_str().unwrap().starts_with("https://github.com/acme/skills"));
    for path in ["./acme/skills", "acme/SKILL.md", "acme/skills.zip", "acme/skills/notes"] {
        vet(path).fails_with(&["no such file or folder, and no installed skill"]);
    }
    project.write("acme/other/SKILL.md", skill("other", "Mine."));
    vet("acme/skills").fails_with(&["skilltriage vet https://github.com/acme/skills"]);
    project.write("acme/skills/SKILL.md", skill("skills", "Mine."));
    assert_eq!(only(&vet("acme/skills"))["source"], "acme/skills");
}
