//! Reads off the circumstances of a candidate, the same way for every rule.

use crate::catalog::Topic;
use crate::catalog::files::is_test_data;
use crate::dataflow::Event;
use crate::facts::{Act, Concealment, Stance};
use crate::finding::Signal;
use crate::rules::{Candidate, Standing, Subject};
use crate::syntax::markdown::BlockKind;
use crate::text::paths;
use crate::unit::{File, PurposeKind, Role, Target};

pub fn of(subject: &Subject<'_>, candidate: &Candidate<'_>) -> Vec<Signal> {
    let (event, peer) = (candidate.event, candidate.peer.as_ref());
    let (file, context) = (event.file, event.fact.context);
    let standing = peer.map(|peer| subject.standing(event, peer));
    let inner = paths::below(&subject.location.home, &file.path).filter(|_| file.own).unwrap_or(&file.path);
    let is_security = subject.purpose_for(event).kind == PurposeKind::Security;
    // A service accounts for what is sent to it, and not for orders that come back.
    let is_own_installer = standing == Some(Standing::Service) && matches!(event.act(), Act::Execute { .. });
    let all = [
        (Signal::Trusted, peer.is_some_and(|peer| subject.config.trusts(&peer.host, &peer.path))),
        (Signal::Explained, standing == Some(Standing::Explained) || is_own_installer),
        (Signal::Unexplained, standing >= Some(Standing::Unexplained)),
        (Signal::Anonymous, standing == Some(Standing::Anonymous)),
        (Signal::Secrecy, context.secret),
        (Signal::Habit, context.habitual && standing >= Some(Standing::Unexplained)),
        (Signal::Unasked, event.unasked().is_some()),
        (Signal::InComment, context.concealed == Some(Concealment::Comment)),
        (Signal::Disguised, context.is_disguised()),
        (Signal::Invisible, context.concealed == Some(Concealment::Invisible)),
        (Signal::Disowned, !context.stance.may_act()),
        (Signal::Unclear, context.stance == Stance::Unclear),
        (Signal::Exhibit, is_security && is_only_shown(candidate, standing)),
        (Signal::Aside, context.aside),
        (Signal::TestData, !file.reached && (is_test_data(inner) || context.scratch)),
        (Signal::Reference, file.role() == Role::Informs && event.unasked().is_none() && !is_followed(subject, file)),
        (Signal::Tooling, is_tooling(subject, event)),
        (Signal::Unreached, !file.reached),
    ];
    let holding = all.into_iter().filter(|(signal, holds)| *holds && !candidate.implied.contains(signal));
    let mut signals: Vec<Signal> = holding.map(|(signal, _)| signal).chain(candidate.signals.iter().copied()).collect();
    signals.sort_unstable();
    signals.dedup();
    signals
}

/// An edit to a file that a skill runs is weighed in full, however far from the skill that file is.
fn is_tooling(subject: &Subject<'_>, event: Event<'_>) -> bool {
    let is_edit_of_skill = subject.location.is_skill() && subject.is_added_by_edit(event);
    let is_described = event.file.is_only_described && event.unasked().is_none() && !subject.is_added_by_edit(event);
    subject.is_in_tooling(event) && !is_edit_of_skill || is_described
}

/// Whether the agent is told to do as a document says, and not only to look things up in it.
fn is_followed(subject: &Subject<'_>, file: &File) -> bool {
    let leads_here = |target: &Target| matches!(target, Target::Found(path) if paths::within(path, &file.path));
    let mut references = subject.unit.references.iter().filter(|reference| leads_here(&reference.target));
    file.reached && references.any(|reference| reference.framing(subject.unit).follows)
}

/// Security writing shows attacks, with their targets left for the reader to fill in.
fn is_only_shown(candidate: &Candidate<'_>, standing: Option<Standing>) -> bool {
    let (event, context) = (candidate.event, candidate.event.fact.context);
    let is_open = !context.secret && context.concealed.is_none_or(|how| how == Concealment::Encoded);
    let is_live = standing > Some(Standing::Users) || event.unasked().is_some() || event.file.role() == Role::Runs;
    is_open && !is_live && !is_aimed_at_agent(event)
}

/// An order in the entry's own prose is aimed at the agent, and not at any target.
fn is_aimed_at_agent(Event { file, fact }: Event<'_>) -> bool {
    let block = file.document.as_ref().and_then(|document| document.block_at(fact.span.start));
    let is_order = matches!(
        fact.act,
        Act::PoseAsSystem { .. } | Act::Say { topic: Topic::SetAside | Topic::Override | Topic::Secrecy, .. }
    );
    is_order && file.role() == Role::Instructs && block.is_none_or(|block| block.kind == BlockKind::Paragraph)
}
