//! The drift of a unit whose entry is gone.
//!
//! To delete a file of settings or of instructions does all that emptying it does. A skill that has lost its SKILL.md
//! and kept other files was not uninstalled: it is broken.

use std::path::Path;

use super::{Drift, FileChange, inside};
use crate::audit::Change;
use crate::catalog::files::is_skill_file;
use crate::changes::{self, Outline};
use crate::machine::baseline::{Baseline, Snapshot};
use crate::machine::reviewed::Content;
use crate::machine::{AuditedSkill, Library};
use crate::text::{diff, paths};
use crate::unit::{Location, UnitKind};

/// A unit for each file of settings or of instructions, but for settings that set nothing.
pub fn all(baseline: &Baseline, library: &Library) -> Vec<AuditedSkill> {
    let lost = |(dir, was): (&String, &Snapshot)| {
        let unit = was.site.as_ref().filter(|site| site.is_vacant(library))?.location(library, inside(library, dir));
        // A client may have come to find it in another place.
        if library.layout.location(&unit.dir).is_some() {
            return None;
        }
        let mut drift = drift(&unit, was, baseline, Path::new(dir))?;
        drift.changes = changes::compare(was.outline.as_ref()?, &Outline::default());
        let is_news = unit.kind != UnitKind::Settings || !drift.changes.is_empty();
        is_news.then(|| audited(&unit, was, drift))
    };
    baseline.skills.iter().filter_map(lost).collect()
}

/// A unit for the baseline's skill at `dir`, which is no skill any more, if another of its files is still there.
pub fn of_entry(dir: &str, baseline: &Baseline, library: &Library) -> Option<AuditedSkill> {
    let (was, folder) = (baseline.skills.get(dir)?, Path::new(dir));
    let entry = was.files.keys().find(|inner| !inner.contains('/') && is_skill_file(inner));
    let entry = entry.filter(|entry| !folder.join(entry).exists())?;
    was.files.keys().find(|inner| !inner.starts_with("../") && folder.join(inner).exists())?;
    let home = inside(library, dir);
    let unit = Location::vacant(UnitKind::Skill, paths::join(&home, entry), home);
    Some(audited(&unit, was, drift(&unit, was, baseline, &folder.join(entry))?))
}

fn audited(unit: &Location, was: &Snapshot, drift: Drift) -> AuditedSkill {
    AuditedSkill { drift: Some(drift), ..AuditedSkill::unmeasured(unit, was.name.clone()) }
}

/// `file` is the whole path of the unit's entry.
fn drift(unit: &Location, was: &Snapshot, baseline: &Baseline, file: &Path) -> Option<Drift> {
    let inner = paths::relative(&unit.home, &unit.file);
    let recorded = was.files.get(&inner)?;
    let before = std::fs::read(baseline.object(recorded)).unwrap_or_default();
    // Of a link, only its target is kept.
    let content = baseline.list(was).and_then(|mut list| list.remove(&inner)?.content);
    let can_roll_back = matches!(content, Some(Content::File { .. } | Content::Servers(_))) && !file.exists();
    let diff = diff::unified(&inner, before, Vec::new());
    Some(Drift {
        is_new: false,
        is_gone: true,
        is_unread: false,
        scripts: Vec::new(),
        files: vec![FileChange { path: inner, change: Change::Removed, runs: recorded.runs, diff }],
        changes: Vec::new(),
        gains: Vec::new(),
        explanation: None,
        can_roll_back,
        known: was.findings.clone(),
        key: format!("gone {}", recorded.id),
    })
}
