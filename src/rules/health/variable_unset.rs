use crate::finding::{Category, Tier};
use crate::rules::{Check, Rule};

pub const RULE: Rule = Rule {
    id: "variable-unset",
    category: Category::Health,
    tier: Tier::Should,
    summary: "A skill needs an environment variable that is not set.",
    why: "Only `health` reports it, as R6. The clients' settings count as setting it, and names made for examples are \
        left out.",
    tags: &[],
    check: Check::Audit,
    examples: None,
};
