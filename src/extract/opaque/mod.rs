//! Finds code that hides what it calls.
//!
//! A name that depends on no input can simply be written out, and a minifier leaves it so. Code is opaque where it
//! puts such a name together at run time instead: from a table, from arithmetic, or with a decoder of its own.

mod decoders;
mod kinds;
mod makings;
pub mod script;
pub mod shell;

use super::scan::Scan;
use crate::facts::{Act, Obscured};
use crate::text::Span;

/// Names that are only looked up or pieced together count once there are so many. Honest code has a few.
const MANY_PLACES: usize = 12;
/// Or so many, if they are one in every so many of all calls.
const SOME_PLACES: usize = 3;
const CALLS_TO_A_PLACE: usize = 5;

/// One place where a name is put together.
struct Place {
    span: Span,
    what: Obscured,
    /// It is decoded or worked out, so that nobody can read it off the code.
    is_computed: bool,
}

/// Records one fact for some code, if its `places` are enough among all its `calls`.
fn record(scan: &mut Scan, mut places: Vec<Place>, calls: usize) {
    places.sort_by_key(|place| (!place.is_computed, place.span.start));
    let (Some(first), count) = (places.first(), places.len()) else { return };
    if first.is_computed || count >= MANY_PLACES || count >= SOME_PLACES && count * CALLS_TO_A_PLACE >= calls {
        scan.emit(&first.span, Act::Opaque { what: first.what, places: count });
    }
}
