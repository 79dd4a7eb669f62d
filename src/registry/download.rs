//! Gets a reply into memory, within the limit, and says why when it cannot.

use std::io::Read;

use anyhow::{Result, anyhow};
use indicatif::{ProgressBar, ProgressStyle};
use reqwest::Method;
use reqwest::redirect::Policy;
use serde_json::Value;

use crate::limits;
use crate::net::{self, Client, Failure};
use crate::source::archive::{self, Allowance, Members, Refusal};

const TOO_LARGE: u16 = 413;

pub struct Downloader(Client);

impl Downloader {
    pub fn new() -> Result<Self> {
        // The client drops the token when a redirect leaves its host.
        let redirects = Policy::custom(|attempt| match attempt.previous() {
            previous if previous.len() > limits::REDIRECTS => attempt.error("too many redirects"),
            [.., last] if last.scheme() == "https" && attempt.url().scheme() != "https" => {
                attempt.error("it redirects to an address without TLS")
            }
            _ => attempt.follow(),
        });
        Client::new(redirects).map(Self)
    }

    pub fn json(&self, url: &str, token: Option<&str>) -> Result<Value, Failure> {
        let bytes = self.get(url, token, &ProgressBar::hidden())?;
        serde_json::from_slice(&bytes).map_err(|_| Failure::found(200, "the reply is not JSON"))
    }

    /// With a progress bar, if standard error is a terminal.
    pub fn bytes(&self, url: &str, token: Option<&str>, title: &str) -> Result<Vec<u8>, Failure> {
        let bar = ProgressBar::no_length().with_message(title.to_owned());
        let bytes = self.get(url, token, &bar);
        bar.finish_and_clear();
        bytes
    }

    fn get(&self, url: &str, token: Option<&str>, bar: &ProgressBar) -> Result<Vec<u8>, Failure> {
        let too_large = || {
            let message = format!("it is over the limit of {} MiB for a download", limits::DOWNLOAD_BYTES >> 20);
            Failure::found(TOO_LARGE, &message)
        };
        net::retry(limits::INTERACTIVE_WAIT, || {
            let mut request = self.0.request(Method::GET, url);
            if let Some(token) = token {
                request = request.bearer_auth(token);
            }
            let body = self.0.send(request)?;
            let template = match body.length() {
                Some(length) if length > limits::DOWNLOAD_BYTES as u64 => return Err(too_large()),
                Some(length) => {
                    bar.set_length(length);
                    "{msg} {wide_bar} {bytes} of {total_bytes}"
                }
                None => "{msg} {spinner} {bytes}",
            };
            bar.set_style(ProgressStyle::with_template(template).expect("the template is a constant"));
            bar.reset();
            let mut bytes = Vec::new();
            if let Err(error) = bar.wrap_read(body).take(limits::DOWNLOAD_BYTES as u64 + 1).read_to_end(&mut bytes) {
                return Err(Failure {
                    message: format!("the download was cut off ({error})"),
                    is_cut_off: true,
                    ..Failure::unanswered(&error)
                });
            }
            if bytes.len() > limits::DOWNLOAD_BYTES { Err(too_large()) } else { Ok(bytes) }
        })
    }
}

/// The failures that mean the same at every registry.
pub fn explain(registry: &str, failure: &Failure) -> anyhow::Error {
    match (failure.status, failure.wait) {
        (0, _) if failure.is_cut_off => anyhow!("{}; try again", failure.message),
        (0, _) => anyhow!("{registry} cannot be reached, so you may be offline ({})", failure.message),
        (TOO_LARGE, _) => anyhow!("{}", failure.message),
        (403 | 429, Some(wait)) => {
            anyhow!("{registry}'s rate limit is reached; try again in {} seconds", wait.as_secs())
        }
        _ => anyhow!("{registry} answered {failure}"),
    }
}

pub fn unpack(bytes: &[u8]) -> Result<Members> {
    anyhow::ensure!(archive::is_archive(bytes), "the reply is not an archive");
    archive::open("download", bytes, &mut Allowance::default()).map_err(|refusal| match refusal {
        Refusal::Locked => anyhow!("the download is locked with a password"),
        Refusal::Unreadable(why) => anyhow!("the download {why}"),
    })
}

/// A repository's archive has everything in one folder that is named after the commit.
pub fn without_top_folder(mut members: Members) -> Members {
    let top = members.first().and_then(|(path, _)| Some(format!("{}/", path.split_once('/')?.0))).unwrap_or_default();
    for (path, _) in &mut members {
        *path = path.strip_prefix(&top).map_or_else(|| format!("../{path}"), str::to_owned);
    }
    members
}
