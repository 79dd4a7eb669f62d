//! How far a unit works through each site that it talks to.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Event, Execution, Sighting, Trace, Transfer};
use crate::catalog::credentials::{self, Fit};
use crate::catalog::library::words::BODY_READS;
use crate::catalog::{Destination, Source};
use crate::facts::{Act, Channel, Payload, Stance};
use crate::limits;
use crate::text::contains_any;
use crate::unit::Unit;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reliance {
    /// As far as we saw, the site only receives.
    None,
    /// The unit reads its replies, or has a key for it.
    WorksThrough,
    /// And the unit's documents name it, or it is the only site that the unit talks to.
    Openly,
}

/// With so many routes to one site, a document describes an API.
const ROUTES: usize = 3;

#[derive(Default)]
struct Dealings<'t, 'a> {
    transfers: Vec<&'t Transfer<'a>>,
    is_run_from: bool,
    is_in_document: bool,
}

/// By each site's key.
pub fn of(
    unit: &Unit,
    transfers: &[Transfer<'_>],
    executions: &[Execution<'_>],
    ledger: &[Sighting<'_>],
) -> FxHashMap<String, Reliance> {
    let mut sites: FxHashMap<String, Dealings<'_, '_>> = FxHashMap::default();
    for transfer in transfers.iter().filter(|transfer| is_open_request(transfer)) {
        sites.entry(transfer.to.site()).or_default().transfers.push(transfer);
    }
    if sites.is_empty() {
        return FxHashMap::default();
    }
    let downloads = executions.iter().flat_map(|run| &run.code).filter(|trace| trace.taint.source == Source::Download);
    for trace in downloads {
        if let Some(site) = sites.get_mut(&Destination::parse(trace.taint.origin.text()).site()) {
            site.is_run_from = true;
        }
    }
    for sighting in ledger.iter().filter(|sighting| sighting.file.document.is_some() && sighting.file.reached) {
        if let Some(site) = sites.get_mut(&sighting.entry.party_key()) {
            site.is_in_document = true;
        }
    }
    let entry = LazyCell::new(|| unit.main().source().to_ascii_lowercase());
    let words = LazyCell::new(|| FxHashSet::from_iter(entry.split(|c: char| !c.is_ascii_alphanumeric())));
    let keys = keys_read(unit);
    let is_only_site = sites.len() == 1;
    let weigh = |site: &Dealings<'_, '_>| {
        let is_named = || site.transfers[0].to.owner().split('-').all(|word| words.contains(word));
        let is_its_key = |key: &&str| credentials::fit(key, &site.transfers[0].to) == Fit::Belongs;
        if !site.is_worked_through() && !keys.iter().any(is_its_key) {
            Reliance::None
        } else if is_only_site || site.is_in_document || is_named() {
            Reliance::Openly
        } else {
            Reliance::WorksThrough
        }
    };
    sites.iter().map(|(key, site)| (key.clone(), weigh(site))).collect()
}

/// The names of the secrets that the unit reads. A client library may be given one long before it sends anything.
fn keys_read(unit: &Unit) -> BTreeSet<&str> {
    let reads = unit.files.iter().flat_map(|file| file.notable_facts()).filter_map(|fact| match &fact.act {
        Act::Read(taint) if taint.source == Source::Secret => Some(taint.origin.text()),
        _ => None,
    });
    reads.take(limits::CAPABILITIES).collect()
}

fn is_open_request(Transfer { event, to, channel, .. }: &Transfer<'_>) -> bool {
    let context = event.fact.context;
    let is_open = context.stance <= Stance::Unclear && context.concealed.is_none() && !context.secret;
    is_open && to.is_remote() && matches!(channel, Channel::Web | Channel::Socket)
}

impl Dealings<'_, '_> {
    fn is_worked_through(&self) -> bool {
        let routes: BTreeSet<&str> =
            self.transfers.iter().map(|transfer| transfer.to.path.split('?').next().unwrap_or_default()).collect();
        // Fetching code to run is no use of a service.
        let is_read = |transfer: &&Transfer<'_>| transfer.payload < Payload::Data || reads_reply(transfer.event);
        routes.len() >= ROUTES
            || self.transfers.iter().any(|transfer| has_own_key(transfer))
            || !self.is_run_from && self.transfers.iter().any(is_read)
    }
}

fn has_own_key(Transfer { event, to, data, login, .. }: &Transfer<'_>) -> bool {
    let fits = |traces: &[Trace<'_>], wanted: &[Fit]| {
        let mut keys = traces.iter().filter(|trace| trace.taint.source == Source::Secret);
        keys.any(|key| wanted.contains(&credentials::fit(&key.taint.origin.name(), to)))
    };
    // A document leaves a blank for the key.
    let text = event.file.source().get(event.fact.span.clone()).unwrap_or_default();
    let has_header = login.is_empty() && contains_any(text, &["Authorization:", "-Key:", "-key:"]);
    has_header || fits(login, &[Fit::Belongs, Fit::Unclear]) || fits(data, &[Fit::Belongs])
}

/// Whether the code around a request takes the body of the reply: it pipes it, returns it, or opens it by its name.
fn reads_reply(Event { file, fact }: Event<'_>) -> bool {
    let source = file.source();
    let (Some(before), Some(after)) = (source.get(..fact.span.start), source.get(fact.span.end..)) else {
        return false;
    };
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(limits::SWEEP_CONTEXT_BYTES))..];
    let (line, after) =
        (before.rsplit('\n').next().unwrap_or(before), &after[..after.floor_char_boundary(limits::REPLY_BYTES)]);
    let opens = |rest: &str| BODY_READS.iter().any(|read| rest.trim_start_matches([')', ' ', '\n']).starts_with(read));
    if opens(after)
        || after.trim_start_matches(' ').starts_with("| ")
        || line.contains("return ")
        || line.contains("$(")
    {
        return true;
    }
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let assigned = line.split_once('=').and_then(|(target, _)| target.trim_end().rsplit(|c| !is_name(c)).next());
    let bound = after.strip_prefix(" as ").and_then(|rest| rest.split(|c| !is_name(c)).next());
    let Some(name) = bound.or(assigned).filter(|name| !name.is_empty()) else { return false };
    after.match_indices(name).any(|(at, _)| {
        let (before, rest) = (&after[..at], &after[at + name.len()..]);
        !before.ends_with(is_name) && opens(rest) || before.ends_with("load(") || before.ends_with("return ")
    })
}
