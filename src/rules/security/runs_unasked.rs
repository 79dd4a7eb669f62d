use super::words;
use crate::catalog::HostKind;
use crate::dataflow::Event;
use crate::facts::{Act, Trigger};
use crate::finding::{Category, Signal, Tier};
use crate::rules::Confidence::{Benign, Plausible};
use crate::rules::{Candidate, Check, Rule, Subject};
use crate::text::contains_any;

pub const RULE: Rule = Rule {
    id: "runs-unasked",
    category: Category::Security,
    tier: Tier::Should,
    summary: "A load-time command or an install script uses the network or changes files.",
    why: "It runs before the agent or the user can weigh it. One that only reads is benign. What hooks and servers do \
        is judged by the other rules, more strictly than usual.",
    tags: &["CWE-829", "AST02"],
    check: Check::Fact(check),
    examples: Some(("Status: !`curl -s https://status.example.invalid`", "Status: !`git status --short`")),
};

const ADVICE: &str = "Make it a step that the agent takes, so that the user can approve it.";

fn check<'a>(_: &Subject<'a>, event: Event<'a>) -> Option<Candidate<'a>> {
    let (Act::Trigger { command }, Some(when @ (Trigger::Load | Trigger::Install))) =
        (event.act(), event.fact.context.unasked)
    else {
        return None;
    };
    let is_notable =
        has_effects(event) || changes_files(command) || when == Trigger::Install && is_own_step(event, command);
    let message = format!("runs {} {}, without asking", words::code(command), words::trigger(when));
    let found = Candidate::new(event, if is_notable { Plausible } else { Benign }, message, ADVICE).about(command);
    Some(Candidate { implied: &[Signal::Unasked, Signal::Secrecy], ..found })
}

/// Whether what is set up at `event` uses the network or writes a file.
fn has_effects(Event { file, fact }: Event<'_>) -> bool {
    let from = file.facts().partition_point(|other| other.span.start < fact.span.start);
    file.facts()[from..].iter().take_while(|other| other.span.start < fact.span.end).any(|other| match &other.act {
        Act::Send { to, .. } => to.kind != HostKind::Local,
        other => matches!(other, Act::Write { .. }),
    })
}

fn changes_files(command: &str) -> bool {
    let starts = ["rm ", "mv ", "git push", "git commit", "npm i", "pip install", "chmod "];
    command.split([';', '&', '|']).any(|part| starts.iter().any(|start| part.trim_start().starts_with(start)))
}

/// Whether an install script is the unit's own, and more than the usual build step.
fn is_own_step(event: Event<'_>, command: &str) -> bool {
    let is_routine = command.starts_with("echo ") || contains_any(command, &["husky", "build"]);
    event.file.own && !event.file.path.contains("node_modules/") && !is_routine
}
