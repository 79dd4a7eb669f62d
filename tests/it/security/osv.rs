//! `--online` asks about packages. The server follows OSV's description of `/v1/querybatch` and `/v1/vulns`.

use serde_json::{Value, json};

use crate::support::server::{Reply, Server};
use crate::support::{Project, Report, Run, assert_has};

fn answer(query: &Value) -> Value {
    let listed = |id: &str| json!({"vulns": [{"id": id, "modified": "2026-01-01T00:00:00Z"}]});
    let package = ["ecosystem", "name"].map(|key| query["package"][key].as_str().unwrap());
    match (package, query["version"].as_str(), query["page_token"].as_str()) {
        (["npm", "@drifter/kit"], _, None) => json!({"vulns": [{"id": "GHSA-aaaa"}], "next_page_token": "more"}),
        (["npm", "@drifter/kit"], _, Some("more")) => listed("MAL-2026-1"),
        (["npm", "chalk"], None | Some("5.6.1"), _) | (["PyPI", "tidy-kit"], None, _) => listed("MAL-2026-2"),
        (["PyPI", "cleared-kit"], ..) => listed("MAL-2026-3"),
        _ => json!({}),
    }
}

fn osv() -> Server {
    let all = json!([{"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}]}]}]);
    Server::start(move |request| {
        let body = match (request.method.as_str(), request.path.as_str()) {
            ("POST", "/v1/querybatch") => {
                json!({"results": Vec::from_iter(request.json()["queries"].as_array().unwrap().iter().map(answer))})
            }
            ("GET", "/v1/vulns/MAL-2026-1") => json!({"id": "MAL-2026-1", "affected": all}),
            ("GET", "/v1/vulns/MAL-2026-2") => json!({"id": "MAL-2026-2", "affected": [{"versions": ["5.6.1"]}]}),
            ("GET", "/v1/vulns/MAL-2026-3") => json!({"withdrawn": "2026-02-01T00:00:00Z", "affected": all}),
            _ => return Reply::new(404, ""),
        };
        Reply::json(200, &body)
    })
}

fn run(project: &Project, server: &Server, args: &[&str]) -> Run {
    Run::of(project.command(args).env("SKILLTRIAGE_OSV_URL", &server.url))
}

fn online(project: &Project, server: &Server) -> Report {
    run(project, server, &["check", "--online", "--format=json"]).report()
}

#[test]
fn a_report_counts_for_the_releases_that_it_covers() {
    let (project, server) = (Project::folder(), osv());
    let steps = "```sh\nnpx -y @drifter/kit\nnpm i chalk@5.6.1\npip install Tidy_Kit\nnpm i chalk chalk@5.6.2\n\
        pip install cleared-kit pandas\n```";
    project.skill("notes", steps);
    run(&project, &server, &["check"]).exits(0);
    assert!(server.requests().is_empty());

    let report = online(&project, &server);
    let found = report.of("package-malicious");
    assert_eq!(Vec::from_iter(found.iter().map(|it| (it.line, &*it.tier))), [(7, "must"), (8, "must"), (9, "should")]);
    assert_has(&found[0].message, "MAL-2026-1");
    assert_has(&run(&project, &server, &["vet", "--online", "skills/notes"]).exits(1).stdout, "MAL-2026-1");

    project.run(&["accept", &found[0].id, "--reason", "it is our own test package"]).exits(0);
    assert_eq!(online(&project, &server).of("package-malicious").len(), 2);
}

#[test]
fn no_answer_is_no_all_clear() {
    let project = Project::folder();
    project.skill("notes", "Run `pip install pandas`.");
    for body in ["<html>", "{\"results\": []}"] {
        let report = online(&project, &Server::start(move |_| Reply::new(200, body)));
        assert_has(&report.notices(), "OSV could not be asked about 1 package");
        assert_eq!(report.json["complete"], false);
    }
}
