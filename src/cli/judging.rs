//! The flags that choose a judge. Besides them only the user's own config can, and nothing in the audited files.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use crate::judge::{
    self, Agent, AnswerLimit, Api, Backend, Choice, Client, Command, Exchange, Judge, Model, Search, Settings,
};
use crate::limits;
use crate::policy::state::State;
use crate::text::{masked, shell_word};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "The judge", group = clap::ArgGroup::new("any_judge").multiple(true))]
pub struct Judging {
    /// Have a model read it too: claude, codex or copilot, with your own login and perhaps :MODEL; anthropic:MODEL; or
    /// openai:MODEL. This sends the files to that server
    #[arg(
        long,
        value_name = "JUDGE",
        group = "any_judge",
        conflicts_with_all = ["judge_command", "judge_requests", "judge_answers"]
    )]
    pub judge: Option<Choice>,
    /// Do not ask the judge that your own config names
    #[arg(long, conflicts_with = "any_judge")]
    pub no_judge: bool,
    /// Ask a program, which reads one request and prints one answer
    #[arg(long, value_name = "COMMAND", group = "any_judge", conflicts_with_all = ["judge_requests", "judge_answers"])]
    pub judge_command: Option<String>,
    /// Write the requests that have no answer yet to this file, as JSON Lines
    #[arg(long, value_name = "FILE", group = "any_judge")]
    pub judge_requests: Option<PathBuf>,
    /// Read the answers from this file
    #[arg(long, value_name = "FILE", group = "any_judge")]
    pub judge_answers: Option<PathBuf>,
    /// The most tokens to send in all [default: 1000000, or no limit with files]
    #[arg(long, value_name = "TOKENS")]
    pub judge_budget: Option<usize>,
    /// About the most tokens in one request [default: 24000]
    #[arg(long, value_name = "TOKENS", value_parser = clap::value_parser!(u32).range(2000..))]
    pub judge_request_tokens: Option<u32>,
    /// The most tokens in one answer of an API, its reasoning included [default: 16000]
    #[arg(long, value_name = "TOKENS")]
    pub judge_answer_tokens: Option<NonZeroUsize>,
    /// The name under which the server takes that limit, if not the API's usual one
    #[arg(long, value_name = "NAME", value_parser = parameter)]
    pub judge_token_parameter: Option<String>,
    /// Judge only the files that the offline rules flag, and say which were left out
    #[arg(long)]
    pub judge_quick: bool,
    /// Where to keep answers [default: `judge` in the state folder]
    #[arg(long, value_name = "FOLDER")]
    pub judge_cache: Option<PathBuf>,
    /// Ask again, and keep no answer
    #[arg(long, conflicts_with = "judge_cache")]
    pub no_judge_cache: bool,
    /// How many requests to have under way at once [default: 4]
    #[arg(long, value_name = "N")]
    pub judge_jobs: Option<NonZeroUsize>,
    /// How long to wait for one answer [default: 300]
    #[arg(long, value_name = "SECONDS")]
    pub judge_timeout: Option<NonZeroU64>,
    /// Let the judge make a COULD of a SHOULD that it finds benign
    #[arg(long)]
    pub judge_may_lower: bool,
    /// On a runner there is no later report to keep confirmed harm for.
    #[arg(skip)]
    pub is_on_runner: bool,
}

/// Any other name could take the place of a field that the request needs.
pub fn parameter(name: &str) -> Result<String, &'static str> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let is_limit = is_plain && ["max", "token", "predict", "length"].iter().any(|word| name.contains(word));
    is_limit.then(|| name.to_owned()).ok_or("write the name of a limit, such as `max_tokens`")
}

/// Who judges if no flag says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fallback {
    Nobody,
    /// Whoever the user's own config names.
    UsersOwn,
}

/// An API's key and address, and the name of what should hold the key.
pub struct Access {
    pub key: Option<String>,
    pub base_url: Option<String>,
    pub holder: &'static str,
}

impl Access {
    pub fn from_environment(model: &Model) -> Self {
        let [key, base_url] =
            model.variables().map(|name| std::env::var(name).ok().filter(|value| !value.trim().is_empty()));
        Self { key, base_url, holder: model.variables()[0] }
    }
}

impl Judging {
    /// `inputs` are the paths that the command was given to read.
    pub fn refuse_audited(&self, inputs: &[PathBuf]) -> Result<()> {
        self.judge_requests.as_deref().map_or(Ok(()), |output| super::overwrite::refuse_audited(output, inputs))
    }

    /// The judge that the flags ask for. `audited` are the paths that the command was given.
    pub fn judge(&self, audited: &[PathBuf], fallback: Fallback) -> Result<Option<Judge>> {
        let search = || Search::outside(audited);
        let backend = if let Some(choice) = &self.judge {
            self.backend(choice, &search())?
        } else if let Some(line) = &self.judge_command {
            Backend::Command(Command::new(line)?)
        } else if self.judge_requests.is_some() || self.judge_answers.is_some() {
            Backend::Exchange(Exchange::new(self.judge_requests.as_deref(), self.judge_answers.as_deref())?)
        } else if fallback == Fallback::UsersOwn
            && !self.no_judge
            && let Some(choice) = users_own(&search())?
        {
            self.backend(&choice, &search())?
        } else {
            return match self.setting_given() {
                Some(flag) => bail!("`--{flag}` needs a judge; add --judge, --judge-command or --judge-requests"),
                None => Ok(None),
            };
        };
        self.with(backend).map(Some)
    }

    fn setting_given(&self) -> Option<&'static str> {
        let settings = [
            ("judge-budget", self.judge_budget.is_some()),
            ("judge-request-tokens", self.judge_request_tokens.is_some()),
            ("judge-answer-tokens", self.judge_answer_tokens.is_some()),
            ("judge-token-parameter", self.judge_token_parameter.is_some()),
            ("judge-quick", self.judge_quick),
            ("judge-cache", self.judge_cache.is_some()),
            ("no-judge-cache", self.no_judge_cache),
            ("judge-jobs", self.judge_jobs.is_some()),
            ("judge-timeout", self.judge_timeout.is_some()),
            ("judge-may-lower", self.judge_may_lower),
        ];
        settings.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.judge_timeout.map_or(limits::JUDGE_SECONDS, NonZeroU64::get))
    }

    fn backend(&self, choice: &Choice, search: &Search) -> Result<Backend> {
        match choice {
            Choice::Api(model) => self.api(model, Access::from_environment(model)),
            Choice::Agent(agent) => Ok(Backend::Client(Client::new(agent.clone(), search, Vec::new(), self.timeout()))),
        }
    }

    pub fn api(&self, model: &Model, Access { key, base_url, holder }: Access) -> Result<Backend> {
        let tokens = self.judge_answer_tokens.map_or(limits::JUDGE_ANSWER_TOKENS, NonZeroUsize::get);
        let limit = AnswerLimit { tokens, parameter: self.judge_token_parameter.clone() };
        let absent = || Backend::Absent { name: model.to_string(), why: format!("there is no key in {holder}") };
        Ok(Api::new(model.clone(), key, base_url.as_deref(), self.timeout(), limit)?.map_or_else(absent, Backend::Api))
    }

    pub fn with(&self, backend: Backend) -> Result<Judge> {
        let cache = self.judge_cache.clone().or_else(judge::usual_folder);
        let usual_budget = if matches!(backend, Backend::Exchange(_)) { usize::MAX } else { limits::JUDGE_BUDGET };
        let settings = Settings {
            cache: cache.filter(|_| !self.no_judge_cache),
            budget: self.judge_budget.unwrap_or(usual_budget),
            request_tokens: self.judge_request_tokens.map_or(limits::JUDGE_REQUEST_TOKENS, |tokens| tokens as usize),
            jobs: self.judge_jobs.map_or(limits::JUDGE_JOBS, NonZeroUsize::get),
            timeout: self.timeout(),
            is_quick: self.judge_quick,
            keeps_harm: !self.no_judge_cache && !self.is_on_runner,
            may_lower: self.judge_may_lower,
        };
        Judge::new(backend, settings)
    }
}

/// The judge in the user's own config. A state folder among the audited files is not the user's own.
fn users_own(search: &Search) -> Result<Option<Choice>> {
    let Some(state) = State::locate().ok().filter(|state| !search.is_audited(state.folder())) else { return Ok(None) };
    let Some(written) = state.judge()? else { return Ok(None) };
    let choice = written.as_str().unwrap_or_default().parse();
    choice.map(Some).map_err(|why| anyhow!("`judge` in {} is {written}; {why}", state.config_file().display()))
}

/// What `vet` says when it had no judge.
pub fn not_judged(targets: &[String]) -> String {
    let search = Search::outside(&Vec::from_iter(targets.iter().map(PathBuf::from)));
    match Agent::ALL.into_iter().find(|agent| search.find(*agent).is_ok()) {
        Some(agent) => {
            let targets: Vec<_> = targets.iter().map(|target| shell_word(&masked(target))).collect();
            format!("Meaning was not judged; run: skilltriage vet {} --judge {}", targets.join(" "), agent.name())
        }
        None => "Meaning was not judged. `--judge` has a model read it too.".to_owned(),
    }
}
