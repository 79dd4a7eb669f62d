//! The drift for which `status` offers a way back.

use super::is_drift;
use crate::audit::Change;
use crate::changes::{Detail, Edit, EditKind};
use crate::finding::{Category, Finding, Owner, Tier};
use crate::machine::advice::is_malware;
use crate::machine::{AuditedSkill, Drift, Inventory};
use crate::report::changed;
use crate::rules::health::{missing_file, program_missing};
use crate::text::paths;

/// A unit that has drifted, and needs attention.
pub struct Drifted<'a> {
    pub unit: &'a AuditedSkill,
    pub drift: &'a Drift,
    /// Its findings that need attention.
    open: Vec<&'a Finding>,
}

/// Those with harm are left out, since that has its one step.
pub fn drifted<'a>(inventory: &'a Inventory, open: &[&'a Finding]) -> Vec<Drifted<'a>> {
    let harmful: Vec<&Owner> =
        open.iter().filter(|found| is_malware(found)).filter_map(|found| found.skill.as_ref()).collect();
    let mut all = Vec::new();
    for unit in inventory.units() {
        let Some(drift) = &unit.drift else { continue };
        let is_about_it = |found: &&Finding| found.skill.as_ref().is_some_and(|owner| owner.dir == unit.path);
        let open: Vec<&Finding> = open.iter().copied().filter(is_about_it).collect();
        if !open.is_empty() && !harmful.iter().any(|owner| paths::within(&unit.path, &owner.dir)) {
            all.push(Drifted { unit, drift, open });
        }
    }
    all
}

impl<'a> Drifted<'a> {
    /// The paths to roll back: none, the unit's own, or only those of its scripts.
    pub fn to_roll_back(&self, inventory: &Inventory) -> &'a [String] {
        if !self.is_to_roll_back(inventory) {
            &[]
        } else if self.drift.scripts.is_empty() || self.is_entry_in_doubt(inventory) {
            std::slice::from_ref(&self.unit.path)
        } else {
            &self.drift.scripts
        }
    }

    /// Whether a unit that is one file has been rewired, loosened or damaged, apart from what its scripts have become.
    fn is_entry_in_doubt(&self, inventory: &Inventory) -> bool {
        let has_edit = |kinds: &[EditKind]| self.drift.changes.iter().any(|edit| kinds.contains(&edit.kind));
        let is_of_scripts = |found: &Finding| [program_missing::RULE.id, missing_file::RULE.id].contains(&found.rule);
        let is_its_fault = |found: &&Finding| {
            let is_grave = found.tier == Tier::Must || found.category == Category::Security && self.drift.brings(found);
            is_grave && found.place.path == self.unit.path && !is_drift(found) && !is_of_scripts(found)
        };
        has_edit(&[EditKind::Hook, EditKind::Server, EditKind::Directive])
            || has_edit(&[EditKind::Grant, EditKind::Setting])
                && changed::is_loosened(&inventory.outcome, &self.unit.path)
            || self.drift.files.iter().any(|file| file.change == Change::Added)
            || self.open.iter().any(is_its_fault)
    }

    fn is_to_roll_back(&self, inventory: &Inventory) -> bool {
        let is_new_skill = self.drift.is_new && self.unit.location.is_skill();
        let has_cause = self.is_risky() || self.has_lost(inventory) || self.is_broken(inventory);
        self.drift.can_roll_back && !is_new_skill && has_cause
    }

    /// Whether the drift is a MUST, or has brought a finding about security.
    pub fn is_risky(&self) -> bool {
        let is_brought =
            |found: &Finding| found.category == Category::Security && !is_drift(found) && self.drift.brings(found);
        self.open.iter().any(|found| found.is_security_must() || is_brought(found))
    }

    /// Whether it has lost a file or all of one's text, a hook, a server or a restraint, with nothing to explain that.
    fn has_lost(&self, inventory: &Inventory) -> bool {
        let is_loss = |edit: &Edit| {
            let matters =
                matches!(edit.detail, Detail::Hook(_) | Detail::Server | Detail::Directive { prohibits: true, .. });
            matters && edit.after.is_none()
        };
        let has_lost = self.drift.files.iter().any(|file| file.change == Change::Removed || file.is_emptied())
            || self.drift.changes.iter().any(is_loss)
            || changed::is_loosened(&inventory.outcome, &self.unit.path);
        has_lost && self.drift.explanation.is_none() && self.is_unreviewed()
    }

    /// Whether a changed file has a fault that `fix` has no remedy for, and that is a MUST while the unit is in use.
    fn is_broken(&self, inventory: &Inventory) -> bool {
        let is_changed = |path: &str| self.drift.files.iter().any(|file| paths::strip_tail(path, &file.path).is_some());
        let is_grave = |found: &Finding| found.tier == Tier::Must || inventory.lowered.contains(&found.id);
        let breaks = |found: &&Finding| is_grave(found) && found.fix.is_none() && is_changed(&found.place.path);
        self.is_unreviewed() && self.open.iter().any(breaks)
    }

    /// Whether no decision has accepted the drift.
    fn is_unreviewed(&self) -> bool {
        self.open.iter().any(|found| is_drift(found))
    }
}
