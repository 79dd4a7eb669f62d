//! What only a comparison can find: an edit that takes a restraint away.

mod guard_weakened;
mod remote_program_granted;
mod tool_limit_lifted;
mod vendor_changed;

use super::security::capability_gain::{self, ADVICE};
use super::{Drafts, Rule};
use crate::changes::{Edit, FileEdit, Outline, Spot};
use crate::finding::{Finding, Place, Tier};
use crate::source::Tree;
use crate::unit::UnitKind;

pub const RULES: &[&Rule] =
    &[&guard_weakened::RULE, &remote_program_granted::RULE, &tool_limit_lifted::RULE, &vendor_changed::RULE];

/// The check of each of [`RULES`].
const CHECKS: [fn(&Compared<'_>, &mut Drafts<'_>); 4] =
    [guard_weakened::check, remote_program_granted::check, tool_limit_lifted::check, vendor_changed::check];

/// Two versions of one unit.
pub struct Compared<'a> {
    pub kind: UnitKind,
    pub before: &'a Outline,
    /// `None` if the unit is gone.
    pub after: Option<&'a Outline>,
    pub edits: &'a [Edit],
    pub files: &'a [FileEdit],
    pub head: &'a Tree,
    /// The unit's entry.
    pub entry: &'a str,
}

impl Compared<'_> {
    pub fn drafts<'d>(&self) -> impl Iterator<Item = (&'static Rule, Drafts<'d>)> {
        let is_edited = !self.edits.is_empty() || !self.files.is_empty();
        RULES.iter().zip(CHECKS).map(move |(rule, check)| {
            let mut drafts = Drafts::default();
            // Settings that no longer parse are one fault, and another rule's.
            if is_edited && !self.after.is_some_and(|after| after.is_broken) {
                check(self, &mut drafts);
            }
            (*rule, drafts)
        })
    }

    /// Leaves out the findings of other rules that say again, of the same edit, what one of these says.
    pub fn drop_echoes(&self, findings: &mut Vec<Finding>) {
        let said = |rule: &Rule| findings.iter().find(|found| found.rule == rule.id && found.tier == Tier::Should);
        let rewired = said(&guard_weakened::RULE).map(|_| guard_weakened::rewired(self)).unwrap_or_default();
        // That a program is now granted says that it is no longer denied.
        let lifted =
            said(&remote_program_granted::RULE).map(|granted| capability_gain::key_of_lifted(&[&granted.cause.key()]));
        findings.retain(|found| {
            let is_lifted =
                lifted.as_ref().is_some_and(|key| found.rule == capability_gain::RULE.id && found.cause.key() == *key);
            let is_rewired = rewired.iter().any(|(guard, heir)| guard_weakened::is_echo(found, guard, heir));
            found.tier != Tier::Should || !is_lifted && !is_rewired
        });
    }

    /// The whole of a line of the head.
    fn place(&self, Spot { path, line }: &Spot) -> Place {
        let text = self.head.text(path).unwrap_or_default();
        let found = crate::text::lines(text.as_str()).nth(line - 1);
        found.map_or_else(|| Place::file(path), |(start, line)| Place::new(path, &text, &(start..start + line.len())))
    }

    /// The file that something was removed from, or the unit's entry if that is gone too.
    fn place_of_removal(&self, spot: &Spot) -> Place {
        Place::file(if self.head.get(&spot.path).is_some() { &spot.path } else { self.entry })
    }
}
