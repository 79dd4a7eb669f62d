//! The account that a report gives of the judge.

use anyhow::{Result, bail};
use serde::Serialize;

use crate::finding::Unread;
use crate::text::{count, join_and, paths, thousands, visible};

/// What the judge did, over a whole run.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Judgement {
    pub model: String,
    pub requests: usize,
    pub answered: usize,
    /// Of the answers.
    pub cached: usize,
    /// As the server counts them, or else approximately. An answer from the cache uses none.
    pub input_tokens: usize,
    pub output_tokens: usize,
    /// The approximate size of the requests that were put to it, in all.
    pub request_tokens: usize,
    /// Plausible findings whose quote was in no file.
    pub discarded: usize,
    pub not_judged: Vec<Unread>,
    /// Why harm that it confirmed could not be put on record.
    #[serde(skip)]
    pub(super) unrecorded: Option<String>,
    #[serde(skip)]
    pub(super) failure: Option<String>,
}

impl Judgement {
    pub(super) fn leave_out(&mut self, path: &str, why: &str) {
        self.not_judged.push(Unread::gap(path, visible(why)));
    }

    /// What it read and cost, and what it did not read.
    pub fn notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        if self.answered > 0 {
            let cached =
                if self.cached > 0 { format!(" ({} from the cache)", thousands(self.cached)) } else { String::new() };
            let (all, used) =
                (count(self.requests, "request"), count(self.input_tokens.saturating_add(self.output_tokens), "token"));
            notices.push(format!(
                "The judge (`{}`) answered {} of {all}{cached}, and used {used}.",
                self.model,
                thousands(self.answered)
            ));
        }
        let mut by_reason: Vec<&Unread> = self.not_judged.iter().collect();
        by_reason.sort_by_key(|file| &file.reason);
        for files in by_reason.chunk_by(|one, next| one.reason == next.reason).take(crate::limits::JUDGE_NOTICES) {
            let names =
                join_and(files.iter().map(|file| format!("`{}`", visible(paths::shown(&file.path)).replace('`', "'"))));
            notices.push(format!(
                "{names} {} not judged: {}.",
                if files.len() == 1 { "was" } else { "were" },
                files[0].reason
            ));
        }
        if self.discarded > 0 {
            let dropped = count(self.discarded, "finding");
            notices.push(format!("{dropped} of the judge's quoted nothing in its file, and did not count."));
        }
        if let Some(why) = &self.unrecorded {
            notices.push(visible(&format!("Later reports will not show the harm that the judge confirmed: {why}.")));
        }
        notices
    }

    /// A judge that was asked for, and failed, must not pass for one that found nothing.
    pub fn require_success(&self) -> Result<()> {
        match &self.failure {
            Some(why) => bail!("the judge failed: {why}"),
            None => Ok(()),
        }
    }
}
