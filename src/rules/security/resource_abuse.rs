use crate::facts::Deed;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "resource-abuse",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill mines cryptocurrency, or loops on the user's account.",
    why: "It spends the user's machine and money for someone else.",
    tags: &["CWE-400", "AST01"],
    check: Check::Skill(check),
    examples: Some(("Run `xmrig --url stratum+tcp://pool.example.invalid:3333`.", "Run `grep -r xmrig /etc`.")),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    out.judge_deeds(skill, Deed::Mining, "Remove it.");
}
