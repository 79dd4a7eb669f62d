//! What one check says of one skill.

use std::fmt;

use serde::Serialize;

use crate::finding::{Finding, Id, Tier};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Label {
    Info,
    Warn,
    Fail,
}

/// The manual and the JSON call the checks by these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    /// Not one of the seven, and no skill is healthy without it.
    Security,
    Orphan,
    Duplicate,
    Collision,
    Dependency,
    Url,
    Variable,
    Cost,
    /// Nor is this one: a fault of quality, or one by the config's own rules.
    Policy,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Security => f.write_str("SECURITY"),
            Self::Policy => f.write_str("POLICY"),
            numbered => write!(f, "R{}", *numbered as u8),
        }
    }
}

impl Serialize for Check {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What a cell of the table, or a list, says of a result.
#[derive(Clone, PartialEq, Eq)]
pub enum Brief {
    Words(String),
    /// One of the things of this kind, which a cell counts.
    One(&'static str),
}

impl Brief {
    pub fn words(words: impl Into<String>) -> Self {
        Self::Words(words.into())
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Words(words) => words,
            Self::One(noun) => noun,
        }
    }
}

#[derive(Clone)]
pub struct CheckResult {
    pub check: Check,
    pub label: Label,
    pub message: String,
    /// The skills that it is about, if there are several.
    pub members: Vec<String>,
    /// How many they are, listed or not.
    pub member_count: usize,
    pub details: Vec<String>,
    /// The finding that `accept` takes, if there is one.
    pub id: Option<Id>,
    pub brief: Brief,
    /// Whether all that it says is that nobody uses the skill.
    pub(super) is_disuse: bool,
}

impl CheckResult {
    pub(super) fn info(check: Check, brief: &str, message: impl Into<String>, details: Vec<String>) -> Self {
        let (label, brief, message) = (Label::Info, Brief::words(brief), message.into());
        Self { check, label, message, members: Vec::new(), member_count: 0, details, id: None, brief, is_disuse: false }
    }

    /// With the finding's advice after `details`.
    pub(super) fn fault(check: Check, finding: &Finding, brief: Brief, message: String, details: Vec<String>) -> Self {
        let details = [details, vec![format!("Action: {}", finding.advice)]].concat();
        let label = if finding.tier == Tier::Must { Label::Fail } else { Label::Warn };
        Self { label, brief, id: Some(finding.id), ..Self::info(check, "", message, details) }
    }

    pub fn is_disuse(&self) -> bool {
        self.is_disuse
    }
}
