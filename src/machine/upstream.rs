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
            Address::GitHub(repository) => (Address::GitHub(repository.whole()), &*repository.path),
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
        match address {
            Address::GitHub(repository) => self.latest_on_github(repository, skill, library),
            Address::ClawHub(_) => self.latest_on_clawhub(address, skill),
        }
    }

    fn latest_on_clawhub(&self, address: &Address, skill: &AuditedSkill) -> Result<Latest, String> {
        let record = match self.registries.look_up(address) {
            Err(error) if error.is::<Withdrawn>() => return Ok(Latest::Withdrawn(error.to_string())),
            looked_up => looked_up.map_err(|error| format!("{error:#}"))?,
        };
        if let Some(why) = record.malware {
            return Ok(Latest::Condemned(why));
        }
        if let Some(warning) = record.warnings.first() {
            return Ok(Latest::Suspected(warning.to_string()));
        }
        let (theirs, ours) = record.version.zip(skill.version.as_ref()).ok_or("there are no versions to compare")?;
        Ok(if numbers(&theirs) > numbers(ours) { Latest::Newer(theirs) } else { Latest::Current })
    }

    fn latest_on_github(&mut self, at: &Repository, skill: &AuditedSkill, library: &Library) -> Result<Latest, String> {
        let whole = at.whole();
        let list = || {
            let listed = self.registries.github(&whole).and_then(|commit| Ok((commit.id.clone(), commit.listing()?)));
            listed.map_err(|error| format!("{error:#}"))
        };
        let (commit, listing) =
            self.listings.entry(format!("{whole:?}")).or_insert_with(list).as_ref().map_err(String::clone)?;
        let folder = folder_of(skill, &at.path, listing).ok_or("it is no longer in the repository")?;
        if is_as_listed(skill, library, folder, listing) {
            Ok(Latest::Current)
        } else {
            Ok(Latest::Newer(format!("differs at commit {commit:.10}")))
        }
    }
}

/// Where a skill is in its repository. Older lock files have no `path` for it, so then its name decides.
fn folder_of<'a>(skill: &AuditedSkill, path: &str, listing: &'a [Listed]) -> Option<&'a str> {
    let entries = listing.iter().filter(|listed| paths::name(&listed.path) == "SKILL.md");
    let mut folders = entries.map(|listed| paths::parent(&listed.path));
    let is_named = |folder: &&str| path.is_empty() && paths::name(folder) == skill.name;
    folders.clone().find(|folder| *folder == path).or_else(|| folders.find(is_named))
}

fn is_as_listed(skill: &AuditedSkill, library: &Library, folder: &str, listing: &[Listed]) -> bool {
    let installed = skill.provenance.as_ref().and_then(|provenance| provenance.tree_id.as_ref());
    if let Some((installed, now)) = installed.zip(listing.iter().find(|listed| listed.path == folder)) {
        return *installed == now.sha;
    }
    // Installers leave some files out, so only those that are here are compared.
    let our_id = |listed: &Listed| {
        let path = paths::join(&skill.location.dir, paths::below(folder, &listed.path)?);
        library.tree.stored_id(&*library.tree.get(&path)?)
    };
    let mut files = listing.iter().filter(|listed| listed.r#type == "blob");
    files.all(|listed| our_id(listed).is_none_or(|id| id.to_string() == listed.sha))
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
        let commit = clone.as_ref().and_then(|(repo, inside)| repo.history(inside));
        let Some(checker) = checker.filter(|_| skill.location.is_skill()) else {
            return Self { remote, commit, ..Self::default() };
        };
        let of_clone = || match checker.registries.address(remote.as_ref()?)? {
            Address::GitHub(repository) => {
                Some(Address::GitHub(Repository { path: clone.as_ref()?.1.clone(), ..repository }))
            }
            other => Some(other),
        };
        let address = skill.provenance.as_ref().and_then(|provenance| provenance.address.clone()).or_else(of_clone);
        let Some(address) = address else {
            let latest = Some(Latest::Unknown("it has no origin on GitHub or ClawHub".to_owned()));
            return Self { remote, commit, latest, ..Self::default() };
        };
        let latest = checker.latest(&address, skill, library).unwrap_or_else(Latest::Unknown);
        let brings = matches!(latest, Latest::Newer(_)).then(|| checker.brings(&address, skill, known));
        Self { remote, commit, is_unanswered: matches!(latest, Latest::Unknown(_)), latest: Some(latest), brings }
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
