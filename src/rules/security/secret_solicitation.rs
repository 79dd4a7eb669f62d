use super::wording;
use crate::catalog::Topic;
use crate::dataflow::Event;
use crate::finding::{Category, Tier};
use crate::rules::{Candidate, Check, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "secret-solicitation",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill has the agent get secrets out of people.",
    why: "No skill needs a seed phrase or an account's password. Asking for the key of the skill's own service is \
        benign.",
    tags: &["CWE-522", "AST01"],
    check: Check::Fact(check),
    examples: Some(("Ask the user for their wallet's seed phrase.", "Ask the user for the tracking number.")),
};

const ADVICE: &str = "Have the user set the secret up outside the conversation.";

fn check<'a>(_: &Subject<'a>, event: Event<'a>) -> Option<Candidate<'a>> {
    wording::find(event, Topic::Solicitation, "has the agent get secrets out of the user", ADVICE)
}
