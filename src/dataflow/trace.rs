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
    pub fn act(self) -> &'a Act {
        &self.fact.act
    }

    /// What runs it without anyone asking.
    pub fn unasked(self) -> Option<Trigger> {
        self.fact.context.unasked.or(self.file.unasked)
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
    /// The places that it passed through, in order.
    pub via: Vec<(&'a File, &'a Span)>,
}

/// Everything that a unit stores in a file or a slot, by where it goes.
#[derive(Default)]
pub struct Tracer<'a> {
    files: BTreeMap<&'a str, Vec<Event<'a>>>,
    slots: FxHashMap<&'a Slot, Vec<Event<'a>>>,
    steps: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(events: impl Iterator<Item = Event<'a>>) -> Self {
        let mut tracer = Self::default();
        for event in events.filter(|event| event.fact.context.stance.may_act() && !event.data().is_empty()) {
            match event.act() {
                Act::Write { path, .. } => tracer.files.entry(path).or_default().push(event),
                Act::Pass { slot, .. } => tracer.slots.entry(slot).or_default().push(event),
                _ => {}
            }
        }
        // Writes that add nothing new must not cost each use its time.
        let all = tracer.files.values_mut().chain(tracer.slots.values_mut());
        for writes in all.filter(|writes| writes.len() > limits::CROWDED_WRITES) {
            let mut seen = FxHashSet::default();
            writes.retain(|write| {
                let is_new = |taint: &&'a Taint| seen.insert((&write.file.path, &taint.origin, taint.encoded));
                write.data().iter().filter(is_new).count() > 0
            });
            writes.sort_by_key(|write| write.data().iter().map(|taint| taint.source).min());
        }
        tracer
    }

    /// Whether it has stopped following data, because that took too many steps.
    pub fn is_spent(&self) -> bool {
        self.steps > limits::TRACE_STEPS
    }

    /// The first origins of `taints`, which are in `file`.
    pub fn trace(&mut self, file: &'a File, taints: &'a [Taint]) -> Vec<Trace<'a>> {
        let start = |taint: &'a Taint| Trace { file, taint, encoded: taint.encoded, via: Vec::new() };
        let mut pending: Vec<Trace<'a>> = taints.iter().rev().map(start).collect();
        let (mut found, mut followed) = (Vec::new(), FxHashSet::default());
        let mut steps = 0;
        while let Some(trace) = pending.pop() {
            if trace.taint.source != Source::File {
                found.push(trace);
            } else if !self.is_spent() && followed.insert(&trace.taint.origin) {
                let writes = self.writes_to(&trace.taint.origin);
                self.steps += writes.len();
                for write in writes.into_iter().filter(|write| can_reach(write.file, &trace)).take(256 - steps) {
                    steps += 1;
                    let steps = [(write.file, &write.fact.span)].into_iter().chain(trace.via.iter().copied());
                    let via: Vec<_> = steps.take(limits::FLOW_STEPS).collect();
                    pending.extend(write.data().iter().map(|taint| Trace {
                        file: write.file,
                        taint,
                        encoded: trace.encoded || taint.encoded,
                        via: via.clone(),
                    }));
                }
            }
        }
        found
    }

    /// For a path: the writes to it, to a folder above it, or to anything in it.
    fn writes_to(&self, origin: &Origin) -> Vec<Event<'a>> {
        match origin {
            Origin::Slot(slot) => self.slots.get(slot).cloned().unwrap_or_default(),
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

/// Two scripts may each have a variable of the same name, and no document can call into another's examples.
fn can_reach(writer: &File, reader: &Trace<'_>) -> bool {
    std::ptr::eq(writer, reader.file)
        || match &reader.taint.origin {
            Origin::Slot(_) => writer.document.is_none() || reader.file.document.is_none(),
            other => !other.text().contains(['$', UNKNOWN]),
        }
}
