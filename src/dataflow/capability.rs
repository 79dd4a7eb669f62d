//! What a skill can do, as a set that two versions of it can be compared by.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Event;
use crate::catalog::{Destination, Source};
use crate::facts::{Act, Deed, Stance};
use crate::finding::Place;
use crate::text::{Span, clip, visible};
use crate::unit::{File, Role, Unit, grants};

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

/// Each power and its subject, with the first place that shows it.
pub struct Powers<'a>(pub BTreeMap<(CapabilityKind, String), (&'a File, Span)>);

impl Powers<'_> {
    pub fn list(&self) -> Vec<Capability> {
        let listed = self.0.iter().take(MOST_LISTED);
        listed
            .map(|((kind, subject), (file, span))| Capability {
                kind: *kind,
                subject: visible(&clip(subject, 400)),
                place: file.place(span),
            })
            .collect()
    }
}

const MOST_LISTED: usize = 200;

impl Unit {
    pub fn powers(&self) -> Powers<'_> {
        let mut powers = BTreeMap::new();
        let is_live = |event: &Event<'_>| {
            event.fact.context.stance == Stance::Does
                && (event.file.reached || event.file.role() == Role::Runs || event.fact.context.unasked.is_some())
        };
        for event in self.events().filter(is_live) {
            let mut add = |power: CapabilityKind, subject: &str| {
                _ = powers.entry((power, subject.to_owned())).or_insert((event.file, event.fact.span.clone()))
            };
            match &event.fact.act {
                Act::Read(taint) if taint.source <= Source::Personal => add(CapabilityKind::ReadsSecret, &taint.label),
                Act::Send { data, login, .. } => {
                    let (to, is_private) = (
                        self.destination(event),
                        [data, login].iter().any(|taints| {
                            self.origins(event.file, taints).iter().any(|origin| origin.taint.source.is_private())
                        }),
                    );
                    if to.is_remote() {
                        add(if is_private { CapabilityKind::SendsTo } else { CapabilityKind::Contacts }, &to.host);
                    }
                }
                Act::Execute { code, .. } => {
                    let downloads = self
                        .origins(event.file, code)
                        .into_iter()
                        .filter(|origin| origin.taint.source == Source::Download);
                    downloads
                        .map(|origin| Destination::parse(&origin.taint.label))
                        .filter(Destination::is_remote)
                        .for_each(|from| add(CapabilityKind::RunsCodeFrom, &from.host));
                }
                Act::Write { path, .. }
                    if path.starts_with(['~', '/'])
                        && !path.starts_with("/tmp")
                        && !path.contains(['\u{FFFC}', '<']) =>
                {
                    add(CapabilityKind::Writes, path)
                }
                Act::Deed { kind: Deed::Trigger, what, .. } => add(CapabilityKind::RunsUnasked, what),
                _ => {}
            }
        }
        for (tool, span) in grants::allowed_tools(&self.main().front) {
            powers.entry((CapabilityKind::PreApproves, tool.to_owned())).or_insert((self.main(), span));
        }
        let sent: Vec<String> = powers
            .keys()
            .filter(|(power, _)| matches!(power, CapabilityKind::SendsTo | CapabilityKind::RunsCodeFrom))
            .map(|(_, host)| host.clone())
            .collect();
        powers.retain(|(power, subject), _| *power != CapabilityKind::Contacts || !sent.contains(subject));
        Powers(powers)
    }
}
