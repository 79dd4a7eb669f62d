//! Searches a unit's installed packages for proven harm. They are summarised, so nothing less is reported of them.

use super::Workspace;
use super::surroundings::Site;
use crate::dataflow::Flows;
use crate::finding::Finding;
use crate::rules::security::{
    data_exfiltration, decode_and_run, download_and_run, persistence, remote_shell, secret_exfiltration,
};
use crate::rules::{Rule, Subject};
use crate::triage;
use crate::unit::{Unit, installed};

/// The other rules weigh what a skill should ask of an agent, or what we could not read, and libraries do all of that.
const OF_HARM: &[&Rule] = &[
    &secret_exfiltration::RULE,
    &data_exfiltration::RULE,
    &download_and_run::RULE,
    &decode_and_run::RULE,
    &remote_shell::RULE,
    &persistence::RULE,
];

impl Workspace<'_> {
    pub(super) fn harm_in_packages(&self, subject: &Subject<'_>) -> Vec<Finding> {
        let mut findings = Vec::new();
        for folder in installed::folders(self.tree, &self.layout, subject.location) {
            for path in installed::suspects(self.tree, folder, subject.unit) {
                findings.append(&mut self.harm_in(subject, path));
            }
        }
        findings
    }

    fn harm_in(&self, whole: &Subject<'_>, path: &str) -> Vec<Finding> {
        let unit = Unit::of_installed(self.sources(), whole.location, path);
        let flows = Flows::of(&unit);
        let subject = Subject { unit: &unit, flows: &flows, purpose: whole.purpose.clone(), before: None, ..*whole };
        let site = Site { tree: self.tree, config: self.config, unit: Some((whole.location, &unit)) };
        let (owner, mut findings) = (whole.metadata.owner(whole.location), Vec::new());
        for rule in OF_HARM {
            if let Some(drafts) = triage::run(rule, &subject) {
                findings.append(&mut drafts.finish_in(rule, Some(&owner), &site));
            }
        }
        findings.retain(|found| found.is_security_must() && found.place.path == path);
        findings
    }
}
