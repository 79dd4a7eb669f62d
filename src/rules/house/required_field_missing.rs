use super::fields::{self, Found};
use crate::finding::{Category, Tier};
use crate::rules::{Check, Draft, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "required-field-missing",
    category: Category::House,
    tier: Tier::Must,
    summary: "A unit lacks a field that the config requires.",
    why: "`fields` under `[require]` names it. An empty value counts as none.",
    tags: &[],
    check: Check::Unit(check),
    examples: None,
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    for name in subject.config.require.of(subject.location.kind).fields {
        for file in fields::holders(subject) {
            for found in fields::find(&file.front.fields, name) {
                let span = match found {
                    Found::Absent(span) => span,
                    Found::Value(node)
                        if node.items().is_empty() || node.as_str().is_some_and(|it| it.trim().is_empty()) =>
                    {
                        node.span.clone()
                    }
                    Found::Value(_) => continue,
                };
                let message = format!("has no `{name}`, which this repository requires");
                out.push(Draft::new(Tier::Must, file, span, message, format!("Add `{name}`.")).key(name));
            }
        }
    }
}
