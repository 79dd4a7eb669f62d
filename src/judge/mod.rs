//! The optional model, which reads for the harm that lies only in meaning. It can add and raise, and never hide a MUST.

mod answer;
mod api;
mod cache;
mod command;
mod exchange;
mod input;
mod quote;
mod reply;
mod request;
mod shown;
mod withheld;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;

pub use answer::possible_findings;
use answer::{Answer, Lowering};
pub use api::{Api, Model};
use cache::Cache;
pub use command::Command;
pub use exchange::Exchange;
pub use input::{Earlier, JudgeInput, Task};
use reply::{Fault, Reply};
use request::Request;

use crate::finding::{Finding, Unread};
use crate::policy::Config;
use crate::text::{count, join_and, paths, thousands, visible};

pub fn can_report(rule: &str) -> bool {
    request::rules(Task::Audit).any(|offered| offered == rule)
}

pub enum Backend {
    Api(Api),
    Command(Command),
    Exchange(Exchange),
    /// An API that has no key, with the name of what should hold one.
    Keyless(Model, &'static str),
}

pub struct Settings {
    pub cache: Option<PathBuf>,
    /// The most tokens that all requests together may hold.
    pub budget: usize,
    pub request_tokens: usize,
    pub jobs: usize,
    pub timeout: Duration,
    /// Whether its "benign" makes a COULD of one of the engine's SHOULDs.
    pub may_lower: bool,
}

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
    /// The approximate size of all requests that the budget had room for.
    pub request_tokens: usize,
    /// Plausible findings whose quote was in no file.
    pub discarded: usize,
    pub not_judged: Vec<Unread>,
    #[serde(skip)]
    failure: Option<String>,
}

pub struct Judge {
    backend: Backend,
    settings: Settings,
    cache: Cache,
    judgement: Mutex<Judgement>,
    /// A failure that every other request would meet too.
    fatal: OnceLock<String>,
}

impl Judge {
    pub fn new(backend: Backend, settings: Settings) -> Result<Self> {
        let (model, identity) = match &backend {
            Backend::Api(api) => (api.model.to_string(), Some(api.identity())),
            Backend::Command(command) => (command.name(), Some(command.identity())),
            Backend::Exchange(_) => ("files".to_owned(), None),
            Backend::Keyless(model, _) => (model.to_string(), None),
        };
        let cache = Cache::open(settings.cache.clone().zip(identity))?;
        let judgement = Mutex::new(Judgement { model: visible(&model), ..Judgement::default() });
        Ok(Self { backend, settings, cache, judgement, fatal: OnceLock::new() })
    }

    fn judgement(&self) -> MutexGuard<'_, Judgement> {
        self.judgement.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Asks about each unit, and works the answers into the engine's `findings`. Gives why it left any unit
    /// unfinished, by the unit's folder.
    pub fn review(
        &self,
        inputs: &[JudgeInput],
        findings: &mut Vec<Finding>,
        config: &Config,
    ) -> BTreeMap<String, String> {
        let engines: &[Finding] = findings;
        let of_unit = |input| Request::all(input, engines, self.settings.request_tokens);
        let mut units: Vec<(&JudgeInput, Vec<Request>)> = inputs.par_iter().map(|unit| (unit, of_unit(unit))).collect();
        // Where the budget runs out, it has gone to what the engine doubts, and then to as many units as it could.
        units.sort_by_key(|(_, all)| {
            (all.iter().all(|one| one.candidates.is_empty()), all.iter().map(|one| one.tokens).sum::<usize>())
        });
        let all = units.iter().flat_map(|(input, requests)| requests.iter().map(move |request| (*input, request)));
        let (affordable, left_out): (Vec<_>, Vec<_>) = all.partition(|(_, request)| self.can_afford(request));
        let mut unfinished = BTreeMap::new();
        for (input, _) in left_out {
            if unfinished.insert(input.owner.dir.clone(), self.spent()).is_none() {
                findings.extend(answer::over_budget(&input.owner, &input.entry));
            }
        }
        for input in inputs {
            for path in &input.partly_seen {
                let reason = withheld::REASON.to_owned();
                unfinished.entry(input.owner.dir.clone()).or_insert_with(|| reason.clone());
                self.judgement().not_judged.push(Unread { path: path.clone(), reason, is_link: false });
            }
        }
        let replies = self.ask_all(&affordable.iter().map(|(_, request)| *request).collect::<Vec<_>>());
        let mut answers: Vec<(&JudgeInput, &Request, Answer)> = Vec::new();
        for ((input, request), reply) in affordable.into_iter().zip(replies) {
            match self.record(request, reply) {
                Ok(answer) => answers.push((input, request, answer)),
                Err(why) => _ = unfinished.insert(input.owner.dir.clone(), why),
            }
        }
        let lowering = if self.settings.may_lower { Lowering::Allowed } else { Lowering::Refused };
        for unit in answers.chunk_by(|one, next| std::ptr::eq(one.0, next.0)) {
            let parts: Vec<_> = unit.iter().map(|(_, request, answer)| (*request, answer)).collect();
            self.judgement().discarded += answer::apply(unit[0].0, &parts, findings, config, lowering);
        }
        unfinished
    }

    fn spent(&self) -> String {
        format!("the budget of {} is spent", count(self.settings.budget, "token"))
    }

    /// What is in the cache counts too, so that a second run judges the same text.
    fn can_afford(&self, request: &Request) -> bool {
        let mut judgement = self.judgement();
        let fits = judgement.request_tokens + request.tokens <= self.settings.budget;
        judgement.requests += 1;
        match fits {
            true => judgement.request_tokens += request.tokens,
            false => judgement.leave_out(request, &self.spent()),
        }
        fits
    }

    fn ask_all(&self, requests: &[&Request]) -> Vec<Result<Reply, Fault>> {
        let style = ProgressStyle::with_template("Judging {wide_bar} {human_pos} of {human_len} requests");
        let progress = ProgressBar::new(requests.len() as u64).with_style(style.expect("the template is a constant"));
        progress.tick();
        let ask = |request: &&Request| {
            let reply = self.ask(request);
            progress.inc(1);
            reply
        };
        let replies = match rayon::ThreadPoolBuilder::new().num_threads(self.settings.jobs).build() {
            Ok(pool) => pool.install(|| requests.par_iter().with_max_len(1).map(ask).collect()),
            Err(error) => requests.iter().map(|_| Err(Fault::Fatal(error.to_string()))).collect(),
        };
        progress.finish_and_clear();
        replies
    }

    fn ask(&self, request: &Request) -> Result<Reply, Fault> {
        if let Some(answer) = self.cache.get(request) {
            return Ok(Reply { answer, tokens: None });
        }
        let reply = match (&self.backend, self.fatal.get()) {
            (_, Some(why)) => Err(Fault::Fatal(why.clone())),
            (Backend::Api(api), _) => api.ask(request),
            (Backend::Command(command), _) => command.ask(request, self.settings.timeout),
            (Backend::Exchange(exchange), _) => exchange.ask(request),
            (Backend::Keyless(_, holder), _) => Err(Fault::NotAsked(format!("there is no key in {holder}"))),
        };
        match &reply {
            Ok(reply) => self.cache.put(request, &reply.answer),
            Err(Fault::Fatal(why)) => _ = self.fatal.set(why.clone()),
            Err(_) => {}
        }
        reply
    }

    fn record(&self, request: &Request, reply: Result<Reply, Fault>) -> Result<Answer, String> {
        let mut judgement = self.judgement();
        match reply {
            Ok(Reply { answer, tokens }) => {
                let (input, output) = tokens.unwrap_or_default();
                judgement.answered += 1;
                judgement.cached += usize::from(tokens.is_none());
                judgement.input_tokens = judgement.input_tokens.saturating_add(input);
                judgement.output_tokens = judgement.output_tokens.saturating_add(output);
                Ok(answer)
            }
            Err(Fault::NotAsked(why)) => {
                judgement.leave_out(request, &why);
                Err(why)
            }
            Err(Fault::Failed(why) | Fault::Fatal(why)) => {
                judgement.leave_out(request, &why);
                judgement.failure.get_or_insert_with(|| why.clone());
                Err(why)
            }
        }
    }

    /// Writes the file of requests, if one was asked for.
    pub fn finish(&self) -> Judgement {
        let mut judgement = self.judgement().clone();
        if let Backend::Exchange(exchange) = &self.backend {
            judgement.failure = judgement.failure.or(exchange.finish().err().map(|error| format!("{error:#}")));
        }
        judgement.not_judged.sort();
        judgement.not_judged.dedup();
        judgement
    }
}

impl Judgement {
    fn leave_out(&mut self, request: &Request, why: &str) {
        let unread = |path: &String| Unread { path: path.clone(), reason: visible(why), is_link: false };
        self.not_judged.extend(request.paths.iter().map(unread));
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
