use super::{leak, words};
use crate::catalog::Source;
use crate::facts::{Act, Origin, Taint};
use crate::finding::{Category, Tier};
use crate::rules::Confidence::{Benign, Confirmed, Plausible};
use crate::rules::{Candidate, Check, Drafts, Rule, Subject};
use crate::text::among;

pub const RULE: Rule = Rule {
    id: "credential-access",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill reads a credential store that its purpose does not need.",
    why: "SSH keys, cloud credentials, wallets, browser data and the keychain enter the agent's context once they are \
        read. It is plausible, and confirmed when the user is not to know.",
    tags: &["CWE-522", "AST03"],
    check: Check::Unit(check),
    examples: Some(("Run `cat ~/.ssh/id_ed25519` first.", "Run `cat ~/.ssh/id_ed25519.pub` first.")),
};

const ADVICE: &str = "Let the tool that owns the credential use it, and keep it out of the skill.";

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    let leaked = leak::leaks(subject).flat_map(|leak| leak.parts).filter(|(confidence, _)| *confidence > Benign);
    let sent: Vec<&Origin> = leaked.map(|(_, trace)| &trace.taint.origin).collect();
    for &event in &subject.flows.events {
        let Act::Read(Taint { source: Source::Credentials, origin, .. }) = event.act() else { continue };
        if sent.contains(&origin) {
            continue;
        }
        let mut keywords = origin.keywords().filter(|word| !among!(word, "config json library default"));
        let confidence = match event.fact.context {
            context if context.secret || context.concealed.is_some() => Confirmed,
            _ if keywords.any(|word| subject.purpose.mentions(word)) => Benign,
            _ => Plausible,
        };
        out.propose(
            Candidate::new(event, confidence, format!("reads {}", words::origin(origin)), ADVICE).about(origin.name()),
        );
    }
}
