//! `--org-config`, which holds for every policy that the command reads.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};

use crate::policy::Org;
use crate::rules;

static CONFIG: OnceLock<Arc<Org>> = OnceLock::new();

pub fn config() -> Option<&'static Arc<Org>> {
    CONFIG.get()
}

pub fn read(path: &Path) -> Result<()> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read the org config {}", path.display()))?;
    adopt(bytes, &path.display().to_string())
}

/// `name` says where the `bytes` are from.
pub fn adopt(bytes: Vec<u8>, name: &str) -> Result<()> {
    // A download that failed leaves an empty file, and must not pass as an org that asks for nothing.
    ensure!(!bytes.trim_ascii().is_empty(), "the org config {name} is empty; if that is meant, write `version = 1`");
    let org = Org::parse(bytes, &rules::ids());
    let org = org.map_err(|invalid| anyhow!("the org config {name}:{}: {}", invalid.line, invalid.reason))?;
    CONFIG.set(Arc::new(org)).map_err(|_| anyhow!("only one org config can be given"))
}
