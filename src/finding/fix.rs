//! A mechanical remedy, as the rule that found the fault works it out.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::limits;
use crate::text::{Span, Text, masked};

#[derive(Clone, Debug, Serialize)]
pub struct Fix {
    /// What is done, as an order.
    pub summary: String,
    #[serde(skip)]
    pub edits: Vec<Edit>,
    /// The same by line and column. Empty if they cannot all be given so.
    #[serde(rename = "edits", skip_serializing_if = "Vec::is_empty")]
    pub patches: Vec<Patch>,
}

/// Replaces the text from one place up to another. Columns are counted in code points from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Patch {
    pub path: String,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
    pub text: String,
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
    MakeExecutable,
}

impl Change {
    /// What to write for `new` in `file`. A line that is only added ends as its neighbours do.
    pub fn written(span: &Span, new: &str, file: &Text) -> String {
        if span.is_empty() && file.has_crlf { new.replace('\n', "\r\n") } else { new.to_owned() }
    }
}

impl Fix {
    pub fn new(summary: impl Into<String>, path: &str, changes: impl IntoIterator<Item = Change>) -> Self {
        let edits = changes.into_iter().map(|change| Edit { path: path.to_owned(), change }).collect();
        Self { summary: summary.into(), edits, patches: Vec::new() }
    }

    /// Works out `patches`. `read` gives a file's text.
    pub fn locate(&mut self, read: impl Fn(&str) -> Option<Text>) {
        if self.edits.len() > limits::FIX_EDITS {
            return;
        }
        let mut texts = BTreeMap::new();
        let patches = self
            .edits
            .iter()
            .map(|edit| edit.patch(texts.entry(&edit.path).or_insert_with(|| read(&edit.path)).as_ref()));
        self.patches = patches.collect::<Option<_>>().unwrap_or_default();
        self.patches.sort_by(|a, b| (&a.path, a.line, a.column).cmp(&(&b.path, b.line, b.column)));
        self.patches.dedup();
    }
}

impl Edit {
    /// `None` unless it replaces a part of `text`, and writes no secret.
    fn patch(&self, text: Option<&Text>) -> Option<Patch> {
        let (Change::Replace(span, new), Some(text)) = (&self.change, text) else { return None };
        let at = |offset: usize| {
            let (line, whole) = text.line_at(offset);
            Some((line, text.as_str().get(whole.start..offset)?.chars().count() + 1))
        };
        let ((line, column), (end_line, end_column)) = (at(span.start)?, at(span.end)?);
        let (path, written) = (self.path.clone(), Change::written(span, new, text));
        let is_safe = masked(&text.secrets(&path).remove_from(new)) == *new;
        is_safe.then_some(Patch { path, line, column, end_line, end_column, text: written })
    }
}
