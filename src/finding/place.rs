//! Where a finding is.

use std::sync::Arc;

use serde::Serialize;

use crate::text::{self, Secrets, Span, Text};

/// Somewhere in a file, with enough of its text to show once the file has been let go.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Place {
    pub path: String,
    pub line: usize,
    /// Counted in code points from 1. A place never runs past its first line.
    pub column: usize,
    pub end_column: usize,
    /// The bytes that are meant, in the decoded text.
    #[serde(skip)]
    pub range: Span,
    /// The line, safe to show.
    #[serde(skip)]
    pub excerpt: String,
    /// The part of `excerpt` that is meant.
    #[serde(skip)]
    pub mark: Span,
    /// Those of its file.
    #[serde(skip)]
    pub secrets: Arc<Secrets>,
}

impl Place {
    pub fn new(path: &str, text: &Text, span: &Span) -> Self {
        let all = text.as_str();
        let start = all.floor_char_boundary(span.start);
        let (line, whole) = text.line_at(start);
        let mark = start - whole.start..all.floor_char_boundary(span.end.clamp(start, whole.end)) - whole.start;
        let source = &all[whole.clone()];
        let column = source[..mark.start].chars().count() + 1;
        let end_column = column + source[mark.clone()].chars().count().max(1);
        let secrets = text.secrets_up_to(path, span.end.max(start));
        let (excerpt, mark) = text::excerpt(source, whole.start, &mark, &secrets);
        Self { path: path.to_owned(), line, column, end_column, range: span.clone(), excerpt, mark, secrets }
    }

    /// Makes safe to show any `words` that quote this place's file, such as a message, a command or a setting's value.
    ///
    /// A value that is cut out of its file no longer looks like a secret, so all audited text goes out through here.
    /// Shorten the result, and not `words`.
    pub fn shown(&self, words: &str) -> String {
        text::visible(&text::without_temporary_paths(&self.secrets.remove_from(words)))
    }

    /// A file as a whole.
    pub fn file(path: &str) -> Self {
        Self { path: path.to_owned(), line: 1, column: 1, end_column: 2, ..Self::default() }
    }

    /// The file and line that a repository has for it. For a member of an archive, the archive.
    pub fn in_repository(&self) -> (&str, usize) {
        self.path.split_once("!/").map_or((&self.path, self.line), |(archive, _)| (archive, 1))
    }

    /// `path:line`, safe to show.
    pub fn label(&self) -> String {
        format!("{}:{}", text::visible(&self.path), self.line)
    }
}

/// Another place that bears on a finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Related {
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_code_points() {
        let text = Text::decode("one\né😀 two\n".into()).unwrap();
        let place = Place::new("f", &text, &(11..14));
        assert_eq!((place.line, place.column, place.end_column), (2, 4, 7));
        assert_eq!(&place.excerpt[place.mark], "two");
    }
}
