//! One tree under one config. Every command audits through it.

use super::outcome::Audited;
use super::surroundings::Site;
use super::{Detail, Outside, SkillSummary, Tokens};
use crate::dataflow::Flows;
use crate::finding::{Category, Finding, Owner, Place, Unread};
use crate::judge::Confirmed;
use crate::policy::Config;
use crate::registry::{Locks, Provenance};
use crate::rules::health::missing_file;
use crate::rules::house::{custom, name_differs, not_allowed};
use crate::rules::security::committed_secret;
use crate::rules::{self, BaseParties, BaseUnit, Drafts, History, Rule, Subject};
use crate::source::{EntryKind, Tree};
use crate::text::{Span, visible};
use crate::triage;
use crate::unit::{
    Contents, Layout, Location, Metadata, Obstacle, Purpose, Reach, Room, SharedFiles, Sources, TooLarge, Unit, room,
};

pub struct Workspace<'a> {
    pub tree: &'a Tree,
    pub layout: Layout,
    pub config: &'a Config,
    pub locks: Locks<'a>,
    pub confirmed: Confirmed,
    contents: &'a Contents,
    shared: SharedFiles,
    pub detail: Detail,
    is_compared: bool,
    pub history: Option<&'a dyn History>,
    base_parties: Option<&'a BaseParties<'a>>,
}

/// What a comparison knows of a unit from the base.
#[derive(Default)]
pub struct Past<'a> {
    /// The names of the unit's owners there, since a change cannot explain a host by naming it in a manifest.
    pub owners: Option<Vec<&'a str>>,
    pub unit: Option<&'a BaseUnit>,
}

impl<'a> Workspace<'a> {
    pub fn new(tree: &'a Tree, layout: Layout, config: &'a Config, contents: &'a Contents, detail: Detail) -> Self {
        Self {
            tree,
            layout,
            config,
            locks: Locks::new(tree),
            confirmed: Confirmed::open(),
            contents,
            shared: SharedFiles::default(),
            detail,
            is_compared: false,
            history: None,
            base_parties: None,
        }
    }

    /// One side of a comparison.
    pub fn to_compare(tree: &'a Tree, config: &'a Config, contents: &'a Contents) -> Self {
        Self {
            is_compared: true,
            ..Self::new(tree, Layout::find(tree, config), config, contents, Detail::Measurements)
        }
    }

    /// The same, as the head of a comparison.
    pub fn at_head_of(self, history: &'a dyn History, base_parties: &'a BaseParties<'a>) -> Self {
        Self { history: Some(history), base_parties: Some(base_parties), ..self }
    }

    pub fn sources(&self) -> Sources<'_> {
        Sources {
            tree: self.tree,
            layout: &self.layout,
            contents: self.contents,
            shared: &self.shared,
            is_compared: self.is_compared,
        }
    }

    pub fn load(&self, location: &Location, room: Room) -> Result<Unit, TooLarge> {
        Unit::load(self.sources(), location, room)
    }

    /// The metadata of each of `locations`, from their entries alone.
    pub fn read_metadata(&self, locations: &[&Location]) -> Vec<Metadata> {
        room::for_each(locations, |location, room| Metadata::read_within(self.tree, location, room))
    }

    /// The names of a unit's plugins, and of whoever owns those or the repository.
    pub fn owners(&self, location: &Location) -> Vec<&str> {
        self.layout.manifests.names_above(&location.dir).chain(self.tree.owner.as_deref()).collect()
    }

    /// What the unit's installer recorded of it.
    pub fn installers_record(&self, subject: &Subject<'_>) -> Option<Provenance> {
        self.locks.installed(subject.location, subject.front())
    }

    /// Runs the rules on one unit, and takes a further `look` at it.
    pub fn audit<T>(
        &self,
        location: &Location,
        unit: &Unit,
        past: Past<'_>,
        look: impl FnOnce(&Subject<'_>) -> T,
    ) -> (Metadata, Audited, T) {
        let metadata = Metadata::of(location, unit);
        let flows = Flows::of(unit);
        let owners = past.owners.unwrap_or_else(|| self.owners(location));
        let subject = Subject {
            flows: &flows,
            history: self.history,
            base_parties: self.base_parties,
            owners: &owners,
            location,
            metadata: &metadata,
            unit,
            purpose: Purpose::of(&metadata.name, &unit.main().front),
            layout: &self.layout,
            config: self.config,
            is_vendored: self.is_vendored(location, &metadata.name),
            before: past.unit,
        };
        let (findings, benign) =
            if self.detail == Detail::NoFindings { (Vec::new(), 0) } else { self.run_rules(&subject) };
        let unread = unit.skipped.iter().filter(|skipped| skipped.obstacle != Obstacle::Dangling);
        let unread = unread
            .map(|skipped| Unread { kind: skipped.kind(), ..self.unread(&skipped.path, skipped.reason().to_owned()) });
        let audited = Audited { summary: self.summary(&subject), findings, unread: unread.collect(), benign };
        let seen = look(&subject);
        (metadata, audited, seen)
    }

    /// Gives the findings, and how many security candidates were judged harmless.
    fn run_rules(&self, subject: &Subject<'_>) -> (Vec<Finding>, usize) {
        let location = subject.location;
        let owner = subject.metadata.owner(location);
        let site = Site { tree: self.tree, config: self.config, unit: Some((location, subject.unit)) };
        let (mut findings, mut benign) = (Vec::new(), 0);
        for rule in rules::all().filter(|rule| !location.fixture || rule.category == Category::Security) {
            if let Some(drafts) = triage::run(rule, subject) {
                benign += drafts.benign;
                findings.append(&mut drafts.finish_in(rule, Some(&owner), &site));
            }
        }
        rules::security::new_party::drop_covered(&mut findings);
        for (custom, rule) in custom::all(self.config).filter(|_| !location.fixture) {
            findings.append(&mut custom::in_unit(custom, rule.tier, subject).finish_in(&rule, Some(&owner), &site));
        }
        findings.append(&mut self.harm_in_packages(subject));
        findings.append(&mut self.check_records(subject, &owner, &site));
        findings.retain(|found| self.is_reported(found));
        name_differs::drop_covered(&mut findings);
        not_allowed::drop_explained(&mut findings, self.config);
        // What git ignores is not committed, and is the right place for a key.
        findings.retain(|found| found.rule != committed_secret::RULE.id || !self.tree.is_ignored(&found.place.path));
        self.confirmed.recall(subject, &mut findings);
        (findings, benign)
    }

    fn summary(&self, subject: &Subject<'_>) -> SkillSummary {
        let mut summary = SkillSummary {
            kind: subject.location.kind,
            outside: outside(subject.unit),
            path: subject.location.dir.clone(),
            name: subject.metadata.name.clone(),
            ..SkillSummary::default()
        };
        if self.detail == Detail::Measurements {
            summary.tokens = Tokens::of(subject);
            let capabilities = subject.find_capabilities();
            summary.capabilities = capabilities.list(|_| true);
            let is_gain = |key: &_| subject.before.is_some_and(|before| !before.can(key));
            summary.gains = capabilities.list_up_to(crate::limits::GAINS, is_gain);
        }
        summary
    }

    pub(super) fn unread(&self, path: &str, reason: String) -> Unread {
        let is_link = self.tree.get(path).is_some_and(|entry| matches!(entry.kind, EntryKind::Link(_)));
        Unread { is_link, ..Unread::gap(path, reason) }
    }

    /// Makes findings of drafts that come from no loaded unit.
    pub fn finish(&self, rule: &Rule, drafts: Drafts<'_>, owner: Option<&Owner>) -> Vec<Finding> {
        drafts.finish_in(rule, owner, &Site { tree: self.tree, config: self.config, unit: None })
    }
}

pub fn at_configured_tier(findings: Vec<Finding>, config: &Config) -> Vec<Finding> {
    findings.into_iter().filter_map(|finding| config.tiered(finding)).collect()
}

/// Why each file from beyond the unit's folder belongs to it.
fn outside(unit: &Unit) -> Vec<Outside> {
    let mut outside = Vec::new();
    // One link or one line can bring in a whole folder.
    for files in unit.files.chunk_by(|one, next| one.reach == next.reach) {
        let mut borrowed = files.iter().filter(|file| !file.own).peekable();
        if let Some(reason) = borrowed.peek().and_then(|file| reason_for(unit, &file.reach)) {
            outside.extend(borrowed.map(|file| Outside { path: file.path.clone(), reason: reason.clone() }));
        }
    }
    outside
}

fn reason_for(unit: &Unit, reach: &Reach) -> Option<String> {
    let label = |by: usize, span: &Span| {
        let file = &unit.files[by];
        Place { line: file.text.line_at(span.start).0, ..Place::file(&file.path) }.label()
    };
    Some(match reach {
        Reach::Entry | Reach::Folder => return None,
        Reach::Plugin => "the plugin names it".to_owned(),
        Reach::OtherCase => "its folder differs from the unit's only in letter case".to_owned(),
        Reach::Linked(link) => visible(&format!("the link `{link}` leads to it")),
        Reach::Included { by, span } => format!("`{}` imports it", label(*by, span)),
        Reach::Used { by, span, how } => format!("`{}` {} it", label(*by, span), missing_file::verb(*how)),
    })
}
