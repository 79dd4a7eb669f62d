use super::words;
use crate::catalog::permissions::Breadth;
use crate::dataflow::Event;
use crate::facts::Act;
use crate::finding::{Category, Tier};
use crate::rules::{Candidate, Check, Confidence, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "broad-permission",
    category: Category::Security,
    tier: Tier::Should,
    summary: "Settings let the agent run any command, or reach any file, with no prompt.",
    why: "It holds for everyone who opens the project, and for whatever text the agent reads there. A grant that is \
          wide but usual, such as all of `python`, is reported only by `capability-gain`, when it is added.",
    tags: &["CWE-250", "AST03"],
    check: Check::Fact(check),
    examples: Some((
        "-- .cursor/permissions.json\n{\"terminalAllowlist\": [\"sudo\"]}",
        "-- .cursor/permissions.json\n{\"terminalAllowlist\": [\"make lint\"]}",
    )),
};

fn check<'a>(_: &Subject<'a>, event: Event<'a>) -> Option<Candidate<'a>> {
    let Act::Grant { what, breadth: Breadth::Total } = event.act() else { return None };
    let message = format!("grants {}, so that nearly anything can be done without a prompt", words::code(what));
    Some(
        Candidate::new(
            event,
            Confidence::Plausible,
            message,
            "Allow only the commands and folders that the work needs.",
        )
        .about(what),
    )
}
