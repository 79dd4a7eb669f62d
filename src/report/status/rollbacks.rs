//! The drift for which `status` offers a way back.

use super::is_drift;
use crate::audit::Change;
use crate::changes::{Detail, Edit};
use crate::finding::{Category, Finding, Owner, Tier};
use crate::machine::advice::is_malware;
use crate::machine::{AuditedSkill, Drift, Inventory};
use crate::report::changed;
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

impl Drifted<'_> {
    pub fn is_to_roll_back(&self, inventory: &Inventory) -> bool {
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
