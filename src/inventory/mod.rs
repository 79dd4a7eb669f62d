//! What repositories hold: their units, and each server, hook, grant, host, package, origin and exception.

mod exceptions;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use crate::audit::{self, Detail, Selection};
use crate::changes::{Outline, Spot};
use crate::finding::{Id, Unread};
use crate::policy::allow::List;
use crate::policy::{CONFIG_PATH, Config, DECISIONS_PATH, Org};
use crate::registry::Locks;
use crate::rules::Subject;
use crate::rules::holdings::{self, Holding};
use crate::source::Tree;
use crate::text::{paths, visible};
use crate::unit::{Layout, UnitKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Unit,
    Server,
    Hook,
    Grant,
    Host,
    Package,
    Origin,
    Exception,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Unit => "unit",
            Self::Server => "server",
            Self::Hook => "hook",
            Self::Grant => "grant",
            Self::Host => "host",
            Self::Package => "package",
            Self::Origin => "origin",
            Self::Exception => "exception",
        }
    }

    fn of(list: List) -> Self {
        match list {
            List::Hosts => Self::Host,
            List::Packages => Self::Package,
            List::Servers => Self::Server,
            List::Origins => Self::Origin,
            List::Tools => Self::Grant,
        }
    }
}

/// One thing that a unit or a policy holds. All its text is safe to show.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Row {
    pub kind: Kind,
    pub name: String,
    pub path: String,
    pub line: usize,
    /// A unit's kind, a server's own name, a hook's event, or what is done with a host or a package.
    pub detail: String,
    pub version: Option<String>,
    /// The path of the unit that holds it.
    pub unit: Option<String>,
    /// Set if a list of `[allow]` is about it.
    pub allowed: Option<bool>,
}

impl Row {
    fn new(kind: Kind, name: &str, detail: &str, Spot { path, line }: &Spot) -> Self {
        let [name, detail, path] = [name, detail, path].map(visible);
        Self { kind, name, path, line: *line, detail, version: None, unit: None, allowed: None }
    }
}

/// Which state of which repository was read.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Stamp {
    /// The address of its `origin`, or else its folder's name.
    pub repository: String,
    /// As it was given.
    pub folder: String,
    pub commit: Option<String>,
    /// Whether the files that were read differ from that commit.
    pub modified: bool,
}

pub struct Survey {
    pub stamp: Stamp,
    /// Of the org config, the config and the decisions together.
    pub policy: Id,
    pub rows: Vec<Row>,
    pub unread: Vec<Unread>,
}

impl Survey {
    /// No unit is left out for the config's sake, and one that cannot be read is listed as unread.
    pub fn of(tree: &Tree, selection: &Selection, stamp: Stamp, org: Option<&Arc<Org>>) -> Self {
        let (policy, mut unread) = match audit::read_policy(tree, org) {
            Ok(policy) => (policy, Vec::new()),
            Err(invalid) => {
                let reason = visible(&format!("line {}: {}", invalid.line, invalid.reason));
                let policy = crate::policy::Policy { config: Config::default().under(org), ..Default::default() };
                (policy, vec![Unread::gap(invalid.path, reason)])
            }
        };
        let (layout, locks) = (Layout::find(tree, &Config::default()), Locks::new(tree));
        let look = |unit: &Subject<'_>| rows_of(unit, &locks);
        let (outcome, rows) = audit::inspect(tree, layout, &policy.config, selection, Detail::NoFindings, look);
        let mut rows = rows.concat();
        rows.extend(exceptions::all(tree, &policy));
        rows.sort();
        unread.extend(outcome.sorted().unread.into_iter().filter(Unread::is_gap));

        let texts = [CONFIG_PATH, DECISIONS_PATH].map(|path| tree.text(path).unwrap_or_default());
        let org = org.map(|org| org.digest.to_string()).unwrap_or_default();
        Self { stamp, policy: Id::of([org.as_str(), texts[0].as_str(), texts[1].as_str()]), rows, unread }
    }
}

/// Test data is listed as a unit, and holds nothing that a client would use.
fn rows_of(subject: &Subject<'_>, locks: &Locks<'_>) -> Vec<Row> {
    let Subject { location, unit, config, .. } = *subject;
    let outline = Outline::of_settings(location, unit);
    let entry = Spot { path: location.file.clone(), line: 1 };
    let kind = format!("{}{}", location.kind.noun(), if location.fixture { " in test data" } else { "" });
    let name = unit.main().place(&(0..0)).shown(&subject.metadata.name);
    let own_version = outline.versions.iter().find(|version| version.keys.first().is_some_and(|key| key != "plugins"));
    let version = own_version.map(|version| version.value.text.clone());
    let mut rows = vec![Row { version, ..Row::new(Kind::Unit, &name, &kind, &entry) }];
    if !location.fixture {
        let hooks = outline.hooks.iter();
        rows.extend(hooks.map(|hook| Row::new(Kind::Hook, &hook.action.text, &hook.occasion(), &hook.spot)));
        if location.kind == UnitKind::Workflow {
            // The tools are among its holdings.
            for grant in outline.grants.iter().filter(|grant| grant.pre_approved().is_none()) {
                let name = format!("{}: {}", grant.key(), grant.value.text);
                rows.push(Row::new(Kind::Grant, &name, &grant.key(), &grant.spot));
            }
        }
        let record = locks.installed(location, subject.front());
        if record.is_none() && config.calls_vendored(&location.dir) {
            rows.push(Row::new(Kind::Origin, "unknown", holdings::VENDORED, &entry));
        }
        rows.extend(distinct(&holdings::of(subject, &outline, record.as_ref()), config));
    }
    for row in &mut rows {
        row.unit = Some(visible(paths::shown(&location.dir)));
    }
    rows
}

/// A host or a package is listed once for each unit, at the place that says most of it.
fn distinct(all: &[Holding<'_>], config: &Config) -> Vec<Row> {
    let allowed = |holding: &Holding<'_>| {
        let is_governed = config.each().any(|config| holding.is_governed_by(config));
        is_governed.then(|| !config.each().any(|config| holding.is_refused_by(config)))
    };
    let weight =
        |holding: &Holding<'_>| (allowed(holding) == Some(false), !holding.is_passing, holding.detail != "names");
    let mut chosen: BTreeMap<_, &Holding<'_>> = BTreeMap::new();
    for holding in all {
        let own_name = matches!(holding.list, List::Servers | List::Origins).then_some(&holding.detail);
        let known =
            chosen.entry((Kind::of(holding.list), holding.identity(), &holding.version, own_name)).or_insert(holding);
        if weight(holding) > weight(known) {
            *known = holding;
        }
    }
    let row = |holding: &Holding<'_>| {
        let place = holding.file.place(&holding.span);
        let (name, detail) = (place.shown(&holding.name), place.shown(&holding.detail));
        let version = holding.version.as_deref().map(|version| place.shown(version));
        let spot = Spot { path: place.path, line: place.line };
        Row { version, allowed: allowed(holding), ..Row::new(Kind::of(holding.list), &name, &detail, &spot) }
    };
    chosen.into_values().map(row).collect()
}
