//! Turns what OSV knows of units' packages into findings.

use std::collections::BTreeSet;

use super::{Outcome, at_configured_tier};
use crate::finding::{Finding, Owner, State};
use crate::policy::Config;
use crate::registry::osv::{Osv, Report};
use crate::rules::security::package_malicious::{self, Wanted};
use crate::rules::{Drafts, Subject};
use crate::text::{count, visible};

#[derive(Clone, Default)]
pub struct Packages {
    unit: Owner,
    wanted: Vec<Wanted>,
    /// The keys of those that the unit had at the base.
    known: BTreeSet<String>,
}

impl Packages {
    pub fn of(unit: &Subject<'_>) -> Self {
        let wanted = if unit.location.fixture { Vec::new() } else { package_malicious::wanted(unit) };
        Self { unit: unit.metadata.owner(unit.location), wanted, known: BTreeSet::new() }
    }

    pub fn after(self, base: &Self) -> Self {
        Self { known: base.wanted.iter().map(Wanted::key).collect(), ..self }
    }

    /// The finding that each package would give.
    pub fn as_if_malicious(&self) -> Vec<Finding> {
        let report = Report { id: "database".to_owned(), is_certain: true };
        self.findings(|_| Some(&report))
    }

    fn findings<'r>(&'r self, report_on: impl Fn(&'r Wanted) -> Option<&'r Report>) -> Vec<Finding> {
        let mut drafts = Drafts::default();
        for draft in self.wanted.iter().filter_map(|wanted| wanted.draft(report_on(wanted)?)) {
            drafts.push(draft);
        }
        let mut findings = drafts.finish(&package_malicious::RULE, Some(&self.unit));
        for finding in findings.iter_mut().filter(|finding| self.known.contains(&*finding.cause.key())) {
            finding.state = State::Existing;
        }
        findings
    }
}

/// Asks about all the packages at once. With no answer, the outcome is not complete.
pub fn check(outcome: &mut Outcome, all: &[&Packages], config: &Config) {
    let wanted = all.iter().flat_map(|packages| &packages.wanted);
    let wanted: BTreeSet<_> = wanted.map(|wanted| (wanted.name.as_str(), wanted.version.as_deref())).collect();
    if wanted.is_empty() {
        return;
    }
    let wanted = Vec::from_iter(wanted);
    match Osv::from_environment().and_then(|osv| osv.malicious(&wanted)) {
        Ok(reports) => {
            for packages in all {
                let findings = packages.findings(|it| reports.get(&(it.name.as_str(), it.version.as_deref())));
                outcome.findings.extend(at_configured_tier(findings, config));
            }
        }
        Err(error) => {
            outcome.unanswered += wanted.len();
            let packages = count(wanted.len(), "package");
            outcome.notices.push(visible(&format!("OSV could not be asked about {packages}: {error:#}.")));
        }
    }
}
