//! The files other than skills that a client loads, and how the clients' table names them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::clients::CLIENTS;
pub use super::form::Form;
use crate::policy::config::ClientId;

/// The folder that a pattern starts from. The table marks it by the pattern's first character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Base {
    /// `+`
    Plugin,
    /// `~`: the client's own folder on a user's machine.
    Home,
    /// Any folder, since a session can start in any.
    Project,
    /// `?`: any folder. The client does not load the file there, but it is plainly meant to be copied or renamed.
    Loose,
}

#[derive(Debug)]
pub struct Pattern {
    pub client: ClientId,
    pub form: Form,
    pub base: Base,
    /// `**` is any number of folders, and one `*` a part of a name.
    pub path: &'static str,
    /// After `=` in the table, for a name that other tools use too: the file counts only if it holds one of these.
    pub cues: Vec<&'static str>,
    /// Whether it is known how the client checks such a file.
    pub is_confirmed: bool,
}

/// How far a path goes along a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Not,
    /// It is a folder in which the pattern goes on.
    OnTheWay,
    Whole,
}

impl Pattern {
    pub(super) fn parse(client: ClientId, form: Form, written: &'static str) -> Self {
        let (written, cues) = written.split_once('=').unwrap_or((written, ""));
        let (base, path) = match written.split_at(1) {
            ("+", path) => (Base::Plugin, path),
            ("~", path) => (Base::Home, path),
            ("?", path) => (Base::Loose, path),
            _ => (Base::Project, written),
        };
        Self { client, form, base, path, cues: cues.split_terminator('|').collect(), is_confirmed: true }
    }

    /// The file or folder that holds all that it fits. Empty if that is its root.
    pub fn fixed_part(&self) -> &'static str {
        self.path.split_once('*').map_or(self.path, |(start, _)| crate::text::paths::parent(start))
    }

    /// The file or folder that it starts with.
    pub fn head(&self) -> &'static str {
        self.path.split('/').next().unwrap_or_default()
    }

    /// Letter case is ignored, as it is on the disks of macOS and Windows.
    pub fn fit(&self, path: &str) -> Fit {
        let (mut names, mut wanted) = (path.split('/'), self.path.split('/'));
        while let Some(pattern) = wanted.next() {
            match (pattern, names.next()) {
                (_, None) => return Fit::OnTheWay,
                ("**", Some(name)) if is_named(wanted.next().unwrap_or("*"), names.next_back().unwrap_or(name)) => {
                    return Fit::Whole;
                }
                ("**", _) => return Fit::OnTheWay,
                (_, Some(name)) if is_named(pattern, name) => {}
                _ => return Fit::Not,
            }
        }
        if names.next().is_none() { Fit::Whole } else { Fit::Not }
    }
}

fn is_named(pattern: &str, name: &str) -> bool {
    let Some((start, end)) = pattern.split_once('*') else { return name.eq_ignore_ascii_case(pattern) };
    let name = name.as_bytes();
    name.len() >= start.len() + end.len()
        && name[..start.len()].eq_ignore_ascii_case(start.as_bytes())
        && name[name.len() - end.len()..].eq_ignore_ascii_case(end.as_bytes())
}

pub fn patterns() -> &'static [Pattern] {
    static ALL: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
        let mut all = Vec::new();
        for client in &CLIENTS {
            for (form, written, is_confirmed) in client.rows() {
                all.extend(written.iter().map(|one| Pattern { is_confirmed, ..Pattern::parse(client.id, form, one) }));
            }
        }
        all
    });
    &ALL
}

/// The patterns that can start with `name`, which is in lower case.
pub fn starting_with(name: &str) -> impl Iterator<Item = &'static Pattern> + use<> {
    static BY_HEAD: LazyLock<FxHashMap<String, Vec<&'static Pattern>>> = LazyLock::new(|| {
        let mut all: FxHashMap<String, Vec<_>> = FxHashMap::default();
        for pattern in patterns() {
            all.entry(pattern.head().trim_matches('*').to_ascii_lowercase()).or_default().push(pattern);
        }
        all
    });
    let endings = name.rmatch_indices('.').take(2).filter(|(at, _)| *at > 0).map(|(at, _)| &name[at..]);
    // A pattern that ends in `*` is kept under its start, which ends at the first `-` or `.` within it.
    let start = name.bytes().skip(1).position(|byte| matches!(byte, b'-' | b'.')).map(|at| &name[..at + 2]);
    let mut keys = std::iter::once(name).chain(start.filter(|start| *start != name)).chain(endings);
    let found: [_; 4] = std::array::from_fn(|_| BY_HEAD.get(keys.next()?));
    found.into_iter().flatten().flatten().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_fits_a_pattern_wholly_or_on_the_way() {
        let fit = |pattern, path| Pattern::parse(ClientId::Codex, Form::Rule, pattern).fit(path);
        assert_eq!(fit(".a/b/**/*.md", ".A/b/c/d/e.MD"), Fit::Whole);
        assert_eq!(fit(".a/b/**/*.md", ".a/b/e.md"), Fit::Whole);
        assert_eq!(fit(".a/b/**/*.md", ".a/b/c"), Fit::OnTheWay);
        assert_eq!(fit(".a/b/*.md", ".a"), Fit::OnTheWay);
        assert_eq!(fit(".a/b/*.md", ".a/b/c/e.md"), Fit::Not);
        assert_eq!(fit("+bin/*", "bin/é"), Fit::Whole);
    }
}
