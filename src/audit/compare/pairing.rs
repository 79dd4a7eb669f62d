//! Works out which unit at the head is which unit of the base.

use std::collections::{BTreeMap, BTreeSet};

use crate::audit::Workspace;
use crate::finding::Id;
use crate::limits;
use crate::unit::{Location, Metadata, UnitKind};

/// For each unit of the head, the index of the same unit at the base.
pub fn pair(
    base: &Workspace<'_>,
    base_metadata: &[&Metadata],
    head: &Workspace<'_>,
    head_metadata: &[&Metadata],
) -> Vec<Option<usize>> {
    let (old, new) = (&base.layout.locations, &head.layout.locations);
    let mut pairs: Vec<Option<usize>> = new
        .iter()
        .map(|location| base.layout.index_of(&location.dir).filter(|&index| old[index].kind == location.kind))
        .collect();
    let kept: BTreeSet<usize> = pairs.iter().flatten().copied().collect();
    let mut gone: BTreeSet<usize> = (0..old.len()).filter(|index| !kept.contains(index)).collect();

    // A skill that moved keeps its text or at least its name.
    for identity in [|metadata: &Metadata| metadata.digest, |metadata: &Metadata| Id::of([&metadata.name])] {
        let mut waiting: BTreeMap<(UnitKind, Id), Vec<usize>> = BTreeMap::new();
        for &index in gone.iter().rev() {
            waiting.entry((old[index].kind, identity(base_metadata[index]))).or_default().push(index);
        }
        for (pair, (location, metadata)) in
            pairs.iter_mut().zip(new.iter().zip(head_metadata)).filter(|(pair, _)| pair.is_none())
        {
            *pair = waiting.get_mut(&(location.kind, identity(metadata))).and_then(Vec::pop);
            if let Some(index) = pair {
                gone.remove(index);
            }
        }
    }

    if !gone.is_empty() && pairs.contains(&None) {
        pair_by_lines(base, head, &mut pairs, gone);
    }
    pairs
}

/// A unit that was renamed keeps at least half of its lines.
fn pair_by_lines(base: &Workspace<'_>, head: &Workspace<'_>, pairs: &mut [Option<usize>], mut gone: BTreeSet<usize>) {
    let (old, new) = (&base.layout.locations, &head.layout.locations);
    let old_lines: BTreeMap<usize, BTreeSet<Id>> =
        gone.iter().map(|&index| (index, lines(base, &old[index]))).collect();
    let mut holders: BTreeMap<Id, Vec<usize>> = BTreeMap::new();
    for (&index, lines) in &old_lines {
        for &line in lines {
            holders.entry(line).or_default().push(index);
        }
    }
    let mut candidates = Vec::new();
    for index in (0..new.len()).filter(|&index| pairs[index].is_none()) {
        let lines = lines(head, &new[index]);
        let mut shared: BTreeMap<usize, usize> = BTreeMap::new();
        for &old in lines
            .iter()
            .filter_map(|line| holders.get(line))
            .flat_map(|holders| holders.iter().take(limits::RENAME_HOLDERS))
        {
            *shared.entry(old).or_default() += 1;
        }
        let scored =
            shared.into_iter().map(|(old, shared)| (100 * shared / lines.len().max(old_lines[&old].len()), index, old));
        candidates.extend(scored.filter(|&(percent, now, was)| percent >= 50 && new[now].kind == old[was].kind));
    }
    candidates.sort_by_key(|&(percent, new, old)| (std::cmp::Reverse(percent), new, old));
    for (_, new, old) in candidates {
        if pairs[new].is_none() && gone.remove(&old) {
            pairs[new] = Some(old);
        }
    }
}

fn lines(side: &Workspace<'_>, location: &Location) -> BTreeSet<Id> {
    let text = location.text(side.tree);
    let telling = text.as_str().lines().map(str::trim).filter(|line| line.len() > 3 && !line.starts_with("name:"));
    telling.take(limits::RENAME_LINES).map(|line| Id::of([line])).collect()
}
