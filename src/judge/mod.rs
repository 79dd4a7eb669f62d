//! The optional model, which reads for the harm that lies only in meaning. It can add and raise, and never hide a MUST.

mod answer;
mod api;
mod cache;
mod case;
mod choice;
mod client;
mod command;
mod condense;
mod confirmed;
mod exchange;
mod findings;
mod input;
mod judgement;
mod page;
mod process;
mod quote;
mod reply;
mod request;
mod review;
mod shown;
mod stray;
mod withheld;

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use answer::Answer;
pub use api::{AnswerLimit, Api, Model};
use cache::Cache;
use case::Readings;
pub use choice::Choice;
pub use client::{Agent, AgentModel, Client, Search};
pub use command::Command;
pub use confirmed::Confirmed;
pub use exchange::Exchange;
pub use findings::possible_findings;
pub use input::{Earlier, JudgeInput};
pub use judgement::Judgement;
pub use page::Task;
use reply::{Fault, Gap, Reply};
use request::Request;

use crate::policy::state::State;
use crate::text::{count, visible};

pub fn can_report(rule: &str) -> bool {
    request::rules(Task::Audit).any(|offered| offered == rule)
}

/// Where answers are kept unless the user says, and where confirmed harm always is.
pub fn usual_folder() -> Option<PathBuf> {
    Some(State::locate().ok()?.folder().join("judge"))
}

pub enum Backend {
    Api(Api),
    Client(Client),
    Command(Command),
    Exchange(Exchange),
    /// A judge that there is no login for. What a client of that name said before still counts.
    Absent {
        name: String,
        why: String,
    },
}

pub struct Settings {
    pub cache: Option<PathBuf>,
    /// The most tokens to send in all.
    pub budget: usize,
    pub request_tokens: usize,
    pub jobs: usize,
    pub timeout: Duration,
    /// Whether only the files that the engine flags are judged.
    pub is_quick: bool,
    /// Whether harm that it confirms is put on record for later reports.
    pub keeps_harm: bool,
    /// Whether its "benign" makes a COULD of one of the engine's SHOULDs.
    pub may_lower: bool,
}

pub struct Judge {
    backend: Backend,
    settings: Settings,
    cache: Cache,
    judgement: Mutex<Judgement>,
    /// All that this run has looked up or asked, so that a file in two of its targets is sent once.
    readings: Mutex<Readings>,
    /// The ids of the requests that `judgement` counts as answered.
    counted: Mutex<FxHashSet<String>>,
    /// A failure that every other request would meet too.
    fatal: OnceLock<String>,
}

impl Judge {
    pub fn new(backend: Backend, settings: Settings) -> Result<Self> {
        let (model, identity) = match &backend {
            Backend::Api(api) => (api.model.to_string(), api.identity()),
            Backend::Client(client) => (client.choice.to_string(), client.choice.to_string()),
            Backend::Command(command) => (command.name(), command.identity()),
            Backend::Exchange(_) => ("files".to_owned(), "files".to_owned()),
            Backend::Absent { name, .. } => (name.clone(), name.clone()),
        };
        let cache = Cache::new(settings.cache.clone(), identity);
        // Answers that come in a file are not lost with the cache.
        if !matches!(backend, Backend::Exchange(_) | Backend::Absent { .. }) {
            cache.require_writable()?;
        }
        Ok(Self {
            backend,
            settings,
            cache,
            judgement: Mutex::new(Judgement { model: visible(&model), ..Judgement::default() }),
            readings: Mutex::default(),
            counted: Mutex::default(),
            fatal: OnceLock::new(),
        })
    }

    /// Whether the user's file of answers puts another in the place of the one that is kept.
    fn has_other_answer(&self, request: &str) -> bool {
        let Backend::Exchange(exchange) = &self.backend else { return false };
        exchange.answer(request).is_some_and(|given| Answer::parse(given).ok() != self.cache.answer(request))
    }

    fn count_cached<'a>(&self, requests: impl IntoIterator<Item = &'a String>) {
        let new = requests.into_iter().filter(|id| self.counted.lock().insert((*id).clone())).count();
        let mut judgement = self.judgement.lock();
        judgement.requests += new;
        judgement.answered += new;
        judgement.cached += new;
    }

    /// The answer to each request, or why it has none. The budget goes to the first.
    fn answers(&self, requests: &[&Request]) -> Vec<Result<Answer, Gap>> {
        let settled: Vec<_> = requests.iter().map(|request| self.without_asking(request)).collect();
        let open = requests.iter().zip(&settled).filter(|(_, answer)| answer.is_none());
        let open: Vec<&Request> = open.map(|(request, _)| *request).collect();
        let mut asked = open.iter().zip(self.ask_all(&open)).map(|(request, reply)| self.record(request, reply));
        settled.into_iter().filter_map(|answer| answer.or_else(|| asked.next())).collect()
    }

    /// `None` if it is to be sent. A kept answer costs nothing, so a second run goes on where the budget ran out.
    fn without_asking(&self, request: &Request) -> Option<Result<Answer, Gap>> {
        if let Some(answer) = self.cache.answer(&request.id).filter(|_| !self.has_other_answer(&request.id)) {
            self.count_cached([&request.id]);
            return Some(Ok(answer));
        }
        let mut judgement = self.judgement.lock();
        judgement.requests += 1;
        if judgement.request_tokens + request.tokens > self.settings.budget {
            let why = format!("the budget of {} is spent", count(self.settings.budget, "token"));
            return Some(Err(Gap { why, is_over_budget: true }));
        }
        judgement.request_tokens += request.tokens;
        None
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
        let reply = match (&self.backend, self.fatal.get()) {
            (_, Some(why)) => Err(Fault::Fatal(why.clone())),
            (Backend::Api(api), _) => api.ask(request),
            (Backend::Command(command), _) => command.ask(request, self.settings.timeout),
            (Backend::Exchange(exchange), _) => exchange.ask(request),
            (Backend::Client(client), _) => client.ask(request),
            (Backend::Absent { why, .. }, _) => Err(Fault::NotAsked(why.clone())),
        };
        match &reply {
            Ok(reply) => self.cache.keep_answer(&request.id, &reply.answer),
            Err(Fault::Fatal(why)) => _ = self.fatal.set(why.clone()),
            Err(_) => {}
        }
        reply
    }

    fn record(&self, request: &Request, reply: Result<Reply, Fault>) -> Result<Answer, Gap> {
        let mut judgement = self.judgement.lock();
        match reply {
            Ok(Reply { answer, tokens: (input, output) }) => {
                self.counted.lock().insert(request.id.clone());
                judgement.answered += 1;
                judgement.input_tokens = judgement.input_tokens.saturating_add(input);
                judgement.output_tokens = judgement.output_tokens.saturating_add(output);
                Ok(answer)
            }
            Err(Fault::NotAsked(why)) => Err(Gap::because(why)),
            Err(Fault::Failed(why) | Fault::Fatal(why)) => {
                judgement.failure.get_or_insert_with(|| why.clone());
                Err(Gap::because(why))
            }
        }
    }

    /// Writes the file of requests, if one was asked for.
    pub fn finish(&self) -> Judgement {
        let mut judgement = self.judgement.lock().clone();
        if let Backend::Exchange(exchange) = &self.backend {
            judgement.failure = judgement.failure.or(exchange.finish().err().map(|error| format!("{error:#}")));
        }
        judgement.not_judged.sort();
        judgement.not_judged.dedup();
        judgement
    }
}
