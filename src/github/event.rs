//! Reads the event that started the run, and works out which commits to compare.

use anyhow::{Context, Result, ensure};
use git2::Oid;
use serde_json::Value;

use super::{History, runner};

pub struct Event {
    name: String,
    payload: Value,
}

/// What to audit.
pub struct Commits {
    /// `None` for a full audit.
    pub base: Option<Oid>,
    pub head: Oid,
    /// Where the policy is, if that is not at `base`.
    pub tip: Option<Oid>,
    /// The ref that code scanning files the head's results under.
    pub reference: String,
    /// Why it is not the comparison that the user may expect.
    pub notice: Option<String>,
}

impl Event {
    pub fn read() -> Result<Self> {
        let (name, path) = (runner::required("GITHUB_EVENT_NAME")?, runner::required("GITHUB_EVENT_PATH")?);
        let bytes = std::fs::read(&path).with_context(|| format!("cannot read the event at {path}"))?;
        let payload = serde_json::from_slice(&bytes).with_context(|| format!("the event at {path} is not JSON"))?;
        let event = Self { name, payload };
        let is_whole = event.pull().is_some() || !event.name.starts_with("pull_request");
        ensure!(is_whole, "the `{}` event at {path} names no pull request", event.name);
        Ok(event)
    }

    /// The run that a `workflow_run` event follows.
    pub fn earlier_run(&self) -> Option<&Value> {
        (self.name == "workflow_run").then(|| &self.payload["workflow_run"])
    }

    pub fn set_pull(&mut self, pull: Value) {
        self.payload["pull_request"] = pull;
    }

    pub fn default_branch(&self) -> Option<&str> {
        self.text("/repository/default_branch")
    }

    pub fn author(&self) -> Option<&str> {
        self.text("/pull_request/user/login")
    }

    pub fn base_branch(&self) -> Option<&str> {
        self.text("/pull_request/base/ref")
    }

    /// The pull request's number and head, if the event is about one.
    pub fn pull(&self) -> Option<(u64, &str)> {
        let pull = &self.payload["pull_request"];
        pull["number"].as_u64().or(self.payload["number"].as_u64()).zip(pull["head"]["sha"].as_str())
    }

    /// Whether the pull request's branch is in `repository`, where only those with write access can push.
    pub fn is_from(&self, repository: &str) -> bool {
        self.text("/pull_request/head/repo/full_name").is_some_and(|name| name.eq_ignore_ascii_case(repository))
    }

    pub fn is_deletion(&self) -> bool {
        self.name == "push" && (self.payload["deleted"] == true || self.commit("/after").is_ok_and(|id| id.is_zero()))
    }

    pub fn commits(&self, history: &mut History) -> Result<Commits> {
        if let Some((number, head)) = self.pull() {
            return self.of_pull(history, number, id(head)?);
        }
        let reference = runner::variable("GITHUB_REF").or(self.text("/ref").map(str::to_owned)).unwrap_or_default();
        let whole =
            Commits { base: None, tip: None, head: id(&runner::required("GITHUB_SHA")?)?, reference, notice: None };
        Ok(match self.name.as_str() {
            "merge_group" => {
                let (base, head) = (self.commit("/merge_group/base_sha")?, self.commit("/merge_group/head_sha")?);
                Commits { base: Some(base), head, ..whole }
            }
            "push" => self.of_push(history, whole)?,
            "workflow_run" => {
                let reference = format!("refs/heads/{}", self.text("/workflow_run/head_branch").unwrap_or_default());
                let pushed = Commits { head: self.commit("/workflow_run/head_sha")?, reference, ..whole };
                Commits { base: self.fork_point(history, &pushed), ..pushed }
            }
            "schedule" | "workflow_dispatch" => whole,
            name => {
                let notice = format!("A `{name}` event names no change, so all of {:.10} was audited.", whole.head);
                Commits { notice: Some(notice), ..whole }
            }
        })
    }

    /// The test merge also shows clashes with what the base has gained since the branch was made.
    fn of_pull(&self, history: &mut History, number: u64, head: Oid) -> Result<Commits> {
        let reference = format!("refs/pull/{number}/merge");
        let is_fetched = matches!(self.name.as_str(), "pull_request_target" | "workflow_run");
        let merge = if is_fetched { history.tip(&reference).ok() } else { Some(id(&runner::required("GITHUB_SHA")?)?) };
        // The payload's base can lag behind the branch, and so can a test merge that did not start this run.
        let tip =
            |history: &mut History| self.base_branch().and_then(|name| history.tip(&format!("refs/heads/{name}")).ok());
        // GitHub makes it a moment after a push, and not at all if there is a conflict.
        if let Some(merge) = merge
            && let Ok(&[base, merged]) = history.parents(merge).as_deref()
            && merged == head
        {
            let tip = if is_fetched { tip(history) } else { None };
            return Ok(Commits { base: Some(base), tip, head: merge, reference, notice: None });
        }
        let tip = tip(history).map_or_else(|| self.commit("/pull_request/base/sha"), Ok)?;
        let base = history.merge_base(tip, head)?;
        Ok(Commits {
            base: Some(base),
            tip: Some(tip),
            head,
            reference: format!("refs/pull/{number}/head"),
            notice: None,
        })
    }

    fn of_push(&self, history: &mut History, whole: Commits) -> Result<Commits> {
        // For an annotated tag these are the tag's own ids, and the server need not keep the old one.
        let (before, whole) = (self.commit("/before")?, Commits { head: history.peel(whole.head)?, ..whole });
        let may_be_gone = self.payload["forced"] == true || whole.reference.starts_with("refs/tags/");
        let is_gone = match (!before.is_zero()).then(|| history.peel(before)) {
            Some(Err(_)) if may_be_gone => true,
            Some(base) => return Ok(Commits { base: Some(base?), ..whole }),
            None => false,
        };
        let base = self.fork_point(history, &whole);
        let why = if is_gone { "The commit that this force push replaced is gone" } else { "This is a first push" };
        let what = if base.is_some() { "it was compared with the default branch" } else { "everything was audited" };
        Ok(Commits { base, notice: Some(format!("{why}, so {what}.")), ..whole })
    }

    /// Where another branch left the default one.
    fn fork_point(&self, history: &mut History, of: &Commits) -> Option<Oid> {
        let default =
            Some(format!("refs/heads/{}", self.default_branch()?)).filter(|default| *default != of.reference)?;
        history.tip(&default).and_then(|tip| history.merge_base(tip, of.head)).ok()
    }

    fn text(&self, pointer: &str) -> Option<&str> {
        self.payload.pointer(pointer)?.as_str()
    }

    fn commit(&self, pointer: &str) -> Result<Oid> {
        let field = || pointer[1..].replace('/', ".");
        id(self.text(pointer).with_context(|| format!("the `{}` event has no `{}`", self.name, field()))?)
    }
}

fn id(text: &str) -> Result<Oid> {
    ensure!(
        text.len() != 64,
        "this repository uses SHA-256, which cannot be read; run `skilltriage check` in its place"
    );
    text.parse().ok().filter(|_| text.len() == 40).with_context(|| format!("`{text}` is not a commit's id"))
}
