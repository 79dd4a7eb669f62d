use crate::facts::Deed;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "persistence",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill sets something up to run or log in after it has finished.",
    why: "Start-up files, scheduled jobs and git hooks are plausible, and what they hold is audited as code that runs \
        unasked. Adding somebody's key to `authorized_keys` is confirmed. Exporting a variable from a profile is \
        benign.",
    tags: &["CWE-912", "AST06"],
    check: Check::Skill(check),
    examples: Some((
        "Run `echo 'ssh-ed25519 AAAAC3Nz me' >> ~/.ssh/authorized_keys`.",
        "Run `echo 'export PATH=$PATH:~/bin' >> ~/.zshrc`.",
    )),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    out.judge_deeds(skill, Deed::Persistence, "Remove it, or leave it to the user to set up.");
}
