//! The five-check safety review of a stranger's skill, on the same engine as the audit.

mod checks;
mod claims;
mod examined;
pub mod fit;
mod gaps;
mod trust;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

pub use checks::{Check, Light, Verdict};
use checks::{Topic, is_effect};
pub use claims::Claims;
pub use examined::{Examined, examine};
pub use gaps::is_gap;
pub use trust::{Checkout, Concern, Evidence, Proof, Signal};

use crate::audit::{Outcome, SkillSummary};
use crate::finding::{Category, Finding, Owner, Place, Tier, Unread};
use crate::registry::Record;
use crate::text::{count, paths};
use crate::unit::{Location, Metadata, UnitKind};

pub struct Review {
    pub skill: SkillSummary,
    /// Where it was got from.
    pub source: String,
    pub checks: [Check; 5],
    pub signals: [Signal; 6],
    /// What sets the light of the trust check.
    pub concern: Option<Concern>,
    pub unread: Vec<Unread>,
    /// Why it is not complete, each as a clause.
    pub gaps: Vec<String>,
    pub notices: Vec<String>,
    /// A sentence that says how to install it.
    pub install: String,
    /// A skill's name and description. `None` for any other unit.
    pub card: Option<Metadata>,
    /// Where it lies on this machine, if it does.
    pub folder: Option<PathBuf>,
    /// `None` until it has been set beside the installed skills.
    pub fit: Option<fit::Fit>,
}

impl Review {
    /// Of a skill that its registry has condemned, and no longer serves.
    pub fn of_blocked(name: &str, source: &str, record: Record) -> Self {
        let evidence = Evidence { record: Some(Ok(record)), ..Evidence::default() };
        let signals = trust::signals(&Claims::default(), &evidence);
        let mut concerns = trust::concerns(&signals, &evidence);
        concerns.truncate(1);
        let owner = Owner { dir: String::new(), name: name.to_owned() };
        let trust = trust::check(&concerns, &signals, &owner, &Place::file("SKILL.md"));
        let [first, second, third, fourth] =
            [Topic::Frontmatter, Topic::Patterns, Topic::Permissions, Topic::Instructions].map(Check::not_done);
        Self {
            skill: SkillSummary { name: owner.name, ..SkillSummary::default() },
            source: source.to_owned(),
            checks: [first, second, third, fourth, trust],
            signals,
            concern: concerns.pop(),
            unread: Vec::new(),
            gaps: vec!["its files are no longer served".to_owned()],
            notices: Vec::new(),
            install: String::new(),
            card: None,
            folder: None,
            fit: None,
        }
    }

    /// The five checks, and nothing yet of what they could not cover.
    fn of(one: &Examined, skill: SkillSummary, findings: Vec<Finding>, context: Context) -> Self {
        let (location, Context { source, evidence, install, folder }) = (&one.location, context);
        let signals = trust::signals(&one.claims, &evidence);
        let concerns = trust::concerns(&signals, &evidence);
        let owner = Owner { dir: location.dir.clone(), name: skill.name.clone() };
        let trust = trust::check(&concerns, &signals, &owner, &one.metadata.name_place);
        let [first, second, third, fourth] = checks::sort(findings, one);
        Self {
            skill,
            source,
            checks: [first, second, third, fourth, trust],
            signals,
            concern: concerns.into_iter().next(),
            unread: Vec::new(),
            gaps: Vec::new(),
            notices: Vec::new(),
            install: if location.is_skill() { install } else { how_to_add(location).to_owned() },
            card: location.is_skill().then(|| one.metadata.clone()),
            folder,
            fit: None,
        }
    }

    fn relocate(&mut self, shown: &impl Fn(&str) -> String) {
        self.skill.path = shown(&self.skill.path);
        for capability in &mut self.skill.capabilities {
            capability.place.path = shown(&capability.place.path);
        }
        for finding in self.checks.iter_mut().flat_map(|check| &mut check.findings) {
            finding.relocate(shown);
        }
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.checks).max(if self.is_complete() { Verdict::Safe } else { Verdict::Caution })
    }

    pub fn is_complete(&self) -> bool {
        self.gaps.is_empty() && !self.findings().any(is_gap)
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.checks.iter().flat_map(|check| &check.findings)
    }

    pub fn skip_trust(&mut self) {
        let [.., check] = &mut self.checks;
        trust::skip(check);
        self.concern.take_if(|_| check.findings.is_empty());
    }

    /// Whether trust is red for want of signals, and nothing else is.
    pub fn is_only_untrusted(&self) -> bool {
        let [others @ .., _] = &self.checks;
        self.concern == Some(Concern::Anonymous) && others.iter().all(|check| check.light < Light::Red)
    }
}

/// Each unit that is no skill, by its `dir`, with the `dir` of the one that it is reviewed under.
fn groups(examined: &[Examined]) -> BTreeMap<&str, (&Location, &str)> {
    let mut others: Vec<&Location> = examined.iter().map(|one| &one.location).filter(|unit| !unit.is_skill()).collect();
    others.sort_by_key(|unit| (unit.kind != UnitKind::Plugin, unit.home.len()));
    let mut leads: BTreeMap<Option<&String>, &str> = BTreeMap::new();
    let grouped = others
        .into_iter()
        .map(|unit| (unit.dir.as_str(), (unit, *leads.entry(unit.plugin.as_ref()).or_insert(&unit.dir))));
    grouped.collect()
}

/// What only the caller knows of a skill.
pub struct Context {
    pub source: String,
    pub evidence: Evidence,
    pub install: String,
    pub folder: Option<PathBuf>,
}

/// One review for each skill that `context` knows of, and one for the other units of each plugin or project.
/// `shown` rewrites the tree's paths for the reader.
pub fn review(
    mut outcome: Outcome,
    examined: &[Examined],
    mut context: impl FnMut(&Examined, &str) -> Option<Context>,
    shown: impl Fn(&str) -> String,
) -> Vec<Review> {
    let groups = groups(examined);
    let mut by_skill = findings_by_review(&mut outcome, examined);
    let mut reviews = Vec::new();
    for (one, summary) in examined.iter().zip(&outcome.skills) {
        let (location, mut summary) = (&one.location, summary.clone());
        let is_member = |dir: &str| groups.get(dir).is_some_and(|(_, lead)| *lead == location.dir);
        let findings = by_skill.remove(&location.dir).unwrap_or_default();
        if !location.is_skill() {
            if !(one.is_asked_for && is_member(&location.dir) && deserves_review(location, &findings, examined)) {
                continue;
            }
            let members: Vec<&SkillSummary> = outcome.skills.iter().filter(|unit| is_member(&unit.path)).collect();
            summary = summary_of_group(summary, location, &members);
        }
        let Some(context) = context(one, &summary.name) else { continue };
        let own = outcome.unread.iter().filter(|it| paths::within(&location.dir, &it.path) || is_member(&it.path));
        let unread: Vec<Unread> = own.map(|unread| Unread { path: shown(&unread.path), ..unread.clone() }).collect();
        let with_it = examined.iter().filter(|other| one.comes_with(other) || is_member(&other.location.dir));
        let mut gaps: BTreeSet<String> = with_it.flat_map(|other| other.gaps.clone()).collect();
        gaps.extend(gaps::not_read(&unread));
        if let Some(Err(why)) = &context.evidence.record {
            gaps.insert(format!("its registry gave no word on it ({why})"));
        }
        let (gaps, notices) = (Vec::from_iter(gaps), outcome.notices.clone());
        let mut review = Review { unread, gaps, notices, ..Review::of(one, summary, findings, context) };
        review.relocate(&shown);
        reviews.push(review);
    }
    reviews
}

/// Takes the findings out of `outcome`, and files each under the folder of every review that it bears on.
fn findings_by_review(outcome: &mut Outcome, examined: &[Examined]) -> BTreeMap<String, Vec<Finding>> {
    let groups = groups(examined);
    let mut by_skill: BTreeMap<String, Vec<Finding>> = BTreeMap::new();
    for finding in std::mem::take(&mut outcome.findings) {
        let Some(owner) = &finding.skill else {
            if finding.category == Category::Security {
                outcome.notices.push(format!("{}.", finding.message));
            }
            continue;
        };
        let is_harm = is_effect(&finding);
        let reviewed: Vec<&str> = match groups.get(owner.dir.as_str()) {
            // A skill comes with its plugin's hooks.
            Some(&(unit, lead)) => {
                let is_shared = |other: &&Location| {
                    is_harm && unit.kind == UnitKind::Plugin && other.is_skill() && paths::within(&unit.dir, &other.dir)
                };
                examined
                    .iter()
                    .map(|one| &one.location)
                    .filter(is_shared)
                    .map(|skill| skill.dir.as_str())
                    .chain([lead])
                    .collect()
            }
            // Installing a skill installs those inside it.
            None => paths::ancestors(&owner.dir)
                .filter(|dir| *dir == owner.dir || is_harm && !groups.contains_key(dir))
                .collect(),
        };
        for dir in reviewed {
            by_skill.entry(dir.to_owned()).or_default().push(finding.clone());
        }
    }
    by_skill
}

/// The summary of the unit at `lead`, made to stand for all the `members` that are reviewed with it.
fn summary_of_group(mut summary: SkillSummary, lead: &Location, members: &[&SkillSummary]) -> SkillSummary {
    summary.capabilities = members.iter().flat_map(|unit| unit.capabilities.clone()).collect();
    summary.tokens = members.iter().map(|unit| unit.tokens).sum();
    if lead.kind != UnitKind::Plugin && members.len() > 1 {
        summary.name = format!("{} and {}", summary.name, count(members.len() - 1, "more agent file"));
    }
    summary.path.clone_from(&lead.home);
    summary
}

/// For a unit that is no skill.
fn how_to_add(location: &Location) -> &'static str {
    if location.plugin.is_some() {
        "Add it with your client's command for plugins."
    } else {
        "An agent can be started there."
    }
}

/// For a unit that is no skill. The files that a repository is developed with are not installed with its skills.
fn deserves_review(location: &Location, findings: &[Finding], examined: &[Examined]) -> bool {
    let is_harmful = findings.iter().any(|found| found.category == Category::Security && found.tier > Tier::Could);
    let is_alone = || examined.iter().all(|other| !other.location.is_skill() && other.location.plugin.is_none());
    location.plugin.is_some() || is_harmful || is_alone()
}
