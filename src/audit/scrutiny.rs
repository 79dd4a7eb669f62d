//! Which findings a unit gets, if it is vendored or its repository leaves it out.

use super::Workspace;
use crate::finding::{Category, Finding, Owner, Tier};
use crate::policy::Config;
use crate::policy::allow::List;
use crate::registry::Provenance;
use crate::registry::digests::{Checked, SIGNATURE, Witness};
use crate::rules::house::not_allowed;
use crate::rules::security::digest_mismatch;
use crate::rules::{Drafts, Subject, Surroundings};
use crate::unit::{Location, UnitKind};

/// What these find keeps a unit from loading, in some client at least.
const STOP_LOADING: &[&str] = &[
    "config-invalid",
    "description-missing",
    "file-misplaced",
    "file-name-case",
    "file-too-large",
    "frontmatter-invalid",
    "frontmatter-missing",
    "link-dangling",
    "manifest-omits-skill",
    "name-clash",
    "prompt-frontmatter-invalid",
    "shape-invalid",
    "skill-file-misnamed",
    "skill-too-deep",
    "subagent-incomplete",
    "subagent-name-clash",
];

/// Any other breach of the spec is a MUST only if the clients refuse it.
fn stops_loading(finding: &Finding) -> bool {
    STOP_LOADING.contains(&finding.rule) || finding.category == Category::Spec && finding.tier == Tier::Must
}

/// Whether the repository's own config would not audit the unit.
fn is_left_out(own: &Config, unit: &Location) -> bool {
    let comes_along =
        !unit.is_skill() && (unit.home.is_empty() || unit.plugin.is_some() || unit.kind == UnitKind::Plugin);
    !own.audits(unit.kind) || !unit.folders().any(|path| own.includes(path) || comes_along && !own.excludes(path))
}

impl Workspace<'_> {
    /// The findings of the closed lists, and of the unit's digests.
    pub(super) fn check_records(&self, subject: &Subject<'_>, owner: &Owner, site: &dyn Surroundings) -> Vec<Finding> {
        let Subject { location, unit, config, .. } = *subject;
        if location.fixture {
            return Vec::new();
        }
        let record = self.record(subject);
        let (checked, mut drafts) = (Checked { tree: self.tree, location, unit }, Drafts::default());
        if let Some(Provenance { digests: Some(digests), record, .. }) = &record
            && let Some(mismatch) = checked.against(digests)
        {
            drafts.push(digest_mismatch::draft(subject, Witness::Lock, record, &mismatch));
        }
        if let Some(mismatch) = location.is_skill().then(|| checked.against_signature()).flatten() {
            drafts.push(digest_mismatch::draft(subject, Witness::Signature, SIGNATURE, &mismatch));
        }
        let mut findings = drafts.finish_in(&digest_mismatch::RULE, Some(owner), site);
        if not_allowed::is_wanted(config) {
            for (rule, drafts) in not_allowed::check(subject, record.as_ref()) {
                findings.append(&mut drafts.finish_in(rule, Some(owner), site));
            }
        }
        findings
    }

    /// Its installer's record. A unit's own files are searched for one only where origins are asked about.
    fn record(&self, subject: &Subject<'_>) -> Option<Provenance> {
        if self.config.each().any(|config| config.allow.has(List::Origins)) {
            self.installers_record(subject)
        } else {
            self.locks.locked(subject.location, Some(&subject.metadata.name))
        }
    }

    /// A fault between units is reported if any of them gets it.
    pub(super) fn is_reported(&self, finding: &Finding) -> bool {
        let config = self.config;
        let is_of_a_list = List::is_rule(finding.rule);
        let org = config.org().filter(|org| org.enforces(finding.rule));
        if finding.category == Category::Security || org.is_some() && is_of_a_list {
            return true;
        }
        let is_for_all = is_of_a_list || stops_loading(finding);
        let gets_it = |owner: &Owner| {
            let Some(unit) = self.layout.location(&owner.dir) else { return true };
            match org {
                // A repository can write a lock entry for anything.
                Some(org) => is_for_all || !org.config.calls_vendored(&unit.dir),
                None if config.org().is_some() && is_left_out(config.own(), unit) => false,
                None => is_for_all || !self.is_vendored(unit, &owner.name),
            }
        };
        let mut owners = finding.members.iter().map(|(member, _)| member).chain(&finding.skill).peekable();
        match owners.peek() {
            Some(_) => owners.any(gets_it),
            None => org.is_some() || config.org().is_none() || !config.own().excludes(&finding.place.path),
        }
    }

    /// Nearly every installed skill has a lock entry, and its user still wants to know whether it works.
    pub(super) fn is_vendored(&self, unit: &Location, name: &str) -> bool {
        let heeds_locks = !self.config.is_for_strangers && self.layout.visibility.is_none();
        self.config.calls_vendored(&unit.dir) || heeds_locks && self.locks.locked(unit, Some(name)).is_some()
    }
}
