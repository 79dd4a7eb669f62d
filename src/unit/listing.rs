//! How much of each client's room for its list of skills a library takes.

use serde::Serialize;

use super::Metadata;
use crate::catalog::clients::{Client, Listing};
use crate::policy::config::ClientId;
use crate::text::thousands;

#[derive(Clone, Debug, Serialize)]
pub struct Usage {
    pub client: ClientId,
    #[serde(skip)]
    pub name: &'static str,
    pub used: usize,
    pub limit: usize,
    pub unit: Measure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    Tokens,
    Skills,
    Characters,
}

impl Usage {
    pub fn is_over(&self) -> bool {
        self.used > self.limit
    }

    pub fn describe(&self) -> String {
        let unit = match self.unit {
            Measure::Tokens => "tokens",
            Measure::Skills => "skills",
            Measure::Characters => "characters",
        };
        format!("{} of {} {unit}", thousands(self.used), thousands(self.limit))
    }
}

/// One entry for each of `clients` whose budget is known.
pub fn measure(metadata: &[&Metadata], clients: &[ClientId], context_tokens: usize) -> Vec<Usage> {
    let listed = || metadata.iter().filter(|metadata| metadata.listed);
    let chars = |metadata: &Metadata| metadata.name.chars().count() + metadata.description.chars().count();
    let usage = |client: &Client| {
        let (used, limit, unit) = match client.listing {
            Listing::Unknown => return None,
            Listing::Share { percent, description_chars } => {
                let cut = |metadata: &&Metadata| {
                    metadata.tokens * chars(metadata).min(description_chars) / chars(metadata).max(1)
                };
                (listed().map(cut).sum(), context_tokens / 100 * percent, Measure::Tokens)
            }
            Listing::Fixed { skills, .. } if listed().count() > skills => (listed().count(), skills, Measure::Skills),
            Listing::Fixed { chars: limit, overhead_chars, .. } => {
                (listed().map(|metadata| chars(metadata) + overhead_chars).sum(), limit, Measure::Characters)
            }
        };
        Some(Usage { client: client.id, name: client.name, used, limit, unit })
    };
    clients.iter().filter_map(|&id| usage(Client::of(id))).collect()
}
