//! One tree under one config: runs the rules on its skills and on its library.

use std::collections::BTreeSet;

use super::outcome::Audited;
use super::{Detail, Outcome, Outside, Selection, SkillSummary, Tokens};
use crate::catalog::files::is_skill_file;
use crate::dataflow::{Capabilities, Flows};
use crate::finding::{Category, Finding, Liveness, Owner, Tier, Unread};
use crate::policy::Config;
use crate::rules::house::custom;
use crate::rules::{self, BaseUnit, Check, Drafts, History, Library, Rule, Subject};
use crate::source::{EntryKind, Resolved, Tree};

use crate::text::visible;
use crate::unit::{Contents, Layout, Location, Metadata, Purpose, Reach, Unit, UnitKind, instructions, listing};
use crate::{limits, triage, turn};

pub struct TreeAudit<'a> {
    pub tree: &'a Tree,
    pub layout: Layout,
    pub config: &'a Config,
    contents: &'a Contents,
    detail: Detail,
    pub history: Option<&'a dyn History>,
}

impl<'a> TreeAudit<'a> {
    pub fn new(tree: &'a Tree, layout: Layout, config: &'a Config, contents: &'a Contents, detail: Detail) -> Self {
        Self { tree, layout, config, contents, detail, history: None }
    }

    /// The same card as [`Self::audit`] gives, from SKILL.md alone.
    pub fn metadata(&self, location: &Location) -> Metadata {
        let text = location.text(self.tree);
        let _turn = (text.as_str().len() > limits::HEAVY_MARKS).then(turn::take);
        Metadata::new(location, &text, &location.fields(text.as_str()))
    }

    pub fn unit(&self, location: &Location) -> Unit {
        Unit::load(self.tree, &self.layout, location, self.contents)
    }

    pub fn probes(&self, location: &Location) -> BTreeSet<String> {
        Unit::probes(self.tree, &self.layout, location, self.contents)
    }

    /// The names of a unit's plugins, and of whoever owns those or the repository.
    pub fn owners(&self, location: &Location) -> Vec<&str> {
        self.layout.manifests.names_above(&location.dir).chain(self.tree.owner.as_deref()).collect()
    }

    pub fn audit<T>(
        &self,
        location: &Location,
        before: Option<&BaseUnit>,
        look: impl FnOnce(&Subject<'_>) -> T,
    ) -> (Metadata, Audited, T) {
        self.audit_under(self.owners(location), location, before, look)
    }

    pub fn audit_under<T>(
        &self,
        owners: Vec<&str>,
        location: &Location,
        before: Option<&BaseUnit>,
        look: impl FnOnce(&Subject<'_>) -> T,
    ) -> (Metadata, Audited, T) {
        let unit = self.unit(location);
        let metadata = Metadata::new(location, &unit.main().text, &unit.main().front);
        let flows = Flows::of(&unit);
        let capabilities = Capabilities::of(&unit, &flows);
        let subject = Subject {
            flows: &flows,
            capabilities: &capabilities,
            history: self.history,
            owners: &owners,
            location,
            metadata: &metadata,
            unit: &unit,
            purpose: Purpose::of(&metadata.name, &unit.main().front),
            layout: &self.layout,
            config: self.config,
            before,
        };
        let (owner, mut findings, mut benign) = (metadata.owner(location), Vec::new(), 0);
        for rule in rules::all().filter(|rule| !location.fixture || rule.category == Category::Security) {
            let Some(drafts) = triage::run(rule, &subject) else { continue };
            benign += drafts.benign;
            findings.append(&mut self.finish(rule, drafts, Some(&owner)));
        }
        for (custom, rule) in custom::all(self.config).filter(|_| !location.fixture) {
            findings.append(&mut self.finish(&rule, custom::in_unit(custom, rule.tier, &subject), Some(&owner)));
        }
        for finding in findings.iter_mut().filter(|finding| finding.category == Category::Security) {
            let places = finding.repeats.iter().chain([&finding.place]);
            let most = places.map(|place| unit.liveness(&place.path)).max();
            finding.liveness = most.filter(|_| !location.fixture).unwrap_or(Liveness::Fixture);
        }

        for finding in findings.iter_mut().filter(|_| !location.is_skill()) {
            finding.is_in_agent_file =
                location.kind == UnitKind::Plugin || location.part(&finding.place.path).is_some();
        }
        let mut summary = SkillSummary {
            kind: location.kind,
            outside: outside(&unit),
            path: location.dir.clone(),
            name: metadata.name.clone(),
            ..SkillSummary::default()
        };
        if self.detail == Detail::Measurements {
            summary.tokens = Tokens::of(&subject);
            summary.capabilities = capabilities.list(|_| true);
            summary.gains = capabilities.list(|key| before.is_some_and(|before| !before.can(key)));
        }
        let unread =
            unit.skipped.iter().map(|skipped| self.unread(&skipped.path, skipped.reason().to_owned())).collect();
        let seen = look(&subject);
        (metadata, Audited { summary, findings, unread, benign }, seen)
    }

    fn unread(&self, path: &str, reason: String) -> Unread {
        let is_link = self.tree.get(path).is_some_and(|entry| matches!(entry.kind, EntryKind::Link(_)));
        Unread { path: path.to_owned(), reason, is_link }
    }

    /// Makes findings of a rule's drafts, at the tier that the config gives that rule.
    pub fn finish(&self, rule: &Rule, drafts: Drafts<'_>, owner: Option<&Owner>) -> Vec<Finding> {
        let mut findings = drafts.finish(rule, owner);
        // The lines of a SKILL.md that is a link are its target's, and GitHub shows nothing at a link.
        for place in findings
            .iter_mut()
            .flat_map(|finding| finding.repeats.iter_mut().chain([&mut finding.place]))
            .filter(|place| is_skill_file(&place.path))
        {
            if let Resolved::Entry(target) = self.tree.resolve(&place.path, &mut |_| {}) {
                place.path.clone_from(&target.path);
            }
        }
        let mut findings = at_configured_tier(findings, self.config);
        let listed = findings.iter_mut().filter(|finding| finding.tier > Tier::Could);
        listed.filter_map(|finding| finding.fix.as_mut()).for_each(|fix| fix.locate(|path| self.tree.text(path)));
        findings
    }

    /// What holds for the library as a whole. `cards` go with the layout's sites.
    pub fn outcome(
        &self,
        metadata: &[&Metadata],
        former: &[rules::Member<'_>],
        chosen: &BTreeSet<&str>,
        selection: &Selection,
    ) -> Outcome {
        let all = self.layout.locations.iter().zip(metadata.iter().copied());
        let units: Vec<_> = all.filter(|(location, _)| !location.fixture).collect();
        let skills = units.iter().copied().filter(|(location, _)| location.is_skill()).collect();
        let library = Library { tree: self.tree, layout: &self.layout, config: self.config, skills, units, former };
        let mut findings = Vec::new();
        for rule in rules::all() {
            if let Check::Library(check) = rule.check {
                let mut drafts = Drafts::default();
                check(&library, &mut drafts);
                findings.append(&mut self.finish(rule, drafts, None));
            }
        }
        for (custom, rule) in custom::all(self.config) {
            findings.append(&mut self.finish(&rule, custom::in_library(custom, rule.tier, &library), None));
        }
        let (mut unread, mut drafts) = (Vec::new(), Drafts::default());
        for (path, why) in self.layout.closed.iter().filter(|(path, _)| selection.holds(path)) {
            unread.push(self.unread(path, why.reason()));
            drafts.push(rules::security::unread_file::closed(path, why));
        }
        findings.append(&mut self.finish(&rules::security::unread_file::RULE, drafts, None));
        findings.retain(|finding| match finding.members.as_slice() {
            [] => {
                selection.holds(&finding.place.path)
                    && (self.config.includes(&finding.place.path)
                        || self.layout.is_entry(&finding.place.path)
                        || finding.category == Category::House && !self.config.excludes(&finding.place.path)
                        || self.layout.closed.iter().any(|(path, _)| *path == finding.place.path))
                    || selection.holds("")
                        && self.layout.manifests.all.iter().any(|manifest| manifest.path == finding.place.path)
            }
            members => members.iter().any(|(member, _)| chosen.contains(member.dir.as_str())),
        });

        // Copies for different clients are never in one context together.
        let mut seen = BTreeSet::new();
        let listed: Vec<&Metadata> = library
            .skills
            .iter()
            .filter(|(location, metadata)| {
                chosen.contains(location.dir.as_str()) && seen.insert((&metadata.name, &metadata.description))
            })
            .map(|(_, metadata)| *metadata)
            .collect();
        let skill_count = chosen.iter().filter(|dir| self.layout.skill(dir).is_some()).count();
        let mut instructions = instructions::measure(self.tree, &self.layout);
        instructions.retain(|preamble| preamble.files.iter().any(|path| selection.holds(path)));
        let descriptions: usize =
            listed.iter().filter(|metadata| metadata.listed).map(|metadata| metadata.tokens).sum();
        Outcome {
            skill_count,
            other_count: chosen.len() - skill_count,
            findings,
            unread,
            notices: super::policy::notices(self.tree, &self.layout, self.config, selection.holds("")),
            clients: self.layout.clients.clone(),
            always_loaded: descriptions + instructions.iter().map(|preamble| preamble.tokens).max().unwrap_or(0),
            instructions,
            listings: listing::measure(&listed, &self.layout.clients, self.config.budgets.context_tokens),
            ..Outcome::default()
        }
    }
}

pub fn at_configured_tier(findings: Vec<Finding>, config: &Config) -> Vec<Finding> {
    findings.into_iter().filter_map(|finding| config.tiered(finding)).collect()
}

/// Why each file from beyond the unit's folder belongs to it.
fn outside(unit: &Unit) -> Vec<Outside> {
    let reason = |reach: &Reach| match reach {
        Reach::Entry | Reach::Folder => None,
        Reach::Plugin => Some("the plugin names it".to_owned()),
        Reach::OtherCase => Some("its folder differs from the unit's only in letter case".to_owned()),
        Reach::Linked(link) => Some(visible(&format!("the link `{link}` leads to it"))),
        Reach::Included { by, span } => Some(format!("`{}` imports it", unit.files[*by].place(span).label())),
        Reach::Used { by, span, how } => {
            Some(format!("`{}` {} it", unit.files[*by].place(span).label(), rules::health::missing_file::verb(*how)))
        }
    };
    let files = unit.files.iter().filter(|file| !file.own);
    files.filter_map(|file| Some(Outside { path: file.path.clone(), reason: reason(&file.reach)? })).collect()
}
