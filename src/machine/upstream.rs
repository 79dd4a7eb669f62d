//! Each skill's last commit, and whether its registry has a newer version.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::{AuditedSkill, Library, baseline};
use crate::registry::{Address, Listed, Registries, Repository};
use crate::source::History;
use crate::text::{paths, regex};

#[derive(Clone, Serialize)]
#[serde(rename_all = "lowercase", tag = "state", content = "detail")]
pub enum Latest {
    Current,
    Newer(String),
    /// It could not be looked up, for this reason.
    Unknown(String),
}

#[derive(Default)]
pub struct Upstream {
    /// The clone's remote, for a skill that no installer has recorded.
    pub remote: Option<String>,
    pub commit: Option<History>,
    /// Set if it was asked for.
    pub latest: Option<Latest>,
}

/// Asks about each repository once.
pub struct UpdateChecker {
    registries: Registries,
    listings: BTreeMap<String, Result<(String, Vec<Listed>), String>>,
}

impl UpdateChecker {
    pub fn new() -> Self {
        Self { registries: Registries::from_environment(), listings: BTreeMap::new() }
    }

    fn latest(&mut self, address: &Address, skill: &AuditedSkill, library: &Library) -> Result<Latest, String> {
        let repository = match address {
            Address::GitHub(repository) => repository,
            Address::ClawHub(_) => {
                let record = self.registries.look_up(address).map_err(|error| format!("{error:#}"))?;
                let (theirs, ours) =
                    record.version.zip(skill.version.as_ref()).ok_or("there are no versions to compare")?;
                let warning = record.malware.map(|why| format!(", which {why}")).unwrap_or_default();
                return Ok(if numbers(&theirs) > numbers(ours) {
                    Latest::Newer(theirs + &warning)
                } else {
                    Latest::Current
                });
            }
        };
        let whole = Repository { path: String::new(), is_unsplit: false, ..repository.clone() };
        let list = || {
            self.registries
                .github(&whole)
                .and_then(|commit| Ok((commit.id.clone(), commit.listing()?)))
                .map_err(|error| format!("{error:#}"))
        };
        let (commit, listing) =
            self.listings.entry(format!("{whole:?}")).or_insert_with(list).as_ref().map_err(String::clone)?;
        // Older lock files do not say where in the repository the skill is.
        let folders = listing
            .iter()
            .filter(|listed| paths::name(&listed.path) == "SKILL.md")
            .map(|listed| paths::parent(&listed.path));
        let is_named = |folder: &&str| repository.path.is_empty() && paths::name(folder) == skill.name;
        let folder = folders
            .clone()
            .find(|folder| *folder == repository.path)
            .or_else(|| folders.clone().find(is_named))
            .ok_or("it is no longer in the repository")?;
        let installed = skill.provenance.as_ref().and_then(|provenance| provenance.tree_id.as_ref());
        let is_same = match installed.zip(listing.iter().find(|listed| listed.path == folder)) {
            Some((installed, now)) => *installed == now.sha,
            None => listing.iter().filter(|listed| listed.kind == "blob").all(|listed| {
                let ours = paths::below(folder, &listed.path)
                    .map(|inner| library.tree.get(&paths::join(&skill.location.dir, inner)));
                // Installers leave some files out, so only those that are here are compared.
                ours.flatten()
                    .and_then(|entry| library.tree.content_id(&entry))
                    .is_none_or(|id| id.to_string() == listed.sha)
            }),
        };
        Ok(if is_same { Latest::Current } else { Latest::Newer(format!("differs at commit {commit:.10}")) })
    }
}

fn numbers(version: &str) -> Vec<u64> {
    let release = version.split(['-', '+']).next().unwrap_or(version);
    regex!(r"\d+").find_iter(release).filter_map(|number| number.as_str().parse().ok()).collect()
}

impl Upstream {
    pub fn of(skill: &AuditedSkill, library: &Library, checker: Option<&mut UpdateChecker>) -> Self {
        let clone = baseline::repository_of(library, &skill.location.dir);
        let remote = clone.as_ref().and_then(|(repo, _)| repo.remote_url());
        let latest = checker.map(|checker| {
            let of_clone = || match checker.registries.address(remote.as_ref()?)? {
                Address::GitHub(repository) => {
                    Some(Address::GitHub(Repository { path: clone.as_ref()?.1.clone(), ..repository }))
                }
                other => Some(other),
            };
            let address = skill.provenance.as_ref().and_then(|provenance| provenance.address.clone()).or_else(of_clone);
            let address = address.ok_or_else(|| "it has no origin on GitHub or ClawHub".to_owned());
            address.and_then(|address| checker.latest(&address, skill, library)).unwrap_or_else(Latest::Unknown)
        });
        Self { remote, commit: clone.and_then(|(repo, inside)| repo.history(&inside)), latest }
    }
}
