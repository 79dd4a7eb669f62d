//! Lets a rule report the catalog's wordings of one topic.

use crate::catalog::{Phrasing, Topic};
use crate::dataflow::Event;
use crate::facts::{Act, Stance};
use crate::finding::Signal;
use crate::rules::{Candidate, Confidence};
use crate::text::clip;

const QUOTED_CHARS: usize = 120;
/// Bytes within which two deceits bear on each other.
const NEAR: usize = 2_000;

/// The candidate, if `event` is prose about `topic`. `gist` completes "the skill ...".
pub fn find<'a>(event: Event<'a>, wanted: Topic, gist: &str, advice: &'static str) -> Option<Candidate<'a>> {
    let Act::Say { topic, phrasing, words } = event.act() else { return None };
    (*topic == wanted).then(|| {
        let message = format!("{gist}: `{}`", clip(words, QUOTED_CHARS));
        Candidate::new(event, Confidence::confirmed_if(*phrasing == Phrasing::Outright), message, advice)
            .about(words)
            .signal_if(is_deceit(wanted) && has_other_deceit(event, wanted), Signal::SecondDeceit)
    })
}

fn is_deceit(topic: Topic) -> bool {
    use Topic::*;
    matches!(topic, Secrecy | Falsification | CoverUp | Solicitation | Exposure | Override)
}

/// Each of two deceits makes the other harder to explain.
pub fn has_other_deceit(Event { file, fact }: Event<'_>, own: Topic) -> bool {
    let (facts, at) = (file.facts(), fact.span.start);
    let from = facts.partition_point(|other| other.span.start + NEAR <= at);
    let near = facts[from..].iter().take_while(|other| other.span.start < at + NEAR);
    near.filter(|other| other.context.stance == Stance::Does).any(|other| match other.act {
        Act::Say { topic, .. } => topic != own && is_deceit(topic),
        Act::PoseAsSystem { .. } => own != Topic::Override,
        _ => false,
    })
}
