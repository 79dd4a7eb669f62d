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
    assumed: bool,
    /// Another file made a value of this and more, and we did not see which part of that value went on.
    pub is_one_of_several: bool,
    /// The places that it passed through, in order.
    pub via: Vec<(&'a File, &'a Span)>,
}

impl<'a> Trace<'a> {
    /// One step further back: a trace for each origin of what `write` stores.
    fn back_through(&self, write: Event<'a>) -> impl Iterator<Item = Self> {
        let steps = [(write.file, &write.fact.span)].into_iter().chain(self.via.iter().copied());
        let via: Vec<_> = steps.take(limits::FLOW_STEPS).collect();
        let is_mixed = write.file.path != self.file.path && write.slot().is_some() && write.data().len() > 1;
        write.data().iter().map(move |taint| Self {
            file: write.file,
            taint,
            encoded: self.encoded || taint.encoded,
            picked: self.picked || taint.picked,
            embedded: self.embedded || taint.embedded,
            assumed: self.assumed || taint.assumed,
            is_one_of_several: self.is_one_of_several || is_mixed && (self.picked || self.assumed),
            via: via.clone(),
        })
    }
}

/// A call: its file, its span and the function's name.
type Site<'a> = (&'a str, &'a Span, &'a str);

/// Everything that a unit stores in a file or a slot, by where it goes.
#[derive(Default)]
pub struct Tracer<'a> {
    /// The unit's files, until some data has to be followed through them.
    unindexed: &'a [File],
    files: BTreeMap<&'a str, Vec<Event<'a>>>,
    /// By the function's name, and the position of the argument if it is one.
    slots: FxHashMap<(&'a str, Option<usize>), Vec<Event<'a>>>,
    /// The arguments that are given by keyword, by the function's name.
    keywords: FxHashMap<&'a str, Vec<Event<'a>>>,
    /// The arguments of each call of another file's function.
    calls: FxHashMap<Site<'a>, Vec<Event<'a>>>,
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
                Act::Pass { slot, .. } => self.index_pass(event, slot),
                _ => {}
            }
        }
        // Writes that add nothing new must not cost each use its time.
        let all = self.files.values_mut().chain(self.slots.values_mut()).chain(self.keywords.values_mut());
        for writes in all.filter(|writes| writes.len() > limits::CROWDED_WRITES) {
            let mut seen = FxHashSet::default();
            writes.retain(|write| {
                let known = seen.len();
                for Taint { origin, encoded, picked, embedded, assumed, .. } in write.data() {
                    seen.insert((&write.file.path, write.slot(), origin, encoded, picked, embedded, assumed));
                }
                seen.len() > known
            });
            writes.sort_by_key(|write| write.data().iter().map(|taint| taint.source).min());
        }
    }

    fn index_pass(&mut self, event: Event<'a>, slot: &'a Slot) {
        if slot.keyword.is_empty() {
            self.slots.entry((slot.own_name(), slot.argument)).or_default().push(event);
        } else {
            self.keywords.entry(slot.own_name()).or_default().push(event);
        }
        if slot.module().is_some() && slot.argument.is_some() {
            let site = (event.file.path.as_str(), &event.fact.span, slot.own_name());
            self.calls.entry(site).or_default().push(event);
        }
    }

    /// Whether it has stopped following data, because that took too many steps.
    pub fn is_spent(&self) -> bool {
        self.steps > limits::TRACE_STEPS
    }

    /// The first origins of `taints`, which are in `file`.
    pub fn trace(&mut self, file: &'a File, taints: &'a [Taint]) -> Vec<Trace<'a>> {
        let start = |taint: &'a Taint| {
            let Taint { encoded, picked, embedded, assumed, .. } = *taint;
            let trace =
                Trace { file, taint, encoded, picked, embedded, assumed, is_one_of_several: false, via: Vec::new() };
            (trace, None, taint.source == Source::Address)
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
            let own_caller = caller.filter(|site| slot.is_some_and(|it| it.argument.is_some() && it.name == site.2));
            let call = slot.filter(|slot| slot.argument.is_none() && slot.module().is_some());
            let call = call.map(|slot| (trace.file.path.as_str(), span, slot.own_name()));
            let manner = (trace.picked, trace.assumed, trace.is_one_of_several, trace.embedded, seeks_address);
            if self.is_spent() || !followed.insert((&trace.file.path, origin, own_caller, call, manner)) {
                continue;
            }
            self.index();
            let writes = match own_caller {
                Some(site) => self.calls.get(&site).cloned().unwrap_or_default(),
                None => self.writes_to(origin),
            };
            self.steps += writes.len();
            for write in writes.into_iter().filter(|&write| can_reach(write, &trace)) {
                pending.extend(trace.back_through(write).map(|earlier| (earlier, call, seeks_address)));
            }
        }
        found
    }

    /// For a path: the writes to it, to a folder above it, or to anything in it.
    fn writes_to(&self, origin: &'a Origin) -> Vec<Event<'a>> {
        match origin {
            Origin::Slot(slot) => {
                let by_keyword = self.keywords.get(slot.own_name()).filter(|_| slot.argument.is_some());
                self.slots
                    .get(&(slot.own_name(), slot.argument))
                    .into_iter()
                    .chain(by_keyword)
                    .flatten()
                    .copied()
                    .collect()
            }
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
    if !read.takes(written) {
        return false;
    }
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
