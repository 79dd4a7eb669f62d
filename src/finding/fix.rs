//! A mechanical remedy, as the rule that found the fault works it out.

use serde::Serialize;

use crate::text::Span;

#[derive(Clone, Debug, Serialize)]
pub struct Fix {
    /// What is done, as an order.
    pub summary: String,
    #[serde(skip)]
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub path: String,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// A range of the decoded text, and what replaces it.
    Replace(Span, String),
    /// The byte order mark is not in the decoded text.
    RemoveMark,
    /// The file's new name.
    Rename(&'static str),
}

impl Fix {
    pub fn new(summary: impl Into<String>, path: &str, changes: impl IntoIterator<Item = Change>) -> Self {
        let edits = changes.into_iter().map(|change| Edit { path: path.to_owned(), change }).collect();
        Self { summary: summary.into(), edits }
    }
}
