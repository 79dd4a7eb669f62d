//! Keeps one comment on a pull request, and posts each suggestion once.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use octocrab::models::{issues, pulls};
use serde_json::{Value, json};

use super::owner_and_name;
use crate::finding::Id;
use crate::limits;
use crate::net::github::{Api, PAGE, unexpected};
use crate::net::{Failure, retry};
use crate::report::suggestions::Suggestion;

const OUTSIDE_THE_DIFF: u16 = 422;
const WORKFLOW_USER: &str = "github-actions[bot]";

/// Whose token it is, once that has been asked.
type Login = OnceCell<Option<String>>;

pub struct Thread<'a> {
    pub api: &'a Api,
    pub repository: &'a str,
    pub number: u64,
    pub category: &'a str,
    /// The pull request's head when this run began, and the run's id. Later runs have higher ids.
    pub head: &'a str,
    pub run: u64,
    pub graphql_url: Option<&'a str>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Posted {
    Created,
    Updated,
    Unchanged,
    NotNeeded,
    /// The comment is about a later commit.
    Superseded,
}

/// What to do when the pull request has no comment of ours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfAbsent {
    Create,
    Skip,
}

impl Thread<'_> {
    /// Edits our comment.
    pub fn post(&self, report: &str, if_absent: IfAbsent) -> Result<Posted, Failure> {
        let body = format!("{}\n<!-- head {} run {} -->\n{report}", self.marker(), self.head, self.run);
        let ((owner, name), login) = (owner_and_name(self.repository), OnceCell::new());
        // A POST that failed may still have gone through, so every try looks for the comment first.
        retry(limits::LONGEST_WAIT, || match self.find(&login)? {
            Some(found) if found.body.as_ref() == Some(&body) => Ok(Posted::Unchanged),
            Some(found) if self.is_newer(found.body.as_deref().unwrap_or_default()) => Ok(Posted::Superseded),
            Some(found) => {
                // Octocrab's `update_comment` sends POST, where the API documents PATCH.
                let path = format!("/repos/{}/issues/comments/{}", self.repository, found.id);
                let edit = json!({ "body": body });
                self.api.call::<issues::Comment>(async |github| github.patch(path, Some(&edit)).await)?;
                Ok(Posted::Updated)
            }
            None if if_absent == IfAbsent::Create => {
                self.api.call(async |github| github.issues(owner, name).create_comment(self.number, &body).await)?;
                Ok(Posted::Created)
            }
            None => Ok(Posted::NotNeeded),
        })
    }

    fn marker(&self) -> String {
        match self.category {
            "" => "<!-- skilltriage -->".to_owned(),
            category => format!("<!-- skilltriage {} -->", Id::of([category]).short()),
        }
    }

    /// Octocrab's model refuses a comment whose author is gone, so only those that may be ours are read with it.
    fn find(&self, login: &Login) -> Result<Option<issues::Comment>, Failure> {
        let (path, marker) = (format!("/repos/{}/issues/{}/comments", self.repository, self.number), self.marker());
        let all: Vec<Value> = self.api.list(async |github| github.get(path, Some(&[("per_page", PAGE)])).await)?;
        let is_marked = |comment: &Value| comment["body"].as_str().is_some_and(|body| body.starts_with(&marker));
        for marked in all.into_iter().filter(|comment| is_marked(comment) && !comment["user"].is_null()) {
            let comment: issues::Comment = serde_json::from_value(marked).map_err(|error| unexpected(&error))?;
            if self.is_us(&comment.user.login, login)? {
                return Ok(Some(comment));
            }
        }
        Ok(None)
    }

    /// Anyone can post our marker, so the author counts too.
    fn is_us(&self, author: &str, login: &Login) -> Result<bool, Failure> {
        if author == WORKFLOW_USER {
            return Ok(true);
        }
        let own = login.get().cloned().map_or_else(|| self.login(), Ok)?;
        Ok(login.get_or_init(|| own).as_deref() == Some(author))
    }

    fn has_posted(&self, comments: &[pulls::Comment], marker: &str, login: &Login) -> Result<bool, Failure> {
        let marked = comments.iter().filter(|comment| comment.body.starts_with(marker));
        for author in marked.filter_map(|comment| comment.user.as_ref()) {
            if self.is_us(&author.login, login)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Posts each suggestion that the pull request does not have yet. GitHub takes them only on lines of the diff.
    pub fn suggest(&self, suggestions: &[Suggestion]) -> Result<(), Failure> {
        let ((owner, name), login) = (owner_and_name(self.repository), OnceCell::new());
        let mut tried = BTreeSet::new();
        retry(limits::LONGEST_WAIT, || {
            let posted = self.api.list(async |github| {
                github.pulls(owner, name).list_comments(Some(self.number)).per_page(PAGE).send().await
            })?;
            for suggestion in suggestions {
                let marker = format!("<!-- skilltriage fix {} -->", suggestion.id);
                if tried.len() >= limits::SUGGESTIONS
                    || tried.contains(&suggestion.id)
                    || self.has_posted(&posted, &marker, &login)?
                {
                    continue;
                }
                match self.post_suggestion(suggestion, &marker) {
                    Err(failure) if failure.status != OUTSIDE_THE_DIFF => return Err(failure),
                    _ => tried.insert(suggestion.id),
                };
            }
            Ok(())
        })
    }

    fn post_suggestion(&self, suggestion: &Suggestion, marker: &str) -> Result<pulls::Comment, Failure> {
        let Suggestion { path, first_line, last_line, body, .. } = suggestion;
        let body = format!("{marker}\n{body}");
        let mut comment =
            json!({"body": body, "commit_id": self.head, "path": path, "line": last_line, "side": "RIGHT"});
        if first_line < last_line {
            (comment["start_line"], comment["start_side"]) = (json!(first_line), json!("RIGHT"));
        }
        let route = format!("/repos/{}/pulls/{}/comments", self.repository, self.number);
        self.api.call(async |github| github.post(route, Some(&comment)).await)
    }

    /// Whose token this is. `/user` is closed to an app's, and GraphQL is not.
    fn login(&self) -> Result<Option<String>, Failure> {
        match self.api.call(async |github| github.current().user().await) {
            Ok(user) => return Ok(Some(user.login)),
            Err(failure) if !failure.is_denied() => return Err(failure),
            Err(_) => {}
        }
        let Some(url) = self.graphql_url else { return Ok(None) };
        let query = json!({"query": "{viewer{login}}"});
        match self.api.call::<Value>(async |github| github.post(url, Some(&query)).await) {
            Err(failure) if failure.is_denied() => Ok(None),
            reply => Ok(reply?["data"]["viewer"]["login"]
                .as_str()
                .map(|login| format!("{}[bot]", login.trim_end_matches("[bot]")))),
        }
    }

    fn is_newer(&self, body: &str) -> bool {
        let stamp: Vec<&str> = body.lines().nth(1).unwrap_or_default().split(' ').collect();
        let ["<!--", "head", head, "run", run, "-->"] = stamp[..] else { return false };
        if head == self.head {
            return false;
        }
        let (owner, name) = owner_and_name(self.repository);
        let ask = || self.api.call(async |github| github.pulls(owner, name).get(self.number).await);
        match retry(limits::LONGEST_WAIT, ask) {
            Ok(pull) if pull.head.sha == self.head => false,
            Ok(pull) if pull.head.sha == head => true,
            _ => run.parse().is_ok_and(|run: u64| run > self.run),
        }
    }
}
