//! A vendored unit that a change edits, while its lock entry stays the same.

use crate::finding::{Finding, Id, Place, Tier};
use crate::registry::Provenance;
use crate::rules::security::drift;
use crate::rules::{Draft, Drafts, Subject};
use crate::source::Tree;
use crate::text::{join_and, paths};

/// `changed` holds the skill's own paths that differ from the base.
pub fn drift(skill: &Subject<'_>, head: &Tree, origin: &Provenance, changed: &[&str]) -> Vec<Finding> {
    let gains_execution = || {
        skill.find_capabilities().0.keys().any(|power| {
            power.0.is_execution() && skill.before.is_some_and(|before| !before.capabilities.contains(power))
        })
    };
    let running = changed.iter().find(|path| drift::runs(skill, path));
    let tier = if running.is_some() || gains_execution() { Tier::Must } else { Tier::Should };
    let present = running.or(changed.iter().find(|path| head.get(path).is_some()));
    let inner = |path: &&str| paths::relative(&skill.location.home, path);
    let message = format!(
        "is vendored from `{}`, and {} changed while its entry in `{}` did not",
        origin.source,
        join_and(changed.iter().map(|path| format!("`{}`", inner(path)))),
        origin.record
    );
    let content =
        |path: &&str| format!("{} {:?}", inner(path), head.get(path).and_then(|entry| head.stored_id(&entry)));
    let place = Place::file(present.map_or(&skill.location.file, |path| path));
    let mut drafts = Drafts::default();
    drafts.push(
        Draft::at(tier, place, message, "Update it with its installer, or accept this as a local patch.")
            .key(Id::of(changed.iter().map(content)).to_string()),
    );
    drafts.finish(&drift::RULE, Some(&skill.metadata.owner(skill.location)))
}
