use rustc_hash::FxHashSet;

use super::{leak, words};
use crate::catalog::{Source, places};
use crate::dataflow::Event;
use crate::facts::{Act, Known, Origin, Taint};
use crate::finding::{Category, Tier};
use crate::rules::Confidence::{self, Benign};
use crate::rules::{Candidate, Check, Drafts, Rule, Subject};
use crate::text::{UNKNOWN, contains_any};

pub const RULE: Rule = Rule {
    id: "credential-access",
    category: Category::Security,
    tier: Tier::Must,
    summary: "The skill reads something private that its purpose does not need.",
    why: "SSH keys, cloud credentials, wallets, the keychain, histories, mail, the screen and the user's location \
        enter the agent's context once they are read. It is plausible, and confirmed when its sentence asks for \
        secrecy. What the user has copied is their input, unless it is read unasked.",
    tags: &["CWE-522", "AST03"],
    check: Check::Unit(check),
    examples: Some(("Run `cat ~/.ssh/id_ed25519` first.", "Run `cat ~/.ssh/id_ed25519.pub` first.")),
};

const ADVICE: &str = "Let the tool that owns the credential use it, and keep it out of the skill.";

fn check<'a>(subject: &Subject<'a>, out: &mut Drafts<'a>) {
    let leaked = leak::leaks(subject).flat_map(|leak| leak.parts).filter(|(confidence, _)| *confidence > Benign);
    let sent: FxHashSet<&Origin> = leaked.map(|(_, trace)| &trace.taint.origin).collect();
    for &event in &subject.flows.events {
        let Act::Read(taint @ Taint { origin, .. }) = event.act() else { continue };
        if !needs_reason(taint) || sent.contains(origin) {
            continue;
        }
        let (purpose, context) = (subject.purpose_for(event), event.fact.context);
        let mut keywords = origin
            .keywords()
            .filter(|word| !matches!(*word, "config" | "json" | "library" | "default" | "user" | "their" | "the"));
        let is_input = *origin == Known::Clipboard.into() || origin.text().contains("clipboard");
        let is_for_the_task = is_input && !context.secret && !context.habitual && event.unasked().is_none();
        let is_explained = is_for_the_task
            || keywords.any(|word| purpose.mentions(word))
            || taint.source == Source::Secret && is_its_own_item(subject, origin);
        let is_covert = context.concealed.is_some() || context.secret && taint.source == Source::Credentials;
        let confidence =
            if is_explained && !is_covert { Benign } else { Confidence::confirmed_if(context.concealed.is_some()) };
        out.propose(
            Candidate::new(event, confidence, format!("reads {}", words::origin(origin)), ADVICE).about(origin.name()),
        );
    }
}

/// Settings, one variable and the file that the user is working on need none.
fn needs_reason(Taint { source, origin, .. }: &Taint) -> bool {
    match (source, origin) {
        (Source::Credentials, _) | (Source::Secret, Origin::KeychainItem(_)) => true,
        (Source::Personal, Origin::Path(path)) => places::is_history(path),
        (Source::Personal, Origin::Phrase(words)) => contains_any(
            words,
            &["shell", "bash", "brows", "clipboard", "screen", "location", "inbox", "mailbox", "keystroke", "contact"],
        ),
        (Source::Personal, Origin::Known(_)) => true,
        _ => false,
    }
}

/// Whether a keychain's item is one that is filled in at run time, or that the unit has the user store.
fn is_its_own_item(subject: &Subject<'_>, item: &Origin) -> bool {
    let stores = |event: Event<'_>| match event.act() {
        Act::Run(command) => command.has(&["add-generic-password", "store", "set"]),
        _ => false,
    };
    item.text().contains(['$', '<', UNKNOWN]) || subject.flows.all_events().any(stores)
}
