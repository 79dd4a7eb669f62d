//! Why a request failed, and bounded retries of those that may pass.

use std::fmt;
use std::time::Duration;

use http::HeaderMap;

use crate::limits;
use crate::text::clip;

#[derive(Clone, Debug)]
pub struct Failure {
    /// Zero if no whole reply came.
    pub status: u16,
    pub message: String,
    /// Whether a reply began, and broke off.
    pub is_cut_off: bool,
    /// Set if it is a rate limit, or the server has said when to come back.
    pub wait: Option<Duration>,
    /// What `retry-after` says.
    pub asked_wait: Option<Duration>,
    /// The reply, if it was JSON.
    pub details: Box<serde_json::Value>,
}

impl Failure {
    pub fn refused(status: u16, headers: &HeaderMap, message: &str) -> Self {
        Self {
            status,
            wait: wait(status, headers, message),
            asked_wait: retry_after(headers),
            message: clip(message.trim(), limits::REFUSAL_CHARS),
            is_cut_off: false,
            details: Box::default(),
        }
    }

    /// One that we find in a reply, and that the server did not tell of.
    pub fn found(status: u16, message: &str) -> Self {
        Self::refused(status, &HeaderMap::new(), message)
    }

    /// The innermost cause is the one that says what went wrong.
    pub fn unanswered(error: &(dyn std::error::Error + 'static)) -> Self {
        let innermost = std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error);
        Self::found(0, innermost.to_string().lines().next().unwrap_or_default())
    }

    /// Whether the token lacks a permission. GitHub also hides what a token may not see.
    pub fn is_denied(&self) -> bool {
        matches!(self.status, 401 | 403 | 404) && self.wait.is_none()
    }

    fn may_pass(&self) -> bool {
        self.wait.is_some() || self.status == 0 || self.status >= 500
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.status, self.message.as_str()) {
            (0, message) => write!(f, "no reply: {message}"),
            (status, "") => write!(f, "HTTP {status}"),
            (status, message) => write!(f, "HTTP {status}: {message}"),
        }
    }
}

impl std::error::Error for Failure {}

/// Repeats `attempt` while its failure may pass, and asks for a wait of no more than `patience`.
pub fn retry<T>(patience: Duration, mut attempt: impl FnMut() -> Result<T, Failure>) -> Result<T, Failure> {
    let mut tries = 1;
    loop {
        match attempt() {
            Err(failure)
                if failure.may_pass()
                    && tries < limits::REQUEST_TRIES
                    && failure.wait.is_none_or(|wait| wait <= patience) =>
            {
                std::thread::sleep(failure.wait.unwrap_or(Duration::from_millis(250 << tries)));
                tries += 1;
            }
            result => return result,
        }
    }
}

/// GitHub's documented order: `retry-after`, then the reset time, then a minute.
fn wait(status: u16, headers: &HeaderMap, message: &str) -> Option<Duration> {
    let number = |name: &str| headers.get(name)?.to_str().ok()?.trim().parse::<u64>().ok();
    let is_spent = number("x-ratelimit-remaining") == Some(0);
    let is_limit = status == 429 || status == 403 && (is_spent || message.to_lowercase().contains("rate limit"));
    let reset = || {
        let at = number("x-ratelimit-reset").filter(|_| is_spent)?;
        Some(at.saturating_sub(jiff::Timestamp::now().as_second().cast_unsigned()) + 1)
    };
    retry_after(headers).or_else(|| is_limit.then(|| Duration::from_secs(reset().unwrap_or(60))))
}

/// Seconds, or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let written = headers.get("retry-after")?.to_str().ok()?.trim();
    let until = || {
        Some(jiff::fmt::rfc2822::parse(written).ok()?.timestamp().duration_since(jiff::Timestamp::now()).as_secs_f64())
    };
    Duration::try_from_secs_f64(written.parse().ok().or_else(until)?.max(0.0)).ok()
}
