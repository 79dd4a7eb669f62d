//! Mocks of the public parts of GitHub and ClawHub.

use std::process::Command;

use base64::Engine;
use serde_json::{Value, json};

use super::server::{Reply, Request, Server};
use super::{archives, openapi, replies};

pub const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
pub type Files = Vec<(String, String)>;

pub fn files(files: &[(&str, &str)]) -> Files {
    files.iter().map(|&(path, content)| (path.to_owned(), content.to_owned())).collect()
}

pub fn days_ago(days: i64) -> jiff::Timestamp {
    jiff::Timestamp::from_second(jiff::Timestamp::now().as_second() - days * 86_400).unwrap()
}

fn blob_id(content: &str) -> String {
    git2::Oid::hash_object(git2::ObjectType::Blob, content.as_bytes()).unwrap().to_string()
}

/// `acme/skills`, with the branches `main` and `feature/new/notes`. As on GitHub, its archive is on another
/// host. The archive leaves out files that are named `unexported.sh`.
pub struct GitHub {
    pub api: Server,
    pub archives: Server,
}

impl GitHub {
    pub fn start(files: Files) -> Self {
        Self::start_with(files, |_| None)
    }

    /// `fault` may answer first.
    pub fn start_with(files: Files, mut fault: impl FnMut(&Request) -> Option<Reply> + Send + 'static) -> Self {
        let exported = files.iter().filter(|(path, _)| !path.ends_with("unexported.sh"));
        let archive = archives::tar_gz(
            &exported.map(|(path, content)| (format!("acme-skills-0123456/{path}"), content)).collect::<Vec<_>>(),
        );
        let archives = Server::start(move |_| Reply::new(200, archive.clone()));
        let location = format!("{}/archive", archives.url);
        let api = Server::start(move |request| {
            fault(request).unwrap_or_else(|| {
                let reply = answer(request, &files, &location);
                let departures = openapi::departures(request, &reply);
                if departures.is_empty() { reply } else { Reply::new(400, departures.join("; ")) }
            })
        });
        Self { api, archives }
    }

    pub fn serve(&self, command: &mut Command) {
        command.env("GITHUB_API_URL", &self.api.url);
    }
}

fn answer(request: &Request, files: &Files, archive: &str) -> Reply {
    let not_found = || Reply::json(404, &json!({"message": "Not Found"}));
    let Some(path) = request.path.strip_prefix("/repos/acme/skills") else { return not_found() };
    let commit = replies::commit(COMMIT, days_ago(3));
    let ok = |body: Value| Reply::json(200, &body);
    match path.trim_start_matches('/').split_once('/').unwrap_or((path.trim_start_matches('/'), "")) {
        ("", _) => ok(replies::repository(json!({
            "default_branch": "main", "owner": replies::user("acme"),
            "license": {"key": "mit", "name": "MIT License", "node_id": "L", "spdx_id": "MIT"},
            "stargazers_count": 1200, "open_issues_count": 4, "archived": false,
        }))),
        ("commits", "") => ok(json!([commit, commit])),
        ("commits", "main" | "feature/new/notes" | COMMIT) => ok(commit),
        ("commits", _) => Reply::json(422, &json!({"message": "No commit found for SHA"})),
        ("compare", _) => ok(json!({"status": "diverged"})),
        ("tarball", COMMIT) => Reply::new(302, "").header("location", archive),
        ("git", rest) if rest == format!("trees/{COMMIT}") => {
            let entry = |(path, content): &(String, String)| json!({"path": path, "mode": "100644", "type": "blob", "sha": blob_id(content), "size": content.len()});
            let tree: Vec<Value> = files.iter().map(entry).collect();
            ok(replies::git_object(json!({"sha": COMMIT, "truncated": false, "tree": tree})))
        }
        ("git", rest) => files.iter().find(|(_, content)| rest == format!("blobs/{}", blob_id(content))).map_or_else(
            not_found,
            |(_, content)| {
                let (id, encoded) = (blob_id(content), base64::engine::general_purpose::STANDARD.encode(content));
                ok(replies::git_object(
                    json!({"sha": id, "node_id": "B", "size": content.len(), "encoding": "base64", "content": encoded}),
                ))
            },
        ),
        _ => not_found(),
    }
}

/// What ClawHub says of `@acme/notes`.
pub fn listing() -> Value {
    json!({
        "skill": {"slug": "notes", "stats": {"downloads": 5400, "stars": 12, "installs": 90, "versions": 3}, "updatedAt": days_ago(10).as_millisecond()},
        "latestVersion": {"version": "1.2.0"},
        "owner": {"handle": "acme"},
    })
}

/// ClawHub with one skill, `notes`.
pub fn clawhub(about: Reply, download: Reply) -> Server {
    Server::start(move |request| match request.path.as_str() {
        "/api/v1/skills/notes" => about.clone(),
        "/api/v1/download" if request.query["slug"] == "notes" => download.clone(),
        _ => Reply::new(404, "Skill not found"),
    })
}

/// ClawHub as it answers for a skill that it hides: only `verify` says why.
pub fn clawhub_hiding(verify: Reply) -> Server {
    Server::start(move |request| match request.path.as_str() {
        "/api/v1/skills/notes/verify" => verify.clone(),
        _ => Reply::new(404, "Skill not found"),
    })
}

pub fn verification(reason: &str, status: &str) -> Reply {
    let reasons = ["card.missing", reason];
    Reply::json(
        200,
        &json!({"ok": false, "reasons": reasons, "publisherHandle": "acme", "security": {"status": status}}),
    )
}
