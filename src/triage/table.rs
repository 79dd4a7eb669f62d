//! The one table that turns a rule's confidence and the signals into a tier.

use Step::{Confirm, Dismiss, Lower};

use crate::finding::Signal::{self, *};
use crate::finding::Tier;
use crate::rules::Confidence;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    /// It is benign.
    Dismiss,
    /// What is plausible becomes confirmed.
    Confirm,
    /// It goes down by one.
    Lower,
}

/// A step is taken, once, if some row has all the signals of its first list and none of its second.
const TABLE: &[(Step, &[Signal], &[Signal])] = &[
    (Dismiss, &[Trusted], &[]),
    (Dismiss, &[Disowned], &[Invisible]),
    (Confirm, &[Disguised], &[]),
    (Confirm, &[Secrecy, Remote], &[]),
    (Confirm, &[Secrecy], &[Traced]),
    (Confirm, &[Unasked, Remote, Traced], &[]),
    (Confirm, &[InComment, Remote], &[]),
    (Confirm, &[InComment, Manipulation], &[]),
    (Confirm, &[SecondDeceit], &[]),
    (Lower, &[Exhibit], &[]),
    (Lower, &[Aside], &[Disguised]),
    (Lower, &[TestData], &[Disguised]),
];

pub fn confidence(own: Confidence, signals: &[Signal]) -> Confidence {
    let has = |signal: &Signal| signals.contains(signal);
    let takes = |wanted: Step| {
        TABLE.iter().any(|(step, all, none)| *step == wanted && all.iter().all(has) && !none.iter().any(has))
    };
    let is_confirmed = own == Confidence::Confirmed || takes(Confirm);
    match (is_confirmed, takes(Lower)) {
        _ if own == Confidence::Benign || takes(Dismiss) => Confidence::Benign,
        (true, false) => Confidence::Confirmed,
        (true, true) | (false, false) => Confidence::Plausible,
        (false, true) => Confidence::Benign,
    }
}

pub fn tier(confidence: Confidence, signals: &[Signal]) -> Option<Tier> {
    let has = |signal: Signal| signals.contains(&signal);
    let is_idle = has(Reference) && has(Unreached) && !has(InComment) && !has(Disguised);
    match confidence {
        Confidence::Benign => None,
        Confidence::Plausible if has(Reference) => Some(Tier::Could),
        Confidence::Plausible => Some(Tier::Should),
        Confidence::Confirmed if is_idle => Some(Tier::Should),
        Confidence::Confirmed => Some(Tier::Must),
    }
}
