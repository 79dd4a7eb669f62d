//! Files that a unit does not ship, since it makes them itself.

use crate::catalog::projects::OUTPUT_WORDS;
use crate::facts::Act;
use crate::limits;
use crate::rules::Subject;
use crate::text::{UNKNOWN, paths};

/// Whether a hook or another step of the unit writes `path`, directly below a folder that a variable holds.
pub fn is_built(subject: &Subject<'_>, path: &str) -> bool {
    let is_it = |written: &str| {
        paths::strip_tail(written, path).is_some_and(|above| above.starts_with([UNKNOWN, '$']) && !above.contains('/'))
    };
    let events = subject.flows.all_events().take(limits::EVENTS_SEARCHED);
    events.filter(|event| event.file.reached && event.fact.context.stance.may_act()).any(|event| match event.act() {
        Act::Write { path, .. } => is_it(path),
        Act::Run(command) => {
            command.args.windows(2).any(|pair| OUTPUT_WORDS.contains(&pair[0].as_str()) && is_it(&pair[1]))
        }
        _ => false,
    })
}
