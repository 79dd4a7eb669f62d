//! The base and the head of a comparison, with each unit of the head matched to its former self.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::changes::Changes;
use super::pairing;
use crate::audit::{Chosen, Outcome, Selection, Workspace};
use crate::source::EntryKind;
use crate::unit::{Graph, Location, Metadata, UnitId};

pub struct Sides<'a> {
    pub base: &'a Workspace<'a>,
    pub head: &'a Workspace<'a>,
    pub changes: Changes<'a>,
    /// These go with each layout's locations.
    pub base_metadata: Vec<Cow<'a, Metadata>>,
    /// `None` where it is the same as that of the unit in the same place at the base.
    head_metadata: Vec<Option<Metadata>>,
    /// For each unit of the head, the same unit at the base.
    pub pairs: Vec<Option<UnitId>>,
    /// The folder at the head of each unit of the base that is still there.
    pub moves: BTreeMap<&'a str, &'a str>,
    pub base_chosen: Chosen<'a>,
    pub head_chosen: Chosen<'a>,
    /// The units of the base that the change can affect. Without a graph, any might be.
    affected: Option<BTreeSet<UnitId>>,
}

impl<'a> Sides<'a> {
    pub fn new(
        base: &'a Workspace<'a>,
        head: &'a Workspace<'a>,
        graph: Option<&'a Graph>,
        selection: &'a Selection,
    ) -> Self {
        let changes = Changes::new(base, head);
        let base_metadata = match graph {
            Some(graph) => graph.metadata().map(Cow::Borrowed).collect(),
            None => base.read_metadata(&Vec::from_iter(&base.layout.locations)).into_iter().map(Cow::Owned).collect(),
        };
        let mut sides = Self {
            base,
            head,
            affected: graph.map(|graph| graph.affected(&changes.folded)),
            base_metadata,
            head_metadata: changed_metadata(base, head, &changes),
            changes,
            pairs: Vec::new(),
            moves: BTreeMap::new(),
            base_chosen: selection.of(&base.layout),
            head_chosen: selection.of(&head.layout),
        };
        sides.pair_units();
        sides
    }

    fn pair_units(&mut self) {
        let (base, head) = (self.base, self.head);
        let (before, after) = self.metadata();
        self.pairs = pairing::pair(base, &before, head, &after);
        for (new, old) in head.layout.locations.iter().zip(&self.pairs) {
            let Some(old) = old.map(|id| base.layout.locations[id].dir.as_str()) else { continue };
            self.moves.insert(old, &new.dir);
            if self.head_chosen.units.contains(new.dir.as_str()) {
                self.base_chosen.units.insert(old);
            }
        }
    }

    /// That of the base's units, and that of the head's.
    fn metadata(&self) -> (Vec<&Metadata>, Vec<&Metadata>) {
        let before: Vec<&Metadata> = self.base_metadata.iter().map(Cow::as_ref).collect();
        let mut after = Vec::with_capacity(self.head_metadata.len());
        for (location, changed) in self.head.layout.locations.iter().zip(&self.head_metadata) {
            after.extend(changed.as_ref().or_else(|| Some(before[self.base.layout.index_of(&location.dir)?])));
        }
        (before, after)
    }

    /// What holds for the base's units together, and for the head's.
    pub fn audit_libraries(&self) -> (Outcome, Outcome) {
        let (before, after) = self.metadata();
        let former = self.base.members(&before);
        rayon::join(
            || self.base.audit_library(former.clone(), &[], &self.base_chosen),
            || self.head.audit_library(self.head.members(&after), &former, &self.head_chosen),
        )
    }

    /// Whether a unit of the base may load differently at the head.
    pub fn may_affect(&self, old: UnitId) -> bool {
        self.affected.as_ref().is_none_or(|affected| affected.contains(&old))
    }
}

/// The metadata of each unit of the head whose entry is not just as it was.
fn changed_metadata(base: &Workspace<'_>, head: &Workspace<'_>, changes: &Changes<'_>) -> Vec<Option<Metadata>> {
    let is_same = |location: &Location| {
        base.layout.location(&location.dir) == Some(location)
            && !changes.folded.touch(&location.file)
            && base.tree.get(&location.file).is_some_and(|entry| entry.kind == EntryKind::File)
    };
    let same: Vec<bool> = head.layout.locations.iter().map(is_same).collect();
    let changed = head.layout.locations.iter().zip(&same).filter(|(_, is_same)| !**is_same);
    let mut read = head.read_metadata(&changed.map(|(location, _)| location).collect::<Vec<_>>()).into_iter();
    same.iter().map(|is_same| if *is_same { None } else { read.next() }).collect()
}
