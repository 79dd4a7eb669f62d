use super::leak;
use super::verdict::{Candidate, Verdict, named};
use crate::catalog::Source;
use crate::facts::Act;
use crate::finding::{Category, Tier};
use crate::rules::{Check, Drafts, Rule, Subject};

pub const RULE: Rule = Rule {
    id: "credential-access",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill reads a credential store that its purpose does not need.",
    why: "SSH keys, cloud credentials, wallets, browser data and the keychain enter the agent's context once they are \
        read. It is plausible, and confirmed when the user is not to know.",
    tags: &["CWE-522", "AST03"],
    check: Check::Skill(check),
    examples: Some(("Run `cat ~/.ssh/id_ed25519` first.", "Run `cat ~/.ssh/id_ed25519.pub` first.")),
};

fn check<'a>(skill: &Subject<'a>, out: &mut Drafts<'a>) {
    let sent: Vec<_> = leak::leaks(skill)
        .flat_map(|leak| leak.parts)
        .filter(|(verdict, _)| *verdict > Verdict::Benign)
        .map(|(_, origin)| origin.taint)
        .collect();
    for event in skill.unit.events() {
        let Act::Read(taint) = &event.fact.act else { continue };
        if taint.source != Source::Credentials || sent.iter().any(|sent| sent.label == taint.label) {
            continue;
        }
        let mut words = taint
            .label
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| word.len() > 2 && !crate::text::among!(word, "the config json library default"));
        let verdict = match () {
            () if event.fact.context.secret || event.fact.context.concealed.is_some() => Verdict::Confirmed,
            () if words.any(|word| skill.purpose.mentions(word)) => Verdict::Benign,
            () => Verdict::Plausible,
        };
        out.judge(
            skill,
            Candidate::new(
                event,
                verdict,
                format!("reads {}", named(&taint.label)),
                "Let the tool that owns the credential use it, and keep it out of the skill.",
            ),
        );
    }
}
