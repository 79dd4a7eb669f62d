//! The folder in which this machine's decisions, baseline and quarantine are kept.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;

use super::{Config, Decisions, Invalid, Policy, own};
use crate::disk::{self, RealPath};

/// Of the baseline and of each record in the quarantine.
pub const VERSION: u32 = 1;

const PARTS: &[&str] = &[
    "baseline.json",
    "baselines",
    "config.toml",
    "decisions.jsonl",
    "dependencies.json",
    "fixes",
    "objects",
    "quarantine",
    "rollbacks",
];

#[derive(Clone, Debug)]
pub struct State(PathBuf);

/// `None` if there is no such file.
fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

impl State {
    pub fn locate() -> Result<Self> {
        let named = disk::path_in_variable("SKILLTRIAGE_STATE");
        let usual = || Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("skilltriage"));
        let folder = named.or_else(usual).context("cannot find a folder for state; set SKILLTRIAGE_STATE")?;
        Ok(Self(folder.real_path().or_else(|_| std::path::absolute(&folder))?))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// Whether `file` is a part of the state, and not some other file that the user keeps beside it.
    pub fn holds(&self, file: &Path) -> bool {
        PARTS.iter().any(|part| file.starts_with(self.0.join(part)))
    }

    pub fn decisions_file(&self) -> PathBuf {
        self.0.join("decisions.jsonl")
    }

    pub fn config_file(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    /// The judge that the user's config names, as it is written.
    pub fn judge(&self) -> Result<Option<toml::Value>> {
        Ok(own::take_judge(&mut read(&self.config_file())?.unwrap_or_default()))
    }

    /// The policy for installed skills.
    pub fn policy(&self, rule_ids: &[(&str, crate::finding::Category)]) -> Result<Policy> {
        let (config, decisions) = (self.config_file(), self.decisions_file());
        let mut settings = read(&config)?.unwrap_or_default();
        own::take_judge(&mut settings);
        let at = |path: &Path, invalid: Invalid| anyhow!("{}:{}: {}", path.display(), invalid.line, invalid.reason);
        Ok(Policy {
            config: Config::parse(settings, rule_ids).map_err(|invalid| at(&config, invalid))?,
            decisions: Decisions::parse(read(&decisions)?.unwrap_or_default())
                .map_err(|invalid| at(&decisions, invalid))?,
        })
    }
}

/// Reads a JSON file that carries a format version. `None` if there is no such file.
pub fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let Some(bytes) = read(path)? else { return Ok(None) };
    let damaged = |error: serde_json::Error| {
        anyhow!("{} is damaged ({error}), and was left as it is; mend it, or move it away", path.display())
    };
    let text = crate::text::Text::decode(bytes).unwrap_or_default();
    let value: serde_json::Value = serde_json::from_str(text.as_str()).map_err(damaged)?;
    if let Some(version) = value["version"].as_u64() {
        ensure!(
            version == u64::from(VERSION),
            "{} has format version {version}, which this skilltriage does not read; upgrade it",
            path.display()
        );
    }
    serde_json::from_value(value).map(Some).map_err(damaged)
}
