//! Paths that nobody expects to find in a tree.

use crate::text::{contains_any, paths};

const GENERIC_NAMES: &[&str] = &[
    "foo", "bar", "baz", "xxx", "xyz", "x", "my", "your", "example", "sample", "some", "name", "filename", "file",
    "path", "url", "link", "topic",
];

/// Files that the user or the skill makes, and that are never committed.
pub fn is_made_later(path: &str) -> bool {
    paths::name(path) == ".env"
        || matches!(paths::extension(path).as_str(), "log" | "pid" | "lock")
        || contains_any(path, &["venv/", "node_modules/", "dist/"])
}

/// Names that stand for any file.
pub fn is_stand_in(path: &str) -> bool {
    let stem = paths::stem(path).to_lowercase();
    let is_generic = |word: &str| GENERIC_NAMES.contains(&word);
    stem.split(['-', '_']).next().is_some_and(is_generic) && !stem.starts_with("file-") && !stem.starts_with("file_")
        || path.contains("path/to")
        || path.contains("YYYY")
}
