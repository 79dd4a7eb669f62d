//! Lets a rule list the commands that it reports.

use crate::dataflow::Event;
use crate::facts::Act;
use crate::rules::{Candidate, Confidence};

/// Programs, with spaces between them; words that the arguments must all hold, in lower case; what the command
/// amounts to; and what it does.
pub type Row = (&'static str, &'static [&'static str], Confidence, &'static str);

/// The candidate for the first of `rows` that `event` runs.
pub fn find<'a>(event: Event<'a>, rows: &[Row], advice: &'static str) -> Option<Candidate<'a>> {
    let Act::Run(command) = event.act() else { return None };
    let mut rows = rows.iter().filter(|(programs, ..)| command.is(programs)).peekable();
    let line = rows.peek().map(|_| command.line().to_lowercase())?;
    let (_, _, confidence, message) = rows.find(|(_, words, ..)| words.iter().all(|word| line.contains(word)))?;
    Some(Candidate::new(event, *confidence, *message, advice))
}
