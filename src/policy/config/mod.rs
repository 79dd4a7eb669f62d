//! `.skilltriage/config.toml`. The doc comments here become the published schema.

mod org;

use std::collections::{BTreeMap, BTreeSet};

use globset::GlobSet;
use org::Layers;
pub use org::Org;
use serde::Deserialize;

use super::allow::{Allow, List};
use super::exceptions::{Ignore, Trusted, is_placeholder};
use super::globs::{self, Globs, spellings};
use super::house::{Custom, Fault, Require};
use super::terms::Terms;
pub use super::vocabulary::{ClientId, Level, UnitKind};
use super::{CONFIG_PATH, Invalid};
use crate::finding::{Category, Finding, JUDGE, Tier};
use crate::text;

const VERSION: u32 = 1;

/// Settings for skilltriage, kept in `.skilltriage/config.toml` at the repository's root.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The format's version: 1.
    version: Option<u32>,
    /// Folders to look for skills in, or globs of them. By default, the whole repository.
    roots: Vec<String>,
    /// Globs of folders and files to leave out. A file that an audited unit holds or uses is read all the same.
    exclude: Vec<String>,
    /// Globs of units that are someone else's. They get only the rules about security and loading.
    vendored: Globs,
    pub allow: Allow,
    pub decisions: Terms,
    /// The clients that skills must load in. By default Claude Code, Codex, and any whose files the repository holds.
    pub clients: Option<Vec<ClientId>>,
    /// Where units may send to and download from: hosts with their subdomains, or the starts of addresses.
    pub trusted_hosts: Vec<Trusted>,
    /// A tier for every finding of a rule, by rule id.
    pub rules: BTreeMap<String, Level>,
    /// A lower tier for a security rule's findings that are not MUSTs, by rule id.
    plausible: BTreeMap<String, Level>,
    pub require: Require,
    pub custom: Vec<Custom>,
    pub ignore: Vec<Ignore>,
    /// The kinds of unit to audit. Each is on unless it is set to `false`.
    units: BTreeMap<UnitKind, bool>,
    pub budgets: Budgets,
    #[serde(skip)]
    excluded: GlobSet,
    #[serde(skip)]
    rooted: GlobSet,
    #[serde(skip)]
    pub roots_line: usize,
    /// Set if an org's config stands above the repository's.
    #[serde(skip)]
    layers: Option<Box<Layers>>,
    /// The tree is a stranger's, so nothing in it may spare a unit any rule.
    #[serde(skip)]
    pub is_for_strangers: bool,
}

/// How large skills may grow.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Budgets {
    /// Tokens in the body of a SKILL.md. More is a COULD, and twice as many a SHOULD.
    #[cfg_attr(test, schemars(range(min = 1)))]
    pub body_tokens: usize,
    /// Lines in a SKILL.md. More is a COULD.
    #[cfg_attr(test, schemars(range(min = 1)))]
    pub body_lines: usize,
    /// The model's context window, of which some clients give the skill listing a share.
    #[cfg_attr(test, schemars(range(min = 1)))]
    pub context_tokens: usize,
}

impl Default for Budgets {
    fn default() -> Self {
        Self { body_tokens: 5_000, body_lines: 500, context_tokens: 200_000 }
    }
}

impl Config {
    pub fn for_strangers() -> Self {
        Self { is_for_strangers: true, ..Self::default() }
    }

    pub fn parse(bytes: Vec<u8>, built_in: &[(&str, Category)]) -> Result<Self, Invalid> {
        Self::parse_below(bytes, built_in, None)
    }

    /// A repository's own config, which may name the custom rules of `org`.
    pub fn parse_below(bytes: Vec<u8>, built_in: &[(&str, Category)], org: Option<&Org>) -> Result<Self, Invalid> {
        let text = super::decode(CONFIG_PATH, bytes)?;
        let invalid =
            |offset: usize, reason: String| Invalid { path: CONFIG_PATH, line: text.line_at(offset).0, reason };
        let offset_of = |needle: &str| {
            let holds_it = |line: &str| line.split('#').next().is_some_and(|code| code.contains(needle));
            text::lines(text.as_str()).find(|(_, line)| holds_it(line)).map_or(0, |(start, _)| start)
        };
        let about = |needle: &str, reason: String| invalid(offset_of(needle), reason);
        let mut config: Self = toml::from_str(text.as_str()).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let cause =
                error.message().replace("unknown field", "unknown key").replace("unknown variant", "unknown value");
            invalid(offset, format!("{cause}, in {}", super::quoted(&text.as_str()[text.line_at(offset).1])))
        })?;

        if let Some(version) = config.version.filter(|&version| version != VERSION) {
            return Err(about(
                "version",
                format!("version {version} is not one that this skilltriage reads; use {VERSION}, or upgrade"),
            ));
        }
        config.validate_rules(built_in, org).map_err(|(needle, reason)| about(&needle, reason))?;
        let Budgets { body_tokens, body_lines, context_tokens } = config.budgets;
        for (key, budget) in
            [("body-tokens", body_tokens), ("body-lines", body_lines), ("context-tokens", context_tokens)]
        {
            if budget == 0 {
                return Err(about(key, format!("`{key}` must be above 0")));
            }
        }
        if config.clients.as_ref().is_some_and(Vec::is_empty) {
            return Err(about("clients", "`clients` is empty; name at least one, or remove the key".to_owned()));
        }
        config.rooted = globs::of_folders(&config.roots).map_err(|(pattern, reason)| about(pattern, reason))?;
        config.excluded = globs::of_folders(&config.exclude).map_err(|(pattern, reason)| about(pattern, reason))?;
        config.roots_line = text.line_at(offset_of("roots")).0;
        Ok(config)
    }

    fn validate_rules(&self, built_in: &[(&str, Category)], org: Option<&Org>) -> Result<(), Fault> {
        self.require.validate()?;
        let mut known: BTreeMap<&str, Category> = built_in.iter().copied().collect();
        for custom in &self.custom {
            custom.validate()?;
            if known.insert(custom.id, Category::House).is_some() || custom.id == JUDGE {
                return Err((
                    custom.id.to_owned(),
                    format!("another rule has the id `{}`; choose a new one", custom.id),
                ));
            }
        }
        known.extend(org.iter().flat_map(|org| &org.config.custom).map(|custom| (custom.id, Category::House)));
        let mut named = self.rules.keys().chain(self.plausible.keys()).chain(self.ignore.iter().map(|it| &it.rule));
        if let Some(id) = named.find(|id| !known.contains_key(id.as_str())) {
            return Err((id.clone(), format!("unknown rule `{id}`; `skilltriage rules` lists them")));
        }
        for (id, level) in &self.plausible {
            if known[id.as_str()] != Category::Security {
                return Err((id.clone(), format!("`{id}` is no security rule, so set its tier under `[rules]`")));
            } else if *level == Level::Must {
                return Err((id.clone(), format!("`[plausible]` only lowers; raise `{id}` under `[rules]`")));
            }
        }
        for Ignore { rule, paths, reason } in &self.ignore {
            if paths.is_empty() {
                return Err((rule.clone(), format!("the `[[ignore]]` for `{rule}` needs `paths`")));
            } else if is_placeholder(reason) {
                return Err((rule.clone(), format!("the `[[ignore]]` for `{rule}` needs a real `reason`")));
            }
        }
        Ok(())
    }

    /// For a tree other than the one that the config was written for.
    pub fn forget_roots(&mut self) {
        self.roots.clear();
        if let Some(layers) = &mut self.layers {
            layers.own.forget_roots();
        }
    }

    /// Whether a skill at `path` is to be audited.
    pub fn includes(&self, path: &str) -> bool {
        (self.roots.is_empty() || spellings(path).any(|path| self.rooted.is_match(path))) && !self.excludes(path)
    }

    pub fn audits(&self, kind: UnitKind) -> bool {
        self.units.get(&kind) != Some(&false)
    }

    pub fn excludes(&self, path: &str) -> bool {
        !self.exclude.is_empty() && spellings(path).any(|path| !path.is_empty() && self.excluded.is_match(path))
    }

    /// The roots that hold none of these skills.
    pub fn idle_roots(&self, dirs: &BTreeSet<String>) -> impl Iterator<Item = &String> {
        let paths = dirs.iter().filter(|_| !self.roots.is_empty()).flat_map(|dir| spellings(dir));
        let used: BTreeSet<usize> = paths.flat_map(|path| self.rooted.matches(path)).collect();
        self.roots.iter().enumerate().filter(move |(index, _)| !used.contains(index)).map(|(_, root)| root)
    }

    /// `finding` at the tier that is set for its rule. `None` if the rule is off.
    pub fn tiered(&self, finding: Finding) -> Option<Finding> {
        Some(Finding { tier: self.tier(finding.rule, finding.tier)?, ..finding })
    }

    /// The tier here of what `rule` reports at `usual`. `None` if it is switched off.
    pub fn tier(&self, rule: &str, usual: Tier) -> Option<Tier> {
        if let Some(layers) = &self.layers {
            return layers.tier(rule, usual);
        }
        let lowered = self.plausible.get(rule).filter(|_| usual < Tier::Must);
        match (lowered, self.rules.get(rule)) {
            (Some(level), _) => Some(level.tier()?.min(usual)),
            (None, Some(level)) => level.tier(),
            (None, None) => Some(usual),
        }
    }

    pub fn trusts(&self, host: &str, path: &str) -> bool {
        self.trusted_hosts.iter().any(|trusted| trusted.covers(host, path))
    }

    /// Whether a list of `[allow]` holds `name`. Under an org's config, only that can vouch for a party.
    pub fn vouches_for(&self, list: List, name: &str) -> bool {
        self.allow.lists(list, name)
    }

    /// Whether `vendored` holds the unit at `dir`.
    pub fn calls_vendored(&self, dir: &str) -> bool {
        // `x/**` is meant to hold the skill in `x` too.
        let holds = |globs: &Globs| globs.hold(dir) || !globs.is_empty() && globs.hold(&format!("{dir}/SKILL.md"));
        self.each().any(|config| holds(&config.vendored))
    }

    /// Each setting that excuses something: what, how, and some text that its line holds.
    pub fn exceptions(&self) -> Vec<(String, String, String)> {
        let quoted = |name: &String, how: &str| (name.clone(), how.to_owned(), name.clone());
        let mut all: Vec<_> = self.exclude.iter().map(|glob| quoted(glob, "excluded")).collect();
        all.extend(self.roots.iter().map(|glob| quoted(glob, "one of the only roots")));
        all.extend(self.vendored.written.iter().map(|glob| quoted(glob, "vendored")));
        all.extend(self.trusted_hosts.iter().map(|host| quoted(&host.to_string(), "trusted host")));
        for (kind, _) in self.units.iter().filter(|(_, is_on)| !**is_on) {
            all.push((kind.noun().to_owned(), "kind that is not audited".to_owned(), "[units]".to_owned()));
        }
        for (rules, what) in [(&self.rules, "set to"), (&self.plausible, "if plausible, set to")] {
            for (id, level) in rules.iter().filter(|(_, level)| **level != Level::Must) {
                all.push(quoted(id, &format!("{what} {}", level.tier().map_or("off", Tier::label))));
            }
        }
        for Ignore { rule, paths, reason } in &self.ignore {
            all.push((rule.clone(), format!("ignored at {}: {reason}", paths.written.join(", ")), reason.clone()));
        }
        all
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_published_schema_is_current() {
        let schema = serde_json::to_string_pretty(&schemars::schema_for!(super::Config)).unwrap() + "\n";
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/config.schema.json");
        if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            std::fs::write(file, &schema).unwrap();
        }
        assert_eq!(std::fs::read_to_string(file).unwrap(), schema, "run the tests with INSTA_UPDATE=always");
    }
}
