//! Finds the installed skills that a client passes over for a different one of the same name.

use std::collections::{BTreeMap, BTreeSet};

use super::{Entry, Library, Status};
use crate::audit::Outcome;
use crate::finding::{Finding, Tier};
use crate::rules::library::{self, skill_shadowed};
use crate::rules::{Draft, Drafts, Member};
use crate::text::join_and;

/// Takes the vaguer findings on the same copies out of `outcome`.
pub fn find(outcome: &mut Outcome, entries: &BTreeMap<String, Entry>, library: &Library) -> Vec<Finding> {
    let chosen = library.selection.skills(&library.layout);
    let mut pairs: BTreeMap<(&str, &str), Vec<&str>> = BTreeMap::new();
    for (dir, entry) in entries {
        for state in &entry.load_states {
            if let Status::Shadowed(winner) = &state.status
                && entries.get(winner).is_some_and(|other| other.content != entry.content)
                && (chosen.contains(dir.as_str()) || chosen.contains(winner.as_str()))
            {
                pairs.entry((dir, winner)).or_default().push(state.client_name());
            }
        }
    }
    let mut drafts = Drafts::default();
    for (&(loser, winner), clients) in &pairs {
        let members: Vec<Member<'_>> = [loser, winner]
            .iter()
            .filter_map(|&dir| Some((library.layout.location(dir)?, &entries[dir].metadata)))
            .collect();
        let (verb, age) = (
            if clients.len() > 1 { "load" } else { "loads" },
            if entries[winner].modified < entries[loser].modified { "older" } else { "different" },
        );
        let message = format!(
            "{} {verb} the {age} `{}` in `{winner}`, and never the one in `{loser}`",
            join_and(clients),
            entries[loser].metadata.name
        );
        let advice = "Keep one, and link to it from the other place; `skilltriage dedupe --installed` can.";
        drafts.push(Draft::among(Tier::Must, &members, |metadata| &metadata.name_place, message, advice));
    }
    let explained: BTreeSet<&str> = pairs.keys().flat_map(|&(loser, winner)| [loser, winner]).collect();
    outcome.findings.retain(|finding| {
        !library::ABOUT_NAMESAKES.contains(&finding.rule)
            || !finding.members.iter().all(|(member, _)| explained.contains(member.dir.as_str()))
    });
    drafts.finish(&skill_shadowed::RULE, None)
}
