//! Tells how a unit was edited, and reports the edits that loosen it.

use crate::audit::Workspace;
use crate::audit::outcome::Audited;
use crate::changes::{self, Files, Outline};
use crate::finding::Owner;
use crate::registry::Provenance;
use crate::rules::Subject;
use crate::rules::loosening::Compared;
use crate::unit::Location;

/// One side of a comparison. It is empty for a unit that is not there, or that no client would load.
#[derive(Default)]
pub struct Version {
    outline: Outline,
    files: Files,
}

impl Version {
    pub fn of(subject: &Subject<'_>, record: Option<&Provenance>) -> Self {
        let Subject { location, unit, .. } = subject;
        if location.fixture {
            return Self::default();
        }
        let outline = Outline::of(location, unit, record);
        Self { files: Files::of(location, unit, &outline), outline }
    }
}

/// `after` is `None` if the unit is gone. `location` is its last.
pub fn add(
    audited: &mut Audited,
    head: &Workspace<'_>,
    location: &Location,
    before: &Version,
    after: Option<&Version>,
) {
    let nothing = Version::default();
    let edits = changes::compare(&before.outline, &after.unwrap_or(&nothing).outline);
    let files = after.map(|after| before.files.edits(&after.files)).unwrap_or_default();
    let compared = Compared {
        kind: location.kind,
        before: &before.outline,
        after: after.map(|after| &after.outline),
        edits: &edits,
        files: &files,
        head: head.tree,
        entry: &location.file,
    };
    let owner = Owner { dir: location.dir.clone(), name: audited.summary.name.clone() };
    for (rule, drafts) in compared.drafts() {
        audited.findings.extend(head.finish(rule, drafts, Some(&owner)));
    }
    compared.drop_echoes(&mut audited.findings);
    audited.summary.changes = Some(edits);
    audited.summary.file_edits = files;
    audited.summary.mode_edits = after.map(|after| before.files.mode_edits(&after.files)).unwrap_or_default();
}
