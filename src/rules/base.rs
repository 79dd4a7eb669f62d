//! What a comparison remembers of a skill at the base.

use std::collections::BTreeSet;

use super::Subject;
use crate::dataflow::CapabilityKind;
use crate::facts::How;
use crate::syntax::Format;
use crate::text::paths;
use crate::unit::{Reference, Target};

#[derive(Clone, Debug, Default)]
pub struct BaseUnit {
    /// Each file, and the key of each reference in it that led somewhere.
    resolved: BTreeSet<(String, String)>,
    pub capabilities: BTreeSet<(CapabilityKind, String)>,
    /// Whether the skill was there at all.
    pub existed: bool,
}

impl BaseUnit {
    pub fn of(skill: &Subject<'_>) -> Self {
        let (found, lost): (Vec<_>, Vec<_>) =
            skill.unit.references.iter().partition(|reference| matches!(reference.target, Target::Found(_)));
        let lost: BTreeSet<_> = lost.into_iter().map(|reference| identity(skill, reference)).collect();
        let needed = found.into_iter().filter(|reference| is_dependency(skill, reference));
        Self {
            capabilities: skill.capabilities.0.keys().cloned().collect(),
            existed: true,
            resolved: needed
                .map(|reference| identity(skill, reference))
                .filter(|identity| !lost.contains(identity))
                .collect(),
        }
    }
}

impl Subject<'_> {
    /// Whether the skill was there at the base, and had nothing to do with `host`.
    pub fn is_new_host(&self, host: &str) -> bool {
        let knew = |before: &BaseUnit| {
            [CapabilityKind::SendsTo, CapabilityKind::Contacts, CapabilityKind::RunsCodeFrom]
                .iter()
                .any(|&power| before.capabilities.contains(&(power, host.to_owned())))
        };
        !host.is_empty() && self.before.is_some_and(|before| before.existed && !knew(before))
    }

    /// Whether a reference that leads nowhere did lead somewhere at the base.
    pub fn has_lost(&self, reference: &Reference) -> bool {
        self.before.is_some_and(|before| before.resolved.contains(&identity(self, reference)))
            && is_dependency(self, reference)
    }
}

fn identity(skill: &Subject<'_>, reference: &Reference) -> (String, String) {
    (paths::relative(&skill.location.dir, &skill.unit.files[reference.file].path), reference.key.clone())
}

/// Whether the skill would miss a file that it names, were that file to go.
fn is_dependency(skill: &Subject<'_>, reference: &Reference) -> bool {
    let (file, mention) = (&skill.unit.files[reference.file], reference.mention(skill.unit));
    let is_users = matches!(&reference.target, Target::Found(path) if !paths::within(&skill.location.dir, path))
        && !mention.path.contains('/');
    let is_named_in_passing = || {
        let framing = reference.framing(skill.unit);
        file.format != Format::Markdown
            || reference.file != 0 && !framing.directs
            || !mention.path.contains('/') && (framing.hedged || !framing.directs)
    };
    mention.how != How::Names || !is_users && !is_named_in_passing()
}
