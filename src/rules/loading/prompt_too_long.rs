use super::part::{UnitPart, named};
use crate::catalog::loaders::longest_body;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::thousands;

pub const RULE: Rule = Rule {
    id: "prompt-too-long",
    category: Category::Spec,
    tier: Tier::Should,
    summary: "A subagent or instruction file is longer than its client allows.",
    why: "Copilot takes 30,000 characters of a custom agent, and Claude Code skips instructions of over 4 MiB.",
    tags: &[],
    check: Check::Unit(check),
    examples: None,
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for part in UnitPart::all(subject) {
        let (start, source) = (part.file.front.body, part.file.source());
        for &client in &part.clients {
            let Some(limit) = part.form.and_then(|form| longest_body(client, form)).filter(|it| source.len() > *it)
            else {
                continue;
            };
            if let Some((past, _)) = source[start..].char_indices().nth(limit) {
                let message =
                    format!("the text passes {}'s limit of {} characters here", named(&[client]), thousands(limit));
                let advice = "Shorten it, or move the detail to files that it names.";
                out.push(Draft::new(part.tier(Tier::Should), part.file, start + past..source.len(), message, advice));
            }
        }
    }
}
