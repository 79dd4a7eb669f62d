//! Follows data through the files that a skill writes, and through the functions that its scripts share.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::catalog::{Destination, HostKind, Source};
use crate::facts::{Act, Fact, Stance, Taint};
use crate::text::{Span, paths};
use crate::unit::{File, Unit};

/// Writes followed back from one use.
const MOST_STEPS: usize = 256;
const CROWD: usize = 32;

/// A behaviour, with the file that it is in.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub file: &'a File,
    pub fact: &'a Fact,
}

impl Event<'_> {
    /// When it runs without anyone asking, if it does.
    pub fn unasked(&self) -> Option<&'static str> {
        self.fact.context.unasked.or(self.file.unasked)
    }
}

/// Where some data first came from.
#[derive(Clone)]
pub struct Trace<'a> {
    pub file: &'a File,
    pub taint: &'a Taint,
    pub encoded: bool,
    /// The places that it passed through, in order.
    pub via: Vec<(&'a File, &'a Span)>,
}

/// For each path that is written, the file and the index of each behaviour that writes it.
pub type Writes = BTreeMap<String, Vec<(usize, usize)>>;

impl Unit {
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        self.files.iter().flat_map(|file| file.facts().iter().map(move |fact| Event { file, fact }))
    }

    /// The writes to `path`, to a folder above it, or to anything in it.
    fn writes_to<'a>(&'a self, path: &'a str) -> impl Iterator<Item = Event<'a>> {
        let writes = self.writes.get_or_init(|| {
            let mut writes = Writes::new();
            for (number, file) in self.files.iter().enumerate() {
                for (index, fact) in file.facts().iter().enumerate() {
                    if let (Act::Write { path, data }, Stance::Does) = (&fact.act, fact.context.stance)
                        && !data.is_empty()
                    {
                        writes.entry(path.clone()).or_default().push((number, index));
                    }
                }
            }
            // A crowd of writes must neither cost each use its time, nor push out the one that matters.
            for places in writes.values_mut().filter(|places| places.len() > CROWD) {
                let data = |&(file, index): &(usize, usize)| match &self.files[file].facts()[index].act {
                    Act::Write { data, .. } => data.as_slice(),
                    _ => &[],
                };
                let mut seen = FxHashSet::default();
                places.retain(|place| {
                    data(place).iter().filter(|taint| seen.insert((place.0, &taint.label, taint.encoded))).count() > 0
                });
                places.sort_by_key(|place| data(place).iter().map(|taint| taint.source).min());
            }
            writes
        });
        let below = writes.range(format!("{path}/")..format!("{path}0")).map(|(_, places)| places);
        let places = paths::ancestors(path).filter_map(|above| writes.get(above)).chain(below).flatten();
        places.map(|&(file, index)| Event { file: &self.files[file], fact: &self.files[file].facts()[index] })
    }

    /// The first origins of `taints`, which are in `file`.
    pub fn origins<'a>(&'a self, file: &'a File, taints: &'a [Taint]) -> Vec<Trace<'a>> {
        let mut pending: Vec<Trace<'a>> =
            taints.iter().rev().map(|taint| Trace { file, taint, encoded: taint.encoded, via: Vec::new() }).collect();
        let (mut found, mut followed, mut steps): (Vec<Trace<'a>>, Vec<&str>, usize) = (Vec::new(), Vec::new(), 0);
        while let Some(origin) = pending.pop() {
            let path = origin.taint.label.as_str();
            if origin.taint.source != Source::File {
                found.push(origin);
                continue;
            } else if followed.contains(&path) {
                continue;
            }
            followed.push(path);
            // Two scripts may each have a variable of the same name, and neither can call into a document's examples.
            let is_local = path.contains(['$', '\u{FFFC}']);
            let is_reachable = |event: &Event<'_>| {
                std::ptr::eq(event.file, origin.file)
                    || !(is_local
                        || path.starts_with('\0') && event.file.document.is_some() && origin.file.document.is_some())
            };
            for Event { file, fact } in self.writes_to(path).filter(is_reachable).take(MOST_STEPS.saturating_sub(steps))
            {
                let Act::Write { data, .. } = &fact.act else { continue };
                let via: Vec<_> = [(file, &fact.span)].into_iter().chain(origin.via.iter().copied()).take(8).collect();
                pending.extend(data.iter().map(|taint| Trace {
                    file,
                    taint,
                    encoded: origin.encoded || taint.encoded,
                    via: via.clone(),
                }));
                steps += 1;
            }
        }
        found
    }

    /// Where a send goes, taking its address from another file if need be.
    pub fn destination(&self, event: Event<'_>) -> Destination {
        let Act::Send { to, data, .. } = &event.fact.act else { return Destination::parse("") };
        let elsewhere = (to.kind == HostKind::Unknown).then(|| self.origins(event.file, data)).into_iter().flatten();
        let addresses = elsewhere
            .filter(|origin| origin.taint.source == Source::Address && origin.file.path != event.file.path)
            .map(|origin| Destination::parse(&origin.taint.label));
        addresses.max_by_key(|address| address.kind).unwrap_or_else(|| to.clone())
    }
}
