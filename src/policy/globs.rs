//! Paths as people write them in the config.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use crate::text::paths;

/// Files, folders or globs of them, from the repository's root. A folder stands for all that it holds.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "Vec<String>")]
pub struct Globs {
    #[cfg_attr(test, schemars(skip))]
    set: GlobSet,
    pub written: Vec<String>,
}

impl TryFrom<Vec<String>> for Globs {
    type Error = String;

    fn try_from(written: Vec<String>) -> Result<Self, String> {
        Ok(Self { set: compile(&written, |path| path).map_err(|(_, reason)| reason)?, written })
    }
}

impl Globs {
    pub fn is_empty(&self) -> bool {
        self.written.is_empty()
    }

    pub fn hold(&self, path: &str) -> bool {
        !self.is_empty() && spellings(path).any(|path| self.set.is_match(path))
    }
}

/// `path` and each folder above it, with accents composed as they are in the globs.
pub(super) fn spellings(path: &str) -> impl Iterator<Item = String> {
    paths::ancestors(path).map(|path| path.nfc().collect())
}

/// Globs of skills, in which `x/**` and `x/SKILL.md` mean the folder `x`.
pub(super) fn of_folders(patterns: &[String]) -> Result<GlobSet, (&str, String)> {
    compile(patterns, |path| path.trim_end_matches("/SKILL.md").trim_end_matches("/**"))
}

/// An error names its pattern.
fn compile(patterns: &[String], meant: fn(&str) -> &str) -> Result<GlobSet, (&str, String)> {
    let mut globs = GlobSetBuilder::new();
    for pattern in patterns {
        let fault = |reason: &str| (pattern.as_str(), format!("`{pattern}` {reason}"));
        if pattern.contains(char::is_control) {
            return Err(fault("holds an escape; write `/` between folders"));
        }
        let path = paths::resolve("", &pattern.trim().replace('\\', "/").nfc().collect::<String>());
        let path = path.ok_or_else(|| fault("is outside the repository"))?;
        let glob = GlobBuilder::new(meant(&path)).literal_separator(true).build();
        globs.add(glob.map_err(|error| fault(&format!("is not a glob: {}", error.kind())))?);
    }
    globs.build().map_err(|error| ("", error.to_string()))
}
