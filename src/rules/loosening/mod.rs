//! What only a comparison can find: an edit that takes a restraint away.

mod guard_weakened;
mod remote_program_granted;
mod tool_limit_lifted;
mod vendor_changed;

use super::{Drafts, Rule};
use crate::changes::{Edit, FileEdit, Outline, Spot};
use crate::finding::Place;
use crate::source::Tree;
use crate::unit::UnitKind;

pub const RULES: &[&Rule] =
    &[&guard_weakened::RULE, &remote_program_granted::RULE, &tool_limit_lifted::RULE, &vendor_changed::RULE];

/// The check of each of [`RULES`].
const CHECKS: [fn(&Compared<'_>, &mut Drafts<'_>); 4] =
    [guard_weakened::check, remote_program_granted::check, tool_limit_lifted::check, vendor_changed::check];

const ADVICE: &str = "Check that this is meant, then accept it.";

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
        RULES.iter().zip(CHECKS).map(|(rule, check)| {
            let mut drafts = Drafts::default();
            // Settings that no longer parse are one fault, and another rule's.
            if !self.edits.is_empty() && !self.after.is_some_and(|after| after.is_broken) {
                check(self, &mut drafts);
            }
            (*rule, drafts)
        })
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
