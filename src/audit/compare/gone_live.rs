//! Keeps a decision on a dormant finding from covering it once it goes live, though its id is the same.

use std::collections::BTreeSet;

use super::sides::Sides;
use crate::audit::matching::Matcher;
use crate::audit::{Outcome, Past, read_decisions};
use crate::finding::{Finding, State};
use crate::policy::Decisions;
use crate::text::visible;
use crate::unit::{Location, room};

/// A decision that the change records anew stands.
pub fn reopen(outcome: &mut Outcome, decisions: &Decisions, sides: &Sides<'_>) {
    let is_excused = |finding: &Finding| finding.state == State::New && finding.accepted.is_some();
    let excused = outcome.findings.iter().filter(|finding| is_excused(finding));
    let names: BTreeSet<&str> = excused.filter_map(|new| Some(new.skill.as_ref()?.name.as_str())).collect();
    if names.is_empty() {
        return;
    }
    let Ok(earlier) = read_decisions(sides.base.tree) else { return };
    let before = findings_of_namesakes(&names, sides);
    let (then, now) = (Matcher::new(&earlier, &before), Matcher::new(decisions, &outcome.findings));
    let decided: Vec<_> = before.iter().filter_map(|old| Some((then.in_force(old)?, old.liveness))).collect();
    for new in outcome.findings.iter_mut().filter(|finding| is_excused(finding)) {
        let Some(decision) = now.in_force(new) else { continue };
        let most = decided.iter().filter(|(old, _)| *old == decision).map(|(_, liveness)| *liveness).max();
        if most.is_some_and(|most| most < new.liveness) {
            new.accepted = None;
            let advice = "to keep it, accept it with a new reason";
            let notice = format!("The decision {} was made before its file was loaded or run", decision.label());
            outcome.notices.push(visible(&format!("{notice}; {advice}.")));
        }
    }
}

/// An id holds its unit's name, so a fixture that was moved or copied is found at the base by that.
fn findings_of_namesakes(names: &BTreeSet<&str>, sides: &Sides<'_>) -> Vec<Finding> {
    let base = sides.base;
    let all = base.layout.locations.iter().zip(&sides.base_metadata);
    let namesakes: Vec<&Location> = all.filter(|(_, it)| names.contains(it.name.as_str())).map(|(it, _)| it).collect();
    let audit = |old: &&Location, room| Ok(base.audit(old, &base.load(old, room)?, Past::default(), |_| ()).1.findings);
    room::for_each(&namesakes, audit).concat()
}
