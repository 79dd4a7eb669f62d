//! Whether someone with write access has approved a pull request's decisions.
//!
//! GitHub moves a review's `commit_id` forward after a rebase, or a merge from the base. So an approval from before
//! a force push counts for nothing, and one on a merge counts for what was on the branch before it.

use std::collections::BTreeMap;

use git2::Oid;
use http::Method;
use jiff::Timestamp;
use serde_json::Value;

use super::{Api, History};
use crate::audit::read_policy;
use crate::limits;
use crate::net::{Failure, retry};
use crate::policy::Decision;

pub struct Approvals<'a> {
    pub api: &'a Api,
    pub repository: &'a str,
    pub number: u64,
    /// The base branch's tip.
    pub base: Oid,
}

impl Approvals<'_> {
    /// Whether one writer saw and approved every one of `decisions`.
    pub fn cover(&self, decisions: &[&Decision], history: &mut History) -> Result<bool, Failure> {
        let reviews = self.list("pulls", "reviews")?;
        // Each person's last verdict stands. A plain comment is none.
        let verdicts = reviews.iter().filter(|review| review["state"] != "COMMENTED" && review["state"] != "PENDING");
        let last: BTreeMap<&str, _> =
            verdicts.filter_map(|review| Some((review["user"]["login"].as_str()?, review))).collect();
        for (login, review) in last.iter().filter(|(_, review)| review["state"] == "APPROVED") {
            if self.may_write(login)?
                && self.had(review, decisions, history).unwrap_or(false)
                && !self.was_rewritten_since(review)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the commit that was reviewed held `decisions`. A commit that is dated after the review was not reviewed.
    fn had(&self, review: &Value, decisions: &[&Decision], history: &mut History) -> Option<bool> {
        let (mut left, mut merges): (Vec<Oid>, _) = (vec![review["commit_id"].as_str()?.parse().ok()?], 0);
        while let Some(commit) = left.pop() {
            if let [first, others @ ..] = &history.parents(commit).ok()?[..]
                && !others.is_empty()
            {
                merges += others.len();
                if merges > limits::APPROVAL_MERGES {
                    return None;
                }
                // The author chooses the order of the parents, so any that is not from the base may be the reviewed one.
                let is_own =
                    |other: &Oid| *other != self.base && history.merge_base(self.base, *other).ok() != Some(*other);
                left.extend(others.iter().copied().filter(is_own).chain([*first]));
                continue;
            }
            let is_later =
                time(&review["submitted_at"]).is_some_and(|seen| history.time(commit).is_none_or(|made| made > seen));
            let seen = read_policy(&history.tree(commit).ok()?).ok()?.decisions;
            if is_later || decisions.iter().any(|decision| seen.latest(&decision.id) != Some(decision)) {
                return Some(false);
            }
        }
        Some(true)
    }

    fn list(&self, kind: &str, what: &str) -> Result<Vec<Value>, Failure> {
        retry(limits::LONGEST_WAIT, || {
            self.api.list(&format!("/repos/{}/{kind}/{}/{what}", self.repository, self.number))
        })
    }

    fn may_write(&self, login: &str) -> Result<bool, Failure> {
        let login = percent_encoding::utf8_percent_encode(login, BRACKETS);
        match self.api.call(&Method::GET, &format!("/repos/{}/collaborators/{login}/permission", self.repository), None)
        {
            Err(failure) if failure.status != 404 => Err(failure),
            reply => Ok(matches!(reply.unwrap_or_default()["permission"].as_str(), Some("admin" | "write"))),
        }
    }

    /// Both times are GitHub's own.
    fn was_rewritten_since(&self, review: &Value) -> Result<bool, Failure> {
        let events = match self.list("issues", "timeline") {
            Err(failure) if failure.status == 404 => Vec::new(),
            events => events?,
        };
        let mut pushes = events.iter().filter(|event| event["event"] == "head_ref_force_pushed");
        Ok(pushes.any(|push| {
            time(&push["created_at"]).zip(time(&review["submitted_at"])).is_none_or(|(pushed, seen)| pushed >= seen)
        }))
    }
}

fn time(written: &Value) -> Option<Timestamp> {
    written.as_str()?.parse().ok()
}

/// An app's login ends in `[bot]`.
const BRACKETS: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS.add(b'[').add(b']');
