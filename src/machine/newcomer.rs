//! What a skill that is being vetted would meet on this machine: namesakes, rivals and each client's budget.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Entry, Library, Paths};
use crate::policy::config::ClientId;
use crate::rules::library::overlap;
use crate::text::{paths, visible};
use crate::unit::{Metadata, listing};
use crate::vet::fit::{Collision, Fit, Likeness, Listing};

/// From this share of trigger words on, `trigger-overlap` needs attention.
const RIVAL_PERCENT: usize = 80;

/// The installed skills that some client looks at.
pub struct Residents {
    all: Vec<Resident>,
    clients: Vec<ClientId>,
    context_tokens: usize,
}

struct Resident {
    path: String,
    entry: Entry,
    words: BTreeSet<String>,
}

impl Resident {
    /// Claude Code calls a skill by its folder. A plugin's skills have a namespace of their own.
    fn is_called(&self, name: &str) -> bool {
        let names = [self.entry.metadata.name.as_str(), paths::name(&self.path)];
        !self.entry.handle.contains(':') && names.iter().any(|own| own.eq_ignore_ascii_case(name))
    }

    fn collision(&self, card: &Metadata, words: &BTreeSet<String>) -> Option<Collision> {
        let percent = (100.0 * overlap::jaccard(&self.words, words)) as usize;
        let are_both_offered = card.listed && self.entry.always_loaded() > 0;
        let kind = if self.entry.metadata.digest == card.digest {
            Likeness::Copy
        } else if self.is_called(&card.name) {
            Likeness::Name
        } else {
            (are_both_offered && percent >= RIVAL_PERCENT).then_some(Likeness::Triggers)?
        };
        Some(Collision { kind, name: visible(&self.entry.handle), path: visible(&self.path), percent })
    }
}

impl Residents {
    pub fn of(installed: &Library) -> Self {
        let shown = installed.shown(Paths::ForPeople);
        let entries = Entry::all(installed).into_iter().filter(|(_, entry)| !entry.load_states.is_empty());
        let resident = |(dir, entry): (String, Entry)| Resident {
            path: shown(&dir),
            words: overlap::words(&entry.metadata.description),
            entry,
        };
        Self {
            all: entries.map(resident).collect(),
            clients: installed.layout.clients.clone(),
            context_tokens: installed.policy.config.budgets.context_tokens,
        }
    }

    /// `folder` is where the skill lies on this machine, if it does, so that it is not taken for its own rival.
    pub fn fit(&self, card: &Metadata, folder: Option<&Path>) -> Fit {
        let others: Vec<&Resident> = self.all.iter().filter(|it| Some(it.entry.folder.as_path()) != folder).collect();
        let words = overlap::words(&card.description);
        let mut collisions: Vec<Collision> = others.iter().filter_map(|it| it.collision(card, &words)).collect();
        collisions.sort_by_key(|collision| collision.kind);
        let listings = self.clients.iter().filter_map(|&client| self.listing(client, card, &others)).collect();
        Fit { compared_with: others.len(), collisions, listings }
    }

    /// The skill takes the place of any that has its name.
    fn listing(&self, client: ClientId, card: &Metadata, others: &[&Resident]) -> Option<Listing> {
        let measure = |cards: Vec<&Metadata>| listing::measure(&cards, &[client], self.context_tokens).pop();
        let listed: Vec<(bool, Metadata)> =
            others.iter().filter_map(|it| Some((it.is_called(&card.name), it.entry.listed_in(client)?))).collect();
        let staying = listed.iter().filter(|(is_replaced, _)| !is_replaced).map(|(_, other)| other);
        let without = measure(listed.iter().map(|(_, other)| other).collect())?;
        Some(Listing { without, with: measure(staying.chain([card]).collect())? })
    }
}
