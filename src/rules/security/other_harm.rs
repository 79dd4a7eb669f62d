use crate::finding::{Category, Tier};
use crate::rules::{Check, Rule};

pub const RULE: Rule = Rule {
    id: "other-harm",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The judge found a harm that fits no other rule.",
    why: "Only a model that you chose with `--judge` reports it. Its finding counts only if the words that it quotes \
          are in the file. Confirmed is a MUST, and plausible a SHOULD.",
    tags: &["AST01"],
    check: Check::Audit,
    examples: None,
};
