//! Paths inside a tree: relative, with `/`, and the empty string for the root.

use relative_path::{Component, RelativePath};

pub fn parent(path: &str) -> &str {
    &path[..last_slash(path).unwrap_or(0)]
}

pub fn name(path: &str) -> &str {
    &path[last_slash(path).map_or(0, |at| at + 1)..]
}

/// Names are short, so a plain loop is quicker than the searcher of `rfind`.
#[inline]
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// The file name without its extension.
pub fn stem(path: &str) -> &str {
    let name = name(path);
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or(name, |(stem, _)| stem)
}

/// The extension in lower case, or the empty string.
pub fn extension(path: &str) -> String {
    name(path).get(stem(path).len() + 1..).unwrap_or_default().to_ascii_lowercase()
}

pub fn join(folder: &str, rest: &str) -> String {
    match (folder, rest) {
        ("", path) | (path, "") => path.to_owned(),
        _ => [folder, "/", rest].concat(),
    }
}

/// `relative` as seen from `folder`, with `.` and `..` worked out. `None` if it leaves the tree.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    if is_normal(relative) && (folder.is_empty() || is_normal(folder)) {
        return Some(join(folder, relative));
    }
    let path = RelativePath::new(folder).join_normalized(relative);
    (path.components().next() != Some(Component::ParentDir)).then(|| path.into_string())
}

/// Where the link at `link` leads, inside the tree or not.
pub fn of_target(link: &str, target: &str) -> String {
    if target.starts_with('/') {
        return format!("/{}", RelativePath::new(target).normalize());
    }
    RelativePath::new(parent(link)).join_normalized(target).into_string()
}

/// Whether no part of `path` is empty, `.` or `..`.
pub fn is_normal(path: &str) -> bool {
    path.as_bytes().split(|byte| *byte == b'/').all(|part| !matches!(part, b"" | b"." | b".."))
}

/// Whether `path` is a glob.
pub fn has_wildcard(path: &str) -> bool {
    path.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'[' | b'{'))
}

/// What is left of `path` below `folder`, if it is that folder or lies in it.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    match path.strip_prefix(folder)? {
        rest if folder.is_empty() || rest.is_empty() => Some(rest),
        rest => rest.strip_prefix('/'),
    }
}

pub fn within(folder: &str, path: &str) -> bool {
    below(folder, path).is_some()
}

/// `path`, then each folder above it, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// The way from `folder` to `path`.
pub fn relative(folder: &str, path: &str) -> String {
    // What lies below is kept as it is written, since the name of an archive's member may hold `..`.
    match below(folder, path) {
        Some(rest) => rest.trim_end_matches('/').to_owned(),
        None => RelativePath::new(folder).relative(path).into_string(),
    }
}

/// The root is shown as `.`.
pub fn shown(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}

/// The folder that holds `tail`, if `path` ends with those whole components.
pub fn strip_tail<'a>(path: &'a str, tail: &str) -> Option<&'a str> {
    match path.strip_suffix(tail)? {
        "" => Some(""),
        above => above.strip_suffix('/'),
    }
}
