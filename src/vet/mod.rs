//! The five-check safety review of a stranger's skill, on the same engine as the audit.

mod checks;
pub mod fit;
mod gaps;
mod trust;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use checks::Topic;
pub use checks::{Check, Light, Verdict};
pub use trust::{Checkout, Claims, Concern, Evidence, Proof, Signal};

use crate::audit::packages::{self, Packages};
use crate::audit::{self, Outcome, Selection, SkillSummary};
use crate::finding::{Category, Cause, Finding, Owner, Place, Tier, Unread};
use crate::judge::{Judge, JudgeInput, Task};
use crate::policy::Config;
use crate::registry::Record;
use crate::rules::health::missing_file;
use crate::rules::security::unread_file;
use crate::rules::vetting::{is_vet_only, scope_unclear, script_unread};
use crate::rules::{self, Drafts, Subject};
use crate::source::Tree;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::{count, paths};
use crate::unit::{Layout, Location, Metadata, PurposeKind, UnitKind};

/// What is kept of a skill for its review, besides its findings.
pub struct Examined {
    pub location: Location,
    /// Not if it is only the plugin around a chosen skill.
    is_asked_for: bool,
    pub front: Frontmatter,
    claims: Claims,
    metadata: Metadata,
    /// The last line of the frontmatter.
    front_lines: usize,
    kind: PurposeKind,
    has_boundaries: bool,
    needed_files: Vec<String>,
    packages: Packages,
    /// Why it was not read or judged in full.
    gaps: Vec<String>,
}

impl Examined {
    /// For a SKILL.md that came with no folder. What it refers to is not missing then, and was not read either.
    pub fn note_given_alone(&mut self, findings: &mut Vec<Finding>) {
        let missed = findings.extract_if(.., |found| found.rule == missing_file::RULE.id);
        let missed = missed.map(|found| found.place.shown(&found.cause.key()));
        self.gaps.extend(gaps::not_given(missed.chain(self.needed_files.drain(..)).collect()));
    }

    /// Whether installing `self` brings `other` along.
    fn comes_with(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.location, &other.location);
        paths::within(&ours.dir, &theirs.dir)
            || theirs.kind == UnitKind::Plugin && paths::within(&theirs.dir, &ours.dir)
    }
}

pub struct Review {
    pub skill: SkillSummary,
    /// Where it was got from.
    pub source: String,
    pub checks: [Check; 5],
    pub signals: [Signal; 6],
    /// What sets the light of the trust check.
    pub concern: Option<trust::Concern>,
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

    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.checks).max(if self.is_complete() { Verdict::Safe } else { Verdict::Caution })
    }

    pub fn is_complete(&self) -> bool {
        let is_of_unread = |found: &Finding| [script_unread::RULE.id, unread_file::RULE.id].contains(&found.rule);
        self.gaps.is_empty() && !self.findings().any(is_of_unread)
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
        self.concern == Some(trust::Concern::Anonymous) && others.iter().all(|check| check.light < Light::Red)
    }
}

/// Audits the chosen skills under the default policy, since a target's own is never read.
pub fn examine(tree: &Tree, selection: &Selection, judge: Option<&Judge>, is_online: bool) -> (Outcome, Vec<Examined>) {
    let config = Config::for_strangers();
    let mut layout = Layout::find(tree, &config);
    // No report will cover the other skills, so whatever a chosen one uses of theirs is read as its own.
    let chosen: BTreeSet<String> = selection.dirs(&layout).into_iter().map(str::to_owned).collect();

    // Whatever is installed loads, wherever it was kept before.
    for location in &mut layout.locations {
        location.fixture = false;
    }
    layout.retain(|location| chosen.contains(&location.dir));
    let look = |skill: &Subject<'_>| {
        let findings = vetting_findings(skill);
        let examined = Examined {
            is_asked_for: skill.location.parts.iter().any(|part| selection.holds(&part.path)),
            location: skill.location.clone(),
            front: skill.front().clone(),
            claims: Claims::of(skill),
            metadata: skill.metadata.clone(),
            front_lines: skill.main().source()[..skill.front().body].lines().count(),
            kind: skill.purpose.kind,
            has_boundaries: scope_unclear::has_boundaries(skill),
            needed_files: gaps::needed_files(skill),
            packages: if is_online { Packages::of(skill) } else { Packages::default() },
            gaps: Vec::new(),
        };
        (findings, (examined, judge.map(|_| JudgeInput::of(skill, None, Task::Vet, tree.is_whole_machine()))))
    };
    let (mut outcome, looks) = audit::inspect(tree, layout, &config, selection, audit::Detail::Measurements, look);
    let (findings, (mut examined, judge_inputs)): (Vec<Vec<Finding>>, (Vec<Examined>, Vec<_>)) =
        looks.into_iter().unzip();
    // Outside `scripts`, a script that is not missed is the user's own, or one that the skill makes.
    let missed: Vec<&Finding> = outcome.findings.iter().filter(|found| found.rule == missing_file::RULE.id).collect();
    let is_real = |found: &Finding| {
        found.rule != script_unread::RULE.id
            || !matches!(&found.cause, Cause::Path(path) if !path.starts_with("scripts/"))
            || missed.iter().any(|it| (&it.skill, &it.cause) == (&found.skill, &found.cause))
    };
    let findings: Vec<Finding> = findings.into_iter().flatten().filter(is_real).collect();
    outcome.findings.extend(findings);
    packages::check(&mut outcome, &Vec::from_iter(examined.iter().map(|one| &one.packages)), &config);
    for one in examined.iter_mut().filter(|_| outcome.unanswered > 0) {
        one.gaps.push("its packages were not looked up".to_owned());
    }
    if let Some(judge) = judge {
        let unfinished =
            judge.review(&Vec::from_iter(judge_inputs.into_iter().flatten()), &mut outcome.findings, &config);
        for one in &mut examined {
            one.gaps.extend(unfinished.get(&one.location.dir).map(|why| format!("it was not judged, since {why}")));
        }
    }
    (outcome.sorted(), examined)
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
    let unread = outcome.unread.iter();
    let reviews = examined.iter().zip(&outcome.skills).filter_map(|(one, summary)| {
        let (location, is_member) =
            (&one.location, |dir: &str| groups.get(dir).is_some_and(|(_, lead)| *lead == one.location.dir));
        let mut summary = summary.clone();
        if !location.is_skill() {
            let findings = by_skill.get(&location.dir).map_or(&[][..], Vec::as_slice);
            if !(one.is_asked_for && is_member(&location.dir) && deserves_review(location, findings, examined)) {
                return None;
            }
            let members: Vec<&SkillSummary> = outcome.skills.iter().filter(|unit| is_member(&unit.path)).collect();
            summary = summary_of_group(summary, location, &members);
        }
        let Context { source, evidence, install, folder } = context(one, &summary.name)?;
        let install = if location.is_skill() { install } else { how_to_add(location).to_owned() };
        let signals = trust::signals(&one.claims, &evidence);
        let owner = Owner { dir: one.location.dir.clone(), name: summary.name.clone() };
        let concerns = trust::concerns(&signals, &evidence);
        let trust = trust::check(&concerns, &signals, &owner, &one.metadata.name_place);
        let [first, second, third, fourth] = checks::sort(by_skill.remove(&one.location.dir).unwrap_or_default(), one);
        let own = unread.clone().filter(|unread| paths::within(&location.dir, &unread.path) || is_member(&unread.path));
        let unread: Vec<Unread> = own.map(|unread| Unread { path: shown(&unread.path), ..unread.clone() }).collect();
        let with_it = examined.iter().filter(|other| one.comes_with(other) || is_member(&other.location.dir));
        let mut gaps: BTreeSet<String> = with_it.flat_map(|other| other.gaps.clone()).collect();
        gaps.extend(gaps::not_read(&unread));
        if let Some(Err(why)) = &evidence.record {
            gaps.insert(format!("its registry gave no word on it ({why})"));
        }
        let mut review = Review {
            skill: SkillSummary { path: shown(&summary.path), ..summary },
            source,
            checks: [first, second, third, fourth, trust],
            signals,
            concern: concerns.into_iter().next(),
            unread,
            gaps: gaps.into_iter().collect(),
            notices: outcome.notices.clone(),
            install,
            card: location.is_skill().then(|| one.metadata.clone()),
            folder,
            fit: None,
        };
        for capability in &mut review.skill.capabilities {
            capability.place.path = shown(&capability.place.path);
        }
        for finding in review.checks.iter_mut().flat_map(|check| &mut check.findings) {
            finding.relocate(&shown);
        }
        Some(review)
    });
    reviews.collect()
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
        let is_harm = finding.category == Category::Security && !is_vet_only(finding.rule);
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

/// What the rules that run only in `vet` find.
fn vetting_findings(skill: &Subject<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in rules::all().filter(|_| skill.location.is_skill()) {
        if let rules::Check::Vet(check) = rule.check {
            let mut drafts = Drafts::default();
            check(skill, &mut drafts);
            findings.append(&mut drafts.finish(rule, Some(&skill.metadata.owner(skill.location))));
        }
    }
    findings
}

/// For a unit that is no skill. The files that a repository is developed with are not installed with its skills.
fn deserves_review(location: &Location, findings: &[Finding], examined: &[Examined]) -> bool {
    let is_harmful = findings.iter().any(|found| found.category == Category::Security && found.tier > Tier::Could);
    let is_alone = || examined.iter().all(|other| !other.location.is_skill() && other.location.plugin.is_none());
    location.plugin.is_some() || is_harmful || is_alone()
}
