//! What comes back from any way of asking.

use serde_json::Value;

use super::answer::Answer;
use super::request::Request;
use crate::syntax::tokens;

pub struct Reply {
    pub answer: Answer,
    /// In and out.
    pub tokens: (usize, usize),
}

#[derive(Clone)]
pub enum Fault {
    /// Nobody was asked, as the user meant.
    NotAsked(String),
    Failed(String),
    /// No other request would do better.
    Fatal(String),
}

impl Reply {
    /// `counted` is what a server says of its tokens, in and out.
    pub fn of(request: &Request, text: &str, counted: (Option<usize>, Option<usize>)) -> Result<Self, Fault> {
        let answer =
            Answer::parse(text).map_err(|why| Fault::Failed(format!("its reply is not a valid answer ({why})")))?;
        let tokens = (counted.0.unwrap_or(request.tokens), counted.1.unwrap_or_else(|| tokens::count(text)));
        Ok(Self { answer, tokens })
    }
}

/// Why a request has no answer.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    pub why: String,
    pub is_over_budget: bool,
}

impl Gap {
    pub fn because(why: impl Into<String>) -> Self {
        Self { why: why.into(), is_over_budget: false }
    }
}

/// The sum of the counts that are there.
pub fn total<'a>(counts: impl IntoIterator<Item = &'a Value>) -> Option<usize> {
    counts.into_iter().filter_map(|count| usize::try_from(count.as_u64()?).ok()).reduce(usize::saturating_add)
}

/// The tokens in and out, as Anthropic's API and Claude Code both count them.
pub fn anthropic_counts(usage: &Value) -> (Option<usize>, Option<usize>) {
    let read = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"].map(|key| &usage[key]);
    (total(read), total([&usage["output_tokens"]]))
}
