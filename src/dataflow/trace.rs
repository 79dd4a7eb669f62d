//! Follows data through the files that a unit writes, and through the functions that its scripts share.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::catalog::Source;
use crate::facts::{Act, Fact, Origin, Slot, Taint, Trigger};
use crate::limits;
use crate::text::{Span, UNKNOWN, paths};
use crate::unit::File;

/// A fact, with the file that it is in.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub file: &'a File,
    pub fact: &'a Fact,
}

impl<'a> Event<'a> {
    pub(super) fn all_in(files: &'a [File]) -> impl Iterator<Item = Self> {
        files.iter().flat_map(|file| file.facts().iter().map(move |fact| Self { file, fact }))
    }

    pub fn act(self) -> &'a Act {
        &self.fact.act
    }

    /// What runs it without anyone asking.
    pub fn unasked(self) -> Option<Trigger> {
        self.fact.context.unasked.or(self.file.unasked)
    }

    fn slot(self) -> Option<&'a Slot> {
        if let Act::Pass { slot, .. } = self.act() { Some(slot) } else { None }
    }

    /// What it writes or passes on.
    fn data(self) -> &'a [Taint] {
        match self.act() {
            Act::Write { data, .. } | Act::Pass { data, .. } => data,
            _ => &[],
        }
    }
}

/// Where some data first came from, and the way that it took.
#[derive(Clone)]
pub struct Trace<'a> {
    pub file: &'a File,
    pub taint: &'a Taint,
    pub encoded: bool,
    /// As in [`Taint`], anywhere on its way.
    pub picked: bool,
    pub embedded: bool,
    /// The places that it passed through, in order.
    pub via: Vec<(&'a File, &'a Span)>,
}

/// A call: its file, its span and the function's name.
type Site<'a> = (&'a str, &'a Span, &'a str);

/// Everything that a unit stores in a file or a slot, by where it goes.
#[derive(Default)]
pub struct Tracer<'a> {
    /// The unit's files, until some data has to be followed through them.
    unindexed: &'a [File],
    files: BTreeMap<&'a str, Vec<Event<'a>>>,
    slots: FxHashMap<(&'a str, Option<usize>), Vec<Event<'a>>>,
    /// The arguments of each call of another file's function.
    calls: FxHashMap<(Site<'a>, usize), Vec<Event<'a>>>,
    steps: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(files: &'a [File]) -> Self {
        Self { unindexed: files, ..Self::default() }
    }

    fn index(&mut self) {
        if self.unindexed.is_empty() {
            return;
        }
        let events = Event::all_in(std::mem::take(&mut self.unindexed));
        for event in events.filter(|event| event.fact.context.stance.may_act() && !event.data().is_empty()) {
            match event.act() {
                Act::Write { path, .. } => self.files.entry(path).or_default().push(event),
                Act::Pass { slot, .. } => {
                    self.slots.entry((slot.own_name(), slot.argument)).or_default().push(event);
                    if let (Some(_), Some(index)) = (slot.module(), slot.argument) {
                        let site = (event.file.path.as_str(), &event.fact.span, slot.own_name());
                        self.calls.entry((site, index)).or_default().push(event);
                    }
                }
                _ => {}
            }
        }
        // Writes that add nothing new must not cost each use its time.
        let all = self.files.values_mut().chain(self.slots.values_mut());
        for writes in all.filter(|writes| writes.len() > limits::CROWDED_WRITES) {
            let mut seen = FxHashSet::default();
            writes.retain(|write| {
                let known = seen.len();
                for Taint { origin, encoded, picked, embedded, .. } in write.data() {
                    seen.insert((&write.file.path, write.slot(), origin, encoded, picked, embedded));
                }
                seen.len() > known
            });
            writes.sort_by_key(|write| write.data().iter().map(|taint| taint.source).min());
        }
    }

    /// Whether it has stopped following data, because that took too many steps.
    pub fn is_spent(&self) -> bool {
        self.steps > limits::TRACE_STEPS
    }

    /// The first origins of `taints`, which are in `file`.
    pub fn trace(&mut self, file: &'a File, taints: &'a [Taint]) -> Vec<Trace<'a>> {
        let start = |taint: &'a Taint| {
            let Taint { encoded, picked, embedded, .. } = *taint;
            (Trace { file, taint, encoded, picked, embedded, via: Vec::new() }, None, taint.source == Source::Address)
        };
        // Each comes with the call whose result it is a part of, and with whether an address is all that is sought.
        let mut pending: Vec<(Trace<'a>, Option<Site<'a>>, bool)> = taints.iter().rev().map(start).collect();
        let (mut found, mut followed) = (Vec::new(), FxHashSet::default());
        while let Some((trace, caller, seeks_address)) = pending.pop() {
            let Taint { source, origin, span, .. } = trace.taint;
            let slot = if let Origin::Slot(slot) = origin { Some(slot) } else { None };
            if *source != Source::File && slot.is_none() {
                if seeks_address == (*source == Source::Address) {
                    found.push(trace);
                }
                continue;
            }
            let seeks_address = seeks_address || *source == Source::Address;
            // A function gives each caller back its own arguments, and not those of the others.
            let argument = slot.and_then(|slot| Some((caller.filter(|site| site.2 == slot.name)?, slot.argument?)));
            let call = slot.filter(|slot| slot.argument.is_none() && slot.module().is_some());
            let call = call.map(|slot| (trace.file.path.as_str(), span, slot.own_name()));
            let manner = (trace.picked, trace.embedded, seeks_address);
            if self.is_spent() || !followed.insert((&trace.file.path, origin, argument, call, manner)) {
                continue;
            }
            self.index();
            let writes = match argument {
                Some(argument) => self.calls.get(&argument).cloned().unwrap_or_default(),
                None => self.writes_to(origin),
            };
            self.steps += writes.len();
            for write in writes.into_iter().filter(|&write| can_reach(write, &trace)) {
                let steps = [(write.file, &write.fact.span)].into_iter().chain(trace.via.iter().copied());
                let via: Vec<_> = steps.take(limits::FLOW_STEPS).collect();
                for taint in write.data() {
                    let (encoded, picked) = (trace.encoded || taint.encoded, trace.picked || taint.picked);
                    let embedded = trace.embedded || taint.embedded;
                    let earlier = Trace { file: write.file, taint, encoded, picked, embedded, via: via.clone() };
                    pending.push((earlier, call, seeks_address));
                }
            }
        }
        found
    }

    /// For a path: the writes to it, to a folder above it, or to anything in it.
    fn writes_to(&self, origin: &'a Origin) -> Vec<Event<'a>> {
        match origin {
            Origin::Slot(slot) => self.slots.get(&(slot.own_name(), slot.argument)).cloned().unwrap_or_default(),
            Origin::Path(path) => {
                let (first, end) = (format!("{path}/"), format!("{path}0"));
                let range = (std::ops::Bound::Included(first.as_str()), std::ops::Bound::Excluded(end.as_str()));
                let below = self.files.range::<str, _>(range).map(|(_, writes)| writes);
                paths::ancestors(path)
                    .filter_map(|above| self.files.get(above))
                    .chain(below)
                    .flatten()
                    .copied()
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Two scripts may each have a variable or a function of the same name, and no document can call into another's
/// examples.
fn can_reach(write: Event<'_>, reader: &Trace<'_>) -> bool {
    let is_same_file = std::ptr::eq(write.file, reader.file);
    let (Origin::Slot(read), Some(written)) = (&reader.taint.origin, write.slot()) else {
        return is_same_file || !reader.taint.origin.text().contains(['$', UNKNOWN]);
    };
    let (module, home) = match (read.module(), written.module()) {
        (Some(module), _) => (module, write.file),
        (_, Some(module)) => (module, reader.file),
        (None, None) => return is_same_file,
    };
    (write.file.document.is_none() || reader.file.document.is_none()) && leads_to(module, &home.path)
}

/// Whether importing `module` can give what the file at `path` defines. A package hands on what its files define.
fn leads_to(module: &str, path: &str) -> bool {
    let (stem, folder) = (paths::stem(path), paths::name(paths::parent(path)));
    module.is_empty()
        || module
            .split(['.', '/', '(', ')'])
            .any(|part| part == stem || part == "index" || !part.is_empty() && part == folder)
}
