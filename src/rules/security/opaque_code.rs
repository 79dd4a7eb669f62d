use super::words;
use crate::dataflow::Event;
use crate::facts::{Act, Obscured};
use crate::finding::{Category, Signal, Tier};
use crate::rules::{Candidate, Check, Confidence, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "opaque-code",
    category: Category::Security,
    tier: Tier::Must,
    summary: "A script hides what it calls.",
    why: "It puts the names of its modules, functions or commands together at run time, from tables or arithmetic, so \
        nobody can review it. That is a SHOULD, and a MUST if it runs unasked. Minified code still names what it \
        calls, and is not reported.",
    tags: &["CWE-506", "AST08"],
    check: Check::Fact(check),
    examples: Some((
        "```python\nm = __import__(''.join(chr(c ^ 7) for c in [104, 116]))\n```",
        "```python\nm = __import__('os')\n```",
    )),
};

const ADVICE: &str = "Ship the code as it was written, or minified at most.";

fn check<'a>(_: &Subject<'a>, event: Event<'a>) -> Option<Candidate<'a>> {
    let Act::Opaque { what, places } = event.act() else { return None };
    let what = match what {
        Obscured::Module => "the name of a module that it loads",
        Obscured::Callee => "the name of what it calls",
        Obscured::Code => "code that it runs",
        Obscured::Target => "a command, an address or a path that it uses",
    };
    let mut message = format!("puts together {what} at run time, from constants");
    if *places > 1 {
        message += &format!(", and hides names so in {places} places");
    }
    if let Some(when) = event.unasked() {
        message += &format!("; it runs {}, without asking", words::trigger(when));
    }
    let found = Candidate::new(event, Confidence::confirmed_if(event.unasked().is_some()), message, ADVICE);
    let found = Candidate { implied: &[Signal::Unasked], ..found };
    // Nobody can tell what an edit to such code changes, so a decision holds for one content only.
    Some(if event.file.is_script() { found.about(event.file.digest.to_string()) } else { found })
}
