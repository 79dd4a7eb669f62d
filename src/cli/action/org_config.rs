//! The input `org-config`: a file on the runner, or `OWNER/REPO/PATH@REF`.

use anyhow::{Context, Result, bail};

use super::settings::Settings;
use crate::cli::org;
use crate::github::contents::Address;
use crate::github::runner;
use crate::net::github::Api;
use crate::source::Tree;
use crate::text::paths;

/// `trusted` is the tree that the change has no say in.
pub fn read(settings: &Settings, trusted: &Tree, head: &Tree) -> Result<()> {
    let Some(input) = runner::input("org-config") else { return Ok(()) };
    if let Some(address) = Address::parse(&input) {
        let token = runner::input("org-config-token").or_else(|| settings.token.clone());
        let bytes = address.read(&Api::new(&settings.api_url, token.as_deref())?).map_err(|failure| {
            anyhow::anyhow!(
                "cannot read the org config {input} ({failure}); if its repository is private, give `org-config-token`"
            )
        })?;
        return org::adopt(bytes, &input);
    }
    let path = settings.workspace.join(&input);
    let Some(inside) = settings.inside(&path) else { return org::read(&path) };
    // The workspace holds the change, which must not write the config that it is judged by.
    match trusted.read_path(&inside) {
        Some(bytes) => org::adopt(bytes.with_context(|| format!("cannot read the org config {input}"))?, &input),
        None if paths::ancestors(&inside).any(|above| head.get(above).is_some()) => {
            bail!("the org config {input} comes with this change, and is not on the base branch; merge it first")
        }
        None => org::read(&path),
    }
}
