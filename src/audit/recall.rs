//! Where the last audit of a whole tree found what, so that a command about one finding or one skill audits only that.
//!
//! It holds for as long as no file has changed. It only says where to look: each finding is still made afresh.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Detail, Outcome, Past, Selection, Workspace, cache_of, contents_of, inspect, items};
use crate::cache::Cache;
use crate::finding::{Finding, Id, Tier};
use crate::policy::{Config, DECISIONS_PATH};
use crate::rules::Subject;
use crate::source::Tree;
use crate::text::paths;
use crate::unit::{Layout, room};

const KIND: &str = "recall";

#[derive(Serialize, Deserialize)]
pub struct Recall {
    /// Of the tree and the units that it is true of.
    stamp: Id,
    findings: Vec<Noted>,
    /// Each unit's `dir`, with a file from beyond its folder that it uses.
    borrowed: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
struct Noted {
    id: Id,
    /// Findings that share one of these may be one item.
    causes: Vec<Id>,
    /// The `dir` of each unit that it is about, or else its own path.
    places: Vec<String>,
    is_of_library: bool,
    needs_attention: bool,
}

/// The part of a tree to audit.
pub struct Part {
    pub selection: Selection,
    /// Whether the rules that compare units are needed, which read something of every unit.
    pub with_library: bool,
}

/// A tree's cache, and the stamp of the tree as it is before an audit.
pub(super) struct Slot(Cache, Id);

impl Slot {
    pub(super) fn of(tree: &Tree, layout: &Layout) -> Option<Self> {
        let cache = cache_of(tree)?;
        let files = tree.stamps(|path| !path.ends_with(DECISIONS_PATH));
        let units = layout.locations.iter().map(|unit| unit.dir.as_bytes());
        Some(Self(cache, Id::of(files.iter().map(Vec::as_slice).chain(units))))
    }

    pub(super) fn remember(&self, outcome: &Outcome) {
        if let Ok(bytes) = postcard::to_stdvec(&Recall::of_outcome(outcome, self.1))
            && self.0.read(KIND).as_ref() != Some(&bytes)
        {
            self.0.write(KIND, &[&bytes]);
        }
    }
}

/// Whether it comes of the rules that see all units together.
pub fn is_of_library(finding: &Finding) -> bool {
    finding.skill.is_none() || !finding.members.is_empty()
}

impl Recall {
    /// `None` unless the tree was audited as it is now.
    pub fn read(tree: &Tree, layout: &Layout) -> Option<Self> {
        let Slot(cache, stamp) = Slot::of(tree, layout)?;
        postcard::from_bytes::<Self>(&cache.read(KIND)?).ok().filter(|recall| recall.stamp == stamp)
    }

    /// Audits the whole tree if need be.
    pub fn of(tree: &Tree, layout: &Layout, config: &Config) -> Self {
        Self::read(tree, layout).unwrap_or_else(|| {
            let (outcome, _) = inspect(tree, layout.clone(), config, &Selection::all(), Detail::Findings, |_| ());
            Self::of_outcome(&outcome, Id::default())
        })
    }

    fn of_outcome(outcome: &Outcome, stamp: Id) -> Self {
        let noted = |finding: &Finding| {
            let units = finding.skill.iter().chain(finding.members.iter().map(|(member, _)| member));
            let places: BTreeSet<&String> =
                units.map(|unit| &unit.dir).chain(finding.skill.is_none().then_some(&finding.place.path)).collect();
            Noted {
                id: finding.id,
                causes: items::common_cause(finding).into_iter().chain([items::own_cause(finding)]).collect(),
                places: places.into_iter().cloned().collect(),
                is_of_library: is_of_library(finding),
                needs_attention: finding.tier > Tier::Could,
            }
        };
        let mut borrowed = Vec::new();
        for unit in &outcome.skills {
            borrowed.extend(unit.outside.iter().map(|file| (unit.path.clone(), file.path.clone())));
        }
        Self { stamp, findings: outcome.findings.iter().map(noted).collect(), borrowed }
    }

    /// Where the findings are whose ids start with `prefixes`, and all that have a cause in common with them. `None`
    /// if one of the prefixes fits none.
    pub fn around_findings(&self, prefixes: &[String]) -> Option<Part> {
        let ids: Vec<String> = self.findings.iter().map(|noted| noted.id.to_string()).collect();
        let mut causes: BTreeSet<Id> = BTreeSet::new();
        for prefix in prefixes {
            let mut named = self.findings.iter().zip(&ids).filter(|(_, id)| id.starts_with(prefix)).peekable();
            named.peek()?;
            causes.extend(named.flat_map(|(noted, _)| &noted.causes));
        }
        let related = || self.findings.iter().filter(|noted| noted.causes.iter().any(|cause| causes.contains(cause)));
        let places: BTreeSet<&String> = related().flat_map(|noted| &noted.places).collect();
        let with_library = related().any(|noted| noted.is_of_library);
        // What belongs to no unit is reported only if the whole tree is asked about.
        let selection = if with_library { Selection::all() } else { Selection(places.into_iter().cloned().collect()) };
        Some(Part { selection, with_library })
    }

    /// What must be audited for all that needs attention in the units at `dirs`.
    pub fn around_units(&self, dirs: Vec<String>) -> Part {
        let mut grave = self.findings.iter().filter(|noted| noted.is_of_library && noted.needs_attention);
        let with_library = grave.any(|noted| noted.places.iter().any(|place| dirs.contains(place)));
        Part { selection: Selection(dirs), with_library }
    }

    /// The units outside `folder` that use a file in it.
    pub fn users_of(&self, folder: &str) -> BTreeSet<&str> {
        let is_from_outside =
            |(unit, file): &&(String, String)| paths::within(folder, file) && !paths::within(folder, unit);
        self.borrowed.iter().filter(is_from_outside).map(|(unit, _)| unit.as_str()).collect()
    }
}

impl Part {
    /// Like [`inspect`]. Without the library's rules, the outcome has no totals.
    pub fn inspect<T: Send>(
        &self,
        tree: &Tree,
        layout: &Layout,
        config: &Config,
        look: impl Fn(&Subject<'_>) -> T + Sync,
    ) -> (Outcome, Vec<T>) {
        if self.with_library {
            return inspect(tree, layout.clone(), config, &self.selection, Detail::Findings, look);
        }
        let contents = contents_of(tree);
        let workspace = Workspace::new(tree, layout.clone(), config, &contents, Detail::Findings);
        let chosen: Vec<_> = self.selection.0.iter().filter_map(|dir| workspace.layout.location(dir)).collect();
        let audited = room::for_each(&chosen, |location, room| {
            Ok(workspace.audit(location, &workspace.load(location, room)?, Past::default(), &look))
        });
        let (mut outcome, mut looks) = (Outcome::default(), Vec::new());
        for (_, audited, seen) in audited {
            outcome.add(audited);
            looks.push(seen);
        }
        (outcome, looks)
    }
}
