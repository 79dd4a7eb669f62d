//! Tells when a unit's dead references to what lies beside it have one cause.

use rustc_hash::FxHashSet;

use crate::facts::How;
use crate::rules::Subject;
use crate::unit::{Reference, Target};

/// So many dead links to neighbours have one cause: the skill was moved, or published alone.
const LINKS_BROKEN_BY_A_MOVE: usize = 4;

/// It goes by the unit's own tree alone, so that a comparison and a full audit give the same ids.
#[derive(Clone, Copy)]
pub struct Neighbours {
    are_gone: bool,
}

impl Neighbours {
    pub fn of(subject: &Subject<'_>) -> Self {
        let mut dead = FxHashSet::default();
        for reference in subject.missing_references().filter(|reference| leads_out(reference)) {
            if reference.mention(subject.unit).how == How::Links {
                dead.insert(&reference.key);
            }
        }
        Self { are_gone: dead.len() >= LINKS_BROKEN_BY_A_MOVE }
    }

    /// The path that stands for a dead reference in its finding's id.
    pub fn cause(self, reference: &Reference) -> &str {
        if self.are_gone && leads_out(reference) { ".." } else { &reference.key }
    }
}

pub fn leads_out(reference: &Reference) -> bool {
    reference.key.starts_with("../")
}

impl<'a> Subject<'a> {
    /// For a skill, `reference-case` reports a name in other letter case.
    pub(super) fn missing_references(&self) -> impl Iterator<Item = &'a Reference> {
        self.unit.references.iter().filter(|reference| match reference.target {
            Target::Found(_) => false,
            Target::OtherCase(_) => !self.location.is_skill(),
            Target::Missing => true,
        })
    }
}
