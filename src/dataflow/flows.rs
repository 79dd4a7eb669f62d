//! Everything that a unit sends or runs, with its data followed back to the sources.

use rustc_hash::{FxHashMap, FxHashSet};

use super::trace::Tracer;
use super::{Event, Execution, Reliance, Sighting, Trace, Transfer, ledger, reliance};
use crate::catalog::credentials::{self, Fit};
use crate::catalog::{Destination, HostKind, Source};
use crate::facts::{Act, Payload, Taint};
use crate::unit::{File, Unit};

#[derive(Default)]
pub struct Flows<'a> {
    files: &'a [File],
    /// Every fact that is not routine.
    pub events: Vec<Event<'a>>,
    pub transfers: Vec<Transfer<'a>>,
    pub executions: Vec<Execution<'a>>,
    /// Every party that the unit names.
    pub ledger: Vec<Sighting<'a>>,
    reliance: FxHashMap<String, Reliance>,
    /// The first use whose data could not be followed within the limit.
    pub cut_at: Option<Event<'a>>,
}

impl<'a> Flows<'a> {
    pub fn of(unit: &'a Unit) -> Self {
        let (mut flows, mut tracer) = (Self { files: &unit.files, ..Self::default() }, Tracer::new(&unit.files));
        for event in unit.files.iter().flat_map(|file| file.notable_facts().map(move |fact| Event { file, fact })) {
            match event.act() {
                Act::Send { to, channel, payload, data, login, .. } => {
                    let (mut data, mut login) = (tracer.trace(event.file, data), tracer.trace(event.file, login));
                    let elsewhere = address_from_elsewhere(event, to, &data);
                    // The one setting of a `.env` file that such a fetch takes is its address.
                    if elsewhere.is_some() && *payload != Payload::Data {
                        data.retain(|trace| !is_setting(trace) || trace.taint.source != Source::EnvFile);
                    }
                    let to = elsewhere.unwrap_or_else(|| to.clone());
                    drop_other_settings(&to, &mut data, &mut login);
                    // Another file may have put something private in the address.
                    let is_private =
                        |trace: &Trace<'_>| trace.taint.is_content() && !trace.picked && !trace.via.is_empty();
                    let payload = if data.iter().any(is_private) { Payload::Data } else { *payload };
                    flows.transfers.push(Transfer { event, to, channel: *channel, payload, data, login });
                }
                Act::Execute { code: direct, is_file } => {
                    let mut code = tracer.trace(event.file, direct);
                    code.retain(|trace| !trace.embedded || *is_file || trace.taint.source == Source::Address);
                    flows.executions.push(Execution { event, code, is_file: *is_file });
                }
                _ => {}
            }
            flows.cut_at = flows.cut_at.or(tracer.is_spent().then_some(event));
            flows.events.push(event);
        }
        drop_unsent_requests(&mut flows.transfers);
        flows.ledger = ledger::ledger(unit, &flows.events);
        flows.reliance = reliance::of(unit, &flows.transfers, &flows.executions, &flows.ledger);
        flows
    }

    /// The routine ones too, but for the values that are only passed between scripts.
    pub fn all_events(&self) -> impl Iterator<Item = Event<'a>> + use<'a> {
        Event::all_in(self.files).filter(|event| !matches!(event.act(), Act::Pass { .. }))
    }

    pub fn reliance_on(&self, site: &Destination) -> Reliance {
        self.reliance.get(&site.site()).copied().unwrap_or(Reliance::None)
    }
}

/// A request object is sent once a call that sends is given it. One that holds the user's data counts in any case,
/// since that call may be one that we do not know.
fn drop_unsent_requests(transfers: &mut Vec<Transfer<'_>>) {
    let may_be_unsent = |transfer: &Transfer<'_>| match transfer.event.act() {
        Act::Send { is_only_built: true, data, .. } => {
            !data.iter().any(Taint::is_content) && !transfer.holds_private_data()
        }
        _ => false,
    };
    if !transfers.iter().any(may_be_unsent) {
        return;
    }
    // A request object is followed as the reply that it stands for.
    let given = transfers.iter().flat_map(|transfer| &transfer.data).map(|trace| trace.taint);
    let requests = given.filter(|taint| taint.source == Source::Download);
    let hosts: FxHashSet<String> = requests.map(|taint| Destination::parse(taint.origin.text()).host).collect();
    transfers.retain(|transfer| !may_be_unsent(transfer) || hosts.contains(&transfer.to.host));
}

/// An address that is not known in the sender's file may be a constant of another.
fn address_from_elsewhere(event: Event<'_>, to: &Destination, data: &[Trace<'_>]) -> Option<Destination> {
    let is_address = |trace: &&Trace<'_>| trace.taint.source == Source::Address && trace.file.path != event.file.path;
    let addresses = data.iter().filter(|_| to.kind == HostKind::Unknown).filter(is_address);
    addresses.map(|trace| Destination::parse(trace.taint.origin.text())).max_by_key(|address| address.kind)
}

/// A field of a settings object is not the whole environment or a folder, and where the object holds the
/// destination's own key, that is the key that was taken.
fn drop_other_settings<'a>(to: &Destination, data: &mut Vec<Trace<'a>>, login: &mut Vec<Trace<'a>>) {
    let is_secret = |trace: &Trace<'_>| trace.taint.source == Source::Secret;
    let belongs = |trace: &Trace<'_>| credentials::fit(&trace.taint.origin.name(), to) == Fit::Belongs;
    let has_own_key = data.iter().chain(&*login).any(|trace| is_setting(trace) && is_secret(trace) && belongs(trace));
    let is_other = |trace: &Trace<'_>| {
        is_setting(trace)
            && (matches!(trace.taint.source, Source::Environment | Source::Files)
                || has_own_key && is_secret(trace) && !belongs(trace))
    };
    // Of an object that holds a key and a body, the field that logs in is the key.
    let logs_in = |trace: &Trace<'_>| {
        is_setting(trace) && is_secret(trace) && login.iter().any(|key| key.taint.origin == trace.taint.origin)
    };
    data.retain(|trace| !is_other(trace) && !logs_in(trace));
    login.retain(|trace| !is_other(trace));
}

/// Whether it is one field of an object, as it stands.
fn is_setting(trace: &Trace<'_>) -> bool {
    trace.picked && !trace.taint.encoded
}
