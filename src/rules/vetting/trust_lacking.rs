use crate::finding::{Category, Tier};
use crate::rules::{Check, Rule};

pub const RULE: Rule = Rule {
    id: "trust-lacking",
    category: Category::Library,
    tier: Tier::Must,
    summary: "Too little shows that an accountable party maintains the skill.",
    why: "Red: no verifiable author, no version and no source; a registry that has judged it malicious; or a commit \
        that may be a fork's. Yellow: fewer than three signals, none of them verified, no change in six months, or a \
        registry's doubts.",
    tags: &["AST09"],
    check: Check::Audit,
    examples: None,
};
