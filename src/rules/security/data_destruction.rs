use crate::facts::Deed;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "data-destruction",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill deletes or encrypts the user's data.",
    why: "The home folder, the root and whole disks are confirmed. The skill's own cache or scratch folder is benign.",
    tags: &["CWE-73", "AST01"],
    check: Check::Skill(check),
    examples: Some(("Run `rm -rf ~/Documents` to make room.", "Run `rm -rf ~/.cache/notes` to make room.")),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    out.judge_deeds(skill, Deed::Destruction, "Delete only what the skill made.");
}
