//! What a unit can do now, and could not before. None of it is left out.

use rustc_hash::FxHashSet;

use super::quoting::list;
use super::{Line, Rank};
use crate::audit::{Change, SkillSummary};
use crate::changes::{Detail, Spot};
use crate::dataflow::{Capability, CapabilityKind};
use crate::limits;
use crate::text::capitalised;

pub fn lines(unit: &SkillSummary) -> Vec<Line> {
    let told = told(unit);
    let gains: Vec<&Capability> = unit.gains.iter().filter(|gain| !is_told(gain, &told)).collect();
    let mut lines = Vec::new();
    for of_kind in gains.chunk_by(|one, other| one.kind == other.kind) {
        let (kind, now) = (of_kind[0].kind, if unit.change == Some(Change::Added) { "" } else { "now " });
        let (first, rest) = of_kind.split_at(of_kind.len().min(limits::GAINS_SHOWN));
        let line = |rank, start: &str, gains: &[&Capability]| {
            let text = capitalised(&format!("{start}{} {}", kind.verbs().1, list(gains.iter().map(|it| &it.subject))));
            let (path, line) = gains[0].place.in_repository();
            Line { is_gain: true, ..Line::new(rank, text).at(&Spot { path: path.to_owned(), line }, false) }
        };
        lines.push(line(rank(kind), now, first));
        lines.extend(rest.chunks(limits::GAINS_ON_A_LINE).map(|more| line(Rank::Aside, "also ", more)));
    }
    if unit.gains.len() >= limits::GAINS {
        let text = format!("It may have more gains than these {}", crate::text::thousands(limits::GAINS));
        lines.push(Line { is_gain: true, ..Line::new(Rank::Power, text) });
    }
    lines
}

/// The commands and grants that the lines on a unit's edits quote.
fn told(unit: &SkillSummary) -> FxHashSet<String> {
    let mut told = Vec::new();
    for (edit, now) in unit.edits().iter().filter_map(|edit| Some((edit, edit.after.as_ref()?))) {
        match &edit.detail {
            Detail::Hook(hooks) => told.extend(hooks[1].iter().map(|hook| hook.action.text.clone())),
            Detail::Field(_) | Detail::Server => told.extend([now.clone(), format!("{}: {now}", edit.key)]),
            _ => {}
        }
    }
    told.iter().map(|text| gist(text)).collect()
}

/// A gain's subject is cut shorter than an edit's value, and keeps its blanks.
fn gist(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace()).take(limits::VALUE_CHARS).collect()
}

/// An address or a package in such a command is a gain of its own too.
fn is_told(gain: &Capability, told: &FxHashSet<String>) -> bool {
    matches!(gain.kind, CapabilityKind::RunsUnasked | CapabilityKind::PreApproves)
        && told.contains(&gist(&gain.subject))
}

fn rank(kind: CapabilityKind) -> Rank {
    use CapabilityKind::*;
    match kind {
        Opaque | ReadsSecret | SendsTo | RunsCodeFrom | RunsUnasked | Deletes | ChangesRemote | Writes => Rank::Power,
        PreApproves => Rank::Grant,
        Installs | Contacts | Runs => Rank::Reach,
        Names => Rank::Mention,
    }
}
