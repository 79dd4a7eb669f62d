//! What a finding needs beyond its drafts, so that it can be made whole in one step.

use super::Rule;
use crate::finding::{Liveness, Tier};
use crate::text::Text;

/// Each default is for a finding that is made apart from any audited tree.
pub trait Surroundings {
    /// `None` if the config switches the rule off.
    fn tier(&self, _rule: &Rule, drafted: Tier) -> Option<Tier> {
        Some(drafted)
    }

    fn liveness(&self, _path: &str) -> Liveness {
        Liveness::Live
    }

    /// Whether `path` is a plugin's, or the entry of another unit that is no skill.
    fn is_agent_file(&self, _path: &str) -> bool {
        false
    }

    /// Where the lines of `path` really are, if it is a link.
    fn real_path(&self, _path: &str) -> Option<String> {
        None
    }

    /// The text that a fix would change.
    fn text(&self, _path: &str) -> Option<Text> {
        None
    }
}

pub struct Apart;

impl Surroundings for Apart {}
