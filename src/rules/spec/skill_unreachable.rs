use indoc::indoc;

use super::verdict::Verdict;
use crate::catalog::refusals::{Flaw, Reaction};
use crate::finding::{Category, Tier};
use crate::policy::config::ClientId;
use crate::rules::{Check, Drafts, Rule, Subject};
use crate::unit::{AgentFile, UnitKind};

pub const RULE: Rule = Rule {
    id: "skill-unreachable",
    category: Category::Spec,
    tier: Tier::Must,
    summary: "Neither the model nor the user may invoke the skill or command.",
    why: "With both switches off, nothing can start it in a client that honours them, as Claude Code does. It is a \
        COULD if no target client does.",
    tags: &[],
    check: Check::Unit(check),
    examples: Some((
        indoc! {"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            user-invocable: false
            disable-model-invocation: true
            ---
            List the changes."},
        indoc! {"
            ---
            name: notes
            description: Drafts release notes from merged pull requests. Use when the user asks for a changelog.
            disable-model-invocation: true
            ---
            List the changes."},
    )),
};

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    let front = subject.front();
    if !front.is_usable()
        || front.flag("user-invocable") != Some(false)
        || front.flag("disable-model-invocation") != Some(true)
    {
        return;
    }
    let clients: Vec<ClientId> = match subject.location.kind {
        UnitKind::Skill => subject.clients().to_vec(),
        UnitKind::Command => subject.location.parts.iter().flat_map(AgentFile::clients).collect(),
        _ => return,
    };
    let verdict = Verdict::of(&clients, Flaw::Unreachable);
    let (tier, who) = if verdict.is_tolerated() {
        (Tier::Could, "Claude Code".to_owned())
    } else {
        (Tier::Must, verdict.who(Reaction::Refuses))
    };
    let message = format!("can be invoked by neither the user nor the model in {who}");
    let advice = "Remove `user-invocable: false` or `disable-model-invocation: true`.";
    out.push(subject.at_field("user-invocable", tier, message, advice));
}
