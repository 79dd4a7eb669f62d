use indoc::indoc;

use super::part::{UnitPart, named};
use crate::catalog::vocabulary::{self, BESIDE_EVENTS};
use crate::finding::{Category, Tier};
use crate::rules::names::{self, is_remark};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::syntax::data::Value;

pub const RULE: Rule = Rule {
    id: "hook-event-unknown",
    category: Category::Spec,
    tier: Tier::Should,
    summary: "A hook waits for an event that its client does not have.",
    why: "The hook never runs. A slip for a real event, or another client's name for one, comes with a fix. \
        An unknown event with no hooks is a COULD.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        indoc! {r#"
            -- .claude/settings.json
            {"hooks": {"SesionStart": [{"hooks": [{"type": "command", "command": "date"}]}]}}
        "#},
        indoc! {r#"
            -- .claude/settings.json
            {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "date"}]}]}}
        "#},
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for part in UnitPart::with_skill(subject).filter(|part| part.events().next().is_some()) {
        let known: Vec<&str> = part.clients.iter().flat_map(|&client| vocabulary::events(client)).collect();
        for (key, hooks) in
            part.events().filter(|(_, value)| !known.is_empty() && matches!(value.value, Value::List(_)))
        {
            let is_unknown = |name: &&str| !known.contains(name) && !is_remark(name) && !BESIDE_EVENTS.contains(name);
            let Some(name) = key.as_str().filter(is_unknown) else { continue };
            let message = format!("`{name}` is no event of {}, so its hooks never run", named(&part.clients));
            let new = |tier, advice: String| {
                Draft::new(part.tier(tier), part.file, key.span.clone(), message, advice).key(name)
            };
            let is_taken = |meant: &str| part.events().any(|(other, _)| other.as_str() == Some(meant));
            out.push(match names::meant(name, &known) {
                Some(meant) if is_taken(meant) => new(Tier::Should, format!("Move them under `{meant}`.")),
                Some(meant) => new(Tier::Should, format!("Write `{meant}`."))
                    .fixed_by(names::respell(part.file, &key.span, name, meant)),
                None if hooks.items().is_empty() => new(Tier::Could, "Remove it.".to_owned()),
                None => new(Tier::Should, "Check the name against the client's manual.".to_owned()),
            });
        }
    }
}
