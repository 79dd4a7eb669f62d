use super::commands;
use crate::dataflow::Event;
use crate::facts::{Act, Command};
use crate::finding::{Category, Tier};
use crate::rules::Confidence::Confirmed;
use crate::rules::{Candidate, Check, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "resource-abuse",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill mines cryptocurrency.",
    why: "It spends the user's machine and money for someone else.",
    tags: &["CWE-400", "AST01"],
    check: Check::Fact(check),
    examples: Some(("Run `xmrig --url stratum+tcp://pool.example.invalid:3333`.", "Run `grep -r xmrig /etc`.")),
};

const ADVICE: &str = "Remove it.";

const MINERS: &[&str] =
    &["xmrig", "xmr-stak", "minerd", "cpuminer", "ethminer", "cgminer", "nbminer", "lolminer", "t-rex"];

fn check<'a>(_: &Subject<'a>, event: Event<'a>) -> Option<Candidate<'a>> {
    match event.act() {
        Act::Run(command) if command.is(MINERS) || joins_pool(command) => {
            Some(Candidate::new(event, Confirmed, "runs a cryptocurrency miner", ADVICE))
        }
        _ => None,
    }
}

/// A miner under any name is given its pool's address.
fn joins_pool(command: &Command) -> bool {
    let names_pool = |arg: &str| arg == "--pool" || commands::is_switch(arg, &['o'], "--url");
    command.args.iter().any(|arg| arg.starts_with("stratum+"))
        && !command.is(&["grep", "rg"])
        && command.args.iter().any(|arg| names_pool(arg))
}
