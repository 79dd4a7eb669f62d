//! What holds for a tree's units together: the rules about their relations, and the token budgets.

use std::collections::BTreeSet;

use super::{Detail, Outcome, Selection, Workspace};
use crate::finding::{Category, Finding, Unread, UnreadKind};
use crate::policy::allow::List;
use crate::rules::house::custom;
use crate::rules::security::unread_file;
use crate::rules::{self, Check, Drafts, Library, Member};
use crate::unit::{Metadata, instructions, listing};

/// The part of a tree that the user asked about.
pub struct Chosen<'a> {
    pub selection: &'a Selection,
    /// The `dir` of each unit in it.
    pub units: BTreeSet<&'a str>,
}

impl Workspace<'_> {
    /// Every unit but test data. `metadata` goes with the layout's locations.
    pub fn members<'m>(&'m self, metadata: &[&'m Metadata]) -> Vec<Member<'m>> {
        let all = self.layout.locations.iter().zip(metadata.iter().copied());
        all.filter(|(location, _)| !location.fixture).collect()
    }

    /// An outcome with no unit's own findings yet. In a comparison, `former` has the units of the base.
    pub fn audit_library(&self, units: Vec<Member<'_>>, former: &[Member<'_>], chosen: &Chosen<'_>) -> Outcome {
        let skills: Vec<Member<'_>> = units.iter().copied().filter(|(location, _)| location.is_skill()).collect();
        let (tree, layout, config) = (self.tree, &self.layout, self.config);
        let scopes = layout.by_scope(skills.iter().map(|(location, _)| *location));
        let library = Library { tree, layout, config, skills, units, scopes, former };
        let skill_count = chosen.units.iter().filter(|dir| self.layout.skill(dir).is_some()).count();
        let mut outcome = Outcome {
            skill_count,
            other_count: chosen.units.len() - skill_count,
            findings: self.run_library_rules(&library),
            notices: super::policy::notices(self.tree, &self.layout, self.config, chosen.selection.holds("")),
            clients: self.layout.clients.clone(),
            ..Outcome::default()
        };
        self.add_closed_places(&mut outcome, chosen.selection);
        outcome.findings.retain(|finding| self.is_asked_about(finding, chosen) && self.is_reported(finding));
        self.add_broken_locks(&mut outcome, &library, chosen);
        self.add_budgets(&mut outcome, &library, chosen);
        outcome
    }

    fn run_library_rules(&self, library: &Library<'_>) -> Vec<Finding> {
        let mut findings = Vec::new();
        if self.detail == Detail::NoFindings {
            return findings;
        }
        for rule in rules::all() {
            if let Check::Library(check) = rule.check {
                let mut drafts = Drafts::default();
                check(library, &mut drafts);
                findings.append(&mut self.finish(rule, drafts, None));
            }
        }
        for (custom, rule) in custom::all(self.config) {
            findings.append(&mut self.finish(&rule, custom::in_library(custom, rule.tier, library), None));
        }
        findings
    }

    /// Reports the places that may hold what a client loads, and cannot be looked into or are not known.
    fn add_closed_places(&self, outcome: &mut Outcome, selection: &Selection) {
        let mut drafts = Drafts::default();
        for (path, why) in self.layout.closed.iter().filter(|(path, _)| selection.holds(path)) {
            outcome.unread.push(self.unread(path, why.reason()));
            drafts.push(unread_file::closed(path, why));
        }
        for path in self.layout.unknown.iter().filter(|path| selection.holds(path)) {
            let reason = "it is in a client's folder, and is no kind of file that we know".to_owned();
            outcome.unread.push(Unread { kind: UnreadKind::Unknown, ..self.unread(path, reason) });
        }
        outcome.findings.append(&mut self.finish(&unread_file::RULE, drafts, None));
    }

    /// A lock bears on the units below it, even if it lies outside what was asked about.
    fn add_broken_locks(&self, outcome: &mut Outcome, library: &Library<'_>, chosen: &Chosen<'_>) {
        let units = library.units.iter().map(|(unit, _)| *unit).filter(|unit| chosen.units.contains(unit.dir.as_str()));
        let is_relied_on = self.config.each().any(|config| config.allow.has(List::Origins));
        let mut drafts = Drafts::default();
        for lock in self.locks.broken(units).iter().filter(|lock| !self.config.excludes(&lock.path)) {
            outcome.unread.push(self.unread(&lock.path, lock.reason.clone()));
            drafts.push(unread_file::broken_lock(lock, is_relied_on));
        }
        outcome.findings.append(&mut self.finish(&unread_file::RULE, drafts, None));
    }

    fn is_asked_about(&self, finding: &Finding, chosen: &Chosen<'_>) -> bool {
        if !finding.members.is_empty() {
            return finding.members.iter().any(|(member, _)| chosen.units.contains(member.dir.as_str()));
        }
        let path = &finding.place.path;
        let is_audited = self.config.includes(path)
            || self.layout.is_entry(path)
            || finding.category == Category::House && !self.config.excludes(path)
            || self.layout.closed.iter().any(|(closed, _)| closed == path);
        let is_manifest = || self.layout.manifests.all.iter().any(|manifest| manifest.path == *path);
        chosen.selection.holds(path) && is_audited || chosen.selection.holds("") && is_manifest()
    }

    fn add_budgets(&self, outcome: &mut Outcome, library: &Library<'_>, chosen: &Chosen<'_>) {
        // Copies for different clients are never in one context together.
        let (mut seen, mut skills) = (BTreeSet::new(), Vec::new());
        for &(location, metadata) in &library.skills {
            if chosen.units.contains(location.dir.as_str()) && seen.insert((&metadata.name, &metadata.description)) {
                skills.push(metadata);
            }
        }
        outcome.instructions = instructions::measure(self.tree, &self.layout);
        outcome.instructions.retain(|preamble| preamble.files.iter().any(|path| chosen.selection.holds(path)));
        let descriptions: usize = skills.iter().filter(|skill| skill.listed).map(|skill| skill.tokens).sum();
        let preamble = outcome.instructions.iter().map(|preamble| preamble.tokens).max().unwrap_or(0);
        outcome.always_loaded = descriptions + preamble;
        outcome.listings = listing::measure(&skills, &self.layout.clients, self.config.budgets.context_tokens);
    }
}
