//! Asks Anthropic's API, or any server that speaks OpenAI's.

use std::fmt;
use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use http::HeaderValue;
use reqwest::Method;
use serde_json::{Value, json};
use url::{Host, Url};

use super::answer::words;
use super::reply::{Fault, Reply, anthropic_counts, total};
use super::request::Request;
use crate::limits;
use crate::net::{self, Client, Failure};
use crate::text::{MASK, clip};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Anthropic,
    OpenAi,
}

/// `anthropic:MODEL` or `openai:MODEL`.
#[derive(Clone, Debug)]
pub struct Model {
    pub(super) dialect: Dialect,
    pub(super) name: String,
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", if self.dialect == Dialect::Anthropic { "anthropic" } else { "openai" }, self.name)
    }
}

impl Model {
    /// The variables that usually hold its key and its address.
    pub fn variables(&self) -> [&'static str; 2] {
        match self.dialect {
            Dialect::Anthropic => ["ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"],
            Dialect::OpenAi => ["OPENAI_API_KEY", "OPENAI_BASE_URL"],
        }
    }
}

/// How long an answer may be.
pub struct AnswerLimit {
    pub tokens: usize,
    /// The name under which the server takes it, if not the API's usual one.
    pub parameter: Option<String>,
}

pub struct Api {
    pub(super) model: Model,
    url: Url,
    key: Option<String>,
    client: Client,
    limit: AnswerLimit,
    /// A try that lasts so long has probably been worked on, and billed.
    slow: Duration,
    has_replied: AtomicBool,
}

impl Api {
    /// `None` if it needs a key and has none. Only a nearby server that speaks OpenAI's API is tried without.
    pub fn new(
        model: Model,
        key: Option<String>,
        base: Option<&str>,
        timeout: Duration,
        limit: AnswerLimit,
    ) -> Result<Option<Self>> {
        let (usual, path) = match model.dialect {
            Dialect::Anthropic => ("https://api.anthropic.com", "v1/messages"),
            Dialect::OpenAi => ("https://api.openai.com/v1", "chat/completions"),
        };
        let url = Url::parse(base.unwrap_or(usual)).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.context("the judge's base URL is no http or https address")?;
        url.set_path(&format!("{}/{path}", url.path().trim_end_matches('/')));
        let is_nearby = is_nearby(&url);
        let key = key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        if key.is_none() && !(is_nearby && model.dialect == Dialect::OpenAi) {
            return Ok(None);
        }
        ensure!(
            is_nearby || url.scheme() == "https",
            "the judge's base URL is plain http, which would show the key to the network; use https"
        );
        ensure!(
            key.iter().all(|key| HeaderValue::from_str(key).is_ok()),
            "the judge's key holds a character that no key has"
        );
        let (client, slow) = (Client::patient(timeout, is_nearby)?, limits::JUDGE_SLOW.min(timeout / 2));
        Ok(Some(Self { model, url, key, client, limit, slow, has_replied: AtomicBool::new(false) }))
    }

    pub(super) fn identity(&self) -> String {
        format!("{} {}", self.model, self.url)
    }

    pub(super) fn ask(&self, request: &Request) -> Result<Reply, Fault> {
        let body = self.body(request);
        // A server may quote the key in its refusal.
        let masked = |why: String| self.key.as_ref().map_or_else(|| why.clone(), |key| why.replace(key, MASK));
        let reply = self.post_until_answered(&body).map_err(|failure| {
            let why = masked(format!("{failure}{}", self.hint(&failure)));
            // One slow request says nothing of the others, if the server has answered before.
            let is_unreachable = failure.status == 0 && !self.has_replied.load(Ordering::Relaxed);
            if is_unreachable || matches!(failure.status, 300..=399 | 401..=404 | 429) {
                Fault::Fatal(why)
            } else {
                Fault::Failed(why)
            }
        })?;
        self.has_replied.store(true, Ordering::Relaxed);
        let reply: Value = serde_json::from_str(&masked(reply))
            .map_err(|_| Fault::Failed("the server's reply is not JSON".to_owned()))?;
        match self.model.dialect {
            Dialect::Anthropic => message(request, &reply),
            Dialect::OpenAi => completion(request, &reply),
        }
    }

    /// Tries again only after a failure that came quickly.
    fn post_until_answered(&self, body: &Value) -> Result<String, Failure> {
        net::retry(limits::JUDGE_PATIENCE, || {
            let start = Instant::now();
            match self.post(body) {
                Err(failure) if start.elapsed() < self.slow => Err(failure),
                last => Ok(last),
            }
        })?
    }

    fn hint(&self, failure: &Failure) -> &'static str {
        if failure.status == 413 || failure.details["error"]["type"] == "exceed_context_size_error" {
            "; lower --judge-request-tokens"
        } else if matches!(failure.status, 400 | 422) && failure.message.contains(self.limit_name()) {
            "; see --judge-answer-tokens and --judge-token-parameter"
        } else {
            ""
        }
    }

    fn limit_name(&self) -> &str {
        self.limit.parameter.as_deref().unwrap_or(match self.model.dialect {
            Dialect::Anthropic => "max_tokens",
            Dialect::OpenAi => "max_completion_tokens",
        })
    }

    fn body(&self, Request { system, prompt, schema, .. }: &Request) -> Value {
        let (model, limit, most) = (&self.model.name, self.limit_name(), self.limit.tokens);
        match self.model.dialect {
            Dialect::Anthropic => json!({
                "model": model, limit: most, "system": system, "messages": [{"role": "user", "content": prompt}],
                "output_config": {"format": {"type": "json_schema", "schema": schema}},
            }),
            Dialect::OpenAi => json!({
                "model": model, limit: most,
                "messages": [{"role": "system", "content": system}, {"role": "user", "content": prompt}],
                "response_format": {
                    "type": "json_schema",
                    "json_schema": {"name": "review", "schema": schema, "strict": true},
                },
            }),
        }
    }

    fn post(&self, body: &Value) -> Result<String, Failure> {
        let post = self.client.request(Method::POST, self.url.as_str()).json(body);
        let post = match (&self.key, self.model.dialect) {
            (Some(key), Dialect::Anthropic) => post.header("x-api-key", key).header("anthropic-version", "2023-06-01"),
            (Some(key), Dialect::OpenAi) => post.bearer_auth(key),
            (None, _) => post,
        };
        let mut reply = String::new();
        let body = self.client.send(post).map_err(|failure| self.with_wait(failure))?;
        body.take(limits::JUDGE_REPLY_BYTES).read_to_string(&mut reply).map_err(|error| Failure::unanswered(&error))?;
        Ok(reply)
    }

    /// A spent quota is a 429 too, and does not pass. Anthropic's comes with no time to try again.
    fn with_wait(&self, failure: Failure) -> Failure {
        let is_spent =
            self.model.dialect == Dialect::Anthropic || failure.details["error"]["code"] == "insufficient_quota";
        let is_passing = matches!(failure.status, 408 | 409) || failure.status == 429 && !is_spent;
        let message = failure.details["error"]["message"]
            .as_str()
            .map_or(failure.message.clone(), |message| clip(message, limits::REFUSAL_CHARS));
        Failure { wait: failure.asked_wait.or(is_passing.then_some(Duration::from_secs(1))), message, ..failure }
    }
}

/// Whether a server is on this machine or its network.
fn is_nearby(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => net::is_local(address.into()),
        Some(Host::Ipv6(address)) => net::is_local(address.into()),
        Some(Host::Domain(name)) => {
            !name.contains('.') || [".localhost", ".local", ".internal"].iter().any(|end| name.ends_with(end))
        }
        None => false,
    }
}

/// `details` are the fields in which the server may say why.
fn unfinished(reason: &str, details: &[&Value]) -> Fault {
    let details: Vec<&str> = details.iter().filter_map(|it| it.as_str()).filter(|it| !it.trim().is_empty()).collect();
    Fault::Failed(match reason {
        "refusal" | "content_filter" if details.is_empty() => format!("the model refused to answer ({reason})"),
        "refusal" | "content_filter" => format!("the model refused to answer ({})", words(&details.join(": "))),
        "max_tokens" | "length" => "the model's answer was cut off; raise --judge-answer-tokens".to_owned(),
        "model_context_window_exceeded" => "the model's answer was cut off; lower --judge-request-tokens".to_owned(),
        other => format!("the model stopped for the reason `{other:.40}`"),
    })
}

fn message(request: &Request, reply: &Value) -> Result<Reply, Fault> {
    if let Some(reason) = reply["stop_reason"].as_str().filter(|reason| *reason != "end_turn") {
        let details = &reply["stop_details"];
        return Err(unfinished(reason, &[&details["category"], &details["explanation"]]));
    }
    let blocks = reply["content"].as_array().into_iter().flatten().filter(|block| block["type"] == "text");
    let text: String = blocks.filter_map(|block| block["text"].as_str()).collect();
    let (read, written) = anthropic_counts(&reply["usage"]);
    Reply::of(request, &text, (read_whole(request, read)?, written))
}

/// Ollama cuts a prompt to fit its context, and says so only by this count. Vocabularies differ by far less.
fn read_whole(request: &Request, read: Option<usize>) -> Result<Option<usize>, Fault> {
    let read = read.unwrap_or(0);
    if (1..request.tokens * limits::JUDGE_LEAST_READ_PERCENT / 100).contains(&read) {
        let problem = format!("the server truncated the request to {read} of about {} tokens", request.tokens);
        return Err(Fault::Failed(format!("{problem}; raise its context, or lower --judge-request-tokens")));
    }
    Ok((read > 0).then_some(read))
}

fn completion(request: &Request, reply: &Value) -> Result<Reply, Fault> {
    let choice = &reply["choices"][0];
    let refusal = choice["message"]["refusal"].as_str().filter(|refusal| !refusal.is_empty()).map(|_| "refusal");
    if let Some(reason) = refusal.or(choice["finish_reason"].as_str().filter(|reason| *reason != "stop")) {
        return Err(unfinished(reason, &[&choice["message"]["refusal"]]));
    }
    let [read, written] = ["prompt_tokens", "completion_tokens"].map(|key| total([&reply["usage"][key]]));
    Reply::of(request, choice["message"]["content"].as_str().unwrap_or_default(), (read_whole(request, read)?, written))
}
