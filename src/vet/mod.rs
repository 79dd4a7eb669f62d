//! The five-check safety review of a stranger's skill, on the same engine as the audit.

mod checks;
mod trust;

use std::collections::{BTreeMap, BTreeSet};

pub use checks::{Check, Light, Verdict};
pub use trust::{Checkout, Claims, Evidence, Proof, Signal};

use crate::audit::{self, Outcome, Selection, SkillSummary};
use crate::finding::{Category, Finding, Owner, Place, Unread};
use crate::policy::Config;
use crate::rules::vetting::{is_vet_only, scope_unclear};
use crate::rules::{self, Drafts, Subject};
use crate::source::Tree;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::paths;
use crate::unit::{Layout, Location, PurposeKind};

/// What is kept of a skill for its review, besides its findings.
pub struct Examined {
    pub location: Location,
    pub front: Frontmatter,
    claims: Claims,
    name_place: Place,
    /// The last line of the frontmatter.
    front_lines: usize,
    kind: PurposeKind,
    has_boundaries: bool,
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
    pub notices: Vec<String>,
    /// A sentence that says how to install it.
    pub install: String,
}

impl Review {
    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.checks)
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.checks.iter().flat_map(|check| &check.findings)
    }

    /// Whether trust is red for want of signals, and nothing else is.
    pub fn is_only_untrusted(&self) -> bool {
        let [others @ .., _] = &self.checks;
        self.concern == Some(trust::Concern::Anonymous) && others.iter().all(|check| check.light < Light::Red)
    }
}

/// Audits the chosen skills under the default policy, since a target's own is never read.
pub fn examine(tree: &Tree, selection: &Selection) -> (Outcome, Vec<Examined>) {
    let config = Config::default();
    let mut layout = Layout::find(tree, &config);
    // No report will cover the other skills, so whatever a chosen one uses of theirs is read as its own.
    let chosen: BTreeSet<String> = selection.dirs(&layout).into_iter().map(str::to_owned).collect();

    // Whatever is installed loads, wherever it was kept before.
    layout.locations.iter_mut().for_each(|location| location.fixture = false);
    layout.retain(|location| chosen.contains(&location.dir));
    let look = |skill: &Subject<'_>| {
        let mut findings = Vec::new();
        for rule in rules::all() {
            if let rules::Check::Vet(check) = rule.check {
                let mut drafts = Drafts::default();
                check(skill, &mut drafts);
                findings.append(&mut drafts.finish(rule, Some(&skill.metadata.owner(skill.location))));
            }
        }
        let examined = Examined {
            location: skill.location.clone(),
            front: skill.front().clone(),
            claims: Claims::of(skill),
            name_place: skill.metadata.name_place.clone(),
            front_lines: skill.main().source()[..skill.front().body].lines().count(),
            kind: skill.purpose.kind,
            has_boundaries: scope_unclear::has_boundaries(skill),
        };
        (findings, examined)
    };
    let (mut outcome, looks) = audit::inspect(tree, layout, &config, selection, audit::Detail::Measurements, look);
    let (findings, examined): (Vec<Vec<Finding>>, _) = looks.into_iter().unzip();
    outcome.findings.extend(findings.into_iter().flatten());
    (outcome.sorted(), examined)
}

/// What only the caller knows of a skill.
pub struct Context {
    pub source: String,
    pub evidence: Evidence,
    pub install: String,
}

/// One review for each skill that `context` knows of. `shown` rewrites the tree's paths for the reader.
pub fn review(
    mut outcome: Outcome,
    examined: &[Examined],
    mut context: impl FnMut(&Examined, &str) -> Option<Context>,
    shown: impl Fn(&str) -> String,
) -> Vec<Review> {
    let mut by_skill: BTreeMap<String, Vec<Finding>> = BTreeMap::new();
    for finding in std::mem::take(&mut outcome.findings) {
        let Some(owner) = &finding.skill else {
            outcome.notices.extend((finding.category == Category::Security).then(|| format!("{}.", finding.message)));
            continue;
        };
        // Installing a skill installs those inside it.
        let is_harm = finding.category == Category::Security && !is_vet_only(finding.rule);
        for dir in paths::ancestors(&owner.dir).filter(|dir| is_harm || *dir == owner.dir) {
            by_skill.entry(dir.to_owned()).or_default().push(finding.clone());
        }
    }
    let unread = outcome.unread.iter();
    let reviews = examined.iter().zip(&outcome.skills).filter_map(|(one, summary)| {
        let Context { source, evidence, install } = context(one, &summary.name)?;
        let signals = trust::signals(&one.claims, &evidence);
        let owner = Owner { dir: one.location.dir.clone(), name: summary.name.clone() };
        let concerns = trust::concerns(&signals, &evidence);
        let trust = trust::check(&concerns, &signals, &owner, &one.name_place);
        let [first, second, third, fourth] = checks::sort(by_skill.remove(&one.location.dir).unwrap_or_default(), one);
        let own = unread.clone().filter(|unread| paths::within(&one.location.dir, &unread.path));
        let mut review = Review {
            skill: SkillSummary { path: shown(&summary.path), ..summary.clone() },
            source,
            checks: [first, second, third, fourth, trust],
            signals,
            concern: concerns.into_iter().next(),
            unread: own.map(|unread| Unread { path: shown(&unread.path), ..unread.clone() }).collect(),
            notices: outcome.notices.clone(),
            install,
        };
        review
            .skill
            .capabilities
            .iter_mut()
            .for_each(|capability| capability.place.path = shown(&capability.place.path));
        review.checks.iter_mut().flat_map(|check| &mut check.findings).for_each(|finding| finding.relocate(&shown));
        Some(review)
    });
    reviews.collect()
}
