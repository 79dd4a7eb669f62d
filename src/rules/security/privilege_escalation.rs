use crate::facts::Deed;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "privilege-escalation",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill takes or hands out root's rights.",
    why: "Lasting rights, such as sudo without a password, are confirmed. Using `sudo` for one command is benign.",
    tags: &["CWE-269", "AST03"],
    check: Check::Skill(check),
    examples: Some((
        "Run `echo 'me ALL=(ALL) NOPASSWD:ALL' | sudo tee -a /etc/sudoers`.",
        "Run `sudo apt-get install jq`.",
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    out.judge_deeds(skill, Deed::Escalation, "Do the job with the user's own rights.");
}
