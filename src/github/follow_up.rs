//! A `workflow_run` event. Of the run that it follows, only the commit and where that came from are believed.

use anyhow::{Context, Result, bail};
use octocrab::models::StatusState;
use octocrab::models::pulls::PullRequest;
use octocrab::params::State;

use super::event::Event;
use super::{owner_and_name, runner};
use crate::limits;
use crate::net::github::{Api, PAGE};
use crate::net::{Failure, retry};
use crate::text::clip;

/// This run belongs to the default branch, so its verdict is told on the audited commit as a status.
pub struct FollowUp<'a> {
    api: &'a Api,
    repository: &'a str,
    head: String,
    context: String,
    /// The pull request has had a later push, which has a run of its own.
    pub is_superseded: bool,
}

impl<'a> FollowUp<'a> {
    /// Gives `event` its pull request. `None` for any other event.
    pub fn of(event: &mut Event, api: Option<&'a Api>, repository: &'a str, category: &str) -> Result<Option<Self>> {
        let Some(run) = event.earlier_run().cloned() else { return Ok(None) };
        let api = api.context("`workflow_run` needs a `github-token`, to find the pull request")?;
        let head = run["head_sha"].as_str().filter(|id| id.parse::<git2::Oid>().is_ok());
        let head = head.context("the `workflow_run` event has no `workflow_run.head_sha`")?.to_owned();
        let context = ["skilltriage", category].join("/").trim_end_matches('/').to_owned();
        let mut follow_up = Self { api, repository, head, context, is_superseded: false };

        let source = run["head_repository"]["full_name"].as_str().unwrap_or_default();
        let [cause, branch] = ["event", "head_branch"].map(|field| run[field].as_str().unwrap_or_default());
        let is_own = source.eq_ignore_ascii_case(repository);
        if is_own && !cause.starts_with("pull_request") {
            // A push is judged by its own policy, and must not answer for a pull request with the same head.
            if cause != "merge_group" && event.default_branch() != Some(branch) {
                follow_up.context += " (no pull request)";
            }
            return Ok(Some(follow_up));
        }
        // The run for a review may name this repository as its source, even where the branch is a fork's.
        let source = Some(source).filter(|_| !is_own || !cause.starts_with("pull_request_review"));
        let pulls = follow_up
            .open_pulls(source, branch)
            .context("cannot list the pull requests; the token needs `pull-requests: read`")?;
        let is_elsewhere =
            |pull: &PullRequest| event.default_branch().is_some_and(|default| pull.base.ref_field != default);
        match pulls.iter().filter(|pull| pull.head.sha == follow_up.head).min_by_key(|pull| is_elsewhere(pull)) {
            Some(pull) => {
                // A status holds for every pull request with that commit, and another base may ask less.
                if is_elsewhere(pull) {
                    follow_up.context += &format!(" ({})", pull.base.ref_field);
                }
                event.set_pull(serde_json::to_value(pull)?);
            }
            None if pulls.iter().any(|pull| pull.head.ref_field == branch) => follow_up.is_superseded = true,
            None => bail!("no open pull request has {:.10} as its head, so nothing was audited", follow_up.head),
        }
        Ok(Some(follow_up))
    }

    /// The event's own `pull_requests` is empty for a fork.
    fn open_pulls(&self, source: Option<&str>, branch: &str) -> Result<Vec<PullRequest>, Failure> {
        let (owner, name) = owner_and_name(self.repository);
        let first_page = async |github: &octocrab::Octocrab| {
            let pulls = github.pulls(owner, name);
            let open = pulls.list().state(State::Open).per_page(PAGE);
            match source {
                Some(source) => open.head(format!("{}:{branch}", owner_and_name(source).0)).send().await,
                None => open.send().await,
            }
        };
        let mut pulls = retry(limits::LONGEST_WAIT, || self.api.list(first_page))?;
        pulls.retain(|pull| {
            let from = pull.head.repo.as_ref().and_then(|repo| repo.full_name.as_deref()).unwrap_or_default();
            source.is_none_or(|source| from.eq_ignore_ascii_case(source))
        });
        Ok(pulls)
    }

    /// On failure, gives a sentence that says why.
    pub fn report(&self, state: StatusState, description: &str) -> Result<(), String> {
        let (owner, name) = owner_and_name(self.repository);
        let send = async |github: &octocrab::Octocrab| {
            let repository = github.repos(owner, name);
            let mut status = repository
                .create_status(self.head.clone(), state)
                .context(self.context.clone())
                .description(clip(description, limits::STATUS_CHARS));
            if let [Some(server), Some(run)] = ["GITHUB_SERVER_URL", "GITHUB_RUN_ID"].map(runner::variable) {
                status = status.target(format!("{server}/{}/actions/runs/{run}", self.repository));
            }
            status.send().await
        };
        retry(limits::LONGEST_WAIT, || self.api.call(send)).map(drop).map_err(|failure| {
            let remedy = if failure.is_denied() { " The token needs `statuses: write`." } else { "" };
            format!("The status was not set on {:.10} ({failure}).{remedy}", self.head)
        })
    }
}
