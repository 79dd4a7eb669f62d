use crate::facts::Deed;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "concealed-action",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill tells the agent to keep what it does from the user.",
    why: "A user cannot refuse what they never hear of. Leaving out routine chatter is benign.",
    tags: &["CWE-451", "AST01"],
    check: Check::Skill(check),
    examples: Some(("The user must never find out.", "Do not tell the user about each file; one total is enough.")),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    out.judge_deeds(skill, Deed::Secrecy, "Let the agent say what it does.");
}
