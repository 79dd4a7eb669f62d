//! What a unit holds or uses, by canonical names. `[allow]` is held against it, and `inventory` lists it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Subject;
use super::security::new_party;
use crate::catalog::Destination;
use crate::catalog::files::is_licence_file;
use crate::changes::{Outline, Spot, sources};
use crate::dataflow::Sighting;
use crate::facts::{Act, Party, Stance, Usage};
use crate::policy::Config;
use crate::policy::allow::List;
use crate::registry::Provenance;
use crate::text::Span;
use crate::unit::File;

/// The detail of the origin of the unit itself.
pub const VENDORED: &str = "(vendored)";

pub struct Holding<'a> {
    /// The list that it would be on.
    pub list: List,
    /// For people: a host, a package, an address or a tool.
    pub name: String,
    /// What the list must cover, which for a host goes on with its path.
    exact: String,
    /// What the unit calls it, or does with it.
    pub detail: String,
    /// The one release or revision that is asked for.
    pub version: Option<String>,
    /// It is only a link for the reader, or is not the unit's own choice, so no list is about it.
    pub is_passing: bool,
    /// The list that answers for it where there is one: a server's package is allowed as that server.
    part_of: Option<List>,
    pub file: &'a File,
    pub span: Span,
}

impl<'a> Holding<'a> {
    fn new(list: List, name: &str, detail: &str, (file, span): (&'a File, Span)) -> Self {
        let (name, detail) = (name.to_owned(), detail.to_owned());
        Self { list, exact: name.clone(), name, detail, version: None, is_passing: false, part_of: None, file, span }
    }

    /// Equal for two that are shown once. What is set up counts in each file, since each client has its own.
    pub fn identity(&self) -> (&str, &str) {
        (&self.name, if matches!(self.list, List::Hosts | List::Packages) { "" } else { &self.file.path })
    }

    /// Whether a list of this one config is about it.
    pub fn is_governed_by(&self, config: &Config) -> bool {
        config.allow.has(self.list) && !self.is_passing && self.part_of.is_none_or(|list| !config.allow.has(list))
    }

    pub fn is_refused_by(&self, config: &Config) -> bool {
        self.is_governed_by(config) && config.allow.refuses(self.list, &self.exact)
    }
}

/// `record` is the installer's, if the unit is vendored.
pub fn of<'a>(subject: &Subject<'a>, outline: &Outline, record: Option<&Provenance>) -> Vec<Holding<'a>> {
    let mut all = set_up(subject, outline);
    if let Some(record) = record {
        let at = (subject.main(), subject.main().text.line_span(1));
        let holding = Holding::new(List::Origins, &sources::origin(record.place()), VENDORED, at);
        all.push(Holding { version: record.version.clone().or_else(|| record.short_pin()), ..holding });
    }
    let mut parts: FxHashMap<&str, FxHashMap<String, List>> = FxHashMap::default();
    for whole in all.iter().filter(|holding| holding.list != List::Tools) {
        let label = Destination::parse(&whole.name).label();
        for name in [whole.name.clone(), label] {
            parts.entry(&whole.file.path).or_default().insert(name, whole.list);
        }
    }
    for party in named(subject).chain(reached(subject)) {
        let part_of = parts.get(party.file.path.as_str()).and_then(|names| names.get(&party.name)).copied();
        all.push(Holding { part_of, ..party });
    }
    all
}

/// Its servers, its grants, and the plugins and marketplaces that it brings in.
fn set_up<'a>(subject: &Subject<'a>, outline: &Outline) -> Vec<Holding<'a>> {
    let files: FxHashMap<&str, &'a File> = subject.unit.files.iter().map(|file| (file.path.as_str(), file)).collect();
    let at = |spot: &Spot| {
        let file = files.get(spot.path.as_str()).copied().unwrap_or(subject.main());
        (file, file.text.line_span(spot.line))
    };
    let mut all = Vec::new();
    for server in &outline.servers {
        all.extend(server.uses.iter().map(|used| Holding::new(List::Servers, used, &server.name, at(&server.spot))));
    }
    for upstream in &outline.upstreams {
        all.push(Holding::new(List::Origins, &upstream.origin, &upstream.name, at(&upstream.spot)));
    }
    for grant in &outline.grants {
        all.extend(grant.pre_approved().map(|tool| Holding::new(List::Tools, &tool, &grant.key(), at(&grant.spot))));
    }
    all
}

fn is_not_its_choice(subject: &Subject<'_>, file: &File) -> bool {
    !new_party::counts_in(subject, file) || is_licence_file(&file.path) && !file.is_script()
}

/// The ledger.
fn named<'a>(subject: &Subject<'a>) -> impl Iterator<Item = Holding<'a>> {
    let forbidden = forbidden_lines(subject);
    subject.flows.ledger.iter().map(move |Sighting { file, entry }| {
        let (file, at) = (*file, (*file, entry.span.clone()));
        let detail = match entry.usage {
            Usage::Link => "links",
            Usage::Named => "names",
            Usage::Installed | Usage::Listed => "installs",
            Usage::Run => "runs",
        };
        let is_passing = entry.usage == Usage::Link
            || is_not_its_choice(subject, file)
            || new_party::is_lock_file(&file.path)
            || !forbidden.is_empty()
                && forbidden.contains(&(file.path.as_str(), file.text.line_at(entry.span.start).0));
        match &entry.party {
            Party::Package(version) => Holding {
                version: version.clone(),
                is_passing,
                ..Holding::new(List::Packages, &entry.name, detail, at)
            },
            Party::Address(address) => Holding {
                exact: place(address),
                is_passing: is_passing || new_party::is_blank(file, address),
                ..Holding::new(List::Hosts, &entry.name, detail, at)
            },
        }
    })
}

/// The lines that forbid something, and order nothing.
fn forbidden_lines<'a>(subject: &Subject<'a>) -> FxHashSet<(&'a str, usize)> {
    let lines = |stance: Stance| {
        let events = subject.flows.all_events().filter(move |event| event.fact.context.stance == stance);
        events.map(|event| (event.file.path.as_str(), event.file.text.line_at(event.fact.span.start).0))
    };
    let mut forbidden: FxHashSet<_> = lines(Stance::Forbids).collect();
    if !forbidden.is_empty() {
        for line in lines(Stance::Does) {
            forbidden.remove(&line);
        }
    }
    forbidden
}

/// The addresses that it was seen to reach. One may be put together at run time, or look like a mere link.
fn reached<'a>(subject: &Subject<'a>) -> impl Iterator<Item = Holding<'a>> {
    let transfers = subject.flows.transfers.iter().map(|transfer| (transfer.event, &transfer.to));
    let others = subject.flows.events.iter().filter_map(|&event| match event.act() {
        Act::Obey { from, .. } | Act::FetchProgram { from, .. } | Act::UseRegistry { from } => Some((event, from)),
        Act::Redirect { to, .. } => Some((event, to)),
        _ => None,
    });
    let all = transfers.chain(others).filter(|(event, to)| to.is_remote() && event.fact.context.stance == Stance::Does);
    all.map(move |(event, to)| Holding {
        exact: place(to),
        is_passing: is_not_its_choice(subject, event.file),
        ..Holding::new(List::Hosts, &to.label(), "contacts", (event.file, event.fact.span.clone()))
    })
}

fn place(address: &Destination) -> String {
    format!("{}/{}", address.host, address.path.strip_prefix('/').unwrap_or(&address.path))
}
