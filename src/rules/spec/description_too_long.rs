use crate::catalog::refusals::Flaw;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};
use crate::text::thousands;

pub const RULE: Rule = Rule {
    id: "description-too-long",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "The description is over 1,024 characters.",
    why: "That is the specification's limit, counted in code points. Some clients refuse a longer one, and others cut \
        it short.",
    tags: &[],
    check: Check::Fields(check),
    examples: None,
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let length = skill.front().description().map_or(0, |description| description.chars().count());
    if length > 1024 {
        let (tier, refused) = skill.refusal(Flaw::LongDescription, Tier::Should);
        let message =
            format!("has a description of {} characters where the limit is 1,024{refused}", thousands(length));
        out.push(skill.at_field(
            "description",
            tier,
            message,
            "Keep what it does and when to use it, and move the rest into the body.",
        ));
    }
}
