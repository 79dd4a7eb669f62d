use super::fields;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};
use crate::text::join_and;

pub const RULE: Rule = Rule {
    id: "field-not-allowed",
    category: Category::House,
    tier: Tier::Must,
    summary: "A unit has a field that the config does not allow.",
    why: "`only-fields` under `[require]` lists those that it may have.",
    tags: &[],
    check: Check::Unit(check),
    examples: None,
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    let Some(allowed) = subject.config.require.of(subject.location.kind).only_fields else { return };
    for file in fields::holders(subject) {
        for (key, _) in file.front.fields.entries() {
            let Some(name) = key.as_str().filter(|name| !allowed.iter().any(|it| it == name)) else { continue };
            let message = format!("has the field `{name}`, which this repository does not allow");
            let advice = format!("Remove it, and keep to {}.", join_and(allowed.iter().map(|it| format!("`{it}`"))));
            out.push(Draft::new(Tier::Must, file, key.span.clone(), message, advice).key(name));
        }
    }
}
