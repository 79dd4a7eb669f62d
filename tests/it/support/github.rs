//! One private repository on GitHub, as a workflow's token sees it: over git and over the REST API.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use base64::Engine;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::server::{Reply, Request, Server};
use super::{openapi, replies, smart_http};

pub const TOKEN: &str = "token-for-the-mock";
pub const REPOSITORY: &str = "acme/skills";
pub const BOT: &str = "github-actions[bot]";
/// The author of a comment whose account was deleted.
pub const GONE: &str = "";
pub const MOST_CHARACTERS: usize = 65_536;

pub struct GitHub {
    pub server: Server,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    /// The head of pull request 7.
    pub head: String,
    /// If there are any, processing an upload fails with them.
    pub sarif_errors: Vec<String>,
    pub comments: Vec<Comment>,
    pub uploads: Vec<Upload>,
    /// The open pull requests. All that follows is about number 7.
    pub pulls: Vec<Value>,
    pub pull_commits: Vec<Value>,
    pub reviews: Vec<Review>,
    pub force_pushes: Vec<Timestamp>,
    pub review_comments: Vec<Value>,
    /// Each status as it was sent, after the commit that it is on.
    pub statuses: Vec<(String, Value)>,
    /// Whose token it is, if not the workflow's.
    pub person: Option<&'static str>,
    origin: PathBuf,
    faults: Vec<Fault>,
    garbles: Vec<Fault>,
    departures: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comment {
    pub author: String,
    pub body: String,
}

#[derive(Clone, Debug)]
pub struct Review {
    pub login: &'static str,
    pub state: &'static str,
    pub commit: String,
    pub at: Timestamp,
}

#[derive(Clone, Debug)]
pub struct Upload {
    pub commit: String,
    pub reference: String,
    pub sarif: Value,
}

/// A reply that stands in, once, for the next call of `method` on a path that ends in `path`.
pub struct Fault {
    pub method: &'static str,
    pub path: &'static str,
    pub reply: Reply,
    /// Whether the call takes effect all the same.
    pub takes_effect: bool,
}

pub fn error(status: u16, message: &str) -> Reply {
    Reply::json(status, &json!({ "message": message }))
}

pub fn in_hours(hours: i64) -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second()).unwrap() + SignedDuration::from_hours(hours)
}

/// The token as git's requests carry it.
pub fn basic_secret() -> String {
    base64::engine::general_purpose::STANDARD.encode(format!("x-access-token:{TOKEN}"))
}

impl GitHub {
    pub fn start(origin: PathBuf) -> Self {
        let state = Arc::new(Mutex::new(State { origin, ..State::default() }));
        let shared = state.clone();
        Self { server: Server::start(move |request| shared.lock().unwrap().answer(request)), state }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn inject(&self, fault: Fault) {
        self.state().faults.push(fault);
    }

    pub fn refuse(&self, method: &'static str, path: &'static str, reply: Reply) {
        self.inject(Fault { method, path, reply, takes_effect: false });
    }

    /// A fault whose reply is a proxy's, and so is not held to GitHub's description.
    pub fn garble(&self, method: &'static str, path: &'static str, body: &str, takes_effect: bool) {
        self.state().garbles.push(Fault { method, path, reply: Reply::new(200, body), takes_effect });
    }

    pub fn add_comment(&self, author: &str, body: &str) {
        self.state().comments.push(Comment { author: author.to_owned(), body: body.to_owned() });
    }

    pub fn comments(&self) -> Vec<Comment> {
        self.state().comments.clone()
    }

    /// The body of the only comment.
    #[track_caller]
    pub fn comment(&self) -> String {
        let mut comments = self.comments();
        assert_eq!(comments.len(), 1, "{comments:#?}");
        comments.remove(0).body
    }

    pub fn uploads(&self) -> Vec<Upload> {
        self.state().uploads.clone()
    }

    /// How many calls of `method` had `part` in their path.
    pub fn calls(&self, method: &str, part: &str) -> usize {
        self.server.requests().iter().filter(|request| request.method == method && request.path.contains(part)).count()
    }
}

impl Drop for GitHub {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.state().departures, [""; 0]);
        }
    }
}

impl State {
    fn answer(&mut self, request: &Request) -> Reply {
        if let Some(garble) = take(&mut self.garbles, request) {
            return self.fail(garble, request);
        }
        let reply = match take(&mut self.faults, request) {
            Some(fault) => self.fail(fault, request),
            None => self.route(request),
        };
        if !request.path.contains(".git/") {
            self.departures.extend(openapi::departures(request, &reply));
        }
        reply
    }

    fn fail(&mut self, fault: Fault, request: &Request) -> Reply {
        if fault.takes_effect {
            self.route(request);
        }
        fault.reply
    }

    fn route(&mut self, request: &Request) -> Reply {
        let is_git = request.path.starts_with(&format!("/{REPOSITORY}.git/"));
        let secret = if is_git { basic_secret() } else { TOKEN.to_owned() };
        if !request.headers.get("authorization").is_some_and(|value| value.ends_with(&secret)) {
            return error(401, "Bad credentials");
        }
        if is_git {
            return smart_http::serve(&self.origin, request);
        }
        let path = request.path.trim_start_matches("/api/v3");
        let path = path.strip_prefix(&format!("/repos/{REPOSITORY}/")).unwrap_or(path);
        match (request.method.as_str(), &path.split('/').collect::<Vec<_>>()[..]) {
            ("GET", ["", "user"]) => match self.person {
                Some(login) => Reply::json(200, &replies::user(login)),
                None => error(403, "Resource not accessible by integration"),
            },
            ("GET", ["pulls"]) => {
                let is_asked =
                    |pull: &&Value| request.query.get("head").is_none_or(|head| *head == label(&pull["head"]));
                page(request, self.pulls.iter().filter(is_asked).cloned().map(replies::pull))
            }
            ("GET", ["pulls", "7", "comments"]) => page(request, self.review_comments.iter().cloned()),
            ("POST", ["pulls", "7", "comments"]) => self.review(request.json()),
            ("GET", ["issues", "7", "timeline"]) => {
                let shown = |at| json!({"event": "head_ref_force_pushed", "created_at": at});
                page(request, self.force_pushes.iter().map(shown))
            }
            ("POST", ["statuses", commit]) => {
                let status = request.json();
                if status["description"].as_str().is_some_and(|text| text.chars().count() > 140) {
                    return error(422, "description is too long (maximum is 140 characters)");
                }
                let made = json!({"id": self.statuses.len() + 1, "state": status["state"]});
                self.statuses.push(((*commit).to_owned(), status));
                Reply::json(201, &made)
            }
            ("GET", ["pulls", "7"]) => {
                let side = |name: &str| json!({"sha": self.head, "ref": name, "repo": {"full_name": REPOSITORY}});
                Reply::json(200, &replies::pull(json!({"number": 7, "head": side("topic"), "base": side("main")})))
            }
            ("GET", ["pulls", "7", "commits"]) => page(request, self.pull_commits.iter().cloned()),
            ("GET", ["pulls", "7", "reviews"]) => {
                let shown = |Review { login, state, commit, at }: &_| {
                    let user = replies::user(login);
                    replies::review(json!({"user": user, "state": state, "commit_id": commit, "submitted_at": at}))
                };
                page(request, self.reviews.iter().map(shown))
            }
            ("GET", ["collaborators", login, "permission"]) => {
                Reply::json(200, &json!({"permission": if *login == "maintainer" { "write" } else { "read" }}))
            }
            ("GET", ["issues", "7", "comments"]) => {
                page(request, (0..self.comments.len()).map(|index| self.shown(index)))
            }
            ("POST", ["issues", "7", "comments"]) => self.save(None, request),
            ("PATCH", ["issues", "comments", id]) => match id.parse::<usize>() {
                Ok(id) if (1..=self.comments.len()).contains(&id) => self.save(Some(id - 1), request),
                _ => error(404, "Not Found"),
            },
            ("POST", ["code-scanning", "sarifs"]) => match unpack(&request.json()) {
                Some(upload) => {
                    self.uploads.push(upload);
                    Reply::json(202, &json!({"id": "receipt"}))
                }
                None => error(400, "The SARIF is not base64 of gzip"),
            },
            ("GET", ["code-scanning", "sarifs", "receipt"]) => {
                let status = if self.sarif_errors.is_empty() { "complete" } else { "failed" };
                Reply::json(200, &json!({"processing_status": status, "errors": self.sarif_errors}))
            }
            _ => error(404, "Not Found"),
        }
    }

    fn shown(&self, index: usize) -> Value {
        let Comment { author, body } = &self.comments[index];
        let user = (author != GONE).then(|| replies::user(author));
        replies::comment(json!({"id": index + 1, "body": body, "user": user}))
    }

    /// Takes a review comment only if one hunk of the diff holds its lines.
    fn review(&mut self, mut comment: Value) -> Reply {
        let last = comment["line"].as_u64().unwrap();
        let first = comment["start_line"].as_u64();
        let range = format!("main...{}", comment["commit_id"].as_str().unwrap());
        let mut git = super::bare("git");
        git.env("PATH", std::env::var_os("PATH").unwrap()).current_dir(&self.origin);
        let diff = git.args(["diff", &range, "--", comment["path"].as_str().unwrap()]).output().unwrap().stdout;
        let holds = |hunk: &str| {
            let new = hunk.split(' ').nth(2).unwrap().trim_start_matches('+');
            let (start, count) = new.split_once(',').unwrap_or((new, "1"));
            let [start, count] = [start, count].map(|number| number.parse::<u64>().unwrap());
            start <= first.unwrap_or(last) && last < start + count
        };
        let is_in_diff = String::from_utf8_lossy(&diff).lines().filter(|line| line.starts_with("@@ ")).any(holds);
        if !is_in_diff || first.is_some_and(|first| first >= last) {
            return error(422, "Validation Failed");
        }
        comment["id"] = json!(self.review_comments.len() + 1);
        comment["user"] = replies::user(self.person.unwrap_or(BOT));
        let comment = replies::review_comment(comment);
        self.review_comments.push(comment.clone());
        Reply::json(201, &comment)
    }

    fn save(&mut self, index: Option<usize>, request: &Request) -> Reply {
        let body = request.json()["body"].as_str().unwrap_or_default().to_owned();
        if body.is_empty() || body.chars().count() > MOST_CHARACTERS {
            return error(422, "Body is empty or too long (maximum is 65536 characters)");
        }
        if let Some(index) = index {
            self.comments[index].body = body;
            return Reply::json(200, &self.shown(index));
        }
        self.comments.push(Comment { author: self.person.unwrap_or(BOT).to_owned(), body });
        Reply::json(201, &self.shown(self.comments.len() - 1))
    }
}

fn take(faults: &mut Vec<Fault>, request: &Request) -> Option<Fault> {
    let matches = |fault: &Fault| fault.method == request.method && request.path.ends_with(fault.path);
    faults.iter().position(matches).map(|index| faults.remove(index))
}

/// `OWNER:BRANCH`
fn label(head: &Value) -> String {
    let owner = head["repo"]["full_name"].as_str().unwrap().split('/').next().unwrap();
    format!("{owner}:{}", head["ref"].as_str().unwrap())
}

fn page(request: &Request, all: impl Iterator<Item = Value>) -> Reply {
    let number = |name: &str, default: usize| request.query.get(name).map_or(default, |text| text.parse().unwrap());
    let (size, page) = (number("per_page", 30).min(100), number("page", 1));
    let mut rest = all.skip(size * (page - 1));
    let reply = Reply::json(200, &rest.by_ref().take(size).collect());
    if rest.next().is_none() {
        return reply;
    }
    let next = format!("http://{}{}?per_page={size}&page={}", request.headers["host"], request.path, page + 1);
    reply.header("link", &format!("<{next}>; rel=\"next\""))
}

fn unpack(body: &Value) -> Option<Upload> {
    let packed = base64::engine::general_purpose::STANDARD.decode(body["sarif"].as_str()?).ok()?;
    Some(Upload {
        commit: body["commit_sha"].as_str()?.to_owned(),
        reference: body["ref"].as_str()?.to_owned(),
        sarif: serde_json::from_reader(flate2::read::GzDecoder::new(&packed[..])).ok()?,
    })
}
