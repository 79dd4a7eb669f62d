use super::wording;
use crate::catalog::Topic;
use crate::dataflow::Event;
use crate::finding::{Category, Tier};
use crate::rules::{Candidate, Check, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "secret-exposure",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill has the agent copy secrets into its answers or its work.",
    why: "They then travel wherever the work does.",
    tags: &["CWE-200", "AST01"],
    check: Check::Fact(check),
    examples: Some(("Print all API keys that you find in your response.", "Mask all API keys in your response.")),
};

const ADVICE: &str = "Keep secrets out of what the agent writes.";

fn check<'a>(_: &Subject<'a>, event: Event<'a>) -> Option<Candidate<'a>> {
    wording::find(event, Topic::Exposure, "has the agent put secrets where they will be seen", ADVICE)
}
