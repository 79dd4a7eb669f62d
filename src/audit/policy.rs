//! Reads the policy from a tree, and chooses between the base's and the head's.

use anyhow::Result;
use serde::Serialize;

use crate::catalog::files::is_test_data;
use crate::policy::{CONFIG_PATH, Config, DECISIONS_PATH, Decisions, Invalid, Policy};
use crate::rules;
use crate::source::Tree;
use crate::text::{Text, among, clip, paths, visible};
use crate::unit::{Layout, UnitKind};

/// Whose policy a comparison obeys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum PolicyFrom {
    /// The base's, so that a change cannot approve itself.
    Base,
    /// The head's.
    Head,
    /// The base's config, and the head's decisions.
    #[value(skip)]
    TrustedDecisions,
}

/// A change to one of the policy's files.
#[derive(Clone, Debug, Serialize)]
pub struct PolicyEdit {
    pub path: &'static str,
    /// Each line that was added or removed, after `+` or `-`.
    pub lines: Vec<String>,
    /// Whether this audit obeyed the edit.
    pub applied: bool,
}

pub fn read_policy(tree: &Tree) -> Result<Policy, Invalid> {
    Ok(Policy {
        config: parse_config(bytes(tree, CONFIG_PATH)?)?,
        decisions: Decisions::parse(bytes(tree, DECISIONS_PATH)?)?,
    })
}

/// A slip in `roots` must not pass as "no skills".
pub fn require_roots(tree: &Tree, layout: &Layout, config: &Config) -> Result<(), Invalid> {
    let stray = layout.all_dirs.iter().find(|dir| !is_test_data(dir) && !config.excludes(dir));
    let is_whole = tree.listed().any(str::is_empty);
    match stray.filter(|_| is_whole && config.audits(UnitKind::Skill) && layout.skills().next().is_none()) {
        Some(dir) => Err(Invalid {
            path: CONFIG_PATH,
            line: config.roots_line,
            reason: format!(
                "no skill is under `roots`, though `{}` is one; correct them, or add it to `exclude`",
                paths::shown(dir)
            ),
        }),
        None => Ok(()),
    }
}

fn parse_config(bytes: Vec<u8>) -> Result<Config, Invalid> {
    Config::parse(bytes, &rules::ids())
}

/// No file is the same as an empty one.
fn bytes(tree: &Tree, path: &'static str) -> Result<Vec<u8>, Invalid> {
    let unreadable = |reason: String| Invalid { path, line: 1, reason: format!("it cannot be read: {reason}") };
    match tree.read_path(path) {
        None if tree.get(path).is_some() || tree.get(paths::parent(path)).is_some() => {
            Err(unreadable("it is a link that leads to no file here".to_owned()))
        }
        None if tree.is_folder(path) => Err(unreadable("it is a folder".to_owned())),
        None if let Some(misnamed) =
            tree.under(paths::parent(path)).iter().find(|entry| is_misnamed(&entry.path, path)) =>
        {
            Err(Invalid { path, line: 1, reason: format!("`{}` is not read; give it this name", misnamed.path) })
        }
        read => read.unwrap_or(Ok(Vec::new())).map_err(|error| unreadable(error.to_string())),
    }
}

/// Whether `found` was surely meant to be `path`. A backup or an example was not.
fn is_misnamed(found: &str, path: &str) -> bool {
    let rest = found.to_lowercase();
    let rest = rest.strip_prefix(path.rsplit_once('.').map_or(path, |(stem, _)| stem)).unwrap_or_default();
    among!(rest.trim_end_matches(".txt"), ".toml .yml .yaml .json .jsonl")
}

#[derive(Default)]
pub struct Review {
    pub edits: Vec<PolicyEdit>,
    /// The files that the change leaves invalid.
    pub broken: Vec<Invalid>,
    pub notices: Vec<String>,
}

/// The policy to compare under, and what the change does to it.
pub fn choose(base: &Tree, head: &Tree, from: PolicyFrom) -> Result<(Policy, Review), Invalid> {
    let mut review = Review::default();
    let config = review.file(base, head, CONFIG_PATH, parse_config, from == PolicyFrom::Head)?;
    let decisions = review.file(base, head, DECISIONS_PATH, Decisions::parse, from != PolicyFrom::Base)?;
    Ok((Policy { config, decisions }, review))
}

impl Review {
    fn file<T: Default>(
        &mut self,
        base: &Tree,
        head: &Tree,
        path: &'static str,
        parse: fn(Vec<u8>) -> Result<T, Invalid>,
        trusts_head: bool,
    ) -> Result<T, Invalid> {
        let (before, after) = (bytes(base, path), bytes(head, path));
        let lines = changed_lines(before.clone().unwrap_or_default(), after.clone().unwrap_or_default());
        if lines.is_empty() && before.is_ok() == after.is_ok() {
            return before.and_then(parse);
        }
        let after = after.and_then(parse).map_err(|invalid| self.broken.push(invalid));
        self.edits.push(PolicyEdit { path, lines, applied: trusts_head && after.is_ok() });
        Ok(match after {
            Ok(after) if trusts_head => after,
            // A broken file at the base must not block the change that mends it.
            _ => before.and_then(parse).unwrap_or_else(|invalid| {
                self.notices
                    .push(visible(&format!("The base's policy is invalid, so the defaults were used ({invalid}).")));
                T::default()
            }),
        })
    }
}

fn changed_lines(before: Vec<u8>, after: Vec<u8>) -> Vec<String> {
    let [before, after] = [before, after].map(|bytes| {
        Text::decode(bytes)
            .map_or_else(|bytes| String::from_utf8_lossy(&bytes).into_owned(), |text| text.as_str().to_owned())
    });
    let [before, after] = [&before, &after].map(|text| text.lines().collect::<Vec<_>>());
    let diff = similar::TextDiff::from_slices(&before, &after);
    let changes = diff
        .iter_all_changes()
        .filter(|change| change.tag() != similar::ChangeTag::Equal && !change.value().trim().is_empty());
    changes.map(|change| format!("{} {}", change.tag(), clip(&visible(change.value()), 400))).collect()
}
