use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::markdown::BlockKind;

pub const RULE: Rule = Rule {
    id: "body-placeholder",
    category: Category::Quality,
    tier: Tier::Could,
    summary: "The body is empty, or still has a scaffold's TODO.",
    why: "The agent gets no instructions, or the scaffold's.",
    tags: &[],
    check: Check::Fields(check),
    examples: Some(("[TODO: Explain what this skill enables]", "Turn each TODO comment into a ticket.")),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let main = skill.main();
    let blocks = main.document.iter().flat_map(|document| &document.blocks);
    let mut prose = blocks.filter(|block| !matches!(block.kind, BlockKind::Fence(_)));
    if main.source()[main.front.body..].trim().is_empty() && main.front.fields.get("command-dispatch").is_none() {
        out.push(skill.at_field("name", Tier::Could, "has no instructions", "Write them below the frontmatter."));
    } else if let Some(block) = prose.find(|block| {
        ["[TODO", "TODO:", "Lorem ipsum"].iter().any(|mark| main.source()[block.span.clone()].starts_with(mark))
    }) {
        out.push(Draft::new(
            Tier::Could,
            main,
            block.span.clone(),
            "still has a placeholder in its instructions",
            "Fill it in, or remove it.",
        ));
    }
}
