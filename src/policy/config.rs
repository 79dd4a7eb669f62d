//! `.skilltriage/config.toml`. The doc comments here become the published schema.

use std::collections::{BTreeMap, BTreeSet};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{CONFIG_PATH, Invalid};
use crate::finding::{Finding, Tier};
use crate::text::{self, paths};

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
    /// The clients that skills must load in. By default Claude Code, Codex, and any whose folders or manifests the repository holds.
    pub clients: Option<Vec<ClientId>>,
    /// Hosts that skills may send to and download from, with their subdomains.
    pub trusted_hosts: Vec<String>,
    /// A tier for every finding of a rule, by rule id.
    pub rules: BTreeMap<String, Level>,
    /// The kinds of unit to audit. Each is on unless it is set to `false`.
    units: BTreeMap<UnitKind, bool>,
    pub budgets: Budgets,
    #[serde(skip)]
    excluded: GlobSet,
    #[serde(skip)]
    rooted: GlobSet,
    #[serde(skip)]
    pub roots_line: usize,
}

/// A coding agent that loads skills.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum ClientId {
    ClaudeCode,
    Codex,
    Openclaw,
    Hermes,
    FftNano,
    Gemini,
    Cursor,
    Copilot,
    Opencode,
}

/// A thing that a client loads as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum UnitKind {
    #[default]
    Skill,
    Command,
    Subagent,
    Instructions,
    Settings,
    Plugin,
    Marketplace,
}

impl UnitKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Skill => "skill",
            Self::Command => "command",
            Self::Subagent => "subagent",
            Self::Instructions => "instruction file",
            Self::Settings => "settings file",
            Self::Plugin => "plugin",
            Self::Marketplace => "marketplace",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[serde(alias = "MUST", alias = "Must")]
    Must,
    #[serde(alias = "SHOULD", alias = "Should")]
    Should,
    #[serde(alias = "COULD", alias = "Could")]
    Could,
    #[serde(alias = "OFF", alias = "Off", alias = "nothing", alias = "NOTHING")]
    Off,
}

impl Level {
    pub fn tier(self) -> Option<Tier> {
        match self {
            Self::Must => Some(Tier::Must),
            Self::Should => Some(Tier::Should),
            Self::Could => Some(Tier::Could),
            Self::Off => None,
        }
    }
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
    pub fn parse(bytes: Vec<u8>, rule_ids: &[&str]) -> Result<Self, Invalid> {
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
        if let Some(unknown) = config.rules.keys().find(|id| !rule_ids.contains(&id.as_str())) {
            return Err(about(unknown, format!("unknown rule `{unknown}`; `skilltriage rules` lists them")));
        }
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
        for host in &mut config.trusted_hosts {
            *host = bare_host(host)
                .ok_or_else(|| about(host, format!("`{host}` is not a host; write one like `api.example.com`")))?;
        }
        config.rooted = globs(&config.roots).map_err(|(pattern, reason)| about(pattern, reason))?;
        config.excluded = globs(&config.exclude).map_err(|(pattern, reason)| about(pattern, reason))?;
        config.roots_line = text.line_at(offset_of("roots")).0;
        Ok(config)
    }

    /// For a tree other than the one that the config was written for.
    pub fn forget_roots(&mut self) {
        self.roots.clear();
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
        let tier = self.rules.get(finding.rule).map_or(Some(finding.tier), |level| level.tier())?;
        Some(Finding { tier, ..finding })
    }

    pub fn trusts(&self, host: &str) -> bool {
        self.trusted_hosts
            .iter()
            .any(|trusted| host.strip_suffix(trusted.as_str()).is_some_and(|sub| sub.is_empty() || sub.ends_with('.')))
    }
}

/// `path` and each folder above it, with accents composed as they are in the globs.
fn spellings(path: &str) -> impl Iterator<Item = String> {
    paths::ancestors(path).map(|path| path.nfc().collect())
}

/// Paths as people write them. `x/**` and `x/SKILL.md` mean the folder `x`. An error names its pattern.
fn globs(patterns: &[String]) -> Result<GlobSet, (&str, String)> {
    let mut globs = GlobSetBuilder::new();
    for pattern in patterns {
        let fault = |reason: &str| (pattern.as_str(), format!("`{pattern}` {reason}"));
        if pattern.contains(char::is_control) {
            return Err(fault("holds an escape; write `/` between folders"));
        }
        let path = paths::resolve("", &pattern.trim().replace('\\', "/").nfc().collect::<String>());
        let path = path.ok_or_else(|| fault("is outside the repository"))?;
        let folder = path.trim_end_matches("/SKILL.md").trim_end_matches("/**");
        let glob = GlobBuilder::new(folder).literal_separator(true).build();
        globs.add(glob.map_err(|error| fault(&format!("is not a glob: {}", error.kind())))?);
    }
    globs.build().map_err(|error| ("", error.to_string()))
}

/// The host in a name as people paste it: in any case, after `https://` or `*.`.
fn bare_host(written: &str) -> Option<String> {
    let host = written.trim().rsplit("://").next()?.trim_start_matches(['*', '.']).trim_end_matches(['/', '.']);
    let plain = !host.is_empty() && host.chars().all(|c| c.is_alphanumeric() || ".-_".contains(c));
    plain.then(|| host.to_lowercase())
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
