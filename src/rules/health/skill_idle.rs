use crate::finding::{Category, Tier};
use crate::rules::{Check, Rule};

pub const RULE: Rule = Rule {
    id: "skill-idle",
    category: Category::Health,
    tier: Tier::Must,
    summary: "An installed skill is never loaded, or never used.",
    why: "It is a MUST if every client refuses the skill and no other MUST says why. A skill that the logs show as \
        unused is a SHOULD, which only `health` reports, as R1. A skill is not idle if it is switched off, came in the \
        last 30 days, is preloaded by a subagent, or belongs to a plugin that is in use.",
    tags: &[],
    check: Check::Audit,
    examples: None,
};
