//! Whether someone with write access has approved a pull request's decisions.
//!
//! GitHub moves a review's `commit_id` forward after a rebase, or a merge from the base. So an approval from before
//! a force push counts for nothing, and one on a merge counts for what was on the branch before it.

use std::collections::BTreeMap;

use git2::Oid;
use jiff::Timestamp;
use octocrab::models::pulls::{Review, ReviewState};
use serde::Deserialize;

use super::{History, owner_and_name};
use crate::audit::read_decisions;
use crate::limits;
use crate::net::github::{Api, PAGE};
use crate::net::{Failure, retry};
use crate::policy::Decision;

/// An app's login ends in `[bot]`.
const BRACKETS: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS.add(b'[').add(b']');

/// Octocrab's `RepoPermission` refuses `write` and `read`, which are what GitHub answers.
#[derive(Deserialize)]
struct Access {
    permission: String,
}

/// Octocrab's `TimelineEvent` refuses a kind that it does not know, and GitHub adds kinds without notice.
#[derive(Deserialize)]
struct TimelineEvent {
    event: Option<String>,
    created_at: Option<Timestamp>,
}

/// Octocrab's `RepoCommit` refuses the empty object that GitHub may give for an account that it does not know.
#[derive(Deserialize)]
struct PullCommit {
    author: Option<Account>,
    committer: Option<Account>,
    parents: Vec<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
struct Account {
    login: Option<String>,
}

pub struct Approvals<'a> {
    pub api: &'a Api,
    pub repository: &'a str,
    pub number: u64,
    /// The base branch's tip.
    pub base: Oid,
    /// The login of whoever opened the pull request, whose own approval is none.
    pub author: Option<&'a str>,
    /// Whether the approval of anyone who made one of its commits is none either.
    pub bars_contributors: bool,
}

impl Approvals<'_> {
    /// Whether one writer saw and approved every one of `decisions`.
    pub fn cover(&self, decisions: &[&Decision], history: &mut History) -> Result<bool, Failure> {
        let reviews = self.reviews()?;
        // Each person's last verdict stands. A plain comment is none.
        let is_verdict =
            |review: &&Review| !matches!(review.state, Some(ReviewState::Commented | ReviewState::Pending));
        let verdicts = reviews.iter().filter(is_verdict);
        let last: BTreeMap<&str, _> =
            verdicts.filter_map(|review| Some((review.user.as_ref()?.login.as_str(), review))).collect();
        let mut barred = if self.bars_contributors && !last.is_empty() { self.contributors()? } else { Vec::new() };
        barred.extend(self.author.map(str::to_owned));
        for (login, review) in last.iter().filter(|(_, review)| review.state == Some(ReviewState::Approved)) {
            if !barred.iter().any(|person| person.eq_ignore_ascii_case(login))
                && self.may_write(login)?
                && self.had(review, decisions, history).unwrap_or(false)
                && !self.was_rewritten_since(review)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the commit that was reviewed held `decisions`. One that is dated after the review was not reviewed.
    fn had(&self, review: &Review, decisions: &[&Decision], history: &mut History) -> Option<bool> {
        let (mut left, mut merges): (Vec<Oid>, _) = (vec![review.commit_id.as_ref()?.parse().ok()?], 0);
        while let Some(commit) = left.pop() {
            if let [first, others @ ..] = &history.parents(commit).ok()?[..]
                && !others.is_empty()
            {
                merges += others.len();
                if merges > limits::APPROVAL_MERGES {
                    return None;
                }
                // The author chooses the order of the parents, so any that is not the base's may have been reviewed.
                let is_own =
                    |other: &Oid| *other != self.base && history.merge_base(self.base, *other).ok() != Some(*other);
                left.extend(others.iter().copied().filter(is_own).chain([*first]));
                continue;
            }
            let is_later = review.submitted_at.is_some_and(|seen| history.time(commit).is_none_or(|made| made > seen));
            let seen = read_decisions(&history.tree(commit).ok()?).ok()?;
            if is_later || decisions.iter().any(|decision| seen.latest(&decision.id) != Some(decision)) {
                return Some(false);
            }
        }
        Some(true)
    }

    fn reviews(&self) -> Result<Vec<Review>, Failure> {
        let (owner, name) = owner_and_name(self.repository);
        retry(limits::LONGEST_WAIT, || {
            self.api
                .list(async |github| github.pulls(owner, name).list_reviews(self.number).per_page(PAGE).send().await)
        })
    }

    /// The authors and committers. A merge is left out, since an approval covers no decision that a merge added.
    fn contributors(&self) -> Result<Vec<String>, Failure> {
        let path = format!("/repos/{}/pulls/{}/commits", self.repository, self.number);
        let list = || self.api.list(async |github| github.get(&path, Some(&[("per_page", PAGE)])).await);
        let commits: Vec<PullCommit> = retry(limits::LONGEST_WAIT, list)?;
        let own = commits.into_iter().filter(|commit| commit.parents.len() < 2);
        Ok(own.flat_map(|commit| [commit.author, commit.committer]).filter_map(|account| account?.login).collect())
    }

    fn may_write(&self, login: &str) -> Result<bool, Failure> {
        let login = percent_encoding::utf8_percent_encode(login, BRACKETS);
        let path = format!("/repos/{}/collaborators/{login}/permission", self.repository);
        match retry(limits::LONGEST_WAIT, || self.api.call(async |github| github.get(&path, None::<&()>).await)) {
            Ok(Access { permission }) => Ok(matches!(permission.as_str(), "admin" | "write")),
            Err(failure) if failure.status == 404 => Ok(false),
            Err(failure) => Err(failure),
        }
    }

    /// Both times are GitHub's own.
    fn was_rewritten_since(&self, review: &Review) -> Result<bool, Failure> {
        let path = format!("/repos/{}/issues/{}/timeline", self.repository, self.number);
        let list = || self.api.list(async |github| github.get(&path, Some(&[("per_page", PAGE)])).await);
        let events: Vec<TimelineEvent> = match retry(limits::LONGEST_WAIT, list) {
            Err(failure) if failure.status == 404 => Vec::new(),
            events => events?,
        };
        let mut pushes = events.iter().filter(|event| event.event.as_deref() == Some("head_ref_force_pushed"));
        Ok(pushes.any(|push| push.created_at.zip(review.submitted_at).is_none_or(|(pushed, seen)| pushed >= seen)))
    }
}
