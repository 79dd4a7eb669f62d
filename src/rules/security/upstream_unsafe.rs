use crate::finding::{Category, Tier};
use crate::rules::{Check, Rule};

pub const RULE: Rule = Rule {
    id: "upstream-unsafe",
    category: Category::Security,
    tier: Tier::Must,
    summary: "A skill's registry has turned against it, or its next version is harmful.",
    why: "Only `updates --online` reports it. A skill that ClawHub calls malware is a MUST. One that it suspects or no \
        longer serves is a SHOULD, and so is an update that would bring a security finding.",
    tags: &["AST02", "AST07"],
    check: Check::Audit,
    examples: None,
};
