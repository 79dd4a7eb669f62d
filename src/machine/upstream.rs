//! Each skill's last commit, and whether its registry has a newer version.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;

use super::{AuditedSkill, Library, advice, baseline};
use crate::audit::{self, Selection};
use crate::finding::{Category, Finding, Owner, Place, Tier};
use crate::registry::{Address, Listed, Registries, Repository, Withdrawn};
use crate::rules::security::upstream_unsafe;
use crate::rules::vetting::is_vet_only;
use crate::rules::{Draft, Drafts};
use crate::source::History;
use crate::text::{paths, regex, visible};
use crate::vet;

#[derive(Clone, Serialize)]
#[serde(rename_all = "lowercase", tag = "state", content = "detail")]
pub enum Latest {
    Current,
    Newer(String),
    /// Its registry calls it malware.
    Condemned(String),
    Suspected(String),
    /// Its registry no longer serves it.
    Withdrawn(String),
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
    /// Whether it has an origin that gave no answer.
    pub is_unanswered: bool,
    /// The security findings that the newer version would bring. `Err` says why it could not be read.
    pub brings: Option<Result<Vec<Finding>, String>>,
}

/// Asks about each repository once.
pub struct UpdateChecker {
    registries: Registries,
    listings: BTreeMap<String, Result<(String, Vec<Listed>), String>>,
    /// The security findings of all that is at an address.
    audits: BTreeMap<String, Result<Vec<Finding>, String>>,
}

impl UpdateChecker {
    pub fn new() -> Self {
        Self { registries: Registries::from_environment(), listings: BTreeMap::new(), audits: BTreeMap::new() }
    }

    fn brings(&mut self, address: &Address, skill: &AuditedSkill, known: &[Finding]) -> Result<Vec<Finding>, String> {
        let (whole, folder) = match address {
            Address::GitHub(repository) => (
                Address::GitHub(Repository { path: String::new(), is_unsplit: false, ..repository.clone() }),
                &*repository.path,
            ),
            Address::ClawHub(_) => (address.clone(), ""),
        };
        let audit = || {
            let fetched = self.registries.fetch(&whole).map_err(|error| format!("{error:#}"))?;
            let mut findings = vet::examine(&fetched.tree, &Selection(vec![fetched.path]), None, true).0.findings;
            findings.retain(|it| it.category == Category::Security && it.tier > Tier::Could && !is_vet_only(it.rule));
            Ok(findings)
        };
        let all = self.audits.entry(format!("{whole:?}")).or_insert_with(audit).as_ref().map_err(String::clone)?;
        let is_its = |unit: &Owner| match address {
            Address::GitHub(_) if folder.is_empty() => unit.name == skill.name,
            _ => paths::within(folder, &unit.dir),
        };
        let is_new =
            |found: &&Finding| found.skill.as_ref().is_some_and(is_its) && known.iter().all(|old| old.id != found.id);
        Ok(all.iter().filter(is_new).cloned().collect())
    }

    fn latest(&mut self, address: &Address, skill: &AuditedSkill, library: &Library) -> Result<Latest, String> {
        let repository = match address {
            Address::GitHub(repository) => repository,
            Address::ClawHub(_) => {
                let record = match self.registries.look_up(address) {
                    Err(error) if error.is::<Withdrawn>() => return Ok(Latest::Withdrawn(error.to_string())),
                    looked_up => looked_up.map_err(|error| format!("{error:#}"))?,
                };
                if let Some(doubt) = record
                    .malware
                    .map(Latest::Condemned)
                    .or(record.warnings.first().map(|it| Latest::Suspected(it.to_string())))
                {
                    return Ok(doubt);
                }
                let (theirs, ours) =
                    record.version.zip(skill.version.as_ref()).ok_or("there are no versions to compare")?;
                return Ok(if numbers(&theirs) > numbers(ours) { Latest::Newer(theirs) } else { Latest::Current });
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
            None => listing.iter().filter(|listed| listed.r#type == "blob").all(|listed| {
                let ours = paths::below(folder, &listed.path)
                    .map(|inner| library.tree.get(&paths::join(&skill.location.dir, inner)));
                // Installers leave some files out, so only those that are here are compared.
                ours.flatten()
                    .and_then(|entry| library.tree.stored_id(&entry))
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

fn finding(skill: &AuditedSkill, tier: Tier, key: &str, message: String, advice: &str) -> Vec<Finding> {
    let mut drafts = Drafts::default();
    let file = paths::join(&skill.path, paths::name(&skill.location.file));
    drafts.push(Draft::at(tier, Place::file(&file), message, advice).key(key));
    drafts.finish(&upstream_unsafe::RULE, Some(&Owner { dir: skill.path.clone(), name: skill.name.clone() }))
}

/// Each finding that a registry's answer could lead to, so that `accept` need not ask again.
pub fn possible_findings(skill: &AuditedSkill) -> Vec<Finding> {
    let update = format!("update {}", skill.version.as_deref().unwrap_or_default());
    let keys = ["condemned", "suspected", "withdrawn", &update];
    keys.iter().flat_map(|key| finding(skill, Tier::Should, key, "is in doubt upstream".to_owned(), "")).collect()
}

impl Upstream {
    /// `known` are the findings of what is installed.
    pub fn of(skill: &AuditedSkill, library: &Library, known: &[Finding], checker: Option<&mut UpdateChecker>) -> Self {
        let clone = baseline::repository_of(library, &skill.location.dir);
        let remote = clone.as_ref().and_then(|(repo, _)| repo.remote_url());
        let mut upstream =
            Self { commit: clone.as_ref().and_then(|(repo, inside)| repo.history(inside)), ..Self::default() };
        if let Some(checker) = checker.filter(|_| skill.location.is_skill()) {
            let of_clone = || match checker.registries.address(remote.as_ref()?)? {
                Address::GitHub(repository) => {
                    Some(Address::GitHub(Repository { path: clone.as_ref()?.1.clone(), ..repository }))
                }
                other => Some(other),
            };
            let address = skill.provenance.as_ref().and_then(|provenance| provenance.address.clone()).or_else(of_clone);
            let latest = address.as_ref().ok_or_else(|| "it has no origin on GitHub or ClawHub".to_owned());
            let latest =
                latest.and_then(|address| checker.latest(address, skill, library)).unwrap_or_else(Latest::Unknown);
            upstream.is_unanswered = address.is_some() && matches!(latest, Latest::Unknown(_));
            let newer = address.filter(|_| matches!(latest, Latest::Newer(_)));
            (upstream.brings, upstream.latest) =
                (newer.map(|address| checker.brings(&address, skill, known)), Some(latest));
        }
        Self { remote, ..upstream }
    }

    pub fn findings(&self, skill: &AuditedSkill, library: &Library) -> Vec<Finding> {
        let away = format!("To put it away: {}", advice::quarantine_command(library, &skill.location.dir));
        let found = match (&self.latest, self.brings.as_ref().and_then(|brings| brings.as_ref().ok()?.first())) {
            (Some(Latest::Condemned(why)), _) => finding(skill, Tier::Must, "condemned", why.clone(), &away),
            (Some(Latest::Suspected(why)), _) => finding(skill, Tier::Should, "suspected", why.clone(), &away),
            (Some(Latest::Withdrawn(why)), _) => {
                finding(skill, Tier::Should, "withdrawn", format!("is no longer served: {why}"), &away)
            }
            (_, Some(first)) => {
                let key = format!("update {}", skill.version.as_deref().unwrap_or_default());
                let message = format!("has an update that {}", first.message);
                finding(skill, Tier::Should, &key, message, "Do not update it until you have read that.")
            }
            _ => Vec::new(),
        };
        let decide = |found: Finding| {
            let decision = library.policy.decisions.in_force(&found.id.to_string());
            Finding { accepted: decision.map(|decision| visible(&decision.reason)), ..found }
        };
        audit::at_configured_tier(found, &library.policy.config).into_iter().map(decide).collect()
    }
}
