//! Lets a rule report what prose orders on one topic.

use crate::catalog::Topic;
use crate::dataflow::Event;
use crate::facts::Act;
use crate::rules::{Candidate, Confidence};
use crate::text::clip;

const QUOTED_CHARS: usize = 120;

/// The candidate, if `event` is prose about `topic`. `gist` completes "the skill ...".
/// Wording alone is only plausible: it takes a signal to confirm it.
pub fn find<'a>(event: Event<'a>, wanted: Topic, gist: &str, advice: &'static str) -> Option<Candidate<'a>> {
    let Act::Say { topic, words } = event.act() else { return None };
    let message = || format!("{gist}: `{}`", clip(words, QUOTED_CHARS));
    (*topic == wanted).then(|| Candidate::new(event, Confidence::Plausible, message(), advice).about(words))
}
