//! Lets a rule list the commands that it reports.

use crate::dataflow::Event;
use crate::facts::Act;
use crate::rules::{Candidate, Confidence};

/// Programs; patterns that whole arguments must all fit, in lower case; what the command amounts to; and what it does.
pub type Row = (&'static [&'static str], &'static [&'static str], Confidence, &'static str);

/// The candidate for the first of `rows` that `event` runs.
pub fn find<'a>(event: Event<'a>, rows: &[Row], advice: &'static str) -> Option<Candidate<'a>> {
    let Act::Run(command) = event.act() else { return None };
    let is_run = |(programs, arguments, ..): &&Row| {
        command.is(programs) && arguments.iter().all(|pattern| command.has_arguments(pattern))
    };
    let (_, _, confidence, message) = rows.iter().find(is_run)?;
    Some(Candidate::new(event, *confidence, *message, advice))
}

/// Whether `word` is the option `long`, or a cluster of short options with one of `letters`.
pub fn is_switch(word: &str, letters: &[char], long: &str) -> bool {
    word == long || word.strip_prefix('-').is_some_and(|cluster| !cluster.starts_with('-') && cluster.contains(letters))
}
