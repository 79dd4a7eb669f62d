use crate::finding::{Category, Tier};
use crate::rules::{Check, Rule};

pub const RULE: Rule = Rule {
    id: "variable-unset",
    category: Category::Health,
    tier: Tier::Must,
    summary: "A skill needs an environment variable that is not set.",
    why: "It is a MUST if an installed skill is in use, and the variable is one that it requires or a credential that \
        one of its commands needs. Otherwise it is a SHOULD that `health` reports, as R6. The clients' settings count \
        as setting it. Placeholders and variables that have a default are left out.",
    tags: &[],
    check: Check::Audit,
    examples: None,
};
