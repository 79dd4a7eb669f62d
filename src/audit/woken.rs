//! Keeps a decision on a dormant finding from covering it once it goes live, though its id is the same.

use super::decide::decision_on;
use super::tree_audit::TreeAudit;
use super::{Outcome, read_policy};
use crate::finding::{Finding, State};
use crate::policy::Decisions;
use crate::text::visible;
use crate::unit::Metadata;

/// `metadata` goes with the base's locations. A decision that the change records anew stands.
pub fn reopen(outcome: &mut Outcome, decisions: &Decisions, base: &TreeAudit<'_>, metadata: &[&Metadata]) {
    let is_excused = |finding: &&mut Finding| finding.state == State::New && finding.accepted.is_some();
    let excused: Vec<&mut Finding> = outcome.findings.iter_mut().filter(is_excused).collect();
    if excused.is_empty() {
        return;
    }
    let Ok(earlier) = read_policy(base.tree) else { return };
    // An id holds its unit's name, so a fixture that was moved or copied is found by that.
    let is_named = |name: &str| excused.iter().any(|new| new.skill.as_ref().is_some_and(|skill| skill.name == name));
    let namesakes = base.layout.locations.iter().zip(metadata).filter(|(_, metadata)| is_named(&metadata.name));
    let before: Vec<Finding> = namesakes.flat_map(|(old, _)| base.audit(old, None, |_| ()).1.findings).collect();
    for new in excused {
        let Some(decision) = decision_on(new, decisions) else { continue };
        let decided = before.iter().filter(|old| decision_on(old, &earlier.decisions) == Some(decision));
        if decided.map(|old| old.liveness).max().is_some_and(|most| most < new.liveness) {
            new.accepted = None;
            let label = decision.label();
            outcome.notices.push(visible(&format!(
                "The decision {label} was made before its file was loaded or run; to keep it, accept it with a new reason."
            )));
        }
    }
}
