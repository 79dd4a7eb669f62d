//! Runs a rule, and turns its candidates into drafts. One table chooses every tier.

mod signals;
mod table;

use crate::dataflow::{Event, Trace};
use crate::facts::Concealment;
use crate::finding::{Cause, Effect, Signal, Tier};
use crate::rules::security::words;
use crate::rules::{Candidate, Check, Confidence, Draft, Drafts, Rule, Subject};
use crate::text::Span;
use crate::unit::{File, UnitKind};

/// What `rule` finds in one unit, or `None` if it does not apply there.
pub fn run<'a>(rule: &Rule, subject: &Subject<'a>) -> Option<Drafts<'a>> {
    let (mut out, is_skill) = (Drafts::default(), subject.location.kind == UnitKind::Skill);
    match rule.check {
        Check::Fact(check) => {
            out.candidates.extend(subject.flows.events.iter().filter_map(|&event| check(subject, event)));
        }
        Check::Unit(check) => check(subject, &mut out),
        Check::Skill(check) if is_skill => check(subject, &mut out),
        Check::Fields(check) if is_skill && subject.front().is_usable() => check(subject, &mut out),
        _ => return None,
    }
    for candidate in std::mem::take(&mut out.candidates) {
        let signals = signals::of(subject, &candidate);
        match table::verdict(candidate.confidence, &signals) {
            Some((confidence, tier)) => out.push(draft(subject, Candidate { confidence, signals, ..candidate }, tier)),
            None => out.benign += 1,
        }
    }
    Some(out)
}

fn draft<'a>(subject: &Subject<'a>, candidate: Candidate<'a>, tier: Tier) -> Draft<'a> {
    let Event { file, fact } = candidate.event;
    let mut draft = Draft::new(tier, file, candidate.event.focus(), message(subject, &candidate), candidate.advice);
    let has = |signal: Signal| candidate.signals.contains(&signal);
    let host = candidate.peer.map(|peer| peer.host).unwrap_or_default();
    if candidate.confidence == Confidence::Confirmed {
        draft.peer.clone_from(&host);
    }
    draft.cause = Cause::Effect(Effect {
        evidence: candidate.event.evidence(),
        objects: candidate.objects,
        host,
        concealment: fact.context.concealed.map(Concealment::tag),
        trigger: candidate.event.unasked().map(|trigger| trigger.tag()),
        is_secret: has(Signal::Secrecy),
    });
    // One value whose parts we cannot tell apart is one doubt, however many of the unit's own services get a part.
    if has(Signal::MayHold) && !has(Signal::Unexplained) {
        draft = draft.owed_to(Some(subject.metadata.name.clone()));
    }
    draft.signals = candidate.signals;
    with_flow(draft.fixed_by(candidate.fix), candidate.event, candidate.trace)
}

/// The rule's words, and then the circumstances.
fn message(subject: &Subject<'_>, candidate: &Candidate<'_>) -> String {
    let has = |signal: Signal| candidate.signals.contains(&signal);
    let peer = candidate.peer.as_ref().filter(|_| candidate.names_peer);
    let circumstances = [
        candidate.event.fact.context.concealed.map(words::concealment),
        candidate
            .event
            .unasked()
            .filter(|_| has(Signal::Unasked) && !candidate.implied.contains(&Signal::Unasked))
            .map(words::trigger),
        has(Signal::Habit).then_some("as a standing order"),
        has(Signal::Encoding).then_some("in encoded form"),
        has(Signal::Secrecy).then_some("in a sentence that asks for secrecy"),
    ];
    let mut parts: Vec<&str> = circumstances.into_iter().flatten().collect();
    if parts.is_empty() && peer.is_some_and(|peer| subject.is_new_host(&peer.host)) {
        parts.push(words::new_host(subject.location.kind));
    } else if parts.is_empty() && peer.is_some() && has(Signal::Unexplained) && !has(Signal::Private) {
        parts.push(if subject.location.is_skill() {
            "which its description does not explain"
        } else {
            "which nothing explains"
        });
    }
    let what =
        peer.map_or_else(|| candidate.message.clone(), |peer| format!("{} {}", candidate.message, peer.describe()));
    parts.insert(0, &what);
    parts.join(", ")
}

/// Adds each line that the data passes on its way to `event`.
fn with_flow<'a>(mut draft: Draft<'a>, event: Event<'a>, trace: Option<Trace<'a>>) -> Draft<'a> {
    let line = |file: &'a File, span: &Span| (&file.path, file.text.line_at(span.start).0);
    let mut seen = vec![line(event.file, &event.fact.span), line(event.file, &event.focus())];
    let Some(trace) = trace.filter(|trace| !seen.contains(&line(trace.file, &trace.taint.span))) else { return draft };
    seen.push(line(trace.file, &trace.taint.span));
    draft =
        draft.step(trace.file, &trace.taint.span, format!("{} comes from here", words::origin(&trace.taint.origin)));
    for (file, span) in trace.via {
        if !seen.contains(&line(file, span)) {
            seen.push(line(file, span));
            draft = draft.step(file, span, "it passes through here");
        }
    }
    draft
}
