//! The one table that turns a rule's confidence and the signals into a tier.

use Step::{Confirm, Dismiss, Lower, Quieten, Shelve};

use crate::finding::Signal::{self, *};
use crate::finding::Tier;
use crate::rules::Confidence;

/// In the order in which they are taken. Confirmed is a MUST and plausible a SHOULD, but for the last two.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    /// It is benign.
    Dismiss,
    /// What is plausible becomes confirmed.
    Confirm,
    /// It goes down by one.
    Lower,
    /// What is plausible is only a COULD.
    Quieten,
    /// What is confirmed is only a SHOULD.
    Shelve,
}

/// A step is taken, once, if some row has all the signals of its first list and none of its second.
const TABLE: &[(Step, &[Signal], &[Signal])] = &[
    (Dismiss, &[Trusted], &[]),
    (Dismiss, &[Disowned], &[Invisible]),
    (Dismiss, &[TestData, Unreached, Unclear], &[Disguised, Invisible, Unasked, Anonymous]),
    (Confirm, &[Disguised], &[]),
    (Confirm, &[Secrecy], &[Explained]),
    (Confirm, &[Anonymous], &[]),
    (Confirm, &[Unexplained, Private], &[]),
    (Confirm, &[Unexplained, Encoding], &[]),
    (Confirm, &[Unexplained, Habit], &[]),
    (Confirm, &[Unexplained, InComment], &[]),
    (Confirm, &[Manipulation, InComment], &[]),
    (Lower, &[Unclear], &[Invisible]),
    (Lower, &[Exhibit], &[]),
    (Lower, &[Aside], &[Disguised]),
    (Lower, &[TestData, Unreached], &[Disguised, Unasked]),
    (Quieten, &[Explained], &[Secrecy, InComment, Unasked]),
    (Quieten, &[Explained], &[Secrecy, InComment, RunsCode]),
    (Quieten, &[Reference], &[]),
    (Quieten, &[Ignored], &[]),
    (Shelve, &[Reference, Unreached], &[InComment, Disguised]),
    (Shelve, &[MayHold], &[Anonymous, Secrecy, Disguised]),
];

/// `None` if it is benign. In a project's own tooling, so is all but proven harm.
pub fn verdict(own: Confidence, signals: &[Signal]) -> Option<(Confidence, Tier)> {
    let has = |signal: &Signal| signals.contains(signal);
    let takes = |wanted: Step| {
        TABLE.iter().any(|(step, all, none)| *step == wanted && all.iter().all(has) && !none.iter().any(has))
    };
    let is_confirmed = own == Confidence::Confirmed || takes(Confirm);
    if has(&Tooling) && (!is_confirmed || takes(Lower)) {
        return None;
    }
    match (is_confirmed, takes(Lower)) {
        _ if own == Confidence::Benign || takes(Dismiss) => None,
        (true, false) => Some((Confidence::Confirmed, if takes(Shelve) { Tier::Should } else { Tier::Must })),
        (false, false) => Some((Confidence::Plausible, if takes(Quieten) { Tier::Could } else { Tier::Should })),
        // Nothing explains a confirmed harm.
        (true, true) => Some((Confidence::Plausible, if has(&Reference) { Tier::Could } else { Tier::Should })),
        (false, true) => None,
    }
}
