//! What a skill can do, as a set that two versions of it can be compared by.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Event, Execution, Flows, Transfer};
use crate::catalog::permissions::Breadth;
use crate::catalog::{Destination, Source};
use crate::facts::{Act, Offer, Payload, Stance};
use crate::finding::Place;
use crate::limits;
use crate::text::{Span, UNKNOWN, clip};
use crate::unit::{File, Reach, Role, Unit, grants};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CapabilityKind {
    ReadsSecret,
    SendsTo,
    RunsCodeFrom,
    RunsUnasked,
    Writes,
    PreApproves,
    Contacts,
}

impl CapabilityKind {
    /// Whether gaining it makes a change to the instructions a change to what runs.
    pub fn is_execution(self) -> bool {
        matches!(self, Self::RunsCodeFrom | Self::RunsUnasked)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Capability {
    pub kind: CapabilityKind,
    pub subject: String,
    #[serde(flatten)]
    pub place: Place,
}

impl Capability {
    /// Completes "it can ...".
    pub fn describe(&self) -> String {
        let (verb, subject) = (
            match self.kind {
                CapabilityKind::ReadsSecret => "read",
                CapabilityKind::SendsTo => "send to",
                CapabilityKind::RunsCodeFrom => "run code from",
                CapabilityKind::RunsUnasked => "run, unasked,",
                CapabilityKind::Writes => "write",
                CapabilityKind::PreApproves => "use, unprompted,",
                CapabilityKind::Contacts => "contact",
            },
            clip(&self.subject, 60).replace('`', "'"),
        );
        format!("{verb} `{subject}`")
    }
}

/// Each kind of capability and its subject, with the first place that shows it.
#[derive(Default)]
pub struct Capabilities<'a>(pub BTreeMap<(CapabilityKind, String), (&'a File, Span)>);

impl<'a> Capabilities<'a> {
    pub fn of(unit: &'a Unit, flows: &Flows<'a>) -> Self {
        use CapabilityKind::*;
        let mut all = Self::default();
        for &event in &flows.events {
            match event.act() {
                Act::Read(taint) if taint.source <= Source::Personal => {
                    all.add(event, ReadsSecret, &taint.origin.name())
                }
                Act::Write { path, .. } if is_lasting(path) => all.add(event, Writes, path),
                Act::Grant { what, breadth } if *breadth > Breadth::Denial => all.add(event, PreApproves, what),
                Act::Offer(Offer { source: Some(source), .. }) => all.add(event, RunsCodeFrom, source),
                Act::Redirect { to, .. } => all.add(event, SendsTo, &to.host),
                Act::Trigger { command } => all.add(event, RunsUnasked, command),
                _ => {}
            }
        }
        for Execution { event, code, .. } in &flows.executions {
            let downloads = code.iter().filter(|trace| trace.taint.source == Source::Download);
            let hosts =
                downloads.map(|trace| Destination::parse(trace.taint.origin.text())).filter(Destination::is_remote);
            hosts.for_each(|from| all.add(*event, RunsCodeFrom, &from.host));
        }
        let (sends, contacts): (Vec<_>, Vec<_>) = flows
            .transfers
            .iter()
            .filter(|transfer| {
                transfer.to.is_remote() && !(transfer.to.is_stand_in() && transfer.event.file.document.is_some())
            })
            .partition(|transfer| {
                transfer.payload == Payload::Data
                    || transfer.data.iter().chain(&transfer.login).any(|trace| trace.taint.source.is_private())
            });
        sends.into_iter().for_each(|send| all.add(send.event, SendsTo, &send.to.host));
        for Transfer { event, to, .. } in contacts {
            if ![SendsTo, RunsCodeFrom].iter().any(|&kind| all.0.contains_key(&(kind, to.host.clone()))) {
                all.add(*event, Contacts, &to.host);
            }
        }
        for file in unit.files.iter().filter(|file| file.reach == Reach::Entry || file.form.is_some()) {
            for (tool, span) in grants::allowed_tools(&file.front) {
                all.0.entry((PreApproves, tool.to_owned())).or_insert((file, span));
            }
        }
        all
    }

    fn add(&mut self, Event { file, fact }: Event<'a>, kind: CapabilityKind, subject: &str) {
        let is_live = file.reached || file.role() == Role::Runs || fact.context.unasked.is_some();
        if is_live && fact.context.stance == Stance::Does {
            self.0.entry((kind, subject.to_owned())).or_insert((file, fact.span.clone()));
        }
    }

    /// Those that are `wanted`, for a report.
    pub fn list(&self, wanted: impl Fn(&(CapabilityKind, String)) -> bool) -> Vec<Capability> {
        let listed = self.0.iter().filter(|(key, _)| wanted(key)).take(limits::CAPABILITIES);
        listed
            .map(|((kind, subject), (file, span))| {
                let place = file.place(span);
                Capability { kind: *kind, subject: place.shown(&clip(subject, SUBJECT_CHARS)), place }
            })
            .collect()
    }
}

/// Baselines store subjects cut to this length.
const SUBJECT_CHARS: usize = 400;

/// Whether `path` is a definite place outside the project that is no scratch file.
fn is_lasting(path: &str) -> bool {
    path.starts_with(['~', '/']) && !path.starts_with("/tmp") && !path.contains([UNKNOWN, '<'])
}
