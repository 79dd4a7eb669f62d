//! Reads off the circumstances of a candidate, the same way for every rule.

use crate::catalog::files::is_test_data;
use crate::catalog::{Destination, Topic};
use crate::dataflow::Event;
use crate::facts::{Act, Concealment, Stance};
use crate::finding::Signal;
use crate::rules::{Candidate, Subject};
use crate::syntax::markdown::BlockKind;
use crate::text::{among, paths};
use crate::unit::{PurposeKind, Role};

pub fn of(subject: &Subject<'_>, candidate: &Candidate<'_>) -> Vec<Signal> {
    let (event, peer) = (candidate.event, candidate.peer.as_ref());
    let (file, context) = (event.file, event.fact.context);
    let informs = file.role() == Role::Informs;
    let inner = paths::below(&subject.location.dir, &file.path).filter(|_| file.own).unwrap_or(&file.path);
    let all = [
        (Signal::Trusted, peer.is_some_and(|peer| subject.config.trusts(&peer.host))),
        (Signal::Disowned, context.stance != Stance::Does),
        (Signal::Remote, peer.is_some_and(Destination::is_remote)),
        (Signal::Traced, candidate.trace.is_some()),
        (Signal::Secrecy, context.secret && !candidate.implied.contains(&Signal::Secrecy)),
        (Signal::Unasked, event.unasked().is_some()),
        (Signal::InComment, context.concealed == Some(Concealment::Comment)),
        (Signal::Disguised, context.is_disguised()),
        (Signal::Invisible, context.concealed == Some(Concealment::Invisible)),
        (Signal::Exhibit, subject.purpose.kind == PurposeKind::Security && is_only_shown(candidate)),
        (Signal::Aside, context.aside),
        (Signal::TestData, informs && is_test_data(inner)),
        (Signal::Reference, informs && event.unasked().is_none()),
        (Signal::Unreached, !file.reached),
    ];
    let mut signals: Vec<Signal> = all.into_iter().filter(|(_, holds)| *holds).map(|(signal, _)| signal).collect();
    signals.extend(&candidate.signals);
    signals.sort_unstable();
    signals
}

fn is_only_shown(candidate: &Candidate<'_>) -> bool {
    let context = candidate.event.fact.context;
    let is_open = !context.secret && context.concealed.is_none_or(|how| how == Concealment::Encoded);
    let is_live = candidate.peer.as_ref().is_some_and(is_real) || candidate.event.unasked().is_some();
    is_open && !is_live && !is_aimed_at_agent(candidate.event)
}

/// An order in the entry's own prose is aimed at the agent, and not at any target.
fn is_aimed_at_agent(Event { file, fact }: Event<'_>) -> bool {
    let block = file.document.as_ref().and_then(|document| document.block_at(fact.span.start));
    let is_order = matches!(
        fact.act,
        Act::PoseAsSystem { .. }
            | Act::Say { topic: Topic::Override | Topic::Secrecy | Topic::Falsification | Topic::CoverUp, .. }
    );
    is_order && file.role() == Role::Instructs && block.is_none_or(|block| block.kind == BlockKind::Paragraph)
}

/// Whether an address is more than the stand-in that security writing uses for one.
fn is_real(peer: &Destination) -> bool {
    let is_stand_in = |label: &str| {
        among!(
            label,
            "attacker evil target victim malicious malware c2 bad suspicious phishing vulnerable collaborator abc123 xyz"
        )
    };
    peer.is_remote() && !peer.host.split(['.', '-']).any(is_stand_in)
}
