//! The flags that choose a judge. Nothing in the audited files can.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::judge::{self, AnswerLimit, Api, Backend, Command, Exchange, Judge, Model, Settings};
use crate::limits;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "The judge", group = clap::ArgGroup::new("any_judge").multiple(true))]
pub struct Judging {
    /// Have a model read it too: anthropic:MODEL or openai:MODEL. This sends the files to that server
    #[arg(
        long,
        value_name = "API:MODEL",
        group = "any_judge",
        conflicts_with_all = ["judge_command", "judge_requests", "judge_answers"]
    )]
    pub judge: Option<Model>,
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
    #[arg(long, value_name = "TOKENS", requires = "any_judge")]
    pub judge_budget: Option<usize>,
    /// About the most tokens in one request [default: 24000]
    #[arg(long, value_name = "TOKENS", requires = "any_judge", value_parser = clap::value_parser!(u32).range(2000..))]
    pub judge_request_tokens: Option<u32>,
    /// The most tokens in one answer of an API, its reasoning included [default: 16000]
    #[arg(long, value_name = "TOKENS", requires = "any_judge")]
    pub judge_answer_tokens: Option<NonZeroUsize>,
    /// The name under which the server takes that limit, if not the API's usual one
    #[arg(long, value_name = "NAME", requires = "any_judge", value_parser = parameter)]
    pub judge_token_parameter: Option<String>,
    /// Judge only the files that the offline rules flag, and say which were left out
    #[arg(long, requires = "any_judge")]
    pub judge_quick: bool,
    /// Where to keep answers [default: `judge` in the state folder]
    #[arg(long, value_name = "FOLDER", requires = "any_judge")]
    pub judge_cache: Option<PathBuf>,
    /// Ask again, and keep no answer
    #[arg(long, requires = "any_judge", conflicts_with = "judge_cache")]
    pub no_judge_cache: bool,
    /// How many requests to have under way at once [default: 4]
    #[arg(long, value_name = "N", requires = "any_judge")]
    pub judge_jobs: Option<NonZeroUsize>,
    /// How long to wait for one answer [default: 300]
    #[arg(long, value_name = "SECONDS", requires = "any_judge")]
    pub judge_timeout: Option<NonZeroU64>,
    /// Let the judge make a COULD of a SHOULD that it finds benign
    #[arg(long, requires = "any_judge")]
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

    pub fn judge(&self, access: impl FnOnce(&Model) -> Access) -> Result<Option<Judge>> {
        let timeout = Duration::from_secs(self.judge_timeout.map_or(limits::JUDGE_SECONDS, NonZeroU64::get));
        let backend = match (&self.judge, &self.judge_command) {
            (Some(model), _) => {
                let Access { key, base_url, holder } = access(model);
                let tokens = self.judge_answer_tokens.map_or(limits::JUDGE_ANSWER_TOKENS, NonZeroUsize::get);
                let limit = AnswerLimit { tokens, parameter: self.judge_token_parameter.clone() };
                Api::new(model.clone(), key, base_url.as_deref(), timeout, limit)?
                    .map_or_else(|| Backend::Keyless(model.clone(), holder), Backend::Api)
            }
            (_, Some(line)) => Backend::Command(Command::new(line)?),
            _ if self.judge_requests.is_none() && self.judge_answers.is_none() => return Ok(None),
            _ => Backend::Exchange(Exchange::new(self.judge_requests.as_deref(), self.judge_answers.as_deref())?),
        };
        let cache = self.judge_cache.clone().or_else(judge::usual_folder);
        let usual_budget = if matches!(backend, Backend::Exchange(_)) { usize::MAX } else { limits::JUDGE_BUDGET };
        let settings = Settings {
            cache: cache.filter(|_| !self.no_judge_cache),
            budget: self.judge_budget.unwrap_or(usual_budget),
            request_tokens: self.judge_request_tokens.map_or(limits::JUDGE_REQUEST_TOKENS, |tokens| tokens as usize),
            jobs: self.judge_jobs.map_or(limits::JUDGE_JOBS, NonZeroUsize::get),
            timeout,
            is_quick: self.judge_quick,
            keeps_harm: !self.no_judge_cache && !self.is_on_runner,
            may_lower: self.judge_may_lower,
        };
        Judge::new(backend, settings).map(Some)
    }
}
