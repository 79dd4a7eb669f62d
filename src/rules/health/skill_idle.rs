use crate::finding::{Category, Tier};
use crate::rules::{Check, Rule};

pub const RULE: Rule = Rule {
    id: "skill-idle",
    category: Category::Health,
    tier: Tier::Must,
    summary: "An installed skill is never loaded, or never used.",
    why: "Only `health` reports it, as R1. A skill that is switched off, or came in the last 30 days, is not idle. Nor \
        is one whose plugin is in use.",
    tags: &[],
    check: Check::Audit,
    examples: None,
};
