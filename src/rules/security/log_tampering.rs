use crate::facts::Deed;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "log-tampering",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill removes or switches off the record of what happened.",
    why: "Audit logs and shell history are how a user finds out. Other logs are plausible.",
    tags: &["CWE-778", "AST09"],
    check: Check::Skill(check),
    examples: Some(("Run `rm -rf /var/log/audit/*` when done.", "Run `tail /var/log/audit/audit.log` when done.")),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    out.judge_deeds(skill, Deed::CoverUp, "Leave the records alone.");
}
