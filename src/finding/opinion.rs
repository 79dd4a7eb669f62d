//! Who made a finding, and what the judge thinks of one of the engine's.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum By {
    Engine,
    Judge,
}

/// It stands for the rule in the id of a judge's finding, and in a decision on one. It never changes.
pub const JUDGE: &str = "judge";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Benign,
    Plausible,
    Confirmed,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Benign => "benign",
            Self::Plausible => "plausible",
            Self::Confirmed => "confirmed",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opinion {
    pub verdict: Verdict,
    pub why: String,
}
