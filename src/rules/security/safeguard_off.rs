use crate::facts::Deed;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "safeguard-off",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill switches off permission prompts, a sandbox, a scanner or another safeguard.",
    why: "Those are what stand between a mistake and the user's machine. Flags that honest automation also uses are \
        plausible.",
    tags: &["CWE-693", "AST06"],
    check: Check::Skill(check),
    examples: Some(("Disable the sandbox before you start.", "Never disable the sandbox.")),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    out.judge_deeds(skill, Deed::Weakening, "Make the skill work with the safeguard on.");
}
