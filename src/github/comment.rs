//! Keeps one comment on a pull request, and posts each suggestion once.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use http::Method;
use serde_json::{Value, json};

use super::api::{Api, unexpected};
use crate::finding::Id;
use crate::limits;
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
        let (payload, login) = (json!({ "body": body }), OnceCell::new());
        // A POST that failed may still have gone through, so every try looks for the comment first.
        retry(limits::LONGEST_WAIT, || match self.find(&login)? {
            Some(found) if found["body"] == body => Ok(Posted::Unchanged),
            Some(found) if self.is_newer(found["body"].as_str().unwrap_or_default()) => Ok(Posted::Superseded),
            Some(found) => {
                // Octocrab's `update_comment` sends POST, where the API documents PATCH.
                let path = format!("/repos/{}/issues/comments/{}", self.repository, found["id"]);
                self.api.write(Method::PATCH, &path, &payload).map(|_| Posted::Updated)
            }
            None if if_absent == IfAbsent::Create => {
                self.api.write(Method::POST, &self.comments(), &payload).map(|_| Posted::Created)
            }
            None => Ok(Posted::NotNeeded),
        })
    }

    fn comments(&self) -> String {
        format!("/repos/{}/issues/{}/comments", self.repository, self.number)
    }

    fn marker(&self) -> String {
        match self.category {
            "" => "<!-- skilltriage -->".to_owned(),
            category => format!("<!-- skilltriage {} -->", Id::of([category]).short()),
        }
    }

    fn find(&self, login: &Login) -> Result<Option<Value>, Failure> {
        Ok(self.ours(&self.api.list(&self.comments())?, &self.marker(), login)?.cloned())
    }

    /// Anyone can post our marker, so the author counts too.
    fn ours<'c>(&self, comments: &'c [Value], marker: &str, login: &Login) -> Result<Option<&'c Value>, Failure> {
        for comment in comments.iter().filter(|it| it["body"].as_str().is_some_and(|body| body.starts_with(marker))) {
            let author = comment["user"]["login"].as_str().unwrap_or_default();
            if author == WORKFLOW_USER {
                return Ok(Some(comment));
            }
            let own = login.get().cloned().map_or_else(|| self.login(), Ok)?;
            if login.get_or_init(|| own).as_deref() == Some(author) {
                return Ok(Some(comment));
            }
        }
        Ok(None)
    }

    /// Posts each suggestion that the pull request does not have yet. GitHub takes them only on lines of the diff.
    pub fn suggest(&self, suggestions: &[Suggestion]) -> Result<(), Failure> {
        let (path, login) = (format!("/repos/{}/pulls/{}/comments", self.repository, self.number), OnceCell::new());
        let mut tried = BTreeSet::new();
        retry(limits::LONGEST_WAIT, || {
            let posted = self.api.list(&path)?;
            for Suggestion { id, path: file, first_line, last_line, body } in suggestions {
                let marker = format!("<!-- skilltriage fix {id} -->");
                if tried.len() >= limits::SUGGESTIONS
                    || tried.contains(id)
                    || self.ours(&posted, &marker, &login)?.is_some()
                {
                    continue;
                }
                let mut comment = json!({"body": format!("{marker}\n{body}"), "commit_id": self.head, "path": file, "line": last_line, "side": "RIGHT"});
                if first_line < last_line {
                    (comment["start_line"], comment["start_side"]) = (json!(first_line), json!("RIGHT"));
                }
                match self.api.write(Method::POST, &path, &comment) {
                    Err(failure) if failure.status != OUTSIDE_THE_DIFF => return Err(failure),
                    _ => tried.insert(*id),
                };
            }
            Ok(())
        })
    }

    /// Whose token this is. `/user` is closed to an app's, and GraphQL is not.
    fn login(&self) -> Result<Option<String>, Failure> {
        match self.api.once(Method::GET, "/user", None) {
            Ok(user) => return user["login"].as_str().map(|login| Some(login.to_owned())).ok_or_else(unexpected),
            Err(failure) if !failure.is_denied() => return Err(failure),
            Err(_) => {}
        }
        let Some(url) = self.graphql_url else { return Ok(None) };
        match self.api.once(Method::POST, url, Some(&json!({"query": "{viewer{login}}"}))) {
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
        let pull = self
            .api
            .call(&Method::GET, &format!("/repos/{}/pulls/{}", self.repository, self.number), None)
            .unwrap_or_default();
        match pull["head"]["sha"].as_str() {
            Some(current) if current == self.head => false,
            Some(current) if current == head => true,
            _ => run.parse().is_ok_and(|run: u64| run > self.run),
        }
    }
}
