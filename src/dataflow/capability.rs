//! What a skill can do, as a set that two versions of it can be compared by.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Event, Execution, Flows, Sighting, Transfer, programs};
use crate::catalog::installers::is_installer;
use crate::catalog::permissions::Breadth;
use crate::catalog::places::is_lasting;
use crate::catalog::{Destination, Source, remote_changes};
use crate::facts::{Act, How, Offer, Payload, Stance, Usage};
use crate::finding::Place;
use crate::limits;
use crate::text::{Span, clip, paths, with_ellipses, without_temporary_paths};
use crate::unit::{File, Reach, Role, Unit, grants};

/// In the order of risk, the riskiest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum CapabilityKind {
    /// It holds code that hides what it calls.
    Opaque,
    ReadsSecret,
    SendsTo,
    RunsCodeFrom,
    RunsUnasked,
    Deletes,
    /// It pushes, merges, publishes or deploys.
    ChangesRemote,
    Writes,
    PreApproves,
    Installs,
    Contacts,
    /// A script, a program, or a package that is fetched to be started.
    Runs,
    /// It is in the text, and we did not see what is done with it.
    Names,
}

impl CapabilityKind {
    /// Whether gaining it makes a change to the instructions a change to what runs.
    pub fn is_execution(self) -> bool {
        matches!(self, Self::RunsCodeFrom | Self::RunsUnasked | Self::Opaque)
    }

    /// What goes before the subject: after "it can", and after "it now".
    pub fn verbs(self) -> (&'static str, &'static str) {
        match self {
            Self::Opaque => ("run unreadable code in", "has unreadable code in"),
            Self::ReadsSecret => ("read", "reads"),
            Self::SendsTo => ("send to", "sends to"),
            Self::RunsCodeFrom => ("run code from", "runs code from"),
            Self::RunsUnasked => ("run, unasked,", "runs, unasked,"),
            Self::Deletes => ("delete", "deletes"),
            Self::ChangesRemote | Self::Runs => ("run", "runs"),
            Self::Writes => ("write", "writes"),
            Self::PreApproves => ("use, unprompted,", "uses, unprompted,"),
            Self::Installs => ("install", "installs"),
            Self::Contacts => ("contact", "contacts"),
            Self::Names => ("refer to", "names"),
        }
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
        format!("{} `{}`", self.kind.verbs().0, clip(&self.subject, 60).replace('`', "'"))
    }
}

/// Each kind of capability and its subject, with the first place that shows it.
#[derive(Default)]
pub struct Capabilities<'a>(pub BTreeMap<(CapabilityKind, String), (&'a File, Span)>);

impl<'a> Capabilities<'a> {
    /// What a baseline records as having listed its capabilities. A program that lists more must differ here.
    pub const LISTED_BY: &'static str = concat!(env!("CARGO_PKG_VERSION"), "+ledger");

    pub fn of(unit: &'a Unit, flows: &Flows<'a>) -> Self {
        let mut all = Self::default();
        for &event in &flows.events {
            all.add_act(event);
        }
        all.add_downloaded_code(&flows.executions);
        all.add_transfers(&flows.transfers);
        for file in unit.files.iter().filter(|file| file.reach == Reach::Entry || file.form.is_some()) {
            for (tool, span) in grants::allowed_tools(&file.front) {
                all.0.entry((CapabilityKind::PreApproves, tool.to_owned())).or_insert((file, span));
            }
        }
        all.add_programs(unit, flows);
        all.add_parties(flows);
        all
    }

    fn add_act(&mut self, event: Event<'a>) {
        use CapabilityKind::*;
        match event.act() {
            Act::Read(taint) if taint.source <= Source::Personal => {
                self.add(event, ReadsSecret, &without_temporary_paths(&taint.origin.name()))
            }
            Act::Write { path, .. } if is_lasting(path) && is_meant(event, path) => self.add(event, Writes, path),
            Act::Grant { what, breadth } if *breadth > Breadth::Denial => self.add(event, PreApproves, what),
            Act::Offer(Offer { source: Some(source), .. }) => self.add(event, RunsCodeFrom, source),
            Act::Redirect { to, .. } => self.add(event, SendsTo, &to.host),
            Act::Opaque { .. } => self.add(event, Opaque, paths::name(&event.file.path)),
            Act::Trigger { command } => self.add(event, RunsUnasked, command),
            Act::Delete { path, is_own: false, .. } if is_meant(event, path) => {
                let path = with_ellipses(path);
                if path.contains(|c: char| c != '…' && !c.is_whitespace()) {
                    self.add(event, Deletes, &path);
                }
            }
            _ => {}
        }
    }

    fn add_downloaded_code(&mut self, executions: &[Execution<'a>]) {
        for Execution { event, code, .. } in executions {
            for download in code.iter().filter(|trace| trace.taint.source == Source::Download) {
                let from = Destination::parse(download.taint.origin.text());
                if from.is_remote() {
                    self.add(*event, CapabilityKind::RunsCodeFrom, &from.host);
                }
            }
        }
    }

    /// A host is listed as contacted only if no more than that is seen.
    fn add_transfers(&mut self, transfers: &[Transfer<'a>]) {
        use CapabilityKind::*;
        let is_real = |Transfer { to, event, .. }: &&Transfer<'a>| {
            to.is_remote() && !(to.is_stand_in() && event.file.document.is_some())
        };
        let sends_data = |transfer: &&Transfer<'a>| transfer.payload == Payload::Data || transfer.holds_private_data();
        let (sends, contacts): (Vec<_>, Vec<_>) = transfers.iter().filter(is_real).partition(sends_data);
        for Transfer { event, to, .. } in sends {
            self.add(*event, SendsTo, &to.host);
        }
        for Transfer { event, to, .. } in contacts {
            if ![SendsTo, RunsCodeFrom].iter().any(|&kind| self.0.contains_key(&(kind, to.host.clone()))) {
                self.add(*event, Contacts, &to.host);
            }
        }
    }

    /// The unit's scripts, and then the other programs that it starts.
    fn add_programs(&mut self, unit: &'a Unit, flows: &Flows<'a>) {
        let mut listed = FxHashSet::default();
        for file in unit.files.iter().filter(|file| file.is_script()) {
            let is_run = matches!(file.reach, Reach::Used { how: How::Runs, .. });
            if file.own || is_run || file.unasked.is_some() {
                let kind = if file.reached { CapabilityKind::Runs } else { CapabilityKind::Names };
                let path = paths::below(paths::parent(&unit.main().path), &file.path).unwrap_or(&file.path);
                self.0.insert((kind, path.to_owned()), (file, 0..0));
                listed.insert(paths::name(&file.path));
            }
        }
        for &event in flows.events.iter().filter(|event| is_done(**event)) {
            let Act::Run(command) = event.act() else { continue };
            if let Some(change) = remote_changes::of(&command.program, &command.args) {
                self.add(event, CapabilityKind::ChangesRemote, &change);
            } else if let Some(program) = programs::started(event, command)
                && listed.len() < limits::PROGRAMS
                && listed.insert(program)
                && !is_installer(program)
                && !programs::is_function(event, program)
            {
                self.add(event, CapabilityKind::Runs, program);
            }
        }
    }

    /// Each entry of the ledger that is not listed yet with what is done with it.
    fn add_parties(&mut self, flows: &Flows<'a>) {
        use CapabilityKind::*;
        for Sighting { file, entry } in &flows.ledger {
            let kind = match entry.usage {
                Usage::Link | Usage::Named => Names,
                Usage::Installed | Usage::Listed => Installs,
                Usage::Run => Runs,
            };
            let mut key = (kind, entry.name.clone());
            let is_understood = [SendsTo, RunsCodeFrom, Contacts].into_iter().any(|understood| {
                key.0 = understood;
                self.0.contains_key(&key)
            });
            if !is_understood {
                self.0.entry((kind, key.1)).or_insert((file, entry.span.clone()));
            }
        }
    }

    fn add(&mut self, event: Event<'a>, kind: CapabilityKind, subject: &str) {
        if is_done(event) {
            self.0.entry((kind, subject.to_owned())).or_insert((event.file, event.fact.span.clone()));
        }
    }

    /// Those that are `wanted`, for a report.
    pub fn list(&self, wanted: impl Fn(&(CapabilityKind, String)) -> bool) -> Vec<Capability> {
        self.list_up_to(limits::CAPABILITIES, wanted)
    }

    pub fn list_up_to(&self, most: usize, wanted: impl Fn(&(CapabilityKind, String)) -> bool) -> Vec<Capability> {
        let listed = self.0.iter().filter(|(key, _)| wanted(key)).take(most);
        listed
            .map(|((kind, subject), (file, span))| {
                let place = file.place(span);
                Capability { kind: *kind, subject: place.shown(&clip(subject, limits::SUBJECT_CHARS)), place }
            })
            .collect()
    }
}

fn is_done(Event { file, fact }: Event<'_>) -> bool {
    let is_live = file.reached || file.role() == Role::Runs || fact.context.unasked.is_some();
    is_live && fact.context.stance == Stance::Does
}

/// Whether `path` is surely a file that is written or deleted. Nothing but a path starts at the home folder.
fn is_meant(event: Event<'_>, path: &str) -> bool {
    path.starts_with("~/") || programs::is_surely_a_command(event)
}
