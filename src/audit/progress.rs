//! Shows how far a long audit has come, if standard error is a terminal.

use indicatif::{ProgressBar, ProgressStyle};

/// Fewer units are done before a bar could be read.
const MANY_UNITS: usize = 500;

pub fn bar(units: usize) -> ProgressBar {
    if units < MANY_UNITS {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("Auditing {wide_bar} {human_pos} of {human_len} units");
    ProgressBar::new(units as u64).with_style(style.expect("the template is a constant"))
}
