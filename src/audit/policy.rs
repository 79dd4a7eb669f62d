//! Reads the policy from a tree, and chooses between the base's and the head's.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use crate::catalog::files::is_test_data;
use crate::finding::{Category, Tier};
use crate::policy::config::Level;
use crate::policy::house::Custom;
use crate::policy::{CONFIG_PATH, Config, DECISIONS_PATH, Decision, Decisions, Invalid, Org, Policy, is_placeholder};
use crate::rules;
use crate::source::Tree;
use crate::text::{Text, clip, paths, visible};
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
    /// The same, and another person has approved those decisions.
    #[value(skip)]
    ApprovedDecisions,
    /// The head's, for a commit or a push, whose decisions no one could have been asked to approve.
    #[value(skip)]
    Author,
}

impl PolicyFrom {
    pub fn is_head(self) -> bool {
        matches!(self, Self::Head | Self::Author)
    }
}

/// A change to one of the policy's files.
#[derive(Clone, Debug, Serialize)]
pub struct PolicyEdit {
    pub path: &'static str,
    /// Each line that was added or removed, after `+` or `-`.
    pub lines: Vec<String>,
    /// Whether this audit obeyed the edit.
    pub applied: bool,
    /// Of the decisions and the `[[ignore]]`s that it adds or alters, as an accepted finding has them.
    #[serde(skip)]
    pub reasons: Vec<String>,
}

pub fn read_policy(tree: &Tree, org: Option<&Arc<Org>>) -> Result<Policy, Invalid> {
    Ok(Policy { config: parse_config(bytes(tree, CONFIG_PATH)?, org)?.under(org), decisions: read_decisions(tree)? })
}

pub fn read_decisions(tree: &Tree) -> Result<Decisions, Invalid> {
    Decisions::parse(bytes(tree, DECISIONS_PATH)?)
}

/// A slip in `roots` must not pass as "no skills".
pub fn require_roots(tree: &Tree, layout: &Layout, config: &Config) -> Result<(), Invalid> {
    let stray = layout.all_dirs.iter().find(|dir| !is_test_data(dir) && !config.excludes(dir));
    let is_whole = tree.listed().any(str::is_empty);
    match stray.filter(|_| is_whole && config.audits(UnitKind::Skill) && layout.skills().next().is_none()) {
        Some(dir) => Err(Invalid {
            path: if config.org().is_some() { "the org config" } else { CONFIG_PATH },
            line: config.roots_line,
            reason: format!(
                "no skill is under `roots`, though `{}` is one; correct them, or add it to `exclude`",
                paths::shown(dir)
            ),
        }),
        None => Ok(()),
    }
}

/// What a config says that does nothing, or more than its author is likely to want.
pub(super) fn notices(tree: &Tree, layout: &Layout, config: &Config, is_whole: bool) -> Vec<String> {
    let (overruled, own) = (config.overruled(), config.own());
    let roots = own.idle_roots(&layout.all_dirs).filter(|_| is_whole);
    let roots = roots.map(|root| format!("The root `{root}` in {CONFIG_PATH} holds no skill."));
    let is_idle = |custom: &&Custom| {
        is_whole && !custom.forbid_files && !tree.entries().iter().any(|entry| custom.covers(&entry.path))
    };
    let customs = own
        .custom
        .iter()
        .filter(is_idle)
        .map(|custom| format!("The `paths` of the custom rule `{}` match no file.", custom.id));
    let can_block =
        |id: &str| rules::find(id).is_some_and(|rule| rule.category == Category::Security && rule.tier == Tier::Must);
    let blunt = config.rules.iter().filter(|(id, level)| **level != Level::Must && can_block(id)).map(|(id, _)| {
        let advice = "Move it under `[plausible]` to lower only the rest.";
        format!("`[rules]` lowers `{id}` even where the harm is confirmed. {advice}")
    });
    let open = config.trusted_hosts.iter().filter_map(|trusted| trusted.open_suffix());
    let open = open.map(|host| format!("`trusted-hosts` trusts all of `{host}`, where anyone can take a name."));
    roots.chain(customs).chain(blunt).chain(open).chain(overruled).map(|notice| visible(&notice)).collect()
}

fn parse_config(bytes: Vec<u8>, org: Option<&Arc<Org>>) -> Result<Config, Invalid> {
    Config::parse_below(bytes, &rules::ids(), org.map(Arc::as_ref))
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
    matches!(rest.trim_end_matches(".txt"), ".toml" | ".yml" | ".yaml" | ".json" | ".jsonl")
}

#[derive(Default)]
pub struct Review {
    pub edits: Vec<PolicyEdit>,
    /// The files that the change leaves invalid.
    pub broken: Vec<Invalid>,
    pub notices: Vec<String>,
}

/// The policy to compare under, and what the change does to it. `tip` is the base branch as it is now.
pub fn choose(
    [base, tip, head]: [&Tree; 3],
    from: PolicyFrom,
    org: Option<&Arc<Org>>,
) -> Result<(Policy, Review), Invalid> {
    let parse_config = |bytes: Vec<u8>| parse_config(bytes, org);
    let mut review = Review::default();
    let own = if from.is_head() { base } else { tip };
    let config = match review.edit([base, head], CONFIG_PATH, from.is_head(), parse_config) {
        Some(config) => {
            let earlier = bytes(base, CONFIG_PATH).and_then(parse_config).unwrap_or_default().ignore;
            let added = config.ignore.iter().filter(|new| {
                !earlier.iter().any(|old| old.rule == new.rule && old.paths.written == new.paths.written)
            });
            review.record_reasons(CONFIG_PATH, added.map(|ignore| &ignore.reason));
            config
        }
        None => review.standing(own, CONFIG_PATH, parse_config)?,
    };
    let (config, earlier) = (config.under(org), read_decisions(base).unwrap_or_default());
    let parse = |bytes: Vec<u8>| with_real_reasons(bytes, &earlier);
    let mut decisions = match review.edit([base, head], DECISIONS_PATH, from != PolicyFrom::Base, parse) {
        Some(decisions) if from.is_head() => decisions,
        Some(edited) => {
            let mut decisions = review.standing(own, DECISIONS_PATH, Decisions::parse)?;
            decisions.follow(&earlier, &edited);
            decisions
        }
        None => review.standing(own, DECISIONS_PATH, Decisions::parse)?,
    };
    if config.decisions.approval && !matches!(from, PolicyFrom::ApprovedDecisions | PolicyFrom::Author) {
        decisions.await_approval(&read_decisions(own).unwrap_or_default());
    }
    let edited = read_decisions(head).unwrap_or_default();
    review.record_reasons(DECISIONS_PATH, edited.since(&earlier).map(|decision| &decision.reason));
    Ok((Policy { config, decisions }, review))
}

/// A line that was pasted from the comment must have its reason filled in. Older lines are left alone.
fn with_real_reasons(bytes: Vec<u8>, earlier: &Decisions) -> Result<Decisions, Invalid> {
    let decisions = Decisions::parse(bytes.clone())?;
    let blank = decisions.since(earlier).find(|decision| is_placeholder(&decision.reason)).cloned();
    let Some(Decision { id, reason, .. }) = blank else { return Ok(decisions) };
    let text = Text::decode(bytes).unwrap_or_default();
    let line = text.as_str().rfind(&id).map_or(1, |at| text.line_at(at).0);
    Err(Invalid {
        path: DECISIONS_PATH,
        line,
        reason: format!("the reason `{reason}` is a placeholder; say why it is intended"),
    })
}

impl Review {
    /// Notes what the change does to a file. Gives the head's version if it is edited, valid and trusted.
    fn edit<T>(
        &mut self,
        trees: [&Tree; 2],
        path: &'static str,
        trusts_head: bool,
        parse: impl Fn(Vec<u8>) -> Result<T, Invalid>,
    ) -> Option<T> {
        let [before, after] = trees.map(|tree| bytes(tree, path));
        let lines = changed_lines(before.clone().unwrap_or_default(), after.clone().unwrap_or_default());
        if lines.is_empty() && before.is_ok() == after.is_ok() {
            return None;
        }
        let after = after.and_then(parse).map_err(|invalid| self.broken.push(invalid));
        self.edits.push(PolicyEdit { path, lines, applied: trusts_head && after.is_ok(), reasons: Vec::new() });
        after.ok().filter(|_| trusts_head)
    }

    fn record_reasons<'a>(&mut self, path: &str, reasons: impl Iterator<Item = &'a String>) {
        if let Some(edit) = self.edits.iter_mut().find(|edit| edit.path == path) {
            edit.reasons = reasons.map(|reason| visible(reason)).collect();
        }
    }

    /// A broken file must not block the change that mends it.
    fn standing<T: Default>(
        &mut self,
        tree: &Tree,
        path: &'static str,
        parse: impl Fn(Vec<u8>) -> Result<T, Invalid>,
    ) -> Result<T, Invalid> {
        match bytes(tree, path).and_then(parse) {
            Err(invalid) if self.edits.iter().any(|edit| edit.path == path) => {
                self.notices
                    .push(visible(&format!("The base's policy is invalid, so the defaults were used ({invalid}).")));
                Ok(T::default())
            }
            parsed => parsed,
        }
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
