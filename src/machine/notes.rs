//! The notes that OpenClaw's agent writes in `memory` each day, and reads in its next sessions.
//!
//! They are audited, and are no drift, since there would be some every day. The baseline keeps only the addresses and
//! packages that they name, so that a new one is shown even if we do not understand its sentence.

use std::collections::BTreeSet;

use super::places::is_daily_note;
use super::skill::Looking;
use crate::dataflow::CapabilityKind::{Contacts, Installs, Names, RunsCodeFrom, SendsTo};
use crate::rules::Subject;

#[derive(serde::Serialize)]
pub struct Note {
    pub path: String,
    /// Only those that the baseline lacks.
    pub names: BTreeSet<String>,
}

impl Note {
    /// `None` for any other unit, and for a note that names nothing new.
    pub(super) fn of(
        unit: &Subject<'_>,
        &Looking { library, baseline, is_recording, .. }: &Looking<'_>,
    ) -> Option<Self> {
        let path = &unit.location.dir;
        let is_watched = || baseline.is_some_and(|baseline| baseline.watched.holds(&library.absolute(path)));
        if !is_daily_note(unit.location) || !(is_recording || is_watched()) {
            return None;
        }
        let is_a_name = |(kind, _): &(_, String)| matches!(kind, SendsTo | RunsCodeFrom | Installs | Contacts | Names);
        let all = unit.find_capabilities().list_up_to(usize::MAX, is_a_name);
        let is_new = |name: &String| baseline.is_none_or(|baseline| !baseline.noted.contains(name));
        let names: BTreeSet<String> = all.into_iter().map(|named| named.subject).filter(is_new).collect();
        (!names.is_empty()).then(|| Self { path: path.clone(), names })
    }
}
