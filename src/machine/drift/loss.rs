//! The drift of a file of settings or of instructions that is gone. To delete one does all that emptying it does.

use std::path::Path;

use super::{Drift, FileChange, inside};
use crate::audit::Change;
use crate::changes::{self, Outline};
use crate::machine::baseline::{Baseline, Snapshot};
use crate::machine::reviewed::Content;
use crate::machine::{AuditedSkill, Library};
use crate::text::{diff, paths};
use crate::unit::{Location, UnitKind};

/// A unit for each such file, but for settings that set nothing.
pub fn all(baseline: &Baseline, library: &Library) -> Vec<AuditedSkill> {
    let lost = |(dir, was): (&String, &Snapshot)| {
        let unit = was.site.as_ref().filter(|site| site.is_vacant(library))?.location(library, inside(library, dir));
        // A client may have come to find it in another place.
        if library.layout.location(&unit.dir).is_some() {
            return None;
        }
        let drift = drift(&unit, was, baseline, Path::new(dir))?;
        let is_news = unit.kind != UnitKind::Settings || !drift.changes.is_empty();
        is_news.then(|| AuditedSkill { drift: Some(drift), ..AuditedSkill::unmeasured(&unit, was.name.clone()) })
    };
    baseline.skills.iter().filter_map(lost).collect()
}

fn drift(unit: &Location, was: &Snapshot, baseline: &Baseline, file: &Path) -> Option<Drift> {
    let inner = paths::relative(&unit.home, &unit.file);
    let recorded = was.files.get(&inner)?;
    let before = std::fs::read(baseline.object(recorded)).unwrap_or_default();
    // Servers go back only into a file that is there, and of a link only its target is kept.
    let content = baseline.list(was).and_then(|mut list| list.remove(&inner)?.content);
    let can_roll_back = matches!(content, Some(Content::File { .. })) && !file.exists();
    let diff = diff::unified(&inner, before, Vec::new());
    Some(Drift {
        is_new: false,
        is_gone: true,
        files: vec![FileChange { path: inner, change: Change::Removed, runs: recorded.runs, diff }],
        changes: changes::compare(was.outline.as_ref()?, &Outline::default()),
        gains: Vec::new(),
        explanation: None,
        can_roll_back,
        known: was.findings.clone(),
        key: format!("gone {}", recorded.id),
    })
}
