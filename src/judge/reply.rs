//! What comes back from any way of asking.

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
