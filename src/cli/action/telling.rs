//! Tells GitHub the verdict. Each step that fails gives a sentence for the log.

use super::settings::Settings;
use crate::audit::Outcome;
use crate::cli::output;
use crate::github::comment::{IfAbsent, Posted, Thread};
use crate::github::event::Commits;
use crate::github::{History, runner, upload};
use crate::limits;
use crate::net::Failure;
use crate::net::github::Api;
use crate::report::comment::{self, Options};
use crate::report::{Verbosity, suggestions};
use crate::source::{EntryKind, Tree};

const NO_TOKEN: &str = "there is no `github-token`";

pub struct Telling<'a> {
    pub api: Option<&'a Api>,
    pub settings: &'a Settings,
    pub commits: &'a Commits,
    pub outcome: &'a Outcome,
    /// The pull request's number, if the event is about one.
    pub pull: Option<u64>,
}

/// A pull request's number and head.
type Pull<'a> = (u64, &'a str);

impl Telling<'_> {
    pub fn markdown(&self, most_bytes: usize) -> String {
        let (home, head) = (format!("{}/{}", self.settings.server, self.settings.repository), self.commits.head);
        let blob_url = format!("{home}/blob/{head}");
        let diff_url = match self.pull {
            Some(number) => Some(format!("{home}/pull/{number}/files")),
            None => self.commits.base.map(|base| format!("{home}/compare/{base}..{head}")),
        };
        let (blob_url, diff_url) = (Some(blob_url.as_str()), diff_url.as_deref());
        comment::render(self.outcome, Options { blob_url, diff_url, most_bytes, verbosity: Verbosity::Normal })
    }

    pub fn comment(&self, pull: Pull<'_>) -> Result<(), String> {
        let if_absent = if comment::has_something_to_say(self.outcome) { IfAbsent::Create } else { IfAbsent::Skip };
        let posted = self.in_thread(pull, |thread| thread.post(&self.markdown(limits::COMMENT_BYTES), if_absent));
        let posted =
            posted.map_err(|why| format!("The comment was not posted: {why}. The report is in the job summary."))?;
        if posted == Posted::Superseded {
            output::say("The comment is about a later commit, and was left as it is.");
        }
        Ok(())
    }

    /// Line numbers are the test merge's, so a file must be the same in the pull request's own head.
    pub fn suggest(&self, pull: Pull<'_>, history: &mut History) -> Result<(), String> {
        let failed = |why: String| format!("The suggestions were not posted: {why}.");
        if !self.outcome.findings.iter().any(|finding| finding.counts() && finding.fix.is_some()) {
            return Ok(());
        }
        let mut trees = || anyhow::Ok([history.tree(self.commits.head)?, history.tree(pull.1.parse()?)?]);
        let [audited, own] = trees().map_err(|error| failed(format!("{error:#}")))?;
        let id =
            |tree: &Tree, path: &str| tree.stored_id(&*tree.get(path).filter(|entry| entry.kind == EntryKind::File)?);
        let all = suggestions::all(self.outcome, |path| {
            own.text(path).filter(|_| id(&own, path).is_some() && id(&own, path) == id(&audited, path))
        });
        if all.is_empty() { Ok(()) } else { self.in_thread(pull, |thread| thread.suggest(&all)).map_err(failed) }
    }

    pub fn upload(&self, sarif: &str) -> Result<(), String> {
        let api = self.api.ok_or_else(|| format!("The SARIF was not uploaded: {NO_TOKEN}."))?;
        upload::upload(api, &self.settings.repository, self.commits, &self.settings.sarif_tool, sarif)
    }

    fn in_thread<T>(
        &self,
        (number, head): Pull<'_>,
        act: impl FnOnce(&Thread<'_>) -> Result<T, Failure>,
    ) -> Result<T, String> {
        let graphql_url = runner::variable("GITHUB_GRAPHQL_URL");
        let thread = Thread {
            api: self.api.ok_or(NO_TOKEN)?,
            repository: &self.settings.repository,
            number,
            category: &self.settings.category,
            head,
            run: runner::variable("GITHUB_RUN_ID").and_then(|id| id.parse().ok()).unwrap_or(0),
            graphql_url: graphql_url.as_deref(),
        };
        act(&thread).map_err(|failure| {
            if failure.is_denied() {
                format!("the token lacks `pull-requests: write`, which a fork's never has ({failure})")
            } else {
                failure.to_string()
            }
        })
    }
}
