//! Turns the answers of skills' URLs into findings, and has their packages looked up.

use std::collections::{BTreeMap, BTreeSet};

use super::packages::{self, Packages};
use super::{Outcome, at_configured_tier};
use crate::finding::{Finding, Owner, Place, State};
use crate::net::{Answer, Prober};
use crate::policy::Config;
use crate::rules::health::url_dead;
use crate::rules::{Drafts, Subject};

#[derive(Clone, Default)]
pub struct Links {
    pub skill: Owner,
    pub urls: Vec<(String, Place)>,
    /// Those that the skill had at the base.
    pub known: BTreeSet<String>,
    pub packages: Packages,
}

impl Links {
    pub fn of(skill: &Subject<'_>) -> Self {
        let is_spared = skill.is_vendored && !skill.config.org().is_some_and(|org| org.enforces(url_dead::RULE.id));
        let urls = if skill.location.fixture || is_spared { Vec::new() } else { url_dead::urls(skill) };
        Self {
            skill: skill.metadata.owner(skill.location),
            urls,
            known: BTreeSet::new(),
            packages: Packages::of(skill),
        }
    }

    /// The same, in a comparison with a unit that had `base`.
    pub fn after(self, base: &Self) -> Self {
        let known = base.urls.iter().map(|(url, _)| url.clone()).collect();
        Self { known, packages: self.packages.after(&base.packages), ..self }
    }

    /// The finding that each URL and each package would give.
    pub fn as_if_dead(&self) -> Vec<Finding> {
        [self.findings(|_| Some("may not answer".to_owned())), self.packages.as_if_malicious()].concat()
    }

    fn findings(&self, fault: impl Fn(&str) -> Option<String>) -> Vec<Finding> {
        let mut drafts = Drafts::default();
        for (url, place) in &self.urls {
            if let Some(fault) = fault(url) {
                drafts.push(url_dead::draft(url, place, &fault));
            }
        }
        drafts.finish(&url_dead::RULE, Some(&self.skill))
    }
}

/// Gives the answer of each URL that was asked, or `None` if none could be.
pub fn check(
    outcome: &mut Outcome,
    all: &[&Links],
    prober: Option<&Prober>,
    config: &Config,
) -> Option<BTreeMap<String, Answer>> {
    let prober = prober?;
    packages::check(outcome, &Vec::from_iter(all.iter().map(|links| &links.packages)), config);
    let answers = prober.probe(all.iter().flat_map(|links| &links.urls).map(|(url, _)| url.as_str()).collect());
    outcome.notices.extend(
        answers
            .is_none()
            .then(|| "No host answered, so this machine seems to be offline and no URL was judged.".to_owned()),
    );
    let answers = answers?;
    for links in all {
        let mut findings = at_configured_tier(links.findings(|url| answers.get(url)?.fault()), config);
        for finding in findings.iter_mut().filter(|finding| links.known.contains(&*finding.cause.key())) {
            finding.state = State::Existing;
        }
        outcome.findings.append(&mut findings);
    }
    Some(answers)
}
