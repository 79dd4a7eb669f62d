//! Everything that a unit sends or runs, with its data followed back to the sources.

use super::trace::Tracer;
use super::{Event, Trace};
use crate::catalog::{Destination, HostKind, Source};
use crate::facts::{Act, Channel, Payload};
use crate::unit::Unit;

pub struct Transfer<'a> {
    pub event: Event<'a>,
    pub to: Destination,
    pub channel: Channel,
    pub payload: Payload,
    pub data: Vec<Trace<'a>>,
    /// What goes where a credential belongs.
    pub login: Vec<Trace<'a>>,
}

pub struct Execution<'a> {
    pub event: Event<'a>,

    pub code: Vec<Trace<'a>>,
    pub is_file: bool,
}

#[derive(Default)]
pub struct Flows<'a> {
    /// Every fact that is not only a step on some data's way.
    pub events: Vec<Event<'a>>,
    pub transfers: Vec<Transfer<'a>>,
    pub executions: Vec<Execution<'a>>,
    /// The first use whose data could not be followed within the limit.
    pub cut_at: Option<Event<'a>>,
}

impl<'a> Flows<'a> {
    pub fn of(unit: &'a Unit) -> Self {
        let events = || unit.files.iter().flat_map(|file| file.facts().iter().map(move |fact| Event { file, fact }));
        let (mut flows, mut tracer) = (Self::default(), Tracer::new(events()));
        for event in events() {
            match event.act() {
                Act::Pass { .. } => continue,
                Act::Send { to, channel, payload, data, login } => {
                    let (data, login) = (tracer.trace(event.file, data), tracer.trace(event.file, login));
                    let to = address_from_elsewhere(event, to, &data).unwrap_or_else(|| to.clone());
                    flows.transfers.push(Transfer { event, to, channel: *channel, payload: *payload, data, login });
                }
                Act::Execute { code: direct, is_file } => {
                    let code = tracer.trace(event.file, direct);
                    flows.executions.push(Execution { event, code, is_file: *is_file });
                }
                _ => {}
            }
            flows.cut_at = flows.cut_at.or(tracer.is_spent().then_some(event));
            flows.events.push(event);
        }
        flows
    }
}

/// An address that is not known in the sender's file may be a constant of another.
fn address_from_elsewhere(event: Event<'_>, to: &Destination, data: &[Trace<'_>]) -> Option<Destination> {
    let is_address = |trace: &&Trace<'_>| trace.taint.source == Source::Address && trace.file.path != event.file.path;
    let addresses = data.iter().filter(|_| to.kind == HostKind::Unknown).filter(is_address);
    addresses.map(|trace| Destination::parse(trace.taint.origin.text())).max_by_key(|address| address.kind)
}
