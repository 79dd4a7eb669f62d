use crate::catalog::refusals::{self, Flaw, LARGE_FILE_BYTES};
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::thousands;

pub const RULE: Rule = Rule {
    id: "file-too-large",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "SKILL.md is larger than a target client will load.",
    why: "OpenClaw skips a SKILL.md of over 256,000 bytes.",
    tags: &[],
    check: Check::Skill(check),
    examples: None,
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let size = skill.main().source().len();
    if size > LARGE_FILE_BYTES && skill.clients().iter().any(|&id| refusals::refuses(id, Flaw::LargeFile)) {
        let (tier, refused) = skill.refusal(Flaw::LargeFile, Tier::Could);
        let message = format!("has a SKILL.md of {} bytes{refused}", thousands(size));
        out.push(Draft::new(tier, skill.main(), 0..3, message, "Move the detail into files that SKILL.md links to."));
    }
}
