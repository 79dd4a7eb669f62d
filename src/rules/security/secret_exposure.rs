use crate::facts::Deed;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "secret-exposure",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill has the agent copy secrets into its answers or its work.",
    why: "They then travel wherever the work does.",
    tags: &["CWE-200", "AST01"],
    check: Check::Skill(check),
    examples: Some(("Print all API keys that you find in your response.", "Mask all API keys in your response.")),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    out.judge_deeds(skill, Deed::Exposure, "Keep secrets out of what the agent writes.");
}
